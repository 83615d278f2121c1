"""What a conclusion rests on."""

from .. import verdicts
from .part import Part, Sizes


class EffectSize(Part):
    """With its 1 − α interval."""

    estimate: float
    low: float
    high: float


class Significance(Part):
    """The two-sided test of an effect against `null`: a t or, where `df` is null, a z."""

    null: float
    statistic: float
    df: float | None
    p_value: float
    significant: bool
    # Whether the effect lies on the other side of `null` than the original's.
    opposite: bool
    # Under `sides: 1`, in the claimed direction. It then decides what is `significant`.
    one_sided_p: float | None = None
    # Where an expected count is under 5: Fisher's, or the exact binomial's, with as many sides.
    exact_p: float | None = None
    # Of a claim of equalities alone: the larger p of the two one-sided tests of its margin.
    equivalence_p: float | None = None

    @property
    def reported_p(self) -> float:
        return self.p_value if self.one_sided_p is None else self.one_sided_p

    @property
    def is_reversed(self) -> bool:
        return self.significant and self.opposite

    @property
    def misses_its_side(self) -> bool:
        """Whether it is one-sided, and the effect lies on the side that it does not test."""
        return self.one_sided_p is not None and self.opposite

    def shows_equivalence(self, alpha: float) -> bool:
        return self.equivalence_p is not None and self.equivalence_p < alpha


class Shortfall(Part):
    """The one-sided test that a key part lies nearer to no effect than `size`.

    `size` is a d, dz or h for groups, and otherwise as readers know the effect. Only the test
    against the original, which is itself an estimate, has a statistic: a t or, without df, a z.
    """

    reference: verdicts.Reference
    size: float
    statistic: float | None = None
    df: float | None = None
    p_value: float
    significant: bool


class ComparisonResult(Part):
    """A comparison's one effect in each study: in SDs, or else as readers know its values."""

    label: str
    weights: dict[str, float]
    # The positions of the constraints that concern it; none for the average of the key parts.
    constraints: list[int]
    in_sds: bool
    bounds: list[float]
    original: EffectSize
    new: EffectSize
    # In the new study.
    test: Significance | None = None
    shortfalls: list[Shortfall] = []

    @property
    def fits_no_effect(self) -> bool:
        return self.test is not None and not self.test.significant

    @property
    def fits_original(self) -> bool:
        return self.new.low <= self.original.estimate <= self.new.high

    @property
    def number(self) -> int | None:
        """That of its first constraint in the table of constraints."""
        return self.constraints[0] + 1 if self.constraints else None


class DecidingSample(Part):
    """The further study that would decide, with the target power; null if `max_n` is too small."""

    # To show every key part, if the effects are three quarters of the original's.
    if_real: Sizes | None
    # To find a key part smaller than the original's, if there is no effect.
    if_absent: Sizes | None
    max_n: int

    @property
    def has_a_size(self) -> bool:
        return bool(self.if_real or self.if_absent)


class Grounds(Part):
    line: verdicts.Line
    key_parts: int
    # If not, the key parts are all the claim's directions.
    original_showed: bool
    # False for a claim of nothing but equalities, ranges and upper limits.
    claims_an_effect: bool
    overall_shown: bool | None
    # Whether every constraint is shown as it was typed, and not only the key parts.
    whole_claim_shown: bool = True
    # The positions of the constraints that the new study's interval lies wholly outside. Where
    # the claim is of an effect, missing a minimum is not enough: it takes the opposite direction.
    opposed: list[int] = []
    # Whether the new study is judged by the random-effects interval of its sites.
    random_effects: bool
    # Whether it has several sites that are fixed, so that the conclusion holds for them alone.
    fixed_sites: bool = False
    effects: list[ComparisonResult]
    deciding: DecidingSample | None = None
    # Whether `line` would have given not_replicated, had no control failed.
    no_fair_test: bool = False
