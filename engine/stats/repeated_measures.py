"""Repeated measures as a study: cell means, with each group's covariance of its conditions."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .cell_layout import CellLayout
from .fixed_sites import pool
from .model import Design, Study


@dataclass(frozen=True, eq=False)
class Moments:
    """Each group's size, its df, its means by condition, and their covariance between people."""

    n: Floats
    df: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def of_scores(cls, groups: list[Floats]) -> "Moments":
        """From a table per group, with a row per person and a column per condition."""
        n = np.array([len(scores) for scores in groups], dtype=float)
        # Measured from its first row, a constant column has a variance of exactly 0.
        shifted = [scores - scores[0] for scores in groups]
        centred = [scores - scores.mean(axis=0) for scores in shifted]
        products = np.array([scores.T @ scores for scores in centred])
        means = np.array([scores.mean(axis=0) for scores in groups])
        return cls(n, n - 1, means, products / np.maximum(n - 1, 1)[:, None, None])

    @classmethod
    def over_sites(cls, sites: list["Moments"]) -> "Moments":
        """With the site weights and effective sizes of independent groups."""
        n = np.array([site.n for site in sites])
        by_condition = np.array([site.means for site in sites]).transpose(2, 0, 1)
        pooled = [pool(n, means, np.ones_like(n)) for means in by_condition]
        design = pooled[0].design
        products = np.sum([site.df[:, None, None] * site.covariances for site in sites], axis=0)
        return cls(
            1 / np.diag(design.covariance),
            design.group_df,
            np.array([study.centre for study in pooled]).T,
            products / np.maximum(design.group_df, 1)[:, None, None],
        )

    @property
    def pooled(self) -> Floats:
        covariance: Floats = np.average(self.covariances, axis=0, weights=self.df)
        return covariance

    @property
    def each_has_covariance(self) -> bool:
        return not any(map(is_singular, self.covariances))

    def study(self) -> Study:
        """The cells group by group. If a group has no covariance, all get the pooled one."""
        covariances = self.covariances if self.each_has_covariance else self.pooled
        group, condition = np.indices(self.means.shape).reshape(2, -1)
        layout = CellLayout(group, condition, self.n[group])
        # σ² is the mean of the conditions' variances.
        cells = layout.spread_over_cells(covariances) / np.diag(self.pooled).mean()
        design = Design(cells / layout.n, float(self.df.sum()), self.df[group], cells=layout)
        sds = np.sqrt(self.covariances[group, condition, condition])
        return Study(self.means.ravel(), design, sds)


def correlations(covariance: Floats) -> Floats:
    sds = np.sqrt(np.diag(covariance))
    matrix: Floats = covariance / np.outer(sds, sds)
    return matrix


def is_singular(covariance: Floats) -> bool:
    """Whether some weighted sum of the conditions is the same for everyone."""
    return not np.diag(covariance).all() or np.linalg.eigvalsh(correlations(covariance))[0] < 1e-9
