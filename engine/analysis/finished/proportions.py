"""Cohen's h and the odds ratio of each two groups of counts that a claim compares."""

import numpy as np

from ...result.proportions import CountedPair, TwoProportions
from ...stats.contrasts import is_pair
from ...stats.counts import odds_ratio, proportions_of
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
    proportions, (ratio, corrected) = proportions_of(two), odds_ratio(two, 0.05)
    return TwoProportions(
        difference=proportions[0] - proportions[1],
        h=two.unadjusted[0] - two.unadjusted[1],
        odds_ratio=ratio.estimate,
        odds_ratio_ci95=(ratio.low, ratio.high),
        corrected=corrected,
    )
