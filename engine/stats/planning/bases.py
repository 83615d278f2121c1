"""The bases of a sample size: what each assumes about the true effects."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Floats
from ..inference.effects import Observed
from ..inference.key_parts import KeyParts
from ..model import Design
from .sampling_errors import typical

# The bases that size a study to show the claim.
Assumption = Literal[
    "original", "three_quarters", "half", "safeguard", "predictive", "smallest_effect"
]

_SHARES: dict[Assumption, float] = {"original": 1.0, "three_quarters": 0.75, "half": 0.5}
# The safeguard is a one-sided 80% lower limit (Perugini, Gallucci & Costantini, 2014).
_SAFEGUARD_TAIL = 0.2


@dataclass(frozen=True, eq=False)
class TrueEffects:
    """The true margin of each key part: its distance from its bound, in raw units or as a d."""

    margins: Floats
    # True when the margins are only the centre of the original's posterior.
    uncertain: bool = False

    @property
    def holds(self) -> bool:
        """Whether every key part is true, without which no sample is large enough."""
        return bool((self.margins > 0).all())


def truths(key: KeyParts, design: Design) -> dict[Assumption, TrueEffects]:
    """Each basis that applies to studies that are tested as `design` is."""
    if not key.k:
        return {}
    parts, original = key.parts, key.original
    effects = Observed.of(original).distances(parts)
    units = np.where(parts.standardised, effects.unit[:, 0], 1.0)
    observed = (effects.estimate - effects.correction)[:, 0]
    margins = np.where(original.ties(parts), 0.0, observed) / units
    assumed = {basis: TrueEffects(share * margins) for basis, share in _SHARES.items()}
    assumed["safeguard"] = TrueEffects(np.array([_lower_limit(key, part) for part in range(key.k)]))
    assumed["predictive"] = TrueEffects(margins, uncertain=True)
    if (smallest := key.standards.smallest_effect) is not None and key.signals.any():
        unit = np.where(parts.standardised, 1.0, true_units(key, design))
        # The effect counts from no effect, so a minimum that must be shown comes off it.
        beyond_minimum = smallest * unit - (parts.b - key.directions.b)
        assumed["smallest_effect"] = TrueEffects(np.where(key.signals, beyond_minimum, margins))
    return assumed


def true_units(key: KeyParts, design: Design) -> Floats:
    """The unit of each key part in the population that a plan assumes."""
    return typical(key.original, design).effects(key.parts).unit[:, 0]


def leads(key: KeyParts, truth: TrueEffects, design: Design) -> Floats:
    """How far each true contrast lies beyond its raw bound, or a d's beyond 0, in raw units."""
    parts = key.parts
    if not parts.standardised.any():
        return truth.margins
    as_d = (parts.b + truth.margins) * true_units(key, design)
    return np.where(parts.standardised, as_d, truth.margins)


def _lower_limit(key: KeyParts, part: int) -> float:
    row = key.parts.select([part])
    effect = Observed.of(key.original).effects(row).beyond(row.bounds(0.0)).one(0)
    low = effect.size_interval(2 * _SAFEGUARD_TAIL).low
    return low - float(row.b[0]) if row.standardised[0] else low * effect.unit
