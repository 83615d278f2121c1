"""A claim and its effects as phrases that can stand in a paper."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from markupsafe import Markup, escape

from ... import formatting as fmt
from ...result.conclusions import ComparisonResult
from ...result.constraints import ConstraintResult
from ...result.replication import ReplicationResult
from ...result.studies import StudyResult
from .findings import symbol
from .words import group

_HIGHER = {">": "higher for {} than for {}", "<": "lower for {} than for {}"}
_LARGER = {">": "larger than", "<": "smaller than", "=": "equal to"}
_BOUNDED = {">": "above", "<": "below", "=": "exactly"}
_RATIOS = {"OR": "odds ratio", "RR": "risk ratio", "HR": "hazard ratio", "IRR": "rate ratio"}
# A contrast of more groups is unreadable in words.
_MOST_NAMED = 6
_ONLY_AN_EFFECT = "the effect"

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

Weighted = ConstraintResult | ComparisonResult


def constraint_words(
    entry: ConstraintResult, result: ReplicationResult, bound: float | None = None
) -> str:
    """Such as: the mean is higher for “Organic” than for “Control”."""
    bound = entry.bound if bound is None else bound
    if not bound and (study := _reduced_to_r(result)) and study.given:
        alone = study.alone_in(result)
        bound = alone.kind.scale.of(study.given.weights.values()).as_typed(study.given.offset)
        entry = entry.model_copy(update={"weights": _named(study.given.weights)})
        result = alone
    elif not bound and entry.relation != "=" and subject(entry, result) == _ONLY_AN_EFFECT:
        return "there is an effect in the direction that the original reported"
    ups, downs = _sides(entry, result)
    kind, sizes = result.kind, sorted(entry.weights.values())
    if sizes == [-1, 1] and not bound:
        how = _HIGHER.get(entry.relation, "the same for {} and {}")
        return f"the {kind.words.one} is {how.format(*ups, *downs)}"
    if sizes == [-1, -1, 1, 1] and not bound:
        first, second = _two_differences(ups, downs)
        return f"the difference {first} is {_LARGER[entry.relation]} that {second}"
    limit = bound_text(bound, entry, result)
    what = subject(entry, result)
    if bound and (entry.kind == "d" or what == _ONLY_AN_EFFECT):
        limit = f"{kind.words.symbol or kind.words.difference} = {limit}"
    return f"{what} is {_BOUNDED[entry.relation]} {limit}"


def shown_words(entry: ConstraintResult, result: ReplicationResult) -> str:
    """As far as a replication has to show it."""
    no_effect = result.kind.scale.of(entry.weights.values()).as_typed(0)
    return constraint_words(entry, result, no_effect if entry.only_direction else None)


def subject(entry: Weighted, result: ReplicationResult) -> str:
    """Such as: the difference between “Organic” and “Control”."""
    if (study := _reduced_to_r(result)) and study.given:
        entry = entry.model_copy(update={"weights": _named(study.given.weights)})
        result = study.alone_in(result)
    kind, sizes = result.kind, sorted(entry.weights.values())
    ups, downs = _sides(entry, result)
    if sizes == [1]:
        return _one_value(next(iter(entry.weights)), result)
    if sizes == [-1, -1, 1, 1]:
        return "the interaction (the difference {} minus that {})".format(
            *_two_differences(ups, downs)
        )
    if len(sizes) > _MOST_NAMED:
        return f"a contrast of {spelt_out(len(sizes), kind.design.noun)}"
    if is_difference(entry) and len(set(sizes)) == 2:
        sides = (x[0] if len(x) == 1 else f"the average of {serial(x)}" for x in (ups, downs))
        # Whole weights, as in 2a − b − c, make it a multiple of that difference.
        what = "difference" if sizes[-1] * len(ups) == 1 else "contrast"
        return "the {} between {} and {}".format(what, *sides)
    names = serial(_quoted(name, result) for name in entry.weights)
    weights = ", ".join(fmt.plain(float(f"{weight:.3g}")) for weight in entry.weights.values())
    return f"the contrast of {names} (weights {weights})"


def is_difference(entry: Weighted) -> bool:
    return abs(sum(entry.weights.values())) < 1e-9


def is_ordering(constraints: Sequence[ConstraintResult]) -> bool:
    return all(
        sorted(c.weights.values()) == [-1, 1] and not c.bound and c.relation != "="
        for c in constraints
    )


def bound_text(bound: float, entry: Weighted, result: ReplicationResult) -> str:
    """What cannot exceed 1 has no zero before its point."""
    is_bounded = result.kind.scale.of(entry.weights.values()).limits[1] == 1
    return fmt.level(bound) if is_bounded and bound else fmt.plain(bound)


def _reduced_to_r(result: ReplicationResult) -> StudyResult | None:
    """A study that is compared as r, and whose own groups or estimates say what that r is of."""
    for study in (result.new, result.original):
        if study and study.given and not study.published and len(study.given.study.groups) > 1:
            return study
    return None


def _named(weights: dict[str, float]) -> dict[str, float]:
    return {name: weight for name, weight in weights.items() if weight}


def _one_value(name: str, result: ReplicationResult) -> str:
    words, studies = result.kind.words, [x for x in (result.original, result.new) if x]
    # A published result has no names, and the only group of a file is called `all`.
    unnamed = result.groups in (["all"], ["effect"]) or all(study.published for study in studies)
    is_named = result.original.groups[name].label or len(result.groups) > 1 or not unnamed
    if is_named and not words.symbol:
        return f"the {words.one} for {_quoted(name, result)}"
    if any(study.published for study in studies):
        if not result.kind.own_units:
            return _ONLY_AN_EFFECT
        typed = next(study.published.symbol for study in studies if study.published)
        return f"the {_RATIOS.get(typed, words.one)}"
    return f"the {words.one}"


def _sides(entry: Weighted, result: ReplicationResult) -> tuple[list[str], list[str]]:
    weights = entry.weights
    return (
        [_quoted(name, result) for name in weights if weights[name] > 0],
        [_quoted(name, result) for name in weights if weights[name] < 0],
    )


def _two_differences(ups: list[str], downs: list[str]) -> tuple[str, str]:
    """a + d − b − c is (a − b) − (c − d)."""
    return f"between {ups[0]} and {downs[0]}", f"between {downs[1]} and {ups[1]}"


def _quoted(name: str, result: ReplicationResult) -> str:
    if result.original.published and result.groups == ["first", "second"]:
        return f"the {name} group"
    return f"“{group(name, result)}”"


def serial(items: Iterable[str], conjunction: str = "and") -> str:
    """With APA's comma before the last of three or more."""
    *first, last = items
    if len(first) < 2:
        return fmt.series([*first, last], conjunction)
    return f"{', '.join(first)}, {conjunction} {last}".replace("”,", ",”")


def full_stop(text: str) -> str:
    """Inside a closing quotation mark, and only if the text has no end yet."""
    text = text.strip()
    if text.rstrip("”").endswith((".", "?", "!")):
        return text
    return f"{text[:-1]}.”" if text.endswith("”") else f"{text}."


def comma(text: str) -> str:
    """Inside a closing quotation mark."""
    return f"{text[:-1]},”" if text.endswith("”") else f"{text},"


def spelt_out(count: int, noun: str) -> str:
    """APA writes numbers below 10 as words."""
    return re.sub(r"^\d(?= )", lambda _: _SMALL_NUMBERS[count], fmt.counted(count, noun))


def italic_symbols(text: str) -> Markup:
    """Of a phrase such as "above d = 0.3"."""
    return Markup(re.sub(r"(?<= )[dhr](?= = )", r"<i>\g<0></i>", str(escape(text))))


def in_brackets(label: str) -> str:
    """A study's label as a citation in brackets: "Monin (2008)" becomes "Monin, 2008"."""
    return re.sub(r"\s*\((\d{4}[a-z]?(?:,[^()]*)?)\)", r", \1", label)


def measure(effect: ComparisonResult, result: ReplicationResult) -> str:
    """What stands before an effect's value: its symbol in italics, or else a word."""
    letters, published = symbol(effect, result), result.new and result.new.published
    if letters == "dz" or (letters == "d" and published and published.read_as == "one_group"):
        return Markup("<i>d</i><sub>z</sub>")
    if not letters and published:
        letters = published.symbol
    if not letters and result.new and result.new.model and len(effect.weights) == 1:
        letters = "" if result.kind.has_groups or result.kind.scale.name else "b"
    if not letters and result.kind.has_sd and len(effect.weights) == 1:
        letters = "M"
    if letters:
        return Markup("<i>{}</i>").format(letters)
    return "difference" if is_difference(effect) else result.kind.words.one


def degrees(df: float) -> str:
    return f"{round(df, 2):.10g}"


def percentage(share: float) -> str:
    return fmt.percent(share) if 0 < share < 1 else f"{share:.0%}"


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(constraint_words, shown_words, subject, is_difference, is_ordering, bound_text),
        *(serial, full_stop, comma, spelt_out, italic_symbols),
        *(in_brackets, measure, degrees, percentage),
    )
}
