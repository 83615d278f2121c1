"""Replication rates and shrinkage, for a whole project and for each value of a column."""

from collections import defaultdict
from collections.abc import Sequence
from math import copysign
from statistics import fmean

from ...result.part import Interval, Part
from ...stats.replication_rates import Shrinkage, shrinkage, wilson_interval
from .lines import TestedRow, by_value

# Fewer pairs give an interval too wide for a headline.
_PAIRS_FOR_A_HEADLINE = 5


class Rate(Part):
    """How many claims were replicated, and how their effects shrank on each scale."""

    tested: int
    replicated: int
    share: float
    share_ci95: Interval
    shrinkage: dict[str, Shrinkage]

    @property
    def headline_shrinkage(self) -> dict[str, Shrinkage]:
        return {kind: x for kind, x in self.shrinkage.items() if x.count >= _PAIRS_FOR_A_HEADLINE}


class GroupRate(Rate):
    value: str


class Breakdown(Part):
    column: str
    groups: list[GroupRate]


def rate(tested: Sequence[TestedRow]) -> Rate:
    count = sum(row.is_replicated for row in tested)
    return Rate(
        tested=len(tested),
        replicated=count,
        share=count / len(tested),
        share_ci95=wilson_interval(count, len(tested)),
        shrinkage={kind: shrinkage(pairs) for kind, pairs in _pairs(tested).items()},
    )


def breakdowns(tested: Sequence[TestedRow]) -> list[Breakdown]:
    """For each column that a table's `for_each.by` names, over the rows of such tables."""
    return [
        Breakdown(
            column=column,
            groups=[GroupRate(value=rows[0].kept[column], **dict(rate(rows))) for rows in groups],
        )
        for column, groups in by_value(tested).items()
    ]


def _pairs(tested: Sequence[TestedRow]) -> dict[str, list[tuple[float, float]]]:
    """By scale, a pair for each replication: its mean effects in the original's direction.

    The comparisons of one study share their participants, so they cannot count as several.
    """
    studies: dict[tuple[str, int], dict[str, tuple[float, float]]] = defaultdict(dict)
    for row in tested:
        for effect in row.effects:
            if row.claims_an_effect and effect.original:
                aligned = abs(effect.original), copysign(1, effect.original) * effect.new
                studies[effect.kind, row.position][effect.comparison] = aligned
    pairs = defaultdict(list)
    for (kind, _), comparisons in studies.items():
        original, new = map(fmean, zip(*comparisons.values(), strict=True))
        pairs[kind].append((original, new))
    return pairs
