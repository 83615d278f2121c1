"""The rules of `where` and `where_any`."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ...arrays import Flags, Floats, Indices
from ...errors import Answer, InputError, KeyPath, Problem, Problems
from ...notes import Note
from ...spec.formulas import parse
from ...spec.sources import Condition, Filtered, RawData, as_condition, plain_rule
from ...text import level_key, name_key
from ..disclosure import Disclosure, people_per_text
from ..questions.answers import ask_unless_confirmed, with_rule
from ..table.columns import Column, Fault
from ..table.combinations import combined
from ..table.matching import Matcher
from ..table.numbers import NO_VALUE
from ..table.table import Table, Wanted
from .people import People
from .reading import Reading
from .rule_words import exclusion_in_words, reason_in_words, sets_in_words, where_in_words

_IN_NO_SET = "for not meeting the criteria of their condition"


@dataclass(frozen=True, slots=True)
class Step:
    """A rule in words, the words that follow "excluded", and the rows that are left after it."""

    rule: str
    reason: str
    kept: Flags
    column: str = ""


def filter_columns(source: Filtered) -> Iterator[Wanted]:
    for path, name, rule in _rules(source):
        yield Wanted(name, path, rule.compares_numbers)
        yield from (Wanted(x, (*path, "per")) for x in rule.per if x != "file")


def listed_values(source: Filtered) -> list[str]:
    """The values that rules keep."""
    return [value for *_, rule in _rules(source) for value in rule.listed or ()]


def _rules(source: Filtered) -> Iterator[tuple[KeyPath, str, Condition]]:
    """Every rule, with its path and its column."""
    for name, rule in source.where.items():
        yield ("where", name), name, as_condition(rule)
    for index, where in enumerate(source.where_any):
        for name, rule in where.items():
            yield ("where_any", index, name), name, as_condition(rule)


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
    quoted = [table.columns[x] for _, x, rule in _rules(source) if rule.listed or rule.excluded]
    mapped = [*source.recode, *(grouping if source.rename else ())]
    mapped += [name for formula in source.compute.values() for name in _tested(formula)]
    quoted += [as_read.columns[name] for name in mapped if name in as_read.columns]
    person = people.of_row if people.identified else None
    personal = [x.name for x in quoted if x.tells_apart(person)]
    computed = [x for x in quoted if x.position < 0]
    texts = people_per_text([*as_read.columns.values(), *computed], person, people.counts)
    return Disclosure(tuple(dict.fromkeys([*source.identifiers[-1:], *personal])), grouping, texts)


class RowFilter:
    """Applies the rules in turn. A rule on a fact about people removes people, and others rows.

    A row with a cell that a rule cannot read stays, since another rule may remove it. Those
    cells are in `faults`. `disclosure` says which of the values that the spec names are printed.
    """

    def __init__(self, source: Filtered, reading: Reading, trials: Flags) -> None:
        """`trials` marks the rows that have an outcome, and a condition if they need one."""
        self._source, self._rules, self._trials = source, reading.rules, trials
        derived = reading.derived
        self._table, self._people, self._facts = derived.table, derived.people, derived.facts
        self._notes = derived.notes
        self.kept = self._filled = reading.filled
        self.steps: list[Step] = []
        self.faults: list[Fault] = []
        self._problems = Problems()
        self.disclosure = _disclosure(self._table, source, reading.as_read, self._people)
        where = {name: as_condition(rule) for name, rule in source.where.items()}
        for name, rule in where.items():
            if parts := _parts(rule, "is", "not", "min", "max", "starts_with"):
                self._keep(name, rule, parts, self._applied(name, rule))
        if source.where_any:
            self._keep_sets()
        self._problems.raise_any()
        for name, rule in where.items():
            self._ask_about_one_trial(name, rule)
        for path, name, rule in _rules(source):
            self._ask_about_idle_rule(path, name, rule)
        # Every mean and SD is of the same rows, so the order of the rules does not matter.
        base = self.kept
        for name, rule in where.items():
            if rule.within_sd:
                near = self._near_mean(name, rule, base)
                if rule.removes == "participant":
                    near = ~self._people.with_their_others(base & ~near)
                self._keep(name, rule, _parts(rule, "within_sd", "per"), near)

    def _keep(self, name: str, rule: Condition, parts: dict[str, Any], meets: Flags) -> None:
        self.kept = self.kept & meets
        where = {name: parts | _parts(rule, "removes")}
        reason = reason_in_words(rule.reason) or exclusion_in_words(name, parts, self.disclosure)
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
        reason = reason_in_words(next(filter(None, reasons), None)) or _IN_NO_SET
        self.steps.append(Step(sets_in_words(plain, self.disclosure), reason, self.kept))

    def _applied(self, name: str, rule: Condition) -> Flags:
        """The rows that a rule of `where` keeps, whether it removes rows or whole people."""
        path, column = ("where", name), self._table.columns[name]
        own = self._facts.get(name_key(name))
        if not self._people.identified or (own is None and rule.removes == "row"):
            return self._meets(path, rule, self.kept)
        if own is None and not rule.removes:
            meets = self._meets(path, rule, self.kept)
            self._ask_about_other_rows(name, rule, meets)
            return meets
        judged = column.answered
        judged = self._filled & (judged | ~self._people.with_their_others(judged))
        meets = self._meets(path, rule, judged)
        # A flag that nobody is without, such as that of the practice trial, marks a row.
        if own is not None and (rule.removes == "row" or not (rule.removes or meets[own].any())):
            return np.where(own, meets, _keeps_blanks(rule))
        return ~self._people.with_their_others(judged & ~meets)

    def _ask_about_other_rows(self, name: str, rule: Condition, meets: Flags) -> None:
        """Ask whom a rule removes, if it concerns only rows without an outcome."""
        filled = self._table.columns[name].answered & self._filled
        failing, trials = filled & self.kept & ~meets, self._trials
        if not trials.any() or (failing & trials).any():
            return
        if _keeps_blanks(rule) and self._singles_out(failing, trials):
            raise self._ask_whom(name, f"the rule on '{name}' removes only rows without an outcome")
        if not _keeps_blanks(rule) and not (filled & trials).any():
            raise self._ask_whom(name, f"column '{name}' is filled only in rows without an outcome")

    def _singles_out(self, failing: Flags, trials: Flags) -> bool:
        """Whether some people have `failing` rows. What all have is a part of the task."""
        people = self._people
        hit = people.size(people.with_their_others(failing) & trials)
        return 0 < hit < 0.9 * people.size(trials)

    def _ask_about_idle_rule(self, path: KeyPath, name: str, rule: Condition) -> None:
        """Ask whom a rule removes, if other rules remove its rows anyway, as with catch trials."""
        if not self._people.identified or rule.removes or name_key(name) in self._facts:
            return
        trials = self.kept & self._trials
        if not _keeps_blanks(rule) or (self._table.columns[name].answered & trials).any():
            return
        failing = self._filled & ~self._meets_alone(path, rule)
        # Of the rows that it removes, those that another rule keeps show that it is of use.
        removable = self._trials & failing
        for other, typed in self._source.where.items():
            if ("where", other) != path:
                removable &= self._meets_alone(("where", other), as_condition(typed))
        if not removable.any() and self._singles_out(failing, trials):
            message = f"the rule on '{name}' removes only rows that are not analysed anyway"
            if path[0] == "where":
                raise self._ask_whom(name, message)
            hint = "To remove their people, count those rows with person_count under 'compute'."
            raise InputError(Problem(message, hint, path))

    def _meets_alone(self, path: KeyPath, rule: Condition) -> Flags:
        """The rows that meet this rule, whatever the others do. It leaves no note."""
        quiet = copy(self)
        quiet._notes, quiet.faults = [], []
        return quiet._meets(path, rule, self._filled)

    def _ask_about_one_trial(self, name: str, rule: Condition) -> None:
        """Ask whom a rule removes, if its column is filled in just one of each person's trials."""
        own, trials = self._facts.get(name_key(name)), self.kept & self._trials
        if own is None or rule.removes:
            return
        if _keeps_blanks(rule) and self._meets_alone(("where", name), rule)[own].all():
            return
        people = self._people.size(trials)
        if 2 * np.count_nonzero(own & trials) > people and trials.sum() > 1.5 * people:
            raise self._ask_whom(
                name, f"column '{name}' is filled in only one of each person's trials"
            )

    def _ask_whom(self, name: str, message: str) -> InputError:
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

    def _near_mean(self, name: str, rule: Condition, among: Flags) -> Flags:
        column = self._table.columns[name]
        numbers, unusable = self._numbers(column, among)
        cell = combined(list(map(self._cells, rule.per))) if rule.per else None
        if cell is not None:
            self._ask_about_trimming(name, rule, numbers, among)
        mean, sd = self._people.moments(numbers, among, cell)
        # Where the values are all alike, or there is one, none is far from the others.
        far = (np.abs(numbers - mean) > (rule.within_sd or 0) * sd * (1 + 1e-12)) & (sd > 0)
        near: Flags = (~far & ~np.isnan(numbers)) | unusable
        return near | column.fault.rows if column.fault else near

    def _cells(self, name: str) -> Indices:
        table, people, ids = self._table, self._people, self._rules.identifiers
        if name_key(name) in map(name_key, ids[-1:]):
            return people.of_row
        if name == "file" and table.file_of_row is not None:
            return table.file_of_row
        if name in table.columns:
            return table.columns[name].identities()
        return np.zeros(len(table.lines), dtype=np.intp)

    def _ask_about_trimming(
        self, name: str, rule: Condition, numbers: Floats, among: Flags
    ) -> None:
        """Ask before trimming people by group, which makes differences grow and SDs shrink."""
        rules, people = self._rules, self._people
        groups = set(map(name_key, rules.between))
        others = [x for x in rule.per if name_key(x) not in groups]
        rows = np.flatnonzero(among & ~np.isnan(numbers))
        of_trials = not people.describes_people(numbers[rows], rows)
        if others == rule.per or (of_trials and rule.removes != "participant"):
            return
        answer = Answer("Trim all groups together", *with_rule(self._source, name, {"per": others}))
        message = "trimming each group by its own mean and SD makes false successes more likely"
        problem = Problem(message, "Is that intended?", ("where", name, "per"), answers=(answer,))
        label = "Keep it, and say so in the report"
        ask_unless_confirmed(rules, "trimming by group", label, problem)
        self._notes.append(Note.of("trimmed_by_group", column=self._table.columns[name].name))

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
