"""Questions about rows that would count one person several times."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Floats, Indices
from ...errors import Answer, InputError, Problem
from ...formatting import counted
from ...spec.sources import RawData
from ...text import letters
from ..steps.people import People, identify
from ..table.identifiers import counts_trials, is_identifier, may_be_identifier, may_be_shared
from ..table.table import Table

_EACH_ROW = Answer("Every row is another person", ("participant",), "none")
# Rows that follow others through this many ups and downs do not do so by chance.
_CHANGES = 15
# A column with a name such as 'part' has fewer values than this if it is not of people.
_FEWEST_PEOPLE = 5


def ask_about_repeats(
    table: Table, source: RawData, people: People, rows: Indices, values: Floats
) -> None:
    """Several of the analysed `rows`, whose measures are `values`, may be one person's."""
    if not source.participant and not source.frequencies:
        if not _ask_about_ids(table, source, rows):
            _ask_about_trials(table, source, rows)
        _ask_about_copies(table, rows, values, [_EACH_ROW])
    elif table.file_of_row is not None and source.identifiers:
        # An ID that is copied into another file would be taken for another person.
        person = people.of_row[rows]
        _ask_about_copies(table, rows, values, [], person)


def ids_in_several_files(table: Table, source: RawData, people: People, rows: Indices) -> int:
    """How many more people there are in these `rows` than there would be in a single file."""
    if table.file_of_row is None or not source.identifiers or "file" in source.identifiers:
        return 0
    in_one = identify(replace(table, file_of_row=None), source, source.identifiers)
    return people.size(rows) - in_one.size(rows)


def _ask_about_ids(table: Table, source: RawData, rows: Indices) -> bool:
    """Whether the file has IDs, none of which repeats."""
    has_ids = has_people = False
    for name in sorted(filter(may_be_identifier, table.columns), key=may_be_shared):
        named = name in (*source.group, source.site, source.outcome)
        if named or (has_people and may_be_shared(name)):
            continue
        person = identify(table, source, [name]).of_row[rows]
        counts = np.bincount(person[person >= 0], minlength=1)
        counts = counts[counts > 0]
        if is_identifier(name):
            has_ids |= bool(len(counts))
            # A bare 'id' may only number the rows.
            has_people |= bool(len(counts)) and letters(name) != "id"
        elif len(counts) < _FEWEST_PEOPLE or counts.min() < 2 or counts.max() > 2 * counts.min():
            continue
        if (counts > 1).any():
            shared = counted(len(counts), "value")
            message = f"{counted(int(counts.sum()), 'row')} share {shared} of '{name}'"
            if set(counts) == {2}:
                message = f"every value of '{name}' is there twice"
            hint = "Trials or a repeated export would be counted as so many people."
            label = "It identifies people: average the rows of each"
            answers = [Answer(label, ("participant",), name), _EACH_ROW]
            row = rows[np.argmax(pd.Series(person).duplicated() & (person >= 0))]
            raise InputError(table.problem(message, hint, int(row), table.columns[name], answers))
    return has_ids


def _ask_about_trials(table: Table, source: RawData, rows: Indices) -> None:
    for name in filter(counts_trials, table.columns):
        column = table.columns[name]
        named = name in (*source.group, source.site, source.outcome)
        if not named and column.is_numeric(rows) and len(np.unique(column.codes[rows])) > 3:
            per_file = [Answer("Each file is one person", ("participant",), "file")]
            answers = [*per_file, _EACH_ROW] if table.files else [_EACH_ROW]
            message = f"column '{name}' suggests a row per trial, not per person"
            hint = "Name the column that identifies people with 'participant'."
            raise InputError(Problem(message, hint, ("file",), answers=tuple(answers)))


def _ask_about_copies(
    table: Table,
    rows: Indices,
    values: Floats,
    answers: Sequence[Answer],
    person: Indices | None = None,
) -> None:
    """An export that was added to itself, or to a later one that holds its rows too."""
    for first, again in _echoes(np.nan_to_num(values)):
        codes = (column.codes[rows] for column in table.columns.values())
        copied = all(np.array_equal(column[first], column[again]) for column in codes)
        if copied and (person is None or person[again][0] != person[0]):
            message = "from here on, rows repeat earlier ones in every column that is used"
            hint = "If an export is there twice, delete the copy: its people would count twice."
            raise InputError(table.problem(message, hint, int(rows[again][0]), None, answers))


def _echoes(values: Floats) -> Iterator[tuple[slice, slice]]:
    """Rows that may be copies: of the first rows further down, or each of the one above it."""
    changes = np.flatnonzero(np.diff(values, axis=0).any(axis=1))[:_CHANGES]
    if len(changes) < _CHANGES:
        return
    length = changes[-1] + 2
    starts = np.arange(1, len(values) - length + 1)
    for step in (*changes, *(changes + 1)):
        starts = starts[(values[starts + step] == values[step]).all(axis=1)]
    # Invented data may go round the same few rows many times.
    if len(starts) in (1, 2) and starts[0] >= length:
        yield slice(length), slice(starts[0], starts[0] + length)
    if (changes % 2).all():
        yield slice(0, None, 2), slice(1, None, 2)
