"""The answers that questions offer. Each holds a key's whole new value, with what it had."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...errors import Answer, InputError, KeyPath, Problem
from ...spec.sources import DataRules, Filtered, Grouped, as_condition, plain_rule
from ...text import name_key
from ..table.numbers import as_text


def ask_unless_confirmed(source: Filtered, subject: str, label: str, problem: Problem) -> None:
    """Raise `problem` with one more answer: that the file is right as it is."""
    if name_key(subject) not in map(name_key, source.confirmed):
        answer = Answer(label, ("confirmed",), [*source.confirmed, subject])
        raise InputError(replace(problem, answers=(*problem.answers, answer)))


def with_rule(source: Filtered, column: str, parts: Mapping[str, Any]) -> tuple[KeyPath, Any]:
    """`where`, with these parts in the rule on `column`. An empty list takes a part away."""
    where = {name: plain_rule(rule) for name, rule in source.where.items()}
    rule = where.get(column, {})
    rule = ({"is": rule} if isinstance(rule, list) else rule) | dict(parts)
    rule = {key: part for key, part in rule.items() if part != []}
    if rule.keys() <= {"reason", "removes"}:
        rule = {}
    where[column] = rule["is"] if list(rule) == ["is"] else rule
    return ("where",), as_typed({name: rule for name, rule in where.items() if rule})


def excluding(source: Filtered, column: str, values: Sequence[str]) -> tuple[KeyPath, Any]:
    """`where`, with `values` as all that the rule on `column` excludes."""
    if listed := _rule(source, column, "is"):
        return with_rule(source, column, {"is": [x for x in listed if x not in values]})
    return with_rule(source, column, {"not": list(values)})


def leave_out(label: str, source: Filtered, column: str, value: str) -> Answer:
    return Answer(label, *excluding(source, column, [*_rule(source, column, "not"), value]))


def keep_only(label: str, source: Filtered, column: str, values: Sequence[str]) -> Answer:
    return Answer(label, *with_rule(source, column, {"is": list(values), "not": []}))


def keep_level(label: str, source: Grouped, level: str) -> Answer:
    """A name that the spec spells out is never taken for a blank or a total."""
    return Answer(label, ("rename",), {**source.rename, level: level})


def as_missing(source: DataRules, column: str, *codes: str) -> Answer:
    """A code holds for every column, unless the spec goes by column or others may well hold it."""
    label, missing = "It stands for no answer", source.missing
    if isinstance(missing, list) and (missing or "0" not in codes):
        return Answer(label, ("missing",), [*missing, *codes])
    missing = dict(missing) if isinstance(missing, dict) else {}
    return Answer(label, ("missing",), missing | {column: [*missing.get(column, ()), *codes]})


def as_typed(value: Any) -> Any:
    """Plain data with its numbers as text."""
    if isinstance(value, dict):
        return {key: as_typed(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(as_typed, value))
    return as_text(float(value)) if isinstance(value, int | float) else value


def _rule(source: Filtered, column: str, key: str) -> list[str]:
    rule = source.where.get(column)
    return list(plain_rule(as_condition(rule)).get(key, ())) if rule else []
