"""Columns that nearly everyone has on one row: a group, a survey answer, an attention check."""

from dataclasses import replace

import numpy as np

from ...arrays import Flags
from ...text import name_key
from ..table.columns import Column, Fault
from ..table.table import Table
from .people import People

# The share of people who may have such a column twice, as after reloading a page.
_REPEATED = 0.1


def spread_facts(table: Table, people: People) -> tuple[Table, dict[str, Flags]]:
    """The table with those columns in all of a person's rows, and by key their own rows."""
    if not people.identified:
        return table, {}
    person = people.of_row
    # Someone with a single row, such as a dropout, shows nothing either way.
    has_several = np.bincount(person + 1)[1:] > 1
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
