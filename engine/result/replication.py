"""The result as a whole. docs/results.md describes it for users."""

from dataclasses import replace
from typing import Literal, Self

from ..studies.kinds import StudyKind, TestName, kind_named, name_of_test
from .conclusions import ComparisonResult
from .hypotheses import HypothesisResult
from .part import Part
from .plans import StudyPlan
from .proportions import CountedPair
from .registration import RegistrationResult
from .sites import Heterogeneity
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
    # What `alpha` was before a correction for several hypotheses, if there is one.
    uncorrected_alpha: float | None = None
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
        return all(study.has_raw_units for _, study in self.studies)

    @property
    def studies(self) -> list[tuple[str, StudyResult]]:
        return [("Original", self.original), *([("New", self.new)] if self.new else [])]

    @property
    def table(self) -> str:
        """The template, in templates/tables, that sets out the studies."""
        is_reduced = any(study.given or study.is_of_effects for _, study in self.studies)
        return "published" if self.has_published or is_reduced else self.kind.table

    @property
    def has_published(self) -> bool:
        return any(study.published for _, study in self.studies)

    @property
    def as_given(self) -> Self:
        """With its new study as it was before any reduction to r, which is then the only one."""
        return self.new.alone_in(self) if self.new and self.new.given else self

    @property
    def as_sampled(self) -> Self:
        """In the terms of its sizes. A plan counts its groups, whatever their effect became."""
        return self.original.alone_in(self) if self.original.given and not self.new else self

    @property
    def outcome_in_words(self) -> str | None:
        """The columns of repeated measures name conditions, and not what was measured."""
        source = None if self.as_given.kind.design.repeated else self.new and self.new.source
        return self.outcome or (source.outcome if source else None)

    @property
    def has_key_parts(self) -> bool:
        """False for a result of version 0.1, which has the check alone."""
        return self.hypotheses[0].constraints[0].key_part is not None

    @property
    def has_sizes(self) -> bool:
        """Whether it has the size on each basis, which a plan of version 0.1 lacks."""
        return bool(self.hypotheses[0].sizes)

    @property
    def announces_lock(self) -> bool:
        """A plan does so only where something qualifies it."""
        lock = self.registration.lock
        return bool(
            lock and (self.new or lock.status != "as_registered" or lock.conclusion_unlocked)
        )

    @property
    def relabels_groups(self) -> bool:
        return any(label != name for name, label in self.labels.items())

    @property
    def has_corrected_pair(self) -> bool:
        return any(
            x and x.corrected for pair in self.counted_pairs for x in (pair.original, pair.new)
        )

    def pairs_in(self, effect: ComparisonResult) -> list[CountedPair]:
        """The two groups of counts that a comparison is of, if it is."""
        return [x for x in self.counted_pairs if effect.weights == {x.first: 1, x.second: -1}]

    def pools_hedges_g(self, entry: Heterogeneity) -> bool:
        """A table of effects is pooled as it stands."""
        return bool(self.new and not self.new.is_of_effects and self.kind.has_sd and entry.as_size)

    def rescales_pooled_sizes(self, entry: HypothesisResult) -> bool:
        """Whether a constraint in raw units has its estimate from the sites' pooled d."""
        pools_sizes = any(comparison.as_size for comparison in entry.heterogeneity or [])
        return pools_sizes and self.kind.has_sd and self.has_raw_units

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
        """The new study's intervals cover 1 less this."""
        return 2 * self.alpha / self.sides

    @property
    def original_alpha(self) -> float:
        """The original is judged at this level, two-sided, and its intervals cover 1 less it."""
        return self.uncorrected_alpha or self.alpha

    @property
    def constraint_alphas(self) -> list[float]:
        """The same for each study's constraints, except that version 0.1 always gave 95%."""
        alphas = [self.original_alpha, self.interval_alpha] if self.has_key_parts else [0.05, 0.05]
        return alphas if self.new else alphas[:1]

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
        return {
            site: study.sites_left_out[site]
            for _, study in self.studies
            for site in (study.source.unread_sites if study.source else ())
        }
