"""The conclusion: does the check reject, does the new study show the claim, and is it smaller?

Crossing signal with consistency is the idea of LeBel, Vanpaemel, Cheung and Campbell (2019), and
requiring every key part is the intersection–union test (Berger, 1982).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Flags, Floats, Indices
from ...hypothesis.matrices import Rows
from ...verdicts import Conclusion, Line, Reference
from .effects import Batch, Effects
from .key_parts import KeyParts
from .t_tests import exceeds

# The lines of the rule in their order. The first that applies decides.
RULE: dict[Line, Conclusion] = {
    "rejected": "not_replicated",
    "outside_margin": "not_replicated",
    "negligible": "not_replicated",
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
    # For each test that applies, the same: whether the part falls short by it.
    short_of: dict[Reference, Flags]
    # A row for the overall contrast, if there is one.
    overall_shown: Flags
    # A row per equality, if the claim has nothing else and a margin is set.
    equivalent: Flags
    control_failed: bool

    @property
    def smaller(self) -> Flags:
        smaller: Flags = np.any(list(self.short_of.values()), axis=0)
        return smaller

    @property
    def line(self) -> Line:
        """Of the first study."""
        return list(RULE)[int(self.lines[0])]

    @property
    def conclusion(self) -> Conclusion:
        return self._concluded(self.line)

    def _concluded(self, line: Line) -> Conclusion:
        is_unfair = self.control_failed and RULE[line] == "not_replicated"
        return "undecided" if is_unfair else RULE[line]

    def shares(self) -> dict[Conclusion, float]:
        """How often each conclusion came."""
        counts = np.bincount(self.lines, minlength=len(RULE))
        shares = dict.fromkeys(RULE.values(), 0.0)
        for line, count in zip(RULE, counts.tolist(), strict=True):
            shares[self._concluded(line)] += count / len(self.lines)
        return shares


def apply_rule(key: KeyParts, new: Batch, rejects: Flags | bool) -> Rulings:
    """The rule, for one study or many. `rejects` is the answer of the prior predictive check."""
    claim, tail, margin = key.claim, key.standards.tail, key.standards.equivalence_margin
    shown = new.shows(key.parts, tail)
    signalled = new.shows(key.directions, tail / max(key.k, 1)) & key.signals[:, None]
    overall_shown = new.shows(key.overall, tail)

    effects = new.distances(key.directions)
    t, df = difference_test(key.effects, effects)
    short_of: dict[Reference, Flags] = {
        "original": exceeds(-t, df, np.zeros(1), difference_level(key))
    }
    for reference, (sizes, level) in fixed_references(key).items():
        short_of[reference] = effects.below(sizes, level)
    for flags in short_of.values():
        flags &= key.open_ended[:, None]
    smaller = np.any(list(short_of.values()), axis=(0, 1))
    negligible = short_of["smallest_effect"].all(axis=0) if "smallest_effect" in short_of else False

    equalities, equivalent = claim.select(claim.equality), shown[:0]
    outside: ArrayLike = False
    if margin is not None:
        sides = equalities, equalities.mirrored()
        outside = np.any([new.shows(x, key.standards.alpha / 2, -margin) for x in sides], (0, 1))
    if key.k:
        all_shown = shown.all(axis=0) & ~new.violates(claim.select(~claim.equality)).any(axis=0)
    elif margin is not None:
        equivalent = within_margin(claim, new, key.standards.alpha, margin)
        all_shown = equivalent.all(axis=0)
    else:
        all_shown = np.zeros(shown.shape[1], dtype=bool)

    applies: dict[Line, ArrayLike] = {
        "rejected": rejects,
        "outside_margin": outside,
        "negligible": negligible,
        "shown": all_shown & ~smaller,
        "shown_smaller": all_shown,
        "partly_shown": overall_shown.any(axis=0) | signalled.any(axis=0),
        "smaller": smaller,
        "open": True,
    }
    lines = np.argmax(np.broadcast_arrays(*(applies[line] for line in RULE)), axis=0)
    return Rulings(lines, shown, short_of, overall_shown, equivalent, key.standards.control_failed)


def difference_test(original: Effects, new: Effects) -> tuple[Floats, Floats]:
    """The t of the new size less the original's, and its df (Satterthwaite, 1946)."""
    variance = original.size_variance + new.size_variance
    share = original.size_variance / variance
    with np.errstate(divide="ignore"):
        df = 1 / (share**2 / original.size_df + (1 - share) ** 2 / new.size_df)
    return (new.size - original.size) / np.sqrt(variance), df


def difference_level(key: KeyParts) -> float:
    """α/2k, one-sided."""
    return key.standards.alpha / (2 * max(key.k, 1))


def fixed_references(key: KeyParts) -> dict[Reference, tuple[Floats, float]]:
    """The other sizes that a key part can fall short of, each with its one-sided level."""
    standards = key.standards
    references: dict[Reference, tuple[Floats, float]] = {}
    if key.original_showed:
        references["detectable"] = key.detectable, standards.alpha / key.k
    if standards.smallest_effect is not None and key.k:
        references["smallest_effect"] = np.full(key.k, standards.smallest_effect), standards.alpha
    return references


def within_margin(equalities: Rows, new: Batch, alpha: float, margin: float) -> Flags:
    """Two one-sided tests: the 1 − 2α interval lies within `margin` SDs of the bound."""
    return new.shows(equalities, alpha, margin) & new.shows(equalities.mirrored(), alpha, margin)
