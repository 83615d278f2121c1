"""`data`: from a row per participant to n, mean and SD per group."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from .. import limits
from ..arrays import Flags, Floats
from ..errors import refuse
from ..formatting import weighted_sum
from ..spec.document import Locate
from ..spec.sources import RawData
from .columns import Column
from .groups import grouping_columns
from .ledger import MOST_PROBLEMS, Ledger
from .outliers import far_values
from .selection import select
from .summary import Cell, FileSummary
from .table import Wanted


def summarise_rows(source: RawData, locate: Locate, groups: Sequence[str] | None) -> FileSummary:
    """Summarise the rows by group, and by site if there are sites.

    `groups` are the spec's names for the groups; with None, the levels found are the groups.
    """
    if source.outcome is None:
        raise refuse(
            "'outcome' is missing", "Add 'outcome:' with the column to analyse.", "outcome"
        )
    if isinstance(source.outcome, str):
        weights, in_words = {source.outcome: 1.0}, source.outcome
        wanted = [Wanted(source.outcome, ("outcome",), numeric=True)]
    else:
        weights, in_words = source.outcome, weighted_sum(source.outcome.items())
        wanted = [Wanted(name, ("outcome", name), numeric=True) for name in weights]
    if not any(weights.values()):
        raise refuse("every weight is 0", "Give weights such as {post: 1, pre: -1}.", "outcome")
    names = [*(groups or ()), *source.rename]
    selection = select(source, locate, wanted + grouping_columns(source), names, source.missing)
    columns = [selection.table.columns[name] for name in weights]
    if len({column.position for column in columns}) < len(columns):
        raise refuse("one column is weighted twice", "Give each column once.", "outcome")

    ledger = Ledger(source, selection, groups, source.missing)
    scores = [_scores(column, source.missing, ledger) for column in columns]
    analysed = ledger.usable()
    for values in scores:
        analysed = analysed & ~np.isnan(values)
    if not analysed.all():
        scores = [values[analysed] for values in scores]
    for column, values, weight in zip(columns, scores, weights.values(), strict=True):
        selection.notes.extend(far_values(column.name, values))
        values *= weight
    outcome = reduce(np.add, scores)
    if max(outcome.max(initial=0), -outcome.min(initial=0)) > limits.LARGEST_NUMBER:
        raise refuse("the weighted sum is too large", "Use smaller weights.", "outcome")
    return ledger.close(_cells(outcome, analysed, ledger), analysed, in_words, None)


def _scores(column: Column, missing: Sequence[str], ledger: Ledger) -> Floats:
    """The column's numbers in the selected rows. Anything else there is rejected."""
    rows, table = ledger.selection.rows, ledger.selection.table
    numbers, unusable = column.numbers(missing)
    bad = np.flatnonzero(unusable[rows])
    first_of_site = np.unique(ledger.sites.of_row[bad], return_index=True)[1]
    for index in sorted({*bad[:MOST_PROBLEMS].tolist(), *bad[first_of_site].tolist()}):
        row = int(rows[index])
        hint = (
            "Correct the cell, or list its text under 'missing' if it means no answer. "
            "Delete the row if it is a note or a second header."
        )
        # What a participant typed stays out of the report.
        reason = f"the cell in column '{column.name}' is not a usable number"
        ledger.reject(index, table.not_a_number(row, column, hint), reason)
    return numbers[rows]


def _cells(outcome: Floats, analysed: Flags, ledger: Ledger) -> list[Cell]:
    width = len(ledger.groups.names)
    cell = ledger.groups.of_row[analysed].astype(np.intp)
    if ledger.has_sites:
        cell += width * ledger.sites.of_row[analysed]
    n = np.bincount(cell)
    # Measured from one of its own values, a constant cell has an SD of exactly 0.
    origin = np.zeros(len(n))
    origin[cell] = outcome
    deviation = outcome - origin.take(cell)
    shift = np.bincount(cell, deviation) / np.maximum(n, 1)
    deviation -= shift.take(cell)
    sd = np.sqrt(np.bincount(cell, np.square(deviation, out=deviation)) / np.maximum(n - 1, 1))
    return [
        ledger.cell(i // width, i % width, int(n[i]), float(origin[i] + shift[i]), float(sd[i]))
        for i in np.flatnonzero(n).tolist()
    ]
