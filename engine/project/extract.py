"""From a result to its summary. Every effect and vote is the result's own."""

from ..data.cells import DOUBTS
from ..hypothesis.matrices import is_level
from ..result.constraints import ConstraintResult
from ..result.hypotheses import HypothesisResult
from ..result.whole import Numbered, WholeResult
from ..studies.kinds import StudyKind
from ..verdicts import VERDICT_NAMES
from .summaries import CHECK, EffectPair, HypothesisSummary, ResultSummary, StudySummary

# The notes that put a conclusion itself in doubt.
_DOUBTS = DOUBTS | {
    *("borderline", "rounding", "unequal_variances", "not_normal"),
    *("column_overlooked", "column_unfitted"),
    *("few_events", "small_counts", "proportion_impossible", "slopes_differ", "covariance_differs"),
}


def summarise(whole: WholeResult) -> ResultSummary:
    lock = whole.registration.lock
    study = StudySummary(
        title=whole.title,
        alpha=whole.first.alpha,
        target_power=whole.first.target_power,
        lock=lock.status if lock else None,
    )
    return ResultSummary(study=study, hypotheses=list(map(_hypothesis, whole.hypotheses)))


def _hypothesis(one: Numbered) -> HypothesisSummary:
    entry, result = one.entry, one.result
    sites, n_new = entry.tested_sites, None
    if result.new:
        n_new = result.new.total_n if not result.new.source or result.new.source.knows_n else None
    elif result.plan and result.plan.n:
        n_new = result.as_sampled.kind.design.total(result.plan.n.values())
    return HypothesisSummary(
        name=one.name,
        n_original=result.original.total_n,
        f_bar=entry.f_bar,
        p_value=entry.p_value,
        p_value_is_bound=entry.p_value_is_bound,
        power=entry.power,
        conclusion=entry.conclusion,
        claims_an_effect=bool(entry.grounds and entry.grounds.claims_an_effect),
        verdict=entry.verdict,
        verdict_name=VERDICT_NAMES[entry.verdict],
        n_new=n_new,
        target_out_of_reach=bool(entry.plan and entry.plan.smallest_n is None),
        sites=len(sites),
        sites_replicated=sum(str(site.conclusion).startswith("replicated") for site in sites),
        sites_rejected=sum(site.rejects for site in sites),
        doubts=list(dict.fromkeys(note.code for note in entry.notes if note.code in _DOUBTS)),
        comparisons=sum(companion.kind != "anova" for companion in entry.companions),
        # Estimates are in units that differ from study to study.
        effects=[] if result.kind.own_units else _effects(entry),
        criteria=_criteria(entry, result.kind),
    )


def _effects(entry: HypothesisResult) -> list[EffectPair]:
    pairs = []
    for companion in entry.companions:
        (original, *_), (new, *_) = companion.effects
        if original is not None and new is not None:
            pairs.append(
                EffectPair(
                    comparison=companion.comparison,
                    kind=companion.kind,
                    original=companion.scale.shown(original),
                    new=companion.scale.shown(new),
                )
            )
    return pairs


def _criteria(entry: HypothesisResult, kind: StudyKind) -> dict[str, bool]:
    """The criteria that are defined for all its comparisons, and whether all of those pass."""
    answers = [companion.met for companion in entry.companions if companion.kind != "anova"]
    if not answers or _claims_no_effect(entry.constraints, kind):
        return {}
    shared = [name for name in answers[0] if all(name in met for met in answers)]
    if not shared:
        return {}
    return {CHECK: not entry.rejects} | {name: all(met[name] for met in answers) for name in shared}


def _claims_no_effect(constraints: list[ConstraintResult], kind: StudyKind) -> bool:
    """An equality, a range or an upper limit, for which finding an effect is no success."""
    directions = set()
    for constraint in constraints:
        sign, weights = {">": 1, "<": -1, "=": 0}[constraint.relation], constraint.weights
        # A mean's effect is its distance from the bound; any other's is its distance from zero.
        from_zero = not (kind.has_groups and is_level(weights.values()))
        if sign == 0 or (from_zero and sign * constraint.bound < 0):
            return True
        scale = sign * max(map(abs, weights.values()))
        directions.add(frozenset((name, round(w / scale, 9)) for name, w in weights.items()))
    return any(frozenset((name, -w) for name, w in one) in directions for one in directions)
