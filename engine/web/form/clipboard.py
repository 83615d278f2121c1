"""Copied text as rows of cells: a header, if there is one, and a row for each group."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass

from ... import limits
from ...data.table.headings import heading_role
from ...data.table.numbers import is_number
from ...errors import refuse

# Two things in one cell, as in 0.36 (1.08), 0.36 ± 1.08 and the heading M (SD).
_PAIR = re.compile(r"(.+?) ?(?:\((.+)\)|(?:±|\+/-) ?(.+))")
_SPREAD = re.compile(r"s\.?[de]\.?m?", re.IGNORECASE)
# The letters and stars that mark which means differ, as in 0.36a (1.08) and 0.36 (1.08)**.
_SIGNS = r"[a-fᵃᵇᶜᵈₐ*†‡]{1,3}(?:,[a-f])*(?![^\s(±,;])"
_DECIMAL_OR_SPREAD = r"(?<=\S)\s+[-−–]?\d*[.,]\d+|\([\d.,]+\)"
_MARKED = re.compile(rf"(?:({_DECIMAL_OR_SPREAD})|(?<=\s)(\d+)(?=[^\s\d]+ ?\(\d)) ?{_SIGNS}")
_NOTE = re.compile(r"\s*(notes?[.:]|[*†]+ ?p\b)", re.IGNORECASE)
_LABELLED = re.compile(r"\b(m|mean|sd|se|n)\s*=\s*([-−–]?\d*[.,]?\d+)", re.IGNORECASE)
_SIZE_IN_NAME = re.compile(r"(.+?),? ?\(n ?= ?(\d+)\)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Copied:
    # Of equal length.
    lines: list[list[str]]
    # The columns that held a second number, as in M (SD), which now follows each.
    paired: list[int]
    # What was left out.
    notes: list[str]


def read_copied(text: str) -> Copied:
    typed = [_MARKED.sub(r"\1\2", line) for line in text.splitlines()]
    end = next((at for at, line in enumerate(typed) if at and _NOTE.match(line)), len(typed))
    notes = ["The note is left out."] if typed[end:] else []
    lines = _lines(typed[:end])
    filled = [index for index, line in enumerate(lines) if any(line)]
    if not filled:
        raise refuse("the copied cells are empty")
    # An empty cell within one column keeps its place, or the others would change groups.
    lines = lines[filled[0] : filled[-1] + 1]
    if rows := [at for at, line in enumerate(lines) if any(map(_is_value, line[1:]))]:
        above, body = lines[: rows[0]], lines[rows[0] : rows[-1] + 1]
        below = lines[rows[-1] + 1 :]
        body += [line for line in below if any(line[1:])]
        above = [line for line in above if any(line)]
        lines = _with_sizes(_by_group(above, body))
        unused = [*above, *(line for line in below if not any(line[1:]))]
        notes += [f"The line '{' '.join(x).strip()}' is left out." for x in unused if any(x)]
    if len(lines) > limits.GROUPS + 1:
        hint = "For a row per participant, choose a data file instead."
        raise refuse(f"these are more than {limits.GROUPS} groups", hint)
    width = max(at + 1 for line in lines for at, cell in enumerate(line) if cell)
    columns = zip(*(_padded(line, width) for line in lines), strict=True)
    split: list[list[str]] = []
    paired = []
    for parts in map(_unpaired, columns):
        paired += [len(split)] if len(parts) > 1 else []
        split += parts
    return Copied([list(line) for line in zip(*split, strict=True)], paired, notes)


def _by_group(above: list[list[str]], body: list[list[str]]) -> list[list[str]]:
    """The table with a row for each group. The lines of `above` that it uses are taken off."""
    if above and sum(_is_heading(line[0]) for line in body) > 1:
        # A column for each group, and a row each for n, M and SD.
        rows = [_padded(line, max(map(len, body))) for line in body]
        names = ["", *_names(above.pop(), len(rows[0]) - 1)]
        return [list(line) for line in zip(names, *rows, strict=True)]
    header = above.pop() if above and any(map(_is_heading, above[-1][1:])) else []
    width = max(at for line in body for at, cell in enumerate(line) if cell)
    headings = _padded(header, width + 1)[1:]
    if not header and all(_halves(cell) for line in body for cell in line[1 : width + 1]):
        headings = ["M (SD)"] * width
    # Such as M, SD, M, SD: the line above names a group for each repeat.
    repeats = headings.count(headings[0]) if headings[0] else 1
    block = headings[: width // repeats]
    if repeats > 1 and above and headings == block * repeats:
        names, lines = _names(above.pop(), repeats), [["", *block]]
        for line in body:
            cells = _padded(line, width + 1)[1:]
            for at, name in enumerate(names):
                own = cells[at * len(block) : (at + 1) * len(block)]
                lines.append([f"{line[0]} {name}" if len(body) > 1 else name, *own])
        return lines
    if not header and above and any(above[-1][1:]):
        header = above.pop()
    return [header, *body] if header else body


def _names(line: list[str], count: int) -> list[str]:
    """The groups that head `count` columns. The first column may have a heading too."""
    names = [cell for cell in line if cell]
    if len(names) == 1:
        names = re.findall(r"\S+(?: ?\([^)]*\))?", names[0])
    if len(names) - count not in (0, 1):
        raise refuse("the groups' names do not fit the columns", "Type the groups in instead.")
    return names[-count:]


def _with_sizes(lines: list[list[str]]) -> list[list[str]]:
    """Names such as Control (n = 28) as two columns."""
    has_header = not any(map(_is_value, lines[0]))
    sized = [_SIZE_IN_NAME.fullmatch(line[0]) for line in lines[has_header:]]
    if not all(sized):
        return lines
    starts = [["", "n"]] * has_header + [[match[1], match[2]] for match in sized if match]
    return [start + line[1:] for start, line in zip(starts, lines, strict=True)]


def _padded(line: list[str], width: int) -> list[str]:
    return (line + [""] * width)[:width]


def _is_value(cell: str) -> bool:
    return all(map(is_number, _halves(cell) or [cell]))


def _lines(typed: list[str]) -> list[list[str]]:
    if labelled := _labelled(typed):
        return labelled
    if any("\t" in line for line in typed):
        try:
            return _tidied(csv.reader(typed, delimiter="\t"))
        except csv.Error:
            raise refuse("this cannot be read as a table") from None
    # A comma that no space follows may be a decimal mark, so it is tried last.
    for separator in (";", ", ", ","):
        lines = _tidied(line.rstrip(",; ").split(separator) for line in typed)
        for first, *others in lines:
            is_long = len(others) > 1 or (others and not is_number(first) and separator != ",")
            if is_long and all(map(_is_value, others)):
                return lines
    return _at_spaces(typed)


def _tidied(lines: Iterable[list[str]]) -> list[list[str]]:
    return [[" ".join(cell.split()) for cell in line] for line in lines]


def _labelled(typed: list[str]) -> list[list[str]]:
    """Lines such as "control: M = 7.30, SD = 0.95" as a table, if all are alike."""
    lines = [line for line in typed if line.strip()]
    labels = {tuple(label for label, _ in _LABELLED.findall(line)) for line in lines}
    if len(labels) != 1 or len(header := list(labels.pop())) < 2:
        return []
    names = [_LABELLED.split(line)[0].strip(" \t(:,") for line in lines]
    rows = [[number for _, number in _LABELLED.findall(line)] for line in lines]
    if not all(names):
        return [header, *rows]
    return [["", *header], *([name, *row] for name, row in zip(names, rows, strict=True))]


def _at_spaces(lines: list[str]) -> list[list[str]]:
    """The numbers at the end of a line are its cells, and the words before them a name."""
    # A pair stays one word.
    rows = [re.sub(r"\s+(?=\()|\s*(±|\+/-|=)\s*", r"\1", line).split() for line in lines]
    counts = [_numbers_at_end(words) for words in rows]
    if not any(map(_is_row, rows)):
        return [[" ".join(line.split())] for line in lines]
    above = rows[: next(at for at, words in enumerate(rows) if _is_row(words))]
    headers = [words for words in above if sum(map(_is_heading, words)) > 1]
    # A name can end in a number, as in Group 1. Only headings tell that from a cell.
    most = max(counts)
    if headers:
        most = min(most, len(headers[-1]) - _name_length(headers[-1]))
    split = []
    for line, words, count in zip(lines, rows, counts, strict=True):
        if headers and words is headers[-1]:
            cut = _name_length(words)
        elif not _is_row(words):
            split.append([" ".join(line.split())])
            continue
        elif count < most:
            raise refuse("these lines do not all have as many numbers", "Type them in instead.")
        else:
            cut = len(words) - most
        split.append([re.sub(r"(?<=\S)\(", " (", " ".join(words[:cut])), *words[cut:]])
    has_names = any(row[0] for row in split if len(row) > 1)
    return split if has_names else [row[1:] or row for row in split]


def _numbers_at_end(words: list[str]) -> int:
    numeric = list(map(_is_value, reversed(words)))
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
