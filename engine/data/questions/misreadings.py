"""Rows and cells that would be taken for data, and are none."""

import re
from collections.abc import Sequence

import numpy as np

from ...arrays import Flags
from ...errors import InputError
from ...spec.sources import Filtered
from ..table.columns import Column, Fault
from ..table.numbers import as_text, is_number
from ..table.table import Table, Wanted
from .answers import leave_out

_SHEET_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|SPILL!|CALC!|ERROR!?)|Err:\d+")


def ask_about_descriptions(
    table: Table, source: Filtered, wanted: Sequence[Wanted], kept: Flags
) -> None:
    """A first row that holds only text which no other row has, also where numbers belong."""
    used = [(column, use) for use in wanted for column in table.members(use.name)]
    files = np.zeros(1) if table.file_of_row is None else table.file_of_row
    firsts = np.unique(files, return_index=True)[1]
    if not kept[firsts].any() or not any(use.numeric for _, use in used):
        return
    row = int(firsts[kept[firsts]][0])
    described = [(column, use) for column, use in used if column.text(row)]
    for column, _ in described:
        if column.stores_numbers or is_number(column.text(row)):
            return
        if np.count_nonzero(column.codes == column.codes[row]) > len(firsts):
            return
    worded = [(x, use) for x, use in described if any(map(str.isalpha, x.text(row)))]
    if not worded or not any(use.numeric for _, use in described):
        return
    column, use = worded[-1]
    text = column.text(row)
    if len(kept) > 2 * len(firsts) and (len(described) > 1 or " " in text):
        name = column.name if use.several else use.name
        message = "this seems to be a row of descriptions under the header"
        answer = leave_out("Leave it out", source, name, text)
        raise InputError(
            table.problem(message, "Delete the row from the file.", row, None, [answer])
        )


def sheet_errors(table: Table, column: Column, missing: Sequence[str]) -> Fault:
    """A #REF! is no group or site, and no rule can tell what it should have been."""
    texts = map(as_text, column.values)
    rows = column.per_row(bool(_SHEET_ERROR.fullmatch(x)) and x not in missing for x in texts)
    hint = "Correct the cell, or remove the value with 'not'."
    return Fault(rows, lambda row: table.bad_cell(row, column, "is a spreadsheet's error", hint))
