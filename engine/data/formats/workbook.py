"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ...errors import Answer, InputError, Problem, refuse
from ...text import listing, name_key, suggest
from ..questions.totals import TAIL_ROWS, find_totals
from ..table.columns import Column, to_value
from ..table.header import (
    HEAD_ROWS,
    count_held,
    find_columns,
    is_blank,
    read_header,
    under_one_header,
)
from ..table.numbers import UNCALCULATED, Mark, Value, as_text
from ..table.table import MOST_HASHED, Request, Table, damaged, hash_row
from .markup import read_markup

_MEASURED = ("outcome", "conditions", "scores", "correlate")


class _Sheet:
    def __init__(self, book: CalamineWorkbook, name: str, request: Request, merges: bool) -> None:
        with damaged(request, "a workbook"):
            self.loaded = book.get_sheet_by_name(name, load_merged_cells=merges)
            # Without preserve_errors, #DIV/0! would pass for an empty cell.
            self.grid = self.loaded.to_python(skip_empty_area=False, preserve_errors=True)
        self.name = name
        about = next(sheet for sheet in book.sheets_metadata if sheet.name == name)
        self.visible = about.visible == SheetVisibleEnum.Visible
        head = self.filled_rows(range(len(self.grid)), HEAD_ROWS)
        self.numbers, self.head = [*head, len(self.grid)], list(head.values())
        self.header = read_header(self.head or [[""]], request.wanted)
        self.held = count_held(self.header.names, request.wanted) if head else -1

    def count_numbers(self) -> int:
        return sum(isinstance(cell, int | float) for row in self.grid for cell in row)

    def filled_rows(self, among: range, most: int) -> dict[int, list[str]]:
        rows = ((i, [as_text(_value(cell)) for cell in self.grid[i]]) for i in among)
        return dict(islice(((i, row) for i, row in rows if not is_blank(row)), most))


def read_workbook(raw: bytes, request: Request) -> Table:
    with damaged(request, "a workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    # calamine does not read the merged cells of an OpenDocument file.
    mergeable = b"opendocument.spreadsheet" not in raw[:200] and b"content.xml" not in raw[-4000:]
    sheets = [_Sheet(book, name, request, mergeable) for name in _candidates(names, request)]
    sheet = _choose(sheets, request)
    with damaged(request, "a workbook"):
        markup = read_markup(raw, sheet.name, len(sheet.grid))
    merged = sheet.loaded.merged_cell_ranges if mergeable else markup.merged

    header, first = sheet.header.names, sheet.header.first
    header_row = sheet.numbers[sheet.header.row]
    start, end = sheet.numbers[first], len(sheet.grid)
    positions, ranges = find_columns(header, request, header_row + 1)
    grid: list[list[Any]] = list(sheet.grid)
    for (row, at), fault in markup.faults.items():
        if row > header_row:
            grid += ([""] for _ in range(len(grid), row + 1))
            grid[row] += [""] * (at + 1 - len(grid[row]))
            grid[row][at] = fault
    later: list[int] = []
    body = dict(under_one_header(enumerate(grid[start:], start), sheet.head, sheet.header, later))
    rows = [body.get(row, []) for row in range(len(grid))]
    cells = {
        at: np.array([_value(row[at]) if at < len(row) else "" for row in rows], dtype=object)
        for at in positions.values()
    }
    for at, column in cells.items() if request.wanted and markup.faults else ():
        for row in np.flatnonzero(column == UNCALCULATED).tolist():
            hint = "Open the file in Excel or LibreOffice and save it, which stores results."
            message = f"the formula in column '{header[at]}' has no stored result"
            raise request.refuse(message, hint, row + 1)
    # A merged cell describes each of its rows. A merged measurement was still taken only once.
    uses = (use.name for use in request.wanted if use.path[0] in _MEASURED)
    measured = {positions.get(name) for use in uses for name in ranges.get(use, [use])}
    for (top, at), (bottom, _) in merged:
        if at in cells and at not in measured and start <= top < end:
            cells[at][top : bottom + 1] = cells[at][top]
    columns = {
        name: Column(header[at], at, cells[at][start:end], request.mark or Mark())
        for name, at in positions.items()
    }
    tail = sheet.filled_rows(range(end - 1, start - 1, -1), TAIL_ROWS)
    hashes = (hash_row(map(str, row)) for row in rows[start:end])
    return Table(
        request.file,
        columns,
        ranges,
        np.arange(start, end) + 1,
        find_totals(sheet.head[first:], {i - start: row for i, row in tail.items()}),
        sheet.name,
        tuple(names),
        hidden=[row - start for row in markup.hidden_rows if start <= row < end],
        hashes=np.array(list(hashes)) if end <= MOST_HASHED else None,
    ).joined_at([row + 1 for row in later])


def _value(cell: object) -> Value:
    return cell.value if isinstance(cell, CellError) else to_value(cell)


def _candidates(names: list[str], request: Request) -> list[str]:
    if request.sheet is None:
        return names
    matching = [name for name in names if name_key(name) == name_key(request.sheet)]
    if not matching:
        hint = suggest(request.sheet, names, "sheets")
        raise refuse(f"{request.file} has no sheet '{request.sheet}'", hint, "sheet")
    return [name for name in matching if name == request.sheet] or matching


def _choose(sheets: Sequence[_Sheet], request: Request) -> _Sheet:
    if not any(sheet.head for sheet in sheets):
        what = f"the sheet '{request.sheet}'" if request.sheet else "this workbook"
        raise request.refuse(f"{what} is empty", "Point the spec at the table with the data.")
    visible = [sheet for sheet in sheets if sheet.visible and sheet.head]
    fitting = [s for s in sheets if request.wanted and s.held == len(request.wanted)]
    choices = [sheet for sheet in fitting if sheet.visible]
    if len(choices) > 1:
        names = listing(sheet.name for sheet in choices)
        raise _question(f"several sheets of {request.file} have these columns: {names}", choices)
    if fitting and not choices and request.sheet is None:
        message = f"only a hidden sheet of {request.file} has these columns: {fitting[0].name}"
        raise _question(message, fitting + visible)
    if not request.wanted:
        # The first sheet is often a Readme.
        return max(visible or sheets, key=lambda sheet: (sheet.held, sheet.count_numbers()))
    return max(visible or sheets, key=lambda sheet: sheet.held)


def _question(message: str, sheets: Sequence[_Sheet]) -> InputError:
    answers = (
        Answer(f"The {'' if s.visible else 'hidden '}sheet '{s.name}'", ("sheet",), s.name)
        for s in sheets
    )
    return InputError(Problem(message, "Which holds the data?", ("file",), answers=tuple(answers)))
