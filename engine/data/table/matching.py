"""Which rows hold the values that a spec names, and whether it can have meant them."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...arrays import Flags
from ...errors import Answer, InputError, KeyPath, Problem, refuse
from ...notes import Note
from ...spec.sources import Filtered
from ...text import letters, level_key, listing, suggest
from ..disclosure import Disclosure
from ..questions.answers import ask_unless_confirmed, excluding
from .columns import Column, Level
from .combinations import tally
from .numbers import NO_VALUE, TRUTHS, is_number

# Only a short list of levels is searched for slips: in a column of ids each is near another.
_FEW_LEVELS = 100
# What turns a word into its opposite, as in incorrect and female.
_OPPOSITE = "(in|im|ir|un|non|not|dis|fe|wo)"


@dataclass(frozen=True)
class Matcher:
    """Matches the values that `source` gives at `path` against a column."""

    column: Column
    source: Filtered
    path: KeyPath
    notes: list[Note]
    disclosure: Disclosure = field(default_factory=Disclosure)

    def kept(self, values: Sequence[str]) -> Flags:
        """The rows that hold these values. A word that no row has is refused."""
        matches, unmatched = self._find(values)
        # A registered rule may well list a score that nobody gave.
        for value in unmatched:
            if not is_number(value) or not matches.any():
                raise self._absent(f"has '{value}'", value)
        self._note(values, unmatched, excluded=False)
        return matches

    def excluded(self, values: Sequence[str]) -> Flags:
        """The rows that hold these values. One that no row has is refused only if none could."""
        matches, unmatched = self._find(values)
        levels = self._levels
        numbers = sum(is_number(level.keys[-1]) for level in levels)
        worded = any(not is_number(level.name) for level in levels)
        truths = any(level.keys[0] in truth for level in levels for truth in TRUTHS)
        # A rule may name the header, to drop its repeats, which the reader has done.
        unmatched = [x for x in unmatched if level_key(x) != level_key(self.column.name)]
        for value in unmatched:
            kind = ""
            if is_number(value):
                kind = "" if numbers else "text"
            elif not worded:
                kind = "numbers"
            elif level_key(value) in ("true", "false") and not truths:
                kind = "neither true nor false"
            if kind and levels and not matches.any():
                message = f"this rule cannot match, as column '{self.column.name}' holds {kind}"
                hint = f"Name the value as the file has it. {self._suggestion(value)}"
                raise refuse(message, hint, *self.path)
        for value in unmatched:
            self._ask_about_slip(value, values)
        self._note(values, unmatched, excluded=True)
        return matches

    def starting(self, beginnings: Sequence[str]) -> Flags:
        starts = tuple(map(level_key, beginnings))
        matches = self.column.per_row(
            not level.blank and level.keys[0].startswith(starts) for level in self.column.levels
        )
        if not matches.any():
            raise self._absent(f"starts with '{beginnings[0]}'", beginnings[0])
        return matches

    @property
    def _levels(self) -> list[Level]:
        return [level for level in self.column.levels if not level.blank]

    def _find(self, values: Sequence[str]) -> tuple[Flags, list[str]]:
        """The rows that hold one of the values, and the values that the column does not know."""
        levels = self.column.levels
        present = {key for level in levels for key in level.keys}
        known = present | NO_VALUE | {level_key(label) for label in self.column.labels.values()}
        keys = {level_key(value) for value in values}
        # True is 1 is yes, in a column that holds nothing else.
        if all(any(level.keys[0] in truth for truth in TRUTHS) for level in self._levels):
            for truth in TRUTHS:
                if keys & truth - known and truth & present:
                    keys |= {level.keys[0] for level in levels} & truth
                    known |= truth
        # NA stands for every empty cell, unless the column spells that very word.
        blanks = bool(keys & NO_VALUE - present) or "" in keys
        matches = self.column.per_row(
            not keys.isdisjoint(level.keys) or (blanks and (level.blank or level.declared_missing))
            for level in levels
        )
        return matches, [value for value in values if level_key(value) not in known]

    def _ask_about_slip(self, value: str, values: Sequence[str]) -> None:
        """Ask if a value that no row has is a slip, such as 'fail' for 'failed'.

        A level that is its opposite, or that most rows hold, is not what was meant.
        """
        typed, listed = letters(value), {level_key(other) for other in values}
        if len(self.column.levels) > _FEW_LEVELS or not typed.isalpha() or len(typed) < 3:
            return
        rows = tally(self.column.codes, len(self.column.levels))
        for level, count in zip(self.column.levels, rows, strict=True):
            held = letters(level.name)
            alike = typed in held or difflib.SequenceMatcher(None, typed, held).ratio() >= 0.8
            shorter, longer = sorted((typed, held), key=len)
            opposite = re.fullmatch(_OPPOSITE + re.escape(shorter), longer)
            likely = held == typed or (alike and not opposite and 2 * count <= rows.sum())
            if likely and listed.isdisjoint(level.keys) and self.path[0] == "where":
                others, name = [x for x in values if x != value], str(self.path[1])
                meant = excluding(self.source, name, [*others, level.shown])
                column = f"column '{self.column.name}'"
                problem = Problem(
                    f"no row has '{value}' in {column}, but some have '{level.shown}'",
                    "Should those be left out?",
                    self.path,
                    discreet=f"the rule on {column} nearly matches a value there",
                    answers=(Answer(f"'{level.shown}' is meant", *meant),),
                )
                # The rule stays as it is, for it may be a registered one.
                subject = f"{name} is never {value}"
                ask_unless_confirmed(self.source, subject, "It did not occur", problem)

    def _note(self, values: Sequence[str], unmatched: Sequence[str], excluded: bool) -> None:
        name, levels = self.column.name, self.column.levels
        if unmatched:
            hidden = self.disclosure.withheld(name, values, excluded)
            shown = "" if hidden else listing(map(repr, unmatched))
            self.notes.append(
                Note.of("where_unmatched", column=name, shown=shown, n=len(unmatched))
            )
        keys = {level_key(value) for value in values}
        wanted = {letters(value) for value in values if not is_number(value)} - {""}
        if len(levels) <= _FEW_LEVELS and any(
            keys.isdisjoint(level.keys) and letters(level.name) in wanted for level in levels
        ):
            self.notes.append(Note.of("where_near_miss", column=name))

    def _absent(self, what: str, value: str) -> InputError:
        column = f"column '{self.column.name}'"
        discreet = f"no row has a value that the spec asks for in {column}"
        message = f"no row {what} in {column}"
        return refuse(message, self._suggestion(value), *self.path, discreet=discreet)

    def _suggestion(self, value: str) -> str:
        names = [level.name for level in self._levels[:1000]]
        return suggest(value, names, "values there") if names else "That column is empty."
