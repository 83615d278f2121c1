"""The key parts of a claim: what the original showed, and so what a replication has to show."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from ...arrays import Flags, Floats
from ...hypothesis.matrices import Rows, settled
from ..model import Design, Study
from .t_tests import Intervals, Observed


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
    alpha: float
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
    # The original's y for each direction, and its variance.
    effects: Floats
    variances: Floats

    @property
    def k(self) -> int:
        return len(self.parts.A)

    def spreads(self, design: Design) -> Floats:
        """The standard error of each direction's y under this design, if σ were known."""
        weights = self.directions.A
        spreads: Floats = design.spread(weights) / design.units(weights)
        return spreads

    def critical_shortfalls(self, design: Design) -> Floats:
        """By how many standard errors each y must fall short of the original's to be smaller."""
        tail, before = self.alpha / (2 * max(self.k, 1)), self.original.design
        df = np.full(self.k, np.inf)
        if not design.has_groups and min(design.df, before.df) < np.inf:
            # Estimates whose standard errors are themselves estimated: Satterthwaite's (1946) df.
            share = self.variances / (self.variances + self.spreads(design) ** 2)
            df = 1 / (share**2 / before.df + (1 - share) ** 2 / design.df)
        critical: Floats = -stdtrit(df, tail)
        return critical

    @cached_property
    def overall(self) -> Rows:
        """The sum of the directions, each scaled to a largest weight of 1: one row, or none."""
        summed = self.directions.select(self.open_ended)
        if len(summed.A) <= 1:
            return summed
        shares = 1 / np.abs(summed.A).max(axis=1)
        weights = (shares @ summed.A).round(12) + 0.0
        no = np.array([False])
        overall = Rows(summed.groups, weights[None], np.array([shares @ summed.b]), no, no)
        return overall.select(np.array([weights.any()]))


def key_parts(
    rows: Rows,
    original: Study,
    alpha: float,
    intervals: Intervals | None = None,
    from_zero: bool = False,
) -> KeyParts:
    """Each inequality that the original showed, or else its direction; or else all directions.

    `from_zero` says that a group's mean is itself an effect, as a published d_z is.
    """
    largest = np.abs(rows.A).max(axis=1)
    # Zero means "no effect" for a d, a correlation, an estimate and a difference of means.
    is_effect = np.abs(rows.A.sum(axis=1)) < 1e-9 * largest
    is_effect |= from_zero or not original.design.has_groups
    is_minimum = is_effect & (rows.b > 0) & ~rows.equality
    is_upper_limit = is_effect & (rows.b < 0)
    directions = replace(rows, b=np.where(is_minimum, 0.0, rows.b))

    observed = Observed.of(original, intervals)
    row_shown = observed.shows(rows, alpha)[:, 0] & ~rows.equality
    is_key = observed.shows(directions, alpha)[:, 0] & ~rows.equality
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
    effects, variances = observed.effects(directions.select(kept))
    return KeyParts(
        original=original,
        claim=rows,
        claim_directions=directions,
        origins=tuple(origins),
        alpha=alpha,
        original_showed=original_showed,
        nil=nil.select(is_effect | ~(in_range | rows.equality)).as_equalities(),
        parts=asked.select(kept),
        directions=directions.select(kept),
        signals=(~is_upper_limit & (is_effect | ~in_range))[kept],
        open_ended=(~is_upper_limit & ~in_range)[kept],
        effects=effects[:, 0],
        variances=variances[:, 0],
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
