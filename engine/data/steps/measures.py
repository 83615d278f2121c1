"""The outcome, and other columns that an analysis asks for, in each selected row."""

from collections.abc import Sequence

import numpy as np

from ... import limits
from ...arrays import Floats
from ...errors import refuse
from ...formatting import series, weighted_sum
from ...notes import Note
from ...spec.sources import RawData
from ..ledger import MOST_PROBLEMS, Ledger
from ..table.columns import Column
from ..table.combinations import Partition
from ..table.matching import Matcher
from ..table.table import Wanted
from .selection import Selection

# The columns of one outcome, each with its weight.
Weights = dict[Wanted, float]


def outcome_columns(source: RawData, numeric: bool) -> list[Weights]:
    """One outcome, one for each of `conditions`, or none."""
    if source.conditions:
        named = source.conditions.items()
        return [{Wanted(column, ("conditions", name), numeric): 1.0} for name, column in named]
    if isinstance(source.outcome, str):
        return [{Wanted(source.outcome, ("outcome",), numeric): 1.0}]
    if source.outcome is None:
        return []
    if not any(source.outcome.values()):
        raise refuse("every weight is 0", "For a difference, give 1 and -1.", "outcome")
    return [{Wanted(x, ("outcome", x), True): weight for x, weight in source.outcome.items()}]


def outcome_in_words(outcomes: Sequence[Weights]) -> str | None:
    sums = (weighted_sum((use.name, w) for use, w in weights.items()) for weights in outcomes)
    return series(sums) or None


def read_outcomes(
    outcomes: Sequence[Weights], source: RawData, ledger: Ledger, event: Sequence[str]
) -> Floats:
    """A column for each outcome, with NaN where a row lacks it."""
    columns, rows = ledger.selection.table.columns, ledger.selection.rows
    uses = [use for weights in outcomes for use in weights]
    if len({columns[use.name].position for use in uses}) < len(uses):
        verb = "named" if source.conditions else "weighted"
        raise refuse(f"one column is {verb} twice", "Give each column once.", uses[0].path[0])
    values = np.zeros((len(rows), len(outcomes)))
    for index, weights in enumerate(outcomes):
        for use, weight in weights.items():
            column = columns[use.name]
            if use.numeric:
                values[:, index] += weight * read_numbers(column, source, ledger)
            else:
                happened = Matcher(column, source, ("event",), ledger.selection.notes).kept(event)
                answers = read_levels(column, ledger.selection).of_row
                values[:, index] = np.where(answers >= 0, happened[rows], np.nan)
                if (others := len(np.unique(answers[values[:, index] == 0]))) > 1:
                    ledger.selection.notes.append(Note.of("several_non_events", others=others))
    if (np.abs(values) > limits.LARGEST_NUMBER).any():
        raise refuse("the weighted sum is too large", "Use smaller weights.", "outcome")
    return values


def read_numbers(column: Column, source: RawData, ledger: Ledger) -> Floats:
    """The column's numbers in the selected rows. Anything else there is rejected."""
    rows, table = ledger.selection.rows, ledger.selection.table
    numbers, unusable = column.numbers(source.missing_codes)
    bad = np.flatnonzero(unusable[rows])
    hint = (
        "Correct the cell, give its text a number with 'recode', "
        "or list it under 'missing' if it means no answer. "
        "Delete the row if it is a note or a second header."
    )
    first = bad[:MOST_PROBLEMS]
    if len(bad) and not column.is_numeric(rows):
        hint = (
            "Give the answers their numbers with 'recode' or, for a yes or no, "
            "name the answer that counts with 'event'."
        )
        first = bad[:1]
    first_of_site = np.unique(ledger.sites.of_row[bad], return_index=True)[1]
    for index in sorted({*first.tolist(), *bad[first_of_site].tolist()}):
        ledger.reject(index, table.not_a_number(int(rows[index]), column, hint))
    return numbers[rows]


def read_levels(column: Column, selection: Selection) -> Partition:
    """The column's levels in the selected rows, in order of their codes or names."""
    return column.partition(selection.rows, ranked=True, missing=selection.rules.missing_keys)
