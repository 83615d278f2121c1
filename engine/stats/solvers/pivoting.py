"""The fast route for a few rows: block principal pivoting (Júdice & Pires, 1994) from a table.

Each set of active rows has one matrix that turns slack into those rows' multipliers and the other
rows' remaining slack. A draw is solved when none of these is negative; otherwise the negative
ones change sides.
"""

import numpy as np

from ...arrays import Floats

# The table has 2 to this power matrices.
MOST_ROWS = 11
# With so few independent rows it is quicker to try every set than to search.
FEW_ROWS = 3
_ROUNDS = 8
# A row that is closer than this to depending on a set does not join it.
_SMALLEST_PIVOT = 1e-6
# Rounding noise, in standard errors.
_ZERO = 1e-10


class PivotTable:
    """One matrix per set S of active rows, which is numbered by its bits.

    With G the rows' Gram matrix and t their slack, the matrix gives the multipliers
    λ = −G_SS⁻¹·t_S for the rows in S, and the slack t_R + G_RS·λ left in the rest. The squared
    distance is −λ·t_S. `_in_set` marks each set's rows, leaving out any that depends on
    earlier ones, and `_independent` is the number of the set that remains.
    """

    def __init__(self, normals: Floats) -> None:
        identity = np.eye(len(normals))
        matrices, in_set = identity[None], np.zeros((1, len(normals)))
        # Each row doubles the table: every set so far, and then that set with the row added.
        for row, column in enumerate(normals @ normals.T):
            # How a unit multiplier on this row changes the others. Its own entry is the pivot,
            # which is minus its squared distance from the span of the set.
            entering = matrices @ -column
            joins = entering[:, [row]] < -_SMALLEST_PIVOT
            # One step of Gauss-Jordan elimination, or none if the row depends on the set.
            change = (entering - identity[row]) / np.where(joins, entering[:, [row]], np.inf)
            added = matrices - change[:, :, None] * matrices[:, None, row]
            matrices = np.concatenate([matrices, added])
            in_set = np.concatenate([in_set, in_set + joins * identity[row]])
        self._matrices, self._in_set = matrices, in_set
        self._bits = 2.0 ** np.arange(len(normals))
        self._independent = (in_set @ self._bits).astype(np.intp)
        self._tries_all = len(normals) <= FEW_ROWS and bool(in_set[-1].all())

    def distances(self, slack: Floats) -> Floats:
        """Each column's squared distance, or NaN if it has not settled in a few rounds."""
        if self._tries_all:
            return self._by_trying_all(slack)
        squared = np.full(slack.shape[1], np.nan)
        draws, t = np.arange(slack.shape[1]), np.ascontiguousarray(slack.T)
        # The first guess is that the violated rows are the active ones.
        active = ((t < 0) @ self._bits).astype(np.intp)
        for _ in range(_ROUNDS):
            active = self._independent.take(active)
            # λ for the active rows, and the remaining slack for the others.
            values = np.einsum("nij,nj->ni", self._matrices.take(active, axis=0), t)
            # A negative λ releases its row, and a negative slack activates its row.
            flips = ((values < -_ZERO) @ self._bits).astype(np.intp)
            distance = -np.einsum("ni,ni,ni->n", values, self._in_set.take(active, axis=0), t)
            squared[draws] = np.where(flips, np.nan, distance)
            if not (unsolved := np.flatnonzero(flips)).size:
                break
            draws, t, active = draws[unsolved], t.take(unsolved, axis=0), (active ^ flips)[unsolved]
        return squared

    def _by_trying_all(self, slack: Floats) -> Floats:
        """The squared distances, from every set of rows in turn.

        A set whose multipliers are all non-negative gives a lower bound −λ·t on the distance. By
        duality the greatest of these bounds is the distance itself.
        """
        squared: Floats = np.square(np.minimum(slack.min(axis=0), 0))
        for matrix, in_set in zip(self._matrices, self._in_set > 0, strict=True):
            if np.count_nonzero(in_set) > 1:
                multipliers = matrix[in_set] @ slack
                distance = -np.einsum("qn,qn->n", multipliers, slack.compress(in_set, axis=0))
                distance *= multipliers.min(axis=0) >= 0
                np.maximum(squared, distance, out=squared)
        return squared
