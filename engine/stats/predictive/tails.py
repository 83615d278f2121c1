"""Probabilities too small to count among ordinary draws.

Subset simulation (Au & Beck, 2001) moves a sample out to the tail by Markov chains, level by
level. Normal distributions fitted to where it ends then serve for importance sampling. With dozens
of rows none may fit well enough, and subset simulation is repeated until its own mean is precise.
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
_SUBSET_SE = 0.033
_SAMPLING_SE = 0.02

_CHAINS = 1024
# Each level keeps one draw in this many, and each of those starts a chain of this length.
_CHAIN_LENGTH = 5
# Chains share ancestors, so a sample is worth only about this many independent draws.
_EFFECTIVE_SAMPLE = 200
_FEWEST_RUNS = 12
_MOST_RUNS = 200
_BATCH = 2**14
_MOST_REFITS = 5


@dataclass(frozen=True, slots=True)
class _Level:
    """A level of subset simulation: chains stay at or above `height`, with steps of SD `stride`."""

    height: float
    stride: float


class Tail:
    """The studies whose F̄ is at least `observed`."""

    def __init__(self, misfit: Misfit, observed: float, seed: int) -> None:
        self._misfit, self._observed = misfit, observed
        self._rng = np.random.default_rng([seed, misfit.dimensions])

    def is_reachable(self) -> bool:
        """Whether subset simulation can reach the tail.

        It cannot if bounds on d contradict each other in some studies, since F̄ then jumps to
        infinity with no slope leading there. Scores at three times their size show whether they do.
        """
        return not (
            isinf(self._observed) or np.isinf(self._misfit.f_bar(3 * self._first_sample())).any()
        )

    def probability(self) -> tuple[float, float] | None:
        """The tail's probability and its standard error; None if it is below FLOOR."""
        if (route := self._explore()) is None:
            return None
        levels, arrived = route
        # About half of what subset simulation would take.
        affordable = _BATCH * (len(levels) + 2) ** 2
        return self._by_importance(arrived, affordable) or self._by_subset_simulation(levels)

    def _first_sample(self) -> Floats:
        return self._rng.standard_normal((self._misfit.dimensions, _CHAINS * _CHAIN_LENGTH))

    def _explore(self) -> tuple[list[_Level], Floats] | None:
        """The levels that lead to the tail, and draws from it; None if they pass the floor."""
        scores, stride = self._first_sample(), 0.7
        heights = self._misfit.height(scores)
        levels: list[_Level] = []
        # One run's estimate is well within a factor of five.
        while _CHAIN_LENGTH ** -len(levels) > FLOOR / 5:
            height = min(np.partition(heights, -_CHAINS)[-_CHAINS], self._observed)
            scores, heights, moved = self._climb(scores, heights, _Level(height, stride))
            if height == self._observed:
                return levels, scores
            levels.append(_Level(height, stride))
            stride = min(stride * exp(moved - 0.5), 1)
        return None

    def _climb(
        self, scores: Floats, heights: Floats, level: _Level
    ) -> tuple[Floats, Floats, float]:
        """The next sample with its heights, from the draws at the level, and the acceptance rate.

        The step x → √(1 − s²)·x + s·z keeps a normal distribution as it is, in any dimension.
        """
        progress.tick(_CHAINS * (_CHAIN_LENGTH - 1))
        reached = self._rng.permutation(np.flatnonzero(heights >= level.height))
        chosen = np.resize(reached, _CHAINS)
        states, visited_heights, moved = [scores.take(chosen, axis=1)], [heights[chosen]], 0.0
        for step in self._rng.standard_normal((_CHAIN_LENGTH - 1, *states[0].shape)):
            tried = sqrt(1 - level.stride**2) * states[-1] + level.stride * step
            height = self._misfit.height(tried)
            accepted = height >= level.height
            states.append(np.where(accepted, tried, states[-1]))
            visited_heights.append(np.where(accepted, height, visited_heights[-1]))
            moved += float(accepted.mean()) / (_CHAIN_LENGTH - 1)
        return np.hstack(states), np.concatenate(visited_heights), moved

    def _by_subset_simulation(self, levels: list[_Level]) -> tuple[float, float]:
        runs = [self._run(levels) for _ in range(_FEWEST_RUNS)]
        while True:
            mean, se = _mean_and_se(np.array(runs))
            if se < _SUBSET_SE * mean or len(runs) == _MOST_RUNS:
                return mean, se
            runs.append(self._run(levels))

    def _run(self, levels: list[_Level]) -> float:
        """The product of the shares that pass each level: unbiased, as the levels are fixed."""
        scores, chance = self._first_sample(), 1.0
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
        """Normal mixtures fitted to the tail, and refitted with their own draws until stable."""
        weights = np.full(arrived.shape[1], _EFFECTIVE_SAMPLE / arrived.shape[1])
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
            if worth.sum() > _EFFECTIVE_SAMPLE + 2 * self._misfit.dimensions**2:
                break
        return proposals

    def _fitted(self, arrived: Floats, weights: Floats) -> list[Mixture]:
        """Two proposals: a single normal, and a mixture with a normal for each row.

        The first suits a tail in which many rows fail a little, and the second one in which a
        single row fails badly.
        """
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
