"""Whether the verdict would survive other assumptions."""

from ... import progress
from ...result.checks import (
    EndingHeterogeneity,
    EndingShrinkage,
    Rounding,
    Sensitivity,
    UnequalVariances,
)
from ...result.part import finite
from ...stats.model import Box
from ...stats.predictive import sensitivity
from ...stats.predictive.rounding import f_bar_range, other_verdicts, possible_checks
from ...studies.evidence import Evidence
from ..predictive_check import Checked
from ..prepare import Question


def robustness(
    checked: Checked, question: Question, original: Evidence, new: Evidence
) -> Sensitivity:
    progress.report("Trying other assumptions")
    check, simulation = checked.check, checked.simulation
    result = Sensitivity(
        rounding=_rounding(checked, question, original, new),
        unequal_variances=_unequal_variances(checked),
    )
    if check.p.value < check.alpha:
        population = question.alternative.population
        tau = sensitivity.heterogeneity_that_ends_rejection(simulation, check.f_bar, check.alpha)
        fraction = sensitivity.shrinkage_that_ends_rejection(
            simulation, population, check.f_bar, check.alpha
        )
        result.heterogeneity = EndingHeterogeneity(tau=tau)
        result.inflated_original = EndingShrinkage(fraction=fraction)
    return result


def _rounding(
    checked: Checked, question: Question, original: Evidence, new: Evidence
) -> Rounding | None:
    if original.rounding is None and new.rounding is None:
        return None
    typed, f_bars = checked.check, (checked.check.f_bar,) * 2
    before, after = original.rounding, new.rounding
    if before and any(c.follows_original for c in question.hypothesis.constraints):
        # The claim moves with the original, which comes to moving the new study the other way.
        after = after or Box(new.study.centre, new.study.centre)
        centre = original.study.centre
        after = Box(after.low + centre - before.high, after.high + centre - before.low)
        before = None
    if after is not None:
        rows = checked.simulation.claim.rows
        f_bars = f_bar_range(rows, new.study.for_claim(rows.A), after)
    checks = [typed]
    # Nothing about the original can undo a perfect fit.
    if f_bars != (0, 0):
        follow = question.alternative.given
        checks += possible_checks(typed, checked.simulation, follow, before, f_bars)
    others = other_verdicts(typed, checks)
    p_values = [check.p.value for check in checks]
    return Rounding(
        changes_verdict=bool(others),
        other_verdicts=others,
        f_bar_range=(finite(f_bars[0]), finite(f_bars[1])),
        p_range=(min(p_values), max(p_values)),
    )


def _unequal_variances(checked: Checked) -> UnequalVariances | None:
    if (p := checked.p_with_own_variances) is None:
        return None
    alpha = checked.check.alpha
    changes = (p.value < alpha) != (checked.check.p.value < alpha)
    return UnequalVariances(
        p_value=p.value, p_value_se=p.se, p_value_is_bound=p.is_bound, changes_verdict=changes
    )
