"""Repeated measures: which cells share their participants."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..hypothesis.matrices import is_level


@dataclass(frozen=True, eq=False)
class CellLayout:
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
        """The df of the covariance that judges a claim, from the df of each cell's group.

        Welch's df are never below those of the smallest group, which so serve every contrast.
        """
        if self.claimed is None:
            return float(group_df.sum()) / self.conditions
        return max(float(group_df[self.claimed].min()), 1.0)

    def reordered(self, order: list[int]) -> CellLayout:
        claimed = None if self.claimed is None else self.claimed[order]
        return CellLayout(self.group[order], self.condition[order], self.n[order], claimed)

    def claiming(self, A: Floats) -> CellLayout:
        return replace(self, claimed=np.count_nonzero(A, axis=0) > 0)

    def is_one_difference_score(self, A: Floats) -> bool:
        """Whether the rows are about several groups, and one contrast of their conditions."""
        weights = self._by_group(A)
        if any(map(is_level, weights.reshape(-1, self.conditions).tolist())):
            return False
        return self.claiming(A).samples > 1 and self.scores_in(A) == 1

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

    def score_variances(self, A: Floats, covariance: Floats) -> tuple[Floats, Floats]:
        """Each group's share of each row's variance, and the variance of its people's scores.

        Both have a row per row of A and a column per group. A row gives everyone a score, with
        the same largest weight in every group, and compares the groups' mean scores.
        """
        in_group = np.eye(self.groups)[self.group]
        shares = ((A @ covariance) * A) @ in_group
        largest = np.abs(self._by_group(A)).max(axis=2)
        between = np.where(largest > 0, largest / largest.max(axis=1, keepdims=True), np.inf)
        return shares, shares * self.per_group(self.n) / between**2

    def per_group(self, of_cells: Floats) -> Floats:
        """A value for each group, from one that its cells share."""
        values = np.empty(self.groups)
        values[self.group] = of_cells
        return values

    def scores_in(self, A: Floats) -> int:
        """How many separate scores per person it takes to compute all the rows."""
        unit = A / np.abs(A).max(axis=1, keepdims=True)
        return int(np.linalg.matrix_rank(self._by_group(unit).reshape(-1, self.conditions), 1e-9))

    def _by_group(self, A: Floats) -> Floats:
        """The weights by row, group and condition."""
        weights = np.zeros((len(A), self.groups, self.conditions))
        weights[:, self.group, self.condition] = A
        return weights
