"""The linear mixed model by REML, on the profiled deviance of Bates et al. (2015).

With V = I + ZGZ′, and G in units of the residual variance, the deviance is

    log |V| + log |X′V⁻¹X| + (n − p) · log(r′V⁻¹r)

for the residuals r of generalised least squares. The rows are read once, for their products.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from .equations import Equations, RandomEffects, Unit
from .fit import MixedFit, NoMaximum, Point, VarianceScale, minimum


def fit_linear(outcome: Floats, fixed: Floats, units: Sequence[Unit]) -> MixedFit:
    """`fixed` is X, of full rank. The fit agrees with lmerTest's."""
    effects, ones = RandomEffects(units), np.ones(len(outcome))
    products, scale = effects.products(ones), VarianceScale(effects, ones)
    # What least squares leaves, in its own SD, so that no level or unit can cost digits.
    plain = np.linalg.lstsq(fixed, outcome)[0]
    left = outcome - fixed @ plain
    if (sd := left.std()) <= 1e-12 * np.abs(outcome).max():
        raise NoMaximum(unbounded=True)
    both = np.column_stack([fixed, left / sd])
    squares, sums = both.T @ both, effects.Zt @ both
    df = len(outcome) - fixed.shape[1]

    def at(x: Floats) -> Point:
        equations = Equations(effects, products, scale.variances(x))
        solved = equations.solve(sums)
        # [X y]′ V⁻¹ [X y], whose Cholesky factor holds both the determinant and r′V⁻¹r.
        weighted = squares - sums.T @ solved
        pivots = np.linalg.cholesky(weighted).diagonal() ** 2
        residual = pivots[-1] / df
        deviance = equations.log_determinant + np.log(pivots[:-1]).sum() + df * np.log(residual)

        inverse = np.linalg.inv(weighted[:-1, :-1])
        values = inverse @ weighted[:-1, -1]
        of_fixed, g = solved[:, :-1], equations.variances
        modes = solved[:, -1] - of_fixed @ values
        uncertain = equations.inverse_diagonal() + ((of_fixed @ inverse) * of_fixed).sum(axis=1)
        gradient = effects.by_variance((g - uncertain - modes**2 / residual) / g**2)
        return Point(deviance, gradient * scale.derivative(x), values, residual * inverse, residual)

    best = minimum(at, scale.position(np.full(len(scale.root), 0.1)), scale.bounds)
    point = best.point
    residual = float(point.residual_variance * sd**2)
    # The residual variance was profiled out, so its error is independent of the others.
    errors = np.concatenate([best.covariance_errors, [point.covariance / np.sqrt(df)]])
    return MixedFit(
        plain + sd * point.values,
        sd**2 * point.covariance,
        residual * scale.variances(best.x) * best.free,
        residual,
        sd**2 * errors,
    )
