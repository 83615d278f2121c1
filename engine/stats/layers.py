"""The fast route for orders in layers, such as a > b > c or (a, b) > (c, d) > e.

The nearest ordered means keep each layer's own order, so sorting within layers leaves a chain,
and a chain is an isotonic regression.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices
from ..hypothesis.matrices import Rows

# Past this spread, in standard errors, laying draws end to end would cost too many digits.
_WIDEST = 1e5


@dataclass(frozen=True, eq=False)
class Layers:
    # From the rows' slack to means that have it, lowest layer first.
    to_means: Floats
    weights: Floats
    slices: list[slice]

    @classmethod
    def find(cls, rows: Rows, covariance: Floats) -> Layers | None:
        """The layers of `rows`, or None if they have another shape."""
        A, variances = rows.A, np.diag(covariance)
        pairs = ((A != 0).sum(axis=1) == 2).all() and not A.sum(axis=1).any()
        if not pairs or rows.equality.any() or (covariance != np.diag(variances)).any():
            return None
        above = np.zeros((A.shape[1],) * 2, dtype=bool)
        above[A.argmax(axis=1), A.argmin(axis=1)] = True
        left = (A != 0).any(axis=0)
        layers: list[Indices] = []
        while left.any():
            lowest = np.flatnonzero(left & ~above[:, left].any(axis=1))
            if not lowest.size or (layers and not above[np.ix_(lowest, layers[-1])].all()):
                return None
            layers.append(lowest)
            left[lowest] = False
        order = np.concatenate(layers)
        # Constants can be absorbed into the means only when the rows are independent.
        if rows.b.any() and len(A) >= len(order):
            return None
        ends = np.cumsum([len(layer) for layer in layers])
        slices = [slice(end - len(x), end) for x, end in zip(layers, ends, strict=True)]
        return cls(np.linalg.pinv(A[:, order]).astype(float), 1 / variances[order], slices)

    def distances(self, slack: Floats) -> Floats | None:
        """Each column's squared distance from the order; None if it would be imprecise."""
        from scipy.optimize import isotonic_regression

        means = slack.T @ self.to_means.T
        spread = float(np.ptp(means))
        if spread * np.sqrt(self.weights.max()) > _WIDEST:
            return None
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
