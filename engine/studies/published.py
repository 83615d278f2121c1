"""What a study keeps of the published result that it was read from."""

from dataclasses import dataclass
from math import asinh, atanh, sinh, tanh
from typing import Literal

from ..published.converted import Converted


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

    def statistic(self, value: float) -> float:
        """The t or z that gave this value."""
        if self.link == "estimate":
            return value / self.unit
        return (sinh if self.link == "t" else tanh)(value) * self.unit

    def margin(self, critical: float) -> float:
        """The value that would give this t or z."""
        if self.link == "estimate":
            return critical * self.unit
        if self.link == "t":
            return asinh(critical / self.unit)
        return atanh(min(critical / self.unit, 1 - 1e-12))
