"""Evaluating one side of a comparison to linear forms, in exact arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

from lark import ParseTree, Token

from .. import limits
from ..errors import Span, mistake
from ..text import name_key, suggest
from .syntax import spell, term_key, too_many_constraints

# A term is a group's column, the pair of columns in d(a, b), or () for the constant.
Term = int | tuple[int, ...]
CONSTANT: Term = ()


@dataclass(frozen=True, slots=True)
class Form:
    """A weighted sum of terms, with the text that it stands for."""

    terms: dict[Term, Fraction]
    text: str

    @property
    def constant(self) -> Fraction:
        return self.terms.get(CONSTANT, Fraction())

    @property
    def is_constant(self) -> bool:
        return self.terms.keys() <= {CONSTANT}

    def times(self, factor: Fraction) -> Form:
        return Form({term: w * factor for term, w in self.terms.items() if factor}, self.text)

    def negated(self) -> Form:
        return Form(self.times(Fraction(-1)).terms, f"-{_grouped(self)}")

    def plus(self, other: Form, sign: int) -> Form:
        terms = dict(self.terms)
        for term, weight in other.terms.items():
            terms[term] = terms.get(term, Fraction()) + sign * weight
        return Form({term: w for term, w in terms.items() if w}, self.text)


def span_of(tree: ParseTree) -> Span:
    return tree.meta.start_pos, tree.meta.end_pos


class Evaluator:
    """Gives each expression as a list of forms: one, or one per member of a bracketed list."""

    def __init__(self, text: str, groups: Sequence[str]) -> None:
        self.text = text
        self.groups = groups
        self.columns = {term_key(group): i for i, group in enumerate(groups)}

    def forms(self, tree: ParseTree) -> list[Form]:
        forms: list[Form] = getattr(self, f"_{tree.data}")(tree)
        start, end = span_of(tree)
        if len(forms) > limits.CONSTRAINTS:
            raise too_many_constraints((start, end))
        if len(forms) == 1 and tree.data != "absolute":
            return [replace(forms[0], text=" ".join(self.text[start:end].split()))]
        return forms

    def column(self, tree: ParseTree) -> int:
        name = self.text[slice(*span_of(tree))].strip("`")
        if term_key(name) not in self.columns:
            hint = suggest(name, map(spell, self.groups), "groups")
            raise mistake(f"unknown group '{name}' in the hypothesis", hint, span_of(tree))
        return self.columns[term_key(name)]

    def _name(self, tree: ParseTree) -> list[Form]:
        return [Form({self.column(tree): Fraction(1)}, "")]

    def _number(self, tree: ParseTree) -> list[Form]:
        token = cast(Token, tree.children[0])
        span = (tree.meta.start_pos, tree.meta.start_pos + len(token))
        mantissa, _, exponent = token.lower().partition("e")
        if len(token) > 40 or len(exponent) > 4:
            raise mistake("this number is too long", "Write it with fewer digits.", span)
        if exponent and any(name_key(g).startswith(f"e{exponent}") for g in self.groups):
            raise mistake(
                f"'{token}' could be a number, or {mantissa} times a group",
                f"Write {mantissa}*e{exponent} for the product, or write the number out.",
                span,
            )
        return [_bounded(Form({CONSTANT: Fraction(1)}, token).times(Fraction(token)), span)]

    def _effect(self, tree: ParseTree) -> list[Form]:
        first, second = (self.column(cast(ParseTree, name)) for name in tree.children[1:])
        if first == second:
            raise mistake("d needs two different groups", "Write d(a, b).", span_of(tree))
        pair = (min(first, second), max(first, second))
        return [Form({pair: Fraction(1 if first < second else -1)}, "")]

    def _bracket(self, tree: ParseTree) -> list[Form]:
        return [form for child in tree.children for form in self.forms(cast(ParseTree, child))]

    _absolute = _bracket

    def _scaled(self, tree: ParseTree) -> list[Form]:
        operands = self._number(tree), self.forms(cast(ParseTree, tree.children[1]))
        return _combine(operands[0], "*", operands[1], span_of(tree))

    def _signed(self, tree: ParseTree) -> list[Form]:
        *signs, operand = tree.children
        forms = self.forms(cast(ParseTree, operand))
        if sum(cast(Token, sign).type == "MINUS" for sign in signs) % 2 == 0:
            return forms
        return [form.negated() for form in forms]

    def _sum(self, tree: ParseTree) -> list[Form]:
        forms = self.forms(cast(ParseTree, tree.children[0]))
        for token, operand in zip(tree.children[1::2], tree.children[2::2], strict=True):
            operator = _OPERATORS[cast(Token, token).type]
            operand = cast(ParseTree, operand)
            span = (tree.meta.start_pos, operand.meta.end_pos)
            if operator == "/" and any(operand.find_data("scaled")) and operand.data != "bracket":
                hint = "Add brackets or *, as in (1/2)*a."
                raise mistake("it is unclear what is divided here", hint, span)
            forms = _combine(forms, operator, self.forms(operand), span)
        return forms

    _product = _sum


_OPERATORS = {"PLUS": "+", "MINUS": "-", "TIMES": "*", "OVER": "/"}


def _combine(lefts: list[Form], operator: str, rights: list[Form], span: Span) -> list[Form]:
    if len(lefts) > 1 and len(rights) > 1:
        hint = "Write the combinations out in one list, as in (a - c, b - d)."
        raise mistake("arithmetic on two lists is ambiguous", hint, span)
    listed = len(lefts) + len(rights) > 2
    return [
        Form(
            _bounded(_apply(left, operator, right, span), span).terms,
            f"{_grouped(left)} {operator} {_grouped(right)}" if listed else "",
        )
        for left in lefts
        for right in rights
    ]


def _apply(left: Form, operator: str, right: Form, span: Span) -> Form:
    if operator in "+-":
        return left.plus(right, 1 if operator == "+" else -1)
    if operator == "*" and left.is_constant:
        return right.times(left.constant)
    if not right.is_constant:
        raise mistake(
            "groups cannot be multiplied or divided by each other",
            "A hypothesis is linear: add and subtract groups, and scale them by numbers. "
            "An interaction is a difference of differences, as in (a - b) > (c - d).",
            span,
        )
    if operator == "/" and not right.constant:
        raise mistake("this divides by zero", "Divide by another number.", span)
    return left.times(right.constant if operator == "*" else 1 / right.constant)


def _grouped(form: Form) -> str:
    return f"({form.text})" if len(form.terms) > 1 and not form.text.endswith(")") else form.text


def _bounded(form: Form, span: Span) -> Form:
    for weight in form.terms.values():
        too_long = weight.denominator.bit_length() > 1000
        if too_long or not limits.SMALLEST_SPREAD <= abs(weight) <= limits.LARGEST_NUMBER:
            hint = "Keep numbers between 1e-100 and 1e100."
            raise mistake("this number is too large or too small", hint, span)
    return form
