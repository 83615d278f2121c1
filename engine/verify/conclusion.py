"""The conclusion, worked out one row at a time from its rule in docs/conclusion.md."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, sqrt

import numpy as np
from scipy import stats
from scipy.optimize import brentq

from .numerics.layouts import Constraints, Row, cancels
from .numerics.observed import violated
from .numerics.samples import Sample

CONCLUSIONS = {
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
class Rule:
    """A claim and its original. Rows are known by their position, the inequalities first."""

    claim: Constraints
    rows: list[Row]
    original: Sample
    alpha: float
    margin: float | None
    smallest_effect: float | None
    # The new study shows a row by the interval that covers 1 less this: α, or 2α if one-sided.
    interval_alpha: float
    # The same for the original: α before any correction.
    original_alpha: float

    @cached_property
    def inequalities(self) -> list[Row]:
        return self.rows[: np.count_nonzero(~self.claim.is_equality)]

    def direction(self, row: Row) -> Row:
        """A minimum without its size. Any other row is its own direction."""
        return replace(row, bound=0.0) if self._is_effect(row) and row.bound > 0 else row

    @cached_property
    def shown_by_original(self) -> dict[int, Row]:
        """Each inequality that the original shows, or else its direction."""
        shown = {}
        for index, row in enumerate(self.inequalities):
            if self.original.shows(row, self.original_alpha):
                shown[index] = row
            elif self.original.shows(self.direction(row), self.original_alpha):
                shown[index] = self.direction(row)
        return shown

    @cached_property
    def key_part_of(self) -> dict[int, Row]:
        """The key part of each row that has one."""
        return self.shown_by_original or dict(enumerate(map(self.direction, self.inequalities)))

    @cached_property
    def key_parts(self) -> list[Row]:
        """The distinct key parts."""
        parts: list[Row] = []
        for row in self.key_part_of.values():
            if not any(_say_the_same(row, earlier) for earlier in parts):
                parts.append(row)
        return parts

    def is_open_ended(self, row: Row) -> bool:
        """Neither an upper limit on a difference nor one side of a range."""
        is_upper_limit = self._is_effect(row) and row.bound < 0
        opposed = (np.allclose(row.weights, -other.weights, 0, 1e-9) for other in self.inequalities)
        return not is_upper_limit and not any(opposed)

    def falls_short(self, part: Row, new: Sample) -> dict[str, bool]:
        """For each reference that applies, whether the new effect is significantly below it."""
        if not self.is_open_ended(part):
            return {}
        direction, k, original = self.direction(part), len(self.key_parts), self.original
        (before, first), (after, second) = original.size(direction), new.size(direction)
        df, dfs = inf, (original.test(direction)[1], new.test(direction)[1])
        if self.original.has_groups:
            # A d's SE follows from its n, unless it is pooled over random sites.
            dfs = inf, dfs[1] if new.participants_only else inf
        if min(dfs) < inf:
            # Standard errors that are themselves estimated: Satterthwaite's df.
            df = (first + second) ** 2 / (first**2 / dfs[0] + second**2 / dfs[1])
        critical = stats.t.isf(self.alpha / (2 * k), df)
        short = {"original": bool((before - after) / sqrt(first + second) > critical)}
        if self.shown_by_original:
            detectable = self._detectable(direction)
            short["detectable"] = new.shows(direction.mirrored(), 2 * self.alpha / k, detectable)
        if self.smallest_effect is not None:
            least = self.smallest_effect
            short["smallest_effect"] = new.shows(direction.mirrored(), 2 * self.alpha, least)
        return short

    def _detectable(self, row: Row) -> float:
        """The size at which the original's two-sided test has a power of one third."""
        se, df = self.original.test(row)
        critical = stats.t.isf(self.original_alpha / 2, df)

        def power(shift: float) -> float:
            t = stats.norm(shift) if df == inf else stats.nct(df, shift)
            return float(t.sf(critical) + np.nan_to_num(t.cdf(-critical)))

        if power(0) >= 1 / 3:
            return 0.0
        shift = float(brentq(lambda x: power(x) - 1 / 3, 0, 2 * critical))
        return shift * se / self.original.unit(row)[0]

    def shows_overall(self, new: Sample) -> bool | None:
        """None if the claim has no overall contrast."""
        parts = [self.direction(part) for part in self.key_parts if self.is_open_ended(part)]
        if len(parts) == 1:
            return new.shows(parts[0], self.interval_alpha)
        weights = np.sum([row.weights / row.multiple for row in parts], axis=0)
        if np.allclose(weights, 0, atol=1e-12):
            return None
        bound = sum(row.bound / row.multiple for row in parts)
        return new.shows(Row(weights.round(12), bound), self.interval_alpha)

    def is_equivalent(self, equality: Row, new: Sample) -> bool | None:
        """None unless the claim has nothing but equalities, and a margin."""
        if self.inequalities or self.margin is None:
            return None
        sides = equality, equality.mirrored()
        return all(new.shows(side, 2 * self.alpha, self.margin) for side in sides)

    def line(self, new: Sample, rejects: bool) -> str:
        """The first line of the rule that applies."""
        if rejects:
            return "rejected"
        if self.margin is not None:
            equalities = self.rows[len(self.inequalities) :]
            sides = [*equalities, *(row.mirrored() for row in equalities)]
            if any(new.shows(side, self.alpha, -self.margin) for side in sides):
                return "outside_margin"
        if not self.inequalities:
            return "shown" if all(self.is_equivalent(row, new) for row in self.rows) else "open"
        short = [self.falls_short(part, new) for part in self.key_parts]
        if all(tests.get("smallest_effect") for tests in short):
            return "negligible"
        smaller = any(any(tests.values()) for tests in short)
        broken = violated(self.claim, new)[: len(self.inequalities)].any()
        if not broken and all(new.shows(part, self.interval_alpha) for part in self.key_parts):
            return "shown_smaller" if smaller else "shown"
        if self.shows_overall(new) or any(self._signals(part, new) for part in self.key_parts):
            return "partly_shown"
        return "smaller" if smaller else "open"

    def _signals(self, part: Row, new: Sample) -> bool:
        """An upper limit, or one side of a range of means, holds with no effect at all."""
        needs_an_effect = self.is_open_ended(part) or (self._is_effect(part) and part.bound >= 0)
        return needs_an_effect and new.shows(
            self.direction(part), self.interval_alpha / len(self.key_parts)
        )

    def _is_effect(self, row: Row) -> bool:
        """Whether zero means no effect."""
        return cancels(row.weights) or self.original.values_are_effects


def _say_the_same(first: Row, second: Row) -> bool:
    same_unit = first.is_d == second.is_d or first.bound == 0
    same_bound = np.isclose(first.bound, second.bound, 1e-11, 0)
    return bool(same_unit and same_bound and np.allclose(first.weights, second.weights, 1e-11, 0))
