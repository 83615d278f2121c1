"""The result of comparing two studies, and how a method reports that it has no answer."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

Value = float | bool | list[float] | None
Answer = Sequence[float | bool | tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Comparison:
    """Values by key, and a sentence for each method whose values are None."""

    values: dict[str, Value]
    undefined: dict[str, str]


class Undefined(Exception):
    """A method has no answer for these studies. The message is one sentence for the reader."""


@dataclass(frozen=True, slots=True)
class Method:
    """A criterion. `compute` returns a value for each of `keys`, in order."""

    id: str
    keys: tuple[str, ...]
    compute: Callable[[], Answer]


def describe(
    flaw: str | None, keys: Sequence[str], compute: Callable[[], Answer]
) -> dict[str, Value]:
    """One study's own statistics, which do not need the other study to be usable."""
    return dict.fromkeys(keys) if flaw else _named(keys, compute())


def first_flaw(original: str | None, new: str | None) -> str | None:
    """The sentence that says why two studies cannot be compared at all, or None."""
    if original:
        return f"The original study {original}."
    return f"The replication {new}." if new else None


def evaluate(
    methods: Iterable[Method], described: dict[str, Value], obstacle: str | None
) -> Comparison:
    """Run each method, unless `obstacle` rules them all out."""
    values, undefined = dict(described), {}
    for method in methods:
        try:
            if obstacle:
                raise Undefined(obstacle)
            values |= _attempt(method)
        except Undefined as reason:
            values |= dict.fromkeys(method.keys)
            undefined[method.id] = str(reason)
    return Comparison(values, undefined)


def _attempt(method: Method) -> dict[str, Value]:
    try:
        with np.errstate(all="raise", under="ignore"):
            return _named(method.keys, method.compute())
    except (OverflowError, FloatingPointError):
        raise Undefined("The studies' numbers are too extreme to compute this reliably.") from None


def _named(keys: Sequence[str], answer: Answer) -> dict[str, Value]:
    return {key: _plain(value) for key, value in zip(keys, answer, strict=True)}


def _plain(value: float | bool | tuple[float, float]) -> Value:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return [_finite(end) for end in value] if isinstance(value, tuple) else _finite(value)


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise OverflowError("a result is beyond double precision")
    # Adding zero turns -0.0, which prints with a sign, into 0.0.
    return float(value) + 0.0
