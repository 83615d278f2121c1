"""`scores`: the mean or sum of a scale's items, and how well the items agree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Indices
from ...errors import Problem, refuse
from ...formatting import plain
from ...spec.scores import Score
from ...spec.sources import DataRules
from ...text import name_key
from ..cells import Reliability
from ..questions.answers import as_missing
from ..table.columns import Column, Fault
from ..table.table import Table


@dataclass(frozen=True, slots=True)
class ItemScores:
    """`answers` has a row per item, reversed where it should be, and a column per row of data."""

    name: str
    score: Score
    items: list[Column]
    answers: Floats
    reversed: list[str]

    def complete(self, rows: Indices) -> Floats:
        """The answers in those of `rows` in which every item is answered."""
        answers = self.answers[:, rows]
        return answers[:, ~np.isnan(answers).any(axis=0)]

    def reliability(self, rows: Indices) -> Reliability:
        """Cronbach's (1951) α. A row that stands for several people is in `rows` as often."""
        answers, k = self.complete(rows), len(self.items)
        n, alpha, against = answers.shape[1], None, []
        if k > 1 and n > 2 and np.ptp(answers.sum(axis=0)) > 0:
            covariance = np.cov(answers)
            # α = k / (k − 1) × (1 − Σ var(item) / var(total))
            alpha = float(k / (k - 1) * (1 - covariance.trace() / covariance.sum()))
            with_rest = covariance.sum(axis=1) - covariance.diagonal()
            noise = 1e-12 * covariance.trace()
            against = [x.name for x, c in zip(self.items, with_rest, strict=True) if c < -noise]
        return Reliability(self.name, k, n, alpha, tuple(against))


def odd_ranges(table: Table, score: Score) -> Iterator[tuple[str, Sequence[str]]]:
    """The ranges of a score whose columns are not what their ends suggest, with those columns.

    Q1..Q9 goes by the file's order, which may take in a timer, or put Q10 next to Q1.
    """
    for span in score.items:
        names = table.ranges.get(span, [])
        numbered = [re.fullmatch(r"(.*?)([0-9]+)_?r?", name_key(name)) for name in names]
        if names and (first := numbered[0]) and (last := numbered[-1]) and first[1] == last[1]:
            has_others = not all(item and item[1] == first[1] for item in numbered)
            if has_others or 2 * len(names) <= int(last[2]) - int(first[2]):
                yield span, names


def scored(name: str, position: int, table: Table, source: DataRules) -> tuple[Column, ItemScores]:
    score = source.scores[name]
    scale, fault = _scale(name, score, table, source)
    answered = np.count_nonzero(~np.isnan(scale.answers), axis=0)
    # A sum is scaled up to the full number of items.
    times = len(scale.items) if score.kind == "sum" else 1
    values = np.nansum(scale.answers, axis=0) * times / np.maximum(answered, 1)
    values[answered < (score.min_items or len(scale.items))] = np.nan
    return Column(name, position, values, derived=True, fault=fault), scale


def _scale(name: str, score: Score, table: Table, source: DataRules) -> tuple[ItemScores, Fault]:
    items = [column for item in score.items for column in table.members(item)]
    reversed_ = {x.position: x.name for item in score.reverse for x in table.members(item)}
    places = [item.position for item in items]
    if twice := [item.name for item in items if places.count(item.position) > 1]:
        raise refuse(f"'{twice[0]}' is listed twice", "Give each item once.", score.kind)
    if strangers := [column for at, column in reversed_.items() if at not in places]:
        hint = f"List it under '{score.kind}' as well, or remove it here."
        raise refuse(f"'{strangers[0]}' is not an item of this score", hint, "reverse")
    if (score.min_items or 0) > len(items):
        raise refuse(f"this score has only {len(items)} items", "Ask for fewer.", "min_items")

    low, high = score.range or (-np.inf, np.inf)
    answers = np.empty((len(items), len(table.lines)))
    bad: list[Flags] = []
    for index, item in enumerate(items):
        numbers, unusable = item.numbers(source.missing_codes)
        unusable = unusable | (numbers < low) | (numbers > high)
        bad.append(unusable | item.fault.rows if item.fault else unusable)
        answers[index] = low + high - numbers if item.position in reversed_ else numbers

    def problem(row: int) -> Problem:
        item = next(item for item, rows in zip(items, bad, strict=True) if rows[row])
        if item.fault and item.fault.rows[row]:
            return item.fault.problem(row)
        if item.numbers(source.missing_codes)[1][row]:
            hint = "Give the answers their numbers with 'recode', or list this under 'missing'."
            return table.not_a_number(row, item, hint)
        fault = f"is outside the range of '{name}', {plain(low)} to {plain(high)}"
        hint = "Correct the cell or 'range'."
        return table.bad_cell(
            row, item, fault, hint, [as_missing(source, item.name, item.text(row))]
        )

    scale = ItemScores(name, score, items, answers, list(reversed_.values()))
    return scale, Fault(np.any(bad, axis=0), problem)
