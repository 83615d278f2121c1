"""The new study's own test of each effect that a report opens with, as a paper prints it."""

from math import inf, isfinite, sinh, sqrt

import numpy as np
from scipy.special import stdtr

from ...arrays import Floats
from ...hypothesis.matrices import Hypothesis
from ...result.conclusions import HeadlineEffect, Significance
from ...stats.inference.t_tests import Observed, Pair, critical_t
from ...studies.evidence import Evidence
from ...studies.scales import FISHER_Z
from ..key_parts import has_random_effects, special_test


def significance(
    effect: HeadlineEffect, hypothesis: Hypothesis, new: Evidence, alpha: float
) -> Significance:
    """Against no effect. The test is the one behind the conclusion, so the two agree."""
    weights = np.array([effect.weights.get(name, 0.0) for name in hypothesis.groups])
    scale, typed = (
        new.kind.scale.of(weights),
        [hypothesis.constraints[i] for i in effect.constraints],
    )
    null = 0.0
    # A level, unlike a difference, has no natural zero. It is tested against the claim's bound.
    if new.kind.has_groups and new.has_raw_units and abs(weights.sum()) > 1e-9:
        null = scale.analysed(effect.bounds[0])
    is_d = bool(typed) and typed[0].kind == "d"
    t, df = _statistic(weights, is_d, null, hypothesis, new, alpha)
    if scale is FISHER_Z and not new.own_test and len(new.sites) < 2 and new.total_n > 3:
        # Papers give r its t test, which differs from Fisher's only in the rarest of calls.
        usual = sinh(float(weights @ new.study.centre)) * sqrt(new.total_n - 2), new.total_n - 2
        if (_p(*usual) < alpha) == (_p(t, df) < alpha):
            t, df = usual
    before = effect.original.estimate - scale.shown(null)
    return Significance(
        null=scale.as_typed(null),
        statistic=t,
        df=df if isfinite(df) else None,
        p_value=_p(t, df),
        significant=_p(t, df) < alpha,
        opposite=t * before < 0,
    )


def _statistic(
    weights: Floats, is_d: bool, null: float, hypothesis: Hypothesis, new: Evidence, alpha: float
) -> tuple[float, float]:
    """A t and its df, which are infinite for a z."""
    study, value = new.study, float(weights @ new.study.centre) - null
    if has_random_effects(new, weights) and (over_sites := special_test(new, hypothesis.rows)):
        found = over_sites(weights, is_d, alpha)
        return (found.estimate - null) * critical_t(inf, alpha) / (found.high - found.estimate), inf
    if new.own_test:
        return new.own_test.statistic(value / abs(float(weights[0]))), new.own_test.df
    if is_d:
        pair = Pair.of(weights, Observed.of(study))
        return value / float(pair.errors[0]), pair.df
    return value / (study.scale * float(study.design.spread(weights[None])[0])), study.design.df


def _p(t: float, df: float) -> float:
    return float(2 * stdtr(df, -abs(t)))
