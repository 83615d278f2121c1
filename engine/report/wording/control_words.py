"""Controls in words, and the flow of participants that a whole study's outcomes share."""

from collections.abc import Callable
from typing import Any

from ... import formatting as fmt
from ...result.whole import ControlPart, ControlResult, WholeResult
from ...studies.scales import IDENTITY
from .phrases import serial
from .raw_files import stage_words


def control_part(part: ControlPart, control: ControlResult, verb: str = "is") -> str:
    """Such as: gratitude is higher for “Letter” than for “Diary”."""
    named = {f"“{control.labels.get(name, name)}”": x for name, x in part.weights.items()}
    ordered, what = sorted(named, key=lambda name: -named[name]), control.outcome
    if sorted(named.values()) == [-1, 1]:
        by = f" by more than {fmt.plain(part.bound)}{' SD' * (part.kind == 'd')}"
        if part.bound >= 0:
            by *= bool(part.bound)
            return f"{what} {verb} higher{by} for {ordered[0]} than for {ordered[1]}"
    if len(named) == 1:
        weight, group = next(iter(named.values())), f" for {ordered[0]}"
        side = "above" if weight > 0 else "below"
        group *= list(part.weights) not in (["all"], ["r"])
        return f"{what}{group} {verb} {side} {fmt.plain(part.bound / weight + 0.0)}"
    limit = fmt.plain(part.bound) + " SD" * (part.kind == "d")
    return f"for {what}, {fmt.weighted_sum(named.items(), 3)} {verb} above {limit}"


def control_claim(control: ControlResult) -> str:
    return serial(control_part(part, control) for part in control.parts)


def control_symbol(part: ControlPart, control: ControlResult) -> str:
    """What stands before the size of one of its parts."""
    kind = control.kind
    if part.new and part.new.in_sds:
        return kind.words.difference
    if kind.name == "ratios" and len(part.weights) > 1:
        return "OR"
    symbols = {"correlation": "r", "correlations": "r", "estimates": "b"}
    return "M" if kind.has_sd else symbols.get(kind.name, kind.words.one)


def control_size(part: ControlPart, control: ControlResult) -> tuple[str, str]:
    """Its estimate and its interval, none rounded across the bound."""
    assert part.new
    size, scale, spread = part.new.size, control.kind.scale, 1.0
    if part.new.in_sds:
        scale, bound = IDENTITY, part.minimum_d
    else:
        spread, total = size.high - size.low, sum(part.weights.values())
        bound = part.bound / total if total else scale.shown(0)
    estimate, low, high = (
        scale.text(x, spread, bound) for x in (size.estimate, size.low, size.high)
    )
    return estimate, f"[{low}, {high}]"


def flow_rows(whole: WholeResult) -> dict[str, list[int]]:
    """Each step in words, with its participants in each of the `flows`."""
    flows = list(whole.flows.values())
    counts = [{stage_words(stage): stage.participants for stage in flow} for flow in flows]
    first, last = stage_words(flows[0][0]), stage_words(flows[0][-1])
    between = [stage_words(x) for flow in flows for x in flow[1:-1] if x.rows or x.kind == "rule"]
    return {step: [own.get(step, 0) for own in counts] for step in (first, *between, last)}


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (control_part, control_claim, control_symbol, control_size, flow_rows)
}
