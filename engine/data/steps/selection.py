"""The rows of a table that a spec uses, and an account of the others."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Flags, Indices
from ...errors import InputError, refuse
from ...formatting import counted
from ...notes import Note
from ...spec.document import Locate
from ...spec.sources import DataRules, ForEach, RawData, SummaryTable
from ...text import level_key, name_key
from ..cells import Filter
from ..questions.marks import ask_about_numbers
from ..questions.misreadings import ask_about_descriptions, sheet_errors
from ..questions.totals import totals_row
from ..table.columns import Column, Fault
from ..table.files import read_source
from ..table.identifiers import tells_of_people
from ..table.numbers import Mark
from ..table.table import Request, Table, Wanted
from .filters import Sieve, filter_columns, listed_values
from .recoding import recoded
from .scoring import ItemScores, item_columns, scored


@dataclass(frozen=True, slots=True)
class Selection:
    """`filled` marks the rows that are not empty; `rows` are those that the rules keep."""

    table: Table
    filled: Flags
    rows: Indices
    # Each rule in words, with the rows that are left after it.
    steps: Sequence[tuple[str, Flags]]
    scales: Sequence[ItemScores]
    # Keys of the names that the spec spells out, which are never taken for "missing" or "total".
    named: frozenset[str]
    notes: list[Note]
    # The columns whose values are people.
    personal: tuple[str, ...]

    @property
    def filtered(self) -> tuple[Filter, ...]:
        left = pairwise([self.filled, *(kept for _, kept in self.steps)])
        return tuple(
            Filter(rule, int(before.sum() - after.sum()))
            for (rule, _), (before, after) in zip(self.steps, left, strict=True)
        )


def select(
    source: RawData | SummaryTable | ForEach,
    locate: Locate,
    wanted: Sequence[Wanted],
    names: Collection[str] = (),
) -> Selection:
    """Read the `wanted` columns, recode, score and filter. `names` are levels the spec knows.

    With nothing `wanted`, a row counts if any of its cells is filled.
    """
    rules, whole_rows = source if isinstance(source, RawData) else DataRules(), not wanted
    wanted = [*wanted, *filter_columns(source)]
    scores = {name_key(name) for name in rules.scores}
    in_file = [column for column in wanted if name_key(column.name) not in scores]
    in_file += item_columns(rules)
    in_file += [Wanted(name, ("recode", name), several=True) for name in rules.recode]
    mark = source.decimal and Mark("." if source.decimal == "point" else ",", True, True)

    def also(name: str) -> bool:
        is_about_people = tells_of_people(name) or name == "file"
        return whole_rows or (isinstance(source, RawData) and is_about_people)

    request = Request("DataFrame", source.sheet, in_file, source.encoding, mark, also)
    as_read = read_source(source, locate, request)

    named = frozenset(level_key(name) for name in (*names, *listed_values(source))) - {""}
    filled = np.zeros(len(as_read.lines), dtype=bool)
    for use in [Wanted(name, ()) for name in as_read.columns] if whole_rows else in_file:
        for column in as_read.members(use.name):
            filled = filled if filled.all() else filled | _filled(column, use, named)
    if not filled.any():
        raise as_read.refuse(
            "the columns that the spec uses have no rows under their header",
            "Check that this is the file with the data, and that it was saved in full.",
        )
    table, scales = scored(recoded(as_read, rules), rules, [use.name for use in wanted])
    notes: list[Note] = []
    sieve = Sieve(table, source, filled, rules.missing, notes)
    rows = np.flatnonzero(sieve.kept)
    selection = Selection(table, filled, rows, sieve.steps, scales, named, notes, sieve.personal)
    for use in in_file:
        for column in table.members(use.name) if use.numeric else ():
            ask_about_numbers(table, column, sieve.kept, rules.missing)
    if not len(rows):
        removed = (f"'{x.rule}' removes {counted(x.rows, 'row')}" for x in selection.filtered)
        raise refuse("no row meets every rule", f"Loosen a rule: {'; '.join(removed)}.", "where")
    # A row with an answer that `recode` knows is a participant's.
    unknown = [x.fault.rows for x in table.columns.values() if x.fault and x.position >= 0]
    ask_about_descriptions(as_read, source, in_file, np.all([sieve.kept, *unknown], axis=0))
    for row, caption in sorted(table.totals.items()):
        if sieve.kept[row] and level_key(caption) not in named:
            raise InputError(totals_row(table, row, caption, source))
    worded = (x for use in in_file if _sorts_rows(use) for x in table.members(use.name))
    errors = [sheet_errors(table, x, rules.missing) for x in worded if not x.stores_numbers]
    _refuse_faults(table, [*sieve.faults, *errors], sieve.kept)
    if hidden := int(sieve.kept[list(table.hidden)].sum()):
        notes.append(Note.of("rows_hidden", rows=hidden))
    return selection


def _refuse_faults(table: Table, others: Sequence[Fault], kept: Flags) -> None:
    faults = [*(column.fault for column in table.columns.values() if column.fault), *others]
    first = ((fault, np.flatnonzero(fault.rows & kept)[:1].tolist()) for fault in faults)
    if problems := dict.fromkeys(fault.problem(row) for fault, rows in first for row in rows):
        raise InputError(*list(problems)[:3])


def _sorts_rows(use: Wanted) -> bool:
    return not use.numeric and use.path[:1] in [("group",), ("site",), ("within",), ("where",)]


def _filled(column: Column, use: Wanted, named: Collection[str]) -> Flags:
    if column.stores_numbers:
        return np.asarray(~np.isnan(column.cells))
    if use.numeric:
        numbers, unusable = column.numbers()
        declared = column.per_row(value in column.declared_missing for value in column.values)
        return np.asarray(~np.isnan(numbers) | unusable | declared)
    return column.per_row(not level.blank or level.keys[0] in named for level in column.levels)
