"""How scores are spread, in bins too coarse to show any one of them."""

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from ..arrays import Floats

# No bin holds fewer people than this, unless it holds none.
FEWEST = 3
_MOST_BINS = 24


@dataclass(frozen=True, slots=True)
class Bins:
    """The people between each two `edges`. The first and last bins hold all beyond them too."""

    edges: tuple[float, ...]
    counts: tuple[int, ...]


def binned(groups: dict[str, Floats]) -> dict[str, Bins]:
    """Each group that is large enough to have a shape, on one grid."""
    groups = {name: scores for name, scores in groups.items() if len(scores) >= 2 * FEWEST}
    if not groups:
        return {}
    grid = _grid(np.concatenate(list(groups.values())), len(groups))
    return {name: _merged(grid, scores) for name, scores in groups.items()}


def _grid(scores: Floats, groups: int) -> Floats:
    """Round edges that reach no further than several people do."""
    ranks = [FEWEST - 1, len(scores) - FEWEST]
    low, high = np.partition(scores, ranks)[ranks].tolist()
    if high - low < _MOST_BINS and (scores == scores.round()).all():
        return np.arange(low - 0.5, high + 1)
    # Rice's rule, 2∛n, for the number of bins.
    bins = min(2 * (len(scores) / groups) ** (1 / 3), _MOST_BINS)
    rough = ((high - low) or abs(high) or 1) / bins
    power = 10.0 ** floor(log10(rough))
    width = power * min((1, 2, 2.5, 5, 10), key=lambda step: abs(log10(step * power / rough)))
    first = floor(low / width)
    edges = width * np.arange(first, max(ceil(high / width), first + 1) + 1)
    return edges.round(2 - floor(log10(width)))


def _merged(grid: Floats, scores: Floats) -> Bins:
    """A bin with too few joins its neighbours, the empty ones included, until they have enough."""
    per_bin = np.bincount(np.searchsorted(grid[1:-1], scores, "right"), minlength=len(grid) - 1)
    edges, counts = [float(grid[0])], list[int]()
    for edge, count in zip(grid[1:].tolist(), per_bin.tolist(), strict=True):
        last = counts[-1] if counts else FEWEST
        if 0 < last < FEWEST or (last == 0 and count < FEWEST):
            edges[-1], counts[-1] = edge, last + count
        else:
            edges.append(edge)
            counts.append(count)
    while 0 < counts[-1] < FEWEST:
        del edges[-2]
        counts[-2:] = [sum(counts[-2:])]
    return Bins(tuple(edges), tuple(counts))
