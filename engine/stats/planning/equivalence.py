"""The power to show a claim of equalities alone within a margin, and the sample that gives it."""

from functools import lru_cache

import numpy as np

from ..inference.key_parts import KeyParts
from ..inference.rule import within_margin
from ..model import Design, Sizing
from ..numerics.integer_search import first_crossing
from ..predictive.alternative import projected
from ..predictive.simulation import Claim
from .sampling_errors import SamplingErrors

# Enough for a standard error near .001 in power.
_DRAWS = 2**14


class EquivalencePower:
    """The chance that every equality passes its two one-sided tests, if all hold exactly."""

    def __init__(self, key: KeyParts, margin: float, seed: int) -> None:
        self._key, self._margin = key, margin
        self._errors = SamplingErrors(Claim(key.claim, key.original, seed), _DRAWS)
        self._centre = projected(key.claim, key.original, key.original.scale)

    def at(self, design: Design) -> float:
        if self._centre is None:
            return 0.0
        key, batch = self._key, self._errors.studies(design, self._centre)
        shown = within_margin(key.claim, batch, key.standards.alpha, self._margin)
        return float(shown.all(axis=0).mean())

    def smallest_n(self, sizing: Sizing, target: float) -> int | None:
        """The size of the smallest group; None if `max_n` does not reach the target."""

        @lru_cache
        def gap(n: int) -> float:
            return self.at(sizing.design(sizing.sizes(n))) - target

        grid = np.geomspace(sizing.smallest, sizing.largest, 12).round()
        return first_crossing(gap, map(int, grid))
