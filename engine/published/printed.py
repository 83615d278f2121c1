"""What a result's text says: which numbers it holds, and which belong together."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from .. import limits
from ..errors import Span, mistake, refuse, within
from ..spec.scalars import to_decimal
from .design_words import design_in
from .figures import Figure, Rounded, in_thousands, measured, miscounted
from .measures import (
    CHI_SQUARED,
    MEAN_DIFFERENCE,
    OMEGA_SQUARED,
    UNKNOWN,
    Measure,
    Role,
    measure_named,
)
from .result_syntax import EXAMPLE, Bounds, Statement, parse

ONE_TAILED = re.compile(r"(one|1)\W*(tailed|sided)", re.IGNORECASE)
_USUAL = "t, F, z, χ², d, g, dz, r, η², R², b, β, OR and p"
_ONE_RESULT = "Keep the one that tests the claim. Give each claim a spec of its own."


@dataclass(frozen=True, slots=True)
class PrintedInterval:
    low: Rounded
    high: Rounded
    # A percentage, or None where the paper does not say.
    level: float | None


@dataclass(frozen=True, slots=True)
class Reported:
    """One measure with its value. It is only a bound unless `relation` is =."""

    measure: Measure
    number: Decimal
    relation: str = "="
    span: Span | None = None
    se: Rounded | None = None
    interval: PrintedInterval | None = None

    @property
    def rounded(self) -> Rounded:
        return Rounded.of(self.number).within(*self.measure.limits)

    @property
    def is_exact(self) -> bool:
        # SPSS prints p = .000 for p < .0005.
        return self.relation == "=" and (
            self.measure.role != Role.P_VALUE or float(self.number) > 0
        )

    def __str__(self) -> str:
        digits = f"{self.number:g}".replace("-", "−")
        if self.measure.limits[1] == 1 or self.measure.role == Role.P_VALUE:
            digits = re.sub(r"^(−?)0\.", r"\1.", digits)
        return f"{self.measure.symbol} {self.relation} {digits}"


@dataclass(frozen=True, slots=True)
class Printed:
    """`df` and `n` are those that the text itself gives."""

    # The whole text, which the terms' spans count in.
    typed: str
    terms: tuple[Reported, ...]
    df: tuple[float, ...] = ()
    n: int | None = None

    @property
    def text(self) -> str:
        return " ".join(self.typed.split())

    @property
    def design(self) -> str | None:
        return design_in(self.typed)

    @property
    def one_tailed(self) -> bool:
        return bool(ONE_TAILED.search(self.typed))

    @property
    def is_against_prediction(self) -> bool:
        """Whether it has a one-tailed p above .5."""
        exact = [term for term in self.having(Role.P_VALUE) if term.relation != "<"]
        return self.one_tailed and any(term.number > 0.5 for term in exact)

    def having(self, *roles: Role) -> list[Reported]:
        """The terms with these roles, in the order of the roles."""
        return [term for role in roles for term in self.terms if term.measure.role == role]


def read(text: str, only: Span | None = None) -> Printed:
    """A result as a paper prints it, or `only` that part. Problems carry their span in `text`."""
    reader = _Reader()
    for part in parse(text if only is None else " " * only[0] + text[slice(*only)]):
        if isinstance(part, Bounds):
            reader.interval(part)
        else:
            reader.statement(part)
    if not reader.terms:
        raise mistake("there is no result in this text", f"Write it like {EXAMPLE}.", None)
    return Printed(text, tuple(reader.terms), reader.df, reader.n)


def tabled(kind: str, value: str) -> Printed:
    """A result that a table keeps in two columns. Its problems are at `kind` or `value`."""
    # The FORRT Replication Database keeps a whole result as the value of this kind.
    if kind.casefold() == "test statistic":
        with within("value"):
            if re.fullmatch(r"[-−0-9.]+", value):
                message = f"the test statistic {value} lacks its name and df"
                raise refuse(message, f"Write it like {EXAMPLE}.")
            return read(value)
    with within("kind"):
        measure = _measure(kind, False, None)
    with within("value"):
        term = _in_range(Reported(measure, to_decimal(value)))
    return Printed(f"{kind} = {value}", (term,))


class _Reader:
    """An SE, an interval or an n describes the last estimate, effect size or mean before it."""

    def __init__(self) -> None:
        self.terms: list[Reported] = []
        self.df: tuple[float, ...] = ()
        self.n: int | None = None
        self._described: int | None = None
        # Whether nothing but its own details has followed a group's summary.
        self._in_summary = False

    def statement(self, part: Statement) -> None:
        measure = self._measure_of(part)
        if measure.role == Role.SIZE:
            if not self._in_summary:
                self._size(part.figures)
        elif measure.role == Role.DF:
            self.df += tuple(float(figure.number) for figure in _df(part.figures, self._test))
        elif measure.role == Role.STANDARD_ERROR:
            self._standard_error(part)
        else:
            self._term(measure, part)

    def interval(self, part: Bounds) -> None:
        low, high = map(Rounded.of, measured(part.figures, 2))
        if low.value > high.value:
            hint = "Write the lower end first, and check the minus signs."
            raise mistake("this interval runs backwards", hint, part.span)
        if part.level is not None and not 50 <= part.level < 100:
            message = f"{part.level:g}% is not a usual level for an interval"
            raise mistake(message, "Check it.", part.span)
        if self._described is not None:
            term = self.terms[self._described]
            interval = term.interval or PrintedInterval(low, high, part.level)
            self.terms[self._described] = replace(term, interval=interval)

    @property
    def _test(self) -> Measure | None:
        return next((t.measure for t in self.terms if t.measure.role == Role.TEST), None)

    def _measure_of(self, part: Statement) -> Measure:
        """What follows a test need not be known, unless it may be another test or give a sign."""
        if self._test and not part.df:
            measure, negative = measure_named(part.name), part.figures[0].number < 0
            # ω² is negative for an F below 1.
            if (measure is None and not negative) or (measure == OMEGA_SQUARED and negative):
                return UNKNOWN
        return _measure(part.name, bool(part.df), part.span)

    def _term(self, measure: Measure, part: Statement) -> None:
        # The value of a mean or an MSE is never used, so a comma in it is no ambiguity.
        is_used = measure.role not in (Role.DESCRIPTIVE, Role.OTHER)
        (number,) = measured(part.figures if is_used else part.figures[:1], 1)
        term = _in_range(Reported(measure, number, part.relation, part.span))
        if is_used:
            for earlier in self.terms:
                if earlier.measure == measure or earlier.measure.role == measure.role == Role.TEST:
                    message = f"this text holds two results, {earlier} and {term}"
                    raise mistake(message, _ONE_RESULT, part.span)
            self._brackets(measure, part)
        if measure.role not in (Role.TEST, Role.P_VALUE, Role.OTHER):
            self._described = len(self.terms)
        self._in_summary = measure.role == Role.DESCRIPTIVE or measure == MEAN_DIFFERENCE
        self.terms.append(term)

    def _brackets(self, measure: Measure, part: Statement) -> None:
        figures, size = _df(part.df, measure), part.size
        if measure == CHI_SQUARED and len(figures) == 2 and not size:
            figures, size = figures[:1], figures[1:]
        if figures and measure.role not in (Role.TEST, Role.ASSOCIATION):
            hint = "Remove the brackets. Give the sample size as n."
            raise mistake(f"{measure.name} has no df", hint, part.span)
        df = tuple(float(figure.number) for figure in figures)
        if df and self.df and df[-1] != self.df[-1]:
            raise mistake("this text holds results with different df", _ONE_RESULT, part.span)
        self.df = max(self.df, df, key=len)
        if size:
            self._size(size)

    def _size(self, figures: list[Figure]) -> None:
        joined = in_thousands(figures)
        if len(joined) > 1:
            raise miscounted(figures, 1)
        figure = joined[0]
        if not figure.text.isdigit() or not 1 <= figure.number <= limits.SAMPLE_SIZE:
            message = f"{figure.text} is not a possible sample size"
            raise mistake(message, "Give a whole number, without a point.", figure.span)
        if self.n is not None:
            hint = "Remove them, and give each group's size under 'n'."
            raise mistake("this text holds more than one sample size", hint, figure.span)
        self.n = int(figure.number)

    def _standard_error(self, part: Statement) -> None:
        (number,) = measured(part.figures, 1)
        if number < 0:
            raise mistake("a standard error is never negative", "Check it.", part.span)
        if self._described is not None and part.relation == "=":
            term = self.terms[self._described]
            self.terms[self._described] = replace(term, se=term.se or Rounded.of(number).size())


def _df(figures: list[Figure], test: Measure | None) -> list[Figure]:
    """F(1,202) has two df, since an F needs two. t(1,202) has one."""
    if test is not None and test.omnibus:
        joined = figures[:1] + in_thousands(figures[1:])
    else:
        joined = in_thousands(figures)
        # Papers do print t(1, 58), as if it were an F.
        if len(joined) == 2 and joined[0].text == "1":
            if len(df := joined[1].text) == 3 and df.isdigit():
                message = f"this test has one df, which could be {df} or 1{df}"
                span = joined[0].span[0], joined[1].span[1]
                raise mistake(message, "Write the one that is meant.", span)
            return joined[1:]
        if len(joined) > 1:
            raise miscounted(figures, 1)
    if len(joined) > 2:
        raise miscounted(figures[1:], 1)
    return joined


def _measure(name: str, with_df: bool, span: Span | None) -> Measure:
    measure = measure_named(name, with_df)
    if measure is None:
        advice = "Keep the numbers without the words around them." if span else "Recode it."
        raise mistake(
            f"'{name[:60]}' is not a known statistic or effect size, such as t, F, d or r",
            f"{advice} The usual ones are {_USUAL}.",
            span and (span[0], span[0] + len(name)),
        )
    return measure


def _in_range(term: Reported) -> Reported:
    measure, value = term.measure, float(term.number)
    least, most = measure.limits
    if value < 0 and not measure.signed:
        hint = "Remove the sign, and say which way the effect goes with direction."
        if measure == OMEGA_SQUARED:
            hint = "It stands for an F below 1. Give that F."
        raise mistake(f"{term} is negative, so it gives no effect", hint, term.span)
    if measure.role == Role.P_VALUE and value > 1:
        raise mistake(f"{term} is above 1", "Check the decimal point.", term.span)
    if not (least < value < most or (value == 0 and not measure.signed)) and term.is_exact:
        hint = "Check the decimal point, and which measure it is."
        raise mistake(f"{term} is outside the range of {measure.name}", hint, term.span)
    return term
