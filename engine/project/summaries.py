"""The few facts about each replication that the overview needs, and that the cache keeps.

A run in which nothing changed reads only these, so they import none of the statistics.
"""

from ..result.part import Part, Size
from ..verdicts import Conclusion, Verdict

# The name of the prior predictive check among the criteria.
CHECK = "prior_predictive"


class EffectPair(Part):
    """One comparison's effect in both studies, as readers know it. `kind` names its scale."""

    comparison: str
    kind: str
    original: float
    new: float


class HypothesisSummary(Part):
    """The check's numbers are those of the result. A plan has no `p_value` or `conclusion`."""

    name: str
    f_bar: float | None
    p_value: float | None
    p_value_is_bound: bool | None
    power: float
    conclusion: Conclusion | None
    claims_an_effect: bool
    verdict: Verdict
    verdict_name: str
    n_original: Size | None
    n_new: Size | None
    target_out_of_reach: bool
    sites: int
    sites_replicated: int
    sites_rejected: int
    # The codes of the notes that put the conclusion in doubt.
    doubts: list[str]
    # `effects` lacks the comparisons that are undefined, or in a study's own units.
    comparisons: int
    effects: list[EffectPair]
    # Whether each criterion that applies is met.
    criteria: dict[str, bool]


class StudySummary(Part):
    """What the hypotheses of one replication share. `lock` is the lock's status."""

    title: str
    alpha: float
    target_power: float
    lock: str | None


class ResultSummary(Part):
    study: StudySummary
    hypotheses: list[HypothesisSummary]


class RowPlace(Part):
    """Where a replication stands in a `for_each` table."""

    table: str
    number: int
    line: int


class Listing(Part):
    """A spec or a table's row, whether or not it could be analysed. It names no folder."""

    position: int
    id: str
    title: str
    # False if the title only repeats the id, or that of the row's whole table.
    has_own_title: bool
    row: RowPlace | None
    # The row's cells under `for_each.keep` and `by`, and the columns of `by`.
    kept: dict[str, str]
    by: list[str]
    # Its current files by format, and those of an earlier run that could not be replaced.
    reports: dict[str, str]
    stale: list[str]
    errors: list[str]

    @property
    def label(self) -> str:
        return self.title if self.has_own_title else self.id

    def report(self, suffix: str) -> str | None:
        """Its file in that format or, failing that, the one that is best to read."""
        return self.reports.get(suffix) or next(iter(self.reports.values()), None)


class TableSummary(Part):
    """A spec with `for_each`: how many rows of its `file` it uses, and how many it skips."""

    spec: str
    file: str
    rows: int
    title: str | None
    skipped: int
    notes: list[str]
