"""Reading a hypothesis against the studies, and refusing one that cannot be tested on them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError, Problem, Problems
from ..formatting import number, plain, series, weighted_sum
from ..hypothesis.matrices import Constraint, Hypothesis, Relation, is_level, is_pair
from ..hypothesis.parse import Pattern, names_in, parse
from ..hypothesis.syntax import spell
from ..stats.model import Study
from ..stats.solvers.projection import nearest
from ..studies.contrast import Contrast
from ..studies.evidence import Evidence
from ..studies.kinds import StudyKind
from ..studies.scales import Scale

_ONE_COMPARISON = (
    "a published result is one comparison, so in these names only its direction can be claimed",
    "Write one inequality, such as a > b or a - b > c - d. For a minimum, claim r > 0.1.",
)


def read_constraints(texts: Sequence[str], original: Evidence, new: Evidence | None) -> Hypothesis:
    """The constraints on the scale of the analysis."""
    study, scale = original.study, original.kind.scale
    pattern = Pattern(
        [scale.shown(value) for value in study.unadjusted],
        (2 * study.tie_tolerance(np.eye(len(study.centre)))).tolist(),
        by_sign=original.kind.design.against_zero,
        no_effect=scale.shown(0),
    )
    if original.naming.contrast and names_in(texts) not in ([], list(original.names)):
        return _of_the_contrast(texts, original.naming.contrast, original.names)
    hypothesis = parse(texts, original.names, pattern)
    studies = [("original", original), *([("new study", new)] if new else [])]
    problems = Problems()
    for constraint in hypothesis.constraints:
        for role, evidence in studies:
            obstacle = why_inapplicable(constraint, evidence, role)
            if obstacle := obstacle or _off_scale(constraint, evidence.kind):
                problems.collected.append(about(constraint, *obstacle))
                break
        else:
            if new and (obstacle := _mixes_units(constraint, original, new)):
                problems.collected.append(about(constraint, *obstacle))
    problems.raise_any()
    if scale.name:
        constraints = tuple(_on_scale(constraint, scale) for constraint in hypothesis.constraints)
        return Hypothesis(hypothesis.groups, constraints)
    return hypothesis


def read_claim(texts: Sequence[str], original: Evidence, new: Evidence | None) -> Hypothesis:
    """H_RF, which some means must satisfy and whose inequalities the original must satisfy."""
    hypothesis = read_constraints(texts, original, new)
    if original.naming.contrast:
        hypothesis = _in_its_words(hypothesis, original.naming.contrast)
    refuse_clash(hypothesis, original.study)
    violated = original.study.violations(hypothesis.rows) & ~hypothesis.rows.equality
    problems = Problems()
    for index in np.flatnonzero(violated):
        constraint = hypothesis.constraints[index]
        message = (
            f"the original does not satisfy '{constraint.text}': {_value(constraint, original)}"
        )
        hint = "The claim says what the original found. Check the direction, and the numbers."
        problems.collected.append(about(constraint, message, hint))
    problems.raise_any()
    return hypothesis


def _of_the_contrast(texts: Sequence[str], known: Contrast, names: Sequence[str]) -> Hypothesis:
    """Constraints in the names of the one comparison that a published result is of."""
    constraints = []
    for constraint in parse(texts, known.names).constraints:
        sides = [constraint]
        if constraint.relation == "=":
            sides.append(replace(constraint, relation="<"))
        if not any(Contrast.of(side, known.names).same_as(known) for side in sides):
            raise InputError(about(constraint, *_ONE_COMPARISON))
        relation: Relation = "=" if constraint.relation == "=" else ">"
        constraints.append(
            replace(
                Constraint(constraint.text, (1.0,), relation, 0.0, columns=(0,)),
                part=constraint.part,
                span=constraint.span,
            )
        )
    return Hypothesis(tuple(names), tuple(constraints[:1]))


def _in_its_words(hypothesis: Hypothesis, contrast: Contrast) -> Hypothesis:
    (first, *more) = hypothesis.constraints
    if more or first.relation != ">" or first.constant:
        raise InputError(about(hypothesis.constraints[-1], *_ONE_COMPARISON))
    worded = replace(contrast.of_its_effect(), part=first.part, span=first.span)
    return Hypothesis(hypothesis.groups, (worded,))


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


def label(constraint: Constraint, original: Evidence, digits: int = 4) -> str:
    """What the constraint measures, such as "a − b" or "d(a, b)"."""
    weights, names = constraint.oriented().coefficients, original.names
    if original.naming.contrast and original.naming.contrast.is_below:
        # Its one value is held with the sign reversed, which the mirrored claim undoes.
        return spell(names[0])
    terms = [(spell(names[column]), weights[column]) for column in constraint.columns]
    if len(terms) == 2:
        terms.sort(key=lambda term: term[1] < 0)
    if constraint.kind == "d":
        return f"d({terms[0][0]}, {terms[1][0]})"
    return weighted_sum(terms, digits, "·")


def weights_as_typed(constraint: Constraint, names: Sequence[str]) -> dict[str, float]:
    """In the claim's own order, which says how an interaction pairs its cells."""
    weights = constraint.coefficients
    return {names[column]: weights[column] for column in constraint.columns if weights[column]}


def why_inapplicable(c: Constraint, evidence: Evidence, role: str) -> tuple[str, str] | None:
    """A message and a hint, if the constraint has no meaning for this study."""
    weights, kind = np.array(c.coefficients), evidence.kind
    if c.kind == "d":
        if kind.design.repeated:
            return (
                "d has several meanings when the same people meet both conditions",
                "Claim an order, as in a > b, or an amount in raw units, as in a - b > 20.",
            )
        if not kind.has_d:
            return "d compares two groups' means", "Compare the estimates themselves, as in b > 0."
        if not evidence.study.pair_sds(weights[None])[0]:
            message = f"'{c.text}' has no value in the {role}, where these two groups have no SD"
            return message, "Compare their raw means, or check n and the SDs."
    elif not evidence.has_raw_units and len(weights) > 1 and (c.constant or is_level(weights)):
        return (
            f"'{c.text}' needs raw units, but the {role} is given only as a statistic",
            "Use an order such as a > b, or an effect size such as d(a, b) > 0.2.",
        )
    return None


def _off_scale(c: Constraint, kind: StudyKind) -> tuple[str, str] | None:
    """The same for a constraint as it was typed, if the scale of the analysis cannot express it."""
    weights = np.array(c.coefficients)
    if c.kind == "d" or not kind.scale.name:
        return None
    if kind.has_groups and kind.scale.of(weights) != kind.scale:
        if c.constant or is_level(weights):
            return (
                f"'{c.text}' adds up {kind.words.many}, which are compared by {kind.words.effect}",
                "Use an order such as a > b, a level such as a > 0.5, or d(a, b) > 0.2 for "
                "a least h. An h of 0.2 is 10 points near 50%, and 6 points near 10% or 90%.",
            )
    elif np.count_nonzero(weights) > 1:
        if c.constant or not is_pair(weights):
            message = f"'{c.text}' adds up {kind.words.many}, which are analysed on another scale"
            return message, "Compare one with a number, or two with each other, as in a > b."
    elif not kind.scale.allows(c.constant / weights.sum()):
        return f"'{c.text}' lies outside the range of a {kind.words.one}", kind.scale.advice
    return None


def _mixes_units(c: Constraint, original: Evidence, new: Evidence) -> tuple[str, str] | None:
    """The mean of one group is in SDs where it comes from a statistic."""
    if c.kind == "raw" and c.constant and original.has_raw_units != new.has_raw_units:
        return (
            f"'{c.text}' needs one unit, but one study is in raw units and the other in SDs",
            "Compare with 0, subtracting the test value from the mean if need be.",
        )
    return None


def _on_scale(constraint: Constraint, scale: Scale) -> Constraint:
    """A bound on one value, with that value on the left as it is shown."""
    if np.count_nonzero(constraint.coefficients) > 1:
        return constraint
    weight = sum(constraint.coefficients)
    return replace(
        constraint,
        coefficients=tuple(own / abs(weight) for own in constraint.coefficients),
        constant=weight / abs(weight) * scale.analysed(constraint.constant / weight) + 0.0,
        mirrored=weight < 0,
    )


def _value(constraint: Constraint, original: Evidence) -> str:
    oriented, study = constraint.oriented(), original.study
    weights = np.array(oriented.coefficients)
    scale = original.kind.scale.of(weights)
    value, bound = scale.shown(float(weights @ study.unadjusted)), scale.as_typed(oriented.constant)
    spread = study.scale
    if constraint.kind == "d":
        value, spread = value / float(study.pair_sds(weights[None])[0]), 1
    elif original.kind.own_units:
        spread *= float(study.design.spread(weights[None])[0])
    side = "below" if value < bound else "above"
    shown = number(value, spread, beside=bound)
    return f"{label(constraint, original)} is {shown}, {side} {plain(bound)}"
