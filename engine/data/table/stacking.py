"""The tables of several files, one under the other. Columns match by name."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ...errors import InputError, refuse
from ...text import name_key
from .columns import Column, to_value
from .numbers import Mark, Value
from .table import Table


def stack(tables: Sequence[Table], name: str, cut_short: Collection[str] = ()) -> Table:
    """The files that are `cut_short` are blank in the columns that they lack."""
    complete = [table for table in tables if table.file not in cut_short]
    first = complete[0]
    tables = [_padded(table, first) if table.file in cut_short else table for table in tables]
    for table in complete:
        for span, members in table.ranges.items():
            if set(map(name_key, members)) != set(map(name_key, first.ranges[span])):
                hint = "List the columns, or give them the same order in every file."
                raise _differs(f"{span} stands for other columns", first, table, hint)
    by_key = [{name_key(key): column for key, column in t.columns.items()} for t in tables]
    columns = {}
    for key in first.columns:
        parts = [
            t.columns.get(key) or x.get(name_key(key)) for t, x in zip(tables, by_key, strict=True)
        ]
        # Only a column that the spec does not name can be absent from some files.
        if all(parts):
            columns[key] = _stacked([part for part in parts if part], tables)
    sizes = [len(table.lines) for table in tables]
    starts = dict(zip(np.cumsum([0, *sizes]).tolist()[:-1], tables, strict=True))
    earlier = np.cumsum([0, *(table.sessions for table in tables)])
    sessions = [
        np.full(len(x.lines), start) if x.session_of_row is None else start + x.session_of_row
        for x, start in zip(tables, earlier, strict=False)
    ]
    hashes = [table.hashes for table in tables if len(table.lines)]
    return Table(
        name,
        columns,
        first.ranges,
        np.concatenate([table.lines for table in tables]),
        {at + row: text for at, table in starts.items() for row, text in table.totals.items()},
        first.sheet if all(table.sheet == first.sheet for table in tables) else None,
        hidden=[at + row for at, table in starts.items() for row in table.hidden],
        weighted_by=next((table.weighted_by for table in tables if table.weighted_by), None),
        files=[table.file for table in tables],
        file_of_row=np.repeat(np.arange(len(tables)), sizes),
        sessions=int(earlier[-1]),
        session_of_row=np.concatenate(sessions),
        headers={at + row: x for at, table in starts.items() for row, x in table.headers.items()},
        hashes=None if any(x is None for x in hashes) else np.concatenate(hashes or [[]]),
    )


def _padded(table: Table, like: Table) -> Table:
    held = set(map(name_key, table.columns))
    blanks = {
        name: replace(
            x, cells=np.full(len(table.lines), np.nan if x.stores_numbers else "", x.cells.dtype)
        )
        for name, x in like.columns.items()
        if name_key(name) not in held
    }
    return replace(table, columns={**table.columns, **blanks})


def _stacked(parts: Sequence[Column], tables: Sequence[Table]) -> Column:
    labels: dict[Value, str] = {}
    missing = frozenset().union(*(part.declared_missing for part in parts))
    for part, table in zip(parts, tables, strict=True):
        agrees = all(
            name_key(labels.setdefault(code, label)) == name_key(label)
            for code, label in part.labels.items()
        )
        undeclared = missing - part.declared_missing
        if not agrees or (undeclared and not undeclared.isdisjoint(part.values)):
            hint = "Give it the same value labels and missing codes in every file."
            raise _differs(f"the codes of '{part.name}' mean other things", tables[0], table, hint)
    # Among text, a stored NaN becomes a blank.
    is_mixed = not all(part.stores_numbers for part in parts)
    cells = [
        np.array(list(map(to_value, x.cells)), object) if is_mixed and x.stores_numbers else x.cells
        for x in parts
    ]
    marks = {part.mark for part in parts}
    usual = {mark.usual for mark in marks} - {None}
    mark = marks.pop() if len(marks) == 1 else Mark(usual.pop() if len(usual) == 1 else None)
    return replace(
        parts[0], cells=np.concatenate(cells), mark=mark, labels=labels, declared_missing=missing
    )


def _differs(what: str, first: Table, other: Table, hint: str) -> InputError:
    message = f"{what} in {other.file} than in {first.file}"
    return refuse(message, hint, "file", discreet=f"{what} in one file than in another")
