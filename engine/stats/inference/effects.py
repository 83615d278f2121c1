"""The one effect that a comparison has in a study: an estimate, its SE, df and unit.

Every interval, test, conclusion and plan reads it. `Batch.effects` alone chooses the test.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, isfinite
from typing import Generic, Protocol, TypeVar

import numpy as np

from ...arrays import Flags, Floats
from ...hypothesis.matrices import Rows
from ..model import Design, Study
from .t_tests import Interval, critical_t, exceeds, noncentral_interval, t_cdf, two_sided_p

T = TypeVar("T", float, Floats)


class PrintedTest(Protocol):
    """The test behind a study's one value, where that value only approximates it."""

    @property
    def df(self) -> float: ...

    @property
    def link(self) -> str | None:
        """None if the study's own standard errors hold, and only the df are the test's."""

    def statistic(self, value: float) -> float: ...

    def margin(self, critical: float) -> float:
        """The inverse of `statistic`."""


@dataclass(frozen=True, eq=False)
class _Estimated(Generic[T]):
    # The comparison as it was typed, on the scale of the analysis.
    estimate: T
    se: T
    # Infinite for a normal test.
    df: T
    # What makes the estimate a size: for means the pooled SD of the groups that it names, and
    # for repeated measures the SD of each person's score.
    unit: T
    # The participants behind that SD; infinite where the unit is no estimate.
    people: T
    # The df of se/unit. They are infinite where both come from the same variances.
    size_df: T
    # For counts, what their correction added to the estimate. It is tested, but not reported.
    correction: T

    @property
    def size(self) -> T:
        """d, dz or h, or an estimate in its own units."""
        return self.estimate / self.unit

    @property
    def reported_size(self) -> T:
        return (self.estimate - self.correction) / self.unit

    @property
    def size_se(self) -> T:
        """The standard error of `size` if the unit were known."""
        return self.se / self.unit

    @property
    def size_variance(self) -> T:
        """Σc²/n + d²/2N (Hedges & Olkin, 1985)."""
        return self.size_se**2 + self.size / (2 * self.people) * self.size


@dataclass(frozen=True, eq=False)
class Effect(_Estimated[float]):
    """One comparison in one study."""

    # From an estimate to its t and back, for a `PrintedTest`.
    link: tuple[Callable[[float], float], Callable[[float], float]] | None = None

    @classmethod
    def of(cls, estimate: float, se: float, df: float = inf) -> Effect:
        """An estimate in its own units."""
        return cls(estimate, se, df, 1.0, inf, df, 0.0)

    def beyond(self, null: float) -> Effect:
        """Its distance from a value other than zero."""
        return replace(self, estimate=self.estimate - null)

    def times(self, factor: float) -> Effect:
        """With its estimate turned round or shrunk, and its precision as it is."""
        return replace(self, estimate=factor * self.estimate, correction=factor * self.correction)

    @property
    def t(self) -> float:
        return self.link[0](self.estimate) if self.link else self.estimate / self.se

    @property
    def p(self) -> float:
        return two_sided_p(self.t, self.df)

    def interval(self, alpha: float) -> Interval:
        """The 1 − α interval as typed. It excludes 0 just when the test is significant."""
        critical = critical_t(self.df, alpha / 2)
        half = self.link[1](critical) if self.link else critical * self.se
        return Interval(self.estimate - self.correction, self.estimate - half, self.estimate + half)

    def size_interval(self, alpha: float) -> Interval:
        """The same for `size`: the noncentral t's, if the unit is an estimated SD."""
        if isfinite(self.people):
            return noncentral_interval(self.t, self.df, alpha).times(self.size_se)
        return self.interval(alpha).times(1 / self.unit)

    def p_below(self, size: float) -> float:
        """The one-sided p of the test that the true size is below this one."""
        if isfinite(self.people):
            return t_cdf(self.t, self.df, size / self.size_se)
        return t_cdf(self.beyond(size * self.unit).t, self.df, 0.0)


@dataclass(frozen=True, eq=False)
class Effects(_Estimated[Floats]):
    """Arrays with a row per comparison and a column per study, or one that stands for all."""

    printed: PrintedTest | None = None
    # Of each comparison, its largest weight.
    weights: Floats | None = None

    def one(self, row: int) -> Effect:
        """Of the first study."""
        effect = Effect(
            estimate=float(self.estimate[row, 0]),
            se=float(self.se[row, 0]),
            df=float(self.df[row, 0]),
            unit=float(self.unit[row, 0]),
            people=float(self.people[row, 0]),
            size_df=float(self.size_df[row, 0]),
            correction=float(self.correction[row, 0]),
        )
        if (test := self.printed) is None or self.weights is None:
            return effect
        weight = float(self.weights[row])
        link = (lambda x: test.statistic(x / weight), lambda t: weight * test.margin(t))
        return replace(effect, link=link)

    def beyond(self, nulls: Floats) -> Effects:
        return replace(self, estimate=self.estimate - nulls[:, None])

    def mirrored(self) -> Effects:
        return replace(self, estimate=-self.estimate, correction=-self.correction)

    def above(self, sizes: Floats, tail: float) -> Flags:
        """Whether each true size is above its own in `sizes`, by a one-sided test at `tail`."""
        t, noncentrality = self.estimate / self.se, sizes[:, None]
        if sizes.any():
            shift = sizes[:, None] / self.size_se
            noncentrality = np.where(np.isfinite(self.people), shift, 0.0)
            t = t - (shift - noncentrality)
        if self.printed and self.weights is not None:
            t = np.vectorize(self.printed.statistic, "d")(t * self.se / self.weights[:, None])
        return exceeds(t, self.df, noncentrality, tail)

    def below(self, sizes: Floats, tail: float) -> Flags:
        return self.mirrored().above(-sizes, tail)


@dataclass(frozen=True, eq=False)
class Batch:
    """Studies of one design. Its arrays have a row per group or estimate and a column per study.

    Every answer has a row per row of the hypothesis and a column per study.
    """

    design: Design
    centres: Floats
    # Each group's own SD. For estimates, the factor by which their standard errors came out high.
    sds: Floats
    # Over random sites, that factor leaves the SDs as they are.
    error_ratios: Floats | float = field(default=1.0, kw_only=True)
    # A claim, its key parts and their directions mostly have the same left sides.
    _by_left_sides: dict[bytes, Effects] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def scales(self) -> Floats:
        """Each study's SD, pooled over all its groups, which scales its standard errors."""
        shares = self.design.group_df / self.design.group_df.sum()
        scales: Floats = np.sqrt(shares @ self.sds**2) * self.error_ratios
        return scales

    def pair_sds(self, A: Floats) -> Floats:
        """The SD pooled over the groups in each row."""
        sds: Floats = np.sqrt(self.design.pair_weights(A) @ self.sds**2)
        return sds

    def slack(self, rows: Rows) -> Floats:
        """By how much each row holds, in raw units."""
        slack: Floats = rows.A @ self.centres - rows.bounds(0.0)[:, None]
        if (is_d := rows.standardised).any():
            slack[is_d] -= rows.b[is_d, None] * self.pair_sds(rows.A[is_d])
        return slack

    def violates(self, rows: Rows) -> Flags:
        return self.slack(rows) < 0

    def effects(self, rows: Rows) -> Effects:
        """Of each row's left side."""
        sides = rows.A.tobytes() + rows.multiples.tobytes() + rows.standardised.tobytes()
        if sides not in self._by_left_sides:
            self._by_left_sides[sides] = self._effects(rows)
        return self._by_left_sides[sides]

    def _effects(self, rows: Rows) -> Effects:
        design, A = self.design, rows.A
        se, df = self._precision(rows)
        unit, people = self._unit(rows)
        has_own_se = (
            design.df_terms is not None or design.participants_only or not design.has_groups
        )
        size_df = df if has_own_se else np.full((len(A), 1), inf)
        return Effects(A @ self.centres, se, df, unit, people, size_df, np.zeros((len(A), 1)))

    def distances(self, rows: Rows) -> Effects:
        """Of each row's left side less its bound."""
        effects = self.effects(rows)
        bounds = np.where(rows.standardised[:, None], effects.unit, 1.0) * rows.b[:, None]
        return replace(effects, estimate=effects.estimate - bounds)

    def shows(self, rows: Rows, tail: float, allowance: float = 0.0) -> Flags:
        """Whether each row holds by a one-sided test, with its bound lowered by some SDs."""
        sizes = np.where(rows.standardised, rows.b, 0.0) - allowance
        return self.effects(rows).beyond(rows.bounds(0.0)).above(sizes, tail)

    def _precision(self, rows: Rows) -> tuple[Floats, Floats]:
        """The standard errors and their df."""
        design, A = self.design, rows.A
        if design.cells and design.equal_variances and design.df_terms is None:
            design = replace(design.pooled(), equal_variances=True)
        spread = design.spread(A)[:, None]
        se, df = spread * self.scales, np.full((len(A), 1), design.df)
        if design.df_terms is not None:
            terms = np.einsum("ri,kij,rj->rk", A, design.df_terms, A) / spread**2
            return se, 1 / (terms**2).sum(axis=1, keepdims=True)
        if design.cells and not design.equal_variances:
            shares = design.cells.score_variances(A, design.covariance)[0] / spread**2
            group_df = np.maximum(design.cells.per_group(design.group_df), 1)
            return se, 1 / (shares**2 / group_df).sum(axis=1, keepdims=True)
        if not design.pools_groups:
            return se, df
        if design.equal_variances:
            # A bound on d is tested with its two groups alone, as that test is exact.
            own_se, own_df = spread * self.pair_sds(A), ((A != 0) @ design.group_df)[:, None]
            usable = rows.standardised[:, None] & (own_se > 0)
        else:
            own_se, own_df = self._welch(A)
            # One participant has no variance of their own.
            usable = ~A[:, design.group_df == 0].any(axis=1, keepdims=True) & (own_se > 0)
        return np.where(usable, own_se, se), np.where(usable, own_df, df)

    def _welch(self, A: Floats) -> tuple[Floats, Floats]:
        """Each group adds v = c²s²/n to the variance, and df = (Σv)²/Σ(v²/(n − 1))."""
        largest = np.abs(A).max(axis=1, keepdims=True, initial=0)
        shares = (A / largest) ** 2 * np.diag(self.design.covariance)
        relative = (self.sds / self.scales) ** 2
        variance = shares @ relative
        squares = (shares**2 / np.maximum(self.design.group_df, 1)) @ relative**2
        df = np.divide(variance**2, squares, out=np.ones_like(variance), where=squares > 0)
        return np.sqrt(variance) * largest * self.scales, df

    def _unit(self, rows: Rows) -> tuple[Floats, Floats]:
        """The units, and the participants behind them."""
        design, A = self.design, rows.A
        if design.participants_only:
            units, _ = Batch(design.participants_only, self.centres, self.sds)._unit(rows)
            return units, np.full((len(A), 1), inf)
        if not design.has_groups or not isfinite(design.df):
            return rows.multiples[:, None], np.full((len(A), 1), inf)
        if design.cells:
            variances = design.cells.score_variances(A, design.covariance)[1]
            named = variances > 0
            df = named * np.maximum(design.cells.per_group(design.group_df), 1)
            sds = np.sqrt((df * variances).sum(axis=1) / df.sum(axis=1))[:, None] * self.scales
            return sds, (df + named).sum(axis=1, keepdims=True)
        sds, people = self.pair_sds(A), (A != 0) @ (design.group_df + 1)
        return rows.multiples[:, None] * np.where(sds > 0, sds, self.scales), people[:, None]


@dataclass(frozen=True, eq=False)
class Observed(Batch):
    """One real study, in which ties can occur, or that study moved to several other centres."""

    study: Study
    printed: PrintedTest | None

    @classmethod
    def of(cls, study: Study, printed: PrintedTest | None = None) -> Observed:
        return cls(study.design, study.centre[:, None], study.sds[:, None], study, printed)

    def violates(self, rows: Rows) -> Flags:
        if self.centres.shape[1] > 1:
            return super().violates(rows)
        return self.study.violations(rows)[:, None]

    def _effects(self, rows: Rows) -> Effects:
        effects = super()._effects(rows)
        correction = rows.A @ (self.study.centre - self.study.unadjusted)
        return replace(
            effects,
            df=np.full_like(effects.df, self.printed.df) if self.printed else effects.df,
            correction=correction[:, None],
            printed=self.printed if self.printed and self.printed.link else None,
            weights=np.abs(rows.A).max(axis=1, initial=0),
        )

    def effect(self, weights: Floats, multiple: float = 1.0, is_d: bool = False) -> Effect:
        """Of one comparison, which is `multiple` times the one whose size is wanted."""
        no, flag = np.zeros(1, dtype=bool), np.array([is_d])
        row = Rows((), weights[None], np.zeros(1), no, flag, np.array([multiple]))
        return self.effects(row).one(0)
