"""The likelihood of an effect size given a t or F statistic, and integrals over the effect."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import gammaln, hyp0f1, hyp1f1, ive

from ...arrays import Floats
from ..numerics.calculus import log_sum, log_terms, rising_root

# Trapezoid nodes for log X, in widths from its peak. The left tail is only exponential.
_CHI_GRID = np.arange(-24, 10, 0.5)
# From this many df on it is so nearly normal that fewer nodes are as accurate.
_MANY_DF = 30
_NORMAL_GRID = np.arange(-12, 9, 0.7)
_LARGEST_LOG = 700
# Panel edges for the effect, in widths from its peak.
_ONE_SIDE = np.array([*range(2, 18, 2), 20, 26, 36, 60, 100], dtype=float)
_PEAK_GRID = np.concatenate([-_ONE_SIDE, [0], _ONE_SIDE])


@dataclass(frozen=True)
class Likelihood:
    """The noncentral density of a statistic over its central density, at effect size δ.

    For a t-test the noncentrality is δ√size. For an F-test, δ is Cohen's f, `t` is
    √(effect_df · F), and `effect_df` is given. Both are means over X ~ chi(k).
    """

    t: float
    df: float
    size: float
    effect_df: int | None = None

    @cached_property
    def _k(self) -> float:
        return self.df + (self.effect_df or 1)

    @cached_property
    def _r(self) -> float:
        return self.t / math.hypot(self.t, math.sqrt(self.df))

    @cached_property
    def _unexplained(self) -> float:
        """1 - r², without the cancellation."""
        return self.df / (self.df + self.t**2)

    def log(self, delta: Floats) -> Floats:
        k = self._k
        noncentrality = delta * math.sqrt(self.size)
        tilt = noncentrality * self._r
        # An F-test's ratio is exp(−λ/2)·₁F₁(k/2; effect_df/2; λr²/2), until that overflows.
        largest = float(np.abs(tilt).max())
        if self.effect_df and largest * (largest + math.sqrt(k)) < _LARGEST_LOG:
            series: Floats = hyp1f1(k / 2, self.effect_df / 2, tilt**2 / 2)
            return np.log(series) - noncentrality**2 / 2
        log_shift = np.arcsinh(tilt / (2 * math.sqrt(k)))
        mode = math.sqrt(k) * np.exp(log_shift)
        # Arranged so that no two terms of the order of the squared noncentrality cancel.
        peak = k * (log_shift + tilt / (2 * mode)) - noncentrality**2 * self._unexplained / 2
        # The last row has no tilt, which makes it the chi distribution's own constant.
        masses = self._log_masses(np.append(tilt, 0), np.append(mode, math.sqrt(k)))
        result: Floats = peak + masses[:-1] - masses[-1]
        return result

    def slope_and_curvature(self, delta: float) -> tuple[float, float]:
        """Laplace approximations, good enough to place the quadrature."""
        k, r, root = self._k, self._r, math.sqrt(self.size)
        mode = math.sqrt(k) * math.exp(math.asinh(delta * root * r / (2 * math.sqrt(k))))
        return (
            root * (r * k / mode - delta * root * self._unexplained),
            self.size * (self._unexplained + r**2 * k / (mode**2 + k)),
        )

    def _log_masses(self, tilt: Floats, mode: Floats) -> Floats:
        """The log of each tilted chi integral, relative to the integrand at its mode."""
        width = 1 / np.sqrt(self._k + mode**2)
        step = width[:, None] * (_CHI_GRID if self._k < _MANY_DF else _NORMAL_GRID)
        grown = np.expm1(step)
        logs = -self._k * (grown - step) - (mode[:, None] * grown) ** 2 / 2
        if self.effect_df is not None:
            logs += _log_sphere_mean((tilt * mode)[:, None] * (1 + grown), self.effect_df)
        top = logs.max(axis=1)
        result: Floats = top + np.log(width * np.exp(logs - top[:, None]).sum(axis=1))
        return result


def log_marginal(
    studies: Sequence[Likelihood],
    log_prior: Callable[[Floats], Floats] | None = None,
    *,
    positive: bool = False,
) -> float:
    """The log integral of the studies' joint likelihood times a prior, which is flat by default.

    It covers all δ, or δ >= 0 when `positive`. The prior must be smooth on the scale of
    max(|δ|, 0.5), and have heavy tails, as the likelihood alone says where the integral ends.
    """
    deltas, terms = _likelihood_terms(tuple(studies), positive)
    return log_sum(terms if log_prior is None else terms + log_prior(deltas))


@lru_cache(maxsize=4)
def _likelihood_terms(studies: tuple[Likelihood, ...], positive: bool) -> tuple[Floats, Floats]:
    """The Bayes factors of one comparison share four such integrals, with different priors."""

    def log_f(delta: Floats) -> Floats:
        total: Floats = np.sum([study.log(delta) for study in studies], axis=0)
        return total

    return log_terms(log_f, _edges(studies, positive))


def _edges(studies: Sequence[Likelihood], positive: bool) -> Floats:
    def shape(delta: float) -> tuple[float, float]:
        slopes, curvatures = zip(*(s.slope_and_curvature(delta) for s in studies), strict=True)
        return sum(slopes), sum(curvatures)

    finest = 1 / math.sqrt(sum(study.size for study in studies))
    peak = rising_root(lambda delta: -shape(delta)[0], 0, finest)
    if positive:
        peak = max(peak, 0)
    slope, curvature = shape(peak)
    # Cut off at zero, the integrand can fall away much faster than its curvature says.
    edges = peak + _PEAK_GRID / (math.sqrt(curvature) + abs(slope))
    low, high = 0 if positive else edges.min(), edges.max()
    # A small study's likelihood is wide, but it and the prior still bend sharply near zero.
    first = min(finest, 0.5)
    ladder = first * 2.0 ** np.arange(math.ceil(math.log2(max(-low, high, first) / first)))
    edges = np.concatenate([edges, -ladder, [0], ladder])
    return np.unique(edges[(low <= edges) & (edges <= high)])


def _log_sphere_mean(w: Floats, dimensions: int) -> Floats:
    """log of the mean of exp(w (cos φ - 1)) over directions: an F-test cannot see direction."""
    b = dimensions / 2
    result = np.empty_like(w)
    # The Bessel function underflows near zero and is NaN for very large arguments.
    small, large = w < b + 1, w > 1e8
    middle = ~(small | large)
    result[small] = np.log(hyp0f1(b, w[small] ** 2 / 4)) - w[small]
    result[middle] = np.log(ive(b - 1, w[middle]))
    result[large] = -np.log(2 * np.pi * w[large]) / 2 - (4 * (b - 1) ** 2 - 1) / (8 * w[large])
    result[~small] += gammaln(b) + (1 - b) * np.log(w[~small] / 2)
    return result
