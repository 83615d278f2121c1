"""The records of delimited text: what separates their cells, and whether they line up."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from .. import limits
from ..arrays import Indices
from .header import HEAD_ROWS, count_held, find_header, is_blank
from .table import Request

# The default limit is below what one cell of a jsPsych export can hold.
csv.field_size_limit(max(csv.field_size_limit(), limits.DATA_BYTES))

BLOCK_BYTES = 2**20

_SEPARATOR_LINE = re.compile(rb'"?sep=([,;|\t ])"?[,;\t ]*\n', re.IGNORECASE)
_QUOTED = re.compile(rb'"[^"\n]*"')


class Record(NamedTuple):
    cells: list[str]
    line: int
    start: int
    end: int


def records(
    data: bytes, separator: str, start: int = 0, most_lines: int | None = None
) -> Iterator[Record]:
    """Each record from `start` on, with its first line, counted from there, and its bytes."""
    stream = io.BytesIO(data)
    stream.seek(start)
    lines = map(bytes.decode, islice(stream, most_lines))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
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
    sample = b"".join(islice(io.BytesIO(data), 2 * HEAD_ROWS))
    held, agreeing = {}, {}
    for separator in "\t;,| ":
        if separator != "\t" and separator.encode() not in sample:
            continue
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


@dataclass(frozen=True, slots=True)
class Layout:
    """Refuses rows of another width, which pandas would pad or cut, misplacing their values."""

    request: Request
    separator: str
    width: int

    def blocks(self, data: bytes, start: int, line: int) -> Iterator[tuple[slice, Indices]]:
        """Checked runs of whole records from `start` on, which is at `line`.

        Each comes with the line of each of its records, and then the line after the last.
        """
        while start < len(data):
            end = data.find(b"\n", start + BLOCK_BYTES) + 1 or len(data)
            if (count := self._count_lines(data[start:end], line)) is None:
                end, bounds = self._scan(data, start, end, line)
            else:
                bounds = np.arange(line, line + count + 1)
            yield slice(start, end), bounds
            start, line = end, int(bounds[-1])

    def _count_lines(self, block: bytes, line: int) -> int | None:
        """Check `block`, which starts at `line`, quickly. None if a record may span lines."""
        others = bytes(set(range(256)) - set(b'"\n' + self.separator.encode()))
        skeleton = block.translate(None, others)
        if b'"' in skeleton:
            skeleton = _QUOTED.sub(b"", skeleton.replace(b'""', b""))
            if b'"' in skeleton:
                return None
        count = len(skeleton) // self.width
        if skeleton == (self.separator.encode() * (self.width - 1) + b"\n") * count:
            return count
        widths, starts = np.diff(_line_starts(skeleton)), _line_starts(block)
        for index in np.flatnonzero((widths != self.width) & (np.diff(starts) > 1)).tolist():
            record = next(records(block[starts[index] : starts[index + 1]], self.separator))
            self._check(record.cells, line + index)
        return len(widths)

    def _scan(self, data: bytes, start: int, end: int, line: int) -> tuple[int, Indices]:
        """Check record by record, up to the first that reaches `end`."""
        lines = []
        for record in records(data, self.separator, start):
            lines.append(line + record.line - 1)
            if data.find(b"\n", record.start) + 1 < record.end or record.end == len(data):
                text = data[record.start : record.end]
                check_quotes(text, self.separator, lines[-1], self.request)
            self._check(record.cells, lines[-1])
            if record.end >= end:
                break
        return record.end, np.array([*lines, line + data.count(b"\n", start, record.end)])

    def _check(self, cells: list[str], line: int) -> None:
        if len(cells) != self.width and not is_blank(cells):
            found = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
            raise self.request.refuse(
                f"this row has {found} where the table has {self.width}",
                "Give every row one cell per column, put quotes around cells that hold the "
                "separator (a decimal comma, say), and delete notes under the table.",
                line,
            )


def check_quotes(record: bytes, separator: str, line: int, request: Request) -> None:
    """Refuse a record in which a stray quotation mark has swallowed the lines after it."""
    text = re.sub(f'" +(?=[{re.escape(separator)}\n])', '"', record.decode())
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        swallowed = True
    else:
        # Two ditto marks make a well-formed cell of the rows between them.
        counts = [part.count(separator) + 1 for part in text.split("\n")[:-1]]
        swallowed = len(counts) > 1 and len(cells) > 1 and set(counts) == {len(cells)}
    if swallowed:
        raise request.refuse(
            "a quotation mark in this row seems not to be closed where its cell ends",
            "Close the quotation mark or remove it. If the cell really spans lines, join them.",
            line,
        )


def _line_starts(data: bytes) -> Indices:
    return np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)
