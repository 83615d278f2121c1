"""The rules of `where` and `where_any`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Flags, Floats
from ...errors import KeyPath, Problems
from ...notes import Note
from ...spec.sources import Condition, Filtered, RawData, plain_rule
from ..table.columns import Column, Fault
from ..table.matching import Matcher
from ..table.table import Table, Wanted
from .rule_words import sets_in_words, where_in_words

Where = Mapping[str, list[str] | Condition]


def filter_columns(source: Filtered) -> Iterator[Wanted]:
    for path, where in _sets(source):
        for name, rule in where.items():
            numeric = isinstance(rule, Condition) and rule.compares_numbers
            yield Wanted(name, (*path, name), numeric)
            for other in rule.per if isinstance(rule, Condition) else ():
                yield Wanted(other, (*path, name, "per"))


def listed_values(source: Filtered) -> list[str]:
    """The values that rules keep."""
    rules = (rule for _, where in _sets(source) for rule in where.values())
    return [value for rule in rules if isinstance(rule, list) for value in rule]


def _sets(source: Filtered) -> Iterator[tuple[KeyPath, Where]]:
    yield ("where",), source.where
    yield from ((("where_any", index), where) for index, where in enumerate(source.where_any))


def _personal_columns(table: Table, source: Filtered) -> tuple[str, ...]:
    """The columns of the rules that identify people, whatever they are called."""
    if not isinstance(source, RawData):
        return ()
    names = [
        name
        for _, where in _sets(source)
        for name, rule in where.items()
        if (isinstance(rule, list) or rule.excluded) and table.columns[name].tells_rows_apart
    ]
    return tuple(dict.fromkeys([*source.identifiers[-1:], *names]))


class Sieve:
    """Applies the rules in turn. `steps` has each in words, with the rows that are left after it.

    A row with a cell that a rule cannot read stays, since another rule may remove it. Those
    cells are in `faults`. What a rule names in the `personal` columns is only counted.
    """

    def __init__(
        self, table: Table, source: Filtered, rows: Flags, missing: Sequence[str], notes: list[Note]
    ) -> None:
        self._table, self._source, self._missing, self._notes = table, source, missing, notes
        self.kept = rows
        self.steps: list[tuple[str, Flags]] = []
        self.faults: list[Fault] = []
        self._problems = Problems()
        people = self.personal = _personal_columns(table, source)
        for name, rule in source.where.items():
            if fixed := {k: v for k, v in _parts(rule).items() if k not in ("within_sd", "per")}:
                meets = self._meets(("where", name), name, rule, self.kept)
                self._keep(where_in_words({name: fixed.get("is", fixed)}, people), meets)
        if source.where_any:
            met = [self._meets_set(path, where) for path, where in list(_sets(source))[1:]]
            plain = [{n: plain_rule(r) for n, r in where.items()} for where in source.where_any]
            self._keep(sets_in_words(plain, people), reduce(np.logical_or, met))
        self._problems.raise_any()
        # Every mean and SD is of the same rows, so the order of the rules does not matter.
        base = self.kept
        for name, rule in source.where.items():
            if isinstance(rule, Condition) and rule.within_sd:
                words = where_in_words({name: {"within_sd": rule.within_sd, "per": rule.per}})
                self._keep(words, self._near_mean(table.columns[name], rule, base))

    def _keep(self, words: str, meets: Flags) -> None:
        self.kept = self.kept & meets
        self.steps.append((words, self.kept))

    def _meets_set(self, path: KeyPath, where: Where) -> Flags:
        meets = self.kept
        for name, rule in where.items():
            meets = self._meets((*path, name), name, rule, meets)
        return meets

    def _meets(self, path: KeyPath, name: str, rule: list[str] | Condition, among: Flags) -> Flags:
        column, meets = self._table.columns[name], among
        matcher = Matcher(column, self._source, path, self._notes, self.personal)
        with self._problems.collect():
            if isinstance(rule, list):
                meets = meets & matcher.kept(rule)
            else:
                if rule.excluded is not None:
                    meets = meets & ~matcher.excluded(rule.excluded)
                if rule.starts_with is not None:
                    meets = meets & matcher.starting(rule.starts_with)
                if rule.min is not None or rule.max is not None:
                    numbers, unusable = self._numbers(column, meets)
                    low = -np.inf if rule.min is None else rule.min
                    high = np.inf if rule.max is None else rule.max
                    meets = meets & (((numbers >= low) & (numbers <= high)) | unusable)
        return meets | (among & column.fault.rows) if column.fault else meets

    def _near_mean(self, column: Column, rule: Condition, among: Flags) -> Flags:
        numbers, unusable = self._numbers(column, among)
        per = [self._table.columns[name].identities() for name in rule.per]
        cells = pd.Series(np.where(among, numbers, np.nan)).groupby(per or np.zeros(len(among)))
        distance = np.abs(numbers - cells.transform("mean").to_numpy())
        sd = cells.transform("std").to_numpy()
        # Where the values are all alike, or there is one, none is far from the others.
        far = (distance > (rule.within_sd or 0) * sd * (1 + 1e-12)) & (sd > 0)
        return np.asarray((~far & ~np.isnan(numbers)) | unusable)

    def _numbers(self, column: Column, among: Flags) -> tuple[Floats, Flags]:
        numbers, unusable = column.numbers(self._missing)
        if absent := np.count_nonzero(among & np.isnan(numbers) & ~unusable):
            self._notes.append(Note.of("where_missing", column=column.name, rows=absent))
        hint = "This rule compares numbers. Correct the cell, or remove the value with 'not'."
        self.faults.append(
            Fault(unusable & among, lambda row: self._table.not_a_number(row, column, hint))
        )
        return numbers, unusable


def _parts(rule: list[str] | Condition) -> dict[str, Any]:
    plain = plain_rule(rule)
    return {"is": plain} if isinstance(plain, list) else plain
