"""One column of a table, read as numbers or as levels."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ... import limits
from ...arrays import Flags, Floats, Indices
from ...errors import Problem
from ...text import level_key
from .combinations import Partition
from .numbers import NO_VALUE, Mark, Value, as_text, bare_numbers, is_number, plain_numbers

_FEWEST_IDS = 10
# Columns that are taken out of the cells of another have positions from here on.
FIRST_NESTED = 10**9


def to_value(cell: object) -> Value:
    """A cell of a workbook or DataFrame as text or a number."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool | np.bool_):
        return str(cell).upper()
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False, default=to_value, skipkeys=True)
    if pd.isna(cell) is True:
        return ""
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return float(cell) if isinstance(cell, Real | Decimal) else str(cell)


class Level(NamedTuple):
    """A distinct value of a column. `keys` are what it answers to: its label, then its code."""

    name: str
    keys: tuple[str, ...]
    blank: bool
    declared_missing: bool

    @property
    def shown(self) -> str:
        """The name without stray spaces, and a code such as 1.0 as 1."""
        return self.keys[0] if self.keys[0].lstrip("-").isdigit() else " ".join(self.name.split())

    def is_absent(self, missing: AbstractSet[str], named: AbstractSet[str] = frozenset()) -> bool:
        """Whether it means no answer, given the keys of `missing` codes and of `named` levels."""
        if self.name and not named.isdisjoint(self.keys):
            return False
        return self.blank or self.declared_missing or not missing.isdisjoint(self.keys)


class Fault(NamedTuple):
    """Rows that are an error if the rules keep them, and what is wrong with one."""

    rows: Flags
    problem: Callable[[int], Problem]


@dataclass(frozen=True)
class Column:
    """`cells` is an array of floats, or of values. A score has a negative `position`.

    A column that is `derived`, by recoding or scoring, no longer holds missing codes.
    """

    name: str
    position: int
    cells: Any
    mark: Mark = field(default_factory=Mark)
    labels: Mapping[Value, str] = field(default_factory=dict)
    declared_missing: frozenset[Value] = frozenset()
    derived: bool = False
    fault: Fault | None = None

    @property
    def stores_numbers(self) -> bool:
        return bool(self.cells.dtype.kind == "f")

    @cached_property
    def _distinct(self) -> tuple[Indices, list[Value]]:
        codes, values = pd.factorize(self.cells)
        # pandas gives an absent value the code -1, which picks the blank at the end.
        return codes, [*values.tolist(), ""]

    @property
    def codes(self) -> Indices:
        """For each row, its index in `values`, `levels` and `plain`."""
        return self._distinct[0]

    @property
    def values(self) -> list[Value]:
        return self._distinct[1]

    @cached_property
    def levels(self) -> list[Level]:
        label_keys = {level_key(label) for label in self.labels.values()}
        levels = []
        for value in self.values:
            code, label = as_text(value), self.labels.get(value, "").strip()
            key = level_key(code)
            keys: tuple[str, ...] = (key,)
            if label:
                # A name that is one value's label and another's code means the label.
                keys = (level_key(label),) if key in label_keys else (level_key(label), key)
            blank = not label and key in NO_VALUE
            levels.append(Level(label or code, keys, blank, value in self.declared_missing))
        return levels

    @cached_property
    def plain(self) -> list[str | None]:
        """Each value as a plain number; "" if it is missing, None if it is unreadable."""
        plain = plain_numbers(self.values, *self.mark)
        return [
            "" if value in self.declared_missing else number
            for value, number in zip(self.values, plain, strict=True)
        ]

    @cached_property
    def _floats(self) -> Floats:
        """Each value as a number; NaN if it is missing, infinite if it is unreadable."""
        if not self.declared_missing and (bare := bare_numbers(self.values, self.mark.usual)):
            return np.array(bare)
        return np.array([np.inf if p is None else float(p or "nan") for p in self.plain])

    @cached_property
    def answered(self) -> Flags:
        """The rows that hold anything, even a missing code or a fault."""
        if self.stores_numbers:
            return np.asarray(~np.isnan(self.cells))
        filled = ~self.per_row(str(x).strip().casefold() in NO_VALUE for x in self.values)
        return filled | self.fault.rows if self.fault else filled

    def per_row(self, flags: Iterable[bool]) -> Flags:
        """Spread a flag for each distinct value over the rows."""
        return np.fromiter(flags, dtype=bool)[self.codes]

    def numbers(self, missing: Sequence[str] = ()) -> tuple[Floats, Flags]:
        """Each row's number, NaN where there is none, and which rows hold something unusable."""
        missing = () if self.derived else missing
        keys = {level_key(code) for code in missing}
        codes = [float(code) for code in plain_numbers(missing, ".") if code]
        if self.stores_numbers:
            numbers = self.cells
            codes += [code for code in self.declared_missing if isinstance(code, float)]
        else:
            distinct = self._floats.copy()
            if keys:
                words = np.flatnonzero(np.isinf(distinct))
                distinct[[i for i in words if level_key(as_text(self.values[i])) in keys]] = np.nan
            numbers = distinct[self.codes]
        codes += [
            code
            for code, label in self.labels.items()
            if isinstance(code, float) and level_key(label) in keys
        ]
        unusable = (numbers > limits.LARGEST_NUMBER) | (numbers < -limits.LARGEST_NUMBER)
        absent = unusable | np.isin(numbers, codes)
        return (np.where(absent, np.nan, numbers) if absent.any() else numbers), unusable

    def identities(self) -> Indices:
        """A number for each row that is the same for spellings of one level; -1 if it is blank."""
        keys = [None if x.blank or x.declared_missing else x.keys[0] for x in self.levels]
        return np.asarray(pd.factorize(np.array(keys, dtype=object))[0][self.codes])

    def partition(
        self,
        rows: Indices,
        ranked: bool,
        missing: AbstractSet[str] = frozenset(),
        named: AbstractSet[str] = frozenset(),
    ) -> Partition:
        """The levels in these rows, in order of appearance or, if `ranked`, of their codes."""
        codes = self.codes[rows]
        present = pd.unique(codes).tolist()
        names: dict[str, tuple[int, str]] = {}
        indices = np.full(len(self.values), -1)
        for code in sorted(present, key=self.rank) if ranked else present:
            if not (level := self.levels[code]).is_absent(missing, named):
                indices[code] = names.setdefault(level.keys[0], (len(names), level.shown))[0]
        return Partition([name for _, name in names.values()], indices[codes])

    def tells_apart(self, person: Indices | None) -> bool:
        """Whether nearly each person, or else row, has a text or a serial number of their own."""
        # Measurements name nobody, and may have too many values to spell out.
        if not np.isinf(self._floats).any() and (self._floats % 1 > 0).any():
            return False
        held = self.per_row(not level.blank for level in self.levels)
        codes = self.codes[held]
        filled, people = pd.unique(codes), len(codes)
        if person is not None:
            people = len(pd.unique(person[held] * len(self.values) + codes))
        if len(filled) < max(_FEWEST_IDS, 0.8 * people):
            return False
        numbers = self._floats[filled]
        if not np.isfinite(numbers).all():
            return True
        is_serial = np.ptp(numbers) < 1.5 * len(filled) or 1e4 <= numbers.min() > numbers.max() / 10
        return bool((numbers % 1 == 0).all() and is_serial)

    def is_numeric(self, rows: Indices) -> bool:
        """Whether at least half of what these rows hold is numbers."""
        if self.stores_numbers:
            return True
        numbers = self.per_row(
            bool(plain) or is_number(as_text(value))
            for value, plain in zip(self.values, self.plain, strict=True)
        )
        filled = self.per_row(plain != "" for plain in self.plain)
        return bool(2 * numbers[rows].sum() >= filled[rows].sum())

    def level(self, row: int) -> Level:
        return self.levels[int(self.codes[row])]

    def text(self, row: int) -> str:
        return as_text(to_value(self.cells[row]))

    def rank(self, code: int) -> tuple[float, str]:
        """A key that sorts values by their code in the file."""
        number = self._floats[code]
        return np.inf if np.isnan(number) else number, as_text(self.values[code])
