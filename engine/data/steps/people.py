"""Whose each row is. It is settled once, before any rule, and every later step goes by it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ... import limits
from ...arrays import Flags, Floats, Indices
from ...errors import Answer, InputError, Problem, refuse
from ...spec.sources import DataRules
from ..table.columns import Column
from ..table.combinations import combined, distinct_in, tally
from ..table.headings import is_identifier, is_placeholder, is_universal
from ..table.table import Table, Wanted


@dataclass(frozen=True, slots=True)
class People:
    """`of_row` numbers the people from 0, and is -1 in a row that is nobody's.

    Unless they are `identified`, each row is another person, or as many as `counts` says.
    """

    of_row: Indices
    identified: bool = False
    counts: Floats | None = None
    # Those who began a file or session, and left before any row could name them.
    nameless: int = 0

    def size(self, rows: Indices | Flags) -> int:
        """How many people these rows belong to."""
        if self.counts is not None:
            return int(self.counts[rows].sum())
        person = self.of_row[rows]
        return int(np.count_nonzero(tally(person))) if self.identified else len(person)

    def rows_of(self, rows: Indices, among: Indices) -> int:
        """How many of `among` belong to the people who have these `rows`."""
        if not self.identified or len(rows) == len(among):
            return len(rows)
        has_rows = np.bincount(self.of_row[rows] + 1, minlength=self.of_row.max() + 2) > 0
        return int(np.count_nonzero(has_rows[self.of_row[among] + 1]))

    def with_their_others(self, rows: Flags) -> Flags:
        """These rows, and all the others of the same people."""
        # The last entry is for rows that are nobody's.
        marked = np.zeros(self.of_row.max() + 2, dtype=bool)
        marked[self.of_row[rows]] = True
        marked[-1] = False
        return np.asarray(rows | marked[self.of_row])

    def each_once(self, values: Floats, rows: Indices, repeated: bool = True) -> Indices:
        """The `rows` that have a value. One that describes people counts once for each of them.

        A row that stands for several people is `repeated`.
        """
        rows = rows[~np.isnan(values[rows])]
        if self.counts is not None and repeated:
            return rows.repeat(self.counts[rows].astype(np.intp))
        if self.identified and self.describes_people(values[rows], rows):
            return rows[np.unique(self.of_row[rows], return_index=True)[1]]
        return rows

    def describes_people(self, values: Floats, rows: Indices) -> bool:
        """Whether each person has one value, where `values` are those of the `rows`."""
        person = self.of_row[rows] + 1
        one = np.zeros(person.max(initial=0) + 1)
        one[person] = values
        return bool((one[person] == values).all())

    def moments(
        self, values: Floats, rows: Flags, cell: Indices | None = None
    ) -> tuple[Floats, Floats]:
        """For each row, the mean and SD of those `rows` that are in its `cell`."""
        cell = np.zeros(len(values), dtype=np.intp) if cell is None else cell
        weights = np.bincount(self.each_once(values, np.flatnonzero(rows)), minlength=len(rows))
        values = np.where(weights > 0, values, 0)
        with np.errstate(all="ignore"):
            n = np.bincount(cell, weights)
            mean = (np.bincount(cell, weights * values) / n)[cell]
            squares = np.bincount(cell, weights * (values - mean) ** 2)
            sd = np.sqrt(squares / (n - 1))[cell]
        # What is left of a constant is rounding error.
        return mean, np.where(sd > 1e-12 * np.abs(mean), sd, 0)


def people_columns(source: DataRules) -> Iterator[Wanted]:
    # `file` needs no column: it is read if there is one, and files are told apart anyway.
    yield from (Wanted(name, ("participant",)) for name in source.identifiers if name != "file")
    if source.frequencies:
        yield Wanted(source.frequencies, ("weight",), numeric=True)


def identify(table: Table, source: DataRules, columns: Sequence[str]) -> People:
    """The people that these `columns` name. An ID holds within one file and site."""
    if not columns:
        return People(np.arange(len(table.lines)), counts=_counts(table, source))
    named = [x for x in columns if x in table.columns and (x != "file" or _names_people(table))]
    parts = [_for_whole_session(_ids(table.columns[name]), table.session_of_row) for name in named]
    if table.headers:
        parts = [_for_whole_session(ids, table.part_of_row) for ids in parts]
    lacking = np.any([part < 0 for part in parts], axis=0)
    parts = parts or [np.zeros(len(table.lines), dtype=np.intp)]
    if not any(map(is_universal, columns)):
        if table.file_of_row is not None and (
            len(named) < len(columns) or not has_a_file_per_condition(table, source)
        ):
            parts.append(table.file_of_row)
        if source.site:
            sites = table.columns[source.site].identities()
            parts.append(_for_whole_session(sites, combined(parts)))
    return People(np.where(lacking, -1, combined(parts)), identified=True)


def with_nameless(table: Table, people: People, filled: Flags) -> People:
    """The same people, with a count of the sessions in which no row has an ID."""
    if table.session_of_row is None or not people.identified:
        return people
    named = pd.unique(table.session_of_row[filled & (people.of_row >= 0)])
    return replace(people, nameless=table.sessions - len(named))


def has_a_file_per_condition(table: Table, source: DataRules) -> bool:
    """Whether most people meet only one of the `within` conditions in a file.

    Then an ID in two files is one person, since nobody could meet two conditions otherwise.
    """
    if not source.within or table.file_of_row is None:
        return False
    ids = [table.columns[x].identities() for x in source.identifiers if x in table.columns]
    conditions = [table.columns[name].identities() for name in source.within]
    condition = np.where(np.min(conditions, axis=0) < 0, -1, combined(conditions))
    met = distinct_in(combined([*ids, table.file_of_row]), condition)
    return bool(ids and 2 * np.count_nonzero(met == 1) > np.count_nonzero(met))


def _names_people(table: Table) -> bool:
    """Whether a column called file names people's data files, and not stimuli."""
    if table.file_of_row is None:
        return True
    names = table.columns["file"].identities()
    is_in_one_file = (distinct_in(names, table.file_of_row) <= 1).all()
    return bool(is_in_one_file and 2 * (names.max() + 1) <= np.count_nonzero(names >= 0))


def _ids(column: Column) -> Indices:
    ids = column.identities()
    if column.stores_numbers:
        return ids
    return np.where(column.per_row(is_placeholder(x.name) for x in column.levels), -1, ids)


def _for_whole_session(codes: Indices, session: Indices | None) -> Indices:
    """Copy each session's code to its blank rows, unless some session has two codes."""
    if session is None or codes.min(initial=0) >= 0 or distinct_in(session, codes).max() > 1:
        return codes
    own = np.full(session.max() + 1, -1)
    np.maximum.at(own, session, codes)
    return np.asarray(own[session])


def require_people(table: Table, source: DataRules) -> None:
    if (key := source.needs_participants) and not source.identifiers:
        names = [*filter(is_identifier, table.columns), *(["file"] if table.files else [])]
        answers = tuple(Answer(f"It is '{name}'", ("participant",), name) for name in names)
        hint = "Name the column that identifies people with 'participant'."
        message = f"'{key[-1]}' needs to know whose each row is"
        raise InputError(Problem(message, hint, key, answers=answers))


def _counts(table: Table, source: DataRules) -> Floats | None:
    """How many people each row stands for; 0 where that is no whole number."""
    if not source.frequencies:
        return None
    counts = table.columns[source.frequencies].numbers()[0]
    counts = np.where((counts >= 0) & (counts == np.round(counts)), counts, 0)
    if counts.sum() > limits.WEIGHTED_PEOPLE:
        message = f"the frequencies add up to more than {limits.WEIGHTED_PEOPLE:,} people"
        raise refuse(message, "Give each group's n, mean and SD instead.", "weight")
    return counts


def require_frequencies(table: Table, source: DataRules, people: People, rows: Indices) -> None:
    if table.weighted_by and not source.weight:
        answers = (
            Answer("Each row stands for that many people", ("weight",), table.weighted_by),
            Answer("Each row is one person", ("weight",), "none"),
        )
        message = f"{table.file} was saved with its cases weighted by '{table.weighted_by}'"
        raise InputError(Problem(message, "Should that apply?", ("file",), answers=answers))
    if not source.frequencies or people.counts is None:
        return
    column = table.columns[source.frequencies]
    if len(bad := rows[column.numbers()[0][rows] != people.counts[rows]]):
        hint = "'weight' takes frequencies, not survey weights."
        raise InputError(table.bad_cell(bad[0], column, "is not a whole number of people", hint))
