"""The rules for the new study's file: as they are locked, as they read, and which are decisions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .. import formatting as fmt
from ..analysis.prepare import Replication
from ..data.disclosure import Disclosure
from ..data.steps.rule_words import (
    concealed,
    formula_in_words,
    rule_in_words,
    score_in_words,
    sets_in_words,
)
from ..spec import formulas
from ..spec.analyses import factors
from ..spec.sources import ACROSS_SITES, FEWEST_RANDOM_SITES, Condition, DataRules, Grouped, Sited
from ..studies.forms.by_site import TableForm
from ..studies.forms.raw_file import RawFile
from ..text import level_key, name_key
from .coverage import as_typed

# The keys of `plan.data` as a spec would give them, without those left at their defaults, and
# `table` for the layout of a summary table.
Rules = dict[str, Any]

_NAMES = {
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
_MAY_BE_NONE = ("participant", "weight", "stimulus", "cluster")
_WORDED_APART = ("table", "where", "where_any", "recode", "scores", "compute")
# They cannot be known when the plan is made.
_FILE = ("file", "sheet", "encoding", "decimal")


def rules_in_force(replication: Replication) -> Rules:
    """The rules applied to the new study's rows or, where there are none, those planned."""
    new, data = replication.spec.new, replication.spec.plan.data
    if isinstance(new, RawFile):
        data = (new.under(data) if data else new).data
    rules = plain_rules(data, folded=True)
    if isinstance(new, TableForm):
        source = new.table
        # A summary table has its own layout, but it can still drop or swap results.
        table, planned = plain_rules(source, folded=True), rules.get("rename", {})
        if "where" in table:
            rules["where"] = rules.get("where", {}) | table["where"]
        if "where_any" in table:
            rules["where_any"] = table["where_any"]
        rename = table.get("rename", {})
        recoded = any(planned.get(level, name) != name for level, name in rename.items())
        if recoded or _regroups(rename, replication):
            rules["rename"] = rename
        rules |= {key: table[key] for key in ACROSS_SITES if key in table}
        columns = {key: getattr(source, key, None) for key in ("n", "mean", "sd", "site")}
        rules["table"] = {key: name_key(name) for key, name in columns.items() if name}
        rules["table"] |= as_typed(source, {*_NAMES, *columns, *_FILE, "where", "where_any"})
        rules["table"]["rename"] = rename
        if isinstance(source, Grouped):
            rules["table"]["group"] = list(map(name_key, source.group))
    return rules


def layout(now: Rules, registered: Rules, replication: Replication) -> Rules:
    """What a file needs in order to be read at all, and the plan left open. It is no deviation."""
    keys = [
        "outcome",
        "group",
        "table",
        "within",
        "conditions",
        "not_missing",
        "event",
        "correlate",
    ]
    # A predictor beyond the original's is adjusted for, and that is a decision.
    if len(now.get("predictors", ())) <= len(replication.original.names):
        keys.append("predictors")
    # These answer a question about the file with what the plan implied.
    keys += [key for key in _MAY_BE_NONE if now.get(key) in ("none", ["none"])]
    # The plan asked for the model, and the file only says where its column is.
    keys += [key for key in ("stimulus", "cluster") if getattr(replication.spec.plan, key)]
    sites = len(replication.new.sites) if replication.new else 0
    if now.get("across_sites") == ("random" if sites >= FEWEST_RANDOM_SITES else "fixed"):
        keys.append("across_sites")
    if replication.spec.plan.sites or registered.keys() & ACROSS_SITES:
        keys.append("site")
    if not _regroups(now.get("rename", {}), replication):
        keys.append("rename")
    return {key: now[key] for key in keys if key in now and key not in registered}


def plain_rules(rules: Sited | None, folded: bool = False) -> Rules:
    """With `folded`, spellings that the reader takes for one name become one."""
    if rules is None:
        return {}
    name, level = (name_key, level_key) if folded else (str, str)

    def levels(typed: list[str]) -> list[str]:
        return sorted(set(map(level, typed)))

    def rule(typed: list[str] | Condition) -> Any:
        if isinstance(typed, list):
            return levels(typed)
        parts = spelt(as_typed(typed, ["listed", "excluded"]))
        parts |= {k: levels(x) for k, x in (("is", typed.listed), ("not", typed.excluded)) if x}
        return parts["is"] if list(parts) == ["is"] else parts

    def where(typed: dict[str, list[str] | Condition]) -> Rules:
        return {name(column): rule(one) for column, one in typed.items()}

    def spelt(value: Any) -> Any:
        if isinstance(value, dict):
            return {name(key): spelt(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(spelt, value))
        return name(value) if isinstance(value, str) else value

    plain: Rules = {
        "where": where(rules.where),
        "where_any": list(map(where, rules.where_any)),
        "rename": {level(old): name(new) for old, new in rules.rename.items()},
    }
    plain |= {"across_sites": rules.across_sites, "moderator": list(map(name, rules.moderator))}
    if isinstance(rules, DataRules):
        weights = {rules.outcome: 1} if isinstance(rules.outcome, str) else rules.outcome or {}
        outcome = {name(column): weight for column, weight in weights.items()}
        plain |= spelt(as_typed(rules, {*plain, *_FILE}))
        plain |= {
            "outcome": next(iter(outcome)) if list(outcome.values()) == [1] else outcome,
            "group": list(map(name, rules.group)),
            "site": rules.site and name(rules.site),
            "missing": levels(rules.missing)
            if isinstance(rules.missing, list)
            else {name(column): levels(codes) for column, codes in rules.missing.items()},
            "compute": {
                name(column): formulas.spelt(formulas.parse(text), name)
                for column, text in rules.compute.items()
            },
        }
        if folded:
            plain |= _in_one_order(plain)
    return {key: value for key, value in plain.items() if value not in (None, "", [], {})}


def _in_one_order(rules: Rules) -> Rules:
    """The steps whose order, or spelling of a number, changes nothing."""
    ordered: Rules = {
        key: sorted(rules.get(key, ())) for key in ("event", "categories", "covariates")
    }
    ordered["recode"] = {
        columns: {level_key(old): level_key(new) for old, new in answers.items()}
        for columns, answers in rules.get("recode", {}).items()
    }
    ordered["scores"] = {
        name: how | {key: sorted(how[key]) for key in how.keys() & {"mean", "sum", "reverse"}}
        for name, how in rules.get("scores", {}).items()
    }
    return ordered


def disclosure_of(replication: Replication) -> Disclosure:
    """What the new study's file shows to be private."""
    new = replication.new
    return new.source.disclosure if new and new.source else Disclosure()


def describe_rules(rules: Rules, disclosure: Disclosure) -> Iterator[tuple[str, Any, str]]:
    """Each rule's name, a value that is equal for equivalent rules, and the rule in words."""
    disclosure = replace(
        disclosure, personal=(*rules.get("participant", ())[-1:], *disclosure.personal)
    )
    is_mixed = any(rules.get(key, "none") != "none" for key in ("stimulus", "cluster"))
    for key, name in _NAMES.items():
        if (value := rules.get(key)) is None:
            continue
        if key == "outcome" and isinstance(value, dict):
            yield name, value, fmt.weighted_sum(value.items())
        elif key == "predictors":
            method = "logistic" if "event" in rules else "least squares"
            terms = sorted(sorted(factors(predictor)) for predictor in value)
            yield name, terms, f"{in_words(value)}; {method}, with the columns as they stand"
        elif key == "correlate":
            yield name, sorted(value), in_words(value)
        elif key == "rename":
            yield (
                name,
                value,
                disclosure.mapped(value, *rules.get("group", ()), *disclosure.grouping),
            )
        elif key == "event":
            yield name, value, in_words(disclosure.events(value))
        elif key == "missing" and isinstance(value, list):
            yield name, value, in_words(disclosure.listed("", value))
        elif key == "missing":
            yield name, value, in_words({x: disclosure.listed(x, value[x]) for x in value})
        elif key in ("stimulus", "cluster") and value == "none":
            yield name, value, "None; the conclusion is limited to those in the study"
        elif key in ("stimulus", "cluster"):
            slopes = "and uncorrelated slopes for conditions that vary within one"
            yield name, value, f"{value}; a mixed model with random intercepts, {slopes}"
        elif key in ("covariates", "participant") and is_mixed:
            yield name, value, in_words(value)
        elif key == "covariates" and "predictors" not in rules:
            yield name, value, f"{in_words(value)}; by analysis of covariance, with common slopes"
        elif key == "participant" and value != ["none"]:
            average = rules.get("aggregate", "mean")
            yield (
                name,
                value,
                f"{in_words(value)}; each counts once, with the {average} of their rows",
            )
        else:
            yield name, value, in_words(value)
    for columns, answers in rules.get("recode", {}).items():
        yield f"Answers recoded in {columns}", answers, disclosure.mapped(answers, columns)
    for score, how in rules.get("scores", {}).items():
        yield f"Score “{score}”", how, score_in_words(how)
    for column, formula in rules.get("compute", {}).items():
        yield f"Computed column “{column}”", formula, formula_in_words(formula, disclosure)
    for key in sorted(rules.keys() - {*_NAMES, *_WORDED_APART}):
        yield key, rules[key], in_words(rules[key])
    if table := rules.get("table"):
        hidden = ("rename", "group", "n", "mean", "sd") if "groups" in table else ("rename",)
        yield (
            "Summary table's columns",
            {**table, "rename": None},
            ", ".join(f"{key}: {in_words(table[key])}" for key in sorted(table.keys() - hidden)),
        )
        for name, value, text in describe_rules({"rename": table["rename"] or None}, disclosure):
            yield f"{name} in the summary table", value, text
    for column, rule in rules.get("where", {}).items():
        yield (
            f"Rows kept, by {column}",
            _unordered(rule),
            rule_in_words(concealed(column, rule, disclosure)),
        )
    if sets := rules.get("where_any"):
        yield (
            "Rows kept, by one of several sets of rules",
            _unordered(sets),
            sets_in_words(sets, disclosure),
        )


def _unordered(value: Any) -> Any:
    """No list in a rule has an order, but fingerprints depend on the one that was typed."""
    if isinstance(value, dict):
        return {key: _unordered(value[key]) for key in sorted(value)}
    return sorted(map(_unordered, value), key=repr) if isinstance(value, list) else value


def in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} → {in_words(item)}" for key, item in value.items())
    return ", ".join(map(in_words, value)) if isinstance(value, list) else str(value)


def _regroups(rename: dict[str, str], replication: Replication) -> bool:
    """Whether it moves rows between groups or pools levels, beyond giving codes their names."""
    groups = set(map(level_key, replication.original.names))
    # A cell of a factorial design is named by its levels, which can be swapped just as well.
    groups |= {part for group in groups for part in group.split("_")}
    moved = any(old in groups and old != level_key(new) for old, new in rename.items())
    return moved or len(set(rename.values())) < len(rename)
