"""From text to a syntax tree, refusing whatever could be read in two ways."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

from lark import Lark, ParseTree, Token, UnexpectedInput, UnexpectedToken

from .. import limits
from ..errors import InputError, Problem, Span, mistake
from ..text import name_key

_PLAIN_NAME = re.compile(r"(?!and$)[^\W\d][\w.\u0300-\u036f]*", re.IGNORECASE)
# A regression's product term, which a hypothesis could not otherwise hold.
_PRODUCT = re.compile(
    rf"(?<![\w.]){_PLAIN_NAME.pattern}(?:[^\S\n]*[*×][^\S\n]*{_PLAIN_NAME.pattern})+"
)
_QUOTED = re.compile(r"`[^`\n]*`")
_JOIN = "Join constraints with &, as in a > b & c > d."
_BARS = "Put the bars around one whole side, as in |a - b| < 0.5."
# Tried in order against the text from the point where parsing stopped.
_HINTS = {
    r"!=|≠|<>": "Only <, > and = can be tested.",
    r"\|[^|<>=≤≥]+\|": _BARS,
    r"\||or\b": "Every constraint must hold, so there is no 'or'. Name separate hypotheses.",
    r",": f"Put a list of groups in round brackets: a > (b, c). {_JOIN}",
    r";": _JOIN,
    r"\)": "Something is missing before it. Cohen's d takes two groups: d(a, b).",
    r"[\[\]{}]": "Use round brackets: a > (b, c).",
    r"[`'\"‘’“”]": "Put a name with spaces or signs between two backticks: `No task`.",
    r"[<>=≤≥]": "Compare with one of <, >, =, <= and >=, with something on each side.",
    r"[\w(]": f"{_JOIN} Write a product as 2*a or 2a, and a name with spaces in backticks.",
}


def spell(name: str) -> str:
    """A group's name as it must be typed in a hypothesis."""
    return name if _PLAIN_NAME.fullmatch(name) or _PRODUCT.fullmatch(name) else f"`{name}`"


def term_key(name: str) -> str:
    """What two spellings of a name share, such as a*b and b × a."""
    if not _PRODUCT.fullmatch(name):
        return name_key(name)
    return "*".join(sorted(map(name_key, re.split("[*×]", name))))


def _products_as_names(text: str, groups: Sequence[str]) -> str:
    """Each product that is a group's name, as a plain name of the same length.

    While the groups are not known, any product may be one.
    """
    known = set(map(term_key, groups))

    def plain(match: re.Match[str]) -> str:
        return "_" * len(match[0]) if term_key(match[0]) in known or not known else match[0]

    return _PRODUCT.sub(plain, text)


def too_many_constraints(span: Span | None = None) -> InputError:
    return mistake(
        f"the hypothesis has more than {limits.CONSTRAINTS} constraints once expanded",
        "Leave out constraints that follow from others, or split it into named hypotheses.",
        span,
    )


def parse_tree(text: str, groups: Sequence[str]) -> ParseTree:
    """The tree of `text`. Positions in it are offsets into `text`."""
    if len(text) > limits.HYPOTHESIS_CHARACTERS:
        message = f"the hypothesis is longer than {limits.HYPOTHESIS_CHARACTERS:,} characters"
        raise mistake(message, "Shorten the names, or use lists and chains.", None)
    if not text.strip():
        raise mistake("the hypothesis is empty", "State a claim such as a > b.", None)
    bare = _QUOTED.sub(lambda quoted: "`" * len(quoted[0]), text)
    _check_nesting(bare)
    _check_unambiguous(bare, groups)
    # Blank lines at either end would count as separators.
    trimmed = text.strip().rjust(len(text.rstrip()))
    try:
        return _parsed(_products_as_names(trimmed, groups))
    except UnexpectedInput as error:
        raise _unreadable(trimmed, error) from None


@lru_cache(maxsize=16)
def _parsed(text: str) -> ParseTree:
    """Cached, since the rows of a table and the remedies of a plan all parse the same text."""
    return _parser().parse(text)


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _check_nesting(bare: str) -> None:
    opened = []
    for bracket in re.finditer(r"[()]", bare):
        if bracket[0] == "(":
            opened.append(bracket.span())
        elif opened:
            opened.pop()
        else:
            raise mistake("this bracket was never opened", "Add ( or remove it.", bracket.span())
        if len(opened) > limits.NESTING:
            message = f"brackets are nested more than {limits.NESTING} deep"
            raise mistake(message, "Remove some brackets.", bracket.span())
    if opened:
        raise mistake("this bracket is never closed", "Add ) or remove it.", opened[-1])


def _check_unambiguous(bare: str, groups: Sequence[str]) -> None:
    for group in groups:
        if spell(group) == group or not re.search(r"\w", group):
            continue
        spelt = r"\s*".join(map(re.escape, group.split()))
        if match := re.search(rf"(?<![\w.]){spelt}(?![\w.])", bare, re.IGNORECASE):
            number = f" For the number, write {group}.0." if group.isdigit() else ""
            message, hint = f"the group '{group}' needs backticks here", f"Write `{group}`.{number}"
            quote = "Put the whole hypothesis in single quotes if it starts with a backtick."
            raise InputError(Problem(message, hint, span=match.span(), in_yaml=quote))
    if match := re.search(r"(?<![\w.])[0-9]+,[0-9]+", bare):
        raise mistake(
            f"'{match[0]}' looks like a decimal comma",
            f"Write {match[0].replace(',', '.')}, or put a space after the comma for a list.",
            match.span(),
        )


def _unreadable(text: str, error: UnexpectedInput) -> InputError:
    token: Token | None = error.token if isinstance(error, UnexpectedToken) else None
    if token is not None and (token.type == "$END" or token.type == "_AND"):
        end = len(text) if token.type == "$END" else len(text[: token.start_pos].rstrip())
        return mistake(
            "the constraint is incomplete",
            "Each constraint compares two things with <, > or =, as in a > b.",
            (max(end - 1, 0), max(end, 1)),
        )
    start = error.pos_in_stream or 0
    unexpected = str(token) if token else text[start]
    hint = next(
        (hint for pattern, hint in _HINTS.items() if re.match(pattern, text[start:])),
        "Use group names, numbers, + - * /, brackets and <, > or =.",
    )
    if text.count("|", 0, start) % 2 or text[:start].rstrip().endswith("|"):
        hint = _BARS
    return mistake(
        f"unexpected '{unexpected}' in the hypothesis", hint, (start, start + len(unexpected))
    )
