"""Parts of a plan in words: bases, assumed effects and ranges of observed ones."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from ... import formatting as fmt
from ...limits import PLANNED_SITES
from ...result.constraints import ConstraintResult
from ...result.hypotheses import HypothesisResult
from ...result.plans import Amount, EffectBand
from ...result.replication import ReplicationResult
from ...result.whole import WholeResult
from ...spec.plan import Basis
from ...studies.designs import INDEPENDENT_GROUPS, ONE_SAMPLE
from .effect_words import part
from .labels import labelled
from .phrases import constraint_words, is_ordering, serial
from .words import group

_MOST_LISTED, _MOST_IN_A_CHAIN = 8, 12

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
BASIS_SOURCES: dict[Basis, str] = {
    "original": "osc2015",
    "three_quarters": "camerer2018",
    "half": "camerer2018",
    "safeguard": "perugini2014",
    "predictive": "micheloud2022",
    "telescopes": "simonsohn2015",
    "check": "zondervan2022",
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


def whole_sample(n: Mapping[str, float], whole: WholeResult) -> str:
    """Of the sample to analyse or to recruit, such as "79 per group (158 in all)"."""
    first = whole.first.as_sampled
    design = INDEPENDENT_GROUPS if len(n) > 1 else ONE_SAMPLE
    if len(whole.outcomes) == 1 and len(n) == len(first.groups):
        design = first.kind.design
    return _at_sites(n, first, lambda sizes: design.sample(sizes, whole.labels), as_planned=True)


def sample(n: Mapping[str, float], result: ReplicationResult) -> str:
    result = result.as_sampled
    return _at_sites(n, result, lambda sizes: result.kind.design.sample(sizes, result.labels))


def _at_sites(
    n: Mapping[str, float],
    result: ReplicationResult,
    words: Callable[[Mapping[str, float]], str],
    as_planned: bool = False,
) -> str:
    """In a plan of sites, such as "60 per group at each of 12 sites (1,440 in all)"."""
    if not (result.plan and result.plan.sites):
        return words(n)
    count, at_each = result.plan.sites.divide(n, as_planned)
    total = fmt.plain(result.kind.design.total(n.values()))
    return f"{words(at_each).split(' (')[0]} at each of {count} sites ({total} in all)"


def largest_size(result: ReplicationResult) -> str:
    """Where the search for a size ended, to follow "up to"."""
    search, sites = result.hypotheses[0].plan, result.plan and result.plan.sites
    assert search
    if sites and not sites.has_count:
        return f"{fmt.plain(PLANNED_SITES)} sites"
    return fmt.plain(search.max_n) + " at each site" * bool(sites)


def planned_size(whole: WholeResult) -> str:
    """Such as "Collect 79 per group (158 in all)"."""
    if whole.planned_n is None:
        return "No sample size is planned"
    analysed = whole_sample(whole.planned_n, whole)
    if whole.recruit:
        recruited = whole_sample(whole.recruit, whole)
        return f"Recruit {recruited} to analyse {analysed.removesuffix(' participants')}"
    return f"Collect {analysed}"


def claim_words(entry: HypothesisResult, result: ReplicationResult) -> str:
    """The whole claim in the groups' labels, however long it is."""
    constraints = entry.constraints
    if entry.fits_a_sentence:
        return serial(dict.fromkeys(constraint_words(c, result) for c in constraints))
    pairs = [sorted(c.weights, key=c.weights.__getitem__, reverse=True) for c in constraints]
    is_chain = all(upper[-1] == lower[0] for upper, lower in pairwise(pairs))
    if is_ordering(constraints) and is_chain and {c.relation for c in constraints} == {">"}:
        names = [pairs[0][0], *(pair[1] for pair in pairs)]
        labels = [group(name, result) for name in names]
        if len(labels) > _MOST_IN_A_CHAIN:
            labels[1:-1] = [f"{len(labels) - 2} others in the order of the constraints"]
        return f"the {result.kind.words.many} run from highest to lowest: {'; '.join(labels)}"
    listed = key_part_list(constraints, result, as_typed=True)
    return f"the {result.kind.words.many} follow this pattern: {listed}"


def key_part_list(
    parts: list[ConstraintResult], result: ReplicationResult, as_typed: bool = False
) -> str:
    """Such as: “A” above “B”; “B” above “C”. A long list is cut short, and says so."""
    words = list(dict.fromkeys(part(c, result, c.bound if as_typed else None) for c in parts))
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED - 1 :] = [f"and {len(words) - _MOST_LISTED + 1} more"]
    return "; ".join(words)


def smallest_amount(entry: HypothesisResult, result: ReplicationResult) -> str:
    """The smallest effect of interest, such as "d = 0.2"."""
    kind, size = result.kind, entry.smallest_effect or 0
    if kind.has_groups:
        return f"{kind.words.difference} = {fmt.number(size)}"
    shown = fmt.plain(float(f"{kind.scale.shown(size):.3g}"))
    return f"{kind.words.symbol} = {shown.removeprefix('0')}" if kind.words.symbol else shown


def tau_unit(whole: WholeResult) -> str:
    """What a plan's SD between sites is in: for each hypothesis, if they differ."""
    titles: dict[str, list[str]] = {}
    for one in whole.hypotheses:
        titles.setdefault(_unit_of_tau(one.result), []).append(one.title)
    if len(titles) == 1:
        return next(iter(titles))
    return serial(f"{unit} for {fmt.series(own)}" for unit, own in titles.items())


def _unit_of_tau(result: ReplicationResult) -> str:
    kind = result.kind
    if result.groups == ["OR"]:
        return "in log odds"
    if kind.own_units:
        return "on the log scale" if kind.scale.name else "in its own units"
    return kind.words.effect_unit


def threshold_rows(entry: HypothesisResult, result: ReplicationResult) -> list[list[str]]:
    """Each key part, the observed values that show it, and those that make it smaller."""
    rows = []
    for limits in entry.thresholds:
        c = entry.constraints[limits.constraint]
        toward, away = ("above", "below") if c.relation == ">" else ("below", "above")
        shown = f"{toward} {threshold(limits.shown, c, result)}"
        smaller = f"{away} {threshold(limits.smaller, c, result)}" if limits.smaller else "never"
        rows.append([labelled(c.label, result), shown, smaller])
    return rows


def amount(size: Amount, constraint: ConstraintResult, result: ReplicationResult) -> str:
    """Such as "d = 0.45" or "r = .31"."""
    if size.in_sds is not None:
        return f"{result.kind.words.difference} = {_texts(size, constraint, result)[-1]}"
    return f"{_name(constraint, result)} = {_texts(size, constraint, result)[0]}"


def units(size: Amount, constraint: ConstraintResult, result: ReplicationResult) -> list[str]:
    """The heading of each way in which an amount is given."""
    named = ((size.value, _name(constraint, result)), (size.in_sds, result.kind.words.difference))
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


def threshold(size: Amount, constraint: ConstraintResult, result: ReplicationResult) -> str:
    """Such as "0.31 (d = 0.28)"."""
    if size.value is None:
        return amount(size, constraint, result)
    value = _texts(size, constraint, result)[0]
    return value if size.in_sds is None else f"{value} ({amount(size, constraint, result)})"


def power_text(power: float, result: ReplicationResult) -> str:
    """A power that meets the target may be printed as the target; one that misses it may not."""
    target = result.target_power
    meets = min(power, round(power, 2)) >= target
    return fmt.chance(power, 2, None if meets else target)


def power_words(power: float, result: ReplicationResult) -> str:
    """For a sentence, in which "> .99" would not read."""
    return power_text(power, result).replace(">", "over").replace("<", "under")


def rough_percent(chance: float) -> str:
    """As precise as the simulation of an outlook is: to half a percent where it is small."""
    if chance < 0.0075:
        return "< 1%"
    if chance > 0.995:
        return "> 99%"
    return f"{round(200 * chance) / 2:g}%" if chance < 0.05 else f"{chance:.0%}"


def _name(constraint: ConstraintResult, result: ReplicationResult) -> str:
    """A value that stands for a comparison goes by its own symbol, such as r or OR."""
    is_converted = result.original.stands_for or result.original.given
    return constraint.label if is_converted else labelled(constraint.label, result)


def _distance(first: Amount, second: Amount) -> float:
    return abs((first.value or first.in_sds or 0) - (second.value or second.in_sds or 0))


def _texts(
    size: Amount,
    constraint: ConstraintResult,
    result: ReplicationResult,
    beside: Amount | None = None,
) -> list[str]:
    """The amount in each of its units, with the digits that tell it from `beside`."""
    texts, spread = [], constraint.original.high - constraint.original.low
    if size.value is not None:
        scale = result.kind.scale
        texts.append(scale.text(size.value, spread, beside.value if beside else None))
    if size.in_sds is not None:
        if size.value is not None:
            spread /= result.original.pooled_sd or 1
        texts.append(
            fmt.number(size.in_sds, min(spread, 1), beside=beside.in_sds if beside else None)
        )
    return texts


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(planned_size, largest_size, whole_sample, claim_words, key_part_list, threshold_rows),
        *(amount, smallest_amount, tau_unit, units, spans),
        *(power_text, power_words, rough_percent),
    )
} | {"basis_name": BASIS_NAMES.__getitem__, "sizes": sample}
