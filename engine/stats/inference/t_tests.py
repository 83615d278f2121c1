"""Whether a study shows an inequality by itself: its own 1 − α interval lies wholly inside it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import hypot, isfinite, log1p, sqrt

import numpy as np
from scipy.special import stdtrit

from ...arrays import Flags, Floats
from ...hypothesis.matrices import Rows
from ..contrasts import Interval
from ..model import Design, Study
from ..numerics.calculus import rising_root
from ..numerics.noncentral import log_cdf, upper_limit

# A way to get the two-sided 1 − α interval of a contrast, from (weights, standardised, α). The
# interval is of weights · centre, or of that as a d when `standardised`.
Intervals = Callable[[Floats, bool, float], Interval]


@dataclass(frozen=True, eq=False)
class Batch:
    """Studies of one design. Its arrays have a row per group or estimate and a column per study.

    Every answer has a row per row of the hypothesis and a column per study.
    """

    design: Design
    centres: Floats
    # Each group's own SD. For estimates, the factor by which their standard errors came out high.
    sds: Floats

    @cached_property
    def scales(self) -> Floats:
        """Each study's pooled SD."""
        shares = self.design.group_df / self.design.group_df.sum()
        scales: Floats = np.sqrt(shares @ self.sds**2)
        return scales

    def pair_sds(self, A: Floats) -> Floats:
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

    def shows(self, rows: Rows, alpha: float, allowance: float = 0.0) -> Flags:
        """By the study's own t or normal test, with each bound lowered by `allowance` SDs."""
        beyond_bound = rows.A @ self.centres - rows.bounds(0.0)[:, None]
        return beyond_bound > self.needed(rows, alpha, allowance)

    def needed(self, rows: Rows, alpha: float, allowance: float = 0.0) -> Floats:
        """How far each contrast must lie beyond its raw bound, or a d's beyond 0, to be shown."""
        # A raw row is shown when contrast − bound > t(1 − α/2, df) · SE.
        in_sds = critical_t(self.design.df, alpha) * self.design.spread(rows.A)
        in_sds -= allowance * self.design.units(rows.A)
        needed: Floats = in_sds[:, None] * self.scales
        for index in np.flatnonzero(rows.standardised):
            pair = Pair.of(rows.A[index], self)
            critical = critical_t(pair.df, alpha, (rows.b[index] - allowance) / pair.d_per_t)
            needed[index] = critical * pair.errors
        return needed

    def effects(self, directions: Rows) -> tuple[Floats, Floats]:
        """Each direction's effect y and its variance, in the design's units."""
        design = self.design
        units = design.units(directions.A)[:, None]
        values = self.slack(directions) / units
        variances = (design.spread(directions.A)[:, None] / units) ** 2
        if not design.has_groups:
            return values, variances * self.scales**2
        # y = (contrast − bound)/pooled SD, with variance Σc²/n + y²/2N (Hedges & Olkin, 1985).
        # N is infinite, and the last term vanishes, when the SD is known.
        y = values / self.scales
        return y, variances + y**2 / (2 * design.total)


@dataclass(frozen=True, eq=False)
class Pair:
    """The t test of the two groups of a d, on their own, in each study of a batch."""

    df: float
    # The standard error of the difference, in raw units.
    errors: Floats
    # d = t · d_per_t, which is √(1/n₁ + 1/n₂) for independent groups.
    d_per_t: float

    @classmethod
    def of(cls, weights: Floats, batch: Batch) -> Pair:
        design = batch.design
        spread = float(design.spread(weights[None])[0])
        sds = batch.pair_sds(weights[None])[0]
        df = df_of_test(weights, True, design)
        if design.pools_groups:
            return cls(df, spread * sds, spread)
        # Adjusted means and counts have one test for all groups, and not one for each pair.
        errors = spread * batch.scales
        return cls(df, errors, float(np.mean(errors / sds)))


@dataclass(frozen=True, eq=False)
class Observed(Batch):
    """One real study. It tells ties from violations, and may have a test other than its own."""

    study: Study
    intervals: Intervals | None

    @classmethod
    def of(cls, study: Study, intervals: Intervals | None = None) -> Observed:
        return cls(study.design, study.centre[:, None], study.sds[:, None], study, intervals)

    def violates(self, rows: Rows) -> Flags:
        return self.study.violations(rows)[:, None]

    def shows(self, rows: Rows, alpha: float, allowance: float = 0.0) -> Flags:
        if self.intervals is None:
            return super().shows(rows, alpha, allowance)
        lows = [interval.low for interval in self.intervals_of(rows, alpha)]
        raw_unit = self.study.scale * self.design.units(rows.A)
        bounds = rows.b - allowance * np.where(rows.standardised, 1, raw_unit)
        shown: Flags = np.array(lows) > bounds
        return shown[:, None]

    def intervals_of(self, rows: Rows, alpha: float) -> list[Interval]:
        """The 1 − α interval of each row's left side, A·μ."""
        interval = self.intervals or self.own_interval
        kinds = rows.standardised.tolist()
        return [interval(weights, is_d, alpha) for weights, is_d in zip(rows.A, kinds, strict=True)]

    def own_interval(self, weights: Floats, standardised: bool, alpha: float) -> Interval:
        value = float(weights @ self.study.centre)
        if not standardised:
            se = float(self.scales[0] * self.design.spread(weights[None])[0])
            return t_interval(value, se, self.design.df, alpha)
        pair = Pair.of(weights, self)
        return noncentral_interval(value / float(pair.errors[0]), pair.d_per_t, pair.df, alpha)


def df_of_test(weights: Floats, standardised: bool, design: Design) -> float:
    """A d of independent groups has the df of its pair, and any other row those of the study."""
    if standardised and design.pools_groups:
        return float(design.group_df[weights != 0].sum())
    return design.df


def t_interval(value: float, se: float, df: float, alpha: float) -> Interval:
    half = critical_t(df, alpha) * se
    return Interval(value, value - half, value + half)


def noncentral_interval(t: float, d_per_t: float, df: float, alpha: float) -> Interval:
    """The exact 1 − α interval of the standardised effect t · d_per_t."""
    low, high = -noncentral_limit(-t, df, alpha), noncentral_limit(t, df, alpha)
    return Interval(t * d_per_t, low * d_per_t, high * d_per_t)


def noncentral_limit(t: float, df: float, alpha: float) -> float:
    """The upper end of the 1 − α interval of t's noncentrality (Steiger & Fouladi, 1997)."""
    if not isfinite(df):
        return t + critical_t(df, alpha)
    return upper_limit(t, df, alpha / 2)


@lru_cache(maxsize=1024)
def critical_t(df: float, alpha: float, noncentrality: float = 0.0) -> float:
    """The t above which the two-sided 1 − α interval lies wholly above `noncentrality`."""
    central = -float(stdtrit(df, alpha / 2))
    if noncentrality == 0 or not isfinite(df):
        return noncentrality + central
    spread, target = hypot(1, noncentrality / sqrt(2 * df)), log1p(-alpha / 2)
    start = noncentrality + central * spread
    return rising_root(lambda t: log_cdf(t, df, noncentrality) - target, start, spread / 16)
