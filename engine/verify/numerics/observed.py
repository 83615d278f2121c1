"""A study's own F̄, by CVXPY."""

import warnings
from dataclasses import replace
from math import inf

import numpy as np

from ...arrays import Flags, Floats
from .layouts import Constraints
from .samples import Sample

# A row this many times further off than the worst violation only hinders the solver.
_REMOTE = 1e6
# The F̄ of proportions that break an order which their corrected values keep.
_SLIGHTEST = 1e-12


def shortfall(constraints: Constraints, sample: Sample) -> Floats:
    """By how much each row is missed, in raw units; negative where an inequality has room."""
    bounds = constraints.bounds(sample.variances, sample.layout.dfs)
    return bounds - constraints.weights @ sample.observed


def standard_errors(constraints: Constraints, sample: Sample) -> Floats:
    weights = constraints.weights
    return sample.sd * np.sqrt(np.diag(weights @ sample.layout.covariance @ weights.T))


def tie_allowance(constraints: Constraints, sample: Sample) -> Floats:
    """The shortfall that floating-point noise could cause, and that so counts as a tie."""
    spread = standard_errors(constraints, sample) if sample.layout.dfs is None else sample.sd
    noise = 8 * np.finfo(float).eps * np.abs(constraints.weights * sample.means).sum(axis=1)
    allowance: Floats = 1e-9 * spread + noise
    return allowance


def violated(constraints: Constraints, sample: Sample) -> Flags:
    missed = shortfall(constraints, sample)
    missed = np.where(constraints.is_equality, np.abs(missed), missed)
    return missed > tie_allowance(constraints, sample)


def observed_f_bar(constraints: Constraints, sample: Sample) -> float:
    if not violated(constraints, sample).any():
        return 0.0
    missed = shortfall(constraints, replace(sample, uncorrected=None))
    missed[np.abs(missed) <= tie_allowance(constraints, sample)] = 0
    normals = constraints.weights @ np.linalg.cholesky(sample.layout.covariance)
    return convex_distance(normals, missed / sample.sd, constraints.is_equality) or _SLIGHTEST


def convex_distance(normals: Floats, missed: Floats, is_equality: Flags) -> float:
    """The least |x|² with normals·x ≥ missed, or = where `is_equality`; infinite if no x does."""
    import cvxpy as cp

    # The solver's tolerances are absolute, so the worst violation becomes the unit.
    lengths = np.linalg.norm(normals, axis=1)
    normals, missed = normals / lengths[:, None], missed / lengths
    unit = float(np.where(is_equality, np.abs(missed), missed).max())
    if unit <= 0:
        return 0.0
    missed = missed / unit
    x = cp.Variable(normals.shape[1])
    near = ~is_equality & (missed > -_REMOTE)
    conditions = [normals[near] @ x >= missed[near]] if near.any() else []
    if is_equality.any():
        conditions.append(normals[is_equality] @ x == missed[is_equality])
    problem = cp.Problem(cp.Minimize(cp.norm(x)), conditions)
    with warnings.catch_warnings():
        # A solve that stops just short of these tolerances is still closer than is needed.
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        try:
            problem.solve(cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-10, tol_feas=1e-10)
        except cp.SolverError as error:
            raise ArithmeticError("CVXPY could not solve for F̄") from error
    return inf if x.value is None else float(x.value @ x.value) * unit**2
