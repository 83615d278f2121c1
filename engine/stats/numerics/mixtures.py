"""Normal mixtures fitted to weighted draws, for importance sampling. Draws are columns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Mixture:
    """Normals of one shape: a draw is root·(centre + z), for one of the centres."""

    shares: Floats
    centres: Floats
    root: Floats

    @classmethod
    def fitted(cls, draws: Floats, weights: Floats, labels: Indices) -> Mixture:
        """A normal for each label. A weight of 1 is worth one independent draw."""
        members = (labels[:, None] == np.unique(labels)) * weights[:, None]
        counts, size = members.sum(axis=0), len(draws)
        middle = (draws @ weights / weights.sum())[:, None]
        offsets = draws @ members / counts - middle
        # James and Stein's rule takes the noise out of the centres of rare labels.
        offsets *= 1 - size / np.maximum(counts * (offsets**2).sum(axis=0), size)
        residuals = draws - middle - offsets @ (members > 0).T
        variances, axes = np.linalg.eigh(residuals * weights @ residuals.T / weights.sum())
        # Likewise for the variances. Below 1, a few draws would carry all the weight.
        mean, noise = variances.mean(), (size * variances.mean()) ** 2 / weights.sum()
        variances += (mean - variances) * noise / max(((variances - mean) ** 2).sum(), noise)
        root = axes * np.sqrt(np.maximum(variances, 1)) @ axes.T
        shares = counts + 0.1 * counts.mean()
        return cls(shares / shares.sum(), np.linalg.solve(root, middle + offsets), root)

    def draw(self, size: int, rng: np.random.Generator) -> Floats:
        centres = self.centres.repeat(rng.multinomial(size, self.shares), axis=1)
        return self.root @ (centres + rng.standard_normal(centres.shape))

    def over_standard(self, draws: Floats) -> Floats:
        """Its density, divided by that of the standard normal."""
        white = np.linalg.inv(self.root) @ draws
        logs = self.centres.T @ white - (self.centres**2).sum(axis=0)[:, None] / 2
        logs += (draws**2 - white**2).sum(axis=0) / 2 - np.linalg.slogdet(self.root)[1]
        ratios: Floats = self.shares @ np.exp(np.minimum(logs, 600))
        return ratios
