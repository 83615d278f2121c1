"""A look at a file's columns, for choosing among them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ... import limits
from .columns import Column
from .combinations import tally
from .files import read_file
from .table import Request

_ROWS = 5


@dataclass(frozen=True, slots=True)
class ColumnPreview:
    """`numeric` if most of its cells are numbers. `levels` is None if there are too many.

    `counts` are the rows that have each level.
    """

    name: str
    numeric: bool
    levels: tuple[str, ...] | None
    counts: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Preview:
    """`sheet` is the one described; only workbooks have sheets. `rows` are the first few."""

    sheets: tuple[str, ...]
    sheet: str | None
    columns: tuple[ColumnPreview, ...]
    rows: tuple[tuple[str, ...], ...]


def describe(path: Path, sheet: str | None, encoding: str | None = None, name: str = "") -> Preview:
    """The columns of `sheet` or, with None, of the sheet with most numbers.

    `name` is what messages call the file.
    """
    table = read_file(path, Request(name or path.name, sheet, (), encoding))
    columns = list(table.columns.values())
    rows = tuple(
        tuple(_printable(column.level(row).name) for column in columns)
        for row in range(min(_ROWS, len(table.lines)))
    )
    return Preview(table.sheets, table.sheet, tuple(map(describe_column, columns)), rows)


def describe_column(column: Column) -> ColumnPreview:
    name, rows = _printable(column.name), np.arange(len(column.cells))
    levels = column.partition(rows, ranked=bool(column.labels))
    numeric = bool(levels.names) and column.is_numeric(rows)
    if len(levels.names) > limits.GROUPS:
        return ColumnPreview(name, numeric, None, ())
    counts = tuple(tally(levels.of_row).tolist())
    return ColumnPreview(name, numeric, tuple(map(_printable, levels.names)), counts)


def _printable(text: str) -> str:
    """Bytes that are not in the encoding are asked about once their column is chosen."""
    return text.encode(errors="surrogateescape").decode(errors="replace")
