"""What to change when the check cannot reach the target power: lines of YAML, each tried out."""

from collections.abc import Iterator
from dataclasses import replace
from math import floor, log10
from typing import Any, Literal

import numpy as np
import yaml

from ... import progress
from ...errors import InputError
from ...hypothesis.matrices import Constraint, is_pair
from ...hypothesis.syntax import spell
from ...result.plans import Change, Remedy
from ...spec.claims import HypothesisSpec, TypedAlternative
from ...stats.planning.check_power import PowerCurve
from ...studies.evidence import Evidence
from ..claim_reading import label, read_claim
from ..predictive_check import claim_of, sizing_for_check
from ..prepare import Question, Replication, ask


def power_curve(replication: Replication, question: Question) -> PowerCurve:
    spec = replication.spec
    claim = claim_of(replication, question)
    population = question.alternative.population
    return PowerCurve(
        claim, population, sizing_for_check(replication, question), spec.alpha, spec.target_power
    )


def remedies(replication: Replication, question: Question) -> list[Remedy]:
    """The changes that do reach the target, with the n that each needs."""
    progress.report("Trying what would give more power")
    working = []
    for kind, size, typed in _candidates(question, replication.original):
        try:
            curve = power_curve(replication, ask(typed, replication.original, replication.new))
        except InputError:
            continue
        if (n := curve.smallest_n()) is not None:
            changes = _changes(typed, question.spec)
            lines = {change.path[-1]: change.value for change in changes}
            remedy = Remedy(
                kind=kind,
                size=size,
                claim=" & ".join(typed.constraints),
                yaml=yaml.safe_dump(
                    lines, sort_keys=False, allow_unicode=True, width=10**6
                ).rstrip(),
                changes=changes,
                n=replication.per_group(replication.sizing.sizes(n)),
                power=curve.precise(n).power.value,
            )
            working.append(remedy)
    return working


def _candidates(
    question: Question, original: Evidence
) -> Iterator[tuple[Literal["minimum_effect", "reversed"], float | None, HypothesisSpec]]:
    constraints = question.hypothesis.constraints
    # A converted original has one comparison's direction, and no minimum can be typed for that.
    for size in () if original.unconverted else original.kind.minimum_effects:
        raised = [_with_minimum(c, size, original) for c in constraints]
        if not any(raised):
            continue
        texts = [text or c.text for text, c in zip(raised, constraints, strict=True)]
        typed = replace(question.spec, constraints=[" & ".join(texts)])
        if question.alternative.kind == "boundary":
            # The default would follow the edge of the new claim, and gain nothing.
            typed = replace(typed, h_a=_pinned(question, original))
        yield "minimum_effect", size, typed
    if question.alternative.kind != "reversed":
        yield "reversed", None, replace(question.spec, h_a=["reversed"])


def _with_minimum(typed: Constraint, size: float, original: Evidence) -> str | None:
    """The constraint made stricter by `size`, if the original still satisfies it."""
    constraint, study, kind = typed.oriented(), original.study, original.kind
    weights, sign = np.array(constraint.coefficients), constraint.sign
    if constraint.relation == "=":
        return None
    if kind.has_d and is_pair(weights):
        if sign * constraint.constant >= size * (1 if constraint.kind == "d" else study.scale):
            return None
        high, low = (original.names[pick(sign * weights)] for pick in (np.argmax, np.argmin))
        text = f"d({spell(high)}, {spell(low)}) > {size}"
    elif kind.scale.name and (kind.has_groups or np.count_nonzero(weights) > 1):
        # A minimum for a proportion, or for a contrast on another scale, has no conventional size.
        return None
    else:
        now = kind.scale.shown(constraint.constant)
        if kind.scale.name:
            bound = float(f"{kind.scale.shown(sign * kind.scale.analysed(size)):.2g}")
        else:
            unit = original.observed.effect(weights).unit
            if kind.own_units:
                unit = abs(weights @ study.centre - now)
            bound = now + sign * float(f"{size * unit:.2g}")
        if sign * bound <= sign * now:
            return None
        measured = label(constraint, original, digits=10).replace("−", "-").replace("·", "*")
        text = f"{measured} {constraint.relation} {bound:.10g}"
    try:
        read_claim([text], original, None)
    except InputError:
        return None
    return text


def _pinned(question: Question, original: Evidence) -> TypedAlternative:
    centre = map(original.kind.scale.shown, question.alternative.population.centre)
    means = {
        name: round(mean, 3 - floor(log10(se))) + 0.0
        for name, mean, se in zip(original.names, centre, original.standard_errors, strict=True)
    }
    before = question.spec.h_a
    sd = before.sd if isinstance(before, TypedAlternative) else None
    return TypedAlternative.model_construct(means=means, sd=sd)


def _changes(typed: HypothesisSpec, before: HypothesisSpec) -> list[Change]:
    """The keys that change or, for a hypothesis with an entry of its own, that whole entry."""
    h_a: Any = typed.h_a[0] if isinstance(typed.h_a, list) and len(typed.h_a) == 1 else typed.h_a
    if isinstance(h_a, TypedAlternative):
        h_a = {key: value for key, value in h_a if value is not None}
    claim = typed.constraints[0] if len(typed.constraints) == 1 else typed.constraints
    restated, own_h_a = typed.constraints != before.constraints, typed.h_a_path[1:][-1:] == ("h_a",)
    lines: dict[str, Any] = {"h_a": h_a} if typed.h_a != before.h_a else {}
    named = typed.path[1:] not in ((), ("constraints",))
    if named or own_h_a:
        # The claim in words no longer fits a restated hypothesis.
        words = {"claim": typed.claim} if typed.claim and not restated else {}
        entry = words | {"constraints": claim} | ({"h_a": h_a} if own_h_a else lines)
        return [Change(path=["h_rf", typed.name] if named else ["h_rf"], value=entry)]
    if restated:
        lines = {"h_rf": claim} | lines
    return [Change(path=[key], value=value) for key, value in lines.items()]
