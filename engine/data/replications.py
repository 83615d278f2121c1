"""`for_each`: a table with a replication in each row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import limits
from ..arrays import Indices
from ..errors import refuse
from ..notes import Note
from ..spec.document import Locate
from ..spec.patterns import is_pattern
from ..spec.sources import ForEach
from .questions.marks import ask_about_thousands
from .steps.selection import select
from .table.columns import Column
from .table.numbers import as_text, is_ambiguous, readings
from .table.table import Wanted


@dataclass(frozen=True, slots=True)
class ReplicationRow:
    """`number` counts the rows that are not empty, before filtering; `line` is in the file."""

    number: int
    line: int
    cells: dict[str, str]
    # The columns of `keep` and `by`, as labels.
    kept: dict[str, str]


@dataclass(frozen=True, slots=True)
class ReplicationTable:
    """The rows that `where` keeps, and how many it skips."""

    rows: tuple[ReplicationRow, ...]
    skipped: int
    sha256: str
    notes: tuple[Note, ...] = ()


def read_replications(source: ForEach, locate: Locate, columns: Sequence[str]) -> ReplicationTable:
    """The cells of `columns` and of the id, as text that a spec could hold.

    A problem with one of `columns` has the path ("column", its name).
    """
    if isinstance(source.file, list) or (isinstance(source.file, str) and is_pattern(source.file)):
        raise refuse("'for_each' takes one table", "Put all the rows in one file.", "file")
    wanted = [Wanted(name, ("column", name)) for name in columns]
    wanted += [Wanted(name, ("id",)) for name in source.id]
    if not wanted:
        hint = "Write $column in the spec wherever a row's cell belongs."
        raise refuse("the spec uses no column of this table", hint, "file")
    wanted += [Wanted(name, ("keep",)) for name in source.keep]
    wanted += [Wanted(name, ("by",)) for name in source.by]
    selection = select(source, locate, wanted)
    table, rows = selection.table, selection.rows
    if len(rows) > limits.REPLICATIONS:
        raise refuse(
            f"{table.file} gives {len(rows):,} replications; the most is {limits.REPLICATIONS:,}",
            "Keep fewer rows with 'where', or split the table.",
            "file",
        )
    for name in columns:
        ask_about_thousands(table, table.columns[name])
    texts = {name: _names(table.columns[name], rows) for name in source.id}
    texts |= {name: _texts(table.columns[name], rows) for name in columns}
    kept = {name: _names(table.columns[name], rows) for name in (*source.keep, *source.by)}
    numbers = np.cumsum(selection.filled)
    replications = tuple(
        ReplicationRow(
            int(numbers[row]),
            table.line(row),
            {name: cells[i] for name, cells in texts.items()},
            {name: cells[i] for name, cells in kept.items()},
        )
        for i, row in enumerate(rows)
    )
    skipped = sum(rule.rows for rule in selection.filtered)
    return ReplicationTable(replications, skipped, table.sha256, tuple(selection.notes))


def _names(column: Column, rows: Indices) -> list[str]:
    """The cells as labels. NA may be a word among words, but not among numbers."""
    numeric = column.is_numeric(rows)
    levels = (column.levels[code] for code in column.codes[rows])
    return ["" if x.declared_missing or (numeric and x.blank) else x.name for x in levels]


def _texts(column: Column, rows: Indices) -> list[str]:
    codes = column.codes[rows].tolist()
    unlabelled = (column.plain[c] and column.values[c] not in column.labels for c in codes)
    if column.labels and not any(unlabelled):
        return _names(column, rows)
    numeric = column.is_numeric(rows)
    texts = []
    for code in codes:
        plain, typed = column.plain[code], as_text(column.values[code])
        if plain is None:
            # Left as typed, a 1.234 that may mean 1234 would pass for a number.
            texts.append(readings(typed) if "." in typed and is_ambiguous(typed) else typed)
        else:
            texts.append(plain if numeric or column.levels[code].declared_missing else typed)
    return texts
