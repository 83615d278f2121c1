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
    distance is −λ·t_S. `_members` marks each set's rows, leaving out any that depends on
    earlier ones, and `_independent` is the number of the set that remains.
    """

    def __init__(self, normals: Floats) -> None:
        identity = np.eye(len(normals))
        matrices, members = identity[None], np.zeros((1, len(normals)))
        for row, column in enumerate(normals @ normals.T):
            entering = matrices @ -column
            joins = entering[:, [row]] < -_SMALLEST_PIVOT
            change = (entering - identity[row]) / np.where(joins, entering[:, [row]], np.inf)
            added = matrices - change[:, :, None] * matrices[:, None, row]
            matrices = np.concatenate([matrices, added])
            members = np.concatenate([members, members + joins * identity[row]])
        self._matrices, self._members = matrices, members
        self._bits = 2.0 ** np.arange(len(normals))
        self._independent = (members @ self._bits).astype(np.intp)
        self.tries_all = len(normals) <= FEW_ROWS and bool(members[-1].all())

    def distances(self, slack: Floats) -> Floats:
        """Each column's squared distance, or NaN if it has not settled in a few rounds."""
        if self.tries_all:
            return self._by_trying_all(slack)
        found = np.full(slack.shape[1], np.nan)
        draws, left = np.arange(slack.shape[1]), np.ascontiguousarray(slack.T)
        active = ((left < 0) @ self._bits).astype(np.intp)
        for _ in range(_ROUNDS):
            active = self._independent.take(active)
            values = np.einsum("nij,nj->ni", self._matrices.take(active, axis=0), left)
            flips = ((values < -_ZERO) @ self._bits).astype(np.intp)
            distance = -np.einsum("ni,ni,ni->n", values, self._members.take(active, axis=0), left)
            found[draws] = np.where(flips, np.nan, distance)
            if not (going := np.flatnonzero(flips)).size:
                break
            draws, left, active = draws[going], left.take(going, axis=0), (active ^ flips)[going]
        return found

    def _by_trying_all(self, slack: Floats) -> Floats:
        """The greatest −λ·t among the sets with no negative multiplier, by duality."""
        found: Floats = np.square(np.minimum(slack.min(axis=0), 0))
        for matrix, members in zip(self._matrices, self._members > 0, strict=True):
            if members.sum() > 1:
                multipliers = matrix[members] @ slack
                distance = -np.einsum("qn,qn->n", multipliers, slack[members])
                distance *= multipliers.min(axis=0) >= 0
                np.maximum(found, distance, out=found)
        return found
