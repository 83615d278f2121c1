"""Which of a data file's values may be printed in a file that gets shared.

A value is withheld if it names a person, or if it may be a participant's own words: text that
fewer than three people have. Everything that quotes a rule or a file's levels asks here.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Indices
from ..formatting import counted
from ..text import level_key, name_key
from .table.headings import is_identifier
from .table.numbers import NO_VALUE, as_text

if TYPE_CHECKING:
    from .table.columns import Column

# With fewer, a mean and SD give away each score, and a word may be one person's name.
FEWEST_PEOPLE = 3
_MOST_NEW_NAMES = 12
_LONGEST_STOCK = 40

_PERSONAL_COLUMN = re.compile(
    r"(^|[\W_])(id|pid|name|code|ip|nr|token|initials)$|e-?mail|ipaddress|(first|last|sur|full|user|vor|nach)name"
    r"|naam|^(pr[eé])?nom(bre|e)?$|comment|feedback|remark|kommentar|anmerkung|opmerking"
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
    r"|survey|preview|spam|test|pilot|practice|control|high|low|(dis)?agree|strongly|somewhat|slightly"
    r"|neither|n?or|neutral|definitely|probably|unsure|very|extremely|at|all|never|rarely"
    r"|sometimes|often|always|don.?t|do|know|prefer|to|say|answer|[^\W\d]"
    r"|ja|nein|nicht|stimme|trifft|zu|gar|überhaupt|eher|voll|ganz|und|völlig|teils|weder|noch|sehr"
    r"|nie|selten|manchmal|oft|immer|keine|angabe|wei(ss|ß)"
    r"|nee|niet|helemaal|mee|(on)?eens|neutraal|nooit|zelden|soms|vaak|altijd"
    r"|oui|non|pas|du|tout|à|fait|plutôt|d.accord|ni|jamais|rarement|parfois|souvent|toujours"
    r"|s[ií]|de|en|(des)?acuerdo|totalmente|muy|nunca|veces|siempre"
)


class Withheld(str):
    """Words such as "one of 3 listed IDs", in the place of those values."""

    @property
    def are_ids(self) -> bool:
        return self.endswith(("ID", "IDs"))


@dataclass(frozen=True, slots=True)
class Disclosure:
    """What a file shows to be private. Without a file, only names and spelling can tell.

    The `personal` columns identify people, and `rename` applies to the `grouping` ones. `people`
    says how many have each text, by its key.
    """

    personal: tuple[str, ...] = ()
    grouping: tuple[str, ...] = ()
    people: Mapping[str, int] = field(default_factory=dict, repr=False)

    def listed(
        self, column: str, values: Sequence[str], excluded: bool = False, in_part: bool = False
    ) -> list[str]:
        """The values to print, of which the last may stand for those that are withheld."""
        withheld = self.withheld(column, values, excluded, in_part)
        shown = [value for value in values if value not in withheld]
        if not withheld:
            return shown
        noun = "ID" if self._are_people(column, values, excluded) else "value"
        many = f"one of {len(withheld):,} listed {noun}s"
        return [*shown, Withheld(many if len(withheld) > 1 else f"a listed {noun}")]

    def events(self, values: Sequence[str]) -> list[str]:
        """A single answer is the study's own, however rare. Further ones may be people's words."""
        return self.listed("", values) if len(values) > 1 else list(values)

    def mapped(self, mapping: Mapping[str, str], *columns: str) -> str:
        """Such as "1 → low, 6 listed values → high", for a mapping on any of those columns."""
        withheld = {x for column in columns or [""] for x in self.withheld(column, list(mapping))}
        pairs = [(old, new) for old, new in mapping.items() if old not in withheld]
        counts = Counter(new for old, new in mapping.items() if old in withheld)
        # People who are given new names may be known by those too.
        if len(counts) > _MOST_NEW_NAMES:
            counts = Counter({"other values": counts.total()})
        pairs += [(counted(count, "listed value"), new) for new, count in counts.items()]
        return ", ".join(f"{old} → {new or 'missing'}" for old, new in pairs)

    def withheld(
        self, column: str, values: Sequence[str], excluded: bool = False, in_part: bool = False
    ) -> set[str]:
        """A rule may have `excluded` the values, or look for them `in_part` of a cell."""
        filled = {value for value in values if level_key(value) not in NO_VALUE}
        if self._are_people(column, values, excluded):
            return filled
        return {value for value in filled if self._is_rare(level_key(value), in_part)}

    def _is_rare(self, key: str, in_part: bool) -> bool:
        people = self.people.get(key, 0)
        if in_part:
            people = sum(count for text, count in self.people.items() if key in text)
        is_stock = all(map(_STOCK_WORDS.fullmatch, re.findall(r"[\w'’]+", key)))
        return 0 < people < FEWEST_PEOPLE and not (is_stock and len(key) < _LONGEST_STOCK)

    def _are_people(self, column: str, values: Sequence[str], excluded: bool) -> bool:
        """A rule that keeps a name or a code is more likely to be choosing a study or a task."""
        column, keys = name_key(column), set(map(name_key, values)) - NO_VALUE
        if is_identifier(column) or column in map(name_key, self.personal):
            return True
        if any(map(_PERSONAL_VALUE.fullmatch, keys)):
            return True
        coded = all(map(_CODE.fullmatch, keys)) and not _DESIGN.search(column)
        return excluded and (len(keys) > 8 or coded or bool(_PERSONAL_COLUMN.search(column)))


def people_per_text(
    columns: Iterable[Column], person: Indices | None, counts: Floats | None = None
) -> Counter[str]:
    """How many people have each text in these columns, counted no further than matters.

    `person` numbers each row's person, if people have several rows, and `counts` says how many
    people each row stands for.
    """
    people: Counter[str] = Counter()
    for column in (column for column in columns if not column.stores_numbers):
        rows = np.flatnonzero(column.numbers()[1])
        if counts is not None:
            rows = rows.repeat(np.minimum(counts[rows], FEWEST_PEOPLE).astype(np.intp))
        codes, who = column.codes[rows], np.arange(len(rows)) if person is None else person[rows]
        for _ in range(FEWEST_PEOPLE):
            # Each round finds one more person for every text, and drops their rows with it.
            one = np.full(len(column.values), -2)
            one[codes] = who
            held = np.flatnonzero(one > -2).tolist()
            people.update(level_key(as_text(column.values[code])) for code in held)
            others = who != one[codes]
            codes, who = codes[others], who[others]
    return people
