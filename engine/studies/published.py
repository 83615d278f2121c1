"""What a study keeps of the published result that it was read from."""

from dataclasses import dataclass
from math import asinh, atanh, sinh, tanh
from typing import Literal

from ..published.converted import Converted
from ..stats.contrasts import Interval


@dataclass(frozen=True, slots=True)
class Published:
    text: str
    # With the sign that is printed, which the study's values need not have.
    converted: Converted
    # Of its n per group. A sign is the first minus the second.
    names: tuple[str, ...]
    # Whether `higher` gave the study's values their sign.
    says_higher: bool
    direction: str | None
    unsigned: str | None

    @property
    def has_direction(self) -> bool:
        return self.converted.signed or self.says_higher


@dataclass(frozen=True, slots=True)
class OwnTest:
    """A study's own test, where it is analysed by a normal approximation to that test.

    `link` says how its value follows from t: asinh(t/unit) for the Fisher's z of a t,
    atanh(t/unit) for that of a z, and t·unit for an estimate.
    """

    df: float
    link: Literal["t", "z", "estimate"]
    unit: float

    def interval(self, value: float, alpha: float) -> Interval:
        """It excludes 0 just when the test is significant."""
        margin = self._least_significant(alpha)
        return Interval(value, value - margin, value + margin)

    def statistic(self, value: float) -> float:
        """The t or z that gave this value."""
        if self.link == "estimate":
            return value / self.unit
        return (sinh if self.link == "t" else tanh)(value) * self.unit

    def _least_significant(self, alpha: float) -> float:
        # Not before it is needed, so that `check` does without SciPy.
        from ..stats.inference.t_tests import critical_t

        critical = critical_t(self.df, alpha)
        if self.link == "estimate":
            return critical * self.unit
        if self.link == "t":
            return asinh(critical / self.unit)
        return atanh(min(critical / self.unit, 1 - 1e-12))
