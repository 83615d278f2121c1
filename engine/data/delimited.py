"""CSV, TSV and space-separated text."""

import io
import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ..arrays import Indices
from ..text import decode
from .columns import Column
from .header import Rows, find_columns, find_header, first_data_row, is_blank
from .numbers import decimal_marks
from .parsing import Parser, suits_floats
from .records import Layout, check_quotes, find_separator, first_records, records
from .table import Request, Table
from .totals import TAIL_ROWS, find_totals

_ROW_NAME = re.compile(rb'"[0-9]+"[ \t]')


def read_delimited(raw: bytes, request: Request) -> Table:
    data, separator = find_separator(_clean(raw, request), request)
    head = first_records(data, separator)
    if not head:
        raise request.refuse("this file is empty", "Save the table again, with its header row.")
    rows = [record.cells for record in head]
    index = find_header(rows, request.wanted)
    header, first = head[index], first_data_row(rows, index)
    if data.count(b"\n", header.start, header.end) > 1:
        check_quotes(data[header.start : header.end], separator, header.line, request)
    if first == len(head):
        positions = find_columns(header.cells, request, header.line)
        empty = {name: Column(name, at, np.empty(0)) for name, at in positions.items()}
        return Table(request.file, empty, np.empty(0, dtype=np.intp))

    start, names, sample = head[first].start, header.cells, rows[first:]
    if _ROW_NAME.match(data, start) and len(sample[0]) == len(names) + 1:
        # R's write.table gives its row names no heading.
        names = ["", *names]
    positions = find_columns(names, request, header.line)
    width = _width(names, sample)
    sample = [row for row in sample if len(row) == width]
    numeric = {positions[w.name] for w in request.wanted if w.numeric}
    as_text = {positions[w.name] for w in request.wanted if w.typed or not w.numeric}
    mark = _usual_mark(sample, numeric, separator)
    floats = {at for at in numeric - as_text if mark and all(suits_floats(r[at]) for r in sample)}
    parser = Parser(Layout(request, separator, width), set(positions.values()), floats, mark or ".")
    cells, bounds = parser.parse(data, start, head[first].line)
    columns = {
        name: Column(names[at].strip(), at, cells[at], mark) for name, at in positions.items()
    }
    return Table(
        request.file, columns, bounds[:-1], find_totals(sample, _tail(data, separator, bounds))
    )


def _clean(raw: bytes, request: Request) -> bytes:
    """UTF-8 in which every line ends in one line feed, with no empty lines at the end."""
    text = decode(raw)
    has_returns = "\r" in text
    if has_returns:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    # Copying a large file costs a fifth of the time that pandas takes to parse it.
    unchanged = not has_returns and text.isascii() and len(text) == len(raw)
    data = raw if unchanged else text.encode(errors="replace")
    del text
    if (position := data.find(b"\0")) >= 0:
        raise request.refuse(
            "this file is not plain text: it holds a zero byte",
            "Save it as CSV UTF-8, or as an Excel, ODS, SPSS or Stata file.",
            data.count(b"\n", 0, position) + 1,
        )
    if not data.endswith(b"\n") or data.endswith((b"\n\n", b"\x1a\n")):
        data = data.rstrip(b"\n\x1a") + b"\n"
    return data


def _width(names: Sequence[str], sample: Rows) -> int:
    """Cells per row: as in the header, but for separators that trail it or every row alike."""
    widths = Counter(map(len, sample))
    width = widths.most_common(1)[0][0]
    surplus = [*names[width:], *(cell for row in sample for cell in row[len(names) :])]
    if len(names) in widths or not is_blank(surplus):
        return len(names)
    return width


def _usual_mark(sample: Rows, numeric: Collection[int], separator: str) -> str | None:
    """The file's decimal mark as far as its first rows show it; None if they leave it open."""
    marks = decimal_marks(row[at] for row in sample for at in numeric)
    if not marks and separator != ",":
        marks = decimal_marks(cell for row in sample for cell in row)
    if marks:
        return marks.pop() if len(marks) == 1 else None
    return None if separator == ";" else "."


def _tail(data: bytes, separator: str, lines: Indices) -> dict[int, list[str]]:
    """The last records, by row. `lines` ends with the line after the last record."""
    row = max(len(lines) - 1 - TAIL_ROWS, 0)
    start = len(data)
    for _ in range(lines[-1] - lines[row]):
        start = data.rfind(b"\n", 0, start - 1) + 1
    return {at: record.cells for at, record in enumerate(records(data, separator, start), row)}
