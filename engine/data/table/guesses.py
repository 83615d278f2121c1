"""What a file's columns are likely to be for, to start a spec with."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from ...arrays import Indices
from ...text import letters
from ..disclosure import FEWEST_PEOPLE, Disclosure, people_per_text
from .columns import Column
from .combinations import combined, distinct_in
from .files import read_file
from .headings import SITES, counts_trials, is_identifier
from .preview import ColumnPreview, describe_column
from .table import Request

_MOST_LEVELS = 8
_FEWEST_TO_COUNT = 8
_GROUP = re.compile(r"cond|group|treat|manip|mapping|congruen|compatib|prime|^(gr|arm)$")
_OUTCOME = re.compile(
    r"score|outcome|rating|mean|total|reactiontime|responsetime|^(dv|rt|y)$|(resp|key).*rt$"
)
_SITE = re.compile(rf"(.*[\W_])?({SITES})s?[\W_]?(id|name)?", re.IGNORECASE)
_SUMMARIES = {"n": "n", "m": "mean", "mean": "mean", "sd": "sd"}
# What survey and experiment software records for itself, and what describes people.
_OTHER = re.compile(
    r"status|progress|finished|duration|date|location|channel|language|ipaddress|recipient"
    r"|timeelapsed|trialtype|nodeid|stimulus|^(block|trial)|^(age|sex|gender)$"
    r"|(started|stopped|thisrowt|thisrepn|thisindex|framerate|keypress|keys|itemno|mturk)$"
    r"|firstclick|lastclick|clickcount|timestamp|onset|offset|(start|end)time|index|counter|seed"
)


@dataclass(frozen=True, slots=True)
class Items:
    """Neighbouring columns that are numbered alike. `answers` are theirs, unless numbers."""

    span: str
    answers: Sequence[str]


@dataclass(frozen=True, slots=True)
class Guess:
    """Candidates come likeliest first. `participant` is set if people have several rows.

    They are `within` the first group column if most of them have rows at several of its levels.
    """

    sheet: str | None
    outcomes: Sequence[str]
    groups: Sequence[ColumnPreview]
    participant: str | None
    within: bool
    scales: Sequence[Items]
    where: dict[str, str]
    site: str | None
    # In a table of results, each group's columns of n, mean and SD. With a row per group, it is "".
    summaries: dict[str, dict[str, str]]
    # Whether it has metafor's columns of effects and variances.
    has_effects: bool


def guess(path: Path) -> Guess:
    table = read_file(path, Request(path.name, None, ()))
    columns = {describe_column(column): column for column in table.columns.values()}
    site = next((seen for seen in columns if _could_be_sites(seen, columns[seen])), None)
    participant, person = _participant(columns, site)
    # The starter spec quotes the levels of some of these, and is shared like any other.
    quotable = [seen for seen, column in columns.items() if _may_quote(seen, column, person)]
    scales = [run for run in _scales(list(columns)) if _is_a_scale(run, columns, person)]
    items = {item for run in scales for item in run}
    plain = [
        seen
        for seen in columns
        if not (is_identifier(seen.name) or counts_trials(seen.name) or seen in items)
        and seen.name != participant
        and seen != site
        and not _OTHER.search(letters(seen.name))
    ]
    groups = [seen for seen in plain if _could_group(seen) and seen in quotable]
    groups.sort(key=lambda x: (not _GROUP.search(letters(x.name)), not _has_names(x)))
    varying = [x for x in plain if x.numeric and x not in groups[:1] and len(x.counts) != 1]
    outcomes = [
        x for x in varying if _OUTCOME.search(letters(x.name)) or not _is_counter(columns[x])
    ]
    outcomes.sort(key=lambda x: (not _OUTCOME.search(letters(x.name)), x in groups))

    has_effects = {"yi", "vi"} <= table.columns.keys()
    within = False
    if person is not None and groups:
        pairs = np.stack([person, columns[groups[0]].identities()])
        met = np.unique(pairs[:, (pairs >= 0).all(axis=0)], axis=1).shape[1]
        within = met > 1.5 * len(np.unique(person[person >= 0]))
        if within:
            # What never varies within a person cannot differ between their conditions.
            outcomes = [
                x for x in outcomes if distinct_in(person, columns[x].identities()).max() > 1
            ]
    return Guess(
        table.sheet if len(table.sheets) > 1 else None,
        [seen.name for seen in outcomes],
        [] if has_effects else groups,
        participant,
        within,
        [Items(f"{run[0].name}..{run[-1].name}", _answers(run)) for run in scales],
        dict(_usual_rules(list(columns))),
        site.name if site else None,
        {} if any(map(is_identifier, table.columns)) else _summaries(list(table.columns)),
        has_effects,
    )


def _could_be_sites(seen: ColumnPreview, column: Column) -> bool:
    """With few values, a location or a source is more likely a condition."""
    fewest = 2 if re.search("site|lab", letters(seen.name)) else 5
    return bool(_SITE.fullmatch(seen.name)) and len(np.unique(column.identities())) >= fewest


def _summaries(names: Sequence[str]) -> dict[str, dict[str, str]]:
    """From names such as sd, sd_control or T_SD."""
    groups: dict[str, dict[str, str]] = {}
    for name in names:
        words = re.split(r"[\W_]+", name)
        keys = [_SUMMARIES[word.lower()] for word in words if word.lower() in _SUMMARIES]
        if len(keys) == 1:
            group = "_".join(word for word in words if word.lower() not in _SUMMARIES)
            groups.setdefault(group, {})[keys[0]] = name
    whole = {group: columns for group, columns in groups.items() if len(columns) == 3}
    side_by_side = {group: columns for group, columns in whole.items() if group}
    return side_by_side if len(side_by_side) > 1 else {x: whole[x] for x in whole if not x}


def _participant(
    columns: Mapping[ColumnPreview, Column], site: ColumnPreview | None
) -> tuple[str | None, Indices | None]:
    """The column that names people who have several rows, and the person of each row."""
    for seen, column in columns.items():
        if is_identifier(seen.name) or letters(seen.name) in ("email", "emailaddress"):
            person = column.identities()
            if site:
                person = np.where(person < 0, -1, combined([columns[site].identities(), person]))
            if 1.2 * len(np.unique(person[person >= 0])) < np.count_nonzero(person >= 0):
                return seen.name, person
    return None, None


def _may_quote(seen: ColumnPreview, column: Column, person: Indices | None) -> bool:
    if not seen.levels:
        return False
    # A file of one or two people is a group's file, or a session's, and shows nothing to be rare.
    if person is not None and person.max() + 1 < FEWEST_PEOPLE:
        person = None
    disclosure = Disclosure(people=people_per_text([column], person))
    return not disclosure.withheld(seen.name, seen.levels, excluded=True)


def _is_a_scale(
    run: Sequence[ColumnPreview], columns: Mapping[ColumnPreview, Column], person: Indices | None
) -> bool:
    """Whether several people give each answer, as on a scale and not to open questions."""
    disclosure = Disclosure(people=people_per_text([columns[item] for item in run], person))
    return not disclosure.withheld(run[0].name, _answers(run))


def _is_counter(column: Column) -> bool:
    """Whether it is a clock or a counter: it rises from row to row, unless it starts again."""
    numbers = column.numbers()[0]
    numbers = numbers[~np.isnan(numbers)]
    if len(numbers) < _FEWEST_TO_COUNT or len(np.unique(numbers)) < 3:
        return False
    steps = np.diff(numbers)
    counts = np.isin(steps, (0, 1)) | (numbers[1:] == numbers.min())
    # Seconds since 1970 passed 10⁹ in 2001.
    return bool(counts.all() or np.mean(steps > 0) >= 0.85 or numbers.min() > 1e9)


def _could_group(seen: ColumnPreview) -> bool:
    """A few short levels that recur, which what people type freely does not."""
    # Many numbered levels are ratings.
    most = _MOST_LEVELS if _has_names(seen) else 4
    if not seen.levels or not 2 <= len(seen.levels) <= most:
        return False
    return min(seen.counts) > 1 and max(map(len, seen.levels)) <= 40


def _has_names(seen: ColumnPreview) -> bool:
    return any(level[0].isalpha() for level in seen.levels or ())


def _scales(columns: Sequence[ColumnPreview]) -> Iterator[list[ColumnPreview]]:
    def stem(seen: ColumnPreview) -> str | None:
        numbered = re.fullmatch(r"(.*?)[0-9]+", seen.name)
        return numbered[1] if numbered and 1 < len(seen.levels or ()) <= 11 else None

    for name, members in groupby(columns, stem):
        run = list(members)
        if name is not None and len(run) > 2 and len(_answers(run)) <= 11:
            yield run


def _answers(items: Sequence[ColumnPreview]) -> list[str]:
    worded = (item for item in items if not item.numeric)
    return list(dict.fromkeys(level for item in worded for level in item.levels or ()))


def _usual_rules(columns: Sequence[ColumnPreview]) -> Iterator[tuple[str, str]]:
    """Qualtrics' real and finished responses, as either kind of export spells them."""
    kept = {"status": ("IP Address", "0"), "finished": ("True", "TRUE", "1")}
    if kept.keys() <= {letters(seen.name) for seen in columns}:
        for seen in columns:
            for level in set(kept.get(letters(seen.name), ())) & set(seen.levels or ()):
                yield seen.name, level
