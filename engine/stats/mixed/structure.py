"""The random effects that a design and a claim call for, so that nobody has to choose them.

A unit has an intercept. Where conditions vary within it, it also has an uncorrelated slope for
each of the claim's comparisons, one for their sum, and slopes with one shared variance for what
else can differ between its conditions.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.linalg import null_space

from ...arrays import Floats, Indices
from .equations import Unit

# With more comparisons than this, only their sum has a variance of its own.
_OWN_SLOPES = 4
_TINY = 1e-9

Role = Literal["intercept", "comparison", "sum", "others"]


@dataclass(frozen=True, eq=False)
class Term:
    """Random effects with one variance. `codes` has a row per cell and a column per effect."""

    role: Role
    codes: Floats


def random_terms(level: Indices, cell: Indices, comparisons: Floats) -> list[Term]:
    """The terms whose variances are identified: none, if each level has a single row.

    `level` and `cell` are each row's. `comparisons` has a row of weights on the cells for each.
    """
    cells = comparisons.shape[1]
    rows = np.bincount(level * cells + cell, minlength=(level.max() + 1) * cells).reshape(-1, cells)
    met = 1.0 * (rows > 0)
    together = met.T @ met > 0
    # Cells that share levels, directly or through others, such as the conditions of one group.
    linked = np.linalg.matrix_power(together, cells)
    within = np.eye(cells) - linked / linked.sum(axis=1)

    slopes = _slopes(comparisons @ within)
    terms = [Term("intercept", np.ones((cells, 1))), *slopes]
    terms.append(Term("others", _others(linked, np.hstack([term.codes for term in terms]))))
    # Each variance adds a pattern to the covariance of a level's cells. With one row per cell,
    # so does the residual.
    residual = [np.eye(cells).ravel()] if rows.max() == 1 else []
    patterns = [(together * (term.codes @ term.codes.T)).ravel() for term in terms]
    kept = _independent(np.array(residual + patterns))
    return [term for i, term in enumerate(terms, len(residual)) if i in kept]


def unit_of(level: Indices, cell: Indices, terms: list[Term]) -> Unit:
    codes = np.hstack([term.codes for term in terms])
    widths = [term.codes.shape[1] for term in terms]
    return Unit(level, codes[cell], np.arange(len(terms)).repeat(widths))


def _slopes(comparisons: Floats) -> list[Term]:
    """Coded so that each slope moves its own comparison and leaves the others as they are."""
    chosen = comparisons[_independent(comparisons)]
    if not len(chosen):
        return []
    codes = np.linalg.pinv(chosen)
    codes /= np.ptp(codes, axis=0)
    own = [Term("comparison", column[:, None]) for column in codes.T]
    total = codes.sum(axis=1, keepdims=True)
    summed = Term("sum", total / np.ptp(total))
    return [*own, summed] if len(own) <= _OWN_SLOPES else [summed]


def _others(linked: Floats, taken: Floats) -> Floats:
    """Orthogonal contrasts for what `taken` leaves in each set of linked cells; ±½ for a pair."""
    sets = np.unique(linked, axis=0)
    bases = [null_space(taken[members].T, _TINY) for members in sets]
    codes = np.zeros((len(linked), max(basis.shape[1] for basis in bases)))
    for members, basis in zip(sets, bases, strict=True):
        codes[members, : basis.shape[1]] = basis / np.sqrt(2)
    return codes


def _independent(rows: Floats) -> list[int]:
    """The rows that do not follow from those before them."""
    kept: list[int] = []
    for index in range(len(rows)):
        if np.linalg.matrix_rank(rows[[*kept, index]], tol=_TINY) > len(kept):
            kept.append(index)
    return kept
