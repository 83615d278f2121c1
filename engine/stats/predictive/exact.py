"""The distribution of F̄ without simulation, for a claim about one comparison.

In units of σ, a limit has the slack μW + τZ − bgS. Here W is the original's SD and S the new
study's, b is a bound on d, and g the pair's SD over S. F̄ exceeds k² when the slack is below
−k·se·S, which is Z > (μW + (k·se − bg)S)/τ. No study can break both limits, so their chances add.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, exp, hypot, log, sqrt

import numpy as np
from scipy.special import ndtri

from ...arrays import Floats
from ...hypothesis.matrices import Rows
from ..model import Design, Population, Study
from ..numerics.calculus import rising_root
from ..numerics.quadrature import DEPTH, Nodes, chance_above, nodes, spread

# Integrals go to the second depth when a chance is less than exp(_MARGIN) above the first.
_DEPTHS = (DEPTH, 250.0)
_OWN_VARIANCE_DEPTHS = (DEPTH, 46.0)
_MARGIN = 18.0
# Past this many terms a simulation is quicker.
_MOST_TERMS = 4000


@dataclass(frozen=True, eq=False)
class Terms:
    """P(F̄ > k²) = Σ weights · P(Z > slack·W + (k·se − bound)·S), with all three over τ."""

    weights: Floats
    slack: Floats
    se: Floats
    bound: Floats


class Exact:
    """The distribution of F̄, by numerical integration. It has the same methods as `Draws`.

    `terms` gives the terms of the integral at a depth, as in numerics/quadrature.py, and `dfs` are
    the degrees of freedom of W and S.
    """

    # The number of draws behind it.
    size = 0

    def __init__(
        self,
        terms: Callable[[float], Terms],
        dfs: tuple[float, float],
        depths: tuple[float, float] = _DEPTHS,
    ) -> None:
        self._lay_out, self._dfs, self._depths = terms, dfs, depths
        self._laid_out: dict[float, Terms] = {}
        self._known: dict[float, float] = {}

    def extend_to(self, size: int) -> Exact:
        """Does nothing, as there are no draws to add."""
        return self

    @property
    def floor(self) -> float:
        """The power of ten below which chances lose their digits."""
        return float(f"1e{ceil((_MARGIN - self._depths[1]) / log(10))}")

    def chance_above(self, threshold: float) -> float:
        """P(F̄ > threshold), rounded to its accuracy so that one half is exactly 0.5."""
        return float(f"{self._beyond(sqrt(threshold)):.10g}")

    def chances_above(self, thresholds: Floats) -> Floats:
        """P(F̄ > x) for each threshold x. Unlike `chance_above`, it is inaccurate in far tails."""
        depth = self._depths[0]
        terms = self._terms(depth)
        on_s = np.sqrt(thresholds)[:, None] * terms.se - terms.bound
        chances = chance_above(np.tile(terms.slack, len(on_s)), on_s.ravel(), *self._dfs, depth)
        return chances.reshape(on_s.shape) @ terms.weights

    def exceeded_by(self, share: float) -> float:
        """The least F̄ that at most this share of studies exceed."""
        if self.chance_above(0.0) <= share:
            return 0.0
        target = float(ndtri(share))

        def gap(k: float) -> float:
            # Normal scores of the chance are nearly linear in k.
            return target - float(ndtri(min(max(self._beyond(max(k, 0)), 1e-300), 1 - 1e-16)))

        se = float(self._terms(self._depths[0]).se.mean())
        start = float(ndtri(min(self._beyond(0.0), 0.5)))
        # The first step is to where the root would be if the SDs were known.
        return rising_root(gap, 0.0, max(start - target, 1e-3) / se) ** 2

    def _beyond(self, k: float) -> float:
        if k not in self._known:
            for depth in self._depths:
                terms = self._terms(depth)
                chances = chance_above(terms.slack, k * terms.se - terms.bound, *self._dfs, depth)
                total = float(chances @ terms.weights)
                if total > exp(_MARGIN - depth):
                    break
            self._known[k] = total
        return self._known[k]

    def _terms(self, depth: float) -> Terms:
        if depth not in self._laid_out:
            self._laid_out[depth] = self._lay_out(depth)
        return self._laid_out[depth]


def limits_of(rows: Rows) -> Rows | None:
    """A lower limit on one comparison, or a lower and an upper; None for any other claim.

    The rows must be canonical, so that those of one comparison differ in sign at most.
    """
    signs = np.sign(rows.A @ rows.A[0])
    if np.abs(rows.A * signs[:, None] - rows.A[0]).max() > 1e-12:
        return None
    # Limits in raw units and in SDs would change places from study to study.
    in_sds = rows.standardised.any()
    if in_sds and rows.b[~rows.standardised].any():
        return None
    directions, bounds = [], []
    for sign in (1, -1):
        if (which := (signs == sign) | rows.equality).any():
            directions.append(sign * rows.A[0])
            bounds.append((rows.b * signs * sign)[which].max())
    count = len(bounds)
    if count == 2 and sum(bounds) > 0:
        return None
    flags = np.zeros(count, dtype=bool)
    return Rows(rows.groups, np.array(directions), np.array(bounds), flags, flags | in_sds)


def with_one_variance(
    limits: Rows, population: Population, covariance: Floats, sigma_df: float, design: Design
) -> Exact | None:
    """The distribution of F̄ when all groups share one σ; None if simulating is quicker.

    The means have this `covariance` about the population, whose SD has `sigma_df`.
    """
    row = limits.A[0]
    tau = sqrt(row @ covariance @ row)
    slack, bounds = _slack_and_bounds(limits, population)
    if design.participants_only:
        # S then belongs to the standard error alone, so a bound on d is a bound in W.
        slack, bounds = slack - bounds, 0 * bounds
    se = sqrt(row @ design.covariance @ row)
    # The pair's own SD differs from S only if there are other groups.
    own_df, rest_df, step = 0.0, 0.0, 1.0
    if len(row) > 2 and design.pools_groups and bounds.any():
        own_df, rest_df = design.group_df[row != 0].sum(), design.group_df[row == 0].sum()
        # se, which is at most τ, makes the route the same for every population of a design.
        step = _outer_step(np.abs(bounds).max() / se, own_df, rest_df)
        if _count(step, own_df, rest_df) > _MOST_TERMS:
            return None

    def terms(depth: float) -> Terms:
        pair = nodes(own_df, rest_df, depth, step)
        return _both_limits(pair.weights, slack, bounds, tau, se, pair.first)

    return Exact(terms, (sigma_df, design.df))


def with_own_variances(limits: Rows, original: Study, design: Design) -> Exact | None:
    """For two groups that each have their own σ; None if there are more.

    In each study the groups' SDs are the pooled one times ratios that are independent of it.
    """
    old_df, new_df = original.design.group_df, design.group_df
    if len(old_df) != 2 or not (limits.A.all() and old_df.all() and new_df.all()):
        return None
    slack, bounds = _slack_and_bounds(limits, Population(original.centre, original.scale))
    spreads = limits.A[0] ** 2 * np.diag(original.design.covariance + design.covariance)
    variances = (original.sds / original.scale) ** 2
    opposed = max(0, bounds.max(), -slack.min()) / sqrt(spreads @ variances)
    old_step, new_step = _outer_step(opposed, *old_df), _outer_step(opposed, *new_df)
    if _count(old_step, *old_df) * _count(new_step, *new_df) > _MOST_TERMS:
        return None
    se = float(design.spread(limits.A)[0])

    def terms(depth: float) -> Terms:
        before = nodes(old_df[0], old_df[1], depth, old_step)
        after = nodes(new_df[0], new_df[1], depth, new_step)
        weights = np.outer(before.weights, after.weights)
        i, j = np.nonzero(weights > weights.max() * exp(-depth))
        true = variances / _squares(before)[i]
        pooled = np.sqrt((true * _squares(after)[j]) @ new_df / design.df)
        tau = np.sqrt(true @ spreads)
        return _both_limits(weights[i, j], slack, bounds, tau, se * pooled, pooled)

    return Exact(terms, (original.design.df, design.df), _OWN_VARIANCE_DEPTHS)


def _slack_and_bounds(limits: Rows, population: Population) -> tuple[Floats, Floats]:
    """Each limit's μ and b."""
    raw = limits.bounds(0.0)
    return (limits.A @ population.centre - raw) / population.scale, limits.b - raw


def _both_limits(
    weights: Floats,
    slack: Floats,
    bounds: Floats,
    tau: Floats | float,
    se: Floats | float,
    g: Floats,
) -> Terms:
    """A term for each limit at each node."""
    parts = np.empty((4, len(slack), len(weights)))
    parts[0], parts[1], parts[2], parts[3] = weights, slack[:, None], se, bounds[:, None] * g
    parts[1:] /= tau
    return Terms(*parts.reshape(4, -1))


def _outer_step(opposed: float, df1: float, df2: float) -> float:
    """Finer where a ratio of SDs, times `opposed`, moves the limit by more than Z does."""
    return 1 / hypot(1, opposed * spread(df1, df2) / 2)


def _count(step: float, df1: float, df2: float) -> float:
    """About how many nodes that step makes."""
    return len(nodes(df1, df2, DEPTH, 1.0).x) / step


def _squares(ratios: Nodes) -> Floats:
    return np.column_stack([ratios.first, ratios.second]) ** 2
