"""F̄ of simulated studies, with ordinary pseudo-random numbers and one step at a time."""

from dataclasses import dataclass
from math import inf

import numpy as np

from ...arrays import Floats
from .distance import distances
from .layouts import Constraints, Layout
from .samples import Sample

_BATCH = 2**14


@dataclass(frozen=True, eq=False)
class Simulated:
    """Values of F̄, in ascending order."""

    values: Floats

    @property
    def size(self) -> int:
        return len(self.values)

    def above(self, threshold: float) -> float:
        return 1 - int(np.searchsorted(self.values, threshold, "right")) / self.size

    def at_least(self, threshold: float) -> float:
        return 1 - int(np.searchsorted(self.values, threshold, "left")) / self.size

    def exceeded_by(self, share: float) -> float:
        """The least value that at most this share of the draws exceeds."""
        if not 0 <= share < 1:
            return inf if share < 0 else 0.0
        return float(self.values[-1 - int(share * self.size)])


@dataclass(frozen=True, eq=False)
class Simulator:
    """New studies of one layout, tested against the constraints."""

    constraints: Constraints
    layout: Layout
    rng: np.random.Generator

    def predicted(self, original: Sample, draws: int) -> Simulated:
        """σ and μ from the original's posterior, then a study from each such population."""
        batches = []
        for size in _batches(draws):
            sigma = np.full((size, 1), original.sd)
            if (df := original.layout.df) < inf:
                sigma *= np.sqrt(df / self.rng.chisquare(df, (size, 1)))
            drift = sigma * self._noise(original.layout, size)
            batches.append(self._f_bars(original.means, drift, sigma, original.sd))
        return Simulated(np.sort(np.concatenate(batches)))

    def under(self, means: Floats, sd: float, draws: int) -> Simulated:
        batches = [self._f_bars(means, 0.0, np.full((size, 1), sd), sd) for size in _batches(draws)]
        return Simulated(np.sort(np.concatenate(batches)))

    @property
    def _scores(self) -> int:
        """The most scores per person in a distance, which is then Hotelling's T² in that many."""
        weights, cells = self.constraints.weights, self.layout.cells
        if cells is None:
            return 1
        scores = np.linalg.matrix_rank(np.vstack([cells.by_group(row) for row in weights]), 1e-9)
        return int(min(scores, np.linalg.matrix_rank(weights), self.layout.df))

    def _noise(self, layout: Layout, size: int) -> Floats:
        root = np.linalg.cholesky(layout.covariance)
        return self.rng.standard_normal((size, len(root))) @ root.T

    def _f_bars(self, centre: Floats, drift: Floats | float, sigma: Floats, sd: float) -> Floats:
        """`sd` is the unit of a bound on d where the layout knows its SDs."""
        rows, dfs, size = self.constraints, self.layout.dfs, len(sigma)
        # Kept apart from the centre, which may be millions of standard errors from zero.
        departure = drift + sigma * self._noise(self.layout, size)
        variances = sigma**2 * np.ones(len(centre))
        if dfs is not None:
            squares = 2 * self.rng.standard_gamma(dfs / 2, variances.shape)
            variances *= squares / np.maximum(dfs, 1)
        values = rows.weights @ centre
        if dfs is None and (df := self.layout.df) < inf:
            variances *= self.rng.chisquare(df + 1 - self._scores, (size, 1)) / df
        pooled_sd = np.sqrt(np.average(variances, axis=1, weights=dfs))
        if self.layout.knows_sds:
            variances = np.full_like(variances, sd**2)
        missed = rows.bounds(variances, dfs) - values - departure @ rows.weights.T
        normals = rows.weights @ np.linalg.cholesky(self.layout.covariance)
        return distances(normals, missed / pooled_sd[:, None], rows.is_equality)


def _batches(draws: int) -> list[int]:
    return [min(_BATCH, draws - start) for start in range(0, draws, _BATCH)]
