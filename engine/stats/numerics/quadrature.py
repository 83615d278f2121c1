"""P(Z > aW + bS), for a standard normal Z and two independent estimates W and S of an SD of 1.

Given x = log(W²/S²), the pooled SD of W and S is independent of x and turns Z into Student's t.
That leaves one integral over x, for which the trapezoid rule converges geometrically (Trefethen
& Weideman, 2014). `depth` says where it stops: at a density of exp(−depth) times the peak's.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isinf, sqrt

import numpy as np
from scipy.special import expit, ndtr, stdtr

from ...arrays import Floats

# Enough for chances down to about 1e-5 to keep all their digits.
DEPTH = 30.0
# In SDs of x. The rule's relative error is about exp(−2π²/step²).
_STEP = 0.7
# The most that t's argument may change from node to node as it passes through zero.
_STEEPEST = 0.4
_CROWDED_STEP = 0.25
# Stands in for the df of a known SD.
_KNOWN = 1e30


@dataclass(frozen=True, eq=False)
class Nodes:
    """Values of x, with their weights and the two SDs as multiples of their pooled SD."""

    x: Floats
    weights: Floats
    first: Floats
    second: Floats

    @cached_property
    def largest_resolved_b(self) -> float:
        """The largest |b| for which these nodes are close enough wherever the zero lies."""
        return float(2 * _STEEPEST / (self.second[0] * (self.x[1] - self.x[0])))


def spread(df1: float, df2: float) -> float:
    """The approximate SD of x = log(W²/S²); 0 if either SD has no degrees of freedom."""
    return sqrt(2 / df1 + 2 / df2) if df1 and df2 else 0.0


@lru_cache(maxsize=1024)
def nodes(df1: float, df2: float, depth: float, step: float = _STEP) -> Nodes:
    """Evenly spaced values of x, `step` SDs apart, down to a density of exp(−depth)."""
    sd = spread(df1, df2)
    if sd == 0:
        return Nodes(np.zeros(1), np.ones(1), np.ones(1), np.ones(1))
    # With few df the density is skewed, and its tails are only exponential.
    spacing = step * sd / sqrt(1 + 4 * sd**2)
    left, right = (sqrt(2 * depth) * sd + 2 * depth / df for df in (df1, df2))
    x: Floats = np.arange(-int(left / spacing), int(right / spacing) + 1, dtype=float) * spacing
    return _weighted(x[_log_density(x, df1, df2) > -depth], 1.0, df1, df2)


def chance_above(a: Floats, b: Floats, df1: float, df2: float, depth: float = DEPTH) -> Floats:
    """P(Z > aW + bS) for each pair of a and b. W has `df1` degrees of freedom, and S `df2`."""
    if isinf(df1) and isinf(df2):
        normal: Floats = ndtr(-a - b)
        return normal
    even = nodes(df1, df2, depth)
    chances = _t_above(a, b, even, df1 + df2) @ even.weights
    [opposed] = (np.sign(a) * b < 0).nonzero()
    if opposed.size and np.abs(b[opposed]).max() > even.largest_resolved_b:
        # aW + bS passes through zero where W/S = −b/a, at a slope in x of |b|S/2.
        zero = (2 * np.log(-b[opposed] / a[opposed])).clip(even.x[0], even.x[-1])
        slope = np.abs(b[opposed]) * _sds(zero, df1, df2)[1] / 2
        change = slope * (even.x[1] - even.x[0])
        if (steep := change > _STEEPEST).any():
            crowded, which = _crowded(even, zero[steep], change[steep], df1, df2), opposed[steep]
            tails = _t_above(a[which], b[which], crowded, df1 + df2)
            chances[which] = (tails * crowded.weights).sum(axis=1)
    return chances


def _crowded(even: Nodes, zero: Floats, change: Floats, df1: float, df2: float) -> Nodes:
    """A row of nodes for each zero, which close in on it geometrically and are even elsewhere.

    x = zero + w·(softplus(u − c) − softplus(−u − c)) at even u: its slope is w far out, and
    about 2w·exp(−c) at the zero.
    """
    width = (even.x[1] - even.x[0]) / _CROWDED_STEP
    c = np.log(2 * change / _CROWDED_STEP)[:, None]
    reach = c.max() + 1 + (even.x[-1] - even.x[0]) / width
    u = np.arange(-reach, reach, _CROWDED_STEP)
    x = zero[:, None] + width * (np.logaddexp(0, u - c) - np.logaddexp(0, -u - c))
    inside = (even.x[0] <= x) & (x <= even.x[-1])
    widths = (expit(u - c) + expit(-u - c)) * inside
    return _weighted(x * inside, widths, df1, df2)


def _t_above(a: Floats, b: Floats, at: Nodes, df: float) -> Floats:
    below = -a[:, None] * at.first - b[:, None] * at.second
    tails: Floats = ndtr(below) if isinf(df) else stdtr(df, below)
    return tails


def _weighted(x: Floats, widths: Floats | float, df1: float, df2: float) -> Nodes:
    weights = widths * np.exp(_log_density(x, df1, df2))
    return Nodes(x, weights / weights.sum(axis=-1, keepdims=True), *_sds(x, df1, df2))


def _shares(df1: float, df2: float) -> tuple[float, float, float]:
    """The total df ν, and the shares q and r of it."""
    df1, df2 = min(df1, _KNOWN), min(df2, _KNOWN)
    return df1 + df2, df1 / (df1 + df2), df2 / (df1 + df2)


def _log_density(x: Floats, df1: float, df2: float) -> Floats:
    """Of the log of an F variable, relative to its peak: −ν/2·log(q·exp(rx) + r·exp(−qx))."""
    total, q, r = _shares(df1, df2)
    logs: Floats = -total / 2 * np.log1p(q * np.expm1(r * x) + r * np.expm1(-q * x))
    return logs


def _sds(x: Floats, df1: float, df2: float) -> tuple[Floats, Floats]:
    _, q, r = _shares(df1, df2)
    ratio = np.exp(x / 2)
    second = 1 / np.sqrt(q * ratio**2 + r)
    return ratio * second, second
