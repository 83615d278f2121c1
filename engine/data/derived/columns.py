"""The scores and formulas of a spec as columns. Each is made when it is first needed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from ...arrays import Flags
from ...errors import refuse, within
from ...notes import Note
from ...spec.formulas import parse
from ...spec.sources import DataRules
from ...text import name_key
from ..steps.people import People
from ..table.columns import Column
from ..table.table import Table, Wanted
from .formulas import Calculator
from .scoring import ItemScores, scored


def inputs(rules: DataRules) -> Iterator[tuple[str, Wanted]]:
    """The name of each score and formula, with each of the columns that it uses."""
    for name, score in rules.scores.items():
        for key, items in ((score.kind, score.items), ("reverse", score.reverse)):
            for item in items:
                yield name, Wanted(item, ("scores", name, key), numeric=True, several=True)
    for name, formula in rules.compute.items():
        yield from ((name, Wanted(x, ("compute", name))) for x in parse(formula).columns)


def file_columns(rules: DataRules, wanted: Sequence[Wanted]) -> list[Wanted]:
    """What must be read for the `wanted` columns. In its own formula, a name is the file's."""
    derived = set(map(name_key, [*rules.scores, *rules.compute]))
    return [
        use
        for user, use in (*(("", use) for use in wanted), *inputs(rules))
        if name_key(use.name) not in derived - {name_key(user)}
    ]


def depends_on(rules: DataRules, names: Sequence[str]) -> set[str]:
    """The keys of these names, and of all that they are made from."""
    keys, size = set(map(name_key, names)), 0
    while len(keys) > size:
        size = len(keys)
        keys |= {name_key(use.name) for user, use in inputs(rules) if name_key(user) in keys}
    return keys


class Derived:
    """`table` has the file's columns and, under each of their `spellings`, the derived ones.

    `facts` has, by key, the own rows of each column that was copied to a person's other rows. It
    gains the derived columns that are made of such columns alone.
    """

    def __init__(
        self,
        table: Table,
        rules: DataRules,
        spellings: Sequence[str],
        people: People,
        facts: Mapping[str, Flags],
        sample: Flags,
    ) -> None:
        self._read, self._rules, self._people, self._sample = table, rules, people, sample
        self._names = {name_key(name): name for name in (*rules.scores, *rules.compute)}
        self._made: dict[str, Column] = {}
        self._making: list[str] = []
        self.facts = dict(facts)
        self.scales: list[ItemScores] = []
        self.notes: list[Note] = []
        names = [x for x in (*self._names.values(), *spellings) if name_key(x) in self._names]
        self.table = replace(
            table, columns={**table.columns, **{x: self._column(x) for x in names}}
        )

    def _column(self, name: str) -> Column:
        key = name_key(name)
        if key not in self._names or self._making[-1:] == [key]:
            return self._read.columns[name]
        if key in self._making:
            hint = "Give the result a name that the file does not have."
            name = self._names[key]
            section = "scores" if name in self._rules.scores else "compute"
            raise refuse(f"'{name}' is made from itself, by way of another", hint, section, name)
        if key not in self._made:
            self._making.append(key)
            self._made[key] = self._make(self._names[key], -1 - list(self._names).index(key))
            self._making.pop()
        return self._made[key]

    def _make(self, name: str, position: int) -> Column:
        table, rules = self._read, self._rules
        used = [
            member
            for user, use in inputs(rules)
            if user == name
            for member in table.ranges.get(use.name, [use.name])
        ]
        columns = {member: self._column(member) for member in used}
        own = self._own_rows(used)
        if name in rules.scores:
            with within("scores", name):
                column, scale = scored(name, position, replace(table, columns=columns), rules)
            self.scales.append(scale)
        else:
            column = Calculator(
                name,
                table,
                columns.__getitem__,
                self._own_rows,
                rules.missing_codes,
                self._people,
                self._sample,
                self.notes,
            ).computed(parse(rules.compute[name]), position)
        self.facts.pop(name_key(name), None)
        if own is not None:
            self.facts[name_key(name)] = own
        return column

    def _own_rows(self, names: Sequence[str]) -> Flags | None:
        if not names or any(name_key(name) not in self.facts for name in names):
            return None
        return reduce(np.logical_or, (self.facts[name_key(name)] for name in names))
