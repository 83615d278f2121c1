"""What a raw file gave, in words: its flow of participants, its model and its counts."""

from collections.abc import Callable, Mapping, Sequence
from math import exp
from typing import Any

from ... import formatting as fmt
from ...data.cells import Stage
from ...result.replication import ReplicationResult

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


def name_or_label(name: str, result: ReplicationResult) -> str:
    group = result.original.groups.get(name)
    return (group and group.label) or name


def by_name(
    values: Mapping[str, float], result: ReplicationResult, spread: float | None = None
) -> str:
    """Such as "3 in low and 1 in high". With a `spread` they are measurements, not counts."""
    return fmt.series(
        f"{fmt.number(value, spread) if spread else fmt.plain(value)} in "
        + name_or_label(name, result)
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
        stage_words,
        why_excluded,
        removals,
        name_or_label,
        by_name,
        correlations_in_words,
        share,
    )
} | {"ratio": ratio, "odds": lambda log_odds: ratio(exp(min(log_odds, 700)))}
