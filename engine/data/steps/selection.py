"""The rows of a table that a spec uses, and an account of the others."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Indices
from ...errors import InputError, refuse
from ...formatting import counted
from ...notes import Note
from ...spec.document import Locate
from ...spec.formulas import OVER_SAMPLE, parse
from ...spec.sources import DataRules, ForEach, RawData, Sited, SummaryTable
from ...text import level_key, name_key
from ..cells import Filter
from ..derived.columns import Derived, depends_on, file_columns
from ..derived.recoding import recoded, with_missing_codes
from ..derived.scoring import ItemScores
from ..disclosure import Disclosure
from ..questions.answers import ask_unless_confirmed
from ..questions.marks import ask_about_numbers
from ..questions.misreadings import description_problem, description_rows, sheet_errors
from ..questions.sampled import is_named_like_a_sample
from ..questions.totals import totals_row
from ..table.columns import Column, Fault
from ..table.files import read_source
from ..table.identifiers import is_identifier, tells_of_people
from ..table.numbers import Mark
from ..table.table import Request, Table, Wanted
from .facts import answered, spread_facts
from .filters import Rows, Sieve, Step, filter_columns, listed_values
from .people import People, identify, require_people, with_nameless


@dataclass(frozen=True, slots=True)
class Selection:
    """`filled` marks the rows that hold data; `rows` are those that the rules keep."""

    table: Table
    filled: Flags
    rows: Indices
    steps: Sequence[Step]
    scales: Sequence[ItemScores]
    # Keys of the names that the spec spells out, which are never taken for "missing" or "total".
    named: frozenset[str]
    notes: list[Note]
    disclosure: Disclosure
    people: People
    # The rows that have an outcome of their own, and not only a copy from another row.
    have_outcome: Flags
    # The table before scores and formulas, and the own rows of its facts about people.
    inputs: Table
    facts: dict[str, Flags]

    @property
    def filtered(self) -> tuple[Filter, ...]:
        left = pairwise([self.filled, *(step.kept for step in self.steps)])
        return tuple(
            Filter(step.rule, int(before.sum() - after.sum()))
            for step, (before, after) in zip(self.steps, left, strict=True)
        )

    def centred_on(self, rules: DataRules, sample: Flags) -> "Selection":
        """With `centre` and `z` taken over these rows."""
        names = list(self.table.columns)
        table = Derived(self.inputs, rules, names, self.people, self.facts, sample).table
        _refuse_faults(table, [], sample)
        return replace(self, table=table)


def over_sample(rules: DataRules) -> set[str]:
    """The keys of the formulas that use `centre` or `z`."""
    return {name_key(name) for name, x in rules.compute.items() if parse(x).calls(OVER_SAMPLE)}


class Read(NamedTuple):
    """A file before any rule. `inputs` is recoded, and has its `facts` spread."""

    in_file: Sequence[Wanted]
    as_read: Table
    inputs: Table
    filled: Flags
    people: People
    facts: dict[str, Flags]
    derived: Derived


def derive(
    source: RawData | SummaryTable | ForEach,
    locate: Locate,
    wanted: Sequence[Wanted],
    named: frozenset[str],
    whole_rows: bool = False,
) -> Read:
    """Read the `wanted` columns, recode, identify people, score and compute."""
    rules = source if isinstance(source, RawData) else DataRules()
    in_file, spellings = _file_columns(rules, wanted), [use.name for use in wanted]
    as_read = _read(source, locate, in_file, whole_rows)
    uses = [Wanted(name, ()) for name in as_read.columns] if whole_rows else in_file
    filled = _filled_rows(as_read, uses, named, isinstance(source, RawData))
    inputs = recoded(with_missing_codes(as_read, rules), rules)
    require_people(inputs, rules)
    people = with_nameless(inputs, _people(inputs, rules, spellings, filled), filled)
    inputs, facts = spread_facts(inputs, people)
    derived = Derived(inputs, rules, spellings, people, facts, filled)
    return Read(in_file, as_read, inputs, filled, people, facts, derived)


def select(
    source: RawData | SummaryTable | ForEach,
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
    read = derive(source, locate, [*wanted, *further], named, not wanted)
    in_file, as_read, inputs, filled, people, facts, derived = read
    table, notes = derived.table, derived.notes
    have_outcome = np.zeros(len(filled), dtype=bool)
    for name in outcomes:
        have_outcome |= answered(table.columns[name]) & derived.facts.get(name_key(name), True)
    trials = np.all([have_outcome, *(answered(table.columns[x]) for x in rules.within)], axis=0)
    sieve = Sieve(table, as_read, source, Rows(filled, trials, people, derived.facts), notes)
    kept = sieve.kept

    descriptions = description_rows(as_read, inputs, in_file)
    # A row of totals or descriptions is nobody, so no rule is said to have excluded it.
    nobody = np.zeros(len(filled), dtype=bool)
    nobody[[*descriptions, *table.totals]] = isinstance(source, RawData)
    counts = filled & (kept | ~nobody)
    steps = [replace(step, kept=step.kept & counts) for step in sieve.steps]
    selection = Selection(
        table,
        counts,
        np.flatnonzero(kept),
        steps,
        derived.scales,
        named,
        notes,
        sieve.disclosure,
        people,
        have_outcome,
        inputs,
        facts,
    )
    for use in in_file:
        for column in inputs.members(use.name):
            if use.numeric or (use.path[:1] == ("compute",) and column.is_numeric(selection.rows)):
                ask_about_numbers(inputs, column, kept, rules.missing_codes)
    if not kept.any():
        removed = (f"'{x.rule}' removes {counted(x.rows, 'row')}" for x in selection.filtered)
        raise refuse("no row meets every rule", f"Loosen a rule: {'; '.join(removed)}.", "where")
    for row, name in descriptions.items():
        if kept[row]:
            raise InputError(description_problem(as_read, source, row, name))
    for row, caption in sorted(table.totals.items()):
        if kept[row] and level_key(caption) not in named:
            raise InputError(totals_row(table, row, caption, source))
    worded = (x for use in in_file if _sorts_rows(use) for x in inputs.members(use.name))
    errors = [sheet_errors(table, x, rules.missing_codes) for x in worded if not x.stores_numbers]
    _refuse_faults(table, [*sieve.faults, *errors], kept)
    if hidden := int(kept[list(table.hidden)].sum()):
        if isinstance(source, RawData):
            message = f"the sheet hides {counted(hidden, 'row')} that the rules keep"
            hint = "If a filter was meant to leave them out, say so under 'where'."
            problem = table.problem(message, hint, next(row for row in table.hidden if kept[row]))
            ask_unless_confirmed(source, "hidden rows", "Analyse them too", problem)
        notes.append(Note.of("rows_hidden", rows=hidden))
    if spread := [x.name for name, x in inputs.columns.items() if name_key(name) in facts]:
        own = {name_key(use.name) for use in in_file}
        own -= set(map(name_key, [*outcomes, *rules.identifiers]))
        if used := [name for name in spread if name_key(name) in own]:
            notes.append(Note.of("facts_spread", columns=list(dict.fromkeys(used))))
    return selection


def _refuse_circles(rules: DataRules) -> None:
    for use in filter_columns(rules):
        if depends_on(rules, [use.name]) & over_sample(rules):
            raise refuse(
                f"'{use.name}' goes by the analysed people, so it cannot decide who they are",
                "For a rule in SDs, use 'within_sd' on the column itself.",
                *use.path,
            )


def _file_columns(rules: DataRules, wanted: Sequence[Wanted]) -> list[Wanted]:
    in_file = file_columns(rules, wanted)
    in_file += [Wanted(name, ("recode", name), several=True) for name in rules.recode]
    if isinstance(rules.missing, dict):
        in_file += [Wanted(name, ("missing", name), several=True) for name in rules.missing]
    return in_file


def _read(
    source: RawData | SummaryTable | ForEach, locate: Locate, wanted: Sequence[Wanted], all_: bool
) -> Table:
    def also(name: str) -> bool:
        is_about_people = tells_of_people(name) or name == "file" or is_named_like_a_sample(name)
        return all_ or (isinstance(source, RawData) and is_about_people)

    mark = source.decimal and Mark("." if source.decimal == "point" else ",", True, True)
    request = Request("DataFrame", source.sheet, wanted, source.encoding, mark, also)
    return read_source(source, locate, request)


def _people(table: Table, rules: DataRules, spellings: Sequence[str], filled: Flags) -> People:
    """A formula may give the ID, the site or the condition, so those are worked out first."""
    derived = set(map(name_key, [*rules.scores, *rules.compute]))
    names = [*rules.identifiers, *rules.within, rules.site or "", rules.frequencies or ""]
    if (rules.identifiers or rules.frequencies) and derived & set(map(name_key, names)):
        each_row = People(np.arange(len(filled)))
        table = Derived(table, rules, spellings, each_row, {}, filled).table
    return identify(table, rules, rules.identifiers)


def _filled_rows(
    table: Table, uses: Sequence[Wanted], named: Collection[str], is_raw: bool
) -> Flags:
    filled = np.zeros(len(table.lines), dtype=bool)
    for use in uses:
        for column in table.members(use.name):
            filled = filled if filled.all() else filled | _filled(column, use, named)
    if not filled.any():
        raise table.refuse(
            "the columns that the spec uses have no rows under their header",
            "Check that this is the file with the data, and that it was saved in full.",
        )
    # Someone who left before the first question still has an ID.
    for name in filter(is_identifier, table.columns) if is_raw and not filled.all() else ():
        column = table.columns[name]
        has_id = answered(column)
        if column.is_numeric(np.flatnonzero(filled)):
            has_id = ~np.isnan(column.numbers()[0])
        has_id[list(table.totals)] = False
        filled = filled | has_id
    return filled


def _refuse_faults(table: Table, others: Sequence[Fault], kept: Flags) -> None:
    faults = [*(column.fault for column in table.columns.values() if column.fault), *others]
    first = ((fault, np.flatnonzero(fault.rows & kept)[:1].tolist()) for fault in faults)
    if problems := dict.fromkeys(fault.problem(row) for fault, rows in first for row in rows):
        raise InputError(*list(problems)[:3])


def _sorts_rows(use: Wanted) -> bool:
    keys = ("group", "site", "within", "where", "compute")
    return not use.numeric and bool(use.path) and use.path[0] in keys


def _filled(column: Column, use: Wanted, named: Collection[str]) -> Flags:
    if column.stores_numbers:
        return np.asarray(~np.isnan(column.cells))
    if use.numeric:
        numbers, unusable = column.numbers()
        declared = column.per_row(value in column.declared_missing for value in column.values)
        return np.asarray(~np.isnan(numbers) | unusable | declared)
    return column.per_row(not level.blank or level.keys[0] in named for level in column.levels)
