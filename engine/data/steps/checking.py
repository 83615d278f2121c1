"""The questions that are asked of the analysed rows, in their order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Indices
from ...errors import KeyPath, Problem
from ...formatting import series
from ...notes import Note
from ...spec.formulas import OVER_PERSON, Node, parse
from ...spec.sources import RawData
from ...text import name_key
from ..cells import Reliability
from ..derived.columns import depends_on, inputs
from ..derived.scoring import odd_ranges
from ..questions.answers import ask_unless_confirmed
from ..questions.codes import (
    ask_about_blanks,
    ask_about_categories,
    ask_about_shared_codes,
    check_codes,
)
from ..questions.copies import ask_about_copies
from ..questions.misreadings import ask_about_screens
from ..questions.repeats import check_identity, check_joined
from ..questions.scales import ask_about_columns, ask_about_items, ask_about_units, by_size
from ..table.columns import Column
from .filters import filter_columns
from .selection import Selection


def check_rows(source: RawData, selection: Selection, rows: Indices, measures: Floats) -> None:
    """Whether these `rows` are trials, belong to the spec's people, and are there once each."""
    table, people = selection.table, selection.people
    if not people.describes_people(np.nan_to_num(measures[:, 0]), rows):
        ask_about_screens(table, source, rows)
    selection.notes.extend(check_joined(table, source, people, selection.filled, rows))
    selection.notes.extend(check_identity(table, source, people, rows))
    ask_about_copies(table, source, people, rows, measures)


def check_columns(
    source: RawData, selection: Selection, names: Sequence[str], rows: Indices, sites: Indices
) -> None:
    """`names` are the columns that are analysed as numbers, and `sites` has each row's."""
    table, people = selection.table, selection.people
    _ask_about_removed_trials(source, selection, names, rows)
    measures = [table.columns[name] for name in names]
    parts = {
        "file": table.part_of_row if table.headers else table.file_of_row,
        "participant": people.of_row if people.identified else None,
    }
    formulas = _inputs_of_formulas(source, selection, names, rows)
    # A formula that puts its column on one scale takes that column's name.
    unconverted = [x for x in formulas if name_key(x.name) not in map(name_key, source.compute)]
    for column in (*measures, *unconverted):
        ask_about_units(table, source, column, rows, "site", sites)
        # A limit on the column itself would hide those who are in another unit.
        unlimited = _rows_without_rule(selection, column) if column.name in source.where else rows
        for noun, part in parts.items():
            if part is not None:
                ask_about_units(table, source, column, unlimited, noun, part[unlimited])
        ask_about_units(table, source, column, rows, "row", by_size(column, source, rows))
    for path, names_of_set in _alike(source):
        alike = [table.columns[name] for name in names_of_set if name in table.columns]
        ask_about_columns(source, alike, rows, path)
    items = [item for scale in selection.derived.scales for item in scale.items]
    for column in items:
        ask_about_blanks(table, column, selection.rows, source)
    limited = [table.columns[use.name] for use in filter_columns(source) if use.numeric]
    read = {x.name: x for x in (*measures, *items, *formulas, *limited) if not x.derived}
    ask_about_shared_codes(table, list(read.values()), _with_missing_codes(selection), source)
    for name in source.covariates:
        if name in names:
            ask_about_categories(table, table.columns[name], rows, source)
    # Inside a stated range only a label can mark a code.
    unbounded = [
        x for s in selection.derived.scales for x in s.items if x.labels or not s.score.range
    ]
    for column in (*measures, *unbounded, *formulas):
        own = people.each_once(column.numbers(source.missing_codes)[0], rows, repeated=False)
        selection.notes.extend(check_codes(table, column, own, source))


def check_scores(source: RawData, selection: Selection, rows: Indices) -> tuple[Reliability, ...]:
    reliabilities = []
    for scale in selection.derived.scales:
        for span, columns in odd_ranges(selection.table, scale.score):
            message = f"in this file, {span} stands for {series(columns, most=12)}"
            hint = "If those are not the scale's items, list them one by one."
            problem = Problem(message, hint, ("scores", scale.name, scale.score.kind))
            ask_unless_confirmed(source, f"items in {scale.name}", "They are the items", problem)
        each = selection.people.each_once(scale.answers.sum(axis=0), rows)
        ask_about_items(source, scale, each)
        reliabilities.append(scale.reliability(each))
        if against := reliabilities[-1].against:
            selection.notes.append(Note.of("items_against", score=scale.name, items=against))
    return tuple(reliabilities)


def _ask_about_removed_trials(
    source: RawData, selection: Selection, names: Sequence[str], rows: Indices
) -> None:
    """Ask if an analysed formula, such as a person's mean, rests on trials that rules remove."""
    needed, people, derived = depends_on(source, names), selection.people, selection.derived
    formulas = [
        name
        for name, formula in source.compute.items()
        if name_key(name) in needed and parse(formula).calls(OVER_PERSON)
    ]
    if not formulas or not selection.steps:
        return
    kept = selection.steps[-1].kept
    removed = people.with_their_others(kept) & ~kept
    without = derived.remade(replace(people, of_row=np.where(removed, -1, people.of_row)))
    for name in formulas:
        before, after = (x.columns[name].numbers()[0][rows] for x in (derived.table, without))
        if (~np.isclose(before, after, rtol=1e-9, atol=0) & ~np.isnan(after)).any():
            message = f"'{name}' is computed before the rules, from trials that they remove"
            hint = "To leave those out, add the rules to its test: person_mean(rt, correct = 1)."
            problem = Problem(message, hint, ("compute", name))
            ask_unless_confirmed(source, f"all trials in {name}", "It is of all trials", problem)


def _alike(source: RawData) -> Iterator[tuple[KeyPath, list[str]]]:
    """Columns that are compared, or added up like the items of a score."""

    def terms(node: Node) -> list[Node]:
        is_sum = node.kind == "operator" and node.word == "+"
        return [x for part in node.arguments for x in terms(part)] if is_sum else [node]

    yield ("conditions",), list(source.conditions.values())
    yield ("outcome",), list(source.outcome) if isinstance(source.outcome, dict) else []
    for name, formula in source.compute.items():
        for node in parse(formula).walk():
            if len(added := [x.word for x in terms(node) if x.kind == "column"]) > 2:
                yield ("compute", name), added


def _with_missing_codes(selection: Selection) -> list[str]:
    """The file's columns for which `missing` holds. In an ID or a site, 99 is only a name."""
    others = ("participant", "site", "where", "where_any")
    uses = (x for x in selection.in_file if x.numeric or not (x.path and x.path[0] in others))
    return [column.name for use in uses for column in selection.derived.inputs.members(use.name)]


def _rows_without_rule(selection: Selection, column: Column) -> Indices:
    """The rows that would be kept without the rule on this column, as far as the steps show."""
    rows, before = selection.filled, selection.filled
    for step in selection.steps:
        if step.column != column.name:
            rows = rows & (step.kept | ~before)
        before = step.kept
    return np.flatnonzero(rows)


def _inputs_of_formulas(
    source: RawData, selection: Selection, names: Sequence[str], rows: Indices
) -> list[Column]:
    """The file's columns of numbers from which these are computed."""
    needed, read = depends_on(source, names), selection.derived.inputs.columns
    used = (
        x.name for user, x in inputs(source) if user in source.compute and name_key(user) in needed
    )
    return [
        read[name] for name in dict.fromkeys(used) if name in read and read[name].is_numeric(rows)
    ]
