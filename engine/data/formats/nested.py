"""Cells that hold a JSON object, whose keys become columns such as response.Q0."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...text import name_key
from ..table.columns import FIRST_NESTED, Column, to_value
from ..table.header import find_columns, holders
from ..table.numbers import Mark, Value
from ..table.table import Request, Table


def unpacked(read: Callable[[Request], Table], request: Request) -> Table:
    """The table with the wanted columns that lie inside others or, if none is wanted, with all."""
    table = read(request)
    lacking = [x for x in request.wanted if x.name not in (*table.columns, *table.ranges)]
    if request.wanted and not lacking:
        return table
    outer = {key for wanted in lacking for key in holders(wanted.name)}
    named = {x for wanted in request.wanted for x in table.ranges.get(wanted.name, [wanted.name])}
    columns: dict[str, Column] = {}
    inner: dict[str, Column] = {}
    for name, column in table.columns.items():
        is_holder = name_key(name) in outer
        if name in named or not is_holder:
            columns[name] = column
        if is_holder or not request.wanted:
            for key, cells in _members(column).items():
                inner[key] = Column(key, FIRST_NESTED + len(inner), cells, Mark(".", sole=True))
    if not request.wanted:
        return replace(
            table, columns=columns | {k: x for k, x in inner.items() if k not in columns}
        )
    names, flat = list(inner), replace(request, nested=False)
    if not names:
        return table if request.partial else read(flat)
    positions, ranges = find_columns(names, replace(flat, wanted=lacking), None)
    columns |= {name: inner[names[at]] for name, at in positions.items()}
    return replace(table, columns=columns, ranges={**table.ranges, **ranges})


def _members(column: Column) -> dict[str, Any]:
    """The cells of each key that occurs in the column's objects."""
    if column.stores_numbers:
        return {}
    members: dict[str, list[Value]] = {}
    for code, value in enumerate(column.values):
        if isinstance(value, str) and value.lstrip().startswith("{"):
            with suppress(ValueError, RecursionError):
                for key, item in _flattened(column.name, json.loads(value)):
                    if key not in members:
                        members[key] = [""] * len(column.values)
                    members[key][code] = to_value(item)
    return {key: np.array(cells, dtype=object)[column.codes] for key, cells in members.items()}


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flattened(f"{name}.{key}", item)
    else:
        yield name, value
