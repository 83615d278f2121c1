"""The designs of random sites that each give the log odds ratio of two groups' counts."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import ceil, sqrt

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import expit, gammaln, softmax

from ...arrays import Floats, Indices
from ..model import Design
from .site_sizing import SiteSizing

# Standard normal scores of a site's true effect, and their weights.
_SCORES, _WEIGHTS = hermegauss(7)
# Counts are summed over this many SDs on either side, in steps of half an SD if that is feasible.
_REACH, _MOST_STEPS = 6, 400


@dataclass(frozen=True, eq=False, kw_only=True)
class OddsSizing(SiteSizing):
    """Sizes are those of the groups, and a design is that of the one log odds ratio."""

    # The positions of the group that is claimed to be higher and of the other, and their log odds
    # in the original.
    pair: Indices
    log_odds: Floats

    def design(self, sizes: list[int]) -> Design:
        """From every table of counts that a site may give, at the original's rates.

        Its weight is w = 1/(v + τ²), and the pooled effect tends to E(wy)/E(w), with the variance
        1/(k·E(w)). A large y has a large v, so with few events that falls short of the true effect.
        """
        sites = self.sites(min(sizes))
        n = [ceil(sizes[group] / sites) for group in self.pair]
        shifts = self.tau * _SCORES / 2
        a, of_a = _binomials(n[0], self.log_odds[0] + shifts)
        b, of_b = _binomials(n[1], self.log_odds[1] - shifts)
        chances = (of_a.T * _WEIGHTS / _WEIGHTS.sum()) @ of_b
        cells = np.array(np.broadcast_arrays(a[:, None], n[0] - a[:, None], b, n[1] - b))
        cells += ~cells.all(axis=0) / 2
        y, v = np.log(cells[0] * cells[3] / (cells[1] * cells[2])), (1 / cells).sum(axis=0)

        weights = chances / (v + self.tau**2)
        within, total = 1 / (chances / v).sum(), 1 / weights.sum()
        true = float(self.log_odds[0] - self.log_odds[1])
        share = float((weights * y).sum() * total / true) if abs(true) > 1e-6 else 1.0
        site = Design.of_estimates([[within]])
        design = site.with_random_effects(np.array([[total / sites]]), sites - 1)
        return replace(design, least_error=sqrt(within / total), attenuation=min(max(share, 0), 1))


def _binomials(n: int, log_odds: Floats) -> tuple[Floats, Floats]:
    """The likely numbers of events among `n`, and a row of their chances for each log odds."""
    rates = expit(log_odds)
    sds = np.sqrt(n * rates * (1 - rates))
    reach = _REACH * (sds + 1)
    low, high = max((n * rates - reach).min(), 0), min((n * rates + reach).max(), n)
    step = max(sds.min() // 2, (high - low) // _MOST_STEPS, 1)
    events = np.arange(low // 1, high + 0.5, step)
    ways = -gammaln(events + 1) - gammaln(n - events + 1)
    return events, softmax(ways + np.outer(log_odds, events), axis=1)
