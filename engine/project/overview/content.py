"""The content of a project's overview, and of index.json. docs/projects.md describes the fields."""

from functools import cached_property
from itertools import groupby

from ...result.lock_status import LOCK_STATUS_NAMES
from ...result.part import Part
from ...verdicts import Conclusion, Verdict
from ...version import FORMAT, GENERATOR, VERSION
from ..summaries import TableSummary
from .agreement import Agreement
from .lines import Failure, Option, Row, Tally, TestedRow, column_filters
from .rates import Breakdown, Rate

# Laying out thousands of table rows for a PDF takes minutes and too much memory.
_MOST_LINES_IN_A_PRINTED_TABLE = 250


class Counts(Part):
    """Up to `stale` these count replications, and from `tested` on hypotheses."""

    replications: int
    finished: int
    plans: int
    failed: int
    incomplete: int
    stale: int
    tested: int
    rejected: int
    rejected_after_holm: int
    # Those whose p is an upper bound that is too high to pass Holm's adjustment.
    holm_undecided: int
    in_doubt: int


class ConclusionCount(Part):
    conclusion: Conclusion
    count: int
    share: float


class VerdictCount(Part):
    """A plan's verdict has no share of the tests."""

    verdict: Verdict
    count: int
    share: float | None


class Tallies(Part):
    conclusion: list[Tally]
    verdict: list[Tally]


class PowerCounts(Part):
    """Numbers of checks. Those whose target is out of reach are among the inconclusive."""

    below_target: int
    inconclusive: int
    target_out_of_reach: int
    too_little: int
    too_little_yet_rejected: int

    @property
    def is_partly_out_of_reach(self) -> bool:
        return self.target_out_of_reach < self.inconclusive


class EffectCounts(Part):
    """The comparisons on each scale, and the tests of which some effect cannot be drawn."""

    scales: dict[str, int]
    incomplete: int


class Overview(Part):
    format: int = FORMAT
    generator: str = GENERATOR
    version: str = VERSION
    title: str
    counts: Counts
    conclusions: list[ConclusionCount]
    verdicts: list[VerdictCount]
    tallies: Tallies
    overall: Rate | None
    by: list[Breakdown]
    kept: list[str]
    locks: dict[str, int]
    # Null unless all tests share them.
    alpha: float | None
    target_power: float | None
    power: PowerCounts
    effects: EffectCounts
    agreement: Agreement
    tables: list[TableSummary]
    rows: list[Row]
    problems: list[Failure]

    @cached_property
    def lines(self) -> list[Row | Failure]:
        """Every hypothesis, and every replication that was not analysed, in the project's order."""
        lines: list[Row | Failure] = [*self.rows, *(x for x in self.problems if not x.analysed)]
        return sorted(lines, key=lambda line: line.position)

    @property
    def tested(self) -> list[TestedRow]:
        return [row for row in self.rows if isinstance(row, TestedRow)]

    @property
    def column_filters(self) -> dict[str, list[Option]]:
        return column_filters(self.lines)

    @property
    def lists_effects(self) -> bool:
        return any(row.only_effect for row in self.rows)

    @property
    def fits_a_printed_table(self) -> bool:
        return len(self.lines) <= _MOST_LINES_IN_A_PRINTED_TABLE

    @property
    def tables_to_mention(self) -> list[tuple[TableSummary, str | None]]:
        """Those with something to say, each with its title unless that is the overview's."""
        titled = [(x, None if x.title == self.title else x.title) for x in self.tables]
        return [(table, title) for table, title in titled if title or table.skipped or table.notes]

    @property
    def lock_counts(self) -> list[tuple[str, int]]:
        return [(lock, self.locks[lock]) for lock in LOCK_STATUS_NAMES if lock in self.locks]

    def failures(self, analysed: bool) -> list[list[Failure]]:
        """Those that were analysed all the same, or the others, grouped by their errors."""
        chosen = sorted((x for x in self.problems if x.analysed == analysed), key=_errors)
        return [list(group) for _, group in groupby(chosen, _errors)]

    def effect_points(self, kind: str) -> list[tuple[str, float, float]]:
        """The conclusion, the original effect and the new one of each comparison on a scale."""
        return [
            (str(row.conclusion), effect.original, effect.new)
            for row in self.tested
            for effect in row.effects
            if effect.kind == kind
        ]

    @property
    def power_points(self) -> list[tuple[str, float, float]]:
        """The conclusion, power and p of each test."""
        return [(str(row.conclusion), row.power, row.p_value) for row in self.tested]

    @property
    def smallest_alpha(self) -> float:
        return min(row.alpha for row in self.tested)


def _errors(failure: Failure) -> list[str]:
    return failure.errors
