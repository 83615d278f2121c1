"""`compute`: a formula's value in every row.

A missing input gives a missing result. As in R and SPSS, `and` and `or` need only the side that
settles them, and `if` only the branch that it takes.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from ... import limits
from ...arrays import Flags, Floats, Indices
from ...errors import Problem
from ...notes import Note
from ...spec.formulas import OVER_PERSON, OVER_SAMPLE, RELATIONS, Node, spelt
from ...text import level_key
from ..steps.people import People
from ..table.columns import Column, Fault
from ..table.combinations import centred, combined
from ..table.numbers import NO_VALUE
from ..table.table import Table
from .values import Values, any_fault, equal, faults_in


def _round(x: Floats, decimals: Floats | float = 0) -> Floats:
    """Halves go away from zero, as in a spreadsheet, also where binary falls just short of one."""
    scale = 10.0 ** np.trunc(decimals)
    return np.asarray(np.sign(x) * np.floor(np.abs(x) * scale * (1 + 1e-15) + 0.5) / scale)


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "minus": np.negative,
    "not": lambda x: 1.0 * (x == 0),
    "log": np.log,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "min": lambda *xs: reduce(np.minimum, xs),
    "max": lambda *xs: reduce(np.maximum, xs),
    "round": _round,
}
_IMPOSSIBLE = {
    "/": "divides by 0",
    "log": "takes the log of 0 or less",
    "sqrt": "takes the root of a negative number",
    "z": "divides by an SD of 0",
}


def _count(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise ValueError("needs a whole number of 0 or more")
    return int(text)


def _part(text: str, separator: str, position: str) -> str:
    parts, index = text.split(separator), _count(position.removeprefix("-"))
    if not index:
        raise ValueError("counts parts from 1")
    if index > len(parts):
        return ""
    return parts[-index if position.startswith("-") else index - 1].strip()


def _number(text: str) -> str:
    numbers = re.findall(r"(?:(?<!\w)-)?(?:[0-9]+(?:[.,][0-9]+)?|(?<!\w)\.[0-9]+)", text)
    if len(numbers) != 1:
        raise ValueError("needs text with one number in it")
    return str(float(numbers[0].replace(",", ".")))


# A ValueError says what the function needs.
_TEXT: dict[str, Callable[..., str]] = {
    "left": lambda text, length: text[: _count(length)],
    "right": lambda text, length: text[max(len(text) - _count(length), 0) :],
    "part": _part,
    "contains": lambda text, piece: str(int(piece.casefold() in text.casefold())),
    "number": lambda text: _number(text.replace("−", "-")),
}


@dataclass
class Calculator:
    """Works out the formula called `name`, from the columns of `table`.

    `own_rows` gives the rows that hold some inputs, if a person's one answer has been copied to
    their other rows. `sample` marks the rows that `centre` and `z` go by.
    """

    name: str
    table: Table
    own_rows: Callable[[Sequence[str]], Flags | None]
    missing: Sequence[str]
    people: People
    sample: Flags
    notes: list[Note]
    # A fault is marked as its index here × the number of rows + the row in which it arose.
    _causes: list[Callable[[int], Problem]] = field(default_factory=list)

    def computed(self, formula: Node, position: int) -> Column:
        with np.errstate(all="ignore"):
            values = self._values(formula)
        cells: Any = values.numbers + 0.0
        # A piece of text keeps its spelling, such as 01, even if it reads as a number.
        is_piece = formula.kind == "function" and formula.word in ("left", "right", "part")
        if is_piece or (values.worded is not None and values.worded.any()):
            cells = np.array(values.words[1], dtype=object)[values.words[0]]
        fault = None
        if (faults := values.faults) is not None:

            def problem(row: int) -> Problem:
                cause, origin = divmod(int(faults[row]), len(faults))
                return self._causes[cause](origin)

            fault = Fault(faults >= 0, problem)
        return Column(self.name, position, cells, derived=True, fault=fault)

    def _values(self, node: Node) -> Values:
        size = len(self.table.lines)
        if node.kind == "number":
            return Values(np.broadcast_to(float(node.word), size))
        if node.kind == "text":
            return Values.of_words(np.zeros(size, dtype=np.intp), [node.word], None)
        if node.kind == "column":
            column = self.table.columns[node.word]
            faults = self._mark(*column.fault) if column.fault else None
            return Values.of_column(column, self.missing, faults)
        if node.word in OVER_PERSON:
            return self._over_person(node)
        given = [self._values(argument) for argument in node.arguments]
        if node.word in _TEXT:
            return self._text(node, given)
        if node.word == "missing":
            return Values(given[0].absent.astype(float), faults=given[0].faults)
        if node.word == "if":
            return self._choice(self._numeric(given[0], node), *given[1:])
        if node.word in RELATIONS:
            return self._comparison(node, *given)
        given = [self._numeric(values, node) for values in given]
        if node.word in ("and", "or"):
            return _connected(node.word == "or", *given)
        numbers = [values.numbers for values in given]
        if node.word in OVER_SAMPLE:
            mean, sd = self.people.moments(numbers[0], self.sample)
            result = (numbers[0] - mean) / (sd if node.word == "z" else 1)
        else:
            result = _ARITHMETIC[node.word](*numbers)
        absent = reduce(np.logical_or, map(np.isnan, numbers))
        impossible = ~(np.abs(result) <= limits.LARGEST_NUMBER) & ~absent
        why = _IMPOSSIBLE.get(node.word, "has no result, or one that is too large,")
        faults = any_fault(self._impossible(impossible, node, why), *(x.faults for x in given))
        return Values(np.where(absent | impossible, np.nan, result), faults=faults)

    def _numeric(self, values: Values, user: Node) -> Values:
        if values.worded is None:
            return values
        if column := values.column:
            hint = f"'{self.name}' needs a number. Use 'recode', or list this under 'missing'."
            faults = self._mark(values.worded, lambda x: self.table.not_a_number(x, column, hint))
        else:
            faults = self._impossible(values.worded, user, "has text where it needs a number")
        return Values(values.numbers, faults=any_fault(faults, values.faults))

    def _comparison(self, node: Node, left: Values, right: Values) -> Values:
        if node.word in ("=", "!="):
            texts = [x for x in node.arguments if x.kind == "text"]
            if any(level_key(x.word) in NO_VALUE for x in texts):
                # As in a rule, "" and "NA" stand for every empty cell.
                blank = (right if node.arguments[0].kind == "text" else left).absent
                faults = any_fault(left.faults, right.faults)
                return Values((blank == (node.word == "=")).astype(float), faults=faults)
            same = equal(left, right)
            holds = same if node.word == "=" else ~same
            if texts and not same.any():
                self.notes.append(Note.of("formula_unmatched", name=self.name))
        else:
            left, right = self._numeric(left, node), self._numeric(right, node)
            beyond = (np.less if "<" in node.word else np.greater)(left.numbers, right.numbers)
            holds = np.where(equal(left, right), "=" in node.word, beyond)
        numbers = np.where(left.absent | right.absent, np.nan, holds)
        return Values(numbers, faults=any_fault(left.faults, right.faults))

    def _choice(self, test: Values, yes: Values, no: Values) -> Values:
        sides = [np.abs(test.numbers) > 0, test.numbers == 0]
        faults = any_fault(test.faults, *map(faults_in, sides, (yes.faults, no.faults)))
        if yes.worded is None and no.worded is None:
            return Values(np.select(sides, [yes.numbers, no.numbers], np.nan), faults=faults)
        (a, first), (b, second) = yes.words, no.words
        codes = np.select(sides, [a % len(first), b % len(second) + len(first)], -1)
        return Values.of_words(codes, [*first, *second, ""], faults)

    def _text(self, node: Node, given: Sequence[Values]) -> Values:
        """Worked out once for each distinct combination of arguments."""
        arguments = zip(node.arguments, given, strict=True)
        varying = [
            x.words[0] for argument, x in arguments if argument.kind not in ("number", "text")
        ]
        codes = combined(varying or [given[0].words[0]])
        rows = np.zeros(codes.max() + 1, dtype=np.intp)
        rows[codes] = np.arange(len(codes))
        columns = [[x.words[1][code] for code in x.words[0][rows].tolist()] for x in given]
        results, needs = [], dict[str, list[int]]()
        for index, texts in enumerate(zip(*columns, strict=True)):
            try:
                results.append(_TEXT[node.word](*texts) if all(texts) else "")
            except ValueError as error:
                results.append("")
                needs.setdefault(str(error), []).append(index)
        own = (self._impossible(np.isin(codes, at), node, why) for why, at in needs.items())
        return Values.of_words(codes, results, any_fault(*own, *(x.faults for x in given)))

    def _over_person(self, node: Node) -> Values:
        inputs = 2 if node.word == "person_slope" else 1
        given = [self._values(argument) for argument in node.arguments]
        if node.word == "person_count":
            # It counts the rows that meet a test, or that have an answer.
            if given and not _is_test(node.arguments[0], given[0]):
                given[0] = Values(np.where(given[0].absent, 0.0, 1.0), faults=given[0].faults)
            inputs = 0
        given = [self._numeric(values, node) for values in given]
        person, rows = self.people.of_row, self.people.of_row >= 0
        if (own := self.own_rows(node.columns)) is not None:
            rows = rows & own
        faults = faults_in(rows, any_fault(*(test.faults for test in given[inputs:])))
        for test in given[inputs:]:
            rows = rows & (np.abs(test.numbers) > 0)
        faults = any_fault(faults, *(faults_in(rows, x.faults) for x in given[:inputs]))
        for values in given[:inputs]:
            rows = rows & ~np.isnan(values.numbers)
        # The last entry is for rows that are nobody's.
        size = person.max() + 2
        each = _per_person(node.word, person[rows], size, [x.numbers[rows] for x in given[:inputs]])
        each[-1] = np.nan
        if faults is not None:
            worst = np.full(size, -1)
            np.maximum.at(worst, person, faults)
            faults = worst[person]
        return Values(each[person], faults=faults)

    def _impossible(self, rows: Flags, node: Node, why: str) -> Indices | None:
        message = f"in '{self.name}', {spelt(node)} {why} in this row"
        hint = (
            "Correct the cell, leave the row out with 'where', or guard the formula with 'if'. "
            "A function such as person_mean reads all of a person's rows that meet its own test."
        )
        discreet = f"'{self.name}' cannot be computed in a row"
        return self._mark(
            rows, lambda row: self.table.problem(message, hint, row, None, (), discreet)
        )

    def _mark(self, rows: Flags, problem: Callable[[int], Problem]) -> Indices | None:
        if not rows.any():
            return None
        self._causes.append(problem)
        return np.where(rows, (len(self._causes) - 1) * len(rows) + np.arange(len(rows)), -1)


def _is_test(node: Node, values: Values) -> bool:
    """Whether it is only true or false, as a comparison or a column such as correct is."""
    is_binary = bool(np.isin(values.numbers[~values.absent], (0, 1)).all())
    return is_binary or node.word in RELATIONS


def _connected(settles: bool, left: Values, right: Values) -> Values:
    """`settles` is the truth of one side that decides: true for `or`, and false for `and`."""
    if settles:
        settled = (np.abs(left.numbers) > 0) | (np.abs(right.numbers) > 0)
    else:
        settled = (left.numbers == 0) | (right.numbers == 0)
    otherwise = np.where(left.absent | right.absent, np.nan, not settles)
    faults = faults_in(~settled, any_fault(left.faults, right.faults))
    return Values(np.where(settled, float(settles), otherwise), faults=faults)


def _per_person(function: str, person: Indices, size: int, inputs: Sequence[Floats]) -> Floats:
    """NaN for someone with too few rows, or with only one value of a slope's x."""

    def total(values: Floats) -> Floats:
        return np.bincount(person, values, size).astype(float)

    n = np.bincount(person, minlength=size).astype(float)
    if function == "person_count":
        return n
    if function == "person_mean":
        return np.asarray(total(inputs[0]) / n)
    x = centred(inputs[-1], person, size)[1]
    if function == "person_sd":
        return np.where(n > 1, np.sqrt(total(x * x) / (n - 1)), np.nan)
    return np.asarray(total(x * centred(inputs[0], person, size)[1]) / total(x * x))
