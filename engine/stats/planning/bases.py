"""The bases of a sample size: what each assumes about the true effects."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Floats
from ..inference.key_parts import KeyParts
from ..inference.t_tests import Observed, Pair, critical_t, noncentral_limit
from ..model import Study
from .sampling_errors import true_sds

# The bases that size a study to show the claim.
Assumption = Literal[
    "original", "three_quarters", "half", "safeguard", "predictive", "smallest_effect"
]

_SHARES: dict[Assumption, float] = {"original": 1.0, "three_quarters": 0.75, "half": 0.5}
# The safeguard is a one-sided 80% lower limit (Perugini, Gallucci & Costantini, 2014).
_SAFEGUARD_TAIL = 0.2


@dataclass(frozen=True, eq=False)
class Truth:
    """The true margin of each key part: its distance from its bound, in units of σ or as a d."""

    margins: Floats
    # True when the margins are only the centre of the original's posterior.
    uncertain: bool = False

    @property
    def holds(self) -> bool:
        """Whether every key part is true, without which no sample is large enough."""
        return bool((self.margins > 0).all())


def truths(key: KeyParts, smallest_effect: float | None = None) -> dict[Assumption, Truth]:
    """Each basis that applies. `smallest_effect` is in SDs, or on the scale of an estimate."""
    if not key.k:
        return {}
    parts, original = key.parts, key.original
    unit = np.where(parts.standardised, original.pair_sds(parts.A), original.scale)
    margins = np.where(original.ties(parts), 0.0, original.slack(parts)) / unit
    found = {basis: Truth(share * margins) for basis, share in _SHARES.items()}
    found["safeguard"] = Truth(np.array([_lower_limit(key, i) for i in range(key.k)]))
    found["predictive"] = Truth(margins, uncertain=True)
    if smallest_effect is not None and key.signals.any():
        # The effect counts from no effect, so a minimum that must be shown comes off it.
        minimum = (parts.b - key.directions.b) / np.where(parts.standardised, 1, original.scale)
        assumed = smallest_effect * original.design.units(parts.A) - minimum
        found["smallest_effect"] = Truth(np.where(key.signals, assumed, margins))
    return found


def leads(key: KeyParts, truth: Truth) -> Floats:
    """How far each true contrast lies beyond its raw bound, or a d's beyond 0, in units of σ."""
    parts, design = key.parts, key.original.design
    population = Study(key.original.centre, design, true_sds(key.original))
    as_d = (parts.b + truth.margins) * population.pair_sds(parts.A)
    return np.where(parts.standardised, as_d, truth.margins)


def _lower_limit(key: KeyParts, part: int) -> float:
    original, row = key.original, key.parts.select([part])
    if row.standardised[0]:
        pair = Pair.of(row.A[0], Observed.of(original))
        t = float(row.A[0] @ original.centre / pair.errors[0])
        return _lower_noncentrality(t, pair.df) * pair.d_per_t - float(row.b[0])
    spread, df = float(original.design.spread(row.A)[0]), original.design.df
    t = float(original.slack(row)[0]) / (original.scale * spread)
    if original.design.has_groups:
        return _lower_noncentrality(t, df) * spread
    return (t - critical_t(df, 2 * _SAFEGUARD_TAIL)) * spread


def _lower_noncentrality(t: float, df: float) -> float:
    return -noncentral_limit(-t, df, 2 * _SAFEGUARD_TAIL)
