"""What the linear and the logistic model share: the search for the variances, and the result."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np
from scipy.optimize import minimize

from ... import progress
from ...arrays import Flags, Floats
from .equations import RandomEffects

# The bounds of log(1 + variance × information). The lower one stands for a variance of zero,
# at which G⁻¹ would not exist.
_ZERO, _HUGE = 1e-7, 20.0
# In the search's units, where the deviance is about x²/2 and a standard error about √2.
_STEP, _SETTLED = 1e-4, 2e-2
_SEARCHES = 4


class NoMaximum(Exception):
    """The search did not settle. `unbounded` if a variance grew without limit."""

    def __init__(self, unbounded: bool = False) -> None:
        super().__init__()
        self.unbounded = unbounded


@dataclass(frozen=True, eq=False)
class MixedFit:
    # The fixed effects.
    values: Floats
    covariance: Floats
    # Of the random effects, numbered through the units.
    variances: Floats
    # None for a logistic fit.
    residual_variance: float | None
    # The covariance is an estimate. These matrices are its independent errors, each of SD √2.
    covariance_errors: Floats

    def df(self, weights: Floats) -> float:
        """Satterthwaite's df of a weighted sum of the values: 2v²/var(v), for its variance v."""
        errors = self.covariance_errors @ weights @ weights
        variance = weights @ self.covariance @ weights
        return float(variance**2 / (errors @ errors)) if errors.any() else inf


@dataclass(frozen=True, eq=False)
class Point:
    """A model at one value of its parameters."""

    deviance: float
    gradient: Floats
    values: Floats
    covariance: Floats
    residual_variance: float = 1.0


class VarianceScale:
    """Variances in the units of the search: x = √levels · log(1 + variance × information).

    `information` is what the rows of an average level hold on its effect. In a balanced design
    the deviance then has a curvature of 1 in each x, so a quasi-Newton search needs few steps.
    """

    def __init__(self, effects: RandomEffects, weights: Floats) -> None:
        held = effects.Zt.power(2) @ weights
        levels = effects.by_variance(1.0 * (held > 0))
        self.information = effects.by_variance(held) / levels
        self.root = np.sqrt(levels)
        self.bounds = np.outer(self.root, [_ZERO, _HUGE])

    def position(self, variances: Floats) -> Floats:
        x: Floats = (self.root * np.log1p(variances * self.information)).clip(*self.bounds.T)
        return x

    def variances(self, x: Floats) -> Floats:
        variances: Floats = np.expm1(x / self.root) / self.information
        return variances

    def derivative(self, x: Floats) -> Floats:
        derivative: Floats = np.exp(x / self.root) / (self.root * self.information)
        return derivative


@dataclass(frozen=True, eq=False)
class Minimum:
    x: Floats
    point: Point
    # The parameters that are not held at a bound. The two fields below concern only these.
    free: Flags
    # R such that R·R′ is the inverse of the deviance's Hessian.
    inverse_root: Floats
    # The derivative of the covariance in each parameter.
    covariance_slopes: Floats

    @property
    def covariance_errors(self) -> Floats:
        """By the delta method, as the parameters have twice the inverse Hessian as covariance."""
        return np.tensordot(self.inverse_root.T, self.covariance_slopes, axes=1)


def minimum(at: Callable[[Floats], Point], start: Floats, bounds: Floats) -> Minimum:
    """The smallest deviance, and the curvature there from differences of its exact gradient."""
    points: dict[bytes, Point] = {}

    def visit(x: Floats) -> Point:
        if (key := x.tobytes()) not in points:
            progress.report(f"Fitting the mixed model, step {len(points) + 1}")
            try:
                points[key] = at(x)
            except np.linalg.LinAlgError:
                raise NoMaximum(unbounded=True) from None
        return points[key]

    x = start
    # The search can stall on a curvature that it learnt far away, which a restart forgets.
    for _ in range(_SEARCHES):
        x = minimize(
            lambda x: visit(x).deviance,
            x,
            jac=lambda x: visit(x).gradient,
            bounds=bounds,
            method="L-BFGS-B",
            options={"gtol": 1e-4, "ftol": 1e-13, "maxcor": 30, "maxfun": 300},
        ).x
        point = visit(x)
        if (x >= bounds[:, 1]).any():
            raise NoMaximum(unbounded=True)
        free = (x > bounds[:, 0] + _STEP) | (point.gradient < -_SETTLED)
        if (np.abs(point.gradient[free]) < _SETTLED).all():
            break
    else:
        raise NoMaximum
    near = [visit(x + step) for step in _STEP * np.eye(len(x))[free]]
    hessian = np.array([other.gradient - point.gradient for other in near]) / _STEP
    hessian = hessian.reshape(-1, len(x))[:, free]
    slopes = np.array([other.covariance - point.covariance for other in near]) / _STEP
    # Where two variances cannot be told apart the deviance is flat, and so is the covariance.
    curvature, directions = np.linalg.eigh((hessian + hessian.T) / 2)
    curved = curvature > 1e-4
    inverse_root = directions[:, curved] / np.sqrt(curvature[curved])
    return Minimum(x, point, free, inverse_root, slopes.reshape(-1, *point.covariance.shape))
