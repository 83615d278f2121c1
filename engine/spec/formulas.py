"""The formulas of `compute`: from text to a tree, and back to one spelling of it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated, Literal

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args
from pydantic import AfterValidator

from .. import limits
from ..errors import InputError, Span, mistake, refuse
from ..text import suggest
from .scalars import Text
from .section import distinct_names

# Each function's arguments. Those in brackets are optional.
FUNCTIONS = {
    "log": "x",
    "exp": "x",
    "sqrt": "x",
    "abs": "x",
    "min": "a, b, [...]",
    "max": "a, b, [...]",
    "round": "x, [decimals]",
    "if": "test, a, b",
    "missing": "x",
    "left": "text, length",
    "right": "text, length",
    "part": "text, separator, position",
    "contains": "text, piece",
    "number": "text",
    "centre": "x",
    "z": "x",
    "person_mean": "x, [test]",
    "person_sd": "x, [test]",
    "person_count": "[x], [test]",
    "person_slope": "y, x, [test]",
}
OVER_SAMPLE = frozenset({"centre", "z"})
OVER_PERSON = frozenset(name for name in FUNCTIONS if name.startswith("person_"))
RELATIONS = ("=", "!=", "<", "<=", ">", ">=")

_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "−": "-", "–": "-"}
_SPELLINGS |= {"×": "*", "÷": "/", "**": "^", "center": "centre", "ln": "log"}
# How tightly each operator binds.
_RANKS = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(RELATIONS, 4)}
_RANKS |= {"+": 5, "-": 5, "*": 6, "/": 6, "minus": 7, "^": 8}
_BARE_NAME = re.compile(r"(?!(and|or|not|true|false)$)[^\W\d][\w.]*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Node:
    """`word` is the number or text itself, or the name of the column, operator or function."""

    kind: Literal["number", "text", "column", "operator", "function"]
    word: str
    arguments: tuple["Node", ...] = ()
    depth: int = field(default=1, compare=False)

    def walk(self) -> Iterator["Node"]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(x.word for x in self.walk() if x.kind == "column"))

    def calls(self, functions: frozenset[str]) -> bool:
        return any(x.kind == "function" and x.word in functions for x in self.walk())


@lru_cache(maxsize=256)
def parse(text: str) -> Node:
    """Spans are offsets into `text`."""
    if len(text) > limits.FORMULA_CHARACTERS:
        message = f"this formula is longer than {limits.FORMULA_CHARACTERS:,} characters"
        raise refuse(message, "Split it into several.")
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise _unreadable(text, error) from None
    assert isinstance(tree, Node)
    return tree


def spelt(node: Node, name: Callable[[str], str] = str) -> str:
    """The formula with even spacing and only the brackets that it needs. It parses to `node`."""

    def operand(index: int, least: int) -> str:
        inner = node.arguments[index]
        text = spelt(inner, name)
        return f"({text})" if inner.kind == "operator" and _RANKS[inner.word] < least else text

    match node.kind, node.word:
        case "number", _:
            return node.word
        case "text", _:
            quotes = next((x for x in ('""', "''", "“”") if not set(x) & set(node.word)), "‘’")
            return f"{quotes[0]}{node.word}{quotes[1]}"
        case "column", _:
            column = name(node.word)
            return column if _BARE_NAME.fullmatch(column) else f"`{column}`"
        case "function", _:
            return f"{node.word}({', '.join(spelt(x, name) for x in node.arguments)})"
        case _, "minus":
            return f"-{operand(0, _RANKS['minus'])}"
        case _, "not":
            return f"not {operand(0, _RANKS['not'])}"
        case _, "^":
            return f"{operand(0, _RANKS['^'] + 1)}^{operand(1, _RANKS['minus'])}"
    rank = _RANKS[node.word]
    return f"{operand(0, rank + (node.word in RELATIONS))} {node.word} {operand(1, rank + 1)}"


@v_args(inline=True)
class _Nodes(Transformer[Token, Node]):
    def number(self, token: Token) -> Node:
        if float(token) > limits.LARGEST_NUMBER:
            raise mistake("this number is too large", "Keep it below 1e100.", _span(token))
        return Node("number", repr(float(token)).removesuffix(".0"))

    def truth(self, token: Token) -> Node:
        return Node("number", "1" if token.lower() == "true" else "0")

    def text(self, token: Token) -> Node:
        return Node("text", token[1:-1])

    def column(self, token: Token) -> Node:
        return Node("column", token.strip("`").strip())

    def binary(self, left: Node, token: Token, right: Node) -> Node:
        return _joined("operator", _word(token), (left, right), token)

    def prefixed(self, token: Token, operand: Node) -> Node:
        if token == "+":
            return operand
        return _joined("operator", "not" if token.type == "NOT" else "minus", (operand,), token)

    def call(self, token: Token, *arguments: Node) -> Node:
        if (name := _word(token)) not in FUNCTIONS:
            hint = suggest(name, FUNCTIONS, "functions")
            if base := re.fullmatch(r"log(\d+)", name):
                hint = f"Write log(x) / log({base[1]})."
            raise mistake(f"there is no function '{token}'", hint, _span(token))
        usage = FUNCTIONS[name]
        most = len(arguments) if "..." in usage else usage.count(",") + 1
        if not usage.count(",") + 1 - usage.count("[") <= len(arguments) <= most:
            message = f"'{name}' has the wrong number of arguments"
            raise mistake(message, f"Write it as {name}({usage}).", _span(token))
        return _joined("function", name, arguments, token)


def _joined(
    kind: Literal["operator", "function"], word: str, arguments: tuple[Node, ...], token: Token
) -> Node:
    depth = 1 + max((x.depth for x in arguments), default=0)
    if depth > limits.FORMULA_DEPTH:
        hint = "Split it into several, or add up items under 'scores'."
        raise mistake("this formula has too many steps", hint, _span(token))
    return Node(kind, word, arguments, depth)


def _word(token: Token) -> str:
    return _SPELLINGS.get(token.lower(), token.lower())


def _span(token: Token) -> Span:
    return token.start_pos or 0, token.end_pos or 0


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("formula.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_Nodes())


def _unreadable(text: str, error: UnexpectedInput) -> InputError:
    token = error.token if isinstance(error, UnexpectedToken) else None
    if token is not None and token.type == "$END":
        hint = "Finish it, as in -1000 / rt."
        if text.count("(") > text.count(")"):
            hint = "Close the bracket. Between { and }, a formula with a comma needs quotes."
        return mistake("this formula ends too soon", hint, (max(len(text) - 1, 0), len(text)))
    at = error.pos_in_stream or 0
    hint = 'Put text in quotes, as in "left", and a name with spaces or signs in `backticks`.'
    if token is not None and token.type == "RELATION":
        hint = "Compare two things at a time, as in x > 1 and x < 5."
    elif text[at] in "&|!":
        hint = "Write and, or and not in words."
    span = (at, at + 1) if token is None else _span(token)
    return mistake(f"cannot read the formula at '{text[slice(*span)][:40]}'", hint, span)


def _readable(formula: str) -> str:
    parse(formula)
    return formula


Formulas = Annotated[
    dict[str, Annotated[Text, AfterValidator(_readable)]], AfterValidator(distinct_names)
]
