"""Numbers as people write them in cells, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...text import level_key, unlisted, visible

# What a cell holds: text as typed, or a number from a format that stores numbers.
Value = str | float

# "None" is not among these, as it is also a common name for a condition.
NO_VALUE = frozenset({"", ".", "na", "n/a", "<na>", "nan", "null", "#n/a", "#null!"})
NO_NUMBER = NO_VALUE | {"none"}

TRUTHS = (
    {"true", "yes", "1", "t", "y", "wahr", "waar", "vrai", "verdadero", "ja", "oui", "sí"},
    {"false", "no", "0", "f", "n", "falsch", "onwaar", "faux", "falso", "nein", "nee", "non"},
)

# Stands in for a workbook's formula whose result was never stored.
UNCALCULATED = "(a formula without its result)"

_TICKS = re.compile(r"([1-9]),([1-9])")
_PLAIN = re.compile(r"[-+]?(?:[0-9]+([.,])?[0-9]*|([.,])[0-9]+)(?:[eE][-+]?[0-9]{1,4})?")
_GROUPED = re.compile(
    r"[-+]?[1-9][0-9]{0,2}([.,'’ \u00a0\u202f\u2009])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)([.,])[0-9]+)?"
)
_EITHER_WAY = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_OTHER = {".": ",", ",": "."}


class Mark(NamedTuple):
    """A file's decimal mark. `usual` is None if the file leaves it open.

    If it is the `sole` one, a number with the other mark is unreadable. If the spec has `stated`
    it, the other mark separates thousands.
    """

    usual: str | None = "."
    sole: bool = False
    stated: bool = False


def as_text(value: Value) -> str:
    """A cell without stray spaces; a stored number to the 15 digits that spreadsheets show."""
    if isinstance(value, str):
        return visible(value).strip()
    return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"


def truth_of(text: str) -> bool | None:
    key = level_key(text)
    return key in TRUTHS[0] if key in TRUTHS[0] or key in TRUTHS[1] else None


def is_number(text: str) -> bool:
    text = _signed(text)
    return bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text))


def is_ambiguous(text: str) -> bool:
    """Whether the mark in `text` could separate either decimals or thousands, as in 1,234."""
    return bool(_EITHER_WAY.fullmatch(_signed(text)))


def readings(text: str) -> str:
    """Both things that an ambiguous number could mean."""
    return f"{text.replace(',', '.')} or {re.sub('[.,]', '', text)}"


def decimal_marks(values: Iterable[Value]) -> set[str]:
    """The decimal marks of those values that can be read in only one way."""
    return {_read(_signed(value))[1] for value in values if isinstance(value, str)} - {""}


def could_be_ticks(values: Iterable[Value]) -> bool:
    """Whether these are whole numbers and pairs like 1,3, which a survey writes for two ticks."""
    texts = [text for text in map(as_text, values) if is_number(text)]
    pairs = [_TICKS.fullmatch(text) for text in texts if not text.isdecimal()]
    return 0 < len(pairs) < len(texts) and all(pair and pair[1] < pair[2] for pair in pairs)


def plain_numbers(
    values: Sequence[Value], usual_mark: str | None, sole: bool = False, stated: bool = False
) -> list[str | None]:
    """One column's values with a decimal point and no grouping; "" if missing, None if unreadable.

    The other values settle what 1,234 means. Where they do not tell, `usual_mark` does.
    """
    parsed = [_read(_signed(v)) if isinstance(v, str) else _stored(v) for v in values]
    if usual_mark and (sole or (usual_mark == "." and could_be_ticks(values))):
        parsed = [(None, "", "") if x[1] == _OTHER[usual_mark] else x for x in parsed]
    marks = {mark for _, mark, _ in parsed} - {""} or {usual_mark or ""}
    groupers = {grouper for _, _, grouper in parsed}

    def settle(value: Value) -> str | None:
        if not isinstance(value, str) or not (match := _EITHER_WAY.fullmatch(_signed(value))):
            return None
        if marks == {match[1]}:
            return match[0].replace(",", ".")
        if marks == {_OTHER[match[1]]} and (stated or match[1] in groupers):
            return match[0].replace(match[1], "")
        return None

    return [
        settle(value) if plain is None else plain
        for value, (plain, _, _) in zip(values, parsed, strict=True)
    ]


def bare_numbers(values: Sequence[Value], mark: str | None) -> list[float] | None:
    """A quick reading of values that are all missing, or just digits, signs and `mark`."""
    texts = ["?" if (text := str(value)).casefold() in NO_NUMBER else text for value in values]
    joined = " ".join(texts)
    if mark and not re.search(f"[^-+0-9eE ?{mark}]", joined) and "?" not in values:
        with suppress(ValueError):
            numbers = joined.replace(",", ".").replace("?", "nan").split(" ")
            return list(map(float, numbers)) if len(numbers) == len(values) else None
    return None


def _signed(text: str) -> str:
    return unlisted(visible(text).strip()).replace("−", "-").replace("–", "-")


def _stored(value: float) -> tuple[str | None, str, str]:
    return (as_text(value) if abs(value) < float("inf") else None), "", ""


def _read(text: str) -> tuple[str | None, str, str]:
    """The plain number, its decimal mark and its thousands separator, judged by `text` alone."""
    if _EITHER_WAY.fullmatch(text):
        return None, "", ""
    if match := _PLAIN.fullmatch(text):
        # "3." is an ordinal as often as a number, so it says nothing about the mark.
        mark = "" if text[-1] in ".," else match[1] or match[2] or ""
        return text.replace(",", "."), mark, ""
    if match := _GROUPED.fullmatch(text):
        plain = text.replace(match[1], "").replace(",", ".")
        return plain, match[2] or _OTHER.get(match[1], ""), match[1]
    return ("" if text.casefold() in NO_NUMBER else None), "", ""
