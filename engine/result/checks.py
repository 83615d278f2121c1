"""A prior predictive check, and whether its verdict would survive other assumptions."""

from pydantic import Field

from ..verdicts import Conclusion, Verdict
from .part import Interval, Part


class CheckResult(Part):
    """F̄ and p are null in a plan. Otherwise a null F̄ or critical value is infinite."""

    f_bar: float | None
    p_value: float | None
    p_value_se: float | None
    p_value_is_bound: bool | None
    alpha0: float
    alpha0_se: float
    alpha0_is_bound: bool
    critical_value: float | None
    critical_value_se: float
    power: float
    power_se: float
    verdict: Verdict
    # Null in a plan, and in a result of version 0.1.
    conclusion: Conclusion | None = None
    # Whether the check rejects only with pooled variances, and so does not decide the conclusion.
    set_aside: bool = False

    @property
    def rejects(self) -> bool:
        return self.verdict in ("rejected", "rejected_low_power")

    @property
    def decides(self) -> bool:
        return self.rejects and not self.set_aside

    @property
    def has_misfit(self) -> bool:
        """Whether there is a new study, and it breaks the claim."""
        return self.p_value is not None and self.f_bar != 0

    @property
    def rejects_any_misfit(self) -> bool:
        return self.critical_value == 0

    @property
    def share_that_fits(self) -> float:
        """Of the predicted studies, those that satisfy the claim."""
        return 1 - self.alpha0

    @property
    def type_ii_error(self) -> float:
        return 1 - self.power


class Rounding(Part):
    changes_verdict: bool
    other_verdicts: list[Verdict]
    f_bar_range: tuple[float | None, float | None]
    p_range: Interval


class UnequalVariances(Part):
    p_value: float
    p_value_se: float
    p_value_is_bound: bool
    changes_verdict: bool


class EndingHeterogeneity(Part):
    """The between-study SD at which a rejection ends; null if none ends it."""

    tau: float | None


class EndingShrinkage(Part):
    """How far toward H_a the original must move for a rejection to end; null if it never does."""

    fraction: float | None


class OtherConclusions(Part):
    """The conclusion under other assumptions. Each is null where its question does not arise."""

    # The other conclusions that values within the rounding of the typed ones give.
    rounding: list[Conclusion] | None = None
    unequal_variances: Conclusion | None = None
    resampling: Conclusion | None = None


class Sensitivity(Part):
    """Each part is null where its question does not arise."""

    rounding: Rounding | None
    unequal_variances: UnequalVariances | None
    heterogeneity: EndingHeterogeneity | None = None
    inflated_original: EndingShrinkage | None = None
    conclusions: OtherConclusions = Field(default_factory=OtherConclusions)

    @property
    def has_answers(self) -> bool:
        other = self.conclusions
        of_the_check = self.rounding or self.unequal_variances or self.heterogeneity
        return bool(of_the_check or other.unequal_variances or other.resampling)
