"""Each constraint on its own: its estimate in a study, and its p_rep."""

from dataclasses import asdict, replace
from math import tanh

import numpy as np

from ..hypothesis.matrices import Constraint, Hypothesis
from ..stats import p_rep
from ..stats.contrasts import d_interval, raw_interval
from ..stats.model import Design
from ..stored import Json
from .claims import label
from .evidence import Evidence


def describe_constraints(
    hypothesis: Hypothesis, original: Evidence, new: Evidence | None
) -> list[Json]:
    """Every constraint with its groups on the left; a correlation's is in terms of r."""
    if "statistic" in (original.form, new and new.form):
        # A statistic has no raw units, so both studies are shown as d.
        hypothesis = Hypothesis(hypothesis.groups, tuple(map(_as_d, hypothesis.constraints)))
    before = _measure(hypothesis, original)
    after = _measure(hypothesis, new) if new else [None] * len(before)
    described = []
    for constraint, first, second in zip(hypothesis.constraints, before, after, strict=True):
        oriented = constraint.oriented()
        weights = zip(hypothesis.groups, oriented.coefficients, strict=True)
        described.append(
            {
                "text": constraint.text,
                "label": label(constraint, hypothesis.groups),
                "kind": constraint.kind,
                "weights": {name: weight for name, weight in weights if weight},
                "relation": oriented.relation,
                "bound": _bound(oriented, original),
                "original": first,
                "new": second,
            }
        )
    return described


def _measure(hypothesis: Hypothesis, evidence: Evidence) -> list[Json]:
    """Each constraint's estimate and 95% interval in one study, and whether it holds there."""
    study = evidence.study
    violated, tied = study.violations(hypothesis.rows), study.ties(hypothesis.rows)
    found = []
    for index, typed in enumerate(hypothesis.constraints):
        constraint = typed.oriented()
        weights = np.array(constraint.coefficients)
        interval = (d_interval if constraint.kind == "d" else raw_interval)(weights, study)
        values = asdict(interval)
        if evidence.kind == "correlation":
            values = {key: tanh(z) for key, z in values.items()}
        found.append(
            values
            | {
                "holds": not violated[index],
                "tie": bool(tied[index]),
                "interval_includes_bound": interval.low <= constraint.constant <= interval.high,
            }
        )
    return found


def forecasts(hypothesis: Hypothesis, original: Evidence, design: Design) -> list[Json]:
    """p_rep for each inequality, from its left side minus its right side as typed."""
    study, rows = original.study, hypothesis.rows
    slack = np.where(study.ties(rows), 0.0, study.slack(rows))
    errors, new_errors = (study.scale * d.spread(rows.A) for d in (study.design, design))
    found = []
    for index, constraint in enumerate(hypothesis.constraints):
        if constraint.relation == "=":
            continue
        estimate, se = constraint.sign * float(slack[index]), float(errors[index])
        # δ is in SDs for means, in Fisher's z for a correlation, and z/√n for other estimates.
        unit = se * float(original.n[0]) ** 0.5 if original.kind == "estimates" else study.scale
        forecast = p_rep.forecast(estimate, se, float(new_errors[index]))
        effect = {"effect": estimate / unit, "effect_se": se / unit}
        found.append({"text": constraint.text} | asdict(forecast) | effect)
    return found


def _as_d(constraint: Constraint) -> Constraint:
    return replace(constraint, kind="d", coefficients=tuple(np.sign(constraint.coefficients)))


def _bound(constraint: Constraint, original: Evidence) -> float:
    if original.kind == "correlation":
        return round(tanh(constraint.constant), 12)
    return constraint.constant
