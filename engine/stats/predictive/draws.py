"""The distribution of F̄ as a sample."""

from __future__ import annotations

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
            parts, done = [self.values], self.values.shape[1]
            for scores in normal_scores(self.misfit.dimensions, self.seed, self.size, size):
                parts.append(self._f_bars(scores, done))
                done += parts[-1].shape[1]
            self.values = np.concatenate(parts, axis=1)
        return self

    def _f_bars(self, scores: Floats, start: int) -> Floats:
        """The columns of `values` from `start` on, for these scores."""
        return self.misfit.f_bar(scores).reshape(SCRAMBLINGS, -1)

    def above(self, threshold: float, inclusive: bool = False) -> Floats:
        """The share of draws above the threshold, in each scrambling."""
        beyond = self.values >= threshold if inclusive else self.values > threshold
        # Counting packed bits is quicker than count_nonzero along an axis.
        counts: Floats = np.bitwise_count(np.packbits(beyond, axis=1)).sum(axis=1, dtype=float)
        return counts / (self.size // SCRAMBLINGS)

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

    def extend_to(self, size: int) -> Draws:
        self._like.extend_to(size)
        return super().extend_to(size)

    def _f_bars(self, scores: Floats, start: int) -> Floats:
        ratios = self._like.misfit.studies(scores)[1] / self.misfit.studies(scores)[1]
        solved = self._like.values[:, start : start + scores.shape[1] // SCRAMBLINGS]
        return (solved.ravel() * ratios).reshape(solved.shape)


Distribution = Draws | Exact
