"""Hybrid meta-analysis (van Aert & van Assen 2017): the original had to be significant."""

import math
from dataclasses import dataclass

from scipy.special import erfcx, log_ndtr, ndtr

from ..inference.effects import Effect
from ..inference.t_tests import critical_t
from ..numerics.calculus import rising_root
from .undefined import ALPHA, Undefined, direction

_ROOT_TWO = math.sqrt(2)


@dataclass(frozen=True, slots=True)
class Hybrid:
    hybrid_estimate: float
    hybrid_ci95: tuple[float, float]
    hybrid_p: float


def hybrid(original: Effect, new: Effect, of_d: bool) -> Hybrid:
    """`of_d` says that these are two groups' pooled t tests, which are put on Hedges' g scale."""
    first, second = (_hedges_g(x) if of_d else _normal(x) for x in (original, new))
    least = critical_t(math.inf, ALPHA / 2) * first.se
    if of_d:
        least = _correction(original.df) * critical_t(original.df, ALPHA / 2) * original.size_se
    excess = (abs(first.estimate) - least) / first.se
    if original.p >= ALPHA or excess <= 0:
        raise Undefined("The original effect is not significant, which this method presumes.")
    sign = direction(original)
    y_o, y_r = sign * first.estimate, sign * second.estimate

    def scores(delta: float) -> tuple[float, float]:
        """The significance threshold and the replication, in standard errors above δ."""
        return (y_o - delta) / first.se - excess, (y_r - delta) / second.se

    def total(delta: float) -> float:
        a, b = scores(delta)
        return math.exp(_log_beyond(a, excess)) + float(ndtr(-b))

    def log_odds(delta: float) -> float:
        # Zero where the total is 1, but not flat there when precise studies conflict.
        a, b = scores(delta)
        return _log_beyond(a, excess) - _log_within(a, excess) + float(log_ndtr(-b) - log_ndtr(b))

    step = min(first.se, second.se)
    estimate = rising_root(log_odds, y_r, step)
    tail = math.sqrt(ALPHA)
    low = sign * rising_root(lambda delta: total(delta) - tail, estimate, step)
    high = sign * rising_root(lambda delta: total(delta) - (2 - tail), estimate, step)
    a, b = scores(0)
    p = min(total(0), math.exp(_log_within(a, excess)) + float(ndtr(b))) ** 2
    return Hybrid(sign * estimate, (min(low, high), max(low, high)), min(p, 1.0))


def _correction(df: float) -> float:
    return 1 - 3 / (4 * df - 1)


def _normal(study: Effect) -> Effect:
    return Effect.of(study.size, math.sqrt(study.size_variance))


def _hedges_g(study: Effect) -> Effect:
    df = study.df
    if df < 2:
        raise Undefined("A study has fewer than two degrees of freedom.")
    g = _correction(df) * study.size
    # 1 - (df - 2) / (df J²), multiplied out because it cancels in large studies.
    share = (8 * df**2 - df + 2) / (16 * df * (df - 1) ** 2)
    return Effect.of(g, math.sqrt(study.size_se**2 + share * g**2))


def _log_beyond(a: float, gap: float) -> float:
    """log P(Z > a + gap | Z > a).

    A barely significant original makes `gap` tiny and `a` huge, where log tails cancel.
    """
    if gap < 1e-5:
        hazard = math.sqrt(2 / math.pi) / float(erfcx((a + gap / 2) / _ROOT_TWO))
        return -gap * hazard
    if a > 0:
        return math.log(erfcx((a + gap) / _ROOT_TWO) / erfcx(a / _ROOT_TWO)) - gap * (a + gap / 2)
    return float(log_ndtr(-a - gap) - log_ndtr(-a))


def _log_within(a: float, gap: float) -> float:
    """log P(Z <= a + gap | Z > a)."""
    if a + gap > 0:
        return math.log(-math.expm1(_log_beyond(a, gap)))
    # Measure the slice from the left tail, where the complement above would round to zero.
    share = -math.expm1(_log_beyond(-a - gap, gap))
    return math.log(share) + float(log_ndtr(a + gap) - log_ndtr(-a))
