"""What every file format is read into, and what is asked of it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Indices
from ...errors import Answer, InputError, KeyPath, Location, Problem
from .columns import FIRST_NESTED, Column
from .numbers import Mark, decimal_marks, is_ambiguous, is_number, readings

# Longer files are of trials, whose own measures show a copy.
MOST_HASHED = 100_000

_MARKS = {".": "point", ",": "comma"}
_OTHER_MARKS = {".": "comma", ",": "point"}


class Wanted(NamedTuple):
    """A column, or a range such as Q1..Q9, that the spec names at `path`.

    It is `numeric` if it should hold numbers. Only where `several` is set may it be a range.
    """

    name: str
    path: KeyPath
    numeric: bool = False
    several: bool = False


@dataclass(frozen=True, slots=True)
class Request:
    """`file` is the name as typed. With nothing `wanted`, every column is read."""

    file: str
    sheet: str | None
    wanted: Sequence[Wanted]
    encoding: str | None = None
    # The decimal mark, if the spec states it.
    mark: Mark | None = None
    # Picks, by their names, further columns to read if the file has them.
    also: Callable[[str], bool] | None = None
    unzipped: bool = False
    # Whether a column such as response.Q0 may lie inside the cells of another.
    nested: bool = True
    # Whether the wanted columns that a file lacks are passed over.
    partial: bool = False
    # The pattern that the file matched, if any.
    pattern: str = ""

    def refuse(self, message: str, hint: str, line: int | None = None) -> InputError:
        return InputError(Problem(message, hint, location=self.at(line)))

    def at(self, line: int | None = None, column: int | None = None) -> Location:
        return Location(self.file, line, column, pattern=self.pattern)

    def empty(self) -> InputError:
        return self.refuse("this file is empty", "Save the table again, with its header row.")


@dataclass(frozen=True, slots=True)
class Table:
    """The wanted columns, under the names that they were asked for by."""

    file: str
    columns: Mapping[str, Column]
    # The keys of `columns` that each wanted range stands for.
    ranges: Mapping[str, Sequence[str]]
    # Where the user finds each row: its line, its row of the sheet, or its case number.
    lines: Indices
    # The last rows that seem to sum up the others, each with its caption.
    totals: Mapping[int, str] = field(default_factory=dict)
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    # The rows that a workbook hides.
    hidden: Sequence[int] = ()
    # The variable by which an SPSS file weights its cases.
    weighted_by: str | None = None
    # If there are several files: their names, and the index of each row's.
    files: Sequence[str] = ()
    file_of_row: Indices | None = None
    # The files, or lists of trials in one, and each row's. Some may have no rows.
    sessions: int = 1
    session_of_row: Indices | None = None
    # The lines on which the header stands again, where tables were joined, by the row below each.
    headers: Mapping[int, int] = field(default_factory=dict)
    # Of each row in all its cells, also those of columns that are not read.
    hashes: Any = None
    # What reports call the file, and its hash.
    shown: str = "DataFrame"
    sha256: str = ""
    pattern: str = ""

    @property
    def part_of_row(self) -> Indices | None:
        """Numbers the sessions, and within them the tables that were joined."""
        if not self.headers:
            return self.session_of_row
        above = np.searchsorted(sorted(self.headers), np.arange(len(self.lines)), "right")
        return above if self.session_of_row is None else above + self.session_of_row

    def joined_at(self, lines: Sequence[int]) -> "Table":
        """With the header again on each of these lines."""
        below = zip(np.searchsorted(self.lines, lines).tolist(), lines, strict=True)
        return replace(self, headers={row: x for row, x in below if 0 < row < len(self.lines)})

    def members(self, name: str) -> list[Column]:
        """The columns of a range, or the one column of any other name."""
        return [self.columns[key] for key in self.ranges.get(name, [name])]

    def mapped(self, change: Callable[[Column], Column]) -> "Table":
        return replace(self, columns={name: change(x) for name, x in self.columns.items()})

    def problem(
        self,
        message: str,
        hint: str,
        row: int,
        column: Column | None = None,
        answers: Sequence[Answer] = (),
        discreet: str = "",
    ) -> Problem:
        file, place = self.file, None
        if self.file_of_row is not None:
            file = self.files[self.file_of_row[row]]
        elif column and 0 <= column.position < FIRST_NESTED:
            place = column.position + 1
        location = Location(file, self.line(row), place, pattern=self.pattern)
        return Problem(message, hint, location=location, answers=tuple(answers), discreet=discreet)

    def bad_cell(
        self, row: int, column: Column, fault: str, hint: str, answers: Sequence[Answer] = ()
    ) -> Problem:
        """`fault` ends the sentence about the cell. Only the terminal shows what it holds."""
        shown, place = " ".join(column.text(row).split())[:40], f"in column '{column.name}'"
        discreet = f"a cell {place} {fault}"
        return self.problem(f"'{shown}' {place} {fault}", hint, row, column, answers, discreet)

    def not_a_number(self, row: int, column: Column, hint: str) -> Problem:
        """Why a cell is no usable number. `hint` is for when it holds text."""
        text = column.text(row)
        if is_ambiguous(text):
            mark, hint = text[-4], "Which is the decimal mark in this file?"
            answers = [
                Answer(f"It is {text.replace(',', '.')}", ("decimal",), _MARKS[mark]),
                Answer(f"It is {text.replace(mark, '')}", ("decimal",), _OTHER_MARKS[mark]),
            ]
            problem = self.bad_cell(row, column, f"could be {readings(text)}", hint, answers)
            return replace(problem, discreet=f"a number in column '{column.name}' is ambiguous")
        if column.plain[column.codes[row]] is None and (marks := decimal_marks([text])):
            mark = marks.pop()
            fault = (
                f"is not a number, as the file's decimal mark seems to be a {_OTHER_MARKS[mark]}"
            )
            hint = "It may be two ticked boxes. Correct the cell, or list it under 'missing'."
            answer = Answer(f"The decimal mark is a {_MARKS[mark]}", ("decimal",), _MARKS[mark])
            return self.bad_cell(row, column, fault, hint, [answer])
        if is_number(text) or text.casefold().lstrip("+-") in ("inf", "infinity"):
            hint = "Correct the value, or empty the cell."
            return self.bad_cell(row, column, "is infinite or too large", hint)
        return self.bad_cell(row, column, "is not a number", hint)

    def no_number(self, row: int, column: Column, is_blank: bool) -> Problem:
        """For a cell in a table of statistics, where every row needs its number."""
        if is_blank:
            hint = "Fill it in, or leave the row out with 'where'."
            return self.problem(f"column '{column.name}' has no value", hint, row, column)
        return self.not_a_number(row, column, "Put one plain number in the cell.")

    def line(self, row: int) -> int:
        return int(self.lines[row])


def hash_row(cells: Iterable[str]) -> int:
    return hash("\t".join(cells).casefold())


@contextmanager
def damaged(request: Request, kind: str) -> Iterator[None]:
    """Blame the file for whatever the library that reads it raises."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    # A panic in calamine's Rust code arrives as a BaseException.
    except BaseException:
        raise request.refuse(
            f"this file cannot be read as {kind}",
            "It may be damaged or protected by a password. Open it and save it again, "
            "or export it as CSV.",
        ) from None
