"""Sample size. Power is not monotone in n, so a scan comes first and bisection only after it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from math import ceil, log
from typing import Literal

import numpy as np

from ..arrays import Floats
from .alternative import mirrored, position
from .model import Design, Population, Sizing
from .predictive import Power, Share, power
from .search import first_crossing, first_true
from .simulation import Claim, Simulation

# Why power stops where it does: H_RF often holds by chance under H_a, the original is vague,
# H_a itself satisfies H_RF, or the search ended at max_n.
Limit = Literal["hypothesis", "original", "alternative", "max_n"]

_GRID_RATIO = 1.45


@dataclass(frozen=True, slots=True)
class Plan:
    """Every n is the size of the smallest group."""

    # The smallest n that reaches the target, and the largest if power later falls below it.
    n: int | None
    last_n: int | None
    peak_n: int
    peak_power: float
    # The most that any original would allow, when H_a lies on the edge of H_RF.
    ceiling: float | None
    ceiling_n: int | None
    limit: Limit | None
    curve: list[tuple[int, Share]]


class PowerCurve:
    """Power as a function of n, always from the same random points."""

    # Neighbouring sizes can differ by less than any simulation resolves, so refinement is capped.
    MOST_BLOCKS = 16

    def __init__(
        self, claim: Claim, population: Population, sizing: Sizing, alpha: float, target: float
    ) -> None:
        self.claim, self.population, self.sizing = claim, population, sizing
        self.alpha, self.target = alpha, target
        self.rough = cache(lambda n: self._power(n, 1))
        self.precise = cache(lambda n: self._power(n, self.MOST_BLOCKS))
        first, last = sizing.smallest, sizing.largest
        steps = ceil(log(last / first) / log(_GRID_RATIO))
        self.grid: list[int] = sorted({round(n) for n in np.geomspace(first, last, steps + 1)})

    def _power(self, n: int, most: int) -> Power:
        simulation = Simulation(self.claim, self.sizing.design(self.sizing.sizes(n)))
        null, alternative = simulation.predicted(), simulation.from_population(self.population)
        return power(null, alternative, self.alpha, self.target, most)

    def reaches(self, n: int) -> bool:
        """Whether power clears the target by two standard errors.

        Without that margin, the final analysis of a planned study could call it underpowered.
        """
        rough = self.rough(n).power
        if abs(rough.value - self.target) > max(6 * rough.se, 0.01):
            return rough.value > self.target
        found = self.precise(n).power
        return found.value - 2 * found.se >= self.target

    def smallest_n(self) -> int | None:
        below = self.sizing.smallest - 1
        found = first_crossing(self.reaches, below, self.grid)
        if found is not None or max(self.rough(n).power.value for n in self.grid) < (
            self.target - 0.05
        ):
            return found
        # The target may be met only between two points of the grid, or by the ceiling exactly.
        if self.reaches(self._peak_n):
            below = max((n for n in self.grid if n < self._peak_n), default=below)
            return first_true(self.reaches, below, self._peak_n)
        peak = self.precise(self._peak_n).power
        return self._peak_n if peak.value >= self.target or peak.near(self.target) else None

    def plan(self) -> Plan:
        n = self.smallest_n()
        curve = {point: self.rough(point).power for point in self.grid}
        saturated = max(found.value for found in curve.values()) > 0.9995
        peak_n = next(p for p in curve if curve[p].value > 0.9995) if saturated else self._peak_n
        for point in (peak_n, n or peak_n):
            curve[point] = self.precise(point).power
        ceiling = self.precise(self.grid[-1]).ceiling if self._has_ceiling else None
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
        null = simulation.predicted()

        def detected(percent: int) -> bool:
            centre = mirrored(self.claim.original, about, percent / 100)
            alternative = simulation.from_population(Population(centre, self.population.scale))
            found = power(null, alternative, self.alpha, None, most=4).power
            return found.value - 2 * found.se >= self.target

        percent = first_crossing(detected, -1, (25, 50, 100, 200, 400, 1000))
        return None if percent is None else percent / 100

    @cached_property
    def _position(self) -> str:
        return position(self.claim.rows, self.population, self.claim.original)

    @property
    def _has_ceiling(self) -> bool:
        return self._position == "boundary" and not self.claim.rows.equality.any()

    @cached_property
    def _ceiling_n(self) -> int | None:
        """Where the critical value reaches zero: from there on, any violation rejects."""

        def reached(n: int) -> bool:
            rough = self.rough(n)
            return not (self.precise(n) if rough.alpha0.near(self.alpha) else rough).critical_value

        if not self._has_ceiling:
            return None
        return first_crossing(reached, self.sizing.smallest - 1, self.grid)

    @cached_property
    def _peak_n(self) -> int:
        best = max(self.grid, key=lambda n: (self.rough(n).power.value, -n))
        if self._ceiling_n is not None:
            highest = self.rough(best).power
            if self.precise(self._ceiling_n).power.value >= highest.value - 4 * highest.se - 0.002:
                return self._ceiling_n
        index = self.grid.index(best)
        if index == len(self.grid) - 1:
            return best
        around = np.geomspace(self.grid[max(index - 1, 0)], self.grid[index + 1], 7)[1:-1]
        candidates = {best, *(round(n) for n in around)}
        return max(candidates, key=lambda n: (self.precise(n).power.value, -n))

    def _last_n(self, n: int) -> int | None:
        # A ceiling exactly at the target is not a fall.
        def fallen(point: int) -> bool:
            found = self.rough(point).power
            return found.value + 4 * found.se < self.target

        beyond = next((point for point in self.grid if point > n and fallen(point)), None)
        return None if beyond is None else first_true(self.reaches, beyond, n)

    def _limit(self, reached: bool, peak_n: int, ceiling: float | None) -> Limit:
        if self._position == "inside":
            return "alternative"
        capped = not reached and ceiling is not None and ceiling < self.target
        if capped or peak_n == self._ceiling_n:
            return "hypothesis"
        return "max_n" if peak_n == self.grid[-1] else "original"
