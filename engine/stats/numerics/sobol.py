"""Scrambled Sobol points as normal scores, and chi-square draws made from them."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, inf, log2
from threading import Lock

import numpy as np
from scipy.special import gammainccinv, gammaincinv, ndtr, ndtri

from ... import progress
from ...arrays import Floats

# Independent scramblings; their spread is the standard error.
SCRAMBLINGS = 32
# Numbers of draws are powers of two, from FEWEST to MOST.
FEWEST = 2**12
MOST = 2**21

# Points are made, and draws are solved, this many per scrambling at a time.
_BLOCK = 512
_KEPT_BYTES = 16 * 2**20
# Analyses of about the same size share their points, and use the leading dimensions.
_DIMENSIONS = (4, 8, 12, 16, 24, 32, 48, 72, 96, 132, 192)
_BITS = 30
# A normal score lies further out than this once in 10¹⁶ draws.
_EXTREME = 8.203125
_CELLS = 5376


class Points:
    """SciPy's Sobol points in every scrambling, the same whatever was asked of them before."""

    def __init__(self, dimensions: int, seed: int) -> None:
        # The import takes longer than a whole analysis that simulates nothing.
        from scipy.stats.qmc import Sobol

        streams = np.random.default_rng([seed, dimensions]).spawn(SCRAMBLINGS)
        self._engines = [Sobol(dimensions, bits=_BITS, rng=stream) for stream in streams]
        # An engine keeps its place in the sequence, and threads share it.
        self._lock = Lock()
        self._kept: dict[int, Floats] = {}
        self._to_keep = max(2, _KEPT_BYTES // (8 * SCRAMBLINGS * _BLOCK * dimensions))

    def between(self, start: int, stop: int) -> Iterator[Floats]:
        """Draws `start` to `stop` in pieces, each with axes dimension, scrambling and point."""
        first, last = start // SCRAMBLINGS, stop // SCRAMBLINGS
        while first < last:
            index, offset = divmod(first, _BLOCK)
            piece = self._block(index)[:, :, offset : offset + last - first]
            first += piece.shape[2]
            yield piece

    def _block(self, index: int) -> Floats:
        if index in self._kept:
            return self._kept[index]
        start = index * _BLOCK
        scores = np.empty((self._engines[0].d, SCRAMBLINGS, _BLOCK))
        with self._lock:
            for scrambling, engine in enumerate(self._engines):
                if engine.num_generated > start:
                    engine.reset()
                if engine.num_generated < start:
                    engine.fast_forward(start - engine.num_generated)
                scores[:, scrambling] = engine.random(_BLOCK).T
        # The middle of each point's cell is never 0, whose score would be infinite.
        scores += 2.0 ** -(_BITS + 1)
        ndtri(scores, out=scores)
        scores.flags.writeable = False
        if index < self._to_keep:
            self._kept[index] = scores
        return scores


_shared = lru_cache(maxsize=7)(Points)


def normal_scores(dimensions: int, seed: int, start: int, stop: int) -> Iterator[Floats]:
    """Draws `start` to `stop`, in pieces with a row per dimension and the scramblings in turn."""
    # A search or a project asks for the same points many times.
    points = _shared(next(size for size in _DIMENSIONS if size >= dimensions), seed)
    for piece in points.between(start, stop):
        progress.tick(piece[0].size)
        yield piece[:dimensions].reshape(dimensions, -1)


def enough(draws: int, alpha: float) -> int:
    """The number of draws for a test at `alpha`, if `draws` suffice for α = .005.

    A smaller α needs more, so that as many draws lie beyond its critical value.
    """
    return min(draws << max(0, ceil(log2(0.005 / alpha))), MOST)


def variance_ratios(df: float, scores: Floats, power: float = 1) -> Floats:
    """χ²(df)/df at the given normal scores, to a `power`; 1 with no df or endless ones.

    Inverting the χ² CDF per point would cost more than everything else together, so it is looked
    up in cells of 0.003 in the score. That rounding changes the variance by a millionth.
    """
    if not 0 < df < inf:
        return np.ones_like(scores)
    cells = scores * (_CELLS / (2 * _EXTREME))
    cells += _CELLS / 2
    return _quantiles(df, power).take(cells.astype(np.intp), mode="clip")


@lru_cache(maxsize=1024)
def _quantiles(df: float, power: float) -> Floats:
    """The quantiles of (χ²(df)/df)^power at the middle of each cell of normal scores.

    They are interpolated in logs, in which they are nearly linear in the score.
    """
    nodes = np.linspace(0, _EXTREME, 85 if df > 20 else 673)
    tails = ndtr(-nodes)
    halves = gammaincinv(df / 2, tails[:0:-1]), gammainccinv(df / 2, tails)
    exact = power * np.log(np.concatenate(halves) / (df / 2))
    middles = (np.arange(_CELLS) + 0.5) * (2 * _EXTREME / _CELLS) - _EXTREME
    quantiles: Floats = np.exp(np.interp(middles, np.concatenate([-nodes[:0:-1], nodes]), exact))
    return quantiles
