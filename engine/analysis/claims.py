"""Reading a hypothesis against the studies, and refusing one that cannot be tested on them."""

from collections.abc import Sequence
from dataclasses import replace
from math import atanh, tanh

import numpy as np

from ..errors import InputError, Problem, Problems
from ..formatting import number, plain, series, weighted_sum
from ..hypothesis.matrices import Constraint, Hypothesis
from ..hypothesis.parse import Pattern, parse
from ..hypothesis.syntax import spell
from ..stats.model import Study
from ..stats.projection import nearest
from .evidence import Evidence


def read_constraints(texts: Sequence[str], original: Evidence, new: Evidence | None) -> Hypothesis:
    """The constraints on the scale of the analysis, which for a correlation is Fisher's z."""
    study, is_r = original.study, original.kind == "correlation"
    pattern = Pattern(
        (np.tanh(study.centre) if is_r else study.centre).tolist(),
        (2 * study.tie_tolerance(np.eye(len(study.centre)))).tolist(),
        # One group has no order but that against zero.
        by_sign=original.kind != "means" or len(study.centre) == 1,
    )
    hypothesis = parse(texts, original.names, pattern)
    studies = [("original", original), *([("new study", new)] if new else [])]
    problems = Problems()
    for constraint in hypothesis.constraints:
        for role, evidence in studies:
            if found := why_inapplicable(constraint, evidence, role):
                problems.found.append(about(constraint, *found))
                break
    problems.raise_any()
    if is_r:
        return Hypothesis(hypothesis.groups, tuple(map(_on_fisher_z, hypothesis.constraints)))
    return hypothesis


def read_claim(texts: Sequence[str], original: Evidence, new: Evidence | None) -> Hypothesis:
    """H_RF, which some means must satisfy and whose inequalities the original must satisfy."""
    hypothesis = read_constraints(texts, original, new)
    refuse_clash(hypothesis, original.study)
    violated = original.study.violations(hypothesis.rows) & ~hypothesis.rows.equality
    problems = Problems()
    for index in np.flatnonzero(violated):
        constraint = hypothesis.constraints[index]
        message = (
            f"the original does not satisfy '{constraint.text}': {_value(constraint, original)}"
        )
        hint = "H_RF describes what the original found. Check the direction, and the numbers."
        problems.found.append(about(constraint, message, hint))
    problems.raise_any()
    return hypothesis


def refuse_clash(hypothesis: Hypothesis, study: Study) -> None:
    rows = hypothesis.rows
    # Means that do satisfy it settle the matter without loading CVXPY.
    if not study.violations(rows).any() or nearest(rows, study) is not None:
        return
    from ..hypothesis.feasibility import smallest_clash

    indices = smallest_clash(rows, rows.bounds(study.pair_sds(rows.A)))
    clash = [hypothesis.constraints[index] for index in indices] or hypothesis.constraints
    quoted = series([f"'{constraint.text}'" for constraint in clash])
    message = f"no means can satisfy {quoted} at once"
    raise InputError(about(clash[-1], message, "Correct or remove one of these constraints."))


def about(constraint: Constraint, message: str, hint: str) -> Problem:
    return Problem(message, hint, (constraint.part,), constraint.span)


def label(constraint: Constraint, names: Sequence[str], digits: int = 4) -> str:
    """What the constraint measures, such as "a − b" or "d(a, b)"."""
    weights = constraint.oriented().coefficients
    terms = [(spell(names[column]), weights[column]) for column in constraint.columns]
    if len(terms) == 2:
        terms.sort(key=lambda term: term[1] < 0)
    if constraint.kind == "d":
        return f"d({terms[0][0]}, {terms[1][0]})"
    return weighted_sum(terms, digits, "·")


def why_inapplicable(c: Constraint, evidence: Evidence, role: str) -> tuple[str, str] | None:
    """A message and a hint, if the constraint has no meaning for this study."""
    weights = np.array(c.coefficients)
    if c.kind == "d":
        if evidence.kind != "means":
            return "d compares two groups' means", "Compare the estimates themselves, as in b > 0."
        if not evidence.study.pair_sds(weights[None])[0]:
            message = f"'{c.text}' has no value in the {role}, where these two groups have no SD"
            return message, "Compare their raw means, or check n and the SDs."
    elif evidence.form == "statistic" and (c.constant or weights.sum()):
        return (
            f"'{c.text}' needs raw units, but the {role} is given only as a statistic",
            "Use an order such as a > b, or an effect size such as d(a, b) > 0.2.",
        )
    elif evidence.kind == "correlation" and abs(c.constant) >= abs(weights[0]):
        return (
            f"'{c.text}' lies outside the range of a correlation",
            "Use a value between -1 and 1.",
        )
    return None


def _on_fisher_z(constraint: Constraint) -> Constraint:
    size = abs(constraint.coefficients[0])
    return replace(
        constraint,
        coefficients=(constraint.coefficients[0] / size,),
        constant=atanh(constraint.constant / size),
    )


def _value(constraint: Constraint, original: Evidence) -> str:
    oriented, study = constraint.oriented(), original.study
    weights = np.array(oriented.coefficients)
    value, bound, scale = float(weights @ study.centre), oriented.constant, study.scale
    if constraint.kind == "d":
        value /= float(study.pair_sds(weights[None])[0])
        scale = 1
    elif original.kind == "correlation":
        value, bound = tanh(value), round(tanh(bound), 12)
    elif original.kind == "estimates":
        scale = float(study.design.spread(weights[None])[0])
    side = "below" if value < bound else "above"
    shown = number(value, scale, beside=bound)
    return f"{label(constraint, original.names)} is {shown}, {side} {plain(bound)}"
