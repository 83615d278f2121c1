"""Whether the verdict would survive other assumptions."""

from ..stats import sensitivity
from ..stats.model import Box
from ..stats.rounding import f_bar_range, other_verdicts, possible_checks
from ..stored import Json
from .evidence import Evidence
from .outcomes import Outcome, finite, p_fields
from .prepare import Question


def robustness(outcome: Outcome, question: Question, original: Evidence, new: Evidence) -> Json:
    """Each part is null where its question does not arise."""
    found, simulation = outcome.check, outcome.simulation
    ends: Json = {"heterogeneity": None, "inflated_original": None}
    if found.p.value < found.alpha:
        population = question.alternative.population
        tau = sensitivity.heterogeneity_that_ends_rejection(simulation, found.f_bar, found.alpha)
        fraction = sensitivity.shrinkage_that_ends_rejection(
            simulation, population, found.f_bar, found.alpha
        )
        ends = {"heterogeneity": {"tau": tau}, "inflated_original": {"fraction": fraction}}
    return {
        "rounding": _rounding(outcome, question, original, new),
        "unequal_variances": _unequal_variances(outcome, original),
        **ends,
    }


def _rounding(
    outcome: Outcome, question: Question, original: Evidence, new: Evidence
) -> Json | None:
    if original.rounding is None and new.rounding is None:
        return None
    found, f_bars = outcome.check, (outcome.check.f_bar,) * 2
    before, after = original.rounding, new.rounding
    if before and any(c.follows_original for c in question.hypothesis.constraints):
        # The claim moves with the original, which comes to moving the new study the other way.
        after = after or Box(new.study.centre, new.study.centre)
        centre = original.study.centre
        after = Box(after.low + centre - before.high, after.high + centre - before.low)
        before = None
    if after is not None:
        f_bars = f_bar_range(outcome.simulation.claim.rows, new.study, after)
    checks = [found]
    # Nothing about the original can undo a perfect fit.
    if f_bars != (0, 0):
        follow = question.alternative.given
        checks += possible_checks(found, outcome.simulation, follow, before, f_bars)
    others = other_verdicts(found, checks)
    return {
        "changes_verdict": bool(others),
        "other_verdicts": others,
        "f_bar_range": [finite(f_bar) for f_bar in f_bars],
        "p_range": [pick(check.p.value for check in checks) for pick in (min, max)],
    }


def _unequal_variances(outcome: Outcome, original: Evidence) -> Json | None:
    own_sds = original.kind == "means" and original.form != "statistic" and original.study.sds.all()
    if not own_sds or len(original.names) < 2:
        return None
    found = outcome.check
    p = sensitivity.p_with_own_variances(outcome.simulation, found.f_bar, found.alpha)
    return p_fields(p) | {
        "changes_verdict": (p.value < found.alpha) != (found.p.value < found.alpha)
    }
