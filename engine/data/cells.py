"""What is kept of a data file: summaries and a count of its rows, never the rows."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, SkipValidation
from pydantic.json_schema import SkipJsonSchema

from ..notes import Note
from ..spec.sources import AcrossSites
from .disclosure import Disclosure

# The notes on a file that a reader should see beside the conclusion.
DOUBTS = frozenset(
    {
        "conditions_lacking",
        "extreme_values",
        "few_sampled",
        "formula_unmatched",
        "ids_in_several_files",
        "items_against",
        "original_file",
        "possible_missing_code",
        "rename_unmatched",
        "rows_hidden",
        "rows_unassigned",
        "sampling_ignored",
        "several_non_events",
        "similar_sites",
        "tables_joined",
        "trimmed_by_group",
        "where_missing",
        "where_near_miss",
        "where_unmatched",
    }
)

SiteValue = float | str
StageKind = Literal["read", "rule", "unassigned", "missing", "analysed"]


@dataclass(frozen=True, slots=True)
class Cell:
    """One group, at one site if the file has sites. `sd` is 0 when n is 1."""

    group: str
    n: int
    mean: float
    sd: float
    site: str | None = None


@dataclass(frozen=True, slots=True)
class Filter:
    """A `where` rule in words, and the rows that it was the first to remove."""

    rule: str
    rows: int


@dataclass(frozen=True, slots=True)
class Stage:
    """A step in the flow of participants. Those between the first and last count what they remove.

    A participant is removed by the step that takes their last row. `rule` is a rule in words,
    and `reason` says why it removes someone, in words that follow "excluded". Of the `rows`,
    `trials` belong to people who stay.
    """

    kind: StageKind
    rule: str
    rows: int
    participants: int
    reason: str = ""
    trials: int = 0


@dataclass(frozen=True, slots=True)
class Reliability:
    """Of a score: Cronbach's α over the `n` analysed rows that answer all its `items`.

    `alpha` is None where it is undefined. The items `against` correlate negatively with the rest.
    """

    name: str
    items: int
    n: int
    alpha: float | None
    against: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Overlooked:
    """A column that the spec leaves out. `key` is the key of `data` that would name it."""

    key: str
    column: str
    values: int


@dataclass(frozen=True, slots=True)
class Provenance:
    """Where the summaries came from, accounting for every row that is not blank.

    rows_read = the filters' rows + unassigned + missing + analysed.
    """

    file: str  # the name alone, never a folder
    sha256: str
    sheet: str | None
    outcome: str | None  # in words: the column, or the weighted sum
    rows_read: int
    filtered: tuple[Filter, ...]
    unassigned: int  # rows with no group, or no site
    missing: dict[str, int]  # rows with no outcome, by group
    analysed: dict[str, int]  # rows, by group
    files: int = 1
    flow: tuple[Stage, ...] = ()  # for raw data
    scores: tuple[Reliability, ...] = ()
    personal: tuple[str, ...] = ()  # columns that identify people, whose values are never shown
    # Of a study with sites: how they are taken, and those left out for a row that cannot be read.
    across_sites: AcrossSites | None = None
    unread_sites: tuple[str, ...] = ()
    # False for a table of effects that has no column of sample sizes.
    knows_n: bool = True
    # Each moderator's value by site.
    moderators: dict[str, dict[str, SiteValue]] = field(default_factory=dict)
    overlooked: Annotated[SkipJsonSchema[tuple[Overlooked, ...]], Field(exclude=True)] = field(
        default=(), compare=False
    )
    # It holds participants' words, so it is never stored.
    disclosure: Annotated[SkipJsonSchema[SkipValidation[Disclosure]], Field(exclude=True)] = field(
        default_factory=Disclosure, compare=False, repr=False
    )


@dataclass(frozen=True, slots=True)
class FromFile:
    """What every reader of a table reports, beside the numbers."""

    provenance: Provenance
    notes: tuple[Note, ...]
    # Sites that cannot be used, each with the reason. They have no numbers.
    bad_sites: dict[str, str]


@dataclass(frozen=True, slots=True)
class FileSummary(FromFile):
    """A study as each group's n, mean and SD."""

    cells: tuple[Cell, ...]
    # The most decimals among a summary table's means; None for raw data.
    decimals: int | None = None
