"""From rows to people: each person's value in each condition."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Flags, Floats, Indices
from ...errors import Answer, InputError, refuse
from ...notes import Note
from ...spec.sources import RawData
from ..ledger import Ledger
from ..table.combinations import Partition, first_places
from .conditions import Cells


@dataclass(frozen=True, slots=True)
class Observations:
    """The outcomes before they are averaged: an entry for each one in a row that is kept.

    `group` is an index into the `groups` of `Participants`, and `condition` one into its `within`,
    or 0 if that is empty. Those who lack a condition are here, though they have no averages.
    `levels` are the columns that were asked for per row, and `numbers` those among them that are
    covariates and hold numbers.
    """

    person: Indices
    group: Indices
    condition: Indices
    outcome: Floats
    levels: dict[str, Partition]
    numbers: dict[str, Floats]


class Averager:
    """Indices and masks run over the selected rows. Without `participant`, each row is a person.

    `rows` are those that have all that is needed. After `average`, `outcomes` and `first_rows`
    have an entry for each person who met every condition, and `analysed` marks their rows.
    """

    def __init__(self, source: RawData, ledger: Ledger, cells: Cells, present: Flags) -> None:
        self._source, self._ledger, self._condition = source, ledger, cells.within
        self._table, self._selected = ledger.selection.table, ledger.selection.rows
        self.cells = cells.names
        self.within = list(cells.within.names if cells.within else source.conditions)
        person = ledger.selection.people.of_row[self._selected]
        ledger.unassign((person < 0) | (cells.within.of_row < 0 if cells.within else False))
        ledger.ask_about_unassigned(present)
        self.rows = np.flatnonzero(ledger.usable() & present)
        self._person: Indices = pd.factorize(person[self.rows])[0]
        self._first = self.rows[first_places(self._person)]

    def average(self, values: Floats, keeps_all: bool = False) -> None:
        """With `keeps_all`, those who lack a condition still count as analysed."""
        self._require_one_group()
        size, aggregate = len(self._first), self._source.aggregate
        if self._condition:
            width = len(self.within)
            cell = self._person * width + self._condition.of_row[self.rows]
            table = per_person(values[self.rows, 0], cell, size * width, aggregate)
            table = table.reshape(size, width)
        else:
            table = np.empty((size, values.shape[1]))
            for index, column in enumerate(values[self.rows].T):
                table[:, index] = per_person(column, self._person, size, aggregate)
        if self._source.conditions and self._is_between(table):
            table = self._regrouped(table)
        self._complete = np.asarray(~np.isnan(table).any(axis=1))
        if size and not self._complete.any():
            hint = "If each person met only one, name the column under 'group' instead."
            raise refuse("nobody has an outcome in every condition", hint, "within")
        if not keeps_all and (lacking := int(np.count_nonzero(~self._complete))):
            self._ledger.selection.notes.append(Note.of("conditions_lacking", people=lacking))
        self.outcomes, self.first_rows = table[self._complete], self._first[self._complete]
        self.analysed = np.zeros(len(self._selected), dtype=bool)
        self.analysed[self.rows] = self._complete[self._person] | keeps_all

    def observations(
        self, values: Floats, levels: dict[str, Partition], numbers: dict[str, Floats]
    ) -> Observations:
        rows = self.rows
        at, column = np.nonzero(~np.isnan(values[rows]))
        condition = self._condition.of_row[rows[at]] if self._condition else column
        return Observations(
            self._person[at],
            self._ledger.groups.of_row[rows[at]].astype(np.intp),
            condition if self.within else np.zeros_like(at),
            values[rows[at], column],
            {name: Partition(x.names, x.of_row[rows[at]]) for name, x in levels.items()},
            {name: x[rows[at]] for name, x in numbers.items()},
        )

    def numbers(self, values: Floats) -> Floats:
        averages = per_person(
            values[self.rows], self._person, len(self._first), self._source.aggregate
        )
        return averages[self._complete]

    def levels(self, name: str, levels: Partition, each: Indices) -> Partition:
        """The levels of the people at `each`. A column of numbers may vary within a person."""
        column = self._table.columns[name]
        row = self._changes(levels.of_row)
        if row is not None and not column.is_numeric(self._selected):
            message = f"column '{column.name}' changes within one participant"
            hint = "Use a column that describes people, not trials."
            raise InputError(self._table.problem(message, hint, row, column))
        used, of_row = np.unique(levels.of_row[self.first_rows[each]], return_inverse=True)
        return Partition([levels.names[index] for index in used], of_row)

    def _changes(self, of_row: Indices) -> int | None:
        """The first row of the table that differs from its person's first row."""
        differs = self.rows[of_row[self.rows] != of_row[self._first][self._person]]
        return int(self._selected[differs[0]]) if len(differs) else None

    def _require_one_group(self) -> None:
        source = self._source
        if (row := self._changes(self._ledger.groups.of_row)) is not None:
            by_group = [*source.group, *source.identifiers]
            answers = [
                Answer("Each person meets several", ("within",), source.group + source.within),
                Answer("People are numbered anew in each group", ("participant",), by_group),
            ]
            message, hint = "one participant is in two groups", "Are those conditions or groups?"
            raise InputError(self._table.problem(message, hint, row, None, answers))

    def _is_between(self, table: Floats) -> bool:
        several = np.count_nonzero(~np.isnan(table), axis=1) > 1
        if several.any() and 2 * several.sum() < len(several):
            column = list(self._source.conditions.values())[-1]
            raise InputError(
                self._table.problem(
                    "this participant has several conditions, where most have one",
                    "If each person met one, correct the row or leave it out with 'where'. If "
                    f"each met all, keep those who finished, by a rule that '{column}' is not NA.",
                    int(self._selected[self._first[several.argmax()]]),
                )
            )
        return not several.any()

    def _regrouped(self, table: Floats) -> Floats:
        """Each person is in the group of the one column that they filled."""
        ledger, filled = self._ledger, np.isnan(table).argmin(axis=1)
        of_row = np.full(len(self._selected), -1)
        of_row[self.rows] = (
            ledger.groups.of_row[self.rows] * len(self.within) + filled[self._person]
        )
        ledger.groups = Partition([name for row in self.cells for name in row], of_row)
        ledger.unassign(of_row < 0)
        self.within, self.cells = [], [[name] for name in ledger.groups.names]
        return table[np.arange(len(table)), filled, None]


def per_person(values: Floats, cell: Indices, size: int, aggregate: str) -> Floats:
    """The mean or median of the values in each of `size` cells; NaN where there are none."""
    averages = np.full(size, np.nan)
    if np.bincount(cell, minlength=1).max() <= 1:
        averages[cell] = values
    else:
        series = pd.Series(values).groupby(cell).agg(aggregate)
        averages[series.index] = series
    return averages
