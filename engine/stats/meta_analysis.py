"""Random-effects meta-analysis and meta-regression of one effect per site.

The model is y ~ N(Xβ, v + τ²), with τ² by REML (Viechtbauer, 2005). Tests are Knapp and Hartung's
(2003), and their standard errors are never below the uncorrected ones: metafor's `test = "adhoc"`.
That test fails where a few sites carry nearly all the weight, which `_least_tau2` prevents.
"""

from dataclasses import dataclass
from math import ceil, inf, log, sqrt

import numpy as np
from scipy.special import chdtrc, fdtrc

from ..arrays import Floats
from .inference.t_tests import t_interval, two_sided_p
from .repeated_measures import correlations

# The ratio between neighbouring total variances in the search for τ².
_GRID_RATIO = 1.1
# Weights that amount to this many equal sites are even enough, however many sites there are.
_ENOUGH_SITES = 8
# No combination of pooled comparisons is taken to be more precise than this, as a share of the
# variance that it would have if they were independent.
_LEAST_EIGENVALUE = 0.02


@dataclass(frozen=True, slots=True)
class Pooled:
    """A pooled effect or a coefficient, which is tested by t on `df`."""

    estimate: float
    se: float
    df: float

    @property
    def p_value(self) -> float:
        return two_sided_p(self.estimate / self.se, self.df)

    def interval(self, alpha: float, tau2: float = 0.0) -> tuple[float, float]:
        """With `tau2`, the prediction interval for the true effect at a new site."""
        return t_interval(self.estimate, sqrt(self.se**2 + tau2), self.df, alpha).ends


@dataclass(frozen=True, eq=False)
class MetaFit:
    """The coefficients β with their covariance and df, and the variance τ² that they leave."""

    coefficients: Floats
    covariance: Floats
    df: float
    tau2: float
    # The τ² in the weights, and so in every test and interval. It is never below the estimate.
    allowed_tau2: float

    @property
    def mean(self) -> Pooled:
        """Of a fit without moderators."""
        return self.combined(np.ones(1))

    def combined(self, weights: Floats) -> Pooled:
        se = sqrt(weights @ self.covariance @ weights)
        return Pooled(float(weights @ self.coefficients), se, self.df)

    def f_test(self, contrasts: Floats) -> tuple[float, float]:
        """F and p for the hypothesis that each row's combination of the coefficients is 0."""
        values = contrasts @ self.coefficients
        f = values @ np.linalg.solve(contrasts @ self.covariance @ contrasts.T, values)
        return float(f / len(values)), float(fdtrc(len(values), self.df, f / len(values)))


def fixed_effect(y: Floats, v: Floats) -> Pooled:
    """The inverse-variance weighted mean."""
    w = v.min() / v
    return Pooled(float(w @ y / w.sum()), sqrt(v.min() / w.sum()), inf)


def random_effects(y: Floats, v: Floats, X: Floats | None = None) -> MetaFit:
    """`X` has a row per site, and fewer columns than rows. Without it, β is the mean effect."""
    X = np.ones((len(y), 1)) if X is None else X
    # In units of the smallest variance, so that no choice of units overflows.
    unit = float(v.min())
    y, v = y / sqrt(unit), v / unit
    tau2 = _reml(y, v, X)
    allowed = max(tau2, _least_tau2(v))
    w = 1 / (v + allowed)
    coefficients, covariance, residuals = _weighted_fit(y, w, X)
    df = len(y) - X.shape[1]
    correction = max(float(w @ residuals**2) / df, 1.0)
    covariance = covariance * correction * unit
    return MetaFit(coefficients * sqrt(unit), covariance, df, tau2 * unit, allowed * unit)


def cochran_q(y: Floats, v: Floats) -> tuple[float, float]:
    """Q, and its p if all sites have one true effect."""
    q = float(((y - fixed_effect(y, v).estimate) ** 2 / v).sum())
    return q, float(chdtrc(len(y) - 1, q))


def i_squared(v: Floats, tau2: float) -> float:
    """The percentage of a typical site's variance that is τ² (Higgins & Thompson, 2002)."""
    w = v.min() / v
    typical = v.min() * (len(v) - 1) / (w.sum() - w @ w / w.sum())
    return float(100 * tau2 / (tau2 + typical))


def pool_comparisons(y: Floats, V: Floats, fits: list[MetaFit]) -> tuple[Floats, Floats]:
    """The mean effects of several comparisons, and their covariance on k − 1 df.

    `y` has a row per site and a column per comparison, and `V` each site's sampling covariance.
    `fits` pool each comparison on its own. The covariance of their true effects is estimated by
    moments: the residuals' products less the sampling covariance, within ± τ₁τ₂.
    """
    v = np.einsum("sjj->sj", V)
    means, errors, tau2 = np.array([(f.mean.estimate, f.mean.se, f.allowed_tau2) for f in fits]).T
    shares = 1 / (v + tau2) / (1 / (v + tau2)).sum(axis=0)
    products = np.einsum("sj,sl->sjl", shares, shares)
    residuals = (y - means) / np.sqrt(1 - shares)
    excess = np.einsum("sj,sl->sjl", residuals, residuals) - V
    largest = np.sqrt(np.outer(tau2, tau2))
    between = np.average(excess, axis=0, weights=products).clip(-largest, largest)
    np.fill_diagonal(between, tau2)
    return means, _with_errors((products * (V + between)).sum(axis=0), errors)


def _with_errors(covariance: Floats, errors: Floats) -> Floats:
    """The covariance with the same correlations and these standard errors, made regular.

    Comparisons that follow from each other, as a − c does from a − b and b − c, do so only nearly
    once each has its own SD and its own weights. What is left must not count as evidence.
    """
    values, vectors = np.linalg.eigh(correlations(covariance))
    regular = (vectors * values.clip(_LEAST_EIGENVALUE)) @ vectors.T
    scaled: Floats = correlations((regular + regular.T) / 2) * np.outer(errors, errors)
    return scaled


def _weighted_fit(y: Floats, w: Floats, X: Floats) -> tuple[Floats, Floats, Floats]:
    """β, (X'WX)⁻¹ and the residuals, for one row of weights or for many."""
    covariance: Floats = np.asarray(np.linalg.inv((X.T * w[..., None, :]) @ X))
    coefficients = (covariance @ ((w * y) @ X)[..., None])[..., 0]
    return coefficients, covariance, y - coefficients @ X.T


def _least_tau2(v: Floats) -> float:
    """The τ² at which the weights amount to (k + 1)/2 equal sites, by Kish's (Σw)²/Σw².

    Small sites cannot tell whether a large one is typical. τ² often comes out as 0 by chance, and
    the large site's own result would then pass for the mean of all sites.
    """
    from scipy.optimize import brentq

    def surplus(tau2: float) -> float:
        w = 1 / (v + tau2)
        return float(w.sum() ** 2 / (w @ w) - min((len(v) + 1) / 2, _ENOUGH_SITES))

    return float(brentq(surplus, 0, v.max())) if surplus(0) < 0 else 0.0


def _reml(y: Floats, v: Floats, X: Floats) -> float:
    """The τ² that minimises the restricted deviance, where the smallest of `v` is 1."""
    from scipy.optimize import brentq

    def deviance(tau2: float) -> float:
        w = 1 / (v + tau2)
        _, covariance, residuals = _weighted_fit(y, w, X)
        return float(w @ residuals**2 - np.log(w).sum() - np.linalg.slogdet(covariance)[1])

    def slope(tau2: float | Floats) -> Floats:
        w = 1 / np.add.outer(tau2, v)
        _, covariance, residuals = _weighted_fit(y, w, X)
        leverages = w * ((X @ covariance) * X).sum(axis=-1)
        slopes: Floats = (w * (1 - leverages) - (w * residuals) ** 2).sum(axis=-1)
        return slopes

    # Sites of very unequal size can give several minima. Past this limit the deviance rises.
    limit = 4 * X.shape[1] * (np.ptp(y) ** 2 + v.max())
    grid = _GRID_RATIO ** np.arange(ceil(log(1 + limit, _GRID_RATIO)) + 1) - 1
    slopes = slope(grid)
    turns = np.flatnonzero((slopes[:-1] < 0) & (slopes[1:] >= 0))
    return min([0.0, *(float(brentq(slope, grid[i], grid[i + 1])) for i in turns)], key=deviance)
