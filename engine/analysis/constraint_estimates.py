"""Each constraint on its own: its estimate in a study, and its p_rep."""

from dataclasses import asdict, replace

import numpy as np

from ..hypothesis.matrices import Constraint, Hypothesis, is_pair
from ..result.constraints import ConstraintResult, ForecastResult, Forecasts, Measured
from ..stats import p_rep
from ..stats.inference.key_parts import Standards
from ..stats.model import Design
from ..stats.planning.sampling_errors import true_covariance, typical
from ..studies.evidence import Evidence
from .claim_reading import label, weights_as_typed


def describe_constraints(
    hypothesis: Hypothesis, original: Evidence, new: Evidence | None, standards: Standards
) -> list[ConstraintResult]:
    # A statistic has no raw units, so both studies are then shown in SDs.
    in_sds = not all(study.has_raw_units for study in (original, new) if study)
    if in_sds:
        hypothesis = Hypothesis(hypothesis.groups, tuple(map(_as_d, hypothesis.constraints)))
    before = _measure(hypothesis, original, 2 * standards.original_tail, in_sds)
    after: list[Measured] | list[None] = (
        _measure(hypothesis, new, 2 * standards.tail, in_sds) if new else [None] * len(before)
    )
    described = []
    for constraint, first, second in zip(hypothesis.constraints, before, after, strict=True):
        oriented = constraint.oriented()
        described.append(
            ConstraintResult(
                text=constraint.text,
                label=label(constraint, original),
                kind=constraint.kind,
                weights=weights_as_typed(oriented, hypothesis.groups),
                relation=oriented.relation,
                bound=original.kind.scale.of(oriented.coefficients).as_typed(oriented.constant),
                original=first,
                new=second,
            )
        )
    return described


def _measure(
    hypothesis: Hypothesis, evidence: Evidence, alpha: float, in_sds: bool
) -> list[Measured]:
    """Each constraint's estimate and 1 − α interval in one study, and whether it holds there."""
    study = evidence.study
    violated, tied = study.violations(hypothesis.rows), study.ties(hypothesis.rows)
    measured, effects = [], evidence.observed.effects(hypothesis.rows)
    for index, typed in enumerate(hypothesis.constraints):
        constraint = typed.oriented()
        effect = effects.one(index).times(constraint.sign)
        as_d = constraint.kind == "d" or (in_sds and not constraint.constant)
        interval = effect.size_interval(alpha) if as_d else effect.interval(alpha)
        shown = evidence.kind.scale.of(constraint.coefficients).shown
        measured.append(
            Measured(
                estimate=shown(interval.estimate),
                low=shown(interval.low),
                high=shown(interval.high),
                holds=not violated[index],
                tie=bool(tied[index]),
                interval_includes_bound=interval.low <= constraint.constant <= interval.high,
            )
        )
    return measured


def forecasts(hypothesis: Hypothesis, original: Evidence, design: Design, seed: int) -> Forecasts:
    """p_rep for each inequality, from its left side minus its right side as typed."""
    study, rows = original.study, hypothesis.rows
    design = design.predicted_by(study.design)
    before, after = original.observed.distances(rows), typical(study, design).effects(rows)
    slack = np.where(study.ties(rows), 0.0, before.estimate[:, 0])
    errors, new_errors = before.se[:, 0], after.se[:, 0]
    each = []
    for index, constraint in enumerate(hypothesis.constraints):
        if constraint.relation == "=":
            continue
        estimate, se = constraint.sign * float(slack[index]), float(errors[index])
        # δ is in SDs for means, in Fisher's z for a correlation, and z/√n for other estimates.
        unit = se * original.n[0] ** 0.5 if original.kind.own_units else before.unit[index, 0]
        forecast = asdict(p_rep.forecast(estimate, se, float(new_errors[index])))
        each.append(
            ForecastResult(
                text=constraint.text, effect=estimate / unit, effect_se=se / unit, **forecast
            )
        )
    if rows.equality.any():
        return Forecasts(joint=None, constraints=each)
    # Both studies' errors, as in each constraint's forecast at the new size.
    loadings = rows.A @ np.linalg.cholesky(true_covariance(study, design, with_original=True))
    joint = p_rep.joint(slack / np.hypot(errors, new_errors), loadings, seed)
    return Forecasts(joint=joint, constraints=each)


def _as_d(constraint: Constraint) -> Constraint:
    if not is_pair(constraint.coefficients):
        return constraint
    return replace(constraint, kind="d", coefficients=tuple(np.sign(constraint.coefficients)))
