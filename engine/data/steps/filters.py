"""The rules of `where` and `where_any`."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ...arrays import Flags, Floats, Indices
from ...errors import Answer, InputError, KeyPath, Problem, Problems
from ...notes import Note
from ...spec.formulas import parse
from ...spec.sources import Condition, DataRules, Filtered, RawData, as_condition, plain_rule
from ...text import level_key, name_key
from ..disclosure import Disclosure, people_per_text
from ..questions.answers import ask_unless_confirmed, with_rule
from ..table.columns import Column, Fault
from ..table.combinations import combined
from ..table.matching import Matcher
from ..table.numbers import NO_VALUE
from ..table.table import Table, Wanted
from .people import People
from .rule_words import exclusion_in_words, sets_in_words, where_in_words

Where = Mapping[str, list[str] | Condition]


@dataclass(frozen=True, slots=True)
class Step:
    """A rule in words, the words that follow "excluded", and the rows that are left after it."""

    rule: str
    reason: str
    kept: Flags
    column: str = ""


@dataclass(frozen=True, slots=True)
class Rows:
    """The rows that rules apply to. `facts` has the own rows of each fact about people, by key."""

    filled: Flags
    have_outcome: Flags
    people: People
    facts: Mapping[str, Flags]


def filter_columns(source: Filtered) -> Iterator[Wanted]:
    for path, where in _sets(source):
        for name, rule in where.items():
            rule = as_condition(rule)
            yield Wanted(name, (*path, name), rule.compares_numbers)
            yield from (Wanted(x, (*path, name, "per")) for x in rule.per if x != "file")


def listed_values(source: Filtered) -> list[str]:
    """The values that rules keep."""
    rules = (as_condition(rule) for _, where in _sets(source) for rule in where.values())
    return [value for rule in rules for value in rule.listed or ()]


def _sets(source: Filtered) -> Iterator[tuple[KeyPath, Where]]:
    yield ("where",), source.where
    yield from ((("where_any", index), where) for index, where in enumerate(source.where_any))


def _tested(formula: str) -> list[str]:
    """The columns that a formula compares with a value."""
    tests = (x for x in parse(formula).walk() if x.kind == "operator" and x.word in ("=", "!="))
    pairs = (x for x in tests if len(x.columns) == 1)
    return [x.word for test in pairs for x in test.arguments if x.kind == "column"]


def _disclosure(table: Table, source: Filtered, as_read: Table, people: People) -> Disclosure:
    """What the file shows about the columns whose values the spec may quote."""
    if not isinstance(source, RawData):
        return Disclosure()
    grouping = (*source.group, *source.within, *filter(None, [source.site]))
    listing = [
        name
        for _, where in _sets(source)
        for name, rule in where.items()
        if as_condition(rule).listed or as_condition(rule).excluded
    ]
    quoted = [table.columns[name] for name in listing]
    mapped = [*source.recode, *(grouping if source.rename else ())]
    mapped += [name for formula in source.compute.values() for name in _tested(formula)]
    quoted += [as_read.columns[name] for name in mapped if name in as_read.columns]
    person = people.of_row if people.identified else None
    personal = [x.name for x in quoted if x.tells_apart(person)]
    computed = [x for x in quoted if x.position < 0]
    texts = people_per_text([*as_read.columns.values(), *computed], person, people.counts)
    return Disclosure(tuple(dict.fromkeys([*source.identifiers[-1:], *personal])), grouping, texts)


class Sieve:
    """Applies the rules in turn. A rule on a fact about people removes people, and others rows.

    A row with a cell that a rule cannot read stays, since another rule may remove it. Those
    cells are in `faults`. `disclosure` says which of the values that the spec names are printed.
    """

    def __init__(
        self, table: Table, as_read: Table, source: Filtered, rows: Rows, notes: list[Note]
    ) -> None:
        self._table, self._source, self._rows, self._notes = table, source, rows, notes
        self._rules = source if isinstance(source, DataRules) else DataRules()
        self.kept = rows.filled
        self.steps: list[Step] = []
        self.faults: list[Fault] = []
        self._problems = Problems()
        self.disclosure = _disclosure(table, source, as_read, rows.people)
        where = {name: as_condition(rule) for name, rule in source.where.items()}
        for name, rule in where.items():
            if parts := _parts(rule, "is", "not", "min", "max", "starts_with"):
                self._keep(name, rule, parts, self._applied(name, rule))
        if source.where_any:
            self._keep_sets()
        self._problems.raise_any()
        for name, rule in where.items():
            self._ask_about_picking(name, rule)
        for path, rules in _sets(source):
            for name, typed in rules.items():
                self._ask_about_idle_rule((*path, name), as_condition(typed))
        # Every mean and SD is of the same rows, so the order of the rules does not matter.
        base = self.kept
        for name, rule in where.items():
            if rule.within_sd:
                near = self._near_mean(table.columns[name], rule, base)
                if rule.removes == "participant":
                    near = ~self._of_people(base & ~near)
                self._keep(name, rule, _parts(rule, "within_sd", "per"), near)

    def _keep(self, name: str, rule: Condition, parts: dict[str, Any], meets: Flags) -> None:
        self.kept = self.kept & meets
        where = {name: parts | _parts(rule, "removes")}
        reason = exclusion_in_words(where, rule.reason, self.disclosure)
        self.steps.append(Step(where_in_words(where, self.disclosure), reason, self.kept, name))

    def _keep_sets(self) -> None:
        met, sets = [], self._source.where_any
        for index, where in enumerate(sets):
            met.append(self.kept)
            for name, rule in where.items():
                met[-1] = self._meets(("where_any", index, name), as_condition(rule), met[-1])
        self.kept = reduce(np.logical_or, met)
        plain = [{name: plain_rule(rule) for name, rule in where.items()} for where in sets]
        reasons = (as_condition(rule).reason for where in sets for rule in where.values())
        reason = exclusion_in_words({}, next(filter(None, reasons), None), self.disclosure)
        self.steps.append(Step(sets_in_words(plain, self.disclosure), reason, self.kept))

    def _applied(self, name: str, rule: Condition) -> Flags:
        """The rows that a rule of `where` keeps, whether it removes rows or whole people."""
        rows, path, column = self._rows, ("where", name), self._table.columns[name]
        own = rows.facts.get(name_key(name))
        if not rows.people.identified or (own is None and rule.removes == "row"):
            return self._meets(path, rule, self.kept)
        if own is None and not rule.removes:
            meets = self._meets(path, rule, self.kept)
            self._ask_about_other_rows(name, rule, meets)
            return meets
        judged = column.answered
        judged = rows.filled & (judged | ~self._of_people(judged))
        meets = self._meets(path, rule, judged)
        # A flag that nobody is without, such as that of the practice trial, marks a row.
        if own is not None and (rule.removes == "row" or not (rule.removes or meets[own].any())):
            return np.where(own, meets, _keeps_blanks(rule))
        return ~self._of_people(judged & ~meets)

    def _of_people(self, rows: Flags) -> Flags:
        """These rows, and all the others of the same people."""
        person = self._rows.people.of_row
        marked = np.zeros(person.max() + 2, dtype=bool)
        marked[person[rows]] = True
        marked[-1] = False
        return np.asarray(rows | marked[person])

    def _ask_about_other_rows(self, name: str, rule: Condition, meets: Flags) -> None:
        """Ask whom a rule removes, if it concerns only rows without an outcome."""
        rows, size = self._rows, self._rows.people.size
        filled = self._table.columns[name].answered & rows.filled
        failing = filled & self.kept & ~meets
        if not rows.have_outcome.any() or (failing & rows.have_outcome).any():
            return
        # What it removes from everyone is a part of the task, such as the instructions.
        hit = size(np.flatnonzero(self._of_people(failing) & rows.have_outcome))
        if _keeps_blanks(rule) and 0 < hit < 0.9 * size(np.flatnonzero(rows.have_outcome)):
            raise self._whom(name, f"the rule on '{name}' removes only rows without an outcome")
        if not _keeps_blanks(rule) and not (filled & rows.have_outcome).any():
            raise self._whom(name, f"column '{name}' is filled only in rows without an outcome")

    def _ask_about_idle_rule(self, path: KeyPath, rule: Condition) -> None:
        """Ask whom a rule removes, if other rules remove its rows anyway, as with catch trials."""
        rows, name = self._rows, str(path[-1])
        if not rows.people.identified or rule.removes or name_key(name) in rows.facts:
            return
        trials = self.kept & rows.have_outcome
        if not _keeps_blanks(rule) or (self._table.columns[name].answered & trials).any():
            return
        failing = rows.filled & ~self._alone(path, rule)
        # Of the rows that it removes, those that another rule keeps show that it is of use.
        removable = rows.have_outcome & failing
        for other, typed in self._source.where.items():
            if ("where", other) != path:
                removable &= self._alone(("where", other), as_condition(typed))
        hit, everyone = (
            rows.people.size(np.flatnonzero(x)) for x in (self._of_people(failing) & trials, trials)
        )
        if not removable.any() and 0 < hit < 0.9 * everyone:
            message = f"the rule on '{name}' removes only rows that are not analysed anyway"
            if path[0] == "where":
                raise self._whom(name, message)
            hint = "To remove their people, count those rows with person_count under 'compute'."
            raise InputError(Problem(message, hint, path))

    def _alone(self, path: KeyPath, rule: Condition) -> Flags:
        """The rows that meet this rule, whatever the others do. It leaves no note."""
        quiet = copy(self)
        quiet._notes, quiet.faults = [], []
        return quiet._meets(path, rule, self._rows.filled)

    def _ask_about_picking(self, name: str, rule: Condition) -> None:
        """Ask whom a rule removes, if its column is filled in just one of each person's trials."""
        own, trials = self._rows.facts.get(name_key(name)), self.kept & self._rows.have_outcome
        if own is None or rule.removes or _keeps_blanks(rule):
            return
        people = self._rows.people.size(np.flatnonzero(trials))
        if 2 * np.count_nonzero(own & trials) > people and trials.sum() > 1.5 * people:
            raise self._whom(name, f"column '{name}' is filled in only one of each person's trials")

    def _whom(self, name: str, message: str) -> InputError:
        readings = {"participant": "People: remove all their rows", "row": "Only the row itself"}
        answers = tuple(
            Answer(label, *with_rule(self._source, name, {"removes": whom}))
            for whom, label in readings.items()
        )
        return InputError(
            Problem(message, "What does the rule remove?", ("where", name), answers=answers)
        )

    def _meets(self, path: KeyPath, rule: Condition, among: Flags) -> Flags:
        column, meets = self._table.columns[str(path[-1])], among
        matcher = Matcher(column, self._source, path, self._notes, self.disclosure)
        with self._problems.collect():
            if rule.listed is not None:
                meets = meets & matcher.kept(rule.listed)
            if rule.excluded is not None:
                meets = meets & ~matcher.excluded(rule.excluded)
            if rule.starts_with is not None:
                meets = meets & matcher.starting(rule.starts_with)
            if rule.min is not None or rule.max is not None:
                numbers, unusable = self._numbers(column, meets)
                low = -np.inf if rule.min is None else rule.min
                high = np.inf if rule.max is None else rule.max
                # A computed .8 may be off in its last digit.
                slack = 1e-12 * np.abs(numbers) if column.derived else 0
                meets = meets & (((numbers + slack >= low) & (numbers - slack <= high)) | unusable)
        return meets | (among & column.fault.rows) if column.fault else meets

    def _near_mean(self, column: Column, rule: Condition, among: Flags) -> Flags:
        numbers, unusable = self._numbers(column, among)
        people = self._rows.people
        cell = combined([self._cells(name) for name in rule.per]) if rule.per else None
        if cell is not None:
            self._ask_about_trimming(column, rule, numbers, among)
        mean, sd = people.moments(numbers, among, cell)
        # Where the values are all alike, or there is one, none is far from the others.
        far = (np.abs(numbers - mean) > (rule.within_sd or 0) * sd * (1 + 1e-12)) & (sd > 0)
        near: Flags = (~far & ~np.isnan(numbers)) | unusable
        return near | column.fault.rows if column.fault else near

    def _cells(self, name: str) -> Indices:
        table, people, ids = self._table, self._rows.people, self._rules.identifiers
        if name_key(name) in map(name_key, ids[-1:]):
            return people.of_row
        if name == "file" and table.file_of_row is not None:
            return table.file_of_row
        if name in table.columns:
            return table.columns[name].identities()
        return np.zeros(len(table.lines), dtype=np.intp)

    def _ask_about_trimming(
        self, column: Column, rule: Condition, numbers: Floats, among: Flags
    ) -> None:
        """Ask before trimming people by group, which makes differences grow and SDs shrink."""
        rules, people = self._rules, self._rows.people
        groups = set(map(name_key, rules.group)) - set(map(name_key, rules.within))
        others = [name for name in rule.per if name_key(name) not in groups]
        rows = np.flatnonzero(among & ~np.isnan(numbers))
        of_trials = not people.describes_people(numbers, rows)
        if others == rule.per or (of_trials and rule.removes != "participant"):
            return
        name = next(name for name in self._source.where if self._table.columns[name] is column)
        answer = Answer("Trim all groups together", *with_rule(self._source, name, {"per": others}))
        message = "trimming each group by its own mean and SD makes false successes more likely"
        problem = Problem(message, "Is that intended?", ("where", name, "per"), answers=(answer,))
        ask_unless_confirmed(
            rules, "trimming by group", "Keep it, and say so in the report", problem
        )
        self._notes.append(Note.of("trimmed_by_group", column=column.name))

    def _numbers(self, column: Column, among: Flags) -> tuple[Floats, Flags]:
        numbers, unusable = column.numbers(self._rules.missing_codes)
        lacking = among & np.isnan(numbers) & ~unusable
        if absent := np.count_nonzero(lacking):
            self._notes.append(Note.of("where_missing", column=column.name, rows=absent))
        hint = "This rule compares numbers. Correct the cell, or remove the value with 'not'."
        self.faults.append(
            Fault(unusable & among, lambda row: self._table.not_a_number(row, column, hint))
        )
        return numbers, unusable


def _keeps_blanks(rule: Condition) -> bool:
    def names_blanks(values: list[str]) -> bool:
        return not NO_VALUE.isdisjoint(map(level_key, values))

    if rule.compares_numbers or rule.starts_with or names_blanks(rule.excluded or []):
        return False
    return rule.listed is None or names_blanks(rule.listed)


def _parts(rule: Condition, *keys: str) -> dict[str, Any]:
    return {key: part for key, part in plain_rule(rule).items() if key in keys}
