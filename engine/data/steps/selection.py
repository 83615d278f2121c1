"""The rows of a table that a spec uses, and an account of the others."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...arrays import Flags, Indices
from ...errors import InputError, refuse
from ...formatting import counted
from ...notes import Note
from ...spec.document import Locate
from ...spec.sources import DataRules, RawData, Sited
from ...text import level_key, name_key
from ..cells import Filter
from ..derived.columns import Derived, depends_on, over_sample
from ..disclosure import Disclosure
from ..questions.answers import ask_unless_confirmed
from ..questions.marks import ask_about_numbers
from ..questions.misreadings import description_problem, description_rows, sheet_errors
from ..questions.totals import totals_row
from ..table.columns import Fault
from ..table.table import Table, Wanted
from .filters import RowFilter, Step, filter_columns, listed_values
from .people import People
from .reading import Reading, Source, read_columns


@dataclass(frozen=True, slots=True)
class Selection:
    """`filled` marks the rows that hold data; `rows` are those that the rules keep."""

    table: Table
    rules: DataRules
    filled: Flags
    rows: Indices
    steps: Sequence[Step]
    # Keys of the names that the spec spells out, which are never taken for "missing" or "total".
    named: frozenset[str]
    notes: list[Note]
    disclosure: Disclosure
    people: People
    # The rows that have an outcome of their own, and not only a copy from another row.
    have_outcome: Flags
    # The columns that the spec reads from the file, and what it makes of them.
    in_file: Sequence[Wanted]
    derived: Derived

    @property
    def filtered(self) -> tuple[Filter, ...]:
        left = pairwise([self.filled, *(step.kept for step in self.steps)])
        return tuple(
            Filter(step.rule, int(before.sum() - after.sum()))
            for step, (before, after) in zip(self.steps, left, strict=True)
        )

    def centred_on(self, sample: Flags) -> "Selection":
        """With `centre` and `z` taken over these rows."""
        table = self.derived.remade(sample=sample)
        _refuse_faults(table, [], sample)
        return replace(self, table=table)


def select(
    source: Source,
    locate: Locate,
    wanted: Sequence[Wanted],
    names: Collection[str] = (),
    outcomes: Sequence[str] = (),
) -> Selection:
    """Read and derive the `wanted` columns, and apply the rules.

    `names` are levels that the spec knows, and `outcomes` the columns that are analysed.
    With nothing `wanted`, a row counts if any of its cells is filled.
    """
    rules = source if isinstance(source, RawData) else DataRules()
    _refuse_circles(rules)
    named = frozenset(level_key(name) for name in (*names, *listed_values(source))) - {""}
    moderators = source.moderator if isinstance(source, Sited) else []
    further = [*filter_columns(source), *(Wanted(name, ("moderator",)) for name in moderators)]
    reading = read_columns(source, locate, [*wanted, *further], named, whole_rows=not wanted)
    filled, derived = reading.filled, reading.derived
    table, people = derived.table, derived.people
    have_outcome = np.zeros(len(filled), dtype=bool)
    for name in outcomes:
        have_outcome |= table.columns[name].answered & derived.facts.get(name_key(name), True)
    trials = np.all([have_outcome, *(table.columns[x].answered for x in rules.within)], axis=0)
    row_filter = RowFilter(source, reading, trials)

    descriptions = description_rows(reading.as_read, derived.inputs, reading.in_file)
    # A row of totals or descriptions is nobody, so no rule is said to have excluded it.
    nobody = np.zeros(len(filled), dtype=bool)
    nobody[[*descriptions, *table.totals]] = isinstance(source, RawData)
    is_data = filled & (row_filter.kept | ~nobody)
    selection = Selection(
        table,
        rules,
        is_data,
        np.flatnonzero(row_filter.kept),
        [replace(step, kept=step.kept & is_data) for step in row_filter.steps],
        named,
        derived.notes,
        row_filter.disclosure,
        people,
        have_outcome,
        reading.in_file,
        derived,
    )
    _check_rows(source, reading, selection, row_filter, descriptions)
    _note_facts(reading, [*outcomes, *rules.identifiers])
    return selection


def _check_rows(
    source: Source,
    reading: Reading,
    selection: Selection,
    row_filter: RowFilter,
    descriptions: dict[int, str],
) -> None:
    """Raise if no row is kept, or if one that is kept may be no data or cannot be read."""
    table, inputs, kept = selection.table, reading.derived.inputs, row_filter.kept
    missing, faults = reading.rules.missing_codes, list(row_filter.faults)
    for use in reading.in_file:
        for column in inputs.members(use.name):
            if use.numeric or (use.path[:1] == ("compute",) and column.is_numeric(selection.rows)):
                ask_about_numbers(inputs, column, kept, missing)
            if _is_read_as_levels(use) and not column.stores_numbers:
                faults.append(sheet_errors(table, column, missing))
    if not kept.any():
        removed = (f"'{x.rule}' removes {counted(x.rows, 'row')}" for x in selection.filtered)
        raise refuse("no row meets every rule", f"Loosen a rule: {'; '.join(removed)}.", "where")
    for row, name in descriptions.items():
        if kept[row]:
            raise InputError(description_problem(reading.as_read, source, row, name))
    for row, caption in sorted(table.totals.items()):
        if kept[row] and level_key(caption) not in selection.named:
            raise InputError(totals_row(table, row, caption, source))
    _refuse_faults(table, faults, kept)
    if hidden := [row for row in table.hidden if kept[row]]:
        if isinstance(source, RawData):
            message = f"the sheet hides {counted(len(hidden), 'row')} that the rules keep"
            hint = "If a filter was meant to leave them out, say so under 'where'."
            problem = table.problem(message, hint, hidden[0])
            ask_unless_confirmed(source, "hidden rows", "Analyse them too", problem)
        selection.notes.append(Note.of("rows_hidden", rows=len(hidden)))


def _note_facts(reading: Reading, unnoted: Sequence[str]) -> None:
    """Name the columns in use that were copied to each person's other rows."""
    derived = reading.derived
    keys = {name_key(use.name) for use in reading.in_file} & derived.input_facts.keys()
    keys -= set(map(name_key, unnoted))
    if names := [x.name for name, x in derived.inputs.columns.items() if name_key(name) in keys]:
        derived.notes.append(Note.of("facts_spread", columns=list(dict.fromkeys(names))))


def _refuse_circles(rules: DataRules) -> None:
    for use in filter_columns(rules):
        if depends_on(rules, [use.name]) & over_sample(rules):
            raise refuse(
                f"'{use.name}' goes by the analysed people, so it cannot decide who they are",
                "For a rule in SDs, use 'within_sd' on the column itself.",
                *use.path,
            )


def _refuse_faults(table: Table, others: Sequence[Fault], kept: Flags) -> None:
    faults = [*(column.fault for column in table.columns.values() if column.fault), *others]
    first = ((fault, np.flatnonzero(fault.rows & kept)[:1].tolist()) for fault in faults)
    if problems := dict.fromkeys(fault.problem(row) for fault, rows in first for row in rows):
        raise InputError(*list(problems)[:3])


def _is_read_as_levels(use: Wanted) -> bool:
    keys = ("group", "site", "within", "where", "compute")
    return not use.numeric and bool(use.path) and use.path[0] in keys
