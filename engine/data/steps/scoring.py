"""`scores`: the mean or sum of a scale's items, and how well the items agree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Flags, Floats, Indices
from ...errors import Problem, refuse, within
from ...formatting import plain
from ...notes import Note
from ...spec.scores import Score
from ...spec.sources import DataRules
from ...text import name_key
from ..cells import Reliability
from ..questions.answers import as_missing
from ..table.columns import Column, Fault
from ..table.table import Table, Wanted


@dataclass(frozen=True, slots=True)
class ItemScores:
    """`answers` has a row per item, reversed where it should be, and a column per row of data."""

    name: str
    score: Score
    items: list[Column]
    answers: Floats

    def reliability(self, rows: Indices) -> Reliability:
        """Cronbach's (1951) α over those of `rows` in which every item is answered."""
        answers, k = self.answers[:, rows], len(self.items)
        answers = answers[:, ~np.isnan(answers).any(axis=0)]
        n, alpha, against = answers.shape[1], None, []
        if k > 1 and n > 2 and np.ptp(answers.sum(axis=0)) > 0:
            covariance = np.cov(answers)
            # α = k / (k − 1) × (1 − Σ var(item) / var(total))
            alpha = float(k / (k - 1) * (1 - covariance.trace() / covariance.sum()))
            with_rest = covariance.sum(axis=1) - covariance.diagonal()
            noise = 1e-12 * covariance.trace()
            against = [x.name for x, c in zip(self.items, with_rest, strict=True) if c < -noise]
        return Reliability(self.name, k, n, alpha, tuple(against))


def item_columns(source: DataRules) -> Iterator[Wanted]:
    """The columns of the file that scores need. An earlier score may be an item too."""
    earlier: set[str] = set()
    for name, score in source.scores.items():
        for key, items in ((score.kind, score.items), ("reverse", score.reverse)):
            for item in items:
                if name_key(item) not in earlier:
                    yield Wanted(item, ("scores", name, key), numeric=True, several=True)
        earlier.add(name_key(name))


def odd_ranges(table: Table, score: Score) -> Iterator[Note]:
    """Q1..Q9 goes by the file's order, which may take in a timer, or put Q10 next to Q1."""
    for span in score.items:
        names = table.ranges.get(span, [])
        numbered = [re.fullmatch(r"(.*?)([0-9]+)_?r?", name_key(name)) for name in names]
        if names and (first := numbered[0]) and (last := numbered[-1]) and first[1] == last[1]:
            has_others = not all(item and item[1] == first[1] for item in numbered)
            if has_others or 2 * len(names) <= int(last[2]) - int(first[2]):
                yield Note.of("range_odd", span=span, columns=list(names))


def scored(table: Table, source: DataRules, spellings: list[str]) -> tuple[Table, list[ItemScores]]:
    """The table with a column for each score, under each of its `spellings` in the spec."""
    scales = []
    spellings = spellings + [x for s in source.scores.values() for x in (*s.items, *s.reverse)]
    for index, (name, score) in enumerate(source.scores.items()):
        with within("scores", name):
            scale, fault = _scale(name, score, table, source)
        answered = np.count_nonzero(~np.isnan(scale.answers), axis=0)
        # A sum is scaled up to the full number of items.
        times = len(scale.items) if score.kind == "sum" else 1
        values = np.nansum(scale.answers, axis=0) * times / np.maximum(answered, 1)
        values[answered < (score.min_items or len(scale.items))] = np.nan
        column = Column(name, -1 - index, values, derived=True, fault=fault)
        named = {key: column for key in (name, *spellings) if name_key(key) == name_key(name)}
        table = replace(table, columns={**table.columns, **named})
        scales.append(scale)
    return table, scales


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
        numbers, unusable = item.numbers(source.missing)
        unusable = unusable | (numbers < low) | (numbers > high)
        bad.append(unusable | item.fault.rows if item.fault else unusable)
        answers[index] = low + high - numbers if item.position in reversed_ else numbers

    def problem(row: int) -> Problem:
        item = next(item for item, rows in zip(items, bad, strict=True) if rows[row])
        if item.fault and item.fault.rows[row]:
            return item.fault.problem(row)
        if item.numbers(source.missing)[1][row]:
            hint = "Give the answers their numbers with 'recode', or list this under 'missing'."
            return table.not_a_number(row, item, hint)
        fault = f"is outside the range of '{name}', {plain(low)} to {plain(high)}"
        hint = "Correct the cell or 'range'."
        return table.bad_cell(row, item, fault, hint, [as_missing(source, item.text(row))])

    return ItemScores(name, score, items, answers), Fault(np.any(bad, axis=0), problem)
