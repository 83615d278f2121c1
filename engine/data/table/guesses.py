"""What a file's columns are likely to be for, to start a spec with."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from ...text import letters
from .files import read_file
from .identifiers import counts_trials, is_identifier
from .preview import ColumnPreview, describe_column
from .table import Request

_MOST_LEVELS = 8
_GROUP = re.compile(r"cond|group|treat|manip|mapping|congruen|compatib|prime|^(gr|arm)$")
_OUTCOME = re.compile(
    r"score|outcome|rating|mean|total|reactiontime|responsetime|^(dv|rt|y)$|(resp|key).*rt$"
)
# What survey and experiment software records for itself, and what describes people.
_OTHER = re.compile(
    r"status|progress|finished|duration|date|location|channel|language|ipaddress|recipient"
    r"|timeelapsed|trialtype|nodeid|stimulus|^(block|trial)|^(age|sex|gender)$"
    r"|(started|stopped|thisrowt|thisrepn|thisindex|framerate|keypress|keys|itemno|mturk)$"
    r"|firstclick|lastclick|clickcount"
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


def guess(path: Path) -> Guess:
    table = read_file(path, Request(path.name, None, ()))
    columns = {describe_column(column): column for column in table.columns.values()}
    scales = list(_scales(list(columns)))
    items = {item for run in scales for item in run}
    plain = [
        seen
        for seen in columns
        if not (is_identifier(seen.name) or counts_trials(seen.name) or seen in items)
        and not _OTHER.search(letters(seen.name))
    ]
    groups = list(filter(_could_group, plain))
    groups.sort(key=lambda x: (not _GROUP.search(letters(x.name)), not _has_names(x)))
    outcomes = [x for x in plain if x.numeric and x not in groups[:1] and len(x.levels or "??") > 1]
    outcomes.sort(key=lambda x: (not _OUTCOME.search(letters(x.name)), x in groups))

    participant, within = None, False
    for seen, column in columns.items():
        person = column.identities() if is_identifier(seen.name) else np.empty(0, dtype=np.intp)
        people = len(np.unique(person[person >= 0]))
        if participant is None and people < np.count_nonzero(person >= 0):
            participant = seen.name
            if groups:
                pairs = np.stack([person, columns[groups[0]].identities()])
                within = (
                    np.unique(pairs[:, (pairs >= 0).all(axis=0)], axis=1).shape[1] > 1.5 * people
                )
    return Guess(
        table.sheet if len(table.sheets) > 1 else None,
        [seen.name for seen in outcomes],
        groups,
        participant,
        within,
        [Items(f"{run[0].name}..{run[-1].name}", _answers(run)) for run in scales],
        dict(_usual_rules(list(columns))),
    )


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
