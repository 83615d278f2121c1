"""A file before any rule: its columns recoded, its people identified, and formulas computed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Flags
from ...errors import InputError, Location, Problem
from ...spec.document import Locate
from ...spec.sources import DataRules, ForEach, RawData, SummaryTable
from ...text import name_key
from ..derived.columns import Derived, file_columns
from ..derived.recoding import recoded, with_missing_codes
from ..questions.misreadings import names_screens
from ..questions.sampled import is_named_like_a_sample
from ..table.columns import Column, Fault
from ..table.combinations import tally
from ..table.files import read_source
from ..table.headings import counts_trials, is_identifier, may_be_identifier
from ..table.numbers import Mark
from ..table.table import Request, Table, Wanted
from .people import People, identify, require_people, with_nameless

Source = RawData | SummaryTable | ForEach
# The share of people who may have a fact on two rows, as after reloading a page.
_REPEATED = 0.1


@dataclass(frozen=True, slots=True)
class Reading:
    """`as_read` has the columns that are wanted `in_file`. `filled` marks the rows with data."""

    # Those of raw data. Any other table has none.
    rules: DataRules
    in_file: Sequence[Wanted]
    as_read: Table
    filled: Flags
    derived: Derived


def read_columns(
    source: Source,
    locate: Locate,
    wanted: Sequence[Wanted],
    named: Collection[str] = (),
    whole_rows: bool = False,
) -> Reading:
    """Read the `wanted` columns or, with `whole_rows`, all. A level that is `named` is no blank."""
    is_raw = isinstance(source, RawData)
    rules = source if isinstance(source, RawData) else DataRules()

    def also(name: str) -> bool:
        """Whether a question about raw data may need this column, though the spec does not."""
        tests = (may_be_identifier, counts_trials, is_named_like_a_sample, names_screens)
        return whole_rows or (is_raw and (name == "file" or any(test(name) for test in tests)))

    in_file, spellings = file_columns(rules, wanted), [use.name for use in wanted]
    mark = source.decimal and Mark("." if source.decimal == "point" else ",", True, True)
    request = Request("DataFrame", source.sheet, in_file, source.encoding, mark, also)
    as_read = read_source(source, locate, request)
    uses = [Wanted(name, ()) for name in as_read.columns] if whole_rows else in_file
    filled = _filled_rows(as_read, uses, named, is_raw)
    inputs = recoded(with_missing_codes(as_read, rules), rules)
    require_people(inputs, rules)
    people = with_nameless(inputs, _people(inputs, rules, spellings, filled), filled)
    inputs, facts = _spread_facts(inputs, people)
    derived = Derived(inputs, rules, spellings, people, facts, filled)
    return Reading(rules, in_file, as_read, filled, derived)


def _people(table: Table, rules: DataRules, spellings: Sequence[str], filled: Flags) -> People:
    """Whose each row is. If a formula gives the ID, site or condition, it is worked out first."""
    names = [*rules.identifiers, *rules.within, rules.site or "", rules.frequencies or ""]
    is_derived = any(name_key(name) in rules.derived for name in names)
    if (rules.identifiers or rules.frequencies) and is_derived:
        each_row = People(np.arange(len(filled)))
        table = Derived(table, rules, spellings, each_row, {}, filled).table
    return identify(table, rules, rules.identifiers)


def _filled_rows(
    table: Table, uses: Sequence[Wanted], named: Collection[str], is_raw: bool
) -> Flags:
    filled = np.zeros(len(table.lines), dtype=bool)
    for use in uses:
        for column in table.members(use.name):
            if not filled.all():
                filled |= _filled(column, use, named)
    if not filled.any():
        message = "the columns that the spec uses have no rows under their header"
        hint = "Check that this is the file with the data, and that it was saved in full."
        raise InputError(Problem(message, hint, location=Location(table.file)))
    if not is_raw or filled.all():
        return filled
    # Someone who left before the first question still has an ID.
    for name in filter(is_identifier, table.columns):
        column = table.columns[name]
        has_id = column.answered.copy()
        if column.is_numeric(np.flatnonzero(filled)):
            has_id = ~np.isnan(column.numbers()[0])
        has_id[list(table.totals)] = False
        filled = filled | has_id
    return filled


def _filled(column: Column, use: Wanted, named: Collection[str]) -> Flags:
    if column.stores_numbers:
        return np.asarray(~np.isnan(column.cells))
    if use.numeric:
        numbers, unusable = column.numbers()
        declared = column.per_row(value in column.declared_missing for value in column.values)
        return np.asarray(~np.isnan(numbers) | unusable | declared)
    return column.per_row(not level.blank or level.keys[0] in named for level in column.levels)


def _spread_facts(table: Table, people: People) -> tuple[Table, dict[str, Flags]]:
    """Copy each fact to all of its person's rows, and give by key the rows that held it.

    A fact is a column that nearly everyone has on one row, such as a group or an attention check.
    """
    if not people.identified:
        return table, {}
    person = people.of_row
    # Someone with a single row, such as a dropout, shows nothing either way.
    has_several = tally(person) > 1
    columns, facts = dict(table.columns), {}
    for name, column in table.columns.items():
        own = column.answered & (person >= 0)
        times = np.bincount(person[own], minlength=len(has_several))[has_several]
        once, more = np.count_nonzero(times == 1), np.count_nonzero(times > 1)
        if 2 * once > len(times) and more <= _REPEATED * len(times):
            columns[name], facts[name_key(name)] = _spread(column, own, people), own
    return replace(table, columns=columns), facts


def _spread(column: Column, own: Flags, people: People) -> Column:
    rows = np.arange(len(own))
    # The last entry is for rows that are nobody's.
    last = np.full(people.of_row.max() + 2, -1)
    last[people.of_row[own]] = rows[own]
    origin = last[people.of_row]
    origin = np.where(own | (origin < 0), rows, origin)
    if fault := column.fault:
        problem = fault.problem
        fault = Fault(fault.rows[origin], lambda row: problem(int(origin[row])))
    return replace(column, cells=column.cells[origin], fault=fault)
