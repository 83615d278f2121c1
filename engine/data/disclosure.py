"""Which of a data file's values may be printed in a file that gets shared.

A value is withheld if it names a person, or if it may be a participant's own words: text that
fewer than three people have. Everything that quotes a rule or a file's levels asks here.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..formatting import counted
from ..text import level_key, name_key
from .table.identifiers import is_identifier
from .table.numbers import NO_VALUE, is_number

if TYPE_CHECKING:
    from ..arrays import Indices
    from .table.columns import Column

# With fewer, a mean and SD give away each score, and a word may be one person's name.
FEWEST_PEOPLE = 3

# Stands for the column where a list, such as `rename` or `missing`, applies to several.
ANY_COLUMN = ""

_PERSONAL_COLUMN = re.compile(
    r"(^|[\W_])(id|pid|name|code|ip|nr|token|initials)$|e-?mail|ipaddress|(first|last|sur)name"
    r"|comment|feedback|remark"
)
# Qualtrics' responses, Prolific's and MTurk's workers, addresses, and the time of a response.
_PERSONAL_VALUE = re.compile(
    r"r_\w{8,}|[-0-9a-f]{24,}|a(?=.*\d)[0-9a-z]{11,13}|.+@.+|(\d+\.){3}\d+|.+[ t]\d\d?:\d\d.*"
)
# Such as AB12, x8f3 or 48213. In a column that describes the design, those are items or labs.
_CODE = re.compile(r"(?=(.*\d){2})(?=.*[a-z])[-\w]{3,}|(?!(\d)\2+.$)\d{5,}")
_DESIGN = re.compile(r"item|stim|trial|block|cond|group|lab|site|list|version|study|exp|task")
# Survey software and researchers write these, so they are nobody's own however rare they are.
_STOCK_WORDS = re.compile(
    r"yes|no|not?|true|false|none|other|total|mean|sd|pass(ed)?|fail(ed)?|(in)?(correct|valid)"
    r"|(in|ex)clude[ds]?|(in)?completed?|(un)?finished|withdrew|withdrawn|refused|missing|timeout"
    r"|survey|preview|spam|test|pilot|practice|control|(dis)?agree|strongly|somewhat|slightly"
    r"|neither|n?or|neutral|definitely|probably|unsure|very|extremely|at|all|never|rarely"
    r"|sometimes|often|always|don.?t|do|know|prefer|to|say|answer|\w"
)


@dataclass(frozen=True, slots=True)
class Disclosure:
    """What a file shows to be private. Without a file, only names and spelling can tell.

    The `personal` columns identify people. `rare` has the keys of a column and of its value.
    """

    personal: tuple[str, ...] = ()
    rare: frozenset[tuple[str, str]] = frozenset()

    def listed(self, column: str, values: Sequence[str], excluded: bool = False) -> list[str]:
        """The values to print, of which the last may stand for those that are withheld."""
        withheld = self.withheld(column, values, excluded)
        shown = [value for value in values if value not in withheld]
        if not withheld:
            return shown
        noun = "ID" if self._are_people(column, values, excluded) else "value"
        many = f"one of {len(withheld):,} listed {noun}s"
        return [*shown, many if len(withheld) > 1 else f"the 1 listed {noun}"]

    def mapped(self, column: str, mapping: Mapping[str, str]) -> dict[str, str]:
        """The same, for values that are given new ones. Those withheld are counted by the new."""
        withheld = self.withheld(column, list(mapping))
        shown = {old: new for old, new in mapping.items() if old not in withheld}
        targets = [new for old, new in mapping.items() if old in withheld]
        for index, new in enumerate(dict.fromkeys(targets)):
            # The keys must differ, even where the counts are equal.
            count = counted(targets.count(new), "listed value")
            shown[f"{count} (set {index + 1})" if len(set(targets)) > 1 else count] = new
        return shown

    def withheld(self, column: str, values: Sequence[str], excluded: bool = False) -> set[str]:
        filled = {value for value in values if level_key(value) not in NO_VALUE}
        if self._are_people(column, values, excluded):
            return filled
        return {value for value in filled if (name_key(column), level_key(value)) in self.rare}

    def _are_people(self, column: str, values: Sequence[str], excluded: bool) -> bool:
        """A rule that keeps a name or a code is more likely to be choosing a study or a task."""
        column, keys = name_key(column), set(map(name_key, values)) - NO_VALUE
        if is_identifier(column) or column in map(name_key, self.personal):
            return True
        if any(map(_PERSONAL_VALUE.fullmatch, keys)):
            return True
        coded = all(map(_CODE.fullmatch, keys)) and not _DESIGN.search(column)
        return excluded and (len(keys) > 8 or coded or bool(_PERSONAL_COLUMN.search(column)))


def rare_values(
    columns: Iterable[Column], values: Iterable[str], person: Indices | None, starts: bool = False
) -> set[str]:
    """The keys of those `values` that are text which some people have, but too few.

    `person` numbers each row's person, if people have several rows. With `starts`, the values are
    how the cells begin.
    """
    import numpy as np

    keys = {key for key in map(level_key, values) if not _is_stock(key)}
    people = dict.fromkeys(keys, 0)
    for column in columns if keys else ():
        if column.stores_numbers:
            continue
        codes = column.codes % len(column.values)
        if person is not None:
            codes = np.unique(person * len(column.values) + codes) % len(column.values)
        counts = np.bincount(codes, minlength=len(column.values)).tolist()
        for level, count in zip(column.levels, counts, strict=True):
            own = level.keys[-1]
            for key in [key for key in keys if own.startswith(key)] if starts else keys & {own}:
                people[key] += count
    return {key for key, count in people.items() if 0 < count < FEWEST_PEOPLE}


def _is_stock(key: str) -> bool:
    return is_number(key) or all(map(_STOCK_WORDS.fullmatch, re.findall(r"[\w'’]+", key)))
