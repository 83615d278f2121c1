"""A study's estimate of one comparison, with its 95% interval."""

import numpy as np
from scipy.special import stdtrit

from ...arrays import Floats
from ..companions.effects import Estimate, TwoGroups
from ..contrasts import Interval
from ..model import Study


def estimate(weights: Floats, study: Study) -> Estimate:
    """The weighted sum of the study's means, with its variance from the pooled SD."""
    se = study.scale * float(study.design.spread(weights[None])[0])
    return Estimate(float(weights @ study.centre), se**2)


def two_groups(weights: Floats, study: Study) -> TwoGroups:
    """The groups with the positive and the negative weight, on their own."""
    first, second = int(weights.argmax()), int(weights.argmin())
    design = study.design
    n, df = 1 / np.diag(design.covariance), float(design.group_df[[first, second]].sum())
    # Pooled sites have effective sizes, so the two SDs are pooled by df beforehand.
    sd = float(study.pair_sds(weights[None])[0])
    if not design.pools_groups:
        # Adjusted means are worth the sizes that would give their difference its own t.
        n *= sd**2 * (1 / n[first] + 1 / n[second]) / estimate(np.sign(weights), study).variance
        df = design.df
    return TwoGroups(
        float(n[first]),
        float(n[second]),
        float(study.centre[first]),
        float(study.centre[second]),
        sd,
        sd,
        df,
    )


def raw_interval(weights: Floats, study: Study) -> Interval:
    found = estimate(weights, study)
    margin = float(stdtrit(study.design.df, 0.975)) * found.variance**0.5
    return Interval(found.value, found.value - margin, found.value + margin)
