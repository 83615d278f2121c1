"""What a reader must know beside a verdict, because the method misleads without it."""

from collections.abc import Iterator

import numpy as np

from ..data.cells import DOUBTS
from ..hypothesis.matrices import Rows
from ..notes import Note
from ..result.checks import Sensitivity
from ..result.hypotheses import HypothesisResult
from ..stats.predictive.alternative import position
from ..stats.predictive.check import Probability
from ..studies.evidence import Evidence
from ..studies.matching.same_design import design_for
from ..studies.matching.units import is_one_scale, needs_one_scale
from ..verdicts import CONCLUSION_NAMES, VERDICT_NAMES, Conclusion
from .prepare import Question, Replication

# How many times more a within-person score must vary in one study, beside its conditions.
_SCORE_RATIO = 1.5
# The notes on a study's file, counts or model that a reader should see beside the conclusion.
_DOUBTED = DOUBTS | {
    "one_design_assumed",
    "few_events",
    "proportion_impossible",
    "slopes_differ",
    "small_counts",
}


def caveats(replication: Replication, question: Question, entry: HypothesisResult) -> list[Note]:
    """The notes for one hypothesis. The gravest come first."""
    spec, original, new = replication.spec, replication.original, replication.new
    return [
        *_printed(original, new),
        *(_units(question.hypothesis.rows, replication, new) if new else ()),
        *(_covariances(question, original, new) if new else ()),
        *_data(original, new),
        *_exact_tests(entry, spec.alpha),
        *_fit(entry),
        *_noise(entry, spec.alpha, spec.target_power),
        *(_sensitivity(entry.sensitivity, entry.conclusion) if entry.sensitivity else ()),
        *_error_rate(entry, spec.alpha),
        *_original(entry),
        *_alternative(question, original),
        *_plan(entry, spec.target_power),
        *_groups(replication),
    ]


def _printed(original: Evidence, new: Evidence | None) -> Iterator[Note]:
    for study in (original, new):
        if study and study.published:
            yield from study.published.converted.misfits
    # A test that stands for the claim's comparison, and has not become its separate groups.
    claim = original.naming.contrast
    is_test = original.published and original.published.needs_design and claim and claim.used[1:]
    if new is None and is_test and (design := design_for(original, claim)):
        yield Note.of("plan_keeps_design", design=design)


def _units(rows: Rows, replication: Replication, new: Evidence) -> Iterator[Note]:
    first, second = replication.spec.original, replication.spec.new
    is_stated = second is not None and is_one_scale(first, second)
    if needs_one_scale(rows, replication.original, new) and not is_stated:
        yield Note.of("one_scale_assumed")


def _covariances(question: Question, original: Evidence, new: Evidence) -> Iterator[Note]:
    hypothesis = question.hypothesis
    if not original.kind.design.repeated:
        return
    before, after = (
        study.observed.effects(hypothesis.rows).unit[:, 0] / study.study.scale
        for study in (original, new)
    )
    ratios = np.maximum(after / before, before / after)
    if ratios[worst := int(ratios.argmax())] > _SCORE_RATIO:
        yield Note.of(
            "covariance_differs",
            constraint=hypothesis.constraints[worst].text,
            ratio=ratios[worst],
            new_is_wider=after[worst] > before[worst],
            typed=not (original.file.source and new.file.source),
        )


def _data(original: Evidence, new: Evidence | None) -> Iterator[Note]:
    yield from (note for note in (new.notes if new else ()) if note.code in _DOUBTED)
    for note in original.notes:
        if note.code in _DOUBTED:
            yield Note.of("original_file", note=note)


def _exact_tests(entry: HypothesisResult, alpha: float) -> Iterator[Note]:
    for effect in entry.grounds.effects if entry.grounds else ():
        test = effect.test
        if test and test.exact_p is not None and (test.exact_p < alpha) != test.significant:
            facts = {"p": test.exact_p, "alpha": alpha, "significant": not test.significant}
            yield Note.of("exact_test_differs", comparison=effect.label, **facts)


def _fit(entry: HypothesisResult) -> Iterator[Note]:
    if entry.verdict == "confirmed":
        inequalities = [c for c in entry.constraints if c.relation != "="]
        if open_to := [c.text for c in inequalities if c.new and c.new.interval_includes_bound]:
            yield Note.of("interval_includes_violation", constraints=open_to)
    elif entry.p_value is not None and entry.f_bar is None:
        yield Note.of("f_bar_infinite")


def _noise(entry: HypothesisResult, alpha: float, target: float) -> Iterator[Note]:
    p = Probability(entry.p_value or 1, entry.p_value_se or 0, bool(entry.p_value_is_bound))
    # A planned n is the first to clear the target, so being just above it is no news.
    matters = entry.p_value not in (None, 1) or (
        entry.verdict == "planned" and entry.power < target
    )
    power_is_close = matters and Probability(entry.power, entry.power_se).near(target)
    if p.near(alpha) or power_is_close:
        yield Note.of("borderline", p=p.near(alpha), power=power_is_close)


def _sensitivity(sensitivity: Sensitivity, conclusion: Conclusion | None) -> Iterator[Note]:
    others = sensitivity.conclusions
    if sensitivity.rounding and (others.rounding or sensitivity.rounding.changes_verdict):
        yield Note.of(
            "rounding",
            conclusions=[CONCLUSION_NAMES[other] for other in others.rounding or ()],
            verdicts=[VERDICT_NAMES[other] for other in sensitivity.rounding.other_verdicts],
        )
    if others.unequal_variances and others.unequal_variances != conclusion:
        yield Note.of("unequal_variances", conclusion=CONCLUSION_NAMES[others.unequal_variances])
    if others.resampling and others.resampling != conclusion:
        yield Note.of("not_normal", conclusion=CONCLUSION_NAMES[others.resampling])


def _error_rate(entry: HypothesisResult, alpha: float) -> Iterator[Note]:
    if entry.critical_value is None:
        yield Note.of("cannot_reject")
    if entry.critical_value == 0 and entry.alpha0 < alpha:
        yield Note.of(
            "any_violation_rejects",
            alpha=alpha,
            alpha0=None if Probability(entry.alpha0, entry.alpha0_se).near(alpha) else entry.alpha0,
            is_bound=entry.alpha0_is_bound,
        )


def _original(entry: HypothesisResult) -> Iterator[Note]:
    if tied := [c.text for c in entry.constraints if c.relation != "=" and c.original.tie]:
        yield Note.of("original_on_boundary", constraints=tied)
    if missed := [c.text for c in entry.constraints if not c.original.holds]:
        yield Note.of("original_misfit", constraints=missed, f_bar=entry.original_f_bar)


def _alternative(question: Question, original: Evidence) -> Iterator[Note]:
    alternative, kind = question.alternative, original.kind
    if alternative.kind == "boundary":
        # One group has no equal means, so the edge is simply its default.
        if not (kind.has_groups and kind.design.against_zero):
            yield Note.of("h_a_on_boundary", against_zero=kind.design.against_zero)
    elif position(question.hypothesis.rows, alternative.population, original.study) == "inside":
        yield Note.of("h_a_inside")


def _plan(entry: HypothesisResult, target: float) -> Iterator[Note]:
    short = entry.power < target and not Probability(entry.power, entry.power_se).near(target)
    if entry.verdict == "planned" and short:
        yield Note.of("planned_n_underpowered", power=entry.power, target=target)


def _groups(replication: Replication) -> Iterator[Note]:
    original, new = replication.original, replication.new
    named = np.any([q.hypothesis.rows.A.any(axis=0) for q in replication.questions], axis=0)
    overlooked = original.kind.has_groups and not named.all()
    if original.file.source and overlooked and (new is None or new.file.source):
        unnamed = [name for name, used in zip(original.names, named, strict=True) if not used]
        yield Note.of("groups_not_named", groups=unnamed, file=original.file.source.file)
    for role, study in (("original", original), ("new study", new)):
        if study and (left_out := study.file.left_out):
            reason = next(iter(left_out.values())).rstrip(".")
            yield Note.of("sites_left_out", role=role, sites=list(left_out), reason=reason)
