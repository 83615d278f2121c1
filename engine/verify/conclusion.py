"""The conclusion, worked out one row at a time from its rule in docs/method.md."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, sqrt

import numpy as np
from scipy import stats

from .numerics.observed import violated
from .numerics.samples import Constraints, Sample
from .numerics.t_tests import Row, Witness

CONCLUSIONS = {
    "rejected": "not_replicated",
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
    original: Sample
    alpha: float
    margin: float | None

    @cached_property
    def rows(self) -> list[Row]:
        claim = self.claim
        parts = zip(claim.weights, claim.constants.tolist(), claim.is_d.tolist(), strict=True)
        return [Row(*part) for part in parts]

    @cached_property
    def inequalities(self) -> list[Row]:
        return self.rows[: np.count_nonzero(~self.claim.is_equality)]

    def direction(self, row: Row) -> Row:
        """A minimum without its size. Any other row is its own direction."""
        return replace(row, bound=0.0) if self._is_effect(row) and row.bound > 0 else row

    @cached_property
    def shown_by_original(self) -> dict[int, Row]:
        """Each inequality that the original shows, or else its direction."""
        witness, shown = Witness(self.original, self.claim), {}
        for index, row in enumerate(self.inequalities):
            if witness.shows(row, self.alpha):
                shown[index] = row
            elif witness.shows(self.direction(row), self.alpha):
                shown[index] = self.direction(row)
        return shown

    @cached_property
    def asked(self) -> dict[int, Row]:
        """The key part of each row that has one."""
        return self.shown_by_original or dict(enumerate(map(self.direction, self.inequalities)))

    @cached_property
    def key_parts(self) -> list[Row]:
        """Rows that say the same count once."""
        parts: list[Row] = []
        for row in self.asked.values():
            if not any(_say_the_same(row, earlier) for earlier in parts):
                parts.append(row)
        return parts

    def is_open_ended(self, row: Row) -> bool:
        """Neither an upper limit on a difference nor one side of a range."""
        is_upper_limit = self._is_effect(row) and row.bound < 0
        opposed = (np.allclose(row.weights, -other.weights, 0, 1e-9) for other in self.inequalities)
        return not is_upper_limit and not any(opposed)

    def is_smaller(self, part: Row, new: Witness) -> bool:
        """(y_original − y)/√(v_original + v) > z(1 − α/2k)."""
        direction = self.direction(part)
        before, variance_before = Witness(self.original, self.claim).effect(direction)
        after, variance_after = new.effect(direction)
        z = (before - after) / sqrt(variance_before + variance_after)
        df, dfs = inf, (self.original.layout.df, new.sample.layout.df)
        if not self.original.has_groups and min(dfs) < inf:
            # Standard errors that are themselves estimated: Satterthwaite's df.
            parts = variance_before**2 / dfs[0] + variance_after**2 / dfs[1]
            df = (variance_before + variance_after) ** 2 / parts
        critical = stats.t.isf(self.alpha / (2 * len(self.key_parts)), df)
        return self.is_open_ended(part) and bool(z > critical)

    def shows_overall(self, new: Witness) -> bool | None:
        """None if the claim has no overall contrast."""
        summed = [self.direction(part) for part in self.key_parts if self.is_open_ended(part)]
        if len(summed) == 1:
            return new.shows(summed[0], self.alpha)
        weights = np.sum([row.weights for row in summed], axis=0)
        if np.allclose(weights, 0, atol=1e-12):
            return None
        return new.shows(Row(weights.round(12), sum(row.bound for row in summed)), self.alpha)

    def is_equivalent(self, equality: Row, new: Witness) -> bool | None:
        """None unless the claim has nothing but equalities, and a margin."""
        if self.inequalities or self.margin is None:
            return None
        sides = equality, equality.mirrored()
        return all(new.shows(side, 2 * self.alpha, self.margin) for side in sides)

    def line(self, new: Witness, rejects: bool) -> str:
        """The first line of the rule that applies."""
        if rejects:
            return "rejected"
        if not self.inequalities:
            return "shown" if all(self.is_equivalent(row, new) for row in self.rows) else "open"
        smaller = any(self.is_smaller(part, new) for part in self.key_parts)
        broken = violated(self.claim, new.sample)[: len(self.inequalities)].any()
        if not broken and all(new.shows(part, self.alpha) for part in self.key_parts):
            return "shown_smaller" if smaller else "shown"
        if self.shows_overall(new) or any(self._signals(part, new) for part in self.key_parts):
            return "partly_shown"
        return "smaller" if smaller else "open"

    def _signals(self, part: Row, new: Witness) -> bool:
        """An upper limit, or one side of a range of means, holds with no effect at all."""
        needs_an_effect = self.is_open_ended(part) or (self._is_effect(part) and part.bound >= 0)
        return needs_an_effect and new.shows(self.direction(part), self.alpha / len(self.key_parts))

    def _is_effect(self, row: Row) -> bool:
        """Whether zero means no effect."""
        return row.is_contrast or self.original.values_are_effects


def _say_the_same(first: Row, second: Row) -> bool:
    same_unit = first.is_d == second.is_d or first.bound == 0
    same_bound = np.isclose(first.bound, second.bound, 1e-11, 0)
    return bool(same_unit and same_bound and np.allclose(first.weights, second.weights, 1e-11, 0))
