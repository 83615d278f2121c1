"""The scale on which a study's values are analysed, and the way back to what readers know."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import asin, atanh, exp, inf, log, pi, sin, sqrt, tanh

from .. import formatting as fmt


@dataclass(frozen=True, slots=True)
class Scale:
    """`analysed` takes a value as it is typed, within `limits`; `shown` is its inverse."""

    # Empty for values that are analysed as they are.
    name: str
    analysed: Callable[[float], float]
    shown: Callable[[float], float]
    # A shown value as text, given its spread and a bound that it must not be rounded across.
    text: Callable[[float, float, float | None], str]
    limits: tuple[float, float] = (-inf, inf)
    # A value's variance is proportional to 1/(n − lost).
    lost: float = 0
    # Whether a difference of values has no way back, and is shown as it is analysed.
    keeps_contrasts: bool = False

    def of(self, weights: Iterable[float]) -> "Scale":
        """The scale on which a weighted sum of values is typed and shown."""
        return IDENTITY if self.keeps_contrasts and sum(map(bool, weights)) > 1 else self

    def allows(self, typed: float) -> bool:
        return self.limits[0] < typed < self.limits[1]

    def as_typed(self, constant: float) -> float:
        """A constant of a claim, without the noise of the round trip."""
        return round(self.shown(constant), 12) if self.name else constant

    @property
    def advice(self) -> str:
        if self.limits[1] == inf:
            return f"Use a value above {self.limits[0]:g}. No effect is {self.shown(0):g}."
        return "Use a value between {:g} and {:g}.".format(*self.limits)


IDENTITY = Scale("", float, float, lambda x, spread, bound: fmt.number(x, spread, beside=bound))
FISHER_Z = Scale(
    "Fisher's z",
    atanh,
    tanh,
    lambda r, _, bound: fmt.proportion(r, beside=bound),
    limits=(-1, 1),
    lost=3,
    keeps_contrasts=True,
)
ARCSINE = Scale(
    "the arcsine",
    lambda proportion: 2 * asin(sqrt(proportion)),
    # An interval can reach past either end.
    lambda angle: sin(min(max(angle, 0), pi) / 2) ** 2,
    FISHER_Z.text,
    limits=(0, 1),
    lost=-0.5,
    keeps_contrasts=True,
)
LOG = Scale(
    "the log",
    log,
    exp,
    lambda x, _, bound: fmt.number(x, min(x, 1), beside=bound),
    limits=(0, inf),
    keeps_contrasts=True,
)
