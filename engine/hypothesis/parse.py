"""Expanding a hypothesis's chains, lists and shorthands into single constraints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, pairwise, product
from typing import cast

from lark import ParseTree

from .. import limits
from ..errors import Problems, Span, mistake
from ..text import name_key
from .linear import CONSTANT, Evaluator, Form, span_of
from .matrices import Constraint, Hypothesis, Kind, Relation
from .syntax import parse_tree, spell, too_many_constraints

_RELATIONS: dict[str, Relation] = {"<": "<", "≤": "<", ">": ">", "≥": ">", "=": "="}


@dataclass(frozen=True, slots=True)
class Pattern:
    """The original's values, which `same order` and `same means` refer to."""

    values: Sequence[float]
    # Values closer than this are tied.
    tolerance: Sequence[float]
    # Estimates have separate units, so their order is that of each against zero.
    by_sign: bool = False
    # What stands for zero there: 1 for a ratio.
    no_effect: float = 0.0


@dataclass(frozen=True, slots=True)
class _Side:
    """One side of a comparison. If it is `absolute`, `forms` is what stands between the bars."""

    forms: list[Form]
    span: Span
    absolute: bool


def parse(
    texts: str | Sequence[str], groups: Sequence[str], original: Pattern | None = None
) -> Hypothesis:
    """The hypothesis that all of `texts` hold. Problems in a list carry its index as their path."""
    problems = Problems()
    constraints: dict[object, Constraint] = {}
    expanded = 0
    for part, text in enumerate([texts] if isinstance(texts, str) else texts):
        path = () if isinstance(texts, str) else (part,)
        claims: list[ParseTree] = []
        with problems.collect(*path):
            claims = cast(list[ParseTree], parse_tree(text, groups).children)
        for claim in claims:
            with problems.collect(*path):
                for constraint in _expand(claim, Evaluator(text, groups), original):
                    if (expanded := expanded + 1) > limits.CONSTRAINTS:
                        raise too_many_constraints()
                    constraints.setdefault(_identity(constraint), replace(constraint, part=part))
            if expanded > limits.CONSTRAINTS or len(problems.collected) > limits.CONSTRAINTS:
                problems.raise_any()
    problems.raise_any()
    if not constraints:
        raise mistake("the hypothesis is empty", "State a claim such as a > b.", None)
    return Hypothesis(tuple(groups), tuple(constraints.values()))


def names_in(texts: Sequence[str]) -> list[str]:
    """The names that `texts` use, in the order in which they first do."""
    names: dict[str, str] = {}
    for text in texts:
        for tree in sorted(parse_tree(text, ()).find_data("name"), key=span_of):
            name = text[slice(*span_of(tree))].strip("`")
            names.setdefault(name_key(name), name)
    return list(names.values())


def _identity(constraint: Constraint) -> object:
    row = tuple(constraint.sign * x for x in (*constraint.coefficients, constraint.constant))
    return row, constraint.kind, constraint.relation == "="


def _expand(
    claim: ParseTree, evaluator: Evaluator, original: Pattern | None
) -> Iterator[Constraint]:
    size, span = len(evaluator.groups), span_of(claim)
    if claim.data == "same":
        by_order = str(claim.children[0]).lower().endswith("order")
        for left, relation, right in _as_original(by_order, evaluator.groups, original, span):
            constraint = _constraint(left, relation, right, size, span)
            yield replace(constraint, follows_original=not by_order)
        return
    problems = Problems()
    for name in claim.find_data("name"):
        with problems.collect():
            evaluator.column(name)
        if len(problems.collected) > limits.GROUPS:
            break
    problems.raise_any()
    sides = []
    for tree in cast(list[ParseTree], claim.children[::2]):
        with problems.collect():
            sides.append(_Side(evaluator.forms(tree), span_of(tree), tree.data == "absolute"))
        if len(sides) + len(problems.collected) > limits.CONSTRAINTS + 1:
            raise too_many_constraints()
    problems.raise_any()
    for (first, second), token in zip(pairwise(sides), claim.children[1::2], strict=True):
        span = (first.span[0], second.span[1])
        for left, operator, right in _comparisons(first, str(token), second, span):
            yield _constraint(left, operator, right, size, span)


def _comparisons(
    first: _Side, operator: str, second: _Side, span: Span
) -> Iterator[tuple[Form, str, Form]]:
    """Every member against every member. |x| < c stands for x < c and x > -c."""
    if not (first.absolute or second.absolute):
        yield from product(first.forms, [operator], second.forms)
        return
    relation = _RELATIONS[operator[0]]
    smaller, larger = (first, second) if relation == "<" else (second, first)
    if relation == "=" or larger.absolute:
        raise mistake(
            "an absolute value can only be given an upper limit",
            "Write |a - b| < 0.5 for a small difference. For a large one, say which group is "
            "higher: a - b > 0.5.",
            span,
        )
    for inner, limit in product(smaller.forms, larger.forms):
        yield inner, ">", limit.negated()
        yield inner, "<", limit


def _as_original(
    by_order: bool, groups: Sequence[str], original: Pattern | None, span: Span
) -> list[tuple[Form, str, Form]]:
    if original is None:
        raise mistake("this refers to an original study", "Write the constraints out.", span)
    names = [Form({i: Fraction(1)}, spell(group)) for i, group in enumerate(groups)]
    values, tolerance = original.values, original.tolerance
    if not by_order:
        return [
            (name, "=", Form({CONSTANT: Fraction(value)}, f"{value:.10g}"))
            for name, value in zip(names, values, strict=True)
        ]
    if original.by_sign:
        nil = original.no_effect
        comparisons = [
            (name, ">" if value > nil else "<", Form({CONSTANT: Fraction(nil)}, f"{nil:g}"))
            for name, value, tie in zip(names, values, tolerance, strict=True)
            if abs(value - nil) > tie
        ]
    else:
        order = sorted(range(len(groups)), key=lambda i: -values[i])
        rank = {order[0]: 0}
        for above, below in pairwise(order):
            rank[below] = rank[above] + (values[above] - values[below] > tolerance[below])
        layers = [list(layer) for _, layer in groupby(order, rank.get)]
        comparisons = [
            (names[above], ">", names[below])
            for upper, lower in pairwise(layers)
            for above, below in product(upper, lower)
        ]
    if not comparisons:
        why = "is exactly zero" if original.by_sign else "has no two means that differ"
        hint = "Write the claim out, for example with = or a range."
        raise mistake(f"the original {why}, so it has no order to repeat", hint, span)
    return comparisons


def _constraint(left: Form, operator: str, right: Form, size: int, span: Span) -> Constraint:
    text = f"{left.text} {operator} {right.text}"
    difference = left.plus(right, -1)
    terms = {term: weight for term, weight in difference.terms.items() if term != CONSTANT}
    if not terms:
        raise mistake(
            f"'{text}' does not depend on any group's mean",
            "Compare a group with another group or with a number.",
            span,
        )
    relation, constant = _RELATIONS[operator[0]], -difference.constant
    pair = next((term for term in terms if isinstance(term, tuple)), None)
    if pair is not None:
        if len(terms) > 1:
            hint = "Write d(a, b) > 0.5, or compare raw differences: a - b > c - d."
            raise mistake("d can only be compared with a number", hint, span)
        weight = terms[pair]
        constant /= abs(weight)
        terms = {pair[0]: weight / abs(weight), pair[1]: -weight / abs(weight)}
    coefficients = tuple(float(terms.get(column, 0)) for column in range(size))
    kind: Kind = "raw" if pair is None else "d"
    columns = tuple(term for term in terms if isinstance(term, int))
    return Constraint(
        text, coefficients, relation, float(constant), kind, left.is_constant, columns, span=span
    )
