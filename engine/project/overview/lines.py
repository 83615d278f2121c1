"""The overview's table: a line for each hypothesis and each failure, and the filters over them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, TypeVar
from urllib.parse import quote

from ...formatting import sentence
from ...result.part import Part
from ...text import name_key
from ..summaries import EffectPair, HypothesisSummary, Listing, StudySummary

L = TypeVar("L", bound=Listing)

# A special case counts toward the general one too.
_PART_OF = {"replicated_smaller": "replicated", "rejected_low_power": "rejected"}

# Any other doubt is about a data file.
_DOUBTS = {
    "column_overlooked": "depends on a column left out",
    "borderline": "borderline",
    "rounding": "depends on rounding",
    "unequal_variances": "depends on equal variances",
    "not_normal": "depends on normality",
}


class Line(Listing):
    """A `Row` or a `Failure`."""

    has_numbers: ClassVar[bool] = False

    @property
    def filter_keys(self) -> list[str]:
        """The values of the filters under which the line is shown."""
        return [_filter_key(column, self.kept[column]) for column in self.by]

    @property
    def is_named(self) -> bool:
        """Whether it is of a hypothesis that has a name of its own."""
        return False


class Failure(Line):
    """A replication with `errors`. If it was `analysed` all the same, it also has rows."""

    analysed: bool

    @property
    def filter_keys(self) -> list[str]:
        return ["failed", *super().filter_keys]

    @property
    def sentences(self) -> list[str]:
        """Its errors. One that starts with a key or a file's name keeps its case."""
        errors = (sentence(x) if self.row and ": " not in x else x for x in self.errors)
        return [x if x.endswith((".", "?")) else f"{x}." for x in errors]


class Row(HypothesisSummary, StudySummary, Line):
    """One hypothesis of a plan. A finished study's is a `TestedRow`."""

    has_numbers: ClassVar[bool] = True

    p_holm: float | None = None
    p_holm_is_bound: bool | None = None
    # Whether the check's power is at most α.
    too_little_power: bool | None = None
    # The conclusions and verdicts that it counts toward.
    counted_under: list[str] = ["plan"]

    @property
    def filter_keys(self) -> list[str]:
        return [*self.counted_under, *super().filter_keys]

    @property
    def only_effect(self) -> EffectPair | None:
        """The effect of a claim that makes a single comparison."""
        return self.effects[0] if self.comparisons == 1 and self.effects else None

    @property
    def is_named(self) -> bool:
        return self.name != "main"

    @property
    def doubts_in_words(self) -> list[str]:
        named = [_DOUBTS[code] for code in self.doubts if code in _DOUBTS]
        return named + ["check the data"] * (len(named) < len(self.doubts))


class TestedRow(Row):
    p_value: float
    p_holm: float

    @property
    def is_rejected(self) -> bool:
        return "rejected" in self.counted_under

    @property
    def is_replicated(self) -> bool:
        """With or without a smaller effect."""
        return "replicated" in self.counted_under


class Tally(Part):
    """How many tests have a conclusion or verdict. It `is_part` of the one before it, or not."""

    value: str
    count: int
    share: float
    is_part: bool


class Option(NamedTuple):
    """One choice of a filter: its `key` in `filter_keys`, and how many lines have it."""

    key: str
    value: str
    lines: int


def counted_under(*values: str | None) -> list[str]:
    return [key for value in values if value for key in (_PART_OF.get(value), value) if key]


def tally(tested: Sequence[TestedRow], values: Iterable[str]) -> list[Tally]:
    counts = Counter(key for row in tested for key in row.counted_under)
    return [
        Tally(value=value, count=count, share=count / len(tested), is_part=value in _PART_OF)
        for value in values
        if (count := counts[value])
    ]


def by_value(lines: Iterable[L]) -> dict[str, list[list[L]]]:
    """For each column of `for_each.by`, the lines with each of its values, whatever their case."""
    columns: dict[str, dict[str, list[L]]] = {}
    for line in lines:
        for column in line.by:
            groups = columns.setdefault(column, {})
            groups.setdefault(name_key(line.kept[column]), []).append(line)
    return {
        column: [groups[value] for value in sorted(groups, key=_natural_order)]
        for column, groups in columns.items()
    }


def column_filters(lines: Iterable[Line]) -> dict[str, list[Option]]:
    def option(column: str, group: list[Line]) -> Option:
        value = group[0].kept[column]
        return Option(_filter_key(column, value), value, len(group))

    return {
        column: [option(column, group) for group in groups]
        for column, groups in by_value(lines).items()
    }


def _filter_key(column: str, value: str) -> str:
    return f"{quote(column)}={quote(name_key(value))}"


def _natural_order(value: str) -> tuple[bool, list[str]]:
    """9 comes before 10, and a blank last."""
    return not value, [x.zfill(20) if x.isdigit() else x for x in re.split(r"(\d+)", value)]
