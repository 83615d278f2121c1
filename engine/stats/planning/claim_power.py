"""The power to show every key part of a claim, and the sample that gives it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import ceil, isfinite

import numpy as np
from scipy.special import ndtri, stdtr

from ...arrays import Floats
from ..inference.effects import Effect, Effects
from ..inference.key_parts import KeyParts
from ..inference.rule import difference_level, difference_test, fixed_references
from ..inference.t_tests import critical_t, t_cdf
from ..model import Design, Sizing
from ..numerics.integer_search import FINE, first_crossing
from ..numerics.quadrature import chance_above
from ..predictive.simulation import Claim
from .bases import TrueEffects, leads, truths
from .sampling_errors import SamplingErrors, typical

# Enough for a standard error near .001 in power, which is a third of a percent in n.
_DRAWS = 2**14
_TELESCOPE_FACTOR = 2.5


class ClaimPower:
    """The chance that a study shows every key part: exact for one, and simulated for several."""

    def __init__(self, key: KeyParts, seed: int) -> None:
        self.key, self._seed = key, seed
        self._last: tuple[Design, Effects] | None = None

    def at(self, design: Design, truth: TrueEffects) -> float:
        key, true_leads = self.key, design.attenuation * leads(self.key, truth, design)
        if key.k == 1 and not design.least_error:
            return self._exact(design, float(true_leads[0]), truth.uncertain)
        effects = self._without_effect(design)
        estimates = true_leads[:, None] + effects.estimate
        if truth.uncertain:
            # μ | σ is normal about the original's means, and σ² = s²·ν/χ²(ν).
            ratios = self._errors.original_sd_ratios(key.original.design.df)
            errors = self._errors.of_centres(design, with_original=True)
            estimates = true_leads[:, None] * ratios + key.parts.A @ errors
        shown = replace(effects, estimate=estimates).above(key.minimums, key.standards.tail)
        return float(shown.all(axis=0).mean())

    def smallest_n(self, sizing: Sizing, truth: TrueEffects, target: float) -> int | None:
        """The size of the smallest group; None if `max_n` does not reach the target."""
        if not truth.holds:
            return None

        @lru_cache
        def gap(n: int) -> float:
            return _surplus(self.at(sizing.design(sizing.sizes(n)), truth), target)

        within = 0 if self.key.k == 1 else FINE
        return first_crossing(gap, self._scan(sizing, truth, target), within)

    def _scan(self, sizing: Sizing, truth: TrueEffects, target: float) -> Iterator[int]:
        """Rising sizes, close from just below what the weakest part would need with a known σ."""
        key, largest = self.key, sizing.design(sizing.sizes(sizing.largest))
        effects = typical(key.original, largest).effects(key.parts)
        errors = np.where(key.parts.standardised, effects.size_se[:, 0], effects.se[:, 0])
        z = ndtri(target) - ndtri(key.standards.tail)
        ratio = float((z * errors / truth.margins).max())
        n = 0.9 * sizing.largest * min(ratio, 1) ** 2
        yield sizing.smallest
        while n < sizing.largest:
            n = max(n, sizing.smallest)
            yield int(n)
            n *= 1.6
        yield sizing.largest

    @cached_property
    def _errors(self) -> SamplingErrors:
        return SamplingErrors(Claim(self.key.claim, self.key.original, self._seed), _DRAWS)

    def _without_effect(self, design: Design) -> Effects:
        """Simulated studies, which the bases at one size share."""
        if self._last is None or self._last[0] is not design:
            self._last = design, self._errors.studies(design).effects(self.key.parts)
        return self._last[1]

    def _exact(self, design: Design, lead: float, uncertain: bool) -> float:
        """P(lead + error > needed · W), where W is the new study's SE over the true one."""
        key, original = self.key, self.key.original
        effect = typical(original, design).effects(key.parts).one(0)
        needed = _least_above(effect, float(key.minimums[0]), key.standards.tail)
        if not uncertain:
            return 1 - t_cdf(needed / effect.se, effect.df, lead / effect.se)
        # The original's error adds to the new one's, and its SD is uncertain in the same way.
        as_tested = replace(original.design, equal_variances=design.equal_variances)
        before = typical(original, as_tested).effects(key.parts).one(0)
        on_sds = np.array([[-lead], [needed]]) / np.hypot(effect.se, before.se)
        return float(chance_above(on_sds[0], on_sds[1], before.df, effect.df)[0])


def shown_above(key: KeyParts, design: Design) -> Floats:
    """How far each key part must lie beyond its raw bound, or a d's beyond 0, to be shown."""
    effects = typical(key.original, design).effects(key.parts)
    minimums = key.minimums.tolist()
    return np.array(
        [_least_above(effects.one(i), minimums[i], key.standards.tail) for i in range(key.k)]
    )


def _least_above(effect: Effect, size: float, tail: float) -> float:
    """The least estimate that is significantly above a size, at this effect's precision."""
    if isfinite(effect.people):
        return effect.se * critical_t(effect.df, tail, size / effect.size_se)
    return size * effect.unit + effect.se * critical_t(effect.df, tail)


def telescope_n(sizing: Sizing, original_total: float) -> int | None:
    """2.5 times the original's participants (Simonsohn, 2015), if `max_n` allows."""
    groups = float(sizing.allocation.sum()) if sizing.original_n is None else 1.0
    if layout := sizing.original.design.cells:
        groups /= layout.conditions
    n = max(ceil(_TELESCOPE_FACTOR * original_total / groups - 1e-9), sizing.smallest)
    return n if n <= sizing.largest else None


@dataclass(frozen=True, slots=True)
class DecidingSize:
    """The smallest group of a further study that would decide, with the target probability.

    Either is None when no size up to `max_n` will do.
    """

    # To show every key part, if the effects are three quarters of the original's.
    if_real: int | None
    # To find a key part smaller than the original's, if there is no effect.
    if_absent: int | None


def deciding_size(key: KeyParts, sizing: Sizing, target: float, seed: int) -> DecidingSize:
    """The sample that would settle an undecided result."""
    if not key.k:
        return DecidingSize(None, None)
    truth = truths(key, sizing.smallest_design)["three_quarters"]
    if_real = ClaimPower(key, seed).smallest_n(sizing, truth, target)

    @lru_cache
    def gap(n: int) -> float:
        # With no effect, an estimate over its SE is a central t. Any one smaller part is enough.
        design = sizing.design(sizing.sizes(n))
        effects = typical(key.original, design).effects(key.directions)
        chances = stdtr(effects.df[:, 0], smaller_below(key, design) / effects.se[:, 0])
        return _surplus(np.nan_to_num(chances).max(), target)

    sizes = np.geomspace(sizing.smallest, sizing.largest, 6).round().astype(int).tolist()
    return DecidingSize(if_real, first_crossing(gap, sizes, within=0))


def smaller_below(key: KeyParts, design: Design) -> Floats:
    """The distance from no effect below which each key part is smaller; NaN if it never is."""
    if not key.k:
        return np.zeros(0)
    before, effects = key.effects, typical(key.original, design).effects(key.directions)
    # The size y solves (y₀ − y)² = t²(v₀ + Σc²/n + y²/2N), or a·y² − 2y₀·y + c = 0.
    df = difference_test(before, replace(effects, estimate=0 * effects.estimate))[1]
    t = np.array([[critical_t(own, difference_level(key))] for own in df[:, 0].tolist()])
    a = 1 - t**2 / (2 * effects.people)
    c = before.size**2 - t**2 * (before.size_variance + effects.size_se**2)
    with np.errstate(invalid="ignore", divide="ignore"):
        below: Floats = (effects.unit * c / (before.size + np.sqrt(before.size**2 - a * c)))[:, 0]
    for sizes, level in fixed_references(key).values():
        limits = [-_least_above(effects.one(i), -sizes[i], level) for i in range(key.k)]
        below = np.fmax(below, limits)
    return np.where(key.open_ended, below, np.nan)


def _surplus(power: float, target: float) -> float:
    """In probits, in which power is nearly linear in √n. That shortens a search."""
    return float(ndtri(min(max(power, 1e-12), 1 - 1e-12)) - ndtri(target))
