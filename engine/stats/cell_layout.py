"""Repeated measures: which cells share their participants."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Flags, Floats, Indices


@dataclass(frozen=True, eq=False)
class Sharing:
    """An entry per cell. Everyone is in one group, and is measured in each of its conditions."""

    group: Indices
    condition: Indices
    # The participants in the cell's group.
    n: Floats
    # The cells of a claim that is judged by each group's own covariance; None if they are pooled.
    claimed: Flags | None = None

    @property
    def groups(self) -> int:
        return int(self.group.max()) + 1

    @property
    def conditions(self) -> int:
        return int(self.condition.max()) + 1

    @property
    def samples(self) -> int:
        """How many groups the covariance that judges a claim is estimated from."""
        return self.groups if self.claimed is None else len(set(self.group[self.claimed]))

    def df(self, group_df: Floats) -> float:
        """From the df of each cell's group.

        Welch's df are never below those of the smallest group, which so serve every contrast.
        """
        if self.claimed is None:
            return float(group_df.sum()) / self.conditions
        return max(float(group_df[self.claimed].min()), 1.0)

    def reordered(self, order: list[int]) -> Sharing:
        claimed = None if self.claimed is None else self.claimed[order]
        return Sharing(self.group[order], self.condition[order], self.n[order], claimed)

    def claiming(self, A: Floats) -> Sharing:
        return replace(self, claimed=np.count_nonzero(A, axis=0) > 0)

    def is_one_difference_score(self, A: Floats) -> bool:
        """Whether the rows are about several groups, and one contrast of their conditions."""
        weights = self._by_group(A)
        sums_to_zero = np.abs(weights.sum(axis=2)) <= 1e-9 * np.abs(weights).sum(axis=2)
        return bool(sums_to_zero.all()) and self.claiming(A).samples > 1 and self.scores_in(A) == 1

    def pooled(self, of_one_person: Floats, group_df: Floats) -> Floats:
        """The covariance of the conditions, Σ ν·S / Σ ν over the groups, from that of the cells."""
        in_condition = np.eye(self.conditions)[self.condition]
        shares = group_df * self.conditions / group_df.sum()
        pooled: Floats = in_condition.T @ (of_one_person * shares) @ in_condition
        return pooled

    def spread_over_cells(self, matrices: Floats) -> Floats:
        """A covariance of the conditions, or one for each group, as that of all the cells."""
        each = np.broadcast_to(matrices, (self.groups, self.conditions, self.conditions))
        entries = each[self.group[:, None], self.condition[:, None], self.condition]
        return np.where(self.group[:, None] == self.group, entries, 0.0)

    def between_spread(self, A: Floats) -> Floats:
        """√(Σc²/n) of each row, read as weights c on the groups' means of a person's score."""
        largest = np.abs(self._by_group(A)).max(axis=2)
        n = np.empty(self.groups)
        n[self.group] = self.n
        spread: Floats = np.sqrt(largest**2 @ (1 / n)) / largest.max(axis=1)
        return spread

    def scores_in(self, A: Floats) -> int:
        """How many separate scores per person it takes to compute all the rows."""
        unit = A / np.abs(A).max(axis=1, keepdims=True)
        return int(np.linalg.matrix_rank(self._by_group(unit).reshape(-1, self.conditions), 1e-9))

    def _by_group(self, A: Floats) -> Floats:
        """The weights by row, group and condition."""
        weights = np.zeros((len(A), self.groups, self.conditions))
        weights[:, self.group, self.condition] = A
        return weights
