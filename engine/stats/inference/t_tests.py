"""The t distribution's intervals and tests, central and noncentral. Infinite df give the normal."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from math import exp, isfinite

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ...arrays import Flags, Floats
from ..numerics.noncentral import log_cdf, quantile, upper_limit

_TELESCOPE_POWER = 1 / 3
# Up to this many studies, the exact test is used for all within a whole z of the threshold.
_FEW_STUDIES = 256
# Its square is still finite.
_LARGEST_T = 1e150


@dataclass(frozen=True, slots=True)
class Interval:
    estimate: float
    low: float
    high: float

    @property
    def ends(self) -> tuple[float, float]:
        return self.low, self.high

    def times(self, factor: float) -> Interval:
        return Interval(self.estimate * factor, self.low * factor, self.high * factor)


def two_sided_p(t: float, df: float) -> float:
    return float(2 * stdtr(df, -abs(t)))


def t_cdf(t: float, df: float, noncentrality: float) -> float:
    """P(T ≤ t)."""
    if noncentrality == 0:
        return float(stdtr(df, t))
    return exp(log_cdf(t, df, noncentrality)) if isfinite(df) else float(ndtr(t - noncentrality))


@lru_cache(maxsize=1024)
def critical_t(df: float, tail: float, noncentrality: float = 0.0) -> float:
    """The t that is exceeded with the chance `tail`."""
    if noncentrality == 0 or not isfinite(df):
        return noncentrality - float(stdtrit(df, tail))
    return quantile(df, noncentrality, 1 - tail)


def exceeds(t: Floats, df: Floats, noncentrality: Floats, tail: float) -> Flags:
    """Whether each t lies in the upper `tail` of its own distribution. A column is a study."""
    if not noncentrality.any():
        return _exceeds_central(t, df, tail)
    # T is nearly normal after this change (Abramowitz & Stegun, 1964, 26.7.10).
    t = t.clip(-_LARGEST_T, _LARGEST_T)
    z = (t * (1 - 0.25 / df) - noncentrality) / np.sqrt(1 + t * t / (2 * df))
    critical = -float(ndtri(tail))
    beyond: Flags = z > critical
    # That is off by far less than this near the critical value, unless the df are very few.
    doubt = (1 + critical**4) / df**2 + np.where(noncentrality, 0.3 / df, 0)
    close = np.abs(z - critical) < doubt + (z.shape[1] <= _FEW_STUDIES)
    if not close.any():
        return beyond
    t, df, noncentrality = (np.broadcast_to(x, z.shape)[close] for x in (t, df, noncentrality))
    chances = stdtr(df, -t)
    # The chance rises with the noncentrality, so the central t often settles the answer.
    for i in np.flatnonzero(
        np.where(chances < tail, noncentrality > 0, noncentrality < 0)
    ).tolist():
        chances[i] = t_cdf(-float(t[i]), float(df[i]), -float(noncentrality[i]))
    beyond[close] = chances < tail
    return beyond


def _exceeds_central(t: Floats, df: Floats, tail: float) -> Flags:
    """Only a t between the critical values of the most and the fewest df needs its own p."""
    if t.shape[1] <= _FEW_STUDIES:
        significant: Flags = stdtr(df, -t) < tail
        return significant
    low, high = np.sort(-stdtrit([df.max(axis=1), df.min(axis=1)], tail), axis=0)[:, :, None]
    beyond: Flags = t > low
    close = np.nonzero(beyond & (t <= high))
    beyond[close] = stdtr(np.broadcast_to(df, t.shape)[close], -t[close]) < tail
    return beyond


def t_interval(value: float, se: float, df: float, alpha: float) -> Interval:
    half = critical_t(df, alpha / 2) * se
    return Interval(value, value - half, value + half)


def noncentral_interval(t: float, df: float, alpha: float) -> Interval:
    """The 1 − α interval of t's noncentrality (Steiger & Fouladi, 1997)."""
    if not isfinite(df):
        return t_interval(t, 1.0, df, alpha)
    return Interval(t, -upper_limit(-t, df, alpha / 2), upper_limit(t, df, alpha / 2))


@lru_cache(maxsize=256)
def detectable_noncentrality(df: float, tail: float) -> float:
    """That at which a two-sided test has a power of one third (Simonsohn, 2015)."""
    critical, opposite = critical_t(df, tail), 0.0
    if 2 * tail >= _TELESCOPE_POWER:
        return 0.0
    # The opposite tail adds a little power, and hardly changes from one round to the next.
    for _ in range(4):
        missed = 1 - _TELESCOPE_POWER + opposite
        shift = upper_limit(critical, df, missed) if isfinite(df) else critical - ndtri(missed)
        opposite = t_cdf(-critical, df, shift)
    return float(shift)
