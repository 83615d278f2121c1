"""What a raw file gave, in words: its flow of participants, its model and its counts."""

from collections.abc import Callable, Mapping, Sequence
from math import exp, sqrt
from typing import Any, Literal

from ... import formatting as fmt
from ...data.cells import Stage
from ...result.replication import ReplicationResult
from ...result.studies import StudyResult
from ...studies.fitted import MixedModel
from .phrases import spelt_out
from .words import group

_STAGES = {
    "read": "Read",
    "unassigned": "Removed for lacking a group, condition, site or identifier",
    "missing": "Removed for missing answers",
    "analysed": "Analysed",
}
_REASONS = {"unassigned": "Not assigned", "missing": "Missing answers"}
_MOST_PAIRS = 3


def stage_words(stage: Stage) -> str:
    return _STAGES.get(stage.kind) or f"Excluded {why_excluded(stage)}"


def why_excluded(stage: Stage) -> str:
    """A result that was stored before rules had reasons has only the rule."""
    return stage.reason or f"for not meeting “{stage.rule}”"


def removals(flow: Sequence[Stage]) -> list[tuple[str, str]]:
    """What each step removed, and why. A step can take trials without taking anyone."""
    removed = []
    for stage in flow[1:-1]:
        reason = _REASONS.get(stage.kind) or stage_words(stage)
        if stage.participants:
            removed.append((fmt.plain(stage.participants), reason))
        elif stage.rows:
            removed.append((fmt.counted(stage.rows, "row"), reason))
    return removed


def flow_steps(study: StudyResult, result: ReplicationResult) -> list[tuple[Stage, str]]:
    """The steps that a table lists, each with its rule or the groups that it took from."""
    steps, missing = [], study.source.missing if study.source else {}
    for stage in study.flow:
        remark = f"kept if {stage.rule}" if stage.kind == "rule" else ""
        if stage.kind == "missing" and len(missing) > 1 and stage.rows:
            remark = by_name(missing, result) + ", in rows" * study.has_trials
        if stage.rows or stage.kind != "unassigned":
            steps.append((stage, remark))
    return steps


def losses(study: StudyResult, unit: Literal["participants", "trials"]) -> list[str]:
    """For each step that removed any, such as "3 had missing data"."""
    lacking = "had missing data"
    if unit == "trials":
        lacking = "had a missing value" if study.mixed else "held no outcome"
    reasons = {"unassigned": "could not be assigned to a condition", "missing": lacking}
    lost = []
    for stage in study.flow[1:-1]:
        if count := getattr(stage, unit):
            if stage.kind in reasons:
                lost.append(f"{fmt.plain(count)} {reasons[stage.kind]}")
            else:
                lost.append(f"{fmt.counted(count, 'was', 'were')} excluded {why_excluded(stage)}")
    if unit == "participants" and (count := study.people_left_out):
        sites = spelt_out(len(study.sites_left_out), "site")
        lost.append(f"{fmt.counted(count, 'was', 'were')} at {sites} that could not be analyzed")
    return lost


def variance_and_sd(variance: float) -> list[str]:
    return [fmt.number(x, x) if x else "0" for x in (variance, sqrt(variance))]


def event_shares(model: MixedModel) -> list[tuple[str, int, int, float]]:
    """Each condition with its events, its rows and their ratio."""
    return [(name, events, rows, events / rows) for name, (events, rows) in model.events.items()]


def is_widened(model: MixedModel) -> bool:
    return model.widened_by > 1


def by_name(
    values: Mapping[str, float], result: ReplicationResult, spread: float | None = None
) -> str:
    """Such as "3 in low and 1 in high". With a `spread` they are measurements, not counts."""
    return fmt.series(
        f"{fmt.number(value, spread) if spread else fmt.plain(value)} in " + group(name, result)
        for name, value in values.items()
    )


def correlations_in_words(pairs: Mapping[str, Mapping[str, float]]) -> str:
    each = {f"{a} and {b}": r for a, row in pairs.items() for b, r in row.items()}
    least, most = fmt.proportion(min(each.values())), fmt.proportion(max(each.values()))
    if least == most:
        return f"the conditions correlate {least}"
    if len(each) > _MOST_PAIRS:
        return f"the conditions correlate from {least} to {most}"
    return "; ".join(f"{pair} correlate {fmt.proportion(r)}" for pair, r in each.items())


def share(proportion: float) -> str:
    """With the digits that tell a rare event from none, and a common one from all."""
    return fmt.proportion(proportion, 3, beside=round(proportion))


def ratio(value: float) -> str:
    return fmt.number(value, value)


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(stage_words, removals, flow_steps, losses, by_name),
        *(variance_and_sd, event_shares, is_widened, correlations_in_words, share, ratio),
    )
} | {"odds": lambda log_odds: ratio(exp(min(log_odds, 700)))}
