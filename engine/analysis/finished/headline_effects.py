"""The few effects that a report opens with, in both studies."""

from dataclasses import replace
from math import isfinite

import numpy as np

from ...hypothesis.matrices import Constraint, Hypothesis, Rows
from ...result.conclusions import EffectSize, HeadlineEffect
from ...result.constraints import ConstraintResult
from ...result.hypotheses import HypothesisResult
from ...stats.contrasts import Interval, uncorrected
from ...stats.inference.key_parts import KeyParts
from ...stats.inference.t_tests import Observed, noncentral_interval
from ...studies.evidence import Evidence
from ..claims import label, weights_as_typed
from ..key_parts import special_test

_MOST = 4


def headline_effects(
    hypothesis: Hypothesis,
    key: KeyParts,
    entry: HypothesisResult,
    original: Evidence,
    new: Evidence,
) -> list[HeadlineEffect]:
    """Each comparison once. Of many, their sum and those that went worst."""
    alike: dict[tuple[float, ...], list[int]] = {}
    for index, row in enumerate(key.claim.A):
        alike.setdefault(tuple((row / row[row != 0][0]).round(12)), []).append(index)
    chosen, found = list(alike.values()), []

    def measured(constraint: Constraint, bounds: list[float], rows: list[int]) -> HeadlineEffect:
        # In SDs wherever the claim names no raw amount, as the studies' units may differ.
        in_sds = original.kind.has_sd and (constraint.kind == "d" or not any(bounds))
        before, after = (_size(constraint, in_sds, key, study) for study in (original, new))
        scale = original.kind.scale.of(constraint.coefficients)
        return HeadlineEffect(
            label=label(replace(constraint, kind="raw"), hypothesis.groups),
            weights=weights_as_typed(constraint, hypothesis.groups),
            constraints=rows,
            in_sds=in_sds,
            bounds=[scale.as_typed(bound) for bound in bounds],
            original=before,
            new=after,
        )

    if len(chosen) > _MOST:
        chosen.sort(key=lambda rows: min(_success(entry.constraints[row]) for row in rows))
        chosen = sorted(chosen[: _MOST - len(key.overall.A)])
        if len(key.overall.A):
            found.append(measured(_overall(key.overall), key.overall.b.tolist(), []))
    for rows in chosen:
        first, *_ = constraints = [hypothesis.constraints[row].oriented() for row in rows]
        lead = first.columns[0]
        bounds = [
            c.constant * first.coefficients[lead] / c.coefficients[lead] + 0.0
            for c in constraints
            if c.kind == first.kind
        ]
        found.append(measured(first, bounds, rows))
    return found


def _success(constraint: ConstraintResult) -> tuple[bool, bool, bool]:
    holds = constraint.new is not None and constraint.new.holds
    return holds, not constraint.key_part, bool(constraint.shown)


def _overall(row: Rows) -> Constraint:
    columns = tuple(np.flatnonzero(row.A[0]).tolist())
    return Constraint("", tuple(row.A[0].tolist()), ">", float(row.b[0]), columns=columns)


def _size(constraint: Constraint, in_sds: bool, key: KeyParts, evidence: Evidence) -> EffectSize:
    """With the interval of the test that decides whether it is shown, so the two always agree."""
    study, weights = evidence.study, np.array(constraint.coefficients)
    special = special_test(evidence, key.claim)
    test = special or Observed.of(study).own_interval
    found = test(weights, constraint.kind == "d", key.alpha)
    if special is None:
        found = uncorrected(found, weights, study)
    if in_sds and constraint.kind != "d":
        sd = float(study.sds_of(weights[None])[0])
        found = Interval(*(x / sd for x in (found.estimate, found.low, found.high)))
        if special is None and isfinite(study.design.df):
            # The exact interval of contrast/σ, which excludes 0 just when the t test does.
            spread = float(study.design.spread(weights[None])[0]) * study.scale / sd
            exact = noncentral_interval(found.estimate / spread, spread, study.design.df, key.alpha)
            found = replace(found, low=exact.low, high=exact.high)
    shown = evidence.kind.scale.of(weights).shown
    return EffectSize(estimate=shown(found.estimate), low=shown(found.low), high=shown(found.high))
