"""Rows that sum up other rows, and would be counted twice."""

import re
from collections.abc import Mapping, Sequence

from ...errors import Problem
from ...spec.sources import Filtered, Grouped
from ...text import name_key
from ..table.header import Grid
from ..table.numbers import is_number
from ..table.table import Table
from .answers import keep_level, leave_out

TAIL_ROWS = 6
_SUMS_UP = "a row seems to sum up other rows"

TOTAL = re.compile(
    r"((grand|sub) ?)?totals?|(total|whole|full) sample|overall|all (sites|groups)"
    r"|gesamt|totaal|totale"
)
# Apart from TOTAL, since a group in the middle of a table may well be called "mean".
_CAPTION = re.compile(
    rf"({TOTAL.pattern}|sum|summe|mean|average|median|mittelwert|gemiddelde|sd|stdev)[:.]?"
)


def find_totals(head: Grid, tail: Mapping[int, Sequence[str]]) -> dict[int, str]:
    """The caption of each row of `tail` that has one such as Total, in any column."""
    totals: dict[int, str] = {}
    for index, row in tail.items():
        texts = [at for at, cell in enumerate(row) if cell.strip() and not is_number(cell)]
        for at in texts:
            if not _CAPTION.fullmatch(name_key(row[at])):
                continue
            column = [other[at] for other in head if at < len(other) and other[at].strip()]
            # A word that recurs among other words is an answer or a level.
            recurs = column.count(row[at]) > 1 and 2 * len(set(column)) <= len(column)
            if (at == texts[0] and not recurs) or 2 * sum(map(is_number, column)) > len(column):
                totals.setdefault(index, row[at].strip())
    if not totals:
        return {}
    # Beside such a row, a letter is a caption too.
    for index, row in tail.items():
        first = next((cell.strip() for cell in row if cell.strip()), "")
        if re.fullmatch("m|n|sem?|min|max|count", name_key(first)) and min(totals) - 1 <= index:
            is_level = sum(first in other for other in head) > 1
            if not is_level:
                totals[index] = first
    return totals


def totals_row(table: Table, row: int, caption: str, source: Filtered) -> Problem:
    for name, column in table.columns.items():
        if isinstance(source, Grouped) and column.text(row) == caption:
            return totals_question(table, row, source, name)
    return table.problem(
        f"the row marked '{caption}' seems to sum up other rows",
        "Delete it, or leave it out by a rule under 'where'. If it is an ordinary group or site, "
        f"give '{caption}' its own name under 'rename'.",
        row,
        discreet=_SUMS_UP,
    )


def totals_question(table: Table, row: int, source: Grouped, name: str, why: str = "") -> Problem:
    """For a row whose group or site, in the column `name`, seems to be all the others."""
    column = table.columns[name]
    level = column.level(row).shown
    answers = [
        leave_out("It is a total: leave it out", source, name, level),
        keep_level("It is other people: keep it", source, level),
    ]
    message = f"the row marked '{level}' seems to sum up other rows{why}"
    return table.problem(
        message, "Its people would be counted twice.", row, None, answers, _SUMS_UP
    )
