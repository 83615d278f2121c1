"""CSV, TSV and space-separated text."""

import io
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ..text import decode
from .columns import Column, Indices
from .header import TAIL_ROWS, Rows, captions, find_columns, find_header, first_data_row, is_blank
from .numbers import NO_NUMBER, decimal_marks, is_number
from .records import (
    check_quotes,
    find_separator,
    first_records,
    record_lines,
    records,
)
from .table import Request, Table

_NO_NUMBER = ["NaN", *(text for word in NO_NUMBER for text in (word, word.upper(), word.title()))]
_ROW_NAME = re.compile(rb'"[0-9]+"[ \t]')


def read_delimited(raw: bytes, request: Request) -> Table:
    data, separator = find_separator(_clean(raw, request), request)
    head = first_records(data, separator)
    if not head:
        raise request.refuse("this file is empty", "Save the table again, with its header row.")
    rows = [record.cells for record in head]
    index = find_header(rows, request.wanted)
    header, first = head[index], first_data_row(rows, index)
    if first == len(head):
        check_quotes(data[header.start : header.end], separator, header.line, request)
        positions = find_columns(header.cells, request, header.line)
        empty = {name: Column(name, at, np.empty(0)) for name, at in positions.items()}
        return Table(request.file, empty, np.empty(0, dtype=np.intp))

    line, body = head[first].line, data[head[first].start :]
    sample = rows[first:]
    del data
    names = header.cells
    if _ROW_NAME.match(body) and len(sample[0]) == len(names) + 1:
        # R's write.table gives its row names no heading.
        names = ["", *names]
    positions = find_columns(names, request, header.line)
    width = _width(names, sample)
    bounds = record_lines(body, separator, width, line, request)
    lines = bounds[:-1]

    sample = [row for row in sample if len(row) == width]
    numeric = {positions[w.name] for w in request.wanted if w.numeric}
    as_text = {positions[w.name] for w in request.wanted if w.typed or not w.numeric}
    mark = _usual_mark(sample, numeric, separator)
    floats = {
        at for at in numeric - as_text if mark and all(_suits_pandas(row[at]) for row in sample)
    }
    cells = _parse(body, separator, width, set(positions.values()), floats, mark or ".")
    if any(len(column) != len(lines) for column in cells.values()):
        raise request.refuse(
            "the rows of this file cannot be told apart reliably",
            "Check its quotation marks, or save it again from a spreadsheet.",
        )
    columns = {
        name: Column(names[at].strip(), at, cells[at], mark) for name, at in positions.items()
    }
    return Table(request.file, columns, lines, captions(sample, _tail(body, separator, bounds)))


def _clean(raw: bytes, request: Request) -> bytes:
    """UTF-8 in which every line ends in one line feed, with no empty lines at the end."""
    data = decode(raw).encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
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


def _suits_pandas(cell: str) -> bool:
    # Asked for floats, pandas would turn a column of TRUE and FALSE into numbers.
    return is_number(cell) or cell in _NO_NUMBER


def _parse(
    body: bytes, separator: str, width: int, positions: set[int], floats: set[int], mark: str
) -> Mapping[int, Any]:
    """The cells by position: floats if pandas can read all of `floats`, and otherwise text."""

    def read(floats: set[int]) -> Mapping[int, Any]:
        # pandas 3.1 turns categories that all look like numbers into numbers, losing 010 and
        # 1.50. A first row with a mark for "no value" in each column of text prevents that.
        guard = separator.join("0" if at in floats else "#NULL! " for at in range(width))
        frame = pd.read_csv(
            io.BytesIO(f"{guard}\n".encode() + body),
            sep=separator,
            header=None,
            names=range(width),
            usecols=sorted(positions),
            index_col=False,
            dtype={at: "float64" if at in floats else "category" for at in positions},
            decimal=mark,
            keep_default_na=False,
            na_values=dict.fromkeys(floats, _NO_NUMBER),
            skip_blank_lines=False,
            skipinitialspace=True,
        ).iloc[1:]
        return {at: frame[at].to_numpy() if at in floats else frame[at].array for at in positions}

    if floats:
        with suppress(ValueError):
            return read(floats)
    return read(set())


def _tail(body: bytes, separator: str, lines: Indices) -> dict[int, list[str]]:
    """The last records, by row. `lines` ends with the line after the last record."""
    row = max(len(lines) - 1 - TAIL_ROWS, 0)
    start = len(body)
    for _ in range(lines[-1] - lines[row]):
        start = body.rfind(b"\n", 0, start - 1) + 1
    return {at: record.cells for at, record in enumerate(records(body[start:], separator), row)}
