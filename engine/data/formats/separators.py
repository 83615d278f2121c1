"""What separates the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from ..table.header import HEAD_ROWS, count_held, find_header, is_blank
from ..table.table import Request

_DECLARED = re.compile(r'"?sep=([,;|\t ])"?[,;\t ]*', re.IGNORECASE)


def find_separator(lines: list[str], request: Request) -> tuple[list[str], str]:
    """The separator, and the lines made ready to be split at it, each in its place."""
    if declared := _DECLARED.fullmatch(lines[0]):
        lines, separator = ["", *lines[1:]], declared[1]
    else:
        separator = _likeliest(lines[: 2 * HEAD_ROWS], request)
    return _tidied(lines, separator), separator


def _likeliest(sample: list[str], request: Request) -> str:
    held, agreeing = {}, {}
    for separator in "\t;,| ":
        rows = csv.reader(_tidied(sample, separator), delimiter=separator, skipinitialspace=True)
        grid: Sequence[list[str]] = [row for row in rows if not is_blank(row)] or [[""]]
        index = find_header(grid, request.wanted)
        widths = Counter(len(row) for row in grid[index + 1 :] if len(row) > 1)
        splits = len(grid[index]) > 1
        # A file with one column counts as tab-separated, which leaves its decimal commas alone.
        if splits or separator == "\t":
            held[separator] = count_held(grid[index], request.wanted)
            agreeing[separator] = splits * (max(widths.values(), default=0) + 0.5)
            agreeing[separator] += splits and len(grid[index]) in widths
    # Spaces also occur inside names, so they must explain the rows better than anything else.
    if " " in held and agreeing[" "] <= max(0.5, *(n for s, n in agreeing.items() if s != " ")):
        del held[" "]
    return max(held, key=lambda separator: (held[separator], agreeing[separator]))


def _tidied(lines: list[str], separator: str) -> list[str]:
    return [" ".join(line.split()) for line in lines] if separator == " " else lines
