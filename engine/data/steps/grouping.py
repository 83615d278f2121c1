"""Which group each row belongs to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from ... import limits
from ...errors import Answer, InputError, Problem, refuse
from ...formatting import counted
from ...notes import Note
from ...spec.sources import Grouped, RawData
from ...text import level_key, listing, suggest
from ..disclosure import Disclosure
from ..questions.answers import keep_level, keep_only, leave_out
from ..questions.totals import TOTAL, totals_question
from ..table.columns import Column, Level
from ..table.combinations import Partition, combined, first_places, tally
from ..table.numbers import NO_VALUE
from ..table.table import Wanted
from .filters import Step
from .level_names import Namer, twin_of
from .selection import Selection

# Spellings of levels can outnumber groups, but not by this much.
_MOST_SPELLINGS = 10 * limits.GROUPS
_MOST_OFFERED = 6
_STRAY_SIZE, _REAL_SIZE = 2, 10


def grouping_columns(source: Grouped) -> list[Wanted]:
    several = len(source.group) > 1
    wanted = [
        Wanted(name, ("group", index) if several else ("group",))
        for index, name in enumerate(source.group)
    ]
    return [*wanted, Wanted(source.site, ("site",))] if source.site else wanted


def ask_about_na(source: Grouped, selection: Selection, name: str, noun: str) -> None:
    """Among names such as EU and AS, or PA, NA may be one more."""
    column = selection.table.columns[name]
    codes = column.codes[selection.rows]
    levels = {code: column.levels[code] for code in np.unique(codes).tolist()}
    spelt = [code for code, level in levels.items() if level.name == "NA" and level.blank]
    others = [level.name for level in levels.values() if not level.blank]
    short = sum(bool(re.fullmatch("[A-Z]{2,5}", other)) for other in others)
    # A place is seldom unknown, so a site that is as large as any other is suspect too.
    sizes = tally(codes, len(column.values))
    large = noun == "site" and sizes[spelt].sum() >= max(5, np.median(sizes[list(levels)]))
    # People are assigned to groups in like numbers, so a few NAs among CBT and TAU have none.
    few = noun == "group" and 3 * sizes[spelt].sum() < np.median(sizes[list(levels)])
    if spelt and "na" not in selection.named and not few and (2 * short > len(others) or large):
        answers = [
            keep_level(f"It is a {noun}", source, "NA"),
            leave_out(f"Those rows have no {noun}", source, name, "NA"),
        ]
        message = f"NA in column '{column.name}' could be a {noun} or a missing value"
        row = int(selection.rows[np.argmax(codes == spelt[0])])
        raise InputError(selection.table.problem(message, "Which is it?", row, column, answers))


def find_groups(source: Grouped, selection: Selection, known: Sequence[str] | None) -> Partition:
    """Match the levels in the file to the `known` groups, or take them as the groups."""
    if not source.group:
        if known and len(known) > 1:
            hint = f"Add 'group:' with the column that tells {listing(known)} apart."
            raise refuse("no column is named for the group", hint, "group")
        return Partition(known or ["all"], np.zeros(len(selection.rows), dtype=np.intp))

    table = selection.table
    columns = [table.columns[name] for name in source.group]
    if known is None:
        for name in source.group:
            ask_about_na(source, selection, name, "group")
    of_row = combined([column.codes[selection.rows] for column in columns])
    if of_row.max() >= _MOST_SPELLINGS:
        raise _too_many(columns)
    first_rows = selection.rows[first_places(of_row)].tolist()
    namer = Namer(source.rename, known or ())
    spelt = namer.spelt | (selection.named & NO_VALUE)
    missing = selection.rules.missing_keys
    names = {level_key(name): name for name in known or ()}
    keys: dict[int, str] = {}
    problems: dict[str, Problem] = {}
    for index, row in _in_order(columns, first_rows):
        levels = [column.level(row) for column in columns]
        if any(level.is_absent(missing, spelt) for level in levels):
            continue
        name = namer.name(levels)
        key = keys[index] = level_key(name)
        if key in names or key in problems:
            continue
        sums = [
            column
            for column, x in zip(source.group, levels, strict=True)
            if TOTAL.fullmatch(x.keys[0]) and x.keys[0] not in selection.named
        ]
        is_open = known is None and key not in selection.named
        twin = twin_of(name, names.values()) if is_open else None
        if sums:
            problems[key] = totals_question(table, row, source, sums[0])
        elif twin:
            answers = [
                Answer("They are one group", ("rename",), {**source.rename, name: twin}),
                keep_level("They are two", source, name),
            ]
            message, discreet = f"'{name}' is nearly '{twin}'", "two groups have nearly one name"
            problems[key] = table.problem(message, "Is it a slip?", row, None, answers, discreet)
        elif known is None:
            names[key] = name
        else:
            message = f"'{name[:60]}' in {_columns(columns)} is not one of the groups"
            hint = f"{suggest(name, known, 'groups')} Say which it is under 'rename'."
            discreet = f"a value in {_columns(columns)} is not one of the groups"
            answers = _which_group(source, levels, known)
            problems[key] = table.problem(message, hint, row, columns[0], answers, discreet)
            if len(problems) == 10:
                break
    if problems:
        raise InputError(*problems.values())
    if len(names) > limits.GROUPS:
        raise _too_many(columns)
    places = [*columns, table.columns[source.site]] if source.site else columns
    if unused := [level for level in source.rename if not _occurs(level, namer, places)]:
        disclosure = selection.disclosure
        withheld = any(disclosure.withheld(x, list(source.rename)) for x in disclosure.grouping)
        shown = [counted(len(unused), "value")] if withheld else list(map(repr, unused))
        selection.notes.append(Note.of("rename_unmatched", levels=shown))
    order = {key: index for index, key in enumerate(names)}
    indices = [order[keys[i]] if i in keys else -1 for i in range(len(first_rows))]
    groups = Partition(list(names.values()), np.array(indices, dtype=np.intp).take(of_row))
    if known is None and len(columns) == 1:
        _ask_about_strays(source, selection, groups)
    return groups


def renaming(source: Grouped, disclosure: Disclosure) -> list[Note]:
    """The note that states `rename`, if there is one."""
    levels = disclosure.mapped(source.rename, *disclosure.grouping)
    return [Note.of("levels_renamed", levels=levels)] if levels else []


def without_groups(source: RawData, selection: Selection, others: Sequence[str]) -> Selection:
    """With a last step that passes over these groups, which only other outcomes compare."""
    if not (others and source.between):
        return selection
    rows, columns = selection.rows, [selection.table.columns[name] for name in source.between]
    of_row, namer = combined([x.codes[rows] for x in columns]), Namer(source.rename, others)
    levels = ([x.level(row) for x in columns] for row in rows[first_places(of_row)])
    is_other = np.array([level_key(namer.name(own)) in namer.known for own in levels])[of_row]
    # If all rows are such, the groups that are lacking are the better thing to report.
    if is_other.all() or not is_other.any():
        return selection
    kept = np.isin(np.arange(len(selection.filled)), rows[~is_other])
    step = Step("the group is one that this outcome compares", "for being in another group", kept)
    return replace(selection, rows=rows[~is_other], steps=[*selection.steps, step])


def _which_group(source: Grouped, levels: Sequence[Level], known: Sequence[str]) -> list[Answer]:
    """For levels that name no group: the likeliest groups, or that their rows are left out."""
    name = "_".join(level.shown for level in levels)
    likeliest = get_close_matches(name[:100], known, n=_MOST_OFFERED, cutoff=0)
    answers = [
        Answer(f"It is '{group}'", ("rename",), {**source.rename, name: group})
        for group in sorted(likeliest, key=known.index)
    ]
    if len(levels) == 1:
        answers.append(leave_out("Leave its rows out", source, source.group[0], name))
    return answers


def strays(source: Grouped, selection: Selection, levels: Partition) -> list[int]:
    """Levels of one or two people beside real ones. They may be anything that somebody typed."""
    if not isinstance(source, RawData) or source.frequencies:
        return []
    of_row = levels.of_row
    if source.identifiers:
        person = selection.people.of_row[selection.rows]
        of_row = of_row[first_places(combined([person, of_row]))]
    sizes = tally(of_row, len(levels.names))
    if sizes.max(initial=0) < _REAL_SIZE:
        return []
    few = np.flatnonzero(sizes <= _STRAY_SIZE).tolist()
    return [index for index in few if level_key(levels.names[index]) not in selection.named]


def _ask_about_strays(source: Grouped, selection: Selection, groups: Partition) -> None:
    # With `within`, the levels are asked for again after the claim has named them.
    if selection.rules.within or not (few := strays(source, selection, groups)):
        return
    table, column = selection.table, selection.table.columns[source.group[0]]
    row = int(selection.rows[np.argmax(groups.of_row == few[0])])
    real = selection.rows[(groups.of_row >= 0) & ~np.isin(groups.of_row, few)]
    levels = [column.levels[code].shown for code in pd.unique(column.codes[real])]
    answers = [
        keep_only("Keep the other groups only", source, source.group[0], levels),
        keep_level("It is a group", source, groups.names[few[0]]),
    ]
    fault, hint = "is the group of only one or two people", "If it is a slip, correct the cell."
    raise InputError(table.bad_cell(row, column, fault, hint, answers))


def _occurs(level: str, namer: Namer, columns: Sequence[Column]) -> bool:
    key = level_key(level)
    in_columns = (key in other.keys for column in columns for other in column.levels)
    return key in namer.used or level_key(namer.rename[key]) == key or any(in_columns)


def _in_order(columns: Sequence[Column], first_rows: Sequence[int]) -> list[tuple[int, int]]:
    """The combinations in order of their codes if the file labels them, else as they appear."""
    numbered = list(enumerate(first_rows))
    if all(column.labels for column in columns):
        numbered.sort(key=lambda item: [c.rank(c.codes[item[1]]) for c in columns])
    return numbered


def _columns(columns: Sequence[Column]) -> str:
    names = " and ".join(f"'{column.name}'" for column in columns)
    return f"column {names}" if len(columns) == 1 else f"columns {names}"


def _too_many(columns: Sequence[Column]) -> InputError:
    return refuse(
        f"there are more than {limits.GROUPS} groups in {_columns(columns)}",
        "Name the column that holds the condition, not an id or a score.",
        "group",
    )
