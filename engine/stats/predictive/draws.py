"""The distribution of F̄ as a sample."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...arrays import Floats
from ..numerics.sobol import SCRAMBLINGS, normal_scores
from .exact import Exact
from .misfit import Misfit


class Draws:
    """A sample that can be extended. `values` has a row per scrambling."""

    def __init__(self, misfit: Misfit, seed: int) -> None:
        self.misfit, self.seed = misfit, seed
        self.values: Floats = np.zeros((SCRAMBLINGS, 0))
        self._sorted = self.values.ravel()

    @property
    def size(self) -> int:
        return self.values.size

    def extend_to(self, size: int) -> Draws:
        if size > self.size:
            self.values = np.concatenate([self.values, self._more(size)], axis=1)
        return self

    def _more(self, size: int) -> Floats:
        return self._each(self.misfit.f_bar, size)

    def _each(self, quantity: Callable[[Floats], Floats], size: int) -> Floats:
        """`quantity` for each draw that is needed to reach `size`, with a row per scrambling."""
        pieces = normal_scores(self.misfit.dimensions, self.seed, self.size, size)
        return np.hstack([quantity(piece).reshape(SCRAMBLINGS, -1) for piece in pieces])

    def above(self, threshold: float, inclusive: bool = False) -> Floats:
        """The share of draws above the threshold, in each scrambling."""
        beyond = self.values >= threshold if inclusive else self.values > threshold
        shares: Floats = np.count_nonzero(beyond, axis=1) / beyond.shape[1]
        return shares

    def chance_above(self, threshold: float) -> float:
        return float(np.count_nonzero(self.values > threshold) / self.size)

    def chances_above(self, thresholds: Floats) -> Floats:
        return 1 - np.searchsorted(self._ascending(), thresholds, "right") / self.size

    def exceeded_by(self, share: float) -> float:
        """The least F̄ that at most this share of the draws exceed."""
        rank = self.size - 1 - int(max(share, 0) * self.size)
        return float(self._ascending()[rank]) if rank >= 0 else 0.0

    def _ascending(self) -> Floats:
        if self._sorted.size < self.size:
            self._sorted = np.sort(self.values, axis=None)
        return self._sorted


class Rescaled(Draws):
    """Draws that lie as far from the hypothesis as those of `like`, and differ only in variance.

    That is so when H_a meets every row exactly, and two designs differ only in size.
    """

    def __init__(self, misfit: Misfit, like: Draws) -> None:
        super().__init__(misfit, like.seed)
        self._like = like

    def _more(self, size: int) -> Floats:
        def ratio(scores: Floats) -> Floats:
            theirs, own = (draws.misfit.studies(scores)[1] for draws in (self._like, self))
            return np.broadcast_to(theirs / own, scores.shape[1])

        solved = self._like.extend_to(size).values[
            :, self.size // SCRAMBLINGS : size // SCRAMBLINGS
        ]
        return solved * self._each(ratio, size)


Distribution = Draws | Exact
