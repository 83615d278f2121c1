"""Fisher's exact test and the exact binomial test, with their power.

One-sided, each tests whether the first proportion is the higher. Two-sided, it adds up the outcomes
that are no likelier than the observed one, as R's fisher.test and binom.test do.
"""

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from ...arrays import Floats

# Cochran's (1954) rule: with a smaller expected count, the normal approximation is in doubt.
_FEWEST_EXPECTED = 5
# Chances that differ by less than this share are ties.
_TIE = 1e-7


def has_small_expected_count(n: list[int], rate: float) -> bool:
    """`rate` is the proportion of events under the null hypothesis."""
    return min(n) * min(rate, 1 - rate) < _FEWEST_EXPECTED


def fisher_p(events: list[int], n: list[int], sides: int) -> float:
    """Of two groups.

    >>> round(fisher_p([3, 1], [4, 4], 1), 4)  # Fisher's lady tasting tea: 17/70
    0.2429
    """
    first, chances = _given_the_total(n, sum(events))
    return _p_value(chances, events[0] - int(first[0]), sides)


def binomial_p(events: int, n: int, bound: float, sides: int) -> float:
    """Of one group, against the proportion `bound`."""
    return _p_value(_binomial(n, bound), events, sides)


def fisher_power(n: list[int], rates: list[float], alpha: float, sides: int) -> float:
    """The chance that the first group is significantly the higher."""
    of_first, of_second = map(_binomial, n, rates)
    power = 0.0
    for total in range(sum(n) + 1):
        first, chances = _given_the_total(n, total)
        shown = _significant(chances, alpha, sides) & (first * sum(n) > total * n[0])
        power += float(of_first[first[shown]] @ of_second[total - first[shown]])
    return power


def binomial_power(n: int, rate: float, bound: float, alpha: float, sides: int) -> float:
    """The chance that the proportion is significantly above `bound`."""
    shown = _significant(_binomial(n, bound), alpha, sides) & (np.arange(n + 1) > n * bound)
    return float(_binomial(n, rate)[shown].sum())


def _log_choices(n: int, k: np.ndarray) -> Floats:
    logs: Floats = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return logs


def _binomial(n: int, rate: float) -> Floats:
    k = np.arange(n + 1)
    chances: Floats = np.exp(_log_choices(n, k) + xlogy(k, rate) + xlog1py(n - k, -rate))
    return chances


def _given_the_total(n: list[int], total: int) -> tuple[np.ndarray, Floats]:
    """The counts that the first group can have, and their hypergeometric chances."""
    first = np.arange(max(0, total - n[1]), min(n[0], total) + 1)
    logs = _log_choices(n[0], first) + _log_choices(n[1], total - first)
    chances = np.exp(logs - logs.max())
    return first, chances / chances.sum()


def _p_value(chances: Floats, observed: int, sides: int) -> float:
    extreme = (
        chances[observed:] if sides == 1 else chances[chances <= chances[observed] * (1 + _TIE)]
    )
    return min(float(extreme.sum()), 1.0)


def _significant(chances: Floats, alpha: float, sides: int) -> np.ndarray:
    return np.array([_p_value(chances, count, sides) < alpha for count in range(len(chances))])
