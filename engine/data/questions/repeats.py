"""Rows that would count one person several times, or several people once."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Flags, Indices
from ...errors import Answer, InputError, Problem
from ...formatting import counted
from ...notes import Note
from ...spec.sources import RawData
from ...text import letters
from ..steps.people import People, has_a_file_per_condition, identify
from ..table.combinations import combined, distinct_in, tally
from ..table.headings import (
    counts_trials,
    is_identifier,
    is_universal,
    may_be_identifier,
    names_labs,
)
from ..table.table import Table
from .answers import ask_unless_confirmed

_EACH_ROW = Answer("Every row is another person", ("participant",), "none")
_TWO_IN_ONE = (
    "Two people may have one ID, or one may have started again. Correct the file, or name a "
    "second column, such as the date, under 'participant'."
)
# A column with a name such as 'part' has fewer values than this if it is not of people.
_FEWEST_PEOPLE = 5
_FEW_ROWS = 30
# A share of repeated IDs that is too small to move a result.
_NEGLIGIBLE = 0.001


def check_identity(table: Table, source: RawData, people: People, rows: Indices) -> list[Note]:
    """Whether the spec's people are those that the file shows in the analysed `rows`."""
    used = (*source.group, *source.within, source.site, source.outcome)
    own = [name for name, x in table.columns.items() if name not in used and x.position >= 0]
    counters = [x for x in own if counts_trials(x) and table.columns[x].is_numeric(rows)]
    if "cluster" in source.sampled:
        _ask_about_clusters(table, source, rows)
    if people.identified:
        for name in (x for x in own if names_labs(x) and x not in source.sampled.values()):
            _ask_about_labs(table, source, people, rows, name)
        for name in counters:
            _ask_about_trial_numbers(table, source, people, rows, name)
        if len(rows) and not counters:
            _ask_about_sizes(table, source, people, rows)
        is_by_file = source.identifiers == ["file"]
        for name in (x for x in own if letters(x) != "id" and x not in source.identifiers):
            if is_universal(name) or (is_by_file and is_identifier(name)):
                _ask_about_other_ids(table, source, people, rows, name)
        return _ids_in_several_files(table, source, people, rows)
    if source.frequencies:
        _ask_about_weights(table, source, people, rows)
    if source.participant or source.frequencies:
        return []
    notes: list[Note] = []
    if not _ask_about_ids(table, source, rows, list(filter(may_be_identifier, own)), notes):
        for name in (x for x in counters if len(np.unique(table.columns[x].codes[rows])) > 3):
            per_file = [Answer("Each file is one person", ("participant",), "file")]
            answers = (*per_file, _EACH_ROW) if table.files else (_EACH_ROW,)
            message = f"column '{name}' suggests a row per trial, not per person"
            hint = "Name the column that identifies people with 'participant'."
            raise InputError(Problem(message, hint, ("file",), answers=answers))
    return notes


def check_joined(
    table: Table, source: RawData, people: People, filled: Flags, rows: Indices
) -> list[Note]:
    """Ask if what stands under a repeated header may be another study, and note the join."""
    if not table.headers or (part := table.part_of_row) is None or not len(rows):
        return []
    person = people.of_row[rows]
    sizes = distinct_in(part[rows], person)
    if (tables := int(np.count_nonzero(sizes))) < 2 or np.median(sizes[sizes > 0]) < 2:
        return []
    lines = np.where(filled, table.lines, 0)
    # Exports that a program joined have no gap or title between them.
    later = {row: line for row, line in table.headers.items() if row > rows[0]}
    apart = [row for row, line in later.items() if line - 1 not in lines[:row][-2:]]
    again = rows[distinct_in(person, part[rows])[person] > 1][-1:].tolist()
    for row in (apart or again)[:1]:
        message = "a second table starts here" if apart else "this ID is also in a table above"
        hint = "If they are different studies, give each a file. For labs, add a column of sites."
        label = "They are one sample" + (", in which an ID is one person" if again else "")
        ask_unless_confirmed(source, "joined tables", label, table.problem(message, hint, row))
    return [Note.of("tables_joined", tables=tables)]


def _ask_about_weights(table: Table, source: RawData, people: People, rows: Indices) -> None:
    """Ask if `weight` looks like survey weights: frequencies have few rows, or few answers."""
    columns = [x for name, x in table.columns.items() if name != source.frequencies]
    kinds = len(np.unique(combined([column.codes[rows] for column in columns])))
    answers = max(len(np.unique(column.codes[rows])) for column in columns)
    if people.size(rows) > len(rows) > _FEW_ROWS and (kinds < len(rows) or 2 * answers > len(rows)):
        once = Answer("They are survey weights: count each row once", ("weight",), "none")
        message = f"'{source.weight}' would make {len(rows):,} rows {people.size(rows):,} people"
        problem = Problem(message, "Survey weights cannot be used.", ("weight",), answers=(once,))
        label = "They are counts: each row stands for that many people"
        ask_unless_confirmed(source, f"counts in {source.weight}", label, problem)


def _ask_about_ids(
    table: Table, source: RawData, rows: Indices, names: list[str], notes: list[Note]
) -> bool:
    """Ask if a column of IDs repeats, and say whether the file has one.

    Once a sure ID has no repeats, the columns that only might be IDs are passed over.
    """
    has_ids = is_settled = False
    # A bare 'id' may only number the rows, or the labs.
    for name in sorted(names, key=lambda x: not is_identifier(x) or letters(x) == "id"):
        is_sure = is_identifier(name) and letters(name) != "id"
        person = identify(table, source, [name]).of_row[rows]
        if table.file_of_row is not None and is_identifier(name):
            person = _across_files_if_copied(table, source, rows, name, person)
        counts = np.unique(person[person >= 0], return_counts=True)[1]
        if not len(counts) or (is_settled and not is_sure):
            continue
        is_even = len(counts) >= _FEWEST_PEOPLE and counts.max() <= 2 * counts.min() > 2
        if 0 < (again := int(counts.sum()) - len(counts)) <= _NEGLIGIBLE * len(counts):
            if is_identifier(name):
                notes.append(Note.of("ids_repeated", column=name, rows=again))
        elif again and (is_identifier(name) or is_even):
            shared = counted(len(counts), "value")
            message = f"{counted(int(counts.sum()), 'row')} share {shared} of '{name}'"
            if set(counts) == {2}:
                message = f"every value of '{name}' is there twice"
            hint = "Trials or a repeated export would be counted as so many people."
            label = "It identifies people: average the rows of each"
            answers = [Answer(label, ("participant",), name), _EACH_ROW]
            row = rows[np.argmax(pd.Series(person).duplicated() & (person >= 0))]
            raise InputError(table.problem(message, hint, int(row), table.columns[name], answers))
        has_ids, is_settled = has_ids or is_identifier(name), is_settled or is_sure
    return has_ids


def _across_files(table: Table, source: RawData, columns: Sequence[str]) -> People:
    """The people if an ID were the same person in every file."""
    return identify(replace(table, file_of_row=None), source, columns)


def _across_files_if_copied(
    table: Table, source: RawData, rows: Indices, name: str, person: Indices
) -> Indices:
    """If the IDs that are in two files have the same answers in both, they are the same people."""
    ids = _across_files(table, source, [name]).of_row[rows]
    answers = combined([column.codes[rows] for column in table.columns.values()])
    again = len(rows) - len(np.unique(ids))
    return ids if again > 2 and len(np.unique(answers)) == len(rows) - again else person


def _ask_about_labs(
    table: Table, source: RawData, people: People, rows: Indices, name: str
) -> None:
    """Ask if an ID is at several labs, each of which may have numbered its own people."""
    column, person = table.columns[name], people.of_row[rows]
    if len(again := rows[distinct_in(person, column.identities()[rows])[person] > 1]):
        ids = [name, *source.identifiers]
        answer = Answer("Each numbers its own people", ("participant",), ids)
        message = f"one participant has several values of '{name}'"
        problem = table.problem(message, "Is that one person?", int(again[-1]), column, [answer])
        ask_unless_confirmed(source, f"IDs across {name}", "It is one person", problem)


def _ask_about_clusters(table: Table, source: RawData, rows: Indices) -> None:
    """Ask if files that hold several clusters each have one in common."""
    if table.file_of_row is None or not len(rows):
        return
    column = table.columns[source.sampled["cluster"]]
    files, clusters = table.file_of_row[rows], column.identities()[rows]
    again = rows[distinct_in(clusters, files)[clusters] > 1]
    if len(again) and np.median(distinct_in(files, clusters)) > 1:
        message = f"a value of '{column.name}' is in several files, and would be one cluster"
        hint = "If each file numbers its own, give them distinct names, such as 101 and 201."
        problem = table.problem(message, hint, int(again[-1]), column)
        ask_unless_confirmed(source, "clusters in several files", "It is one cluster", problem)


def _ask_about_sizes(table: Table, source: RawData, people: People, rows: Indices) -> None:
    """Ask if someone has about twice the rows of the others, and so may be two people."""
    person = people.of_row[rows]
    in_all, analysed = tally(people.of_row), np.bincount(person)
    lower, usual, upper = np.quantile(
        in_all[np.flatnonzero(analysed)], [0.3, 0.5, 0.7], method="lower"
    )
    has_more = analysed[person] > 1.3 * np.median(analysed[analysed > 0])
    doubled = rows[has_more & (in_all[person] >= 1.7 * usual)]
    is_even = (
        np.count_nonzero(analysed) > _FEWEST_PEOPLE and usual > 1 and upper - lower < usual / 8
    )
    if len(doubled) and is_even:
        own = in_all[people.of_row[doubled[-1]]]
        message = f"this participant has {own:,} rows, where most have {usual:,}"
        problem = table.problem(message, _TWO_IN_ONE, int(doubled[-1]))
        ask_unless_confirmed(source, "rows per participant", "Those rows are one person's", problem)


def _ask_about_other_ids(
    table: Table, source: RawData, people: People, rows: Indices, name: str
) -> None:
    """Ask if the IDs in the column `name` contradict `participant`."""
    person = people.of_row[rows]
    ids = _across_files(table, source, [name]).of_row[rows]
    rows, person, ids = rows[ids >= 0], person[ids >= 0], ids[ids >= 0]
    holders = distinct_in(ids, person)
    # IDs that mostly recur are a default that nobody changed, or each lab's own numbers.
    is_restart = 2 * np.count_nonzero(holders > 1) < np.count_nonzero(holders)
    # Someone who has a column of their own may get a new ID of another kind for each session.
    several = (distinct_in(person, ids)[person] > 1) & (source.identifiers == ["file"])
    if several.any():
        odd, message = several, f"this file would be one person, and has several values of '{name}'"
        hint = "Who is one person?"
    elif is_restart and (odd := holders[ids] > 1).any():
        message = f"this participant has the same '{name}' as another"
        hint = "If someone took part twice, remove one of the two."
    else:
        return
    answer = Answer(f"'{name}' identifies people", ("participant",), name)
    problem = table.problem(message, hint, int(rows[odd][-1]), table.columns[name], [answer])
    ask_unless_confirmed(source, f"IDs in {name}", "'participant' is right", problem)


def _ask_about_trial_numbers(
    table: Table, source: RawData, people: People, rows: Indices, name: str
) -> None:
    """Ask if someone repeats a trial number more than most do. Numbers may restart in a block."""
    numbers, person = table.columns[name].identities(), people.of_row

    def repeats(among: Indices) -> tuple[Indices, float]:
        """How often each row's person has its number, and the usual person's highest count."""
        among = among[(numbers[among] >= 0) & (person[among] >= 0)]
        pairs = combined([person[among], numbers[among]])
        times, most = np.zeros(len(person), dtype=np.intp), np.zeros(person.max() + 1)
        times[among] = np.bincount(pairs)[pairs]
        np.maximum.at(most, person[among], times[among])
        return times, np.quantile(most[most > 0], 0.5, method="lower") if len(among) else 1

    times, usual = repeats(rows)
    if times.max() <= 1:
        return
    in_all, usual_in_all = repeats(np.arange(len(person)))
    again = (times > usual) & (in_all > usual_in_all)
    hint = _TWO_IN_ONE
    ids = (
        table.columns[x].text(int(times.argmax())) for x in source.identifiers if x in table.columns
    )
    if any(re.fullmatch(r"[\d.,]{1,8}E\+\d\d", text, re.IGNORECASE) for text in ids):
        again, hint = times > 1, "A spreadsheet has rounded the IDs. Go back to the first export."
    if again.any():
        message = f"a participant has the same number in '{name}' more than once"
        problem = table.problem(message, hint, int(np.flatnonzero(again)[-1]), table.columns[name])
        ask_unless_confirmed(source, f"repeats in {name}", "Those rows are one person's", problem)


def _ids_in_several_files(
    table: Table, source: RawData, people: People, rows: Indices
) -> list[Note]:
    """Ask if an ID is in two files of one person each, as after a restart.

    In files of several people it is only noted, since labs may each number from 1.
    """
    if table.file_of_row is None or "file" in source.identifiers:
        return []
    files = table.file_of_row[rows]
    in_one = _across_files(table, source, source.identifiers)
    part = in_one.of_row[rows]
    is_own = bool(np.median(distinct_in(files, part)) <= 1)
    if has_a_file_per_condition(table, source):
        conditions = (table.columns[name].identities()[rows] for name in source.within)
        part, is_own = combined([part, *conditions]), True
    n_files = distinct_in(part, files)[part]
    naming_labs = "name the column of labs under 'site'"
    if source.sampled:  # a mixed model takes no sites
        naming_labs = "add the column of labs to 'participant'"
    if is_own and (n_files > 1).any():
        twice = np.flatnonzero(part == part[np.argmax(n_files > 1)])
        message = f"this file repeats the participant of {table.files[files[twice[0]]]}"
        hint = "If they started again, remove one of the two. If labs each numbered their own "
        hint += f"people, {naming_labs}."
        discreet = "two files are of one participant"
        problem = table.problem(message, hint, int(rows[twice[-1]]), None, (), discreet)
        is_one = people.size(rows[twice]) == 1
        label = "Average their rows over the files" if is_one else "They are different people"
        ask_unless_confirmed(source, "IDs in several files", label, problem)
    elif again := people.size(rows) - in_one.size(rows):
        return [Note.of("ids_in_several_files", times=again, naming_labs=naming_labs)]
    return []
