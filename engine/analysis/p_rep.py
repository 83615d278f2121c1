"""p_rep for two equal groups, from d and n alone."""

from dataclasses import asdict, dataclass
from math import sqrt

from ..spec.document import Document
from ..spec.scalars import Count, Number
from ..spec.section import Section
from ..stats.p_rep import Bias, bias, forecast


class _Effect(Section):
    d: Number
    n: Count


@dataclass(frozen=True, slots=True)
class PRep(Bias):
    """The forecast from an observed d. `p_close` and the bias take d to be the true effect."""

    d: float
    n: int
    z: float
    p_pos: float
    p_same: float
    true_same_ci95: tuple[float, float]
    p_close: float


def p_rep(d: float | str, n: int | str) -> PRep:
    """p_rep and its accuracy for Cohen's `d` between two groups of `n` each."""
    effect = _Effect.read(Document.from_mapping({"d": d, "n": n}).tree)
    found = asdict(forecast(effect.d, sqrt(2 / effect.n)))
    del found["p_same_new_size"]
    return PRep(d=effect.d, n=effect.n, **found, **asdict(bias(min(max(found["z"], -100), 100))))
