"""A file before any rule: its columns recoded, its people identified, and formulas computed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Flags
from ...spec.document import Locate
from ...spec.sources import DataRules, ForEach, RawData, SummaryTable
from ...text import name_key
from ..derived.columns import Derived, file_columns
from ..derived.recoding import recoded, with_missing_codes
from ..questions.misreadings import names_screens
from ..questions.sampled import is_named_like_a_sample
from ..table.columns import Column
from ..table.files import read_source
from ..table.identifiers import is_identifier, tells_of_people
from ..table.numbers import Mark
from ..table.table import Request, Table, Wanted
from .facts import spread_facts
from .people import People, identify, require_people, with_nameless

Source = RawData | SummaryTable | ForEach


@dataclass(frozen=True, slots=True)
class Reading:
    """`as_read` has the columns that are wanted `in_file`. `filled` marks the rows with data."""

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
        is_about_people = tells_of_people(name) or name == "file" or is_named_like_a_sample(name)
        return whole_rows or (is_raw and (is_about_people or names_screens(name)))

    in_file, spellings = file_columns(rules, wanted), [use.name for use in wanted]
    mark = source.decimal and Mark("." if source.decimal == "point" else ",", True, True)
    request = Request("DataFrame", source.sheet, in_file, source.encoding, mark, also)
    as_read = read_source(source, locate, request)
    uses = [Wanted(name, ()) for name in as_read.columns] if whole_rows else in_file
    filled = _filled_rows(as_read, uses, named, is_raw)
    inputs = recoded(with_missing_codes(as_read, rules), rules)
    require_people(inputs, rules)
    people = with_nameless(inputs, _people(inputs, rules, spellings, filled), filled)
    inputs, facts = spread_facts(inputs, people)
    derived = Derived(inputs, rules, spellings, people, facts, filled)
    return Reading(in_file, as_read, filled, derived)


def _people(table: Table, rules: DataRules, spellings: Sequence[str], filled: Flags) -> People:
    """Whose each row is. If a formula gives the ID, site or condition, it is worked out first."""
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
            if not filled.all():
                filled |= _filled(column, use, named)
    if not filled.any():
        raise table.refuse(
            "the columns that the spec uses have no rows under their header",
            "Check that this is the file with the data, and that it was saved in full.",
        )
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
