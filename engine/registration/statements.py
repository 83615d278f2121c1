"""Decisions by name, each with a value to compare and a text to show; here, those about data."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from .. import formatting as fmt
from ..data.disclosure import Disclosure
from ..data.steps.rule_words import (
    concealed,
    formula_in_words,
    rule_in_words,
    score_in_words,
    sets_in_words,
)
from ..result.lock_status import Deviation, RuleInWords
from ..spec.analyses import factors

# The keys of `plan.data` as a spec would give them, without those left at their defaults, and
# `table` for the layout of a summary table.
Rules = dict[str, Any]

RULE_NAMES = {
    "outcome": "Outcome",
    "group": "Group column",
    "site": "Site column",
    "across_sites": "Whether sites are random or fixed",
    "moderator": "Moderators of the sites' effects",
    "missing": "Missing-value codes",
    "rename": "Renamed levels",
    "not_missing": "Values that are not missing-value codes",
    "participant": "Participant column",
    "aggregate": "Average of each participant's rows",
    "within": "Column of conditions that each participant meets",
    "conditions": "Conditions and their columns",
    "weight": "Column of frequencies",
    "event": "Answer that counts as the event; any other counts as its absence",
    "covariates": "Columns that are adjusted for",
    "categories": "Covariates that are categories",
    "stimulus": "Column of stimuli",
    "cluster": "Column of clusters",
    "predictors": "Predictors of the regression",
    "correlate": "Columns whose Pearson correlation is the result",
}
_WORDED_APART = ("table", "where", "where_any", "recode", "scores", "compute")


@dataclass(frozen=True, slots=True)
class Statement:
    """Two statements are equal if they decide the same, however they are worded."""

    value: Any
    text: str = field(compare=False)


Statements = dict[str, Statement]
_ABSENT = Statement(None, "none")


def differences(old: Statements, new: Statements) -> list[Deviation]:
    pairs = ((what, old.get(what, _ABSENT), new.get(what, _ABSENT)) for what in old | new)
    return [Deviation(what=what, registered=a.text, now=b.text) for what, a, b in pairs if a != b]


def as_listed(statements: Statements) -> list[RuleInWords]:
    return [RuleInWords(what=what, rule=statement.text) for what, statement in statements.items()]


def describe_rules(rules: Rules, disclosure: Disclosure) -> Statements:
    personal = (*rules.get("participant", ())[-1:], *disclosure.personal)
    disclosure = replace(disclosure, personal=personal)
    stated = {
        name: Statement(_comparable(key, rules[key]), _rule_text(key, rules, disclosure))
        for key, name in RULE_NAMES.items()
        if key in rules
    }
    for columns, answers in rules.get("recode", {}).items():
        text = disclosure.mapped(answers, columns)
        stated[f"Answers recoded in {columns}"] = Statement(answers, text)
    for score, how in rules.get("scores", {}).items():
        stated[f"Score “{score}”"] = Statement(how, score_in_words(how))
    for column, formula in rules.get("compute", {}).items():
        text = formula_in_words(formula, disclosure)
        stated[f"Computed column “{column}”"] = Statement(formula, text)
    for key in sorted(rules.keys() - {*RULE_NAMES, *_WORDED_APART}):
        stated[key] = Statement(rules[key], in_words(rules[key]))
    if table := rules.get("table"):
        hidden = ("rename", "group", "n", "mean", "sd") if "groups" in table else ("rename",)
        text = ", ".join(f"{key}: {in_words(table[key])}" for key in sorted(table.keys() - hidden))
        stated["Summary table's columns"] = Statement({**table, "rename": None}, text)
        if rename := table["rename"]:
            text = disclosure.mapped(rename, *disclosure.grouping)
            stated["Renamed levels in the summary table"] = Statement(rename, text)
    for column, rule in rules.get("where", {}).items():
        text = rule_in_words(concealed(column, rule, disclosure))
        stated[f"Rows kept, by {column}"] = Statement(_unordered(rule), text)
    if sets := rules.get("where_any"):
        text = sets_in_words(sets, disclosure)
        stated["Rows kept, by one of several sets of rules"] = Statement(_unordered(sets), text)
    return stated


def describe_some(keys: Collection[str], rules: Rules, disclosure: Disclosure) -> Statements:
    """Only the rules under `keys`. Their words depend on the other rules too."""
    others = describe_rules({key: rules[key] for key in rules if key not in keys}, disclosure)
    return {what: x for what, x in describe_rules(rules, disclosure).items() if what not in others}


def _comparable(key: str, value: Any) -> Any:
    if key == "predictors":
        return sorted(sorted(factors(predictor)) for predictor in value)
    return sorted(value) if key == "correlate" else value


def _rule_text(key: str, rules: Rules, disclosure: Disclosure) -> str:
    value = rules[key]
    is_mixed = any(rules.get(unit, "none") != "none" for unit in ("stimulus", "cluster"))
    match key, value:
        case "outcome", dict():
            return fmt.weighted_sum(value.items())
        case "predictors", _:
            method = "logistic" if "event" in rules else "least squares"
            return f"{in_words(value)}; {method}, with the columns as they stand"
        case "rename", _:
            return disclosure.mapped(value, *rules.get("group", ()), *disclosure.grouping)
        case "event", _:
            return in_words(disclosure.events(value))
        case "missing", list():
            return in_words(disclosure.listed("", value))
        case "missing", _:
            return in_words({column: disclosure.listed(column, value[column]) for column in value})
        case "stimulus" | "cluster", "none":
            return "None; the conclusion is limited to those in the study"
        case "stimulus" | "cluster", _:
            slopes = "and uncorrelated slopes for conditions that vary within one"
            return f"{value}; a mixed model with random intercepts, {slopes}"
        case "covariates", _ if not is_mixed and "predictors" not in rules:
            return f"{in_words(value)}; by analysis of covariance, with common slopes"
        case "participant", _ if not is_mixed and value != ["none"]:
            average = rules.get("aggregate", "mean")
            return f"{in_words(value)}; each counts once, with the {average} of their rows"
    return in_words(value)


def _unordered(value: Any) -> Any:
    """No list in a rule has an order, but fingerprints depend on the one that was typed."""
    if isinstance(value, dict):
        return {key: _unordered(value[key]) for key in sorted(value)}
    return sorted(map(_unordered, value), key=repr) if isinstance(value, list) else value


def in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} → {in_words(item)}" for key, item in value.items())
    return ", ".join(map(in_words, value)) if isinstance(value, list) else str(value)
