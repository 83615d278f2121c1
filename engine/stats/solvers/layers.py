"""The fast route for orders in layers, such as a > b > c or (a, b) > (c, d) > e.

The nearest ordered means keep each layer's own order, so sorting within layers leaves a chain,
and a chain is an isotonic regression.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Flags, Floats, Indices
from ...hypothesis.matrices import Rows, is_pair

# Past this spread, in standard errors, laying draws end to end would cost too many digits.
_WIDEST = 1e5
# Up to this many groups, trying every run of them is quicker than pooling them one by one.
_SHORT_CHAIN = 12


@lru_cache(maxsize=8)
def find_layers(rows: Rows) -> list[Layers] | None:
    """The separate orders that make up `rows`, or None if any has another shape.

    Groups that equalities tie together count as one, so the slack must already meet those.
    """
    from scipy.sparse.csgraph import connected_components

    A = rows.A
    if not all(map(is_pair, A.tolist())):
        return None
    # Constants can be absorbed into the means only when the rows are independent.
    if rows.b.any() and np.linalg.matrix_rank(A) < len(A):
        return None

    def joined(edges: Floats) -> Flags:
        """A row per set of columns that `edges` connect."""
        count, labels = connected_components(np.abs(edges).T @ np.abs(edges), directed=False)
        members: Flags = labels == np.arange(count)[:, None]
        return members

    tied = joined(A[rows.equality])
    A = (A @ tied.T) * ~rows.equality[:, None]
    orders = [Layers.of(A * part, tied) for part in joined(A) if part.sum() > 1]
    return None if None in orders else [order for order in orders if order]


@dataclass(frozen=True, eq=False)
class Layers:
    # From the rows' slack to means that have it, lowest layer first.
    to_means: Floats
    # For each of those means, the groups that it stands for.
    groups: Flags
    slices: list[slice]

    @classmethod
    def of(cls, A: Floats, groups: Flags) -> Layers | None:
        """The order that the rows of A state, if it has layers; otherwise None.

        It has layers if every group lies directly above every group of the layer below it.
        """
        used = A[A.any(axis=1)]
        above = np.zeros((A.shape[1],) * 2, dtype=bool)
        above[used.argmax(axis=1), used.argmin(axis=1)] = True
        left = np.count_nonzero(A, axis=0) > 0
        layers: list[Indices] = []
        while left.any():
            lowest = np.flatnonzero(left & ~above[:, left].any(axis=1))
            if not lowest.size or (layers and not above[np.ix_(lowest, layers[-1])].all()):
                return None
            layers.append(lowest)
            left[lowest] = False
        order = np.concatenate(layers)
        ends = np.cumsum([len(layer) for layer in layers])
        slices = [slice(end - len(x), end) for x, end in zip(layers, ends, strict=True)]
        return cls(np.linalg.pinv(A[:, order]).astype(float), groups[order], slices)

    def distances(self, slack: Floats, precisions: Floats) -> Floats:
        """Each column's squared distance from the order; NaN if it would be imprecise.

        The groups are independent, and `precisions` are 1 over the variances of their means.
        """
        weights = self.groups @ precisions
        if len(self.slices) == len(weights) <= _SHORT_CHAIN:
            return _from_short_chain(self.to_means @ slack, weights)
        return self._by_pooling(slack.T @ self.to_means.T, weights)

    def _by_pooling(self, means: Floats, weights: Floats) -> Floats:
        """Here each draw is a row."""
        from scipy.optimize import isotonic_regression

        spread = float(np.ptp(means))
        if spread * np.sqrt(weights.max()) > _WIDEST:
            return np.full(len(means), np.nan)
        ordered = np.tile(weights, (len(means), 1))
        for layer in self.slices:
            if layer.stop - layer.start > 1:
                ordered[:, layer] = weights[layer][means[:, layer].argsort(axis=1)]
                means[:, layer].sort(axis=1)
        # Each draw is lifted above the last, so one long regression solves them all.
        means += np.arange(len(means))[:, None] * (2 * spread)
        fitted = isotonic_regression(means.ravel(), weights=ordered.ravel()).x
        residuals = means - fitted.reshape(means.shape)
        distances: Floats = np.einsum("nj,nj,nj->n", residuals, residuals, ordered)
        return distances


def _from_short_chain(means: Floats, weights: Floats) -> Floats:
    """The fit at i is the max over j ≤ i of the min over k ≥ i of the mean of groups j to k."""
    onwards = np.triu(np.tile(weights, (len(weights), 1)))
    totals = onwards.cumsum(axis=1)
    least = np.full_like(means, np.inf)
    for k in reversed(range(len(weights))):
        upto = slice(k + 1)
        averages = (onwards[upto, upto] / totals[upto, k, None]) @ means[upto]
        # Row k is not needed again, and takes its fit.
        least[k] = np.minimum(least[upto], averages, out=least[upto]).max(axis=0)
    least -= means
    distances: Floats = weights @ np.square(least, out=least)
    return distances
