"""The power to show every key part of a claim, and the sample that gives it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil, exp, isfinite

import numpy as np
from scipy.special import ndtr, ndtri, stdtr

from ...arrays import Floats
from ..inference.key_parts import KeyParts
from ..inference.t_tests import Batch, critical_t, df_of_test
from ..model import Design, Sizing
from ..numerics.integer_search import first_crossing
from ..numerics.noncentral import log_cdf
from ..numerics.quadrature import chance_above
from ..predictive.simulation import Claim
from .bases import Truth, leads, truths
from .sampling_errors import Chance, typical

# Enough for a standard error near .001 in power, which is a third of a percent in n.
_DRAWS = 2**14
_TELESCOPE_FACTOR = 2.5


class ShowingPower:
    """The chance that a study shows every key part: exact for one, and simulated for several."""

    def __init__(self, key: KeyParts, seed: int) -> None:
        self.key, self._seed = key, seed
        self._last: tuple[Design, tuple[Floats, Floats]] | None = None

    def at(self, design: Design, truth: Truth) -> float:
        true_leads = leads(self.key, truth)
        if self.key.k == 1:
            return self._exact(design, float(true_leads[0]), truth.uncertain)
        needed, errors = self._hurdles(design)
        centres = true_leads[:, None]
        if truth.uncertain:
            # μ | σ is normal about the original's means, and σ² = s²·ν/χ²(ν).
            before = self.key.original.design
            centres = centres * self._chance.original_sd_ratios(before.df)
            errors = self.key.parts.A @ self._chance.errors(before.covariance + design.covariance)
        return float((centres + errors > needed).all(axis=0).mean())

    def smallest_n(self, sizing: Sizing, truth: Truth, target: float) -> int | None:
        """The size of the smallest group; None if `max_n` does not reach the target."""
        if not truth.holds:
            return None

        @lru_cache
        def gap(n: int) -> float:
            # The probit of power is nearly linear in √n, which shortens the search.
            power = self.at(sizing.design(sizing.sizes(n)), truth)
            return float(ndtri(np.clip(power, 1e-12, 1 - 1e-12)) - ndtri(target))

        if self.key.k == 1:
            return _least(sizing, lambda n: gap(n) >= 0)
        return first_crossing(gap, self._scan(sizing, truth, target))

    def _scan(self, sizing: Sizing, truth: Truth, target: float) -> Iterator[int]:
        """Rising sizes, close from just below what the weakest part would need with a known σ."""
        largest = sizing.design(sizing.sizes(sizing.largest))
        z = critical_t(np.inf, self.key.alpha) + ndtri(target)
        ratio = float((z * largest.spread(self.key.parts.A) / truth.margins).max())
        n = 0.9 * sizing.largest * min(ratio, 1) ** 2
        yield sizing.smallest
        while n < sizing.largest:
            n = max(n, sizing.smallest)
            yield int(n)
            n *= 1.6
        yield sizing.largest

    @cached_property
    def _chance(self) -> Chance:
        return Chance(Claim(self.key.claim, self.key.original, self._seed), _DRAWS)

    def _hurdles(self, design: Design) -> tuple[Floats, Floats]:
        """The bases at one size share their simulated studies."""
        if self._last is None or self._last[0] is not design:
            self._last = design, self._simulate(design)
        return self._last[1]

    def _simulate(self, design: Design) -> tuple[Floats, Floats]:
        """What each part needs in each study, and the error of its contrast there."""
        batch = Batch(design, self._chance.errors(design.covariance), self._chance.sds(design))
        return batch.needed(self.key.parts, self.key.alpha), self.key.parts.A @ batch.centres

    def _exact(self, design: Design, lead: float, uncertain: bool) -> float:
        """P(lead + error > needed · W), where W is the new study's SD over the true one."""
        part, original = self.key.parts, self.key.original
        expected = typical(original, design, original.centre[:, None])
        needed = float(expected.needed(part, self.key.alpha)[0, 0]) / original.scale
        spread = float(design.spread(part.A)[0])
        df, original_df = (
            df_of_test(part.A[0], part.standardised[0], d) for d in (design, original.design)
        )
        if not uncertain and isfinite(df):
            return 1 - exp(log_cdf(needed / spread, df, lead / spread))
        if not uncertain:
            return float(ndtr((lead - needed) / spread))
        # The original's error adds to the new one's, and its SD is uncertain in the same way.
        spread = float(np.hypot(spread, original.design.spread(part.A)[0]))
        on_sds = np.array([[-lead], [needed]]) / spread
        return float(chance_above(on_sds[0], on_sds[1], original_df, df)[0])


def telescope_n(sizing: Sizing, original_total: float) -> int | None:
    """2.5 times the original's participants (Simonsohn, 2015), if `max_n` allows."""
    groups = float(sizing.allocation.sum()) if sizing.original_n is None else 1.0
    if sharing := sizing.original.design.sharing:
        groups /= sharing.conditions
    n = max(ceil(_TELESCOPE_FACTOR * original_total / groups - 1e-9), sizing.smallest)
    return n if n <= sizing.largest else None


@dataclass(frozen=True, slots=True)
class Deciding:
    """The smallest group of a further study that would decide, with the target probability.

    Either is None when no size up to `max_n` will do.
    """

    # To show every key part, if the effects are three quarters of the original's.
    if_real: int | None
    # To find a key part smaller than the original's, if there is no effect.
    if_absent: int | None


def deciding_size(key: KeyParts, sizing: Sizing, target: float, seed: int) -> Deciding:
    """The sample that would settle an undecided result."""
    if not key.k:
        return Deciding(None, None)
    if_real = ShowingPower(key, seed).smallest_n(sizing, truths(key)["three_quarters"], target)

    def refutes(n: int) -> bool:
        # With no effect, y/√(Σc²/n) is a central t. Any one part that is smaller is enough.
        design = sizing.design(sizing.sizes(n))
        chances = stdtr(design.df, smaller_below(key, design) / key.spreads(design))
        return bool((chances >= target).any())

    return Deciding(if_real, _least(sizing, refutes))


def smaller_below(key: KeyParts, design: Design) -> Floats:
    """The y below which each key part is smaller in a study of this design; NaN if never."""
    # y solves (y₀ − y)² = z²(v₀ + Σc²/n + y²/2N), or a·y² − 2y₀·y + c = 0.
    z2 = key.critical_shortfalls(design) ** 2
    variances = key.variances + key.spreads(design) ** 2
    a = np.ones(key.k)
    if design.has_groups:
        a -= z2 / (2 * design.total)
    c = key.effects**2 - z2 * variances
    discriminant = np.where(key.open_ended, key.effects**2 - a * c, np.nan)
    with np.errstate(invalid="ignore", divide="ignore"):
        below: Floats = c / (key.effects + np.sqrt(discriminant))
    return below


def _least(sizing: Sizing, enough: Callable[[int], bool]) -> int | None:
    sizes = range(sizing.smallest, sizing.largest + 1)
    index = bisect_left(sizes, True, key=enough)
    return sizes[index] if index < len(sizes) else None
