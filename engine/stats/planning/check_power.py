"""The power of the prior predictive check over sample sizes, and the size that it needs.

Power can fall again as n grows, so a scan of a grid comes before any search for a crossing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import ceil, exp, hypot, log
from typing import Literal

import numpy as np

from ... import progress
from ...arrays import Floats
from ..model import Design, Population, Sizing
from ..numerics.integer_search import FINE, crossing, first_crossing
from ..numerics.sobol import FEWEST, enough
from ..predictive.alternative import mirrored, position
from ..predictive.check import Power, Probability, p_value, power
from ..predictive.draws import Distribution, Draws, Rescaled
from ..predictive.simulation import Claim, Simulation
from ..solvers.projection import SLIGHTEST, f_bar

# Why power stops where it does: H_RF often holds by chance under H_a, the original is vague,
# H_a itself satisfies H_RF, or the search ended at max_n.
Limit = Literal["hypothesis", "original", "alternative", "max_n"]

_GRID_RATIO = 1.45
_SIZES_KEPT = 4
# Most sizes are far from the target, which a few draws are enough to tell.
_STAGES = (FEWEST, 4 * FEWEST, 16 * FEWEST, 64 * FEWEST)
# The curve is for the eye, and for finding the peak.
_CURVE_SE = 0.004
# A precise power is extrapolated by at most this share of n and this much power. Small sizes are
# few enough to try one by one.
_LARGEST_N_STEP = 0.12
_LARGEST_POWER_STEP = 0.01
_SMALLEST_N_TO_EXTRAPOLATE = 40
_MOST_EXTRAPOLATIONS = 3


@dataclass(frozen=True, slots=True)
class Plan:
    """What the search found. Every n is the size of the smallest group."""

    # The smallest n that reaches the target, and the largest if power later falls below it.
    n: int | None
    last_n: int | None
    peak_n: int
    peak_power: float
    # The most that any original would allow, when H_a lies on the edge of H_RF.
    ceiling: float | None
    ceiling_n: int | None
    limit: Limit | None
    curve: list[tuple[int, Probability]]


class PowerCurve:
    """Power as a function of n, always from the same random points."""

    def __init__(
        self, claim: Claim, population: Population, sizing: Sizing, alpha: float, target: float
    ) -> None:
        self.claim, self.population, self.sizing = claim, population, sizing
        self.alpha, self.target = alpha, target
        self._exact = claim.limits is not None
        self._within = 0 if self._exact else FINE
        self._powers: dict[tuple[int, int], Power] = {}
        self._solved: tuple[bytes, Draws] | None = None
        # Not a cached method, whose cycle would keep the draws alive after the search.
        self._recent: dict[int, tuple[Distribution, Distribution]] = {}
        first, last = sizing.smallest, sizing.largest
        steps = ceil(log(last / first) / log(_GRID_RATIO))
        self.grid: list[int] = sorted({round(n) for n in np.geomspace(first, last, steps + 1)})

    def precise(self, n: int) -> Power:
        return self._at(n, _STAGES[-1])

    def smallest_n(self) -> int | None:
        """The least n at which power reaches the target; None if it never does."""
        size = self._by_extrapolation() or first_crossing(self._gap, self._scan(), self._within)
        if size is not None or max(map(self._gap, self._scan())) < -0.05:
            return size
        # The target may be met only between two points of the grid, or by the ceiling exactly.
        peak = self.precise(self._peak_n).power
        if self._gap(self._peak_n) >= 0:
            rising = [*(n for n in self.grid if n < self._peak_n), self._peak_n]
            return first_crossing(self._gap, rising, self._within)
        at_ceiling = self._peak_n == self._ceiling_n and peak.near(self.target)
        return self._peak_n if peak.value >= self.target or at_ceiling else None

    def plan(self) -> Plan:
        progress.report("Finding the sample size")
        n = self.smallest_n()
        curve = {point: self._rough_power(point) for point in self.grid}
        saturated = next((point for point in curve if curve[point].value > 0.9995), None)
        peak_n = saturated or self._peak_n
        curve[peak_n] = self._at(peak_n, 16 * FEWEST).power
        if n is not None:
            curve[n] = self.precise(n).power
        ceiling = None
        if self._has_ceiling:
            # Power cannot exceed the chance of any violation under H_a.
            under_h_a = self._simulate(self.grid[-1])[1].extend_to(8 * FEWEST)
            ceiling = under_h_a.chance_above(0.0)
        return Plan(
            n=n,
            last_n=None if n is None else self._last_n(n),
            peak_n=peak_n,
            peak_power=max(curve[peak_n].value, curve[n or peak_n].value),
            ceiling=ceiling,
            ceiling_n=self._ceiling_n,
            limit=None if saturated else self._limit(n is not None, peak_n, ceiling),
            curve=sorted(curve.items()),
        )

    def smallest_reversal(self, design: Design, about: Floats) -> float | None:
        """The least fraction of the original's pattern whose reversal this design detects."""
        simulation = Simulation(self.claim, design)
        null = simulation.predicted().extend_to(enough(16 * FEWEST, self.alpha))

        @cache
        def gap(percent: int) -> float:
            centre = mirrored(self.claim.original, about, percent / 100)
            alternative = simulation.from_population(Population(centre, self.population.scale))
            stages = (FEWEST, 8 * FEWEST)
            return self._margin(
                lambda most: power(null, alternative, self.alpha, None, most), stages
            )

        percent = first_crossing(gap, (0, 25, 50, 100, 200, 400, 1000), self._within)
        return None if percent is None else percent / 100

    def _scan(self) -> Iterator[int]:
        """The grid, in longer strides where power is too far below the target to reach it soon."""
        index = 0
        while index < len(self.grid) - 1:
            yield self.grid[index]
            index += 1 + min(2, max(0, int(-self._rough_gap(self.grid[index]) / 0.25)))
        yield self.grid[-1]

    def _by_extrapolation(self) -> int | None:
        """The first crossing, where the curve is nearly straight around it; otherwise None.

        Rough powers from the same points give the curve's slope far better than its height. So one
        precise power, extrapolated a short way along that slope, does the work of several.
        """
        n = (
            None
            if self._exact
            else first_crossing(self._rough_gap, self._scan(), _LARGEST_N_STEP / 4)
        )
        for _ in range(_MOST_EXTRAPOLATIONS):
            if n is None or (slope := self._slope(n)) is None:
                return None
            rule = self.precise(n)
            lacking = self.target + 2 * rule.power.se - rule.power.value
            if abs(lacking) < min(_LARGEST_POWER_STEP, _LARGEST_N_STEP * n * slope):
                # The slope is good to about a tenth.
                se = hypot(rule.power.se, lacking / 10)
                more = ceil((self.target + 2 * se - rule.power.value) / slope)
                extrapolated = Probability(rule.power.value + slope * more, se)
                self._powers[n + more, _STAGES[-1]] = replace(rule, power=extrapolated)
                return n + more
            n = round(n * exp(min(max(lacking / (slope * n), -0.5), 0.5)))
        return None

    def _slope(self, n: int) -> float | None:
        """Power's gain per participant; None unless it is about the same on both sides of n."""
        sizes = [round(n / (1 + _LARGEST_N_STEP)), n, round(n * (1 + _LARGEST_N_STEP))]
        if n < _SMALLEST_N_TO_EXTRAPOLATE or sizes[-1] >= self.sizing.largest:
            return None
        slopes = np.diff([self._at(size, _STAGES[1]).power.value for size in sizes]) / np.diff(
            sizes
        )
        return float(slopes.mean()) if slopes.min() > slopes.max() / 2 else None

    def _draws(self, n: int) -> tuple[Distribution, Distribution]:
        """The distributions of F̄ under H₀ and H_a at n.

        Those of the latest sizes are kept, since a search soon returns to a size to add draws.
        """
        self._recent[n] = self._recent.pop(n) if n in self._recent else self._simulate(n)
        if len(self._recent) > _SIZES_KEPT:
            del self._recent[next(iter(self._recent))]
        return self._recent[n]

    def _simulate(self, n: int) -> tuple[Distribution, Distribution]:
        simulation = Simulation(self.claim, self.sizing.design(self.sizing.sizes(n)))
        alternative = simulation.from_population(self.population)
        if isinstance(alternative, Draws) and self._at_apex:
            covariance = simulation.design.covariance
            shape = (covariance / covariance[0, 0]).round(10).tobytes()
            # Only the first design's draws are kept, since uneven sizes rarely repeat a shape.
            self._solved = self._solved or (shape, alternative)
            if self._solved[0] == shape and self._solved[1] is not alternative:
                alternative = Rescaled(alternative.misfit, like=self._solved[1])
        return simulation.predicted(), alternative

    @cached_property
    def _at_apex(self) -> bool:
        """Whether H_a meets every row exactly, as equal means do a plain order."""
        rows, design = self.claim.rows, self.claim.original.design
        at_bounds = self.population.as_study(design).ties(rows).all()
        return bool(at_bounds and not rows.standardised.any())

    def _at(self, n: int, most: int) -> Power:
        """Power at n, from at most `most` draws. An exact power is kept under 0 draws."""
        if rule := self._powers.get((n, most)) or self._powers.get((n, 0)):
            return rule
        null, alternative = self._draws(n)
        rule = power(null, alternative, self.alpha, None, enough(most, self.alpha))
        self._powers[n, most if null.size else 0] = rule
        return rule

    def _rough_power(self, n: int) -> Probability:
        share = self._at(n, _STAGES[0]).power
        return share if share.se <= _CURVE_SE else self._at(n, _STAGES[1]).power

    def _gap(self, n: int) -> float:
        """By how much power at n clears the target, with as many draws as it takes to tell."""
        stages = _STAGES[-1:] if (n, _STAGES[-1]) in self._powers else _STAGES
        return self._margin(lambda most: self._at(n, most), stages)

    def _rough_gap(self, n: int) -> float:
        """Power at n minus the target, from few draws."""
        share = self._at(n, _STAGES[0]).power
        if share.near(self.target):
            share = self._at(n, _STAGES[1]).power
        return share.value - self.target

    def _margin(self, simulate: Callable[[int], Power], stages: tuple[int, ...]) -> float:
        """By how much power clears the target, after allowing two standard errors.

        Without that allowance, the final analysis of a planned study could call it underpowered.
        """
        for most in stages[:-1]:
            rough = simulate(most).power
            if not rough.se or abs(rough.value - self.target) > 4 * rough.se + 0.003:
                return rough.value - self.target
        precise = simulate(stages[-1]).power
        return precise.value - 2 * precise.se - self.target

    @cached_property
    def _position(self) -> str:
        return position(self.claim.rows, self.population, self.claim.original)

    @property
    def _has_ceiling(self) -> bool:
        return self._position == "boundary" and not self.claim.rows.equality.any()

    @cached_property
    def _ceiling_n(self) -> int | None:
        """Where the critical value reaches zero: from there on, any violation rejects."""

        @cache
        def gap(n: int) -> float:
            if (alpha0 := self._at(n, _STAGES[0]).alpha0).near(self.alpha):
                null = self._draws(n)[0]
                for most in _STAGES[1:]:
                    alpha0 = p_value(null, SLIGHTEST, self.alpha, enough(most, self.alpha))
                    if not alpha0.near(self.alpha):
                        break
            return self.alpha - alpha0.value

        return first_crossing(gap, self.grid, self._within) if self._has_ceiling else None

    @cached_property
    def _peak_n(self) -> int:
        curve = [self._rough_power(n) for n in self.grid]
        best = int(np.argmax([share.value for share in curve]))
        if self._ceiling_n is not None:
            at_ceiling = self.precise(self._ceiling_n).power.value
            if at_ceiling >= curve[best].value - 4 * curve[best].se - 0.002:
                return self._ceiling_n
        if self._exact and best < len(self.grid) - 1:
            return self._exact_peak(self.grid[max(best - 1, 0) : best + 2])
        if best in (0, len(self.grid) - 1):
            return self.grid[best]
        # The top of the curve is flat, so the parabola through its neighbours is close enough.
        around = self.grid[best - 1 : best + 2]
        powers = [self._at(n, _STAGES[1]).power.value for n in around]
        bend, slope, _ = np.polyfit(np.log(around), powers, 2)
        if bend >= -1e-9:
            return around[int(np.argmax(powers))]
        return round(exp(np.clip(-slope / (2 * bend), log(around[0]), log(around[-1]))))

    def _exact_peak(self, around: list[int]) -> int:
        """The first n after which power falls."""

        def fall(n: int) -> float:
            return self.precise(n).power.value - self.precise(n + 1).power.value

        first_fall = first_crossing(fall, around, within=0) or around[0]
        sizes = [min(first_fall, self.sizing.largest), *around]
        return max(sizes, key=lambda n: self.precise(n).power.value)

    def _last_n(self, n: int) -> int | None:
        """The largest size that still reaches the target; None if power never falls below it."""

        # A ceiling exactly at the target is not a fall.
        def fallen(point: int) -> bool:
            share = self._rough_power(point)
            return share.value + 4 * share.se < self.target

        beyond = next((point for point in self.grid if point > n and fallen(point)), None)
        if beyond is None or self._gap(n) < 0:
            return beyond and n
        holding = max(p for p in (n, *self.grid) if n <= p < beyond and self._gap(p) >= 0)
        return crossing(self._gap, beyond, holding, self._within)

    def _limit(self, reached: bool, peak_n: int, ceiling: float | None) -> Limit:
        """Why power stops where it does."""
        if self._position == "inside":
            return "alternative"
        rows, original = self.claim.rows, self.claim.original
        if rows.equality.any() and not reached:
            # Predicted studies miss an equality by as much as the original does, and by chance.
            misfit = f_bar(rows, self.population.as_study(original.design))
            if misfit <= f_bar(rows, original):
                return "hypothesis"
        capped = not reached and ceiling is not None and ceiling < self.target
        if capped or peak_n == self._ceiling_n:
            return "hypothesis"
        return "max_n" if peak_n == self.grid[-1] else "original"
