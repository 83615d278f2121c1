"""The key parts of a claim: what the original showed, and so what a replication has to show."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Flags, Floats
from ...hypothesis.matrices import Rows, settled
from ..model import Study
from .effects import Effects, Observed
from .t_tests import detectable_noncentrality


@dataclass(frozen=True, slots=True)
class Standards:
    """What the author set for the conclusion."""

    alpha: float
    # Both in the unit of an effect's `size`.
    equivalence_margin: float | None = None
    smallest_effect: float | None = None
    sides: int = 2
    # If so the claim had no fair test, and is undecided where it would be not replicated.
    control_failed: bool = False
    # What `alpha` was before a correction for several hypotheses, if there is one.
    uncorrected_alpha: float | None = None

    @property
    def tail(self) -> float:
        """The level of the one-sided test by which the new study shows a part."""
        return self.alpha / self.sides

    @property
    def original_tail(self) -> float:
        """The same for the original, which owes nothing to the new study's sides or correction."""
        return (self.uncorrected_alpha or self.alpha) / 2


@dataclass(frozen=True, slots=True)
class Origin:
    """The key part that a row of the claim gave. Rows that say the same give one part."""

    part: int
    # True when the original did not show the row's minimum, so only its direction is asked for.
    is_direction: bool


@dataclass(frozen=True, eq=False)
class KeyParts:
    """A claim as the conclusion reads it. Unless noted, there is an entry per key part."""

    original: Study
    # The whole claim, its rows' directions, and where each row went; None if it is no key part.
    claim: Rows
    claim_directions: Rows
    origins: tuple[Origin | None, ...]
    standards: Standards
    # False when the original showed nothing, so that the key parts are all the directions.
    original_showed: bool
    # What "no effect" means, as equalities: each difference at zero, each mean at its bound.
    nil: Rows

    parts: Rows
    directions: Rows
    # Whether the direction speaks of an effect. An upper limit holds with no effect at all, and
    # one side of a range of means holds wherever they lie, so neither is a sign of replication.
    signals: Flags
    # False for ranges and upper limits, which have no overall contrast and are never smaller.
    open_ended: Flags
    # The original's effect for each direction, from where there is none.
    effects: Effects

    @property
    def k(self) -> int:
        return len(self.parts.A)

    @property
    def minimums(self) -> Floats:
        """Each part's bound on d, and 0 for one in raw units."""
        return np.where(self.parts.standardised, self.parts.b, 0.0)

    @cached_property
    def detectable(self) -> Floats:
        """The size of each part for which the original had a power of one third."""
        tail = self.standards.original_tail
        shifts = [detectable_noncentrality(df, tail) for df in self.effects.df[:, 0].tolist()]
        sizes: Floats = shifts * self.effects.size_se[:, 0]
        return sizes

    @cached_property
    def overall(self) -> Rows:
        """The average of the directions: one row, or none."""
        parts = self.directions.select(self.open_ended)
        if len(parts.A) <= 1:
            return parts
        shares = 1 / parts.multiples / len(parts.A)
        weights = shares @ parts.A
        weights[np.abs(weights) < 1e-12] = 0.0
        no, bound = np.array([False]), np.array([shares @ parts.b])
        overall = Rows(parts.groups, weights[None], bound, no, no, np.ones(1))
        return overall.select(np.array([weights.any()]))


def key_parts(
    rows: Rows, observed: Observed, standards: Standards, from_zero: bool = False
) -> KeyParts:
    """Each inequality that the original showed, or else its direction; or else all directions.

    `from_zero` says that a group's mean is itself an effect, as a published d_z is.
    """
    original = observed.study
    # Zero means "no effect" for a d, a correlation, an estimate and a difference of means.
    is_effect = ~rows.levels | from_zero | (not original.design.has_groups)
    is_minimum = is_effect & (rows.b > 0) & ~rows.equality
    is_upper_limit = is_effect & (rows.b < 0)
    directions = replace(rows, b=np.where(is_minimum, 0.0, rows.b))

    row_shown = observed.shows(rows, standards.original_tail)[:, 0] & ~rows.equality
    is_key = observed.shows(directions, standards.original_tail)[:, 0] & ~rows.equality
    original_showed = bool(is_key.any())
    if not original_showed:
        is_key = ~rows.equality
    asked = replace(rows, b=np.where(row_shown, rows.b, directions.b))

    same = _first_alike(asked, is_key)
    kept = sorted(set(same.values()))
    origins: list[Origin | None] = [None] * len(rows.A)
    for row, first in same.items():
        origins[row] = Origin(kept.index(first), bool(is_minimum[row] and not row_shown[row]))

    in_range = _opposed(rows)
    nil = replace(rows, b=np.where(is_effect, 0.0, rows.b))
    kept_directions = directions.select(kept)
    return KeyParts(
        original=original,
        claim=rows,
        claim_directions=directions,
        origins=tuple(origins),
        standards=standards,
        original_showed=original_showed,
        nil=nil.select(is_effect | ~(in_range | rows.equality)).as_equalities(),
        parts=asked.select(kept),
        directions=kept_directions,
        signals=(~is_upper_limit & (is_effect | ~in_range))[kept],
        open_ended=(~is_upper_limit & ~in_range)[kept],
        effects=observed.distances(kept_directions),
    )


def _first_alike(rows: Rows, among: Flags) -> dict[int, int]:
    """For each of these rows, the first that says the same."""
    first: dict[tuple[float, ...], int] = {}
    alike = {}
    for index in np.flatnonzero(among).tolist():
        values = np.append(rows.A[index], rows.b[index]) / np.abs(rows.A[index]).max()
        meaning = (rows.standardised[index] and rows.b[index] != 0, *settled(values.tolist()))
        alike[index] = first.setdefault(meaning, index)
    return alike


def _opposed(rows: Rows) -> Flags:
    """The rows that another inequality bounds from the other side, so that they form a range."""
    unit = rows.A / np.linalg.norm(rows.A, axis=1, keepdims=True)
    opposed: Flags = (unit[~rows.equality] @ unit.T < -1 + 1e-12).any(axis=0)
    return opposed
