"""The fast route for orders in layers, such as a > b > c or (a, b) > (c, d) > e.

The nearest ordered means keep each layer's own order, so sorting within layers leaves a chain,
and a chain is an isotonic regression.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Indices
from ...hypothesis.matrices import Rows, is_pair

# Past this spread, in standard errors, laying draws end to end would cost too many digits.
_WIDEST = 1e5


def find_layers(rows: Rows, covariance: Floats) -> list[Layers] | None:
    """The separate orders that make up `rows`, or None if any has another shape.

    Groups that equalities tie together count as one, so the slack must already meet those.
    """
    from scipy.sparse.csgraph import connected_components

    A, variances = rows.A, np.diag(covariance)
    if not all(map(is_pair, A.tolist())) or (covariance != np.diag(variances)).any():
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
    A, weights = (A @ tied.T) * ~rows.equality[:, None], tied @ (1 / variances)
    orders = [Layers.of(A * part, weights) for part in joined(A) if part.sum() > 1]
    return None if None in orders else [order for order in orders if order]


@dataclass(frozen=True, eq=False)
class Layers:
    # From the rows' slack to means that have it, lowest layer first.
    to_means: Floats
    weights: Floats
    slices: list[slice]

    @classmethod
    def of(cls, A: Floats, weights: Floats) -> Layers | None:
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
        return cls(np.linalg.pinv(A[:, order]).astype(float), weights[order], slices)

    def distances(self, slack: Floats) -> Floats:
        """Each column's squared distance from the order; NaN if it would be imprecise."""
        from scipy.optimize import isotonic_regression

        means = slack.T @ self.to_means.T
        spread = float(np.ptp(means))
        if spread * np.sqrt(self.weights.max()) > _WIDEST:
            return np.full(len(means), np.nan)
        weights = np.tile(self.weights, (len(means), 1))
        for layer in self.slices:
            if layer.stop - layer.start > 1:
                weights[:, layer] = self.weights[layer][means[:, layer].argsort(axis=1)]
                means[:, layer].sort(axis=1)
        # Each draw is lifted above the last, so one long regression solves them all.
        means += np.arange(len(means))[:, None] * (2 * spread)
        fitted = isotonic_regression(means.ravel(), weights=weights.ravel()).x
        residuals = means - fitted.reshape(means.shape)
        distances: Floats = np.einsum("nj,nj,nj->n", residuals, residuals, weights)
        return distances
