"""Which rows are one person's, and how many people each row stands for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ... import limits
from ...arrays import Flags, Floats, Indices
from ...errors import Answer, InputError, Problem, refuse
from ...spec.sources import RawData
from ..table.columns import Column
from ..table.identifiers import is_identifier, is_placeholder, is_universal
from ..table.table import Table, Wanted


def people_columns(source: RawData) -> Iterator[Wanted]:
    # `file` needs no column: it is read if there is one, and files are told apart anyway.
    yield from (Wanted(name, ("participant",)) for name in source.identifiers if name != "file")
    if source.frequencies:
        yield Wanted(source.frequencies, ("weight",), numeric=True)


def find_people(table: Table, source: RawData, columns: Sequence[str]) -> Indices:
    """A number for each row's person, within its file and site; -1 for a row without an id."""
    parts = [_ids(table.columns[name]) for name in columns if name in table.columns]
    lacking = np.any([part < 0 for part in parts], axis=0)
    if not any(map(is_universal, columns)):
        parts += [table.columns[source.site].identities()] if source.site else []
        if table.file_of_row is not None and not _has_a_file_per_condition(table, source, parts):
            parts.append(table.file_of_row)
    return np.where(lacking, -1, _combined(parts or [np.zeros(len(table.lines), dtype=np.intp)]))


def _combined(parts: Sequence[Indices]) -> Indices:
    """A number for each combination of these codes, which start at -1."""
    whole = np.zeros(len(parts[0]), dtype=np.intp)
    for part in parts:
        whole = pd.factorize(whole * (part.max() + 2) + part + 1)[0]
    return whole


def _ids(column: Column) -> Indices:
    ids = column.identities()
    if column.stores_numbers:
        return ids
    return np.where(column.per_row(is_placeholder(x.name) for x in column.levels), -1, ids)


def _has_a_file_per_condition(table: Table, source: RawData, ids: Sequence[Indices]) -> bool:
    """Then an ID in two files is one person: nobody could meet two conditions otherwise."""
    if not source.within or not ids or table.file_of_row is None:
        return False
    conditions = [table.columns[name].identities() for name in source.within]
    rows = np.all([part >= 0 for part in (*ids, *conditions)], axis=0)
    counts = {
        len(np.unique(_combined([*ids, *others])[rows]))
        for others in (conditions, [table.file_of_row], [*conditions, table.file_of_row])
    }
    return len(counts) == 1


def ids_in_several_files(table: Table, source: RawData, person: Indices, rows: Indices) -> int:
    """How many more people there are in these `rows` than there would be in a single file."""
    if table.file_of_row is None or "file" in source.identifiers:
        return 0
    in_one = find_people(replace(table, file_of_row=None), source, source.identifiers)
    return len(np.unique(person[rows])) - len(np.unique(in_one[rows]))


def require_people(table: Table, source: RawData) -> None:
    if source.within and not source.identifiers:
        names = filter(is_identifier, table.columns)
        answers = tuple(Answer(f"It is '{name}'", ("participant",), name) for name in names)
        hint = "Name the column that identifies people with 'participant'."
        message = "'within' needs to know whose each row is"
        raise InputError(Problem(message, hint, ("within",), answers=answers))


def frequencies(table: Table, source: RawData, rows: Indices) -> Floats | None:
    """How many people each row of the table stands for, if the spec weights them."""
    if table.weighted_by and not source.weight:
        answers = (
            Answer("Each row stands for that many people", ("weight",), table.weighted_by),
            Answer("Each row is one person", ("weight",), "none"),
        )
        message = f"{table.file} was saved with its cases weighted by '{table.weighted_by}'"
        raise InputError(Problem(message, "Should that apply?", ("file",), answers=answers))
    if not source.frequencies:
        return None
    column = table.columns[source.frequencies]
    counts = column.numbers()[0]
    whole: Flags = (counts >= 0) & (counts == np.round(counts))
    for row in rows[~whole[rows]][:1].tolist():
        hint = "'weight' takes frequencies, not survey weights."
        raise InputError(table.bad_cell(row, column, "is not a whole number of people", hint))
    if counts[rows].sum() > limits.WEIGHTED_PEOPLE:
        message = f"the frequencies add up to more than {limits.WEIGHTED_PEOPLE:,} people"
        raise refuse(message, "Give each group's n, mean and SD instead.", "weight")
    return np.where(whole, counts, 0)


def per_person(values: Floats, cell: Indices, size: int, aggregate: str) -> Floats:
    """The mean or median of the values in each of `size` cells; NaN where there are none."""
    found = np.full(size, np.nan)
    if np.bincount(cell, minlength=1).max() <= 1:
        found[cell] = values
    else:
        averages = pd.Series(values).groupby(cell).agg(aggregate)
        found[averages.index] = averages
    return found
