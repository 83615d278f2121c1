"""The scores and formulas of a spec as columns. Each is made when it is first needed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from ...arrays import Flags
from ...errors import refuse, within
from ...notes import Note
from ...spec.formulas import OVER_SAMPLE, parse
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
    derived = rules.derived.keys()
    uses = [use for use in wanted if name_key(use.name) not in derived]
    uses += [x for user, x in inputs(rules) if name_key(x.name) not in derived - {name_key(user)}]
    uses += [Wanted(name, ("recode", name), several=True) for name in rules.recode]
    if isinstance(rules.missing, dict):
        uses += [Wanted(name, ("missing", name), several=True) for name in rules.missing]
    return uses


def over_sample(rules: DataRules) -> set[str]:
    """The keys of the formulas that use `centre` or `z`."""
    return {name_key(name) for name, x in rules.compute.items() if parse(x).calls(OVER_SAMPLE)}


def depends_on(rules: DataRules, names: Sequence[str]) -> set[str]:
    """The keys of these names, and of all that they are made from."""
    keys, size = set(map(name_key, names)), 0
    while len(keys) > size:
        size = len(keys)
        keys |= {name_key(use.name) for user, use in inputs(rules) if name_key(user) in keys}
    return keys


class Derived:
    """`table` has the columns of `inputs` and, under each of their `spellings`, the derived ones.

    `facts` has, by key, the own rows of each column that was copied to a person's other rows. It
    gains the derived columns that are made of such columns alone. `centre` and `z` go by the
    rows of `sample`.
    """

    def __init__(
        self,
        inputs: Table,
        rules: DataRules,
        spellings: Sequence[str],
        people: People,
        facts: Mapping[str, Flags],
        sample: Flags,
    ) -> None:
        self.inputs, self.people, self.input_facts, self.facts = inputs, people, facts, dict(facts)
        self._rules, self._sample = rules, sample
        self._names = rules.derived
        self._made: dict[str, Column] = {}
        self._making: list[str] = []
        self.scales: list[ItemScores] = []
        self.notes: list[Note] = []
        names = [x for x in (*self._names.values(), *spellings) if name_key(x) in self._names]
        made = {name: self._column(name) for name in names}
        self.table = replace(inputs, columns={**inputs.columns, **made})

    def remade(self, people: People | None = None, sample: Flags | None = None) -> Table:
        """The table with other `people`, or with `centre` and `z` over another `sample`."""
        names, sample = list(self.table.columns), self._sample if sample is None else sample
        people = people or self.people
        return Derived(self.inputs, self._rules, names, people, self.input_facts, sample).table

    def _column(self, name: str) -> Column:
        key = name_key(name)
        if key not in self._names or self._making[-1:] == [key]:
            return self.inputs.columns[name]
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
        rules = self._rules
        used = [
            member
            for user, use in inputs(rules)
            if user == name
            for member in self.inputs.ranges.get(use.name, [use.name])
        ]
        table = replace(self.inputs, columns={member: self._column(member) for member in used})
        own = self._own_rows(used)
        if name in rules.scores:
            with within("scores", name):
                column, scale = scored(name, position, table, rules)
            self.scales.append(scale)
        else:
            missing = rules.missing_codes
            calculator = Calculator(
                name, table, self._own_rows, missing, self.people, self._sample, self.notes
            )
            column = calculator.computed(parse(rules.compute[name]), position)
        self.facts.pop(name_key(name), None)
        if own is not None:
            self.facts[name_key(name)] = own
        return column

    def _own_rows(self, names: Sequence[str]) -> Flags | None:
        if not names or any(name_key(name) not in self.facts for name in names):
            return None
        return reduce(np.logical_or, (self.facts[name_key(name)] for name in names))
