"""The result as a whole. docs/results.md describes it for users."""

from dataclasses import replace
from typing import Literal

from ..studies.kinds import StudyKind, TestName, kind_named, name_of_test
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
    sides: Literal[1, 2] = 2
    has_covariates: bool = False
    has_mixed_model: bool = False
    # If so no conclusion, of a site or under other assumptions either, is `not_replicated`.
    control_failed: bool = False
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
    def studies(self) -> list[tuple[str, StudyResult]]:
        return [("Original", self.original), *([("New", self.new)] if self.new else [])]

    @property
    def table(self) -> str:
        """The template, in templates/tables, that sets out the studies."""
        is_published = any(study.published or study.given for _, study in self.studies)
        is_published = is_published or bool(self.new and self.new.form == "effects")
        return "published" if is_published else self.kind.table

    @property
    def labels(self) -> dict[str, str]:
        """Of the groups that have one."""
        return {name: group.label for name, group in self.original.groups.items() if group.label}

    @property
    def test(self) -> TestName:
        """By which the new study shows a comparison."""
        if self.new.across_sites == "random" if self.new else self.plan and self.plan.sites:
            return "sites"
        if self.has_mixed_model:
            return "mixed_model"
        claim = self.original.stands_for
        if claim and self.kind.has_sd and len(claim.weights) > len(self.groups) == 1:
            return "paired"
        return name_of_test(self.kind, self.variances == "pooled", self.has_covariates)

    @property
    def interval_alpha(self) -> float:
        """The intervals of the comparisons cover 1 less this."""
        return 2 * self.alpha / self.sides

    @property
    def weakest(self) -> HypothesisResult | None:
        """In a plan, the hypothesis with the least power to show its claim, if any has one."""
        if self.plan is None:
            return None
        basis = self.plan.stated_basis
        powered = [entry for entry in self.hypotheses if basis in entry.powers]
        return min(powered, key=lambda entry: entry.powers[basis], default=None)

    @property
    def short_of_power(self) -> bool:
        """Whether the planned size is too small to show some claim with the target power."""
        plan, weakest = self.plan, self.weakest
        powers = [entry.powers.get("equivalence", 1) for entry in self.hypotheses]
        if plan and weakest:
            powers.append(weakest.powers[plan.stated_basis])
        return min(powers) < self.target_power

    @property
    def site_problems(self) -> dict[str, str]:
        """Each site with a row that could not be read, and why. They make a run's status 1."""
        studies = [study for study in (self.original, self.new) if study]
        return {
            site: study.sites_left_out[site]
            for study in studies
            for site in (study.source.unread_sites if study.source else ())
        }
