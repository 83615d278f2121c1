"""What a spec would say with one more value under a key: the path and value of an `Answer`."""

from collections.abc import Sequence
from typing import Any

from ...errors import Answer, KeyPath
from ...spec.sources import Condition, DataRules, Filtered, Grouped, plain_rule
from ..table.numbers import as_text


def excluding(source: Filtered, column: str, values: Sequence[str]) -> tuple[KeyPath, Any]:
    """`where`, with `values` as all that the rule on `column` excludes."""
    where = {name: plain_rule(rule) for name, rule in source.where.items()}
    rule = where.get(column, {})
    if isinstance(rule, list):
        where[column] = [value for value in rule if value not in values]
    else:
        where[column] = {
            key: part for key, part in (rule | {"not": list(values)}).items() if part != []
        }
    return ("where",), {name: _typed(rule) for name, rule in where.items() if rule}


def leave_out(label: str, source: Filtered, column: str, value: str) -> Answer:
    rule = source.where.get(column)
    already = (rule.excluded or []) if isinstance(rule, Condition) else []
    return Answer(label, *excluding(source, column, [*already, value]))


def keep_only(label: str, source: Filtered, column: str, values: Sequence[str]) -> Answer:
    where = {name: _typed(plain_rule(rule)) for name, rule in source.where.items()}
    return Answer(label, ("where",), where | {column: list(values)})


def keep_level(label: str, source: Grouped, level: str) -> Answer:
    """A name that the spec spells out is never taken for a blank or a total."""
    return Answer(label, ("rename",), {**source.rename, level: level})


def as_missing(source: DataRules, *codes: str) -> Answer:
    return Answer("It stands for no answer", ("missing",), [*source.missing, *codes])


def _typed(rule: Any) -> Any:
    if isinstance(rule, dict):
        return {key: _typed(part) for key, part in rule.items()}
    return as_text(rule) if isinstance(rule, float) else rule
