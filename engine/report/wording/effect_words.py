"""What a study found, in the groups' labels and in numbers."""

from collections.abc import Iterable, Mapping, Sequence
from math import isclose
from typing import Literal, TypeVar

from ... import formatting as fmt
from ...hypothesis.matrices import first_difference, is_level, typed_multiple
from ...result.conclusions import ComparisonResult, EffectSize
from ...result.constraints import ConstraintResult
from ...result.part import Part
from ...result.replication import ReplicationResult
from ...studies.kinds import COUNTS, MEANS
from .words import group

# A contrast of more groups is unreadable in words.
_MOST_NAMED = 4
_MOST_PARTS = 3

Weighted = TypeVar("Weighted", bound=Part)


def is_interaction(weights: Mapping[str, float]) -> bool:
    """Whether they were typed as one difference less another, as in a − b > c − d."""
    typed = list(weights.values())
    return sorted(typed) == [-1, -1, 1, 1] and first_difference(typed) is not None


def compares_averages(
    effect: ComparisonResult | ConstraintResult, result: ReplicationResult
) -> bool:
    """Whether its value is the average of some groups less that of others."""
    typed = list(effect.weights.values())
    if is_level(typed) or first_difference(typed) or len(set(typed)) != 2:
        return False
    bounds = effect.bounds if isinstance(effect, ComparisonResult) else [effect.bound]
    is_size = result.kind.has_groups and not any(bounds)
    return is_size or isclose(typed_multiple(typed), 1)


def as_claimed(
    entry: Weighted, result: ReplicationResult
) -> tuple[Weighted, ReplicationResult, float] | None:
    """Of studies that are one value each: the comparison behind it, in the names of the claim.

    With it come a result that has those names, and the number that the comparison is to exceed.
    """
    for study in (result.new, result.original):
        if not (study and study.given) or study.published:
            continue
        alone, weights = study.alone_in(result), study.given.weights
        if not alone.kind.words.symbol:
            # The offset of a claim such as a < 0.6 is negative, which a proportion cannot be.
            side = -1 if max(weights.values()) <= 0 else 1
            bound = side * alone.kind.scale.of(weights.values()).as_typed(side * study.given.offset)
            weights = {name: weight for name, weight in weights.items() if weight}
            return entry.model_copy(update={"weights": weights}), alone, bound
    original, claim = result.original, result.original.stands_for
    is_of_counts = original.published and original.published.symbol in ("OR", "RR")
    if not claim or not (result.kind.has_sd or is_of_counts) or len(result.groups) > 1:
        return None
    unlabelled = original.groups[result.groups[0]].model_copy(update={"label": None})
    groups = dict.fromkeys(claim.weights, unlabelled)
    named = {
        "design": (COUNTS if is_of_counts else MEANS).name,
        "groups": list(groups),
        "original": original.model_copy(
            update={"groups": groups, "published": None, "stands_for": None}
        ),
        "new": None,
    }
    entry = entry.model_copy(update={"weights": claim.weights})
    return entry, result.model_copy(update=named), claim.bound


def listed_name(effect: ComparisonResult, result: ReplicationResult) -> str:
    """At the head of its line on the first screen."""
    claimed, published = as_claimed(effect, result), result.original.published
    if claimed and not is_level(claimed[0].weights.values()):
        name = compared(*claimed[:2])
        if result.kind.own_units and len(claimed[0].weights) == 2:
            name = name.replace(" minus ", " against ", 1)
    elif published and (claimed or result.groups in (["r"], [published.symbol])):
        name = "the effect"
    else:
        name = compared(effect, result) if effect.constraints else "the average of the key parts"
    return fmt.sentence(name) if name.startswith("the ") else name


def compared(effect: ComparisonResult | ConstraintResult, result: ReplicationResult) -> str:
    """Such as "Organic food minus Control food"."""
    words, weights = result.kind.words, effect.weights
    if words.symbol:
        label = result.original.groups[words.symbol].label
        return f"the {words.one} for {label}" if label else f"the {words.one}"
    if len(weights) > _MOST_NAMED:
        return f"a contrast of {len(weights)} {result.kind.design.noun}s"
    ups, downs = ([group(x, result) for x in weights if weights[x] * sign > 0] for sign in (1, -1))
    if is_interaction(weights):
        return f"({ups[0]} minus {downs[0]}) minus ({downs[1]} minus {ups[1]})"
    if compares_averages(effect, result):
        sides = (x[0] if len(x) == 1 else f"the average of {fmt.series(x)}" for x in (ups, downs))
        return " minus ".join(sides)
    text = ""
    for name, weight in sorted(weights.items(), key=lambda term: term[1] < 0):
        times = "" if abs(weight) == 1 else f"{abs(weight):.3g} × "
        joint = " minus " if weight < 0 else " plus " * bool(text)
        text += f"{joint}{times}{group(name, result)}"
    if text == "effect":
        return "the effect"
    # One value that stands for a comparison has that as its label.
    if len(result.groups) == 1 and text.startswith("the contrast "):
        return text
    if list(weights.values()) == [1] and result.kind.has_groups:
        return f"the {words.one}" if result.groups == ["all"] else f"the {words.one} of {text}"
    return text.strip()


def part(entry: ConstraintResult, result: ReplicationResult, bound: float | None = None) -> str:
    """What the new study has to show, such as: “Organic food” above “Control food”."""
    if bound is None:
        bound = 0 if entry.only_direction else entry.bound
    if not bound and result.kind.own_units:
        bound = result.kind.scale.of(entry.weights.values()).shown(0)
    relation = {">": "above", "<": "below", "=": "equal to"}[entry.relation]
    if sorted(entry.weights.values()) == [-1, 1] and not bound:
        first, second = sorted(entry.weights, key=lambda name: -entry.weights[name])
        return f"“{group(first, result)}” {relation} “{group(second, result)}”"
    limit = fmt.plain(bound)
    if entry.kind == "d":
        limit = f"{result.kind.words.difference} = {limit}"
    return f"{compared(entry, result)} {relation} {limit}"


def few(parts: Iterable[str]) -> str:
    """Parts of the claim in words, or their number if there are many."""
    named = list(dict.fromkeys(parts))
    return f"{len(named)} of the claim's parts" if len(named) > _MOST_PARTS else "; ".join(named)


def standardiser(
    effects: Sequence[ComparisonResult], result: ReplicationResult
) -> Literal["scores", "compared_groups"] | None:
    """Whose SD the effects are in, where a reader could take it for another."""
    if not any(effect.in_sds for effect in effects):
        return None
    if result.kind.design.repeated:
        return "scores"
    return "compared_groups" if len(result.groups) > 2 else None


def symbol(effect: ComparisonResult, result: ReplicationResult) -> str:
    kind = result.kind
    if effect.in_sds or kind.scale.of(effect.weights.values()) != kind.scale:
        return kind.words.difference
    return kind.words.symbol


def size(ends: EffectSize, effect: ComparisonResult, result: ReplicationResult) -> str:
    """Such as "0.61 [0.24, 0.97]", with the digits that show each value's side of the bounds."""
    spread = 1 if effect.in_sds else effect.original.high - effect.original.low
    scale = result.kind.scale.of(effect.weights.values())

    def text(value: float, bounds: list[float]) -> str:
        return scale.text(value, spread, min(bounds, key=lambda b: abs(b - value)))

    # A tie is no news about a side, and the noise of a fit must not make it one.
    estimate = next((b for b in effect.bounds if abs(b - ends.estimate) < 1e-5 * spread), None)
    edges = [0.0, *effect.bounds]
    shown = text(ends.estimate if estimate is None else estimate, effect.bounds)
    return f"{shown} [{text(ends.low, edges)}, {text(ends.high, edges)}]"


def in_both(effect: ComparisonResult, result: ReplicationResult) -> str:
    """One line for a terminal."""
    name = effect.label if effect.constraints else "the key parts on average"
    equals = f"{letter} = " if (letter := symbol(effect, result)) else ""
    before, after = (size(ends, effect, result) for ends in (effect.original, effect.new))
    both = f"{equals}{after} in the new study, {equals}{before} in the original"
    return both if name == letter else f"{name}: {both}"
