"""The conclusion: does the check reject, does the new study show the claim, and is it smaller?

Crossing signal with consistency is the idea of LeBel, Vanpaemel, Cheung and Campbell (2019), and
requiring every key part is the intersection–union test (Berger, 1982).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Flags, Indices
from ...hypothesis.matrices import Rows
from ...verdicts import Conclusion, Line
from ..model import Study
from .key_parts import KeyParts
from .t_tests import Batch, Intervals, Observed

# The lines of the rule in their order. The first that applies decides.
RULE: dict[Line, Conclusion] = {
    "rejected": "not_replicated",
    "shown": "replicated",
    "shown_smaller": "replicated_smaller",
    "partly_shown": "partly_replicated",
    "smaller": "not_replicated",
    "open": "undecided",
}


@dataclass(frozen=True, eq=False)
class Rulings:
    """The rule applied to a batch. The last axis of each array is the study."""

    # The position in RULE of the line that decided.
    lines: Indices
    # A row per key part.
    shown: Flags
    smaller: Flags
    # A row for the overall contrast, if there is one.
    overall_shown: Flags
    # A row per equality, if the claim has nothing else and a margin is set.
    equivalent: Flags

    def shares(self) -> dict[Conclusion, float]:
        """How often each conclusion came."""
        counts = np.bincount(self.lines, minlength=len(RULE))
        shares = dict.fromkeys(RULE.values(), 0.0)
        for conclusion, count in zip(RULE.values(), counts.tolist(), strict=True):
            shares[conclusion] += count / len(self.lines)
        return shares


def apply_rule(
    key: KeyParts, new: Batch, rejects: Flags | bool, equivalence_margin: float | None = None
) -> Rulings:
    """The rule, for one study or many. `rejects` is the answer of the prior predictive check."""
    claim, alpha = key.claim, key.alpha
    shown = new.shows(key.parts, alpha)
    signalled = new.shows(key.directions, alpha / max(key.k, 1)) & key.signals[:, None]
    overall_shown = new.shows(key.overall, alpha)

    # Smaller: (y_original − y)/√(v_original + v) > z(1 − α/2k).
    y, variances = new.effects(key.directions)
    z = (key.effects[:, None] - y) / np.sqrt(key.variances[:, None] + variances)
    smaller = (z > key.critical_shortfalls(new.design)[:, None]) & key.open_ended[:, None]

    equivalent = shown[:0]
    if key.k:
        violated = new.violates(claim.select(~claim.equality)).any(axis=0)
        all_shown = shown.all(axis=0) & ~violated
    elif equivalence_margin is not None:
        equivalent = within_margin(claim, new, alpha, equivalence_margin)
        all_shown = equivalent.all(axis=0)
    else:
        all_shown = np.zeros(shown.shape[1], dtype=bool)

    applies: dict[Line, ArrayLike] = {
        "rejected": rejects,
        "shown": all_shown & ~smaller.any(axis=0),
        "shown_smaller": all_shown,
        "partly_shown": overall_shown.any(axis=0) | signalled.any(axis=0),
        "smaller": smaller.any(axis=0),
        "open": True,
    }
    lines = np.argmax(np.broadcast_arrays(*(applies[line] for line in RULE)), axis=0)
    return Rulings(lines, shown, smaller, overall_shown, equivalent)


def within_margin(equalities: Rows, new: Batch, alpha: float, margin: float) -> Flags:
    """Two one-sided tests: the 1 − 2α interval lies within `margin` pooled SDs of the bound."""
    above = new.shows(equalities, 2 * alpha, margin)
    return above & new.shows(equalities.mirrored(), 2 * alpha, margin)


@dataclass(frozen=True, slots=True)
class PartRuling:
    """One key part in the new study."""

    shown: bool
    smaller: bool


@dataclass(frozen=True, slots=True)
class Ruling:
    """The conclusion for one study, and what it rests on."""

    line: Line
    # One per key part. `KeyParts.origins` leads here from a row of the claim.
    parts: tuple[PartRuling, ...]
    # None when the claim has no overall contrast.
    overall_shown: bool | None
    # One per row for a claim of equalities alone that has a margin; otherwise empty.
    equivalent: tuple[bool, ...]

    @property
    def conclusion(self) -> Conclusion:
        return RULE[self.line]


def conclude(
    key: KeyParts,
    new: Study,
    rejects: bool,
    equivalence_margin: float | None = None,
    intervals: Intervals | None = None,
) -> Ruling:
    """The conclusion for a real study. `intervals` replaces its own test of what is shown."""
    found = apply_rule(key, Observed.of(new, intervals), rejects, equivalence_margin)
    answers = np.hstack([found.shown, found.smaller]).tolist()
    return Ruling(
        line=list(RULE)[int(found.lines[0])],
        parts=tuple(PartRuling(*part) for part in answers),
        overall_shown=next(iter(found.overall_shown[:, 0].tolist()), None),
        equivalent=tuple(found.equivalent[:, 0].tolist()),
    )
