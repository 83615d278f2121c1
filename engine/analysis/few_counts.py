"""Exact tests beside the normal one, where counts are small. They decide nothing."""

import numpy as np

from ..arrays import Floats
from ..hypothesis.matrices import is_pair
from ..stats.counts import proportions_of
from ..stats.inference import exact_counts as exact
from ..studies.evidence import Evidence

# A plan with a smaller group also gives the exact test's power.
_SMALL_GROUP = 30
# The tests go through every possible count.
_MOST_PEOPLE = 10**6


def exact_p(weights: Floats, bound: float, study: Evidence, sides: int) -> float | None:
    """Of the claim `weights · arcsines > bound`, if it has an exact test and a count is small."""
    if not (groups := _compared(weights, bound, study)) or study.sites:
        return None
    counts = (study.n * proportions_of(study.study))[groups]
    n, events = study.n[groups].round().astype(int).tolist(), counts.round().astype(int).tolist()
    # A typed proportion can leave the count open.
    if not np.allclose(counts, events, rtol=0, atol=1e-6) or max(n) > _MOST_PEOPLE:
        return None
    if len(groups) == 2:
        is_small = exact.has_small_expected_count(n, sum(events) / sum(n))
        return exact.fisher_p(events, n, sides) if is_small else None
    weight = float(weights[groups[0]])
    rate, count = _rate(bound / weight), events[0]
    if weight < 0:
        rate, count = 1 - rate, n[0] - count
    is_small = exact.has_small_expected_count(n, rate)
    return exact.binomial_p(count, n[0], rate, sides) if is_small else None


def exact_power(
    weights: Floats,
    bound: float,
    true: float,
    original: Evidence,
    sizes: list[int],
    alpha: float,
    sides: int,
) -> float | None:
    """If `weights · arcsines` is `true`, and the groups' average is the original's."""
    groups = _compared(weights, bound, original)
    n = [sizes[group] for group in groups]
    if not n or min(n) >= _SMALL_GROUP or max(n) ** 0.5 > _SMALL_GROUP:
        return None
    centre = original.study.centre
    rates = list(map(_rate, centre + weights * (true - weights @ centre) / (weights @ weights)))
    if len(groups) == 2:
        return exact.fisher_power(n, [rates[group] for group in groups], alpha, sides)
    weight = float(weights[groups[0]])
    rate, limit = rates[groups[0]], _rate(bound / weight)
    if weight < 0:
        rate, limit = 1 - rate, 1 - limit
    return exact.binomial_power(n[0], rate, limit, alpha, sides)


def _compared(weights: Floats, bound: float, study: Evidence) -> list[int]:
    """The one group that is held to a bound, or the higher and lower of two. Otherwise empty."""
    if study.study.adjustment is None:
        return []
    if np.count_nonzero(weights) == 1:
        return [int(np.abs(weights).argmax())]
    return [int(weights.argmax()), int(weights.argmin())] if is_pair(weights) and not bound else []


def _rate(arcsine: float) -> float:
    return float(np.sin(np.clip(arcsine, 0, np.pi) / 2) ** 2)
