"""The records of delimited text: what separates their cells, and whether they line up."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from .. import limits
from ..errors import InputError
from .columns import Indices
from .header import HEAD_ROWS, count_held, find_header, is_blank
from .table import Request

# The default limit is below what one cell of a jsPsych export can hold.
csv.field_size_limit(max(csv.field_size_limit(), limits.DATA_BYTES))

_SEPARATOR_LINE = re.compile(rb'"?sep=([,;|\t ])"?[,;\t ]*\n', re.IGNORECASE)
_QUOTED = re.compile(rb'"[^"\n]*"')


class Record(NamedTuple):
    cells: list[str]
    line: int
    start: int
    end: int


def records(data: bytes, separator: str, most_lines: int | None = None) -> Iterator[Record]:
    """Each record with its first line and the bytes that it spans."""
    stream = io.BytesIO(data)
    lines = map(bytes.decode, islice(stream, most_lines))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, start = 1, 0
    for cells in reader:
        end = stream.tell()
        yield Record(cells, line, start, end)
        line, start = reader.line_num + 1, end


def first_records(data: bytes, separator: str) -> list[Record]:
    """The first records that are not blank."""
    # With the wrong separator, one quotation mark can make a record of the whole file.
    found = records(data, separator, most_lines=50 * HEAD_ROWS)
    return list(islice((record for record in found if not is_blank(record.cells)), HEAD_ROWS))


def find_separator(data: bytes, request: Request) -> tuple[bytes, str]:
    """The separator, and the text made ready to be split at it, with every line in its place."""
    if declared := _SEPARATOR_LINE.match(data):
        data, separator = data[declared.end() - 1 :], declared[1].decode()
    else:
        separator = _likeliest_separator(data, request)
    return (_single_spaced(data) if separator == " " else data), separator


def _likeliest_separator(data: bytes, request: Request) -> str:
    sample = b"".join(islice(io.BytesIO(data), 5 * HEAD_ROWS))
    held, agreeing = {}, {}
    for separator in "\t;,| ":
        text = _single_spaced(sample) if separator == " " else sample
        rows = [record.cells for record in first_records(text, separator)] or [[""]]
        index = find_header(rows, request.wanted)
        widths = Counter(len(row) for row in rows[index + 1 :] if len(row) > 1)
        splits = len(rows[index]) > 1
        # A file with one column counts as tab-separated, which leaves its decimal commas alone.
        if splits or separator == "\t":
            held[separator] = count_held(rows[index], request.wanted)
            agreeing[separator] = splits * (max(widths.values(), default=0) + 0.5)
            agreeing[separator] += splits and len(rows[index]) in widths
    # Spaces also occur inside names, so they must explain the rows better than anything else.
    if " " in held and agreeing[" "] <= max(0.5, *(n for s, n in agreeing.items() if s != " ")):
        del held[" "]
    return max(held, key=lambda separator: (held[separator], agreeing[separator]))


def _single_spaced(data: bytes) -> bytes:
    data = data.replace(b"\t", b" ")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b" \n", b"\n").replace(b"\n ", b"\n").removeprefix(b" ")


def record_lines(body: bytes, separator: str, width: int, line: int, request: Request) -> Indices:
    """The line of each record of `body`, which starts at `line`, and the line after the last.

    Rows of another width are refused: pandas would pad or cut them, misplacing their values.
    """

    def check(cells: list[str], offset: int) -> None:
        if len(cells) != width and not is_blank(cells):
            raise _ragged(len(cells), width, line + offset, request)

    others = bytes(set(range(256)) - set(b'"\n' + separator.encode()))
    skeleton = body.translate(None, others)
    if b'"' in skeleton:
        skeleton = _QUOTED.sub(b"", skeleton.replace(b'""', b""))
    if b'"' not in skeleton:
        # Each line is a record, so only those with an odd count of separators need parsing.
        count = len(skeleton) // width
        if skeleton == (separator.encode() * (width - 1) + b"\n") * count:
            return np.arange(line, line + count + 1)
        widths = np.diff(_line_starts(skeleton))
        starts = _line_starts(body)
        for index in np.flatnonzero((widths != width) & (np.diff(starts) > 1)).tolist():
            check(next(records(body[starts[index] : starts[index + 1]], separator)).cells, index)
        return np.arange(line, line + len(widths) + 1)
    lines = []
    for record in records(body, separator):
        if body.find(b"\n", record.start) + 1 < record.end or record.end == len(body):
            check_quotes(
                body[record.start : record.end], separator, line + record.line - 1, request
            )
        check(record.cells, record.line - 1)
        lines.append(record.line)
    lines.append(body.count(b"\n") + 1)
    return np.array(lines, dtype=np.intp) + line - 1


def check_quotes(record: bytes, separator: str, line: int, request: Request) -> None:
    """Refuse a record in which a stray quotation mark has swallowed the lines after it."""
    text = re.sub(f'" +(?=[{re.escape(separator)}\n])', '"', record.decode())
    try:
        list(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise request.refuse(
            "a quotation mark in this row is not closed where its cell ends",
            "Close the quotation mark, or remove it.",
            line,
        ) from None


def _ragged(found: int, width: int, line: int, request: Request) -> InputError:
    return request.refuse(
        f"this row has {found} {'cell' if found == 1 else 'cells'} where the table has {width}",
        "Give every row one cell per column, put quotes around cells that hold the separator "
        "(a decimal comma, say), and delete notes under the table.",
        line,
    )


def _line_starts(data: bytes) -> Indices:
    return np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)
