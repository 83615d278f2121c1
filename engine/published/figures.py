"""Printed numbers: what they could have been before rounding, and what a comma in them means."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from math import inf

from ..errors import InputError, Span, mistake
from ..spec.scalars import to_decimal


def half_unit(typed: Iterable[Decimal]) -> float:
    """Half a unit in the last place of the most precisely typed number."""
    # Only a zero can have a larger exponent, as in 0e999.
    place = min(100, *(int(value.as_tuple().exponent) for value in typed))
    return float(Decimal(5).scaleb(place - 1))


@dataclass(frozen=True, slots=True)
class Rounded:
    """A value, with the ends of what rounds to it."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, typed: Decimal) -> Rounded:
        value, half = float(typed), half_unit([typed])
        return cls(value, value - half, value + half)

    @property
    def width(self) -> float:
        return self.high - self.low

    def through(self, monotone: Callable[[float], float]) -> Rounded:
        low, high = sorted((monotone(self.low), monotone(self.high)))
        return Rounded(monotone(self.value), low, high)

    def times(self, factor: float) -> Rounded:
        return self.through(lambda x: x * factor)

    def over(self, other: Rounded) -> Rounded:
        """The quotient of two values without a sign."""
        most = self.high / other.low if other.low else inf
        return Rounded(self.value / other.value, self.low / other.high, most)

    def within(self, least: float, most: float) -> Rounded:
        """Ends past a limit are brought to halfway between it and the value."""
        low = self.low if self.low > least else (self.value + least) / 2
        high = self.high if self.high < most else (self.value + most) / 2
        return Rounded(self.value, low, high)

    def size(self) -> Rounded:
        """Without its sign."""
        turned = self.times(-1) if self.value < 0 else self
        return Rounded(turned.value, max(turned.low, 0.0), turned.high)

    def overlaps(self, other: Rounded) -> bool:
        # The allowance is for numbers that are printed in full, as software gives them.
        allowance = 1e-9 * max(abs(self.value), abs(other.value))
        return max(self.low, other.low) <= min(self.high, other.high) + allowance


@dataclass(frozen=True, slots=True)
class Figure:
    """Digits as they are printed. `gap` is what stands between them and the figure before."""

    text: str
    span: Span
    gap: str = ""

    @classmethod
    def all_of(cls, spans: Sequence[Span], text: str) -> list[Figure]:
        figures: list[Figure] = []
        for start, end in spans:
            gap = text[figures[-1].span[1] : start] if figures else ""
            figures.append(cls(text[start:end], (start, end), gap))
        return figures

    @property
    def number(self) -> Decimal:
        plain = re.sub(r"\s", "", unicodedata.normalize("NFKC", self.text))
        try:
            return to_decimal(re.sub(r"[×x*]10\^?", "e", plain))
        except InputError as error:
            raise mistake(error.problems[0].message, error.problems[0].hint, self.span) from None


def in_thousands(figures: Sequence[Figure]) -> list[Figure]:
    """With 1,204 and 1 204 as one figure each."""
    joined = list(figures[:1])
    for figure in figures[1:]:
        last = joined[-1]
        if (
            figure.gap in (",", " ")
            and re.fullmatch(r"-?[1-9][0-9]*", last.text)
            and re.fullmatch(r"[0-9]{3}(\.[0-9]+)?", figure.text)
        ):
            joined[-1] = Figure(last.text + figure.text, (last.span[0], figure.span[1]), last.gap)
        else:
            joined.append(figure)
    return joined


def measured(figures: Sequence[Figure], count: int) -> list[Decimal]:
    """`count` measurements. In these, unlike in N or df, 1,204 could also be 1.204."""
    if len(figures) == count:
        return [figure.number for figure in figures]
    joined = in_thousands(figures)
    if len(joined) != count:
        raise miscounted(figures, count)
    for figure in joined:
        if figure not in figures and re.fullmatch(r"-?[0-9]{4,6}", figure.text):
            whole, rest = figure.text[:-3], figure.text[-3:]
            message = f"'{whole},{rest}' could be {figure.text} or {whole}.{rest}"
            raise mistake(message, "Write it without the comma.", figure.span)
    return [figure.number for figure in joined]


def miscounted(figures: Sequence[Figure], count: int) -> InputError:
    for before, figure in pairwise(figures):
        if figure.gap == "," and "." not in before.text + figure.text:
            return mistake(
                f"'{before.text},{figure.text}' is not a number: it has a decimal comma",
                f"Write {before.text}.{figure.text}, and a point in the other numbers too.",
                (before.span[0], figure.span[1]),
            )
    expected = "one number" if count == 1 else f"{count} numbers"
    return mistake(
        f"expected {expected} here, but there are {len(figures)}",
        "Say what each number is, as in b = 0.32, 95% CI [0.18, 0.46].",
        (figures[0].span[0], figures[-1].span[1]),
    )
