"""Parts of a plan in words: bases, assumed effects and ranges of observed ones."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from ... import formatting as fmt
from ...result.constraints import ConstraintResult
from ...result.plans import Amount, EffectBand
from ...result.replication import ReplicationResult
from ...spec.plan import Basis

BASIS_NAMES: dict[Basis, str] = {
    "original": "Original effect",
    "three_quarters": "Three quarters",
    "half": "Half",
    "safeguard": "Safeguard",
    "predictive": "Predictive",
    "smallest_effect": "Smallest effect",
    "equivalence": "Equivalence",
    "telescopes": "Small telescopes",
    "check": "Prior predictive check",
}
# The author's text, in the order of a document.
RECIPE_HEADINGS = {
    "effect": "The effect and why it matters",
    "design": "Materials, setting and blinding",
    "differences": "Differences from the original",
    "exclusions": "Exclusions",
    "stopping": "When data collection ends",
    "missing_data": "Missing data",
    "links": "Links",
    "limitations": "Limitations",
}


def planned_size(result: ReplicationResult) -> str:
    """Such as "Collect 79 per group (158 in all)"."""
    plan, sample = result.plan, result.kind.design.sample
    if plan is None or plan.n is None:
        return "No sample size is planned"
    if plan.recruit:
        analysed = sample(plan.n).removesuffix(" participants")
        return f"Recruit {sample(plan.recruit)} to analyse {analysed}"
    return f"Collect {sample(plan.n)}"


def _symbol(constraint: ConstraintResult, result: ReplicationResult) -> str:
    """What the constraint's left side is called once it is in SDs."""
    weights, kind = list(constraint.weights.values()), result.kind
    if len(weights) > 2 or (len(weights) == 2 and weights[0] != -weights[1]):
        return "standardised contrast"
    return kind.words.difference


def amount(found: Amount, constraint: ConstraintResult, result: ReplicationResult) -> str:
    """Such as "d = 0.45" or "r = .31"."""
    if found.in_sds is not None:
        return f"{_symbol(constraint, result)} = {_texts(found, constraint, result)[-1]}"
    return f"{constraint.label} = {_texts(found, constraint, result)[0]}"


def units(found: Amount, constraint: ConstraintResult, result: ReplicationResult) -> list[str]:
    """The heading of each way in which an amount is given."""
    named = ((found.value, constraint.label), (found.in_sds, _symbol(constraint, result)))
    return [name for value, name in named if value is not None]


def spans(
    bands: list[EffectBand], constraint: ConstraintResult, result: ReplicationResult
) -> list[list[str]]:
    """For each band, such as "0.05 to 0.20" in each of the `units`."""
    edges = [band.high for band in bands if band.high]
    texts = []
    for edge in edges:
        others = [other for other in edges if other is not edge]
        nearest = min(others, key=partial(_distance, edge), default=None)
        texts.append(_texts(edge, constraint, result, nearest))
    between = [list(map("{} to {}".format, low, high)) for low, high in pairwise(texts)]
    return [[f"Below {x}" for x in texts[0]], *between, [f"Above {x}" for x in texts[-1]]]


def threshold(found: Amount, constraint: ConstraintResult, result: ReplicationResult) -> str:
    """Such as "0.31 (d = 0.28)"."""
    if found.value is None:
        return amount(found, constraint, result)
    value = _texts(found, constraint, result)[0]
    return value if found.in_sds is None else f"{value} ({amount(found, constraint, result)})"


def power_text(power: float, result: ReplicationResult) -> str:
    """A power that meets the target may be printed as the target; one that misses it may not."""
    target = result.target_power
    meets = min(power, round(power, 2)) >= target
    return fmt.chance(power, 2, None if meets else target)


def rough_percent(chance: float) -> str:
    """As precise as the simulation of an outlook is: to half a percent where it is small."""
    if chance < 0.0075:
        return "< 1%"
    if chance > 0.995:
        return "> 99%"
    return f"{round(200 * chance) / 2:g}%" if chance < 0.05 else f"{chance:.0%}"


def _distance(first: Amount, second: Amount) -> float:
    return abs((first.value or first.in_sds or 0) - (second.value or second.in_sds or 0))


def _texts(
    found: Amount,
    constraint: ConstraintResult,
    result: ReplicationResult,
    beside: Amount | None = None,
) -> list[str]:
    """The amount in each of its units, with the digits that tell it from `beside`."""
    texts, spread = [], constraint.original.high - constraint.original.low
    if found.value is not None:
        scale = result.kind.scale
        texts.append(scale.text(found.value, spread, beside.value if beside else None))
    if found.in_sds is not None:
        if found.value is not None:
            spread /= result.original.pooled_sd or 1
        texts.append(
            fmt.number(found.in_sds, min(spread, 1), beside=beside.in_sds if beside else None)
        )
    return texts


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (planned_size, amount, units, spans, threshold, power_text, rough_percent)
} | {"basis_name": BASIS_NAMES.__getitem__}
