"""A number that a source prints, and whether ours agrees with it."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal

from ..stored import Json

STANDARD_ERRORS = 3


@dataclass(frozen=True, slots=True)
class Quoted:
    """A probability as printed, or a bound on one. `draws` is None if it was not simulated."""

    value: float
    decimals: int
    source: str
    draws: int | None = None
    relation: Literal["=", "<", ">"] = "="
    # A margin that the source itself states.
    margin: float | None = None

    @property
    def allowed(self) -> float | None:
        """How far rounding and the source's own simulation can have moved the value."""
        if self.relation != "=":
            return None
        if self.margin is not None:
            return self.margin
        noise = sqrt(self.value * (1 - self.value) / self.draws) if self.draws else 0.0
        return 0.5 * 10.0**-self.decimals + STANDARD_ERRORS * noise

    def agrees(self, ours: float) -> bool:
        if self.allowed is None:
            return ours < self.value if self.relation == "<" else ours > self.value
        return abs(ours - self.value) <= self.allowed

    def beside(self, ours: float) -> Json:
        return {
            "source": self.source,
            "relation": self.relation,
            "published": self.value,
            "decimals": self.decimals,
            "ours": ours,
            "allowed": self.allowed,
            "agrees": self.agrees(ours),
        }
