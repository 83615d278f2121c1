"""What one study shows by itself."""

from dataclasses import dataclass, replace
from math import asinh, atanh, inf, sqrt

import numpy as np
from scipy import stats

from ...arrays import Floats
from .intervals import Interval, in_sds
from .samples import Sample, cancels


@dataclass(frozen=True, eq=False)
class Row:
    """weights · μ ≥ bound, in the pair's SDs if `is_d`. It is `multiple` times its comparison."""

    weights: Floats
    bound: float = 0.0
    is_d: bool = False
    multiple: float = 1.0

    def mirrored(self) -> "Row":
        return replace(self, weights=-self.weights, bound=-self.bound)


def multiple_of(typed: list[float]) -> float:
    """The weights that are added up on one side, or in the first of two differences."""
    for end in range(2, len(typed) - 1):
        if cancels(typed) and cancels(typed[:end]) and typed[0] * typed[end] < 0:
            return multiple_of(typed[:end])
    return (sum(map(abs, typed)) + abs(sum(typed))) / 2


@dataclass(frozen=True, eq=False)
class TestedSample:
    """A study with the test that judges it."""

    sample: Sample

    def test(self, row: Row) -> tuple[float, float]:
        """The standard error of a row's left side, and its df."""
        sample, weights = self.sample, row.weights
        layout, named = sample.as_given, weights != 0
        if layout.cells and sample.pools_variances:
            layout = layout.pooled()
        se, df = sample.sd * layout.spread(weights), layout.df
        if own := sample.own_test:
            if own.link == "estimate":
                se *= own.unit / sample.layout.covariance[0, 0] ** 0.5
            return se, own.df or inf
        if layout.df_terms is not None:
            errors = [weights @ term @ weights for term in layout.df_terms]
            return se, layout.spread(weights) ** 4 / float(np.square(errors).sum())
        if layout.cells and not sample.pools_variances:
            parts, dfs = self._by_group(weights)
            return se, float(parts.sum() ** 2 / (parts**2 / dfs).sum())
        if layout.dfs is None:
            return se, df
        if sample.pools_variances:
            sd, pair_df = sample.pair(weights)
            return (sd * layout.spread(weights), pair_df) if row.is_d and sd else (se, df)
        parts = (weights**2 * np.diag(layout.covariance) * sample.variances)[named]
        if not (parts.any() and layout.dfs[named].all()):
            return se, df
        return sqrt(parts.sum()), float(1 / ((parts / parts.sum()) ** 2 / layout.dfs[named]).sum())

    def unit(self, row: Row) -> tuple[float, float]:
        """What gives the row a size, and the participants behind that."""
        sample, named = self.sample, row.weights != 0
        if sample.participants_only:
            return TestedSample(sample.participants_only).unit(row)[0], inf
        if not sample.has_sd or sample.layout.df == inf:
            return row.multiple, inf
        if cells := sample.as_given.cells:
            # The SD of everyone's score, pooled over the groups that have one.
            parts, dfs = self._by_group(row.weights)
            between = np.abs(cells.by_group(row.weights)).max(axis=1)
            used, n = between > 0, cells.by_group(cells.n)[:, 0]
            scores = (parts * n)[used] / (between[used] / between.max()) ** 2
            return sample.sd * sqrt(np.average(scores, weights=dfs[used])), (dfs[used] + 1).sum()
        assert sample.groups is not None
        variances, dfs = sample.groups[:, named]
        sd = sqrt(variances @ dfs / max(dfs.sum(), 1)) or sample.sd
        return row.multiple * sd, float((dfs + 1).sum())

    def interval(self, row: Row, alpha: float) -> Interval:
        """Of the left side as it was typed."""
        se, df = self.test(row)
        value, critical = float(row.weights @ self.sample.means), float(stats.t.isf(alpha / 2, df))
        half = critical * se
        if (test := self.sample.own_test) and test.link in ("t", "z"):
            # A published result's own test, carried over to the scale of its value.
            link = asinh if test.link == "t" else atanh
            half = abs(float(row.weights[0])) * link(critical / test.unit)
        return float(row.weights @ self.sample.observed), value - half, value + half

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
        y = (float(row.weights @ self.sample.means) - bound) / unit
        return y, (se / unit) ** 2 + y**2 / (2 * people)

    def _by_group(self, weights: Floats) -> tuple[Floats, Floats]:
        """Of repeated measures, what each group adds to the variance, and its df."""
        layout = self.sample.as_given
        assert layout.cells
        parts = layout.cells.by_group(weights * (layout.covariance @ weights)).sum(axis=1)
        return parts, np.maximum(layout.cells.by_group(layout.cells.dfs)[:, 0], 1)
