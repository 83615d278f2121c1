"""Summaries of many replications: how often they succeed, and how much their effects shrink."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import ndtri

from .inference.t_tests import t_interval


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% score interval: the shares p with |count/total − p| ≤ z√(p(1 − p)/total)."""
    z = float(ndtri(0.975))
    centre, half = count + z**2 / 2, z * sqrt(count * (total - count) / total + z**2 / 4)
    return max((centre - half) / (total + z**2), 0), min((centre + half) / (total + z**2), 1)


@dataclass(frozen=True, slots=True)
class Shrinkage:
    """The mean effects of `count` pairs of studies, and the new mean as a share of the original.

    A single pair has no interval.
    """

    count: int
    original: float
    new: float
    ratio: float
    ratio_ci95: tuple[float, float] | None


def shrinkage(pairs: Sequence[tuple[float, float]]) -> Shrinkage:
    """Each pair is a positive original effect and the new one, and counts alike."""
    original, new = np.array(pairs).T
    count, ratio = len(pairs), float(new.mean() / original.mean())
    interval = None
    if count > 1:
        # The ratio estimator's standard error is SD(new − ratio·original) / (√count · mean).
        se = np.std(new - ratio * original, ddof=1) / (sqrt(count) * original.mean())
        interval = t_interval(ratio, float(se), count - 1, 0.05).ends
    return Shrinkage(count, float(original.mean()), float(new.mean()), ratio, interval)
