"""What a part of a formula is in each row: a number, text, missing, or impossible."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ...arrays import Flags, Floats, Indices
from ...text import level_key
from ..table.columns import Column
from ..table.numbers import as_text, plain_numbers, truth_of

# For each row, its index among some distinct texts, of which "" is missing.
Words = tuple[Indices, Sequence[str]]


@dataclass(frozen=True)
class Values:
    """`numbers` is NaN in rows that are missing, and in the `worded` rows, which hold text.

    `faults` marks rows without a possible value, by a number that says why; the others have -1.
    The words are made only when a formula needs them, as a column of times has very many.
    """

    numbers: Floats
    worded: Flags | None = None
    faults: Indices | None = None
    spell: Callable[[], Words] | None = field(default=None, repr=False)
    # The column that these are, if they are one as it stands.
    column: Column | None = None

    @classmethod
    def of_words(cls, codes: Indices, texts: Sequence[str], faults: Indices | None) -> "Values":
        plain = plain_numbers(texts, ".")
        numbers = np.array([float(x) if x else np.nan for x in plain])
        worded = np.isnan(numbers) & np.array([text != "" for text in texts])
        return cls(numbers[codes], worded[codes], faults, lambda: (codes, texts))

    @classmethod
    def of_column(cls, column: Column, missing: Sequence[str], faults: Indices | None) -> "Values":
        numbers, worded = column.numbers(missing)
        absent = np.isnan(numbers) & ~worded

        def spell() -> Words:
            codes = np.where(absent, -1, column.codes)
            return codes, [level.shown for level in column.levels]

        if not column.stores_numbers:
            # Among words, None is a word too.
            nones = [i for i, x in enumerate(column.values) if x in ("None", "none", "NONE")]
            if nones and worded.any() and "none" not in map(level_key, missing):
                worded = worded | np.isin(column.codes, nones)
                absent &= ~worded
        if not worded.any():
            return cls(numbers, None, faults, spell, column)
        truths = [truth_of(x) if isinstance(x, str) else None for x in column.values]
        as_numbers = np.array(truths, dtype=float)[column.codes]
        if not np.isnan(as_numbers[worded]).any():
            numbers = np.where(worded, as_numbers, numbers)
        return cls(numbers, worded & np.isnan(numbers), faults, spell, column)

    @cached_property
    def words(self) -> Words:
        if self.spell:
            return self.spell()
        codes, distinct = pd.factorize(self.numbers)
        return codes, [*map(as_text, distinct.tolist()), ""]

    @property
    def absent(self) -> Flags:
        absent = np.isnan(self.numbers)
        return np.asarray(absent if self.worded is None else absent & ~self.worded)


def equal(left: Values, right: Values) -> Flags:
    """Numbers are equal to 12 digits, and text whatever its letter case."""
    a, b = left.numbers, right.numbers
    same = np.abs(a - b) <= 1e-12 * np.minimum(np.abs(a), np.abs(b))
    if left.worded is not None or right.worded is not None:
        keys = [level_key(text) for side in (left, right) for text in side.words[1]]
        first, second = np.split(
            pd.factorize(np.array(keys, dtype=object))[0], [len(left.words[1])]
        )
        same |= first[left.words[0]] == second[right.words[0]]
    return np.asarray(same)


def any_fault(*faults: Indices | None) -> Indices | None:
    marked = [x for x in faults if x is not None]
    return np.maximum.reduce(marked) if marked else None


def faults_in(rows: Flags, faults: Indices | None) -> Indices | None:
    return None if faults is None else np.where(rows, faults, -1)
