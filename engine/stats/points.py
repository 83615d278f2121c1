"""Scrambled Sobol points as normal scores, and chi-square draws made from them."""

from functools import lru_cache
from threading import Lock

import numpy as np
from scipy.special import gammainccinv, ndtr, ndtri

from ..arrays import Floats

# Independent scramblings; their spread is the standard error.
SCRAMBLINGS = 32
_PER_SCRAMBLING = 512
BLOCK = SCRAMBLINGS * _PER_SCRAMBLING
MOST_BLOCKS = 2**21 // BLOCK

_KEPT_BYTES = 8 * 2**20
_BITS = 30
# No normal score from 30 bits lies further out than this.
_EXTREME = 6.25


class Points:
    """An endless sequence in blocks. A block has a row per dimension, scrambling by scrambling."""

    def __init__(self, dimensions: int, seed: int) -> None:
        from scipy.stats import qmc

        streams = np.random.default_rng([seed, dimensions]).spawn(SCRAMBLINGS)
        self._engines = [qmc.Sobol(dimensions, bits=_BITS, rng=stream) for stream in streams]
        self._kept: dict[int, Floats] = {}
        self._to_keep = max(2, _KEPT_BYTES // (8 * BLOCK * dimensions))
        self._next = 0
        self._lock = Lock()

    def block(self, index: int) -> Floats:
        with self._lock:
            if index in self._kept:
                return self._kept[index]
            if index != self._next:
                for engine in self._engines:
                    engine.reset()
                    if index:
                        engine.fast_forward(index * _PER_SCRAMBLING)
            self._next = index + 1
            uniform = np.concatenate([e.random(_PER_SCRAMBLING) for e in self._engines])
            scores: Floats = ndtri(np.ascontiguousarray(uniform.T) + 2.0 ** -(_BITS + 1))
            scores.flags.writeable = False
            if index < self._to_keep:
                self._kept[index] = scores
            return scores


@lru_cache(maxsize=12)
def points(dimensions: int, seed: int) -> Points:
    """Shared, because a search or a project asks for the same points again and again."""
    return Points(dimensions, seed)


def variance_ratios(df: float, scores: Floats) -> Floats:
    """χ²(df)/df at the given normal scores.

    Inverting the χ² CDF per point would cost more than everything else together. Its log
    quantile is nearly linear in the normal score, so a short table is enough.
    """
    table, slopes = _log_quantiles(df)
    position = (scores + _EXTREME) * (len(slopes) / (2 * _EXTREME))
    cell = position.astype(np.intp)
    ratios: Floats = np.exp(table.take(cell) + slopes.take(cell) * (position - cell))
    return ratios


@lru_cache(maxsize=1024)
def _log_quantiles(df: float) -> tuple[Floats, Floats]:
    scores = np.linspace(-_EXTREME, _EXTREME, 129 if df > 20 else 1025)
    table = np.log(gammainccinv(df / 2, ndtr(-scores)) / (df / 2))
    return table, np.diff(table)
