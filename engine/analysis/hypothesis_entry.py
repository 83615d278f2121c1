"""One hypothesis's entry in the result, for a finished or a planned study."""

from collections.abc import Sequence

from ..result.checks import CheckResult
from ..result.hypotheses import HypothesisResult, Matrices, Predictive
from ..stats.model import Design
from ..stats.planning.check_power import PowerCurve
from ..stats.predictive.check import histogram, power
from ..stats.predictive.draws import Distribution
from ..stats.predictive.simulation import Simulation
from ..stats.solvers.projection import f_bar
from ..studies.evidence import Evidence
from .caveats import caveats
from .comparisons import comparisons
from .constraint_estimates import describe_constraints, forecasts
from .descriptives import count
from .finished.concluding import add_conclusion, deciding_sample, mark_key_parts
from .finished.heterogeneity import heterogeneity
from .finished.other_conclusions import other_conclusions
from .finished.other_criteria import companions
from .finished.robustness import robustness
from .finished.site_caveats import site_caveats
from .finished.site_checks import site_checks
from .planned.powers import Units, add_powers
from .planned.remedies import power_curve
from .planned.sample_size import Assumptions
from .planned.searches import describe_search
from .predictive_check import check_of, claim_of, describe_check, describe_rule, sizing_for_check
from .prepare import Question, Replication
from .site_effects import OverSites


def tested(
    replication: Replication, question: Question, given: Evidence
) -> tuple[HypothesisResult, OverSites]:
    """The check and conclusion with their caveats, and the new study as it was judged."""
    study = OverSites(given, comparisons(question.hypothesis))
    new = study.judged
    checked, key = check_of(replication, question, new.study), replication.key_parts[question]
    check, sizes = describe_check(checked), list(map(count, new.n))
    entry = _entry(replication, question, check, sizes, new.study.design, checked.predicted, new)
    add_conclusion(entry, replication, question, new)
    original, seed = replication.original, replication.spec.seed
    entry.sensitivity = robustness(checked, question, original, new)
    entry.sensitivity.conclusions = other_conclusions(entry, key, original, new, seed)
    entry.notes = [*site_caveats(study, key.standards.tail), *caveats(replication, question, entry)]
    return entry, study


def tested_in_full(
    replication: Replication, question: Question, given: Evidence
) -> HypothesisResult:
    """With all that a report adds, none of which changes the conclusion or its caveats."""
    entry, study = tested(replication, question, given)
    original, new, key = replication.original, study.judged, replication.key_parts[question]
    entry.companions = companions(question.hypothesis, key.standards, original, new)
    # Where more is sampled than people, their number says little of what would decide.
    has_a_size = not (given.has_random_sites or given.file.mixed)
    if entry.grounds and entry.grounds.line == "open" and key.k and has_a_size:
        entry.grounds.deciding = deciding_sample(key, replication)
    if entry.verdict == "inconclusive" and has_a_size:
        entry.plan = describe_search(
            replication, question, power_curve(replication, question), None
        )
    # The original's SDs and correlations, with the new study's sizes.
    design = new.study.design.predicted_by(original.study.design)
    units = Units(replication, question, key)
    add_powers(entry, Assumptions.of(replication, key), units, design)
    if new.sites:
        entry.sites = site_checks(replication, question, new)
        entry.heterogeneity = [heterogeneity(one, study, original) for one in study.effects]
    return entry


def at_size(
    replication: Replication, question: Question, sizes: list[int], reachable: bool = True
) -> HypothesisResult:
    """The decision rule of a study of this size. `reachable` is whether a search met the target."""
    spec, design = replication.spec, replication.sizing.design(sizes)
    checked_design = sizing_for_check(replication, question).design(sizes)
    simulation = Simulation(claim_of(replication, question), checked_design)
    predicted = simulation.predicted()
    under_h_a = simulation.from_population(question.alternative.population)
    # A size that the search found is known to clear the target; a chosen one may be borderline.
    target = spec.target_power if replication.chosen_n else None
    rule = power(predicted, under_h_a, spec.alpha, target)
    suitable = reachable or rule.power.value >= spec.target_power
    check = describe_rule(rule, "planned" if suitable else "unsuitable")
    entry = _entry(replication, question, check, sizes, design, predicted)
    entry.notes = caveats(replication, question, entry)
    return entry


def planned(
    replication: Replication, question: Question, curve: PowerCurve, sizes: list[int] | None
) -> HypothesisResult:
    """The check at the planned size or, when there is none, where power peaks."""
    plan = describe_search(replication, question, curve, sizes)
    shown = sizes or list(plan.peak_n.values())
    entry = at_size(replication, question, shown, reachable=plan.n is not None)
    entry.plan = plan
    if plan.smallest_n == entry.n:
        plan.power = plan.smallest_n_power = entry.power
    if replication.chosen_n:
        plan.n, plan.power = replication.per_group(shown), entry.power
    return entry


def _entry(
    replication: Replication,
    question: Question,
    check: CheckResult,
    sizes: Sequence[float],
    design: Design,
    predicted: Distribution,
    new: Evidence | None = None,
) -> HypothesisResult:
    original, hypothesis = replication.original, question.hypothesis
    key = replication.key_parts[question]
    marks = [mark for mark in (check.f_bar, check.critical_value) if mark is not None]
    entry = HypothesisResult(
        name=question.spec.name,
        claim=question.spec.claim,
        h_rf=question.spec.constraints,
        h_a=question.alternative.described(original),
        matrices=Matrices(**hypothesis.rows.to_dict()),
        original_f_bar=f_bar(hypothesis.rows, original.study.for_claim(hypothesis.rows.A)),
        **dict(check),
        smallest_effect=key.standards.smallest_effect,
        n=replication.per_group(sizes),
        p_rep=forecasts(hypothesis, original, design, replication.spec.seed),
        draws=predicted.size,
        predictive=Predictive.model_validate(histogram(predicted, marks), from_attributes=True),
        constraints=describe_constraints(hypothesis, original, new, key.standards),
    )
    mark_key_parts(entry, key)
    return entry
