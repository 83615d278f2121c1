"""The designs of a study that samples clusters or stimuli as well as people."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil

import numpy as np

from ..model import Design, Sizing

# A mixed model needs this many clusters in each group, and one more if there is only one.
_FEWEST_CLUSTERS = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class MixedSizing(Sizing):
    """Whole clusters are assigned to groups, and each condition has stimuli of its own."""

    # People in a cluster, and the share of the variance that lies between clusters.
    cluster_size: int = 1
    icc: float = 0.0
    # Stimuli in a condition, and the SD of their effects in the outcome's units.
    stimuli: int | None = None
    stimulus_sd: float = 0.0

    @property
    def smallest(self) -> int:
        clusters = _FEWEST_CLUSTERS + (self.original.design.samples == 1)
        return max(super().smallest, clusters * self.cluster_size)

    def sizes(self, n: int) -> list[int]:
        return [self.cluster_size * ceil(size / self.cluster_size) for size in super().sizes(n)]

    def design(self, sizes: list[int]) -> Design:
        """Clusters of m add (m − 1)·ICC/n to a group's variance, and q stimuli add SD²/q.

        The df are those of whatever is sampled least (Westfall, Kenny & Judd, 2014).
        """
        people, n = super().design(sizes), np.array(sizes, dtype=float)
        covariance, df = people.covariance, people.df
        if self.cluster_size > 1:
            group = people.cells.group if people.cells else np.arange(len(n))
            shared = np.equal.outer(group, group) * self.icc * (self.cluster_size - 1)
            covariance = covariance + shared / n
            per_group = n[np.unique(group, return_index=True)[1]]
            df = min(df, float((np.ceil(per_group / self.cluster_size) - 1).sum()))
        if self.stimuli:
            variance = (self.stimulus_sd / self.original.scale) ** 2 / self.stimuli
            covariance = covariance + variance * np.eye(len(n))
            df = min(df, len(n) * (self.stimuli - 1))
        return people.with_random_effects(covariance, df)
