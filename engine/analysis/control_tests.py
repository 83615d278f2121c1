"""Whether a control passes, and the chance that it will."""

from collections.abc import Mapping
from math import isfinite, sqrt

import numpy as np

from ..result.conclusions import EffectSize
from ..result.whole import ControlPart, ControlResult, ControlTest
from ..stats.inference.effects import Observed
from ..stats.inference.key_parts import Standards
from ..stats.inference.t_tests import chance_below, critical_t
from ..stats.model import Study
from ..studies.evidence import Evidence
from ..studies.kinds import TestName, kind_named, name_of_test
from ..text import name_key
from .controls import Control
from .descriptives import describe
from .outcomes import WholeStudy


def describe_control(
    control: Control, study: WholeStudy, planned_n: Mapping[str, float] | None
) -> ControlResult:
    """A control is tested as the outcomes are, but always at the uncorrected α."""
    standards = Standards(study.alpha, sides=study.first.spec.sides)
    pooled = study.first.spec.variances == "pooled"
    spec, rows, new = control.spec, control.claim.rows, control.new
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
    entry = ControlResult(
        outcome=spec.outcome,
        parts=parts,
        labels=control.labels,
        test=_test_name(control, pooled),
        expected_d=spec.expect.d if spec.expect else None,
    )
    if new:
        new = new.with_equal_variances() if pooled else new
        for index, part in enumerate(parts):
            part.new = _test(control, index, new, standards)
        entry.design, entry.new = new.kind.name, describe(new, None)
        entry.passed = all(part.new and part.new.shown for part in parts)
    elif spec.expect and planned_n:
        entry.power = _power(control, spec.expect.d, planned_n, standards, pooled)
    return entry


def _test_name(control: Control, pooled: bool) -> TestName:
    rules, new = control.rules, control.new
    if new.raw.mixed if new else rules.sampled:
        return "mixed_model"
    if new:
        return name_of_test(new.kind, pooled, bool(rules.covariates))
    if rules.correlate or rules.predictors:
        return "correlation" if rules.correlate else "estimate"
    if rules.conditions or rules.within:
        return ("pooled_scores" if pooled else "scores") if rules.group else "paired"
    kind = kind_named("counts" if rules.event else "means", len(control.claim.groups))
    if kind.has_sd and np.count_nonzero(control.claim.rows.A, axis=1).max() == 1:
        return "one_sample"
    return name_of_test(kind, pooled, bool(rules.covariates))


def _test(control: Control, index: int, new: Evidence, standards: Standards) -> ControlTest:
    assert control.tested
    row, study = control.tested.rows.select([index]), new.observed
    effect, alpha = study.effects(row).one(0), 2 * standards.tail
    if row.standardised[0]:
        p_above, tested = 1 - effect.p_below(float(row.b[0])), effect
    else:
        tested = effect.beyond(float(row.b[0]))
        p_above = chance_below(-tested.t, tested.df, 0.0)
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
        df=effect.df if isfinite(effect.df) else None,
        p_value=p_above if standards.sides == 1 else 2 * min(p_above, 1 - p_above),
        in_sds=in_sds,
        size=EffectSize(estimate=ends[0], low=ends[1], high=ends[2]),
        shown=bool(study.shows(row, standards.tail)[0, 0]),
    )


def _power(
    control: Control, d: float, planned_n: Mapping[str, float], standards: Standards, pooled: bool
) -> float | None:
    """With equal SDs. For conditions that everyone meets, d is that of each person's difference."""
    rows, sizes = control.claim.rows, {name_key(name): n for name, n in planned_n.items()}
    if all(name_key(name) in sizes for name in rows.groups):
        n = np.array([sizes[name_key(name)] for name in rows.groups], dtype=float)
        study = Study.of_groups(n, np.zeros(len(n)), np.ones(len(n))).with_equal_variances(pooled)
        effect = Observed.of(study).effects(rows).one(0)
        df, shift = effect.df, d / effect.size_se
    elif _test_name(control, pooled) == "paired":
        total = sum(sizes.values())
        df, shift = total - 1, d * sqrt(total)
    else:
        return None
    return 1 - chance_below(critical_t(df, standards.tail), df, shift)
