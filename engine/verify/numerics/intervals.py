"""A study's own intervals, from SciPy's distributions."""

from math import sqrt

import numpy as np
from scipy import stats
from scipy.optimize import brentq

# An estimate and the two ends of its interval.
Interval = tuple[float, float, float]


def in_sds(effect: float, spread: float, df: float, alpha: float) -> Interval:
    """The true effects that leave t = effect/spread outside both tails of the noncentral t."""
    t = effect / spread
    reach = 50 * sqrt(1 + t**2 / df)

    def upper(t: float) -> float:
        def excess(shift: float) -> float:
            # SciPy gives NaN for a tail that is too small to compute.
            share = np.nan_to_num(stats.nct.cdf(t, df, shift), nan=float(shift < t))
            return float(share) - alpha / 2

        return float(brentq(excess, t - reach, t + reach))

    return effect, -upper(-t) * spread, upper(t) * spread
