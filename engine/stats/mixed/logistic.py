"""The logistic mixed model, by Laplace's approximation at the modes b of the random effects:

    deviance = −2 · log likelihood(Xβ + Zb) + b′G⁻¹b + log |I + Z′WZ·G|

It is minimised over the variances and β together, as glmer does.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt

import numpy as np
from scipy.special import expit

from ... import progress
from ...arrays import Flags, Floats
from .equations import Equations, RandomEffects, Unit
from .fit import MixedFit, NoMaximum, Point, VarianceScale, minimum

_START = 0.3
# No log odds is this many of its first standard errors from its start, if a maximum exists.
_FAR = 1e3
_MANY_CLUSTERS = 30


def fit_logistic(events: Floats, fixed: Floats, units: Sequence[Unit], plain: Floats) -> MixedFit:
    """`plain` is the fit without random effects, which exists only if nothing separates."""
    model = _Laplace(events, fixed, RandomEffects(units))
    p = expit(fixed @ plain)
    scale = VarianceScale(model.effects, p * (1 - p))
    k = len(scale.root)
    start = np.full(k, _START)
    # β = plain + axes·x, in which the deviance has a curvature of about 1.
    axes = np.linalg.cholesky(model.at(start, plain).covariance / 2)

    def at(x: Floats) -> Point:
        point = model.at(scale.variances(x[:k]), plain + axes @ x[k:])
        of_variances, of_values = np.split(point.gradient, [k])
        gradient = np.append(of_variances * scale.derivative(x[:k]), of_values @ axes)
        return replace(point, gradient=gradient)

    bounds = np.vstack([scale.bounds, np.tile([-_FAR, _FAR], (len(plain), 1))])
    best = minimum(at, np.append(scale.position(start), np.zeros(len(plain))), bounds)
    if not best.free[k:].all():
        raise NoMaximum(unbounded=True)
    # From the whole Hessian, which allows for the variances being estimates.
    root = axes @ best.inverse_root[-len(plain) :]
    if np.linalg.matrix_rank(root) < len(plain):
        raise NoMaximum(unbounded=True)
    variances = scale.variances(best.x[:k]) * best.free[:k]
    return MixedFit(best.point.values, 2 * root @ root.T, variances, None, best.covariance_errors)


def with_few_clusters(fit: MixedFit, comparisons: Floats, met: Flags) -> tuple[MixedFit, float]:
    """The fit allowing for few clusters, and the factor on its standard errors.

    `met` says which conditions each cluster has. There is no REML here, so K clusters that
    estimate p means understate the covariance by (K − p)/K. They give at most K − p df, even if
    their variance comes out as zero.
    """
    if (clusters := len(met)) >= _MANY_CLUSTERS:
        return fit, 1.0
    left = max(clusters - int(np.linalg.matrix_rank(met)), 1)
    covariance, df = fit.covariance * clusters / left, min(left, *map(fit.df, comparisons))
    errors = covariance[None] / sqrt(df)
    return replace(fit, covariance=covariance, covariance_errors=errors), sqrt(clusters / left)


class _Laplace:
    """The deviance and its gradient. Each search for the modes starts from the last."""

    def __init__(self, events: Floats, fixed: Floats, effects: RandomEffects) -> None:
        self.events, self.fixed, self.effects = events, fixed, effects
        self._modes: Floats = np.zeros(len(effects.variance_of))

    def at(self, variances: Floats, values: Floats) -> Point:
        X, effects = self.fixed, self.effects
        offset = X @ values
        equations, p = self._settle(variances, offset)
        modes, g, w = self._modes, equations.variances, p * (1 - p)
        deviance = self._penalised(offset, modes, g) + equations.log_determinant
        # The determinant depends on each row's log odds through its weight, and so on the modes.
        pull = equations.leverages() * w * (1 - 2 * p)
        sums = effects.Zt @ np.column_stack([w[:, None] * X, pull])
        solved = equations.solve(sums)
        own = g - equations.inverse_diagonal() - modes**2 + solved[:, -1] * modes
        in_values = X.T @ (pull - 2 * (self.events - p)) - sums[:, :-1].T @ solved[:, -1]
        information = X.T @ (w[:, None] * X) - sums[:, :-1].T @ solved[:, :-1]
        gradient = np.append(effects.by_variance(own / g**2), in_values)
        return Point(deviance, gradient, values, np.linalg.inv(information))

    def _settle(self, variances: Floats, offset: Floats) -> tuple[Equations, Floats]:
        """Move to the modes by Newton's method. Gives the equations and probabilities there."""
        effects = self.effects
        g = variances[effects.variance_of]

        def step_from(modes: Floats, equations: Equations) -> Floats:
            p = expit(offset + effects.Z @ modes)
            return equations.solve(effects.Zt @ (self.events - p) - modes / g)

        for _ in range(100):
            progress.tick()
            p = expit(offset + effects.Z @ self._modes)
            equations = Equations(effects, effects.products(p * (1 - p)), variances)
            step = step_from(self._modes, equations)
            if (size := np.abs(step).max()) < 1e-10:
                self._modes = self._modes + step
                return equations, p
            if size > 0.1:
                before = self._penalised(offset, self._modes, g)
                while self._penalised(offset, self._modes + step, g) > before:
                    step /= 2
            else:
                # Near the modes the weights hardly change, so one factorisation serves again.
                for _ in range(3):
                    step += step_from(self._modes + step, equations)
            self._modes = self._modes + step
        raise NoMaximum

    def _penalised(self, offset: Floats, modes: Floats, g: Floats) -> float:
        log_odds = offset + self.effects.Z @ modes
        misfit = np.logaddexp(0, log_odds).sum() - self.events @ log_odds
        return float(2 * misfit + (modes**2 / g).sum())
