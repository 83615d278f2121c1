"""Cohen's h and the odds ratio of each two groups of counts that a claim compares."""

from math import exp, inf, log, sqrt

import numpy as np

from ...hypothesis.matrices import is_pair
from ...result.proportions import CountedPair, TwoProportions
from ...stats.counts import cells_of, proportions_of
from ...stats.inference.t_tests import t_interval
from ...stats.model import Study
from ..prepare import Replication


def counted_pairs(replication: Replication) -> list[CountedPair]:
    original, new = replication.original, replication.new
    if original.study.adjustment is None:
        return []
    pairs: dict[frozenset[int], list[int]] = {}
    for question in replication.questions:
        for constraint in question.hypothesis.constraints:
            weights = np.array(constraint.oriented().coefficients)
            if is_pair(weights):
                pair = [int(weights.argmax()), int(weights.argmin())]
                pairs.setdefault(frozenset(pair), pair)
    return [
        CountedPair(
            first=original.names[pair[0]],
            second=original.names[pair[1]],
            original=_compared(original.study.reordered(pair)),
            new=_compared(new.study.reordered(pair)) if new else None,
        )
        for pair in pairs.values()
    ]


def _compared(two: Study) -> TwoProportions:
    proportions, (cells, corrected) = proportions_of(two), cells_of(two, np.arange(2))
    odds = cells[0] / cells[1]
    # The log's variance is Σ 1/cell.
    interval = t_interval(log(odds[0] / odds[1]), sqrt((1 / cells).sum()), inf, 0.05)
    return TwoProportions(
        difference=proportions[0] - proportions[1],
        h=two.unadjusted[0] - two.unadjusted[1],
        odds_ratio=exp(interval.estimate),
        odds_ratio_ci95=(exp(interval.low), exp(interval.high)),
        corrected=corrected,
    )
