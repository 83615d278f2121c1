"""What a study keeps of the published result that it was read from."""

from dataclasses import dataclass
from math import asinh, atanh, sinh, tanh
from typing import Literal

from ..published.converted import Converted
from ..published.measures import Measure
from .contrast import Contrast


@dataclass(frozen=True, slots=True)
class Published:
    """A printed result, with the spec's keys that say which way it goes."""

    # With the sign that is printed, which the study's values need not have.
    converted: Converted
    # The groups that its n names. A sign is the first minus the second.
    names: tuple[str, ...]
    higher: str | None
    direction: str | None
    unsigned: str | None
    # The comparison that its groups were worked back for, if the claim gave them.
    cells: Contrast | None = None

    @property
    def text(self) -> str:
        return self.converted.printed.text

    @property
    def measure(self) -> Measure:
        """That of the term which decided what it is read as."""
        return self.converted.lead.measure

    @property
    def has_direction(self) -> bool:
        return self.converted.signed or self.higher is not None

    @property
    def way(self) -> str | None:
        """A new result's direction, same or opposite. None if its sign or `higher` gives it."""
        if self.direction or self.higher:
            return self.direction
        if self.converted.printed.is_against_prediction:
            return "opposite"
        return None if self.converted.signed else self.unsigned

    @property
    def has_t(self) -> bool:
        """Whether it has a test of means, which a design turns into d or dz."""
        return not (self.converted.is_normal or self.measure.ratio)

    @property
    def needs_design(self) -> bool:
        return self.has_t and not self.measure.is_correlation


@dataclass(frozen=True, slots=True)
class OwnTest:
    """A study's own test, where it is analysed by a normal approximation to that test.

    `link` says how its value follows from t: asinh(t/unit) for the Fisher's z of a t,
    atanh(t/unit) for that of a z, and t·unit for an estimate. Without one, the study's
    own standard errors hold, and only the df are the test's.
    """

    df: float
    link: Literal["t", "z", "estimate"] | None = None
    unit: float = 1.0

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
