"""A claim and its effects as phrases that can stand in a paper."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from markupsafe import Markup, escape

from ... import formatting as fmt
from ...hypothesis.matrices import is_level, is_pair
from ...result.conclusions import ComparisonResult, Shortfall
from ...result.constraints import ConstraintResult
from ...result.hypotheses import HypothesisResult
from ...result.replication import ReplicationResult
from ...result.studies import StudyResult
from ...studies.scales import LOG
from ...text import name_key
from .effect_words import as_claimed, compares_averages, is_interaction, listed_name, symbol
from .labels import labelled
from .words import group

_HIGHER = {">": "higher for {} than for {}", "<": "lower for {} than for {}"}
_LARGER = {">": "larger than", "<": "smaller than", "=": "equal to"}
_BOUNDED = {">": "above", "<": "below", "=": "exactly"}
_RATIOS = {
    "OR": "odds ratio",
    "log OR": "log odds ratio",
    "RR": "risk ratio",
    "HR": "hazard ratio",
    "IRR": "rate ratio",
}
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
    is_nil = bound == result.kind.scale.of(entry.weights.values()).as_typed(0)
    if is_nil and (claimed := as_claimed(entry, result)):
        entry, result, bound = claimed
        if list(entry.weights.values()) == [-1]:
            turned = {"weights": dict.fromkeys(entry.weights, 1.0), "relation": "<"}
            entry, bound = entry.model_copy(update=turned), 0.0 - bound
    elif not bound and entry.relation != "=" and subject(entry, result) == _ONLY_AN_EFFECT:
        return "there is an effect in the direction that the original reported"
    ups, downs = _sides(entry, result)
    kind, sizes = result.kind, sorted(entry.weights.values())
    # "The same for a and b and c" would not say which of them are averaged.
    most = 2 if entry.relation == "=" else _MOST_NAMED
    if not bound and len(sizes) <= most and compares_averages(entry, result):
        how = _HIGHER.get(entry.relation, "the same for {} and {}")
        average = ", on average," * (len(sizes) > 2)
        subject_is = "the odds are" if _has_odds(result.original) else f"the {kind.words.one} is"
        return f"{subject_is}{average} {how.format(serial(ups), serial(downs))}"
    if is_interaction(entry.weights) and not bound:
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
    if claimed := as_claimed(entry, result):
        entry, result, _ = claimed
    kind, sizes = result.kind, sorted(entry.weights.values())
    ups, downs = _sides(entry, result)
    if sizes == [1] or (sizes == [-1] and (claimed or result.has_published)):
        return _one_value(next(iter(entry.weights)), result)
    if is_interaction(entry.weights):
        return "the interaction (the difference {} minus that {})".format(
            *_two_differences(ups, downs)
        )
    if _has_odds(result.original) and is_pair(sizes):
        return f"the odds ratio of {ups[0]} to {downs[0]}"
    if len(sizes) > _MOST_NAMED:
        return f"a contrast of {spelt_out(len(sizes), kind.design.noun)}"
    if compares_averages(entry, result):
        sides = (x[0] if len(x) == 1 else f"the average of {serial(x)}" for x in (ups, downs))
        return "the difference between {} and {}".format(*sides)
    names = serial(_quoted(name, result) for name in entry.weights)
    weights = ", ".join(fmt.plain(float(f"{weight:.3g}")) for weight in entry.weights.values())
    return f"the contrast of {names} (weights {weights})"


def tested_subject(effect: ComparisonResult, result: ReplicationResult) -> str:
    if effect.constraints:
        return subject(effect, result)
    return "the pattern as a whole (the average of its key comparisons)"


def that(
    constraints: Sequence[ConstraintResult], result: ReplicationResult, conjunction: str = "and"
) -> str:
    """What a study has to show of them, to follow "that"."""
    return serial(dict.fromkeys(shown_words(c, result) for c in constraints), conjunction)


def is_against_a_value(effect: ComparisonResult, result: ReplicationResult) -> bool:
    """Whether its test is of something other than a difference, or an estimate, of zero."""
    entry, named, _ = as_claimed(effect, result) or (effect, result, 0)
    has_value = named.kind.has_groups or bool(effect.test and effect.test.null)
    return is_level(entry.weights.values()) and has_value


def tested_value(effect: ComparisonResult, result: ReplicationResult) -> str:
    """What it `is_against`."""
    if (claimed := as_claimed(effect, result)) and claimed[2]:
        entry, named, bound = claimed
        return bound_text(bound / sum(entry.weights.values()), entry, named)
    return bound_text(effect.test.null if effect.test else 0.0, effect, result)


def adjusted_for(hypothesis: HypothesisResult, result: ReplicationResult) -> list[str]:
    """The columns of the new study's model that the claim is not about."""
    study = result.new.as_read if result.new else None
    given = [_named(result.new.given.weights)] if result.new and result.new.given else []
    named = {name_key(x) for w in given or [c.weights for c in hypothesis.constraints] for x in w}
    columns = study.model.columns if study and study.model else []
    return [column for column in columns if name_key(column) not in named]


def uses_welch(result: ReplicationResult) -> bool:
    """Whether the new study has groups that are compared with their own variances."""
    study = result.new or result.original
    own = study.alone_in(result)
    has_groups = own.kind.has_sd and own.kind.design.separate_samples and not own.original.model
    has_groups = has_groups and result.test not in ("sites", "mixed_model")
    return result.variances == "separate" and has_groups and (own.has_raw_units or not result.new)


def constraint_unit(entry: ConstraintResult, result: ReplicationResult) -> str:
    """What its value in the table of constraints is."""
    kind, weights = result.kind, entry.weights.values()
    in_sds = kind.has_sd and not result.has_raw_units and not entry.bound
    if entry.kind == "d" or in_sds:
        return f"as {kind.words.difference}"
    if len(weights) == 1:
        return f"the {kind.words.one}"
    what = "the difference" if is_pair(weights) and 1 in weights else "left side minus right side"
    if entry.bound and not is_pair(weights):
        what = labelled(entry.label, result)
    if kind.scale.name:
        return (
            f"{what}, as {kind.words.difference}"
            if kind.has_groups
            else f"{what}, of {kind.scale.name}"
        )
    return f"{what}, in the outcome's units" if kind.has_groups else what


def reference_size(test: Shortfall, effect: ComparisonResult, result: ReplicationResult) -> str:
    """Such as: d = 0.22."""
    kind = result.kind
    if kind.has_groups:
        return Markup("{} = {}").format(_italic(kind.words.difference), fmt.number(test.size))
    spread = effect.original.high - effect.original.low
    size = kind.scale.of(effect.weights.values()).text(test.size, spread, None)
    name = measure(effect, result)
    # Only a symbol, which is in italics, can stand before an equals sign in a sentence.
    return Markup("{} = {}").format(name, size) if isinstance(name, Markup) else size


def falls_short(test: Shortfall, result: ReplicationResult) -> str:
    """Nearer to no effect than a negative size or a ratio under 1 is not smaller."""
    return "smaller than" if test.size > 0 and not result.kind.own_units else "short of"


def margin(result: ReplicationResult) -> str:
    """The equivalence margin, such as "0.3 SD" or "h = 0.2"."""
    kind, size = result.kind, fmt.plain(result.equivalence_margin or 0)
    if kind.has_groups:
        return f"{size} SD" if kind.has_sd else f"{kind.words.difference} = {size}"
    return f"{size} on {kind.scale.name} scale" if kind.scale.name else size


def symbol_or_word(name: str) -> str:
    """Of an effect, within a sentence."""
    return _italic(name) if len(name) <= 2 else name.lower()


def _italic(letters: str) -> Markup:
    return (
        Markup("<i>d</i><sub>z</sub>") if letters == "dz" else Markup("<i>{}</i>").format(letters)
    )


def is_ordering(constraints: Sequence[ConstraintResult]) -> bool:
    return all(
        sorted(c.weights.values()) == [-1, 1] and not c.bound and c.relation != "="
        for c in constraints
    )


def bound_text(bound: float, entry: Weighted, result: ReplicationResult) -> str:
    """What cannot exceed 1 has no zero before its point."""
    is_bounded = result.kind.scale.of(entry.weights.values()).limits[1] == 1
    return fmt.level(bound) if is_bounded and bound else fmt.plain(bound)


def _named(weights: dict[str, float]) -> dict[str, float]:
    return {name: weight for name, weight in weights.items() if weight}


def _one_value(name: str, result: ReplicationResult) -> str:
    words, are_published = result.kind.words, all(x.published for _, x in result.studies)
    # A published result has no names, and the only group of a file is called `all`.
    unnamed = result.groups in (["all"], ["effect"]) or are_published
    is_labelled = result.original.groups[name].label not in (None, "", "all")
    is_named = is_labelled or len(result.groups) > 1 or not unnamed
    if is_named and not words.symbol:
        return f"the {_noun(result)} for {_quoted(name, result)}"
    if result.has_published and not result.kind.own_units:
        return _ONLY_AN_EFFECT
    return f"the {_noun(result)}"


def _noun(result: ReplicationResult) -> str:
    """What one value is, with the kind of ratio where that is known."""
    return _RATIOS.get(_own_symbol(result), result.kind.words.one)


def _has_odds(study: StudyResult) -> bool:
    """Whether its values are the odds of a logistic mixed model."""
    return study.has_logistic_mixed_model and not study.given


def _own_symbol(result: ReplicationResult) -> str:
    """Of one value in units of its own, on the scale on which it is shown; "" if unknown."""
    if not result.kind.own_units:
        return ""
    studies = [study for _, study in reversed(result.studies)]
    methods = [x.model.method for x in studies if x.model]
    if "logistic" in methods or (result.groups == ["OR"] and any(x.given for x in studies)):
        return "OR" if result.kind.scale == LOG else "log OR"
    return next((x.published.symbol for x in studies if x.published), "b" if methods else "")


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
    if result.original.stands_for and result.original.published and len(result.groups) == 1:
        return group(name, result)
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
    return Markup(re.sub(r"(?<!\S)(dz|[dhr])(?= = )", r"<i>\g<0></i>", str(escape(text))))


def in_brackets(label: str) -> str:
    """A study's label as a citation in brackets: "Monin (2008)" becomes "Monin, 2008"."""
    return re.sub(r"\s*\((\d{4}[a-z]?(?:,[^()]*)?)\)", r", \1", label)


def measure(effect: ComparisonResult, result: ReplicationResult) -> str:
    """What stands before an effect's value: its symbol in italics, or else a word."""
    letters, published = symbol(effect, result), result.new and result.new.published
    if result.new and result.new.given:
        published = published or result.original.published
    if letters == "dz" or (letters == "d" and published and published.read_as == "one_group"):
        return _italic("dz")
    if not letters and published and not result.kind.own_units:
        letters = published.symbol
    if not letters and len(effect.weights) == 1:
        letters = "M" if result.kind.has_sd else _own_symbol(result)
    if letters:
        return _italic(letters)
    return result.kind.words.one if is_level(effect.weights.values()) else "difference"


def degrees(df: float) -> str:
    return f"{round(df, 2):.10g}"


def percentage(share: float) -> str:
    return fmt.percent(share) if 0 < share < 1 else f"{share:.0%}"


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(constraint_words, shown_words, subject, is_ordering, tested_subject, tested_value, that),
        *(is_against_a_value, uses_welch, constraint_unit, reference_size, falls_short, margin),
        *(serial, full_stop, comma, spelt_out, italic_symbols, symbol_or_word),
        *(in_brackets, measure, degrees, percentage, listed_name, adjusted_for),
    )
}
