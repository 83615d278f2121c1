"""Deciding with CVXPY whether any means satisfy a hypothesis, and which constraints clash."""

from collections.abc import Callable
from itertools import combinations, islice

import numpy as np

from ..arrays import Floats
from .matrices import Rows

# A clash smaller than this share of the largest constant is the solver's noise.
_NOISE = 1e-7
_MOST_SUBSETS = 2000


def smallest_clash(rows: Rows, bounds: Floats) -> list[int]:
    """The indices of a smallest set of rows that no means satisfy; empty if there is none.

    By Farkas' lemma the rows clash when weights y, not negative on inequalities, give
    yᵀA = 0 and yᵀb > 0. A vertex of that set is a clash with no row to spare.
    """
    import cvxpy as cp

    scale = np.abs(rows.A).max(axis=1)
    A, b = rows.A / scale[:, None], bounds / scale
    # Only the part of b that no means can produce matters, whatever the data's offset.
    residual = b - A @ np.linalg.lstsq(A, b)[0]
    if np.abs(residual).max() <= 1e-13 * np.abs(b).max():
        return []
    b = residual / np.abs(residual).max()
    y = cp.Variable(len(b))
    signs = cp.multiply((~rows.equality).astype(float), y) >= 0
    problem = cp.Problem(cp.Maximize(b @ y), [A.T @ y == 0, cp.norm1(y) <= 1, signs])
    problem.solve(solver=cp.HIGHS)
    if problem.value <= _NOISE:
        return []

    def clashes(subset: list[int]) -> bool:
        *_, singular, vt = np.linalg.svd(A[subset].T)
        weights = vt[-1] * np.sign(vt[-1] @ b[subset])
        dependent = len(subset) > len(singular) or singular[-1] < 1e-10
        allowed = (rows.equality[subset] | (weights > 0)).all()
        return bool(dependent and allowed and weights @ b[subset] > _NOISE)

    clash: list[int] = np.flatnonzero(np.abs(y.value) > 1e-9).tolist()
    return _smaller(clashes, len(b), len(clash)) or clash


def _smaller(clashes: Callable[[list[int]], bool], rows: int, known: int) -> list[int] | None:
    """A clash of fewer than `known` rows. The search is exponential, so it is cut short."""
    subsets = (list(s) for size in range(2, known) for s in combinations(range(rows), size))
    return next(filter(clashes, islice(subsets, _MOST_SUBSETS)), None)
