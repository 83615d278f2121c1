"""The kinds of value in a spec. Each arrives as text and is converted here."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainValidator, WithJsonSchema

from .. import limits
from ..errors import Answer, InputError, Problem, refuse
from .pasted import pasted

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,4})?")
_DASHES = str.maketrans("−–", "--")
_BETWEEN_CODES = re.compile(r" *[,;] *|(?<=[0-9]) +(?=[-−]?[0-9])")
_PLACEHOLDER = {"type": "string", "pattern": r"\$"}


def to_decimal(value: object) -> Decimal:
    """A typed number, with its decimals kept."""
    if not isinstance(value, str):
        raise refuse("expected one number here", "Write it like 0.36.")
    text = value.strip().translate(_DASHES)
    if not _NUMBER.fullmatch(text):
        hint = "Write a plain, finite number such as 0.36."
        if re.fullmatch(r"[-+]?[0-9.]*[0-9],[0-9,.]+", text):
            hint = "Use a point for decimals and no thousands separator, as in 0.36 or 1200."
        raise pasted(value) or refuse(f"'{value[:40]}' is not a number", hint)
    if abs(float(text)) > limits.LARGEST_NUMBER:
        raise refuse(f"{text[:40]} is too large", "Use units that keep numbers below 1e100.")
    return Decimal(text)


def _number(
    allowed: Callable[[float], bool], rule: str, hint: str, kind: type = float
) -> PlainValidator:
    def convert(value: object) -> Any:
        number = to_decimal(value)
        if not allowed(float(number)) or (kind is int and number != int(number)):
            raise refuse(f"{number} is not {rule}", hint)
        return kind(number)

    return PlainValidator(convert)


def _from_percent(value: object) -> object:
    if isinstance(value, str) and value.rstrip().endswith("%"):
        return str(to_decimal(value.rstrip()[:-1]).scaleb(-2))
    return value


def _schema(kind: str = "number", **bounds: float) -> WithJsonSchema:
    return WithJsonSchema({"anyOf": [{"type": kind, **bounds}, _PLACEHOLDER]})


def _to_text(value: object) -> str:
    if not isinstance(value, str):
        raise refuse(
            "expected text here", "Put the text in quotes if it holds a colon, bracket or brace."
        )
    return value.strip()


def _to_count(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(r"[1-9][0-9]{0,2}\.000", value.strip()):
        raise refuse(
            f"'{value}' could be {value[:-4]} or {value.replace('.', '')}",
            "Write the sample size without a point.",
        )
    return value


def _not_empty(value: Any) -> Any:
    if not value:
        raise refuse("this is empty", "Fill it in, or remove the key.")
    return value


def _one_code(value: object) -> object:
    """A code that matches nothing is no error, so a list without its brackets would pass."""
    if isinstance(value, str) and _BETWEEN_CODES.search(value):
        several = [part for part in _BETWEEN_CODES.split(value) if part]
        answers = (Answer("Several values", (), several), Answer("One value", (), [value]))
        raise InputError(
            Problem(f"'{value}' could be one value or several", "Which is it?", answers=answers)
        )
    return value


OrPercent = BeforeValidator(_from_percent)
Listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
NotEmpty = AfterValidator(_not_empty)

_SCALAR: dict[str, Any] = {"type": ["string", "number", "boolean"]}
Text = Annotated[str, PlainValidator(_to_text), WithJsonSchema(_SCALAR)]
Texts = Annotated[
    list[Text], Listed, WithJsonSchema({"anyOf": [_SCALAR, {"type": "array", "items": _SCALAR}]})
]
Codes = Annotated[Texts, BeforeValidator(_one_code)]
Typed = Annotated[Decimal, PlainValidator(to_decimal), _schema()]
Number = Annotated[float, PlainValidator(lambda value: float(to_decimal(value))), _schema()]
Positive = Annotated[
    float,
    _number(lambda x: x >= limits.SMALLEST_SPREAD, "above 0", "Give a positive number."),
    _schema(exclusiveMinimum=0),
]
Spread = Annotated[
    float,
    _number(
        lambda x: x == 0 or x >= limits.SMALLEST_SPREAD,
        "a possible SD or SE",
        "A spread is never negative. Check the sign, and that mean and SD are not swapped.",
    ),
    _schema(minimum=0),
]
Count = Annotated[
    int,
    _number(
        lambda x: 1 <= x <= limits.SAMPLE_SIZE,
        "a possible sample size",
        f"Give a whole number from 1 to {limits.SAMPLE_SIZE:,}.",
        int,
    ),
    BeforeValidator(_to_count),
    _schema("integer", minimum=1, maximum=limits.SAMPLE_SIZE),
]
PairCount = Annotated[
    float,
    _number(
        lambda x: 3 < x <= limits.SAMPLE_SIZE,
        "a possible sample size for a correlation",
        f"Give a number above 3 and up to {limits.SAMPLE_SIZE:,}.",
    ),
    BeforeValidator(_to_count),
    _schema(exclusiveMinimum=3, maximum=limits.SAMPLE_SIZE),
]
Correlation = Annotated[
    Decimal,
    _number(
        lambda x: -1 < x < 1, "a possible correlation", "Give a value between -1 and 1.", Decimal
    ),
    _schema(exclusiveMinimum=-1, exclusiveMaximum=1),
]
# Below .0001 the simulation has too few draws beyond the critical value to place it.
Alpha = Annotated[
    float,
    _number(
        lambda x: 1e-4 <= x <= 0.5,
        "a usable significance level",
        "Give a proportion from 0.0001 to 0.5: 5% is 0.05.",
    ),
    OrPercent,
    _schema(minimum=1e-4, maximum=0.5),
]
Power = Annotated[
    float,
    _number(
        lambda x: 0 < x < 1, "a possible power", "Give a proportion between 0 and 1: 80% is 0.80."
    ),
    OrPercent,
    _schema(exclusiveMinimum=0, exclusiveMaximum=1),
]
Loss = Annotated[
    float,
    _number(lambda x: 0 <= x < 1, "a possible share", "Give a proportion below 1: 15% is 0.15."),
    OrPercent,
    _schema(minimum=0, exclusiveMaximum=1),
]
Seed = Annotated[
    int,
    _number(lambda x: 0 <= x < 2**53, "a usable seed", "Give a whole number, 0 or more.", int),
    _schema("integer", minimum=0),
]


def require_spread_fits(n: int, spread: float, key: str) -> None:
    """Refuse an SD or SE, at `key`, that a group of n people cannot have or hardly ever has."""
    if n == 1 and spread:
        hint = "n counts the group's participants. For a group of one, leave the spread out."
        raise refuse(f"one participant has no {key.upper()}", hint, "n")
    if n > 1 and not spread:
        hint = "Check it. If it is only rounded to 0, or they all did, give a tiny one like 0.001."
        raise refuse(f"an {key.upper()} of 0 means that all {n:,} had the same score", hint, key)
