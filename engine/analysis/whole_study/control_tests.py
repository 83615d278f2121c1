"""Whether a control passes. It gets the analysis that a claim about the same data would."""

from typing import NamedTuple

import numpy as np

from ...hypothesis.matrices import Hypothesis, Rows
from ...result.conclusions import EffectSize
from ...result.part import finite
from ...result.whole import ControlPart, ControlResult, ControlTest, WholeResult
from ...stats.inference.key_parts import Standards
from ...stats.inference.t_tests import t_cdf
from ...studies.contrast import Contrast
from ...studies.evidence import Evidence
from ...studies.kinds import RATIOS, TestName, kind_named, name_of_test
from ...studies.matching.conversion import as_log_ratio
from ..comparisons import comparisons
from ..descriptives import describe
from ..finished.heterogeneity import heterogeneity
from ..one_scale import converted_hypothesis, has_one_odds_ratio
from ..planned.control_power import control_power, is_paired, sampling_of
from ..site_effects import OverSites
from .controls import Control
from .prepare_whole import WholeStudy


def planned_control(control: Control, whole: WholeResult) -> ControlResult:
    entry = _stated(control, _planned_test(control, whole))
    entry.power = control_power(control, whole, Standards(whole.alpha, sides=whole.first.sides))
    return entry


class ControlStandards(NamedTuple):
    """How every control of a study is tested. Its α is never corrected."""

    alpha: float
    sides: int
    variances: str

    @classmethod
    def of(cls, study: WholeStudy) -> "ControlStandards":
        return cls(study.alpha, study.first.spec.sides, study.first.spec.variances)


def tested_control(control: Control, test: ControlStandards) -> ControlResult:
    standards, pooled = Standards(test.alpha, sides=test.sides), test.variances == "pooled"
    new, tested = _as_analysed(control, pooled)
    name = name_of_test(new.kind, pooled or not new.has_raw_units, bool(control.rules.covariates))
    if new.has_random_sites or new.file.mixed:
        name = "sites" if new.has_random_sites else "mixed_model"
    entry = _stated(control, name)
    for part, constraint in zip(entry.parts, tested.constraints, strict=True):
        alone = Hypothesis(tested.groups, (constraint,))
        over = OverSites(new, comparisons(alone))
        part.new = _test(alone.rows, over.judged, standards)
        if new.has_random_sites:
            part.sites = heterogeneity(over.effects[0], over, None)
    entry.design, entry.new = new.kind.name, describe(new, None)
    entry.passed = all(part.new and part.new.shown for part in entry.parts)
    return entry


def _stated(control: Control, test: TestName) -> ControlResult:
    spec, rows = control.spec, control.claim.rows
    parts = []
    for index, constraint in enumerate(control.claim.constraints):
        weights = zip(rows.groups, rows.A[index].tolist(), strict=True)
        parts.append(
            ControlPart(
                text=constraint.text,
                kind=constraint.kind,
                weights={name: weight for name, weight in weights if weight},
                bound=rows.b[index],
            )
        )
    return ControlResult(
        outcome=spec.outcome,
        parts=parts,
        labels=control.labels,
        test=test,
        expected_d=spec.expect.d if spec.expect else None,
    )


def _as_analysed(control: Control, pooled: bool) -> tuple[Evidence, Hypothesis]:
    new, tested = control.new, control.tested
    assert new and tested
    first, *others = tested.constraints
    if new.has_random_sites and not others and has_one_odds_ratio([tested], new, control.spec.plan):
        contrast = Contrast.of(first, new.names)
        new = as_log_ratio(new, contrast, RATIOS, of_odds=True)
        return new, converted_hypothesis(contrast, new)
    return new.with_equal_variances() if pooled else new, tested


def _planned_test(control: Control, whole: WholeResult) -> TestName:
    rules, pooled = control.rules, whole.first.variances == "pooled"
    sampled = sampling_of(rules, whole.first.plan)
    if sampled:
        return "sites" if "site" in sampled else "mixed_model"
    if rules.correlate:
        return "correlations" if rules.group else "correlation"
    if rules.predictors:
        return "estimate"
    if is_paired(control, whole):
        return "paired"
    if (rules.conditions or rules.within) and rules.group:
        return "pooled_scores" if pooled else "scores"
    kind = kind_named("counts" if rules.event else "means", len(control.claim.groups))
    if kind.has_sd and np.count_nonzero(control.claim.rows.A, axis=1).max() == 1:
        return "one_sample"
    return name_of_test(kind, pooled, bool(rules.covariates))


def _test(row: Rows, new: Evidence, standards: Standards) -> ControlTest:
    study = new.observed
    effect, alpha = study.effects(row).one(0), 2 * standards.tail
    if row.standardised[0]:
        p_above, tested = 1 - effect.p_below(float(row.b[0])), effect
    else:
        tested = effect.beyond(float(row.b[0]))
        p_above = t_cdf(-tested.t, tested.df, 0.0)
    # A ceiling is stored as −a > −6, and reported as a.
    sign = -1 if (row.A <= 0).all() else 1
    in_sds = new.kind.has_groups and not row.levels[0]
    if in_sds:
        size = effect.size_interval(alpha)
        ends = [size.estimate, size.low, size.high]
    else:
        raw = effect.interval(alpha).times(sign)
        ends = list(map(new.kind.scale.shown, (raw.estimate, *sorted((raw.low, raw.high)))))
    return ControlTest(
        statistic=sign * tested.t,
        df=finite(effect.df),
        p_value=p_above if standards.sides == 1 else 2 * min(p_above, 1 - p_above),
        in_sds=in_sds,
        size=EffectSize(estimate=ends[0], low=ends[1], high=ends[2]),
        shown=bool(study.shows(row, standards.tail)[0, 0]),
    )
