"""The p-value of a single comparison by numerical integration, which also reaches far tails."""

from math import hypot, inf, sqrt

import numpy as np
from scipy import stats

from ...arrays import Floats
from .layouts import Constraints, Layout
from .samples import Sample

# Less of an SD's distribution than this is left out, so p is right to within twice as much.
NEGLECTED = 1e-30
_POINTS = 600


def is_one_comparison(rows: Constraints) -> bool:
    """Whether `exact_p` applies: a single row, whose bound does not depend on its groups' SDs."""
    return len(rows.weights) == 1 and not (rows.is_d[0] and rows.constants[0])


def exact_p(rows: Constraints, original: Sample, new: Layout, f_bar: float) -> float:
    """The mean of Φ(−(δ·W + √F̄·e·S)/√(e₀² + e²)) over W and S.

    δ is the original's slack in its SDs, e₀ and e are the contrast's standard errors in units of
    σ, and W and S are the two studies' SDs over σ. An equality can be missed on either side.
    """
    weights = rows.weights[0]
    slack = (weights @ original.means - rows.constants[0]) / original.sd
    spread = hypot(original.layout.spread(weights), new.spread(weights))
    (before, shares_before), (after, shares_after) = _sds(original.layout.df), _sds(new.df)
    needed = sqrt(f_bar) * new.spread(weights) * after
    sides = (1, -1) if rows.is_equality[0] else (1,)
    tails = sum(stats.norm.sf((side * slack * before[:, None] + needed) / spread) for side in sides)
    return float(shares_before @ tails @ shares_after)


def _sds(df: float) -> tuple[Floats, Floats]:
    """Values of √(χ²/df), evenly spaced in their logarithm, and the share of each."""
    if df == inf:
        return np.ones(1), np.ones(1)
    ends = np.log(np.array([stats.chi2.ppf(NEGLECTED, df), stats.chi2.isf(NEGLECTED, df)]) / df)
    logs = np.linspace(ends[0], ends[1], _POINTS)
    # The density of u = log(χ²/df) is proportional to exp(df/2 · (u − eᵘ)).
    density = np.exp(df / 2 * (logs - np.expm1(logs)))
    return np.exp(logs / 2), density / density.sum()
