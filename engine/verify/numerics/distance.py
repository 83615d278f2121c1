"""Squared distances from simulated means to a hypothesis, by SciPy's least squares."""

from math import inf

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import nnls

from ...arrays import Flags, Floats

# Relative to a draw's worst violation: what counts as zero, and as no solution.
_NOISE = 1e-11
_CONTRADICTION = 1e-7


def distances(normals: Floats, missed: Floats, is_equality: Flags) -> Floats:
    """For each row of `missed`, the least |x|² with normals·x ≥ it, or = where `is_equality`."""
    lengths = np.linalg.norm(normals, axis=1)
    normals, missed = normals / lengths[:, None], missed / lengths
    if not is_equality.any():
        return _to_inequalities(normals, missed)
    # The step onto the equalities is at right angles to every step within them.
    onto = missed[:, is_equality] @ np.linalg.pinv(normals[is_equality], rtol=_NOISE).T
    left = missed - onto @ normals.T
    within = normals @ null_space(normals[is_equality], rcond=_NOISE)
    room = np.linalg.norm(within, axis=1)
    free = room > _CONTRADICTION
    squared: Floats = (onto**2).sum(axis=1)
    stuck = np.where(is_equality, np.abs(left), left)[:, ~free].max(axis=1)
    squared[stuck > _CONTRADICTION * (1 + np.sqrt(squared))] = inf
    if free.any():
        squared += _to_inequalities(within[free] / room[free, None], left[:, free] / room[free])
    return squared


def _to_inequalities(normals: Floats, missed: Floats) -> Floats:
    worst = missed.max(axis=1)
    violating = np.flatnonzero(worst > 0)
    scaled = missed[violating] / worst[violating, None] - _NOISE
    # No solver is needed where stepping straight onto the worst row satisfies all the others.
    reached = (normals @ normals.T)[scaled.argmax(axis=1)]
    squared: Floats = np.maximum(worst, 0) ** 2
    # Least distance programming: Lawson and Hanson (1974), chapter 23.
    system = np.vstack([normals.T, np.zeros(len(normals))])
    target = np.eye(len(system))[-1]
    for index in np.flatnonzero((reached < scaled).any(axis=1)):
        system[-1] = scaled[index]
        residual = nnls(system, target, maxiter=30 * len(normals))[1]
        squared[violating[index]] *= residual**-2 - 1 if residual > _CONTRADICTION else inf
    return squared
