"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Sequence
from itertools import islice

import numpy as np
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum

from ..errors import refuse
from ..text import listing, name_key, suggest
from .columns import Column, to_value
from .header import (
    HEAD_ROWS,
    count_held,
    find_columns,
    find_header,
    first_data_row,
    is_blank,
)
from .numbers import Value, as_text
from .table import Request, Table, damaged
from .totals import TAIL_ROWS, find_totals


class _Sheet:
    def __init__(self, name: str, grid: Sequence[Sequence[object]], request: Request) -> None:
        self.name, self.grid = name, grid
        head = self.filled_rows(range(len(grid)), HEAD_ROWS)
        self.numbers, self.head = [*head, len(grid)], list(head.values())
        self.header = find_header(self.head, request.wanted) if head else 0
        self.held = count_held(self.head[self.header], request.wanted) if head else -1

    def filled_rows(self, among: range, most: int) -> dict[int, list[str]]:
        rows = ((i, [as_text(_value(cell)) for cell in self.grid[i]]) for i in among)
        return dict(islice(((i, row) for i, row in rows if not is_blank(row)), most))


def read_workbook(raw: bytes, request: Request) -> Table:
    with damaged(request, "a workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    sheets = []
    for name in _candidates(names, request):
        with damaged(request, "a workbook"):
            loaded = book.get_sheet_by_name(name, load_merged_cells=False)
            # Without preserve_errors, #DIV/0! would pass for an empty cell.
            grid = loaded.to_python(skip_empty_area=False, preserve_errors=True)
        sheets.append(_Sheet(name, grid, request))
    sheet = _choose(sheets, request)

    header, first = sheet.head[sheet.header], first_data_row(sheet.head, sheet.header)
    start = sheet.numbers[first]
    columns = {}
    for name, at in find_columns(header, request, sheet.numbers[sheet.header] + 1).items():
        cells = np.array([_value(row[at]) for row in sheet.grid[start:]], dtype=object)
        columns[name] = Column(header[at], at, cells)
    tail = sheet.filled_rows(range(len(sheet.grid) - 1, start - 1, -1), TAIL_ROWS)
    return Table(
        request.file,
        columns,
        np.arange(start, len(sheet.grid)) + 1,
        find_totals(sheet.head[first:], {i - start: row for i, row in tail.items()}),
        sheet.name,
        tuple(names),
    )


def _value(cell: object) -> Value:
    return cell.value if isinstance(cell, CellError) else to_value(cell)


def _candidates(names: list[str], request: Request) -> list[str]:
    if request.sheet is None:
        return names
    found = [name for name in names if name_key(name) == name_key(request.sheet)]
    if not found:
        hint = suggest(request.sheet, names, "sheets")
        raise refuse(f"{request.file} has no sheet '{request.sheet}'", hint, "sheet")
    return [name for name in found if name == request.sheet] or found


def _choose(sheets: Sequence[_Sheet], request: Request) -> _Sheet:
    if not any(sheet.head for sheet in sheets):
        what = f"the sheet '{request.sheet}'" if request.sheet else "this workbook"
        raise request.refuse(f"{what} is empty", "Point the spec at the table with the data.")
    fitting = [sheet.name for sheet in sheets if sheet.held == len(request.wanted)]
    if request.wanted and len(fitting) > 1:
        raise refuse(
            f"several sheets of {request.file} have these columns: {listing(fitting)}",
            f"Choose one, as in 'sheet: {fitting[0]}'.",
            "file",
        )
    return max(sheets, key=lambda sheet: sheet.held)
