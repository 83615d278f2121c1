"""A study as arrays, and what it shows by itself."""

from dataclasses import dataclass, field, replace
from math import asinh, atanh, inf, sqrt

import numpy as np
from scipy import stats

from ...arrays import Floats
from ...result.published import OwnTestResult
from .intervals import Interval, in_sds
from .layouts import Layout, Row


@dataclass(frozen=True, eq=False)
class Sample:
    means: Floats
    layout: Layout
    # Each group's own if the layout has `dfs`, and otherwise σ² for all.
    variances: Floats
    total_n: float = 0
    # Whether effects are measured in SDs, and whether no effect means equal values and not zero.
    has_sd: bool = True
    has_groups: bool = True
    # Whether zero means no effect for a value by itself, as it does for a correlation.
    values_are_effects: bool = False
    sites: dict[str, "Sample"] = field(default_factory=dict)
    # Of counts: the arcsines of the proportions themselves, which decide whether a row holds.
    uncorrected: Floats | None = None
    own_test: OwnTestResult | None = None
    # Of means, a row of each group's own variance and a row of its df.
    groups: Floats | None = None
    pools_variances: bool = False
    # The layout before `for_claim` made it that of the check.
    given: Layout | None = None
    # With random sites, clusters or stimuli: the study without them, whose SDs are the units.
    participants_only: "Sample | None" = None

    @property
    def as_given(self) -> Layout:
        return self.given or self.layout

    @property
    def sd(self) -> float:
        return float(np.sqrt(np.average(self.variances, weights=self.layout.dfs)))

    @property
    def observed(self) -> Floats:
        return self.means if self.uncorrected is None else self.uncorrected

    def for_claim(self, weights: Floats) -> "Sample":
        sites = {name: site.for_claim(weights) for name, site in self.sites.items()}
        return replace(
            self, layout=self.layout.for_claim(weights), sites=sites, given=self.as_given
        )

    def se(self, weights: Floats) -> float:
        return self.sd * self.layout.spread(weights)

    def pair(self, weights: Floats) -> tuple[float, float]:
        """The pooled SD of the two groups with a weight, and its degrees of freedom."""
        if self.layout.dfs is None:
            return self.sd, self.layout.df
        dfs = self.layout.dfs * (weights != 0)
        return sqrt(dfs @ self.variances / max(dfs.sum(), 1)), float(dfs.sum())

    def test(self, row: Row) -> tuple[float, float]:
        """The standard error of a row's left side, and its df."""
        weights, layout, named = row.weights, self.as_given, row.weights != 0
        if layout.cells and self.pools_variances:
            layout = layout.pooled()
        se, df = self.sd * layout.spread(weights), layout.df
        if own := self.own_test:
            if own.link == "estimate":
                se *= own.unit / self.layout.covariance[0, 0] ** 0.5
            return se, own.df or inf
        if layout.df_terms is not None:
            errors = [weights @ term @ weights for term in layout.df_terms]
            return se, layout.spread(weights) ** 4 / float(np.square(errors).sum())
        if layout.cells and not self.pools_variances:
            parts, dfs = self._by_group(weights)
            return se, float(parts.sum() ** 2 / (parts**2 / dfs).sum())
        if layout.dfs is None:
            return se, df
        if self.pools_variances:
            sd, pair_df = self.pair(weights)
            return (sd * layout.spread(weights), pair_df) if row.is_d and sd else (se, df)
        parts = (weights**2 * np.diag(layout.covariance) * self.variances)[named]
        if not (parts.any() and layout.dfs[named].all()):
            return se, df
        return sqrt(parts.sum()), float(1 / ((parts / parts.sum()) ** 2 / layout.dfs[named]).sum())

    def unit(self, row: Row) -> tuple[float, float]:
        """What gives the row a size, and the participants behind that."""
        named = row.weights != 0
        if self.participants_only:
            return self.participants_only.unit(row)[0], inf
        if not self.has_sd or self.layout.df == inf:
            return row.multiple, inf
        if cells := self.as_given.cells:
            # The SD of everyone's score, pooled over the groups that have one.
            parts, dfs = self._by_group(row.weights)
            between = np.abs(cells.by_group(row.weights)).max(axis=1)
            used, n = between > 0, cells.by_group(cells.n)[:, 0]
            scores = (parts * n)[used] / (between[used] / between.max()) ** 2
            return self.sd * sqrt(np.average(scores, weights=dfs[used])), (dfs[used] + 1).sum()
        assert self.groups is not None
        variances, dfs = self.groups[:, named]
        sd = sqrt(variances @ dfs / max(dfs.sum(), 1)) or self.sd
        return row.multiple * sd, float((dfs + 1).sum())

    def interval(self, row: Row, alpha: float) -> Interval:
        """Of the left side as it was typed."""
        se, df = self.test(row)
        value, critical = float(row.weights @ self.means), float(stats.t.isf(alpha / 2, df))
        half = critical * se
        if (test := self.own_test) and test.link in ("t", "z"):
            # A published result's own test, carried over to the scale of its value.
            link = asinh if test.link == "t" else atanh
            half = abs(float(row.weights[0])) * link(critical / test.unit)
        return float(row.weights @ self.observed), value - half, value + half

    def size_interval(self, row: Row, alpha: float, null: float = 0.0) -> Interval:
        """Of the left side's distance from `null`, in its unit."""
        (se, df), (unit, people) = self.test(row), self.unit(row)
        value, low, high = ((end - null) / unit for end in self.interval(row, alpha))
        return (value, low, high) if people == inf else in_sds(value, se / unit, df, alpha)

    def shows(self, row: Row, alpha: float, margin: float = 0.0) -> bool:
        """Whether the 1 − α interval lies above the bound, less `margin` SDs."""
        if not (margin or row.is_d):
            return bool(self.interval(row, alpha)[1] > row.bound)
        raw, size = (0.0, row.bound) if row.is_d else (row.bound, 0.0)
        return bool(self.size_interval(row, alpha, raw)[1] > size - margin)

    def size(self, row: Row) -> tuple[float, float]:
        """A direction's y = (contrast − bound)/unit, and its variance Σc²/n + y²/2N."""
        (se, _), (unit, people) = self.test(row), self.unit(row)
        bound = row.bound * unit if row.is_d else row.bound
        y = (float(row.weights @ self.means) - bound) / unit
        return y, (se / unit) ** 2 + y**2 / (2 * people)

    def _by_group(self, weights: Floats) -> tuple[Floats, Floats]:
        """Of repeated measures, what each group adds to the variance, and its df."""
        layout = self.as_given
        assert layout.cells
        parts = layout.cells.by_group(weights * (layout.covariance @ weights)).sum(axis=1)
        return parts, np.maximum(layout.cells.by_group(layout.cells.dfs)[:, 0], 1)
