"""The rules for a file's rows in words, as reports and pre-registrations print them.

Rules come as the plain lists and mappings of a spec. People that they name are only counted.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from ...formatting import counted, plain, series
from ..table.identifiers import names_people

PlainRule = list[str] | Mapping[str, Any]


def concealed(column: str, rule: PlainRule, personal: Sequence[str] = ()) -> PlainRule:
    """The rule with any list of people replaced by their number."""
    if isinstance(rule, list):
        return {"ids": len(set(rule))} if names_people(column, rule, False, personal) else rule
    if names_people(column, rule.get("not", []), True, personal):
        return {**rule, "not": {"ids": len(set(rule["not"]))}}
    return rule


def rule_in_words(rule: PlainRule) -> str:
    """Such as "a or b", or "not 0 and at most 5"."""
    if isinstance(rule, list):
        return series([value or "blank" for value in rule], "or")
    if "ids" in rule:
        return "the 1 listed ID" if rule["ids"] == 1 else f"one of {rule['ids']:,} listed IDs"
    words = [f"not {rule_in_words(rule['not'])}"] if rule.get("not") else []
    if "starts_with" in rule:
        words.append(f"text that starts with {rule_in_words(rule['starts_with'])}")
    bounds = (("min", "at least"), ("max", "at most"))
    words += [f"{say} {plain(rule[end])}" for end, say in bounds if end in rule]
    if "within_sd" in rule:
        per = f" per {series(rule['per'])}" if rule.get("per") else ""
        words.append(f"within {counted(rule['within_sd'], 'SD')} of the mean{per}")
    return series(words) or "anything"


def where_in_words(where: Mapping[str, PlainRule], personal: Sequence[str] = ()) -> str:
    return " and ".join(
        f"{column} is {rule_in_words(concealed(column, rule, personal))}"
        for column, rule in where.items()
    )


def sets_in_words(sets: Sequence[Mapping[str, PlainRule]], personal: Sequence[str] = ()) -> str:
    return "; or ".join(where_in_words(where, personal) for where in sets)


def recoding_in_words(answers: Mapping[str, str]) -> str:
    return ", ".join(f"{old} → {new or 'missing'}" for old, new in answers.items())


def score_in_words(score: Mapping[str, Any]) -> str:
    """Such as "the mean of Q1 to Q9, with Q7 reversed; answers run from 1 to 5; ..."."""
    kind = "mean" if "mean" in score else "sum"

    def columns(key: str) -> str:
        return series(
            name.replace("..", " to ") if name.count("..") == 1 else name for name in score[key]
        )

    parts = [f"the {kind} of {columns(kind)}"]
    if score.get("reverse"):
        parts[0] += f", with {columns('reverse')} reversed"
    if score.get("range"):
        parts.append("answers run from {} to {}".format(*map(plain, score["range"])))
    if least := score.get("min_items"):
        parts.append(f"at least {counted(least, 'item')} must be answered")
        if kind == "sum":
            parts.append("an unanswered item counts as the mean of the others")
    else:
        parts.append("every item must be answered")
    return "; ".join(parts)
