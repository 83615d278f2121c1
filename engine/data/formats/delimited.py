"""CSV, TSV and space-separated text."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from ... import limits
from ...errors import InputError
from ...formatting import counted
from ...text import decode
from ..questions.totals import TAIL_ROWS, find_totals
from ..table.columns import Column
from ..table.header import HEAD_ROWS, Grid, find_columns, is_blank, read_header, under_one_header
from ..table.numbers import Mark, could_be_ticks, decimal_marks
from ..table.table import MOST_HASHED, Request, Table, hash_row
from .separators import find_separator

# The default limit is below what one cell of a jsPsych export can hold.
csv.field_size_limit(max(csv.field_size_limit(), limits.DATA_BYTES))

_NARROW = 30
_ROW_NAME = re.compile(r'"[0-9]+"[ \t]')


def read_delimited(raw: bytes, request: Request) -> Table:
    lines, separator = find_separator(_lines(raw, request), request)
    rows = _rows(lines, separator, request)
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise request.empty()
    grid = [cells for _, cells in head]
    header = read_header(grid, request.wanted)
    header_line, names, first = head[header.row][0], header.names, header.first
    body: Iterator[tuple[int, list[str]]] = chain(head[first:], rows)
    later: list[int] = []
    if head[first:] and _may_repeat(grid[header.row], lines[head[first][0] - 1 :]):
        body = under_one_header(body, grid, header, later)
    start = list(islice(body, HEAD_ROWS))
    sample = [cells for _, cells in start]
    if sample and len(sample[0]) == len(names) + 1 and _ROW_NAME.match(lines[start[0][0] - 1]):
        # R's write.table gives its row names no heading.
        names = ["", *names]
    positions, ranges = find_columns(names, request, header_line)
    width, places = _width(names, sample), list(positions.values())

    starts: list[int] = []
    kept: list[str] = []
    # With a single place, itemgetter would give the cell itself and not a tuple.
    pick = itemgetter(*places) if len(places) > 1 else lambda cells: [cells[at] for at in places]
    tail: deque[list[str]] = deque(maxlen=TAIL_ROWS)
    hashes: list[int] | None = [] if len(lines) <= MOST_HASHED else None
    for line, cells in chain(start, body):
        if len(cells) != width:
            raise _ragged(lines[line - 1], line, len(cells), width, separator, request)
        tail.append(cells)
        starts.append(line)
        kept += pick(cells)
        if hashes is not None:
            hashes.append(hash_row(cells))
    numeric = [name for w in request.wanted if w.numeric for name in ranges.get(w.name, [w.name])]
    mark = request.mark or _mark(
        sample, [positions[x] for x in numeric if x in positions], separator
    )
    columns = {
        name: Column(names[at].strip(), at, np.array(kept[i :: len(places)], dtype=object), mark)
        for i, (name, at) in enumerate(positions.items())
    }
    totals = find_totals(sample, dict(enumerate(tail, len(starts) - len(tail))))
    table = Table(request.file, columns, ranges, np.array(starts, dtype=np.intp), totals)
    return replace(table, hashes=np.array(hashes) if hashes else None).joined_at(later)


def _may_repeat(names: Sequence[str], lines: list[str]) -> bool:
    """Whether two of the names occur again. In a narrow file, that saves a look at each row."""
    if not 1 < len(names) <= _NARROW:
        return True
    text = "\n".join(lines)
    words = [name.strip().partition('"')[0] for name in names if name.strip()]
    # A single character is sought many times faster, and most letters occur in no cell.
    return sum(all(letter in text for letter in word) and word in text for word in words) > 1


def _ragged(
    text: str, line: int, cells: int, width: int, separator: str, request: Request
) -> InputError:
    try:
        if not text.count('"') % 2:
            next(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return request.refuse(
            "a quoted cell in this row holds quotation marks that are not doubled",
            'Write each as "", or remove them. Some versions of PsychoPy save text so.',
            line,
        )
    message = f"this row has {counted(cells, 'cell')} where the table has {width}"
    return request.refuse(
        message if cells else "this row does not have as many cells as the header above it",
        "Give every row one cell per column, put quotes around cells that hold the "
        "separator (a decimal comma, say), and delete notes under the table.",
        line,
    )


def _lines(raw: bytes, request: Request) -> list[str]:
    # Each of several joined files may have its byte-order mark.
    text = decode(raw, request.encoding).replace("\ufeff", "")
    if text.startswith("*** Header Start ***"):
        raise request.refuse(
            "this is E-Prime's log of a session, not a table",
            "Merge the .edat files in E-Merge, and export them as text in E-DataAid.",
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (position := text.find("\0")) >= 0:
        raise request.refuse(
            "this file is not plain text: it holds a zero byte",
            "Save it as CSV UTF-8, or as an Excel, SPSS or Stata file.",
            text.count("\n", 0, position) + 1,
        )
    # Gorilla ends each export so.
    if "END OF FILE" in text:
        text = re.sub(r'(?m)^"?END OF FILE[",;\t ]*$', "", text)
    return text.rstrip("\n\x1a").split("\n")


def _rows(lines: list[str], separator: str, request: Request) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank: the line on which it starts, and its cells."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start, last = 0, len(lines)
    for cells in reader:
        end = reader.line_num
        if end > start + 1 or (end == last and lines[-1].count('"') % 2):
            cells = _quoted_row(lines[start:end], separator, start + 1, request)
        if cells and (cells[0].strip() or not is_blank(cells)):
            yield start + 1, cells
        start = end


def _quoted_row(lines: Sequence[str], separator: str, line: int, request: Request) -> list[str]:
    """The cells with their line breaks, unless a stray quotation mark has swallowed the lines."""
    text = re.sub(f'" +(?=[{re.escape(separator)}\n])', '"', "\n".join([*lines, ""]))
    with suppress(csv.Error):
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
        # Two ditto marks make a well-formed cell of the rows between them.
        widths = {part.count(separator) + 1 for part in lines}
        if len(lines) == 1 or len(cells) == 1 or widths != {len(cells)}:
            return cells
    raise request.refuse(
        "a quotation mark in this row seems not to be closed where its cell ends",
        "Close the quotation mark or remove it. If the cell really spans lines, join them.",
        line,
    )


def _width(names: Sequence[str], sample: Grid) -> int:
    """Cells per row: as in the header, but for separators that trail it or every row alike."""
    widths = Counter(map(len, sample or [names]))
    width = widths.most_common(1)[0][0]
    surplus = [*names[width:], *(cell for row in sample for cell in row[len(names) :])]
    if len(names) in widths or not is_blank(surplus):
        return len(names)
    return width


def _mark(sample: Grid, numeric: Collection[int], separator: str) -> Mark:
    """The file's decimal mark, as far as its first rows show it."""
    sample = [row for row in sample if len(row) > max(numeric, default=0)]
    used = [row[at] for row in sample for at in numeric]
    cells = [cell for row in sample for cell in row]
    if separator == ";":
        marks = decimal_marks(used) or decimal_marks(cells)
        return Mark(marks.pop() if len(marks) == 1 else None)
    counts = Counter(mark for cell in cells if len(cell) < 40 for mark in decimal_marks([cell]))
    outnumbered = counts["."] and (separator == "," or counts["."] >= counts[","])
    if not counts[","] or outnumbered or could_be_ticks(cells):
        return Mark(".", sole=True)
    return Mark("." if decimal_marks(used) == {"."} else ",")
