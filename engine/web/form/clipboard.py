"""Copied text as rows of cells: split at tabs or, as from a PDF, at spaces."""

import csv
import io
import re
from dataclasses import dataclass

from ... import limits
from ...data.table.headings import heading_role
from ...data.table.numbers import is_number
from ...errors import refuse

# Two things in one cell, as in 0.36 (1.08), 0.36 ± 1.08 and the heading M (SD).
_PAIR = re.compile(r"(.+?) ?(?:\((.+)\)|(?:±|\+/-) ?(.+))")
_SPREAD = re.compile(r"s\.?[de]\.?m?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Copied:
    # Of equal length.
    lines: list[list[str]]
    # The columns that held a second number, as in M (SD), which now follows each.
    paired: list[int]
    # What was left out.
    notes: list[str]


def read_copied(text: str) -> Copied:
    lines, notes = _lines(text), []
    filled = [index for index, line in enumerate(lines) if any(line)]
    if not filled:
        raise refuse("the copied cells are empty")
    # An empty cell within one column keeps its place, or the others would change groups.
    lines = lines[filled[0] : filled[-1] + 1]
    if any(sum(map(bool, line)) > 1 for line in lines):
        for end in (0, -1):
            while not any(lines[end][1:]) and not is_number(lines[end][0] if lines[end] else ""):
                notes += [f"The line '{words}' is left out." for words in lines.pop(end) if words]
    if len(lines) > limits.GROUPS + 1:
        hint = "For a row per participant, choose a data file instead."
        raise refuse(f"these are more than {limits.GROUPS} groups", hint)
    width = max(at + 1 for line in lines for at, cell in enumerate(line) if cell)
    columns = zip(*((line + [""] * width)[:width] for line in lines), strict=True)
    split: list[list[str]] = []
    paired = []
    for parts in map(_unpaired, columns):
        paired += [len(split)] if len(parts) > 1 else []
        split += parts
    return Copied([list(line) for line in zip(*split, strict=True)], paired, notes)


def _lines(text: str) -> list[list[str]]:
    if "\t" not in text:
        return _at_spaces(text.splitlines())
    try:
        read = list(csv.reader(io.StringIO(text, newline=None), delimiter="\t"))
    except csv.Error:
        raise refuse("this cannot be read as a table") from None
    return [[" ".join(cell.split()) for cell in line] for line in read]


def _at_spaces(lines: list[str]) -> list[list[str]]:
    """The numbers at the end of a line are its cells, and the words before them a name."""
    # A pair stays one word.
    rows = [re.sub(r"\s+(?=\()|\s*(±|\+/-)\s*", r"\1", line).split() for line in lines]
    counts = [_numbers_at_end(words) for words in rows]
    if not any(map(_is_row, rows)):
        return [[" ".join(line.split())] for line in lines]
    headers = [words for words in rows if sum(map(_is_heading, words)) > 1]
    # A name can end in a number, as in Group 1. Only headings tell that from a cell.
    most = max(counts)
    if headers:
        most = min(most, len(headers[-1]) - _name_length(headers[-1]))
    found = []
    for line, words, count in zip(lines, rows, counts, strict=True):
        if headers and words is headers[-1]:
            cut = _name_length(words)
        elif not _is_row(words):
            found.append([" ".join(line.split())])
            continue
        elif count < most:
            raise refuse("these lines do not all have as many numbers", "Type them in instead.")
        else:
            cut = len(words) - most
        found.append([re.sub(r"(?<=\S)\(", " (", " ".join(words[:cut])), *words[cut:]])
    has_names = any(row[0] for row in found if len(row) > 1)
    return found if has_names else [row[1:] or row for row in found]


def _numbers_at_end(words: list[str]) -> int:
    numeric = [all(map(is_number, _halves(word) or [word])) for word in reversed(words)]
    return [*numeric, False].index(False)


def _is_row(words: list[str]) -> bool:
    count = _numbers_at_end(words)
    return count > 1 or (count == 1 and bool(_halves(words[-1])))


def _halves(cell: str) -> list[str]:
    pair = _PAIR.fullmatch(cell)
    return [pair[1], pair[2] or pair[3]] if pair else []


def _is_heading(word: str) -> bool:
    word = (_halves(word) or [word])[0]
    return heading_role(word) not in (None, "group") or bool(_SPREAD.fullmatch(word))


def _name_length(header: list[str]) -> int:
    return next(at for at, word in enumerate(header) if _is_heading(word))


def _unpaired(column: tuple[str, ...]) -> list[list[str]]:
    """Two columns for one whose cells are like M (SD), and otherwise the one."""
    halves = [_halves(cell) or [cell, ""] for cell in column]
    if any(all(map(is_number, pair)) for pair in halves):
        return [list(half) for half in zip(*halves, strict=True)]
    return [list(column)]
