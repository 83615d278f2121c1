"""Chances too small to count among ordinary draws.

Subset simulation (Au & Beck, 2001) walks a crowd of draws out to the tail, level by level. Normal
distributions fitted to where they end up then serve for importance sampling. With dozens of rows
none may fit well enough, and the walk is repeated until its own estimate is precise.
"""

from dataclasses import dataclass
from math import exp, isinf, sqrt

import numpy as np

from ... import progress
from ...arrays import Floats
from ..numerics.mixtures import Mixture
from .misfit import Misfit

FLOOR = 1e-10

# Standard errors, as shares of the chance. Three make a tenth. Sampling aims lower, because a
# few large weights that have not come up yet make its error look smaller than it is.
_WALKING_SE = 0.033
_SAMPLING_SE = 0.02

_WALKERS = 1024
# Each level keeps one draw in this many, which then takes as many places as it walks on.
_PLACES = 5
# Walkers share ancestors, so a crowd tells only about as much as this many independent draws.
_CROWD_WORTH = 200
_FEWEST_WALKS = 12
_MOST_WALKS = 200
_BATCH = 2**14
_MOST_REFITS = 5


@dataclass(frozen=True, slots=True)
class _Level:
    """Draws walk on at this `height` or above, by steps with an SD of `stride`."""

    height: float
    stride: float


class Tail:
    """The studies whose F̄ is at least `observed`."""

    def __init__(self, misfit: Misfit, observed: float, seed: int) -> None:
        self._misfit, self._observed = misfit, observed
        self._rng = np.random.default_rng([seed, misfit.dimensions])

    def can_be_found(self) -> bool:
        """Bounds on d may contradict each other. F̄ is then infinite, with no slope leading there.

        Scores at three times their size reach far enough to tell.
        """
        return not (isinf(self._observed) or np.isinf(self._misfit.f_bar(3 * self._crowd())).any())

    def chance(self) -> tuple[float, float] | None:
        """With its standard error; None if it is below FLOOR."""
        if (route := self._explore()) is None:
            return None
        levels, arrived = route
        # About half of what the walks would take.
        affordable = _BATCH * (len(levels) + 2) ** 2
        return self._by_importance(arrived, affordable) or self._by_walking(levels)

    def _crowd(self) -> Floats:
        return self._rng.standard_normal((self._misfit.dimensions, _WALKERS * _PLACES))

    def _explore(self) -> tuple[list[_Level], Floats] | None:
        """The levels that lead to the tail, and draws from it; None if they pass the floor."""
        scores, stride = self._crowd(), 0.7
        heights = self._misfit.height(scores)
        levels: list[_Level] = []
        # One walk's estimate is well within a factor of five.
        while _PLACES ** -len(levels) > FLOOR / 5:
            height = min(np.partition(heights, -_WALKERS)[-_WALKERS], self._observed)
            scores, heights, moved = self._climb(scores, heights, _Level(height, stride))
            if height == self._observed:
                return levels, scores
            levels.append(_Level(height, stride))
            stride = min(stride * exp(moved - 0.5), 1)
        return None

    def _climb(
        self, scores: Floats, heights: Floats, level: _Level
    ) -> tuple[Floats, Floats, float]:
        """The next crowd, from the draws that reach the level, and the share of steps that stood.

        The step x → √(1 − s²)·x + s·z keeps a normal distribution as it is, in any dimension.
        """
        progress.tick(_WALKERS * (_PLACES - 1))
        reached = self._rng.permutation(np.flatnonzero(heights >= level.height))
        chosen = np.resize(reached, _WALKERS)
        places, found, moved = [scores.take(chosen, axis=1)], [heights[chosen]], 0.0
        for step in self._rng.standard_normal((_PLACES - 1, *places[0].shape)):
            tried = sqrt(1 - level.stride**2) * places[-1] + level.stride * step
            height = self._misfit.height(tried)
            stands = height >= level.height
            places.append(np.where(stands, tried, places[-1]))
            found.append(np.where(stands, height, found[-1]))
            moved += float(stands.mean()) / (_PLACES - 1)
        return np.hstack(places), np.concatenate(found), moved

    def _by_walking(self, levels: list[_Level]) -> tuple[float, float]:
        walks = [self._walk(levels) for _ in range(_FEWEST_WALKS)]
        while True:
            mean, se = _mean_and_se(np.array(walks))
            if se < _WALKING_SE * mean or len(walks) == _MOST_WALKS:
                return mean, se
            walks.append(self._walk(levels))

    def _walk(self, levels: list[_Level]) -> float:
        """The product of the shares that pass each level: unbiased, as the levels are fixed."""
        scores, chance = self._crowd(), 1.0
        heights = self._misfit.height(scores)
        for level in levels:
            chance *= float(np.mean(heights >= level.height))
            if not chance:
                break
            scores, heights, _ = self._climb(scores, heights, level)
        return chance * float(np.mean(heights >= self._observed))

    def _by_importance(self, arrived: Floats, most: int) -> tuple[float, float] | None:
        """The mean weight of fresh draws; None if `most` of them would not make it precise."""
        proposals, values = self._proposals(arrived), np.zeros(0)
        while True:
            ratios = self._sample(proposals)[1]
            values = np.concatenate([values, ratios, np.zeros(_BATCH - ratios.size)])
            mean, se = _mean_and_se(values)
            if se < _SAMPLING_SE * mean:
                return mean, se
            if se * sqrt(values.size / most) >= _SAMPLING_SE * mean:
                return None

    def _proposals(self, arrived: Floats) -> list[Mixture]:
        """Fitted to the crowd, and then to their own draws too, until enough stand behind them."""
        weights = np.full(arrived.shape[1], _CROWD_WORTH / arrived.shape[1])
        proposals = self._fitted(arrived, weights)
        for _ in range(_MOST_REFITS):
            drawn, ratios = self._sample(proposals)
            if not ratios.any():
                break
            # The weights are capped (Ionides, 2008), and together worth (Σw)²/Σw² draws.
            ratios = np.minimum(ratios / ratios.sum(), 1 / sqrt(ratios.size))
            worth = ratios * (ratios.sum() / (ratios @ ratios))
            arrived, weights = np.hstack([arrived, drawn]), np.concatenate([weights, worth])
            proposals = self._fitted(arrived, weights)
            if worth.sum() > _CROWD_WORTH + 2 * self._misfit.dimensions**2:
                break
        return proposals

    def _fitted(self, arrived: Floats, weights: Floats) -> list[Mixture]:
        """One normal suits a tail where many rows fail a little; one per row, where one fails."""
        worst = self._misfit.worst(arrived)
        return [Mixture.fitted(arrived, weights, by) for by in (np.zeros_like(worst), worst)]

    def _sample(self, proposals: list[Mixture]) -> tuple[Floats, Floats]:
        """Those of a batch that land in the tail, with their weights φ(x)/q(x)."""
        progress.tick(_BATCH)
        drawn = np.hstack([q.draw(_BATCH // len(proposals), self._rng) for q in proposals])
        drawn = drawn.compress(self._misfit.f_bar(drawn) >= self._observed, axis=1)
        return drawn, 1 / np.mean([q.over_standard(drawn) for q in proposals], axis=0)


def _mean_and_se(values: Floats) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=1)) / sqrt(len(values))
