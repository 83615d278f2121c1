"""Adding up a project's replications."""

from collections import Counter
from collections.abc import Sequence

from ...stats.fixed_sites import holm
from ...verdicts import CONCLUSION_NAMES, VERDICT_NAMES
from ..summaries import Listing, ResultSummary, TableSummary
from .agreement import agreement
from .content import (
    ConclusionCount,
    Counts,
    EffectCounts,
    Overview,
    PowerCounts,
    Tallies,
    VerdictCount,
)
from .lines import Failure, Row, TestedRow, counted_under, tally
from .rates import breakdowns, rate

# Each replication, with its summary if it could be analysed.
Replications = Sequence[tuple[Listing, ResultSummary | None]]


def assemble(title: str, tables: list[TableSummary], replications: Replications) -> Overview:
    rows = _rows(replications)
    tested = [row for row in rows if isinstance(row, TestedRow)]
    problems = [
        Failure(**dict(listing), analysed=summary is not None)
        for listing, summary in replications
        if listing.errors
    ]
    conclusions = Counter(row.conclusion for row in tested)
    verdicts = Counter(row.verdict for row in rows)
    shares = {row.verdict: verdicts[row.verdict] / len(tested) for row in tested}
    return Overview(
        title=title,
        counts=_counts(len(replications), rows, tested, problems),
        conclusions=[
            ConclusionCount(conclusion=conclusion, count=count, share=count / len(tested))
            for conclusion in CONCLUSION_NAMES
            if (count := conclusions[conclusion])
        ],
        verdicts=[
            VerdictCount(verdict=verdict, count=count, share=shares.get(verdict))
            for verdict in VERDICT_NAMES
            if (count := verdicts[verdict])
        ],
        tallies=Tallies(
            conclusion=tally(tested, CONCLUSION_NAMES), verdict=tally(tested, VERDICT_NAMES)
        ),
        overall=rate(tested) if tested else None,
        by=breakdowns(tested),
        kept=list(dict.fromkeys(column for listing, _ in replications for column in listing.kept)),
        locks=Counter(x.study.lock for _, x in replications if x and x.study.lock),
        alpha=_common({row.alpha for row in tested}),
        target_power=_common({row.target_power for row in tested}),
        power=_power(tested),
        effects=_effects(tested),
        agreement=agreement([row.criteria for row in tested]),
        tables=tables,
        rows=rows,
        problems=problems,
    )


def _rows(replications: Replications) -> list[Row]:
    """A row for each hypothesis. Holm's adjustment is over all that were tested."""
    rows = [
        Row(**dict(listing) | dict(summary.study) | dict(hypothesis))
        for listing, summary in replications
        if summary
        for hypothesis in summary.hypotheses
    ]
    p_values = {i: row.p_value for i, row in enumerate(rows) if row.p_value is not None}
    adjusted = holm(list(p_values.values()), [bool(rows[i].p_value_is_bound) for i in p_values])
    for i, (p, is_bound) in zip(p_values, adjusted, strict=True):
        row = rows[i]
        row.p_holm, row.p_holm_is_bound = p, is_bound
        row.too_little_power = row.power <= row.alpha
        row.counted_under = counted_under(row.conclusion, row.verdict)
        rows[i] = TestedRow(**dict(row))
    return rows


def _counts(total: int, rows: list[Row], tested: list[TestedRow], failed: list[Failure]) -> Counts:
    finished, analysed = {row.position for row in tested}, {row.position for row in rows}
    return Counts(
        replications=total,
        finished=len(finished),
        plans=len(analysed - finished),
        failed=total - len(analysed),
        incomplete=sum(failure.analysed for failure in failed),
        stale=sum(bool(failure.stale) for failure in failed),
        tested=len(tested),
        rejected=sum(row.is_rejected for row in tested),
        rejected_after_holm=sum(row.p_holm < row.alpha for row in tested),
        holm_undecided=sum(row.p_holm >= row.alpha for row in tested if row.p_value_is_bound),
        in_doubt=sum(bool(row.doubts) for row in tested),
    )


def _common(values: set[float]) -> float | None:
    return values.pop() if len(values) == 1 else None


def _power(tested: list[TestedRow]) -> PowerCounts:
    weakest = [row for row in tested if row.too_little_power]
    inconclusive = [row for row in tested if row.verdict == "inconclusive"]
    return PowerCounts(
        below_target=sum(row.power < row.target_power for row in tested),
        inconclusive=len(inconclusive),
        target_out_of_reach=sum(row.target_out_of_reach for row in inconclusive),
        too_little=len(weakest),
        too_little_yet_rejected=sum(row.is_rejected for row in weakest),
    )


def _effects(tested: list[TestedRow]) -> EffectCounts:
    """A comparison that a study's hypotheses share counts once."""
    distinct = {(x.kind, row.position, x.comparison) for row in tested for x in row.effects}
    scales = Counter(kind for kind, _, _ in distinct)
    return EffectCounts(
        scales=dict(sorted(scales.items(), reverse=True)),
        incomplete=sum(len(row.effects) < row.comparisons for row in tested),
    )
