"""Rows and cells that would be taken for data, and are none."""

import re
from collections.abc import Sequence

import numpy as np

from ...arrays import Indices
from ...errors import Problem
from ...formatting import series
from ...spec.sources import DataRules, Filtered
from ...text import letters
from ..table.columns import Column, Fault
from ..table.numbers import as_text, is_number
from ..table.table import Table, Wanted
from .answers import ask_unless_confirmed, keep_only, leave_out

_SHEET_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|SPILL!|CALC!|ERROR!?)|Err:\d+")
# How jsPsych and Gorilla name screens that have a time, and are no trials.
_NO_TRIAL = re.compile(r"instructions|fullscreen|preload|survey-.+|fixation|continue_button")


def names_screens(column: str) -> bool:
    return letters(column) in ("trialtype", "zonetype")


def ask_about_screens(table: Table, source: DataRules, rows: Indices) -> None:
    """Whether the analysed `rows` mix trials with instructions, fixations or questionnaires."""
    for name in filter(names_screens, table.columns.keys() - {*source.group, *source.within}):
        column = table.columns[name]
        kinds = [column.levels[code].name for code in np.unique(column.codes[rows]).tolist()]
        trials = [kind for kind in kinds if kind and not _NO_TRIAL.fullmatch(kind)]
        if trials and (others := list(filter(_NO_TRIAL.fullmatch, kinds))):
            message = f"rows whose '{name}' is {series(others, 'or')} would count as trials"
            answer = keep_only(f"Keep only {series(trials)}", source, name, trials)
            problem = Problem(message, "Which rows are trials?", ("where",), answers=(answer,))
            ask_unless_confirmed(source, f"screens in {name}", "They all count", problem)


def description_rows(table: Table, recoded: Table, wanted: Sequence[Wanted]) -> dict[int, str]:
    """Each file's first row, if it holds only text that no other has, also where numbers belong.

    With each goes the name of a column by which a rule can leave it out.
    """
    names = {name: use for use in wanted for name in table.ranges.get(use.name, [use.name])}
    files = np.zeros(1) if table.file_of_row is None else table.file_of_row
    firsts, rows = np.unique(files, return_index=True)[1], {}
    if len(table.lines) <= 2 * len(firsts):
        return {}
    numeric = {use.name for use in wanted if use.numeric}
    if computed := [use.name for use in wanted if use.path[:1] == ("compute",)]:
        first = np.arange(min(len(table.lines), 100))
        numeric |= {name for name in computed if table.columns[name].is_numeric(first)}
    for row in firsts.tolist():
        filled = {x: table.columns[x] for x in names if table.columns[x].text(row)}
        worded = [name for name, x in filled.items() if any(map(str.isalpha, x.text(row)))]
        if not worded or numeric.isdisjoint(names[name].name for name in filled):
            continue
        if len(filled) == 1 and " " not in filled[worded[-1]].text(row):
            continue
        if not any(
            _is_data(x, recoded.columns[name], row, len(firsts)) for name, x in filled.items()
        ):
            rows[row] = worded[-1]
    return rows


def _is_data(column: Column, recoded: Column, row: int, files: int) -> bool:
    if column.stores_numbers or is_number(column.text(row)):
        return True
    if recoded.fault and not recoded.fault.rows[row]:
        return True
    return bool(np.count_nonzero(column.codes == column.codes[row]) > files)


def description_problem(table: Table, source: Filtered, row: int, name: str) -> Problem:
    message = "this seems to be a row of descriptions under the header"
    answer = leave_out("Leave it out", source, name, table.columns[name].text(row))
    return table.problem(message, "Delete the row from the file.", row, None, [answer])


def sheet_errors(table: Table, column: Column, missing: Sequence[str]) -> Fault:
    """The rows with an error such as #REF!, which would be taken for a group or a site."""
    texts = map(as_text, column.values)
    rows = column.per_row(bool(_SHEET_ERROR.fullmatch(x)) and x not in missing for x in texts)
    hint = "Correct the cell, or remove the value with 'not'."
    return Fault(rows, lambda row: table.bad_cell(row, column, "is a spreadsheet's error", hint))
