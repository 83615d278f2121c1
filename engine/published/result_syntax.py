"""From a result's text to the statements in it. What they mean is decided in `printed`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, cast

from lark import Lark, ParseTree, Token, UnexpectedInput, UnexpectedToken

from .. import limits
from ..errors import Span, mistake
from .figures import Figure

EXAMPLE = "t(41) = 3.05, p = .004"

# Some publishers' PDFs give ¼ for =, and The Lancet raises its decimal points.
# LaTeX's $ and \ mean nothing here.
_TWINS = {"-": "−˗➖", "'": "’‘´`ʼ′", "χ": "Χꭓ", "η": "ɳƞ", " ": "$\\"}
_TWINS |= {"=": "¼", ".": "·", "≤": "⩽", "≥": "⩾"}
_LOOKALIKES = {twin: usual for usual, twins in _TWINS.items() for twin in twins}
# Superscripts stay, so that a footnote's mark is never read as one more decimal.
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LEVEL = re.compile(r"[0-9]{2}(\.[0-9]+)?")
# A PDF may give its minus as a soft hyphen, which then no longer shows.
_HIDDEN_MINUS = re.compile(r"\xad(?=\s*\.?[0-9])")
# Tried in order against the text from the point where reading stopped.
_HINTS = {
    "±": "± can stand for an SD, an SE or half an interval. Name it, as in b = 0.32, SE = 0.07.",
    "%": "Write a percentage as a proportion: 9% is .09.",
    r"-?[0-9.]+[⁰¹²³⁴-⁹]": "Remove the footnote's mark.",
    r"-?\.?[0-9]": f"Say what each number is, as in {EXAMPLE}.",
    r"[)\]]": "Say what the number in brackets is, as in b = 0.32, SE = 0.07.",
}


@dataclass(frozen=True, slots=True)
class Statement:
    """A name with its value, such as t(41) = 3.05. `size` is an N inside the brackets."""

    name: str
    df: list[Figure]
    size: list[Figure]
    relation: str
    figures: list[Figure]
    span: Span


@dataclass(frozen=True, slots=True)
class Bounds:
    """An interval. Its level is a percentage, or None where it is not printed."""

    level: float | None
    figures: list[Figure]
    span: Span


def parse(text: str) -> list[Statement | Bounds]:
    """Spans are offsets into `text`."""
    if len(text.lstrip()) > limits.RESULT_CHARACTERS:
        message = f"the result is longer than {limits.RESULT_CHARACTERS} characters"
        raise mistake(message, f"Keep only the test of the claim, as in {EXAMPLE}.", None)
    if hidden := _HIDDEN_MINUS.search(text):
        message = "an invisible hyphen stands before this number, and may be its minus"
        raise mistake(message, "Type the number again, with the paper's sign.", hidden.span())
    normal = re.sub(r"(?<![0-9])⁻", "-", "".join(map(_normalised, text)))
    try:
        trees = cast(list[ParseTree], _parser().parse(normal).children)
    except UnexpectedInput as error:
        raise _unreadable(text, normal, error) from None
    parts: list[Statement | Bounds] = []
    for tree in trees:
        if tree.data == "statement":
            parts.append(_statement(tree, normal))
        elif tree.data == "interval":
            parts.append(_bounds(tree, normal))
        elif tree.data == "df_count":
            parts.append(_counted_df(cast(Token, tree.children[0]), normal))
    return parts


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _normalised(character: str) -> str:
    """The usual form of a character. It is always one character, so that spans stay valid."""
    if character in _SUPERSCRIPTS:
        return character
    if unicodedata.category(character) in ("Cf", "Mn"):
        return " "
    if character not in _LOOKALIKES:
        character = unicodedata.normalize("NFKC", character)
    if len(character) > 1:
        return "?"
    if unicodedata.category(character) == "Pd":
        return "-"
    return _LOOKALIKES.get(character, character)


def _figures(tree: ParseTree, text: str) -> list[Figure]:
    tokens = tree.scan_values(lambda token: getattr(token, "type", "") == "NUMBER")
    return Figure.all_of([_span(token) for token in tokens], text)


def _span(token: Token) -> Span:
    return token.start_pos or 0, token.end_pos or 0


def _statement(tree: ParseTree, text: str) -> Statement:
    name, before, relation, numbers, after = cast(list[Any], tree.children)
    df: list[Figure] = []
    size: list[Figure] = []
    filling = df
    for child in [child for part in (before, after) if part for child in part.children]:
        if isinstance(child, Token):
            filling = size if child.type == "SIZE" else df
        else:
            filling += _figures(child, text)
    span = (tree.meta.start_pos, tree.meta.end_pos)
    return Statement(str(name), df, size, _relation(relation or ""), _figures(numbers, text), span)


def _relation(typed: str) -> str:
    if set(typed) & set("<≤"):
        return "<"
    return ">" if set(typed) & set(">≥") else "="


def _counted_df(token: Token, text: str) -> Statement:
    start, end = _span(token)
    count = Figure.all_of([(start, start + len(re.split(r"[\sdD]", token)[0]))], text)
    return Statement("df", [], [], "=", count, (start, end))


def _bounds(tree: ParseTree, text: str) -> Bounds:
    first = cast(Token, tree.children[0])
    level = _LEVEL.search(first) if first.type == "CI" else None
    span = (tree.meta.start_pos, tree.meta.end_pos)
    return Bounds(float(level[0]) if level else None, _figures(tree, text), span)


def _unreadable(text: str, normal: str, error: UnexpectedInput) -> Exception:
    token = error.token if isinstance(error, UnexpectedToken) else None
    hint = f"Paste one result without the words around it, as in {EXAMPLE}."
    if token is not None and token.type == "$END":
        return mistake(f"'{text[:60]}' ends before its number", hint, _span(token))
    start = error.pos_in_stream or 0
    end = start + len(token or " ")
    hint = next((h for pattern, h in _HINTS.items() if re.match(pattern, normal[start:])), hint)
    return mistake(f"unexpected '{text[start:end]}' in the result", hint, (start, end))
