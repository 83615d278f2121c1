"""The paper's search for the size at which the check has enough power."""

from ...result.plans import CurvePoint, SearchResult
from ...stats.planning.check_power import PowerCurve
from ...stats.predictive.alternative import no_effect
from ..predictive_check import sizing_for_check
from ..prepare import Question, Replication
from .remedies import remedies


def describe_search(
    replication: Replication, question: Question, curve: PowerCurve, planned: list[int] | None
) -> SearchResult:
    """`planned` is the size at which to look for a reversal; the peak's serves if it is None."""
    plan, sizing = curve.plan(), sizing_for_check(replication, question)

    def named(n: int | None) -> dict[str, int] | None:
        return replication.per_group(sizing.sizes(n)) if n else None

    reversal = None
    if plan.n is None:
        scale = question.alternative.population.scale
        about = no_effect(question.hypothesis.rows, sizing.original, scale)[0]
        if about is not None:
            design = sizing.design(planned or sizing.sizes(plan.peak_n))
            reversal = curve.smallest_reversal(design, about)
    is_advice = plan.n is None and replication.new is None
    power = None if plan.n is None else curve.precise(plan.n).power.value
    return SearchResult(
        n=named(plan.n),
        power=power,
        smallest_n=named(plan.n),
        smallest_n_power=power,
        largest_n=named(plan.last_n),
        peak_n=named(plan.peak_n),
        peak_power=plan.peak_power,
        ceiling=plan.ceiling,
        ceiling_n=named(plan.ceiling_n),
        limit=plan.limit,
        max_n=sizing.max_n,
        curve=[CurvePoint(n=n, power=estimate.value, se=estimate.se) for n, estimate in plan.curve],
        smallest_reversal=reversal,
        remedies=remedies(replication, question) if is_advice else [],
    )
