"""A study's own intervals, from SciPy's distributions."""

from collections.abc import Callable
from math import asinh, atanh, inf, sqrt

import numpy as np
from scipy import stats
from scipy.optimize import brentq, minimize_scalar

from ...arrays import Floats
from .samples import Sample

# An estimate and the two ends of its interval.
Interval = tuple[float, float, float]

_LINKS: dict[str, Callable[[float, float], float]] = {
    "t": lambda critical, unit: asinh(critical / unit),
    "z": lambda critical, unit: atanh(critical / unit),
    "estimate": lambda critical, unit: critical * unit,
}


def raw_interval(weights: Floats, sample: Sample, alpha: float) -> Interval:
    value = float(weights @ sample.means)
    if test := sample.own_test:
        # A published result is judged by its own test, carried over to the scale of its value.
        critical = float(stats.t.isf(alpha / 2, test.df or inf))
        half = abs(float(weights[0])) * _LINKS[test.link](critical, test.unit)
        return value, value - half, value + half
    _, low, high = around(value, sample.se(weights), sample.layout.df, alpha)
    return float(weights @ sample.observed), low, high


def around(value: float, se: float, df: float, alpha: float) -> Interval:
    half = float(stats.t.isf(alpha / 2, df)) * se
    return value, value - half, value + half


def d_interval(weights: Floats, sample: Sample, alpha: float) -> Interval:
    """Of two groups' difference in their own pooled SD."""
    if not sample.has_sd:
        return raw_interval(weights, sample, alpha)
    sd, df = sample.pair(weights)
    return in_sds(float(weights @ sample.means) / sd, sample.layout.spread(weights), df, alpha)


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


def random_effects_interval(effects: Floats, variances: Floats, alpha: float) -> Interval:
    """The weighted mean of the sites, with τ² by restricted maximum likelihood."""
    unit = variances.min()

    def pooled(tau2: float) -> tuple[Floats, float]:
        weights = 1 / (variances + tau2)
        return weights, float(np.average(effects, weights=weights))

    def deviance(tau2: float) -> float:
        weights, mean = pooled(tau2)
        return float(
            np.log(weights.sum()) - np.log(weights).sum() + weights @ (effects - mean) ** 2
        )

    # It can have several minima, so a grid picks the one to refine.
    grid = np.geomspace(unit, unit + 4 * (np.ptp(effects) ** 2 + variances.max()), 200) - unit
    best = int(np.argmin(list(map(deviance, grid))))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    refined = minimize_scalar(deviance, bounds=bounds, options={"xatol": 1e-10 * unit}).x
    weights, mean = pooled(min(0.0, refined, key=deviance))
    return around(mean, weights.sum() ** -0.5, inf, alpha)
