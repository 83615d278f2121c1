"""Small telescopes (Simonsohn 2015)."""

import math

from ..numerics.calculus import rising_root
from ..numerics.noncentral import log_cdf
from .direction import direction
from .effects import TwoGroups

SMALL_POWER = 1 / 3


def small_telescopes(original: TwoGroups, new: TwoGroups) -> tuple[float, float]:
    """d33, and the one-sided p-value for the replication's effect being smaller than that."""
    aligned_t = direction(original) * new.t
    d33 = _detectable_noncentrality(original) / math.sqrt(original.m)
    return d33, math.exp(log_cdf(aligned_t, new.df, d33 * math.sqrt(new.m)))


def _detectable_noncentrality(study: TwoGroups) -> float:
    critical = study.t_critical

    def power(noncentrality: float) -> float:
        tails = (noncentrality, -noncentrality)
        return sum(math.exp(log_cdf(-critical, study.df, tail)) for tail in tails)

    # The root falls from 2.5 at two degrees of freedom towards 1.53.
    return rising_root(lambda at: power(at) - SMALL_POWER, 1.5, 0.125)
