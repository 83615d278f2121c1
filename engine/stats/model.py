"""A study as sufficient statistics: a centre, its covariance and its degrees of freedom.

Group means, regression estimates, correlations and pooled sites all take this one form.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, inf, isclose, isfinite, sqrt
from sys import float_info

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Flags, Floats
from ..hypothesis.matrices import Rows
from .cell_layout import CellLayout


@dataclass(frozen=True, eq=False)
class Design:
    """How precise a study is. This is all that is known of it before its data are in."""

    # Of the centre, in units of σ².
    covariance: Floats
    # Of the estimate of σ²; infinite when σ is known.
    df: float
    # Each group's weight in a pooled variance: for independent groups, the df of its own.
    group_df: Floats
    # Whether no effect means equal means, as for groups and conditions, or zero, as for estimates.
    has_groups: bool = True
    # For repeated measures, whose whole covariance is estimated and not only σ².
    cells: CellLayout | None = None
    # Whether groups are tested with one pooled variance, and not by Welch's test.
    equal_variances: bool = False
    # For a model whose comparisons each have their own df: matrices Wₖ, in the units of
    # `covariance` V, that give the weights c Satterthwaite's df of (c'Vc)²/Σ(c'Wₖc)².
    df_terms: Floats | None = None
    # Where sites, clusters or stimuli are random: the design of the participants alone. Its SDs
    # make an effect a size and count as known, so that `df` belongs to the standard errors alone.
    participants_only: Design | None = None
    # In a plan of such a study, the share of the true standard errors that theirs never fall below.
    least_error: float = 0.0
    # Likewise the share of a true effect that its estimate can be expected to have.
    attenuation: float = 1.0

    @classmethod
    def of_groups(cls, n: ArrayLike, group_df: ArrayLike | None = None) -> Design:
        sizes = np.asarray(n, dtype=float)
        df = sizes - 1 if group_df is None else np.asarray(group_df, dtype=float)
        return cls(np.diag(1 / sizes), float(df.sum()), df)

    @classmethod
    def of_known_variance(cls, n: ArrayLike) -> Design:
        """Independent groups whose σ needs no estimate, as on the arcsine scale."""
        sizes = np.asarray(n, dtype=float)
        return cls(np.diag(1 / sizes), inf, np.ones(len(sizes)))

    @classmethod
    def of_estimates(cls, covariance: ArrayLike, df: float = inf) -> Design:
        """`df` belongs to the residual variance that scales the whole covariance matrix."""
        matrix = np.asarray(covariance, dtype=float)
        return cls(matrix, df, np.ones(len(matrix)), has_groups=False)

    def with_random_effects(self, covariance: Floats, df: float) -> Design:
        """These participants, with the precision that random sites, clusters or stimuli leave."""
        return Design(covariance, df, self.group_df, self.has_groups, participants_only=self)

    @property
    def of_participants(self) -> Design:
        return self.participants_only or self

    @cached_property
    def pools_groups(self) -> bool:
        """Whether σ² is estimated by pooling the variances of independent groups."""
        if self.participants_only:
            return False
        independent = np.count_nonzero(self.covariance) == len(self.covariance)
        return self.has_groups and independent and isclose(self.df, self.group_df.sum())

    @property
    def samples(self) -> int:
        """Of a design with groups, how many separate sets of participants it has."""
        return self.cells.samples if self.cells else len(self.covariance)

    @property
    def of_one_person(self) -> Floats:
        """The covariance of a person's own values, in units of σ²."""
        if self.cells is None:
            return np.eye(len(self.covariance))
        return self.covariance * self.cells.n

    def with_sizes(self, n: Floats) -> Design:
        """Repeated measures with the same correlations and relative SDs, on other participants."""
        assert self.cells is not None
        layout = replace(self.cells, n=n)
        return Design(self.of_one_person / n, layout.df(n - 1), n - 1, cells=layout)

    def for_claim(self, A: Floats) -> Design:
        """A mixed design as the prior predictive check takes it for these rows.

        One difference score is checked as any outcome of independent groups is, with a pooled
        variance. Everything else keeps each group's own.
        """
        if self.cells is None or self.cells.groups == 1:
            return self
        return self.pooled() if self.cells.is_one_difference_score(A) else self.unpooled(A)

    def unpooled(self, A: Floats) -> Design:
        """Each group's own covariance, on the df of the smallest group in these rows."""
        assert self.cells is not None
        layout = self.cells.claiming(A)
        return replace(self, df=layout.df(self.group_df), cells=layout)

    def pooled(self) -> Design:
        """Repeated measures with one covariance for all groups."""
        assert self.cells is not None
        layout = replace(self.cells, claimed=None)
        cells = layout.spread_over_cells(layout.pooled(self.of_one_person, self.group_df))
        return Design(cells / layout.n, layout.df(self.group_df), self.group_df, cells=layout)

    def predicted_by(self, original: Design) -> Design:
        """An original predicts how repeated measures covary, just as it predicts their SD."""
        if self.cells is None or original.cells is None:
            return self
        return replace(self, covariance=original.of_one_person / self.cells.n)

    def reordered(self, order: list[int]) -> Design:
        covariance = self.covariance[np.ix_(order, order)]
        layout = self.cells.reordered(order) if self.cells else None
        terms = None if self.df_terms is None else self.df_terms[:, order][:, :, order]
        people = self.participants_only.reordered(order) if self.participants_only else None
        return replace(
            self,
            covariance=covariance,
            group_df=self.group_df[order],
            cells=layout,
            df_terms=terms,
            participants_only=people,
        )

    def spread(self, A: Floats) -> Floats:
        """The standard error of each row of A, in units of σ."""
        variance: Floats = ((A @ self.covariance) * A).sum(axis=1)
        return np.sqrt(variance)

    def pair_weights(self, A: Floats) -> Floats:
        """Weights that pool the variances of the groups in each row of A."""
        df = (A != 0) * self.group_df
        weights: Floats = df / np.maximum(df.sum(axis=1, keepdims=True), 1)
        return weights


@dataclass(frozen=True, eq=False)
class Study:
    centre: Floats
    design: Design
    # Each group's own SD; 1 for estimates.
    sds: Floats
    # For counts, what their correction added to the centre. A row holds or not without it.
    adjustment: Floats | None = None

    @classmethod
    def of_groups(
        cls, n: ArrayLike, means: ArrayLike, sds: ArrayLike, group_df: ArrayLike | None = None
    ) -> Study:
        design = Design.of_groups(n, group_df)
        return cls(np.asarray(means, dtype=float), design, np.asarray(sds, dtype=float))

    @classmethod
    def of_estimates(cls, values: ArrayLike, covariance: ArrayLike, df: float = inf) -> Study:
        centre = np.asarray(values, dtype=float)
        return cls(centre, Design.of_estimates(covariance, df), np.ones(len(centre)))

    @cached_property
    def scale(self) -> float:
        """The pooled SD."""
        weights = self.design.group_df
        return sqrt((self.sds**2 * weights).sum() / weights.sum())

    @property
    def unadjusted(self) -> Floats:
        return self.centre if self.adjustment is None else self.centre - self.adjustment

    def reordered(self, order: list[int]) -> Study:
        adjustment = None if self.adjustment is None else self.adjustment[order]
        return Study(self.centre[order], self.design.reordered(order), self.sds[order], adjustment)

    def for_claim(self, A: Floats) -> Study:
        return replace(self, design=self.design.for_claim(A))

    def with_equal_variances(self, equal: bool = True) -> Study:
        return replace(self, design=replace(self.design, equal_variances=equal))

    def pair_sds(self, A: Floats) -> Floats:
        """The pooled SD of the groups in each row of A."""
        sds: Floats = np.sqrt(self.design.pair_weights(A) @ self.sds**2)
        return sds

    def bounds(self, rows: Rows) -> Floats:
        """The rows' constants in raw units."""
        return rows.bounds(self.pair_sds(rows.A)) if rows.standardised.any() else rows.b

    def slack(self, rows: Rows) -> Floats:
        """By how much each row holds, in raw units; negative where it is violated."""
        return rows.A @ self.centre - self.bounds(rows)

    def tie_tolerance(self, A: Floats) -> Floats:
        """The slack that counts as none, so that floating-point noise never decides a tie."""
        sizes = np.abs(A)
        spread = sizes.max(axis=1) if self.design.pools_groups else self.design.spread(A)
        rounding = 8 * float_info.epsilon * (sizes @ np.abs(self.centre))
        tolerance: Floats = 1e-9 * self.scale * spread + rounding
        return tolerance

    def ties(self, rows: Rows) -> Flags:
        return np.abs(self._unadjusted_slack(rows)) <= self.tie_tolerance(rows.A)

    def violations(self, rows: Rows) -> Flags:
        slack = self._unadjusted_slack(rows)
        return (rows.equality | (slack < 0)) & (np.abs(slack) > self.tie_tolerance(rows.A))

    def _unadjusted_slack(self, rows: Rows) -> Floats:
        return rows.A @ self.unadjusted - self.bounds(rows)


@dataclass(frozen=True, eq=False)
class Population:
    """H_a: the true means and their common SD."""

    centre: Floats
    scale: float

    def as_study(self, design: Design) -> Study:
        """A study that hits the population exactly."""
        return Study(self.centre, design, np.full(len(self.centre), self.scale))


@dataclass(frozen=True, eq=False)
class Box:
    """The values that round to a study's typed ones, ends included."""

    low: Floats
    high: Floats

    def corner(self, direction: Floats) -> Floats:
        return np.where(direction > 0, self.high, self.low)


@dataclass(frozen=True, eq=False)
class Sizing:
    """The designs to choose from, numbered by the size of their smallest group."""

    original: Study
    # Each group's size relative to the smallest.
    allocation: Floats
    max_n: int
    # For estimates, the size of the original's one sample.
    original_n: float | None = None
    # What a value's variance takes off n: 3 for Fisher's z, and −½ for an arcsine.
    lost: float = 0
    equal_variances: bool = False

    @property
    def smallest(self) -> int:
        if layout := self.original.design.cells:
            # A covariance needs as many df as there are conditions.
            return 1 + ceil(layout.conditions / layout.groups)
        if self.original_n is None:
            return max(2, int(self.lost) + 1)
        df = self.original.design.df
        with_one_df = ceil(self.original_n - df) + 1 if isfinite(df) else 0
        return max(4, len(self.allocation) + 2, with_one_df)

    @property
    def largest(self) -> int:
        return max(self.smallest, int(self.max_n / self.allocation.max() + 1e-9))

    @property
    def smallest_design(self) -> Design:
        return self.design(self.sizes(self.smallest))

    def sizes(self, n: int) -> list[int]:
        return [ceil(n * weight - 1e-9) for weight in self.allocation]

    def design(self, sizes: list[int]) -> Design:
        return replace(self._design(sizes), equal_variances=self.equal_variances)

    def _design(self, sizes: list[int]) -> Design:
        design = self.original.design
        if self.original_n is not None:
            ratio = (self.original_n - self.lost) / (sizes[0] - self.lost)
            df = design.df + sizes[0] - self.original_n
            return replace(design, covariance=design.covariance * ratio, df=df, df_terms=None)
        n = np.array(sizes, dtype=float)
        if design.cells:
            return design.with_sizes(n)
        if isfinite(design.df):
            return Design.of_groups(n)
        return Design.of_known_variance(n - self.lost)
