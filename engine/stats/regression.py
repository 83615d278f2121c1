"""Least squares and logistic regression, with an intercept for each of some strata."""

import warnings
from dataclasses import dataclass
from math import inf, sqrt
from typing import Any

import numpy as np
from scipy.special import expit

from ..arrays import Floats, Indices

# A standardised column with less than this share of its SD to itself follows from the others.
_DEPENDENT = 1e-6
# Where a maximum exists, no log odds per SD is anywhere near this uncertain.
_SEPARATED = 1e3
_MOST_STEPS = 50


@dataclass(frozen=True, eq=False)
class Fit:
    """The `values` are each stratum's level at the means of the columns, and then the slopes."""

    values: Floats
    covariance: Floats
    # Of the residual variance; infinite for a logistic fit, which has none.
    df: float
    residual_sd: float | None = None
    r_squared: float | None = None


def first_dependent(strata: Indices, columns: Floats) -> int | None:
    """The first column that follows from the strata and the columns before it."""
    standard = _standardised(columns)[0]
    intercepts = _dummies(strata)
    inside = standard - intercepts @ (intercepts.T @ standard / intercepts.sum(axis=0)[:, None])
    own = np.abs(np.diag(np.linalg.qr(inside, mode="r"))) / sqrt(len(columns))
    return next(iter(np.flatnonzero(own < _DEPENDENT).tolist()), None)


def least_squares(outcome: Floats, strata: Indices, columns: Floats) -> Fit | None:
    """None if the columns leave nothing of the outcome unexplained."""
    from statsmodels.regression.linear_model import OLS

    design, units = _design(strata, columns)
    level = outcome.mean()
    fitted = OLS(outcome - level, design, hasconst=True).fit(method="qr")
    if not np.ptp(outcome) or fitted.ssr <= _DEPENDENT**2 * fitted.centered_tss:
        return None
    values, covariance = _in_units(fitted, units)
    values[: strata.max() + 1] += level
    return Fit(
        values, covariance, float(fitted.df_resid), sqrt(fitted.scale), float(fitted.rsquared)
    )


def logistic(events: Floats, strata: Indices, columns: Floats) -> Fit | None:
    """None if the columns separate the events from the rest, so that no estimate is finite."""
    from statsmodels.discrete.discrete_model import Logit

    design, units = _design(strata, columns)
    # Newton's steps settle just when a maximum exists, so its warnings are answered below.
    with warnings.catch_warnings(action="ignore"):
        try:
            model = Logit(events, design, check_rank=False)
            fitted = model.fit(_uphill(events, design), disp=False)
        except np.linalg.LinAlgError:
            return None
        if not (fitted.mle_retvals["converged"] and (fitted.bse < _SEPARATED).all()):
            return None
    return Fit(*_in_units(fitted, units), inf)


def _uphill(events: Floats, design: Floats) -> Floats:
    """Newton's steps, halved until the likelihood rises. A far outlier throws whole ones off."""

    def log_likelihood(values: Floats) -> float:
        return float(-np.logaddexp(0, (1 - 2 * events) * (design @ values)).sum())

    values = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        p, before = expit(design @ values), log_likelihood(values)
        step = np.linalg.solve(design.T * (p * (1 - p)) @ design, design.T @ (events - p))
        while not log_likelihood(values + step) >= before and np.abs(step).max() > 1e-10:
            step /= 2
        values = values + step
        if not np.abs(step).max() > 1e-8:
            break
    return values


def p_of_unequal_slopes(
    outcome: Floats, strata: Indices, groups: Indices, columns: Floats
) -> float:
    """The F test of each group having slopes of its own; 1 if the sample cannot tell."""
    from statsmodels.regression.linear_model import OLS

    shared, centred = _design(strata, columns)[0], outcome - outcome.mean()
    slopes = shared[:, -columns.shape[1] :]
    own = np.hstack([shared, *(slopes * member[:, None] for member in _dummies(groups).T[1:])])
    # Rare levels of a covariate can be absent from a group, which only costs the test df.
    with warnings.catch_warnings(action="ignore"):
        fuller, simpler = (OLS(centred, design, hasconst=True).fit() for design in (own, shared))
        p = float(fuller.compare_f_test(simpler)[1])
    return p if np.isfinite(p) else 1.0


def _dummies(strata: Indices) -> Floats:
    dummies: Floats = np.eye(strata.max() + 1)[strata]
    return dummies


def _standardised(columns: Floats) -> tuple[Floats, Floats]:
    """The columns in SDs from their means, so that no unit can cost digits, and those SDs."""
    varies = np.ptp(columns, axis=0) > 0
    sds = np.where(varies, columns.std(axis=0), 1.0)
    return varies * (columns - columns.mean(axis=0)) / sds, sds


def _design(strata: Indices, columns: Floats) -> tuple[Floats, Floats]:
    standard, sds = _standardised(columns)
    intercepts = _dummies(strata)
    return np.hstack([intercepts, standard]), np.append(np.ones(intercepts.shape[1]), sds)


def _in_units(fitted: Any, units: Floats) -> tuple[Floats, Floats]:
    covariance = fitted.cov_params() / np.outer(units, units)
    return fitted.params / units, (covariance + covariance.T) / 2
