"""The rules for a file's rows in words, as reports and pre-registrations print them.

Rules come as the plain lists and mappings of a spec. What is private is only counted.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...formatting import counted, plain, series
from ...spec.formulas import Node, parse, spelt
from ...text import level_key, name_key
from ..disclosure import Disclosure, Withheld
from ..table.numbers import NO_VALUE, is_number, truth_of

PlainRule = list[str] | Mapping[str, Any]

_WHOM = {"participant": ", wherever a participant has it", "row": ", row by row"}
_UNMARKED = {"finished": "for not finishing", "correct": "for not being correct"}
_FOLLOWS_A_VERB = re.compile(r"(because|for|as|since|after|due to|owing to) ")


def concealed(column: str, rule: PlainRule, disclosure: Disclosure) -> PlainRule:
    """The rule with the values that may not be printed replaced by their number."""
    if isinstance(rule, list):
        return disclosure.listed(column, rule)
    lists = {
        key: disclosure.listed(column, rule[key], key == "not", key == "starts_with")
        for key in rule.keys() & {"is", "not", "starts_with"}
    }
    return {**rule, **lists}


def rule_in_words(rule: PlainRule) -> str:
    """Such as "a or b", or "not 0 and at most 5"."""
    if isinstance(rule, list):
        return series([value or "blank" for value in rule], "or")
    words = [rule_in_words(rule["is"])] if "is" in rule else []
    words += [f"not {rule_in_words(rule['not'])}"] if rule.get("not") else []
    if "starts_with" in rule:
        words.append(f"text that starts with {rule_in_words(rule['starts_with'])}")
    bounds = (("min", "at least"), ("max", "at most"))
    words += [f"{say} {plain(rule[end])}" for end, say in bounds if end in rule]
    if "within_sd" in rule:
        per = f" per {series(rule['per'])}" if rule.get("per") else ""
        words.append(f"within {counted(rule['within_sd'], 'SD')} of the mean{per}")
    return (series(words) or "anything") + _WHOM.get(rule.get("removes", ""), "")


def reason_in_words(reason: str | None) -> str:
    """The spec's own `reason`, as it follows "3 were excluded"; "" if there is none."""
    reason = (reason or "").rstrip(".")
    return reason if not reason or _FOLLOWS_A_VERB.match(reason) else f"({reason})"


def exclusion_in_words(column: str, typed: Mapping[str, Any], disclosure: Disclosure) -> str:
    """What follows "3 were excluded", for a rule without a `reason`."""
    rule = concealed(column, typed, disclosure)
    assert not isinstance(rule, list)
    for key in ("is", "not"):
        if (values := rule.get(key)) and isinstance(values[0], Withheld) and values[0].are_ids:
            return "by their ID"
        if usual := _usual_reason(column, key == "is", typed.get(key, ())):
            return usual
    return f"because “{column}” {series(_failings(rule), 'or')}"


def _usual_reason(column: str, keeps: bool, values: Sequence[str]) -> str:
    """For survey software's own columns, and for a flag that is either true or false."""
    if len(values) != 1:
        return ""
    status = "ip address" if keeps else "survey preview"
    if (name_key(column), name_key(values[0])) == ("status", status):
        return "as previews or test responses"
    if (truth := truth_of(values[0])) is None or len(values[0]) == 1:
        return ""
    if truth != keeps:
        return f"for being marked “{column}”"
    return _UNMARKED.get(name_key(column), f"for not being marked “{column}”")


def _quoted(value: str) -> str:
    if level_key(value) in NO_VALUE:
        return "blank"
    return value if is_number(value) or isinstance(value, Withheld) else f"“{value}”"


def _failings(rule: Mapping[str, Any]) -> Iterator[str]:
    def quoted(values: Sequence[str]) -> str:
        return series(map(_quoted, values), "or")

    if "is" in rule:
        yield f"was not {quoted(rule['is'])}"
    if rule.get("not"):
        yield f"was {quoted(rule['not'])}"
    if "starts_with" in rule:
        yield f"did not start with {quoted(rule['starts_with'])}"
    ends = (("min", "below"), ("max", "above"))
    if bounds := [f"{say} {plain(rule[end])}" for end, say in ends if end in rule]:
        yield f"was {series(bounds, 'or')}"
    if "within_sd" in rule:
        per = f" for that {series(rule['per'])}" if rule.get("per") else ""
        yield f"was more than {counted(rule['within_sd'], 'SD')} from the mean{per}"


def where_in_words(where: Mapping[str, PlainRule], disclosure: Disclosure) -> str:
    return " and ".join(
        f"{column} is {rule_in_words(concealed(column, rule, disclosure))}"
        for column, rule in where.items()
    )


def sets_in_words(sets: Sequence[Mapping[str, PlainRule]], disclosure: Disclosure) -> str:
    return "; or ".join(where_in_words(where, disclosure) for where in sets)


def formula_in_words(formula: str, disclosure: Disclosure) -> str:
    """The formula in its one spelling, with "…" for a value that may not be printed."""

    def hidden(node: Node, column: str) -> Node:
        if node.kind == "text" or (node.kind == "number" and column):
            is_withheld = disclosure.withheld(column, [node.word], in_part=node.kind == "text")
            return Node("text", "…") if is_withheld else node
        is_test = node.word in ("=", "!=", "contains")
        tested = next((x.word for x in node.arguments if is_test and x.kind == "column"), "")
        return replace(node, arguments=tuple(hidden(x, tested) for x in node.arguments))

    return spelt(hidden(parse(formula), ""))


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
