"""The noncentral t distribution function, in logs, and its inverses.

SciPy's returns NaN in the tails and stalls at large noncentralities, so it serves only in between.
"""

import math
from functools import lru_cache

import numpy as np
from scipy.special import log_ndtr, nctdtr, nctdtrit, ndtri

from ...arrays import Floats
from .calculus import log_integral, rising_root

# A normal tail underflows beyond 38 standard deviations.
_REACH = 40.0
_LARGEST_DF = 1e5
_SMALLEST_PROBABILITY = 1e-5
_SPACING = 2.0
_NORMAL_GRID = np.arange(-_REACH, _REACH + 1, _SPACING)


def log_cdf(t: float, df: float, noncentrality: float) -> float:
    """log P(T <= t), as the mean of Φ(tW - noncentrality) over W² = chi-square / df."""
    if max(abs(t), abs(noncentrality)) < _REACH and df < _LARGEST_DF:
        probability = float(nctdtr(df, noncentrality, t))
        if probability > _SMALLEST_PROBABILITY:
            return math.log(probability)
    shape = df / 2

    def log_f(x: Floats) -> Floats:
        # x = log W², in which the density has no singular end.
        normal: Floats = log_ndtr(t * np.expm1(x / 2) + (t - noncentrality))
        return normal - shape * (np.expm1(x) - x)

    return min(log_integral(log_f, _edges(t, shape, noncentrality)) - _log_mass(shape), 0.0)


@lru_cache(maxsize=1024)
def quantile(df: float, noncentrality: float, p: float) -> float:
    """The t at which P(T <= t) is `p`, for 0 < p < 1. The df may be infinite."""
    if math.isinf(df):
        return noncentrality + float(ndtri(p))
    if p > 0.5:
        # The lower tail keeps its digits in logs.
        return -quantile(df, -noncentrality, 1 - p)

    def gap(t: float) -> float:
        return log_cdf(t, df, noncentrality) - math.log(p)

    if abs(noncentrality) < _REACH and df < _LARGEST_DF:
        t = float(nctdtrit(df, noncentrality, p))
        if math.isfinite(t) and abs(gap(t)) < 1e-10:
            return t
    spread = math.hypot(1, noncentrality / math.sqrt(2 * df))
    return rising_root(gap, noncentrality + float(ndtri(p)) * spread, spread / 16)


@lru_cache(maxsize=256)
def upper_limit(t: float, df: float, tail: float) -> float:
    """The noncentrality at which P(T <= t) falls to `tail`.

    SciPy's `nctdtrinc` does not serve: for a tail of .00002 it is off by as much as 0.7.
    """
    spread = math.hypot(1, t / math.sqrt(2 * df))
    start = t - float(ndtri(tail)) * spread
    return rising_root(lambda at: math.log(tail) - log_cdf(t, df, at), start, spread / 16)


def _edges(t: float, shape: float, noncentrality: float) -> Floats:
    """Panel edges in log W² that resolve both the density and the step of Φ."""
    width = 1 / math.sqrt(shape)
    reach = _REACH * width
    # Go left until the density underflows, or until Φ is flat and the density has died out.
    left = min(reach + reach**2 / 2, 2 * math.log(_REACH * (1 + abs(t))) + _REACH / shape)
    right = _NORMAL_GRID[_NORMAL_GRID >= 0] * width
    parts = [-np.arange(0, left, _SPACING * width)[1:], np.log1p(right + right**2 / 2)]
    if abs(t) > 1:
        steps = (noncentrality + _NORMAL_GRID) / t
        parts.append(2 * np.log(steps[steps > 0]))
    return np.sort(np.concatenate(parts))


def _log_mass(shape: float) -> float:
    """The log of the integral of exp(-shape * (exp(x) - 1 - x))."""
    if shape < 1000:
        return math.lgamma(shape) + shape - shape * math.log(shape)
    # Stirling's series, because the three terms above cancel.
    return math.log(2 * math.pi / shape) / 2 + 1 / (12 * shape) - 1 / (360 * shape**3)
