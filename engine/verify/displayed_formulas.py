"""Reading the formulas that a report displays, with Python's own parser.

That covers sums, chains and brackets. Anything else raises Unreadable, and goes unchecked.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from ..arrays import Floats
from ..text import name_key

_TOKEN = re.compile(r"(\d+\.?\d*(?:[eE][-+]?\d+)?)(?=([\w`(])?)|(d\s*\()|`([^`]+)`|([^\W\d][\w.]*)")
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "≥": ">", "≤": "<"})


class Unreadable(Exception):
    pass


def read_constraints(text: str, groups: Sequence[str]) -> Iterator[tuple[Floats, bool]]:
    """Each as a weight per group and then a constant, whose sum is ≥ 0, or = 0 if it says so."""
    for part in re.split(r"&+|\n", _as_python(text, groups)):
        chain = _parse(part)
        if not isinstance(chain, ast.Compare):
            raise Unreadable
        sides = [_values(side, len(groups)) for side in (chain.left, *chain.comparators)]
        for relation, pair in zip(chain.ops, pairwise(sides), strict=True):
            for left, right in product(*pair):
                difference = right - left if isinstance(relation, ast.Lt) else left - right
                yield difference, isinstance(relation, ast.Eq)


def _as_python(text: str, groups: Sequence[str]) -> str:
    columns = {name_key(name): column for column, name in enumerate(groups)}

    def spell(token: re.Match[str]) -> str:
        number, multiplied, effect, quoted, name = token.groups()
        if number:
            return f"{number}*" if multiplied else number
        if effect:
            return "d("
        if name and name.lower() == "and":
            return "&"
        if name_key(quoted or name) not in columns:
            raise Unreadable
        return f"v{columns[name_key(quoted or name)]}"

    spelt = _TOKEN.sub(spell, text).translate(_SIGNS)
    return re.sub(r"=+", "==", re.sub(r"([<>])=", r"\1", spelt))


def _parse(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Unreadable from None


def _values(side: ast.expr, groups: int) -> list[Floats]:
    try:
        return [_value(x, groups) for x in (side.elts if isinstance(side, ast.Tuple) else [side])]
    except (RecursionError, ArithmeticError):
        raise Unreadable from None


def _value(node: ast.expr, groups: int) -> Floats:
    units: Floats = np.eye(groups + 1)
    match node:
        case ast.Constant(value=int() | float() as value):
            return np.append(np.zeros(groups), float(value))
        case ast.Name(id=name):
            return units[int(name[1:]), :]
        case ast.Call(func=ast.Name(id="d"), args=[first, second]):
            return _value(first, groups) - _value(second, groups)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, groups)
        case ast.BinOp(left=left, op=operator, right=right):
            return _combine(_value(left, groups), operator, _value(right, groups))
    raise Unreadable


def _combine(left: Floats, operator: ast.operator, right: Floats) -> Floats:
    match operator:
        case ast.Add():
            return left + right
        case ast.Sub():
            return left - right
        case ast.Mult() if not left[:-1].any():
            return float(left[-1]) * right
        case ast.Mult() if not right[:-1].any():
            return left * float(right[-1])
        case ast.Div() if right[-1] and not right[:-1].any():
            return left / float(right[-1])
    raise Unreadable
