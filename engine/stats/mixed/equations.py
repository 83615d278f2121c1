"""The equations of the random effects, (Z′WZ + G⁻¹) b = r, where G holds their variances.

A row belongs to one level of each unit, so a unit's own part of the matrix is block diagonal.
The largest unit is eliminated block by block, which leaves a dense matrix for the others:

    [A   B]     S = C − B′A⁻¹B
    [B′  C]
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, sparse

from ...arrays import Floats, Indices

# Past this share of filled entries, B is multiplied faster as a dense matrix.
_DENSE = 0.08


@dataclass(frozen=True, eq=False)
class Unit:
    """Participants, stimuli or clusters. Each level has one random effect per column."""

    # Each row's level, numbered from 0 without gaps.
    level: Indices
    # What each effect is multiplied by in each row: 1 for the intercept, and a slope's codes.
    columns: Floats
    # Which of the unit's variances each column has, numbered from 0.
    variance: Indices

    @cached_property
    def levels(self) -> int:
        return int(self.level.max()) + 1

    @property
    def width(self) -> int:
        return len(self.variance)

    @property
    def size(self) -> int:
        return self.levels * self.width

    @cached_property
    def positions(self) -> Indices:
        """Where each row's effects stand among the unit's."""
        return self.level[:, None] * self.width + np.arange(self.width)

    def matrix(self) -> Any:
        starts = np.arange(len(self.level) + 1) * self.width
        entries = (self.columns.ravel(), self.positions.ravel(), starts)
        return sparse.csr_array(entries, shape=(len(self.level), self.size))


def entries_needed(units: Sequence[Unit]) -> int:
    """The size of the dense part of the inverse, which decides a fit's time and memory."""
    sizes = [unit.size for unit in units]
    return sum(sizes) * (sum(sizes) - max(sizes))


@dataclass(frozen=True, eq=False)
class Products:
    """Z′WZ in its parts. `blocks` has a matrix per level of the largest unit."""

    blocks: Floats
    cross: Any
    rest: Floats


class RandomEffects:
    """Z, with the largest unit first. Variances are numbered through the units as given."""

    def __init__(self, units: Sequence[Unit]) -> None:
        firsts = np.cumsum([0, *(unit.variance.max() + 1 for unit in units)])
        order = sorted(range(len(units)), key=lambda i: -units[i].size)
        self.largest, *self.others = (units[i] for i in order)
        self.variance_of = np.concatenate(
            [np.tile(firsts[i] + units[i].variance, units[i].levels) for i in order]
        )
        self.Z = sparse.hstack([units[i].matrix() for i in order], format="csr")
        self.Zt = self.Z.T.tocsr()
        self._first_t = self.Zt[: self.largest.size]
        self._others_t = self.Zt[self.largest.size :]
        self._others = self._others_t.T.tocsr()

    def by_variance(self, of_effects: Floats) -> Floats:
        """The sum over the effects that have each variance."""
        return np.bincount(self.variance_of, of_effects).astype(float)

    def products(self, weights: Floats) -> Products:
        unit = self.largest
        blocks = self._first_t @ (weights[:, None] * unit.columns)
        weighted = self._others.copy()
        weighted.data *= np.repeat(weights, np.diff(weighted.indptr))
        cross = self._first_t @ weighted
        if cross.nnz >= _DENSE * cross.shape[0] * cross.shape[1]:
            cross = cross.toarray()
        rest = (self._others_t @ weighted).toarray()
        return Products(blocks.reshape(-1, unit.width, unit.width), cross, rest)


class Equations:
    """The matrix Z′WZ + G⁻¹, factorised."""

    def __init__(self, effects: RandomEffects, products: Products, variances: Floats) -> None:
        self.effects = effects
        self.variances = variances[effects.variance_of]
        unit = effects.largest
        blocks = products.blocks + np.diag(1 / self.variances[: unit.width])
        self._blocks_inverse = np.linalg.inv(blocks)
        self._eliminated = self._solve_blocks(products.cross)
        schur = products.rest - products.cross.T @ self._eliminated
        schur[np.diag_indices_from(schur)] += 1 / self.variances[unit.size :]
        self._factor = linalg.cholesky(schur, lower=True, overwrite_a=True, check_finite=False)
        # log |I + Z′WZ·G|
        self.log_determinant = float(
            np.linalg.slogdet(blocks)[1].sum()
            + 2 * np.log(self._factor.diagonal()).sum()
            + np.log(self.variances).sum()
        )

    def solve(self, right: Floats) -> Floats:
        """For one right-hand side, or for a column each."""
        first, rest = np.split(right, [self.effects.largest.size])
        rest = rest - self._eliminated.T @ first
        rest = linalg.cho_solve((self._factor, True), rest, check_finite=False)
        return np.concatenate([self._solve_blocks(first) - self._eliminated @ rest, rest])

    def inverse_diagonal(self) -> Floats:
        blocks, _, rest = self._inverse
        return np.append(blocks.diagonal(axis1=1, axis2=2), rest.diagonal())

    def leverages(self) -> Floats:
        """The diagonal of Z (Z′WZ + G⁻¹)⁻¹ Z′."""
        blocks, cross, rest = self._inverse
        first, others = self.effects.largest, self.effects.others
        starts = np.cumsum([0, *(unit.size for unit in others)])
        total = np.zeros(len(first.level))
        for positions, column in zip(first.positions.T, first.columns.T, strict=True):
            own = blocks.reshape(first.size, first.width)[positions]
            total += column * np.einsum("ij,ij->i", own, first.columns)
        for unit, start in zip(others, starts, strict=False):
            for at, column in zip(start + unit.positions.T, unit.columns.T, strict=True):
                shared = cross[first.positions, at[:, None]]
                total += 2 * column * np.einsum("ij,ij->i", shared, first.columns)
                for other, offset in zip(others, starts, strict=False):
                    shared = rest[offset + other.positions, at[:, None]]
                    total += column * np.einsum("ij,ij->i", shared, other.columns)
        return total

    def _solve_blocks(self, right: Any) -> Any:
        levels, width, _ = self._blocks_inverse.shape
        if sparse.issparse(right):
            entries = (self._blocks_inverse, np.arange(levels), np.arange(levels + 1))
            return sparse.bsr_array(entries).tocsr() @ right
        stacked = right.reshape(levels, width, right.size // (levels * width))
        return (self._blocks_inverse @ stacked).reshape(right.shape)

    @cached_property
    def _inverse(self) -> tuple[Floats, Floats, Floats]:
        """The inverse's diagonal blocks for the largest unit, and its other two parts whole."""
        blocks = self._blocks_inverse.copy()
        if not self.effects.others:
            return blocks, self._eliminated, self._factor
        rest = linalg.lapack.dpotri(self._factor, lower=True)[0]
        rest += np.tril(rest, -1).T
        cross = -self._eliminated @ rest
        width = blocks.shape[1]
        for i, j in zip(*np.tril_indices(width), strict=True):
            blocks[:, i, j] -= (self._eliminated[i::width] * cross[j::width]).sum(axis=1)
            blocks[:, j, i] = blocks[:, i, j]
        return blocks, cross, rest
