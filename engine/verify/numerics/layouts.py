"""How precise a study is, and the constraints of a claim, as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf, sqrt

import numpy as np

from ...arrays import Flags, Floats
from ...result.hypotheses import Matrices


def cancels(weights: Iterable[float]) -> bool:
    values = np.array(list(weights))
    return bool(abs(values.sum()) <= 1e-9 * np.abs(values).max())


@dataclass(frozen=True, eq=False)
class Cells:
    """Of repeated measures, an entry per cell: its group, its condition and its participants."""

    groups: list[str]
    conditions: list[str]
    n: Floats
    dfs: Floats

    def by_group(self, weights: Floats) -> Floats:
        """A row per group, and a column per condition."""
        groups, conditions = sorted(set(self.groups)), sorted(set(self.conditions))
        table = np.zeros((len(groups), len(conditions)))
        for group, condition, weight in zip(self.groups, self.conditions, weights, strict=True):
            table[groups.index(group), conditions.index(condition)] = weight
        return table


@dataclass(frozen=True, eq=False)
class Layout:
    """The covariance of a study's values in units of σ², and how σ² is estimated."""

    covariance: Floats
    # Each group's degrees of freedom, if σ² pools the variances of independent groups.
    dfs: Floats | None = None
    # Otherwise those of σ², which are infinite if it is known.
    residual_df: float = inf
    cells: Cells | None = None
    # Over random sites, `residual_df` is that of the standard errors alone.
    knows_sds: bool = False
    # Of a mixed model, the matrices that give each contrast its Satterthwaite's df.
    df_terms: Floats | None = None

    @classmethod
    def of_sizes(cls, n: Floats) -> "Layout":
        return cls(np.diag(1 / n), n - 1)

    @property
    def df(self) -> float:
        return self.residual_df if self.dfs is None else float(self.dfs.sum())

    def spread(self, weights: Floats) -> float:
        """A contrast's standard error, in units of σ."""
        return sqrt(weights @ self.covariance @ weights)

    def for_claim(self, weights: Floats) -> "Layout":
        """Groups pool their covariances on one difference score, and otherwise keep their own."""
        if (cells := self.cells) is None:
            return self
        tables = np.array([cells.by_group(row) for row in weights])
        dfs, used = cells.by_group(cells.dfs)[:, 0], tables.any(axis=(0, 2))
        scores = np.vstack(list(tables))
        is_difference = np.linalg.matrix_rank(scores, 1e-9) == 1 and all(map(cancels, scores))
        if used.sum() == 1 or not is_difference:
            return replace(self, residual_df=max(dfs[used].min(), 1))
        return self.pooled()

    def pooled(self) -> "Layout":
        """Repeated measures with one covariance for all groups."""
        cells = self.cells
        assert cells
        dfs = cells.by_group(cells.dfs)[:, 0]
        same_group = np.equal.outer(cells.groups, cells.groups)
        same_condition = np.equal.outer(cells.conditions, cells.conditions)
        products = same_condition @ (self.covariance * cells.n * cells.dfs) @ same_condition
        covariance = same_group * products / dfs.sum() / cells.n
        return replace(self, covariance=covariance, residual_df=dfs.sum())


@dataclass(frozen=True, eq=False)
class Constraints:
    """`weights · μ ≥ constants`, with = where `is_equality` and in pair-pooled SDs where `is_d`."""

    weights: Floats
    constants: Floats
    is_equality: Flags
    is_d: Flags

    @classmethod
    def of(cls, stored: Matrices) -> "Constraints":
        weights = np.array(stored.R + stored.S, dtype=float)
        largest = np.abs(weights).max(axis=1)
        return cls(
            weights / largest[:, None],
            np.array(stored.r + stored.s) / largest,
            np.arange(len(weights)) >= len(stored.R),
            np.array(stored.R_kind + stored.S_kind) == "d",
        )

    def bounds(self, variances: Floats, dfs: Floats | None) -> Floats:
        """The constants in raw units, for one data set's variances or a row of them for each."""
        if not self.is_d.any():
            return self.constants
        if dfs is None:
            return self.constants * np.where(self.is_d, np.sqrt(variances[..., :1]), 1)
        shares = (self.weights != 0) * dfs
        pair_variances = variances @ shares.T / np.maximum(shares.sum(axis=1), 1)
        return self.constants * np.where(self.is_d, np.sqrt(pair_variances), 1)


@dataclass(frozen=True, eq=False)
class Row:
    """weights · μ ≥ bound, in the pair's SDs if `is_d`. It is `multiple` times its comparison."""

    weights: Floats
    bound: float = 0.0
    is_d: bool = False
    multiple: float = 1.0

    def mirrored(self) -> "Row":
        return replace(self, weights=-self.weights, bound=-self.bound)


def multiple_of(typed: list[float]) -> float:
    """The weights that are added up on one side, or in the first of two differences."""
    for end in range(2, len(typed) - 1):
        if cancels(typed) and cancels(typed[:end]) and typed[0] * typed[end] < 0:
            return multiple_of(typed[:end])
    return (sum(map(abs, typed)) + abs(sum(typed))) / 2
