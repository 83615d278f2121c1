"""Rows that are there twice, wherever they stand, as when part of an export was added again."""

from collections.abc import Iterator
from functools import reduce
from math import ceil, log, sqrt
from typing import Any

import numpy as np
import pandas as pd
from pandas.util import hash_array

from ...arrays import Floats, Indices
from ...spec.sources import RawData
from ..steps.people import People
from ..table.combinations import first_places
from ..table.table import Table
from .answers import ask_unless_confirmed

# −ln of the chance that a clean file has a run of rows twice.
_SURPRISE = 14
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def ask_about_copies(
    table: Table, source: RawData, people: People, rows: Indices, values: Floats
) -> None:
    """Ask if some of these `rows` are copies of others.

    Only their measures, the `values`, are evidence, since the columns of a design repeat anyway.
    """
    if source.frequencies or (source.participant and not people.identified) or len(rows) < 2:
        return
    for first, again in _suspects(table, source, people, rows, values):
        # A person's own rows twice leave their average as it is, and show nothing about others.
        other = people.of_row[rows[first]] != people.of_row[rows[again]]
        other &= 2 * np.count_nonzero(other) >= len(other)
        if other.any():
            earlier, row = rows[first[other][0]], rows[again[other][0]]
            place = f"line {table.line(earlier)}"
            if table.file_of_row is not None:
                place += f" of {table.files[table.file_of_row[earlier]]}"
            discreet = "rows repeat earlier ones in every column that is used"
            hint = "If they are there twice, delete the copy: its people would count twice."
            problem = table.problem(
                f"{discreet}, as this does {place}", hint, row, None, (), discreet
            )
            ask_unless_confirmed(source, "repeated rows", "They are other people", problem)


def _suspects(
    table: Table, source: RawData, people: People, rows: Indices, values: Floats
) -> Iterator[tuple[Indices, Indices]]:
    measures = _joined(map(hash_array, values.T))
    # Most files are cleared by their measures, which saves hashing every column.
    if next(_copies(measures, measures, values[:, 0]), None) is not None:
        names = [name for name in table.columns if name not in source.identifiers]
        whole = _joined(hash_array(table.columns[name].codes[rows]) for name in names)
        yield from _copies(measures, whole, values[:, 0])
    # With a row per person the unused columns are evidence too. They may only number the rows,
    # so the measures must still be unlikely to match.
    is_per_person = table.hashes is not None and people.size(rows) == len(rows)
    if is_per_person and _chance_of_a_match(measures) < 0.25:
        whole = hash_array(table.hashes[rows]) + measures
        yield from _copies(whole, whole, values[:, 0])


def _chance_of_a_match(hashes: Any) -> float:
    counts = np.unique(hashes[:10_000], return_counts=True)[1]
    return float(np.square(counts / counts.sum()).sum())


def _joined(hashes: Iterator[Any]) -> Any:
    return reduce(lambda a, b: a * _MULTIPLIER + b, hashes)


def _copies(measures: Any, rows: Any, values: Floats) -> Iterator[tuple[Indices, Indices]]:
    """Rows, and their seeming copies: in runs, each under the other, or in any order."""
    # In sorted data equal rows stand together, so each stretch of them is one item.
    starts = np.flatnonzero(np.append(True, measures[1:] != measures[:-1]))
    lengths = np.diff(starts, append=len(rows))
    items = hash_array(measures[starts] + lengths.astype(np.uint64))
    # Doubled, as neighbours are not independent.
    chance = min(2 * _chance_of_a_match(items), 0.75)
    size = max(ceil((2 * log(len(starts)) + _SURPRISE) / -log(chance)), 6)
    if size < len(starts):
        stretches = hash_array(np.add.reduceat(rows, starts) + items)
        runs = _joined(stretches[at : len(starts) - size + at + 1] for at in range(size))
        rises = np.append(0, np.cumsum(np.diff(values[starts]) > 0))
        rises = rises[size - 1 :] - rises[: len(runs)]
        # Invented data may go round the same few rows many times.
        first, again = _twice(runs, 3)
        is_unsorted = (rises[first] > 1) & (rises[first] < size - 2) & (again - first >= size)
        if is_unsorted.any():
            yield starts[first[is_unsorted]], starts[again[is_unsorted]]
    if len(starts) > _SURPRISE and not (lengths % 2).any() and (rows[::2] == rows[1::2]).all():
        yield starts, starts + 1
    # By Cauchy and Schwarz, chance leaves f₂² ≤ 1.5 f₁ f₃, where fₖ values occur k times.
    times = np.unique(rows, return_counts=True)[1]
    once, twice, more = (np.count_nonzero(x) for x in (times == 1, times == 2, times > 2))
    if twice - 3 * sqrt(twice) > sqrt(1.5 * (once + 5) * (more + 3 * sqrt(more) + 1)):
        yield _twice(rows, 2)


def _twice(hashes: Any, most: int) -> tuple[Indices, Indices]:
    """The first and a later place of each hash that recurs, and occurs up to `most` times."""
    ordered = np.sort(hashes)
    places = np.flatnonzero(np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]]))
    codes = pd.factorize(hashes[places])[0]
    first = places[first_places(codes)][codes]
    again = (first != places) & (np.bincount(codes)[codes] <= most)
    return first[again], places[again]
