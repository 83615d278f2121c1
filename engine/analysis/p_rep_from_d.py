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
    """p_rep and its accuracy for Cohen's `d` between two groups of `n` each.

    p_rep (Killeen, 2005) estimates the probability that an equally large replication finds an
    effect of the same sign (`p_same`), or a positive one (`p_pos`). The other fields say how good
    that estimate is if `d` is the true effect (Trafimow, MacDonald, Rice & Clason, 2010), such as
    `p_close`, the probability that it lands within .025 of the truth. Either argument may be given
    as text. Raises `InputError` if one is not a possible value.

    For d = 0.6 and n = 10, Trafimow et al. print a true probability of .9101:

    >>> import replicheck
    >>> forecast = replicheck.p_rep(d=0.6, n=10)
    >>> round(forecast.true_p_pos, 4), round(forecast.p_pos, 2)
    (0.9101, 0.83)
    """
    effect = _Effect.read(Document.from_mapping({"d": d, "n": n}).tree)
    fields = asdict(forecast(effect.d, sqrt(2 / effect.n)))
    del fields["p_same_new_size"]
    return PRep(d=effect.d, n=effect.n, **fields, **asdict(bias(min(max(fields["z"], -100), 100))))
