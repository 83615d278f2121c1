"""The result as a whole. docs/results.md describes it for users."""

from dataclasses import replace
from typing import Literal

from ..studies.kinds import StudyKind, kind_named
from .hypotheses import HypothesisResult
from .part import Part
from .plans import StudyPlan
from .proportions import CountedPair
from .registration import RegistrationResult
from .studies import StudyResult


class ReplicationResult(Part):
    """A report or, when `new` is null, a plan."""

    format: int
    generator: str
    version: str
    title: str
    authors: list[str]
    outcome: str | None
    alpha: float
    target_power: float
    seed: int
    equivalence_margin: float | None
    # Results of 0.2.0 pooled them.
    variances: Literal["separate", "pooled"] = "pooled"
    design: str
    groups: list[str]
    original: StudyResult
    new: StudyResult | None
    hypotheses: list[HypothesisResult]
    plan: StudyPlan | None
    registration: RegistrationResult
    # Of counts, each two groups that a claim compares.
    counted_pairs: list[CountedPair] = []

    @property
    def kind(self) -> StudyKind:
        kind = kind_named(self.design, len(self.groups), self.original.places)
        if self.has_raw_units:
            return kind
        # No means were typed, and one group's d is in the SDs of its own scores.
        difference = "dz" if len(self.groups) == 1 else "d"
        return replace(kind, words=replace(kind.words, findings="results", difference=difference))

    @property
    def has_raw_units(self) -> bool:
        return all(study.has_raw_units for study in (self.original, self.new) if study)

    @property
    def weakest(self) -> HypothesisResult | None:
        """In a plan, the hypothesis with the least power to show its claim, if any has one."""
        if self.plan is None:
            return None
        basis = self.plan.stated_basis
        powered = [entry for entry in self.hypotheses if basis in entry.powers]
        return min(powered, key=lambda entry: entry.powers[basis], default=None)

    @property
    def plans_several(self) -> bool:
        """A plan of several hypotheses states once what they share, and has fewer figures."""
        return self.new is None and len(self.hypotheses) > 1

    @property
    def short_of_power(self) -> bool:
        """Whether the planned size is too small to show some claim with the target power."""
        plan, weakest = self.plan, self.weakest
        powers = [entry.powers.get("equivalence", 1) for entry in self.hypotheses]
        if plan and weakest:
            powers.append(weakest.powers[plan.stated_basis])
        return min(powers) < self.target_power

    @property
    def chance_of_any_false_replication(self) -> float:
        """Bonferroni's bound, from α/2 for each hypothesis."""
        return min(len(self.hypotheses) * self.alpha / 2, 1)

    @property
    def site_problems(self) -> dict[str, str]:
        """Each site with a row that could not be read, and why. They make a run's status 1."""
        studies = [study for study in (self.original, self.new) if study]
        return {
            site: study.sites_left_out[site]
            for study in studies
            for site in (study.source.unread_sites if study.source else ())
        }
