"""Sample sizes."""

from collections.abc import Mapping
from math import ceil
from typing import Any, Literal

from ..spec.plan import Basis
from ..verdicts import Conclusion, Line
from .part import Part, Sizes


class CurvePoint(Part):
    """`n` is the size of the smallest group."""

    n: int
    power: float
    se: float


class Change(Part):
    """The whole new value of one key of the spec."""

    path: list[str]
    value: Any


class Remedy(Part):
    """What lets the check reach the target, as lines of `yaml` and as `changes` to the spec."""

    kind: Literal["minimum_effect", "reversed"]
    size: float | None
    # The constraints that it would test.
    claim: str | None = None
    yaml: str
    changes: list[Change] = []
    n: Sizes
    power: float


class SearchResult(Part):
    """The paper's search for the size at which the check has enough power."""

    n: Sizes | None
    power: float | None
    smallest_n: Sizes | None
    smallest_n_power: float | None
    largest_n: Sizes | None
    peak_n: Sizes
    peak_power: float
    ceiling: float | None
    ceiling_n: Sizes | None
    limit: Literal["hypothesis", "original", "alternative", "max_n"] | None
    max_n: int
    curve: list[CurvePoint]
    smallest_reversal: float | None
    remedies: list[Remedy]

    @property
    def course(self) -> Literal["falls", "ceiling", "peak", "rises"] | None:
        """What the power does beyond the size that reaches the target, if that is known."""
        if self.largest_n:
            return "falls"
        if self.limit == "hypothesis" and self.ceiling_n:
            return "ceiling"
        if self.limit == "original":
            return "peak"
        return None if self.limit else "rises"

    @property
    def obstacle(self) -> Literal["equality", "ceiling", "alternative", "max_n", "original"]:
        """Why no size reaches the target."""
        if self.limit == "hypothesis":
            return "equality" if self.ceiling is None else "ceiling"
        return self.limit or "original"

    @property
    def sought_a_reversal(self) -> bool:
        """If so, a null `smallest_reversal` means that none would be detected."""
        return not self.smallest_n and self.limit != "alternative"

    @property
    def holds_by_chance(self) -> float | None:
        """How often the claim holds under the alternative, which sets the ceiling."""
        return None if self.ceiling is None else 1 - self.ceiling


class BasisSize(Part):
    """The size that a basis asks for, and the power there or, if `n` is null, at best.

    Power is the chance of showing every key part; for `telescopes`, if the original's effects are
    true. For `equivalence` it is the chance of showing every equality within the margin, and for
    `check` that of rejecting replication under H_a.
    """

    n: Sizes | None
    power: float | None


class Amount(Part):
    """A constraint's left side as readers know it, and in SDs; null where it has no such unit."""

    value: float | None
    in_sds: float | None


class Chances(Part):
    """Of each conclusion, if the true effects are `share` of the original's."""

    share: float
    chances: dict[Conclusion, float]


class EffectBand(Part):
    """Observed values of the first constraint that get one conclusion. An open end is null."""

    line: Line
    conclusion: Conclusion
    low: Amount | None
    high: Amount | None


class Thresholds(Part):
    """The observed values at which a key part, the constraint at this position, changes sides."""

    constraint: int
    shown: Amount
    smaller: Amount | None


class PowerAnalysis(Part):
    """What a study of the hypothesis's size `n` can expect. A finished one has `powers`."""

    # The chance of showing every key part on each basis, and the true effect of a single part.
    powers: dict[Basis, float] = {}
    assumed_effects: dict[Basis, Amount] = {}
    sizes: dict[Basis, BasisSize] = {}
    # The number of key parts, which constraints that say the same share.
    key_part_count: int = 0
    # Whether a key part is also smaller if it is below what the original could detect.
    small_telescopes: bool = False
    # Of a single key part, the effect for which the original had a power of one third.
    detectable_effect: Amount | None = None
    # Of few counts in two groups or one, the power of the exact test on the plan's stated basis.
    exact_power: float | None = None
    # Each basis's power at each size of the smallest group.
    power_curves: dict[Basis, list[tuple[int, float]]] = {}
    # In a plan of random sites, each of a few values of τ with the power on the stated basis.
    power_by_tau: list[tuple[float, float]] = []
    outlook: list[Chances] = []
    # Both take the new study's SD to be the original's. Bands need a claim about one contrast.
    bands: list[EffectBand] = []
    thresholds: list[Thresholds] = []

    @property
    def has_bands(self) -> bool:
        return len(self.bands) > 1

    @property
    def can_be_smaller(self) -> bool:
        """False for ranges and upper limits."""
        return not self.thresholds or any(limits.smaller for limits in self.thresholds)

    @property
    def taus(self) -> list[float]:
        return [tau for tau, _ in self.power_by_tau]

    @property
    def chances_by_share(self) -> dict[float, dict[Conclusion, float]]:
        return {case.share: case.chances for case in self.outlook}


class PlannedSites(Part):
    """Random sites of one size, whose true effects have the SD `tau`."""

    tau: float
    # Their number, and the sizes at each. One that was not given is null if none is enough.
    count: int | None
    n: Sizes | None
    # Whether `count` was given, so that other bases and sizes differ in `n`.
    has_count: bool
    recruit: Sizes | None = None
    # If no size per site is enough: the number of sites that would be, at the largest size.
    fewest: int | None = None

    def divide(self, n: Mapping[str, float], as_planned: bool = False) -> tuple[int, Sizes]:
        """Sizes of the whole study as a number of sites and the sizes at each.

        `as_planned` spreads them over the planned sites, as for the numbers to recruit.
        """
        is_fixed = self.has_count or as_planned
        count = self.count if is_fixed else round(min(n.values()) / self._smallest)
        assert count
        return count, {name: ceil(size / count) for name, size in n.items()}

    @property
    def _smallest(self) -> int:
        assert self.n
        return min(self.n.values())


class PlannedSampling(Part):
    """`plan.cluster` and `plan.stimulus`. Without clusters their size is 1."""

    cluster_size: int
    icc: float
    stimuli: int | None
    stimulus_sd: float

    @property
    def has_clusters(self) -> bool:
        return self.cluster_size > 1


class StudyPlan(Part):
    """The size of the whole study, and whether the authors chose it."""

    n: Sizes | None
    chosen: bool
    # What the size rests on; null if it was chosen, or comes from a lock and fits no basis.
    basis: Basis | None = None
    # The spec's `plan.basis`, which names the true effects even where it does not set the size.
    asked_basis: Basis | None = None
    # Whether the size, or the lack of one, is kept from the lock.
    locked: bool = False
    recruit: Sizes | None = None
    attrition: float = 0.0
    sites: PlannedSites | None = None
    sampling: PlannedSampling | None = None
    smallest_effect: float | None = None

    @property
    def stated_basis(self) -> Basis:
        """The true effects against which the plan states its power to show a claim."""
        basis = self.basis or self.asked_basis
        if basis in (None, "equivalence", "telescopes", "check"):
            return "three_quarters" if self.smallest_effect is None else "smallest_effect"
        return basis
