"""`recode`: answers to the values that stand for them. Also `missing`, where it goes by column."""

from dataclasses import replace

import numpy as np

from ...errors import Problem, refuse
from ...spec.sources import DataRules
from ...text import level_key, suggest
from ..questions.answers import as_missing
from ..table.columns import Column, Fault
from ..table.table import Table


def with_missing_codes(table: Table, source: DataRules) -> Table:
    """A column's own codes become what an SPSS file would have declared."""
    done: dict[int, Column] = {}
    for name, codes in source.missing.items() if isinstance(source.missing, dict) else ():
        keys = set(map(level_key, codes))
        for column in table.members(name):
            column = done.get(column.position, column)
            levels = zip(column.values, column.levels, strict=True)
            coded = {value for value, level in levels if not keys.isdisjoint(level.keys)}
            done[column.position] = replace(
                column, declared_missing=column.declared_missing | coded
            )
    return table.mapped(lambda column: done.get(column.position, column))


def recoded(table: Table, source: DataRules) -> Table:
    done: dict[int, Column] = {}
    for name, answers in source.recode.items():
        for column in table.members(name):
            if column.position in done:
                hint = "Give each column one list of answers."
                raise refuse(f"column '{column.name}' is recoded twice", hint, "recode", name)
            done[column.position] = _recoded(column, answers, table, source)
    return table.mapped(lambda column: done.get(column.position, column))


def _recoded(column: Column, answers: dict[str, str], table: Table, source: DataRules) -> Column:
    by_key = {level_key(answer): value for answer, value in answers.items()}
    missing = source.missing_keys
    values: list[str | None] = []
    for level in column.levels:
        value = next((by_key[key] for key in level.keys if key in by_key), None)
        values.append("" if value is None and level.is_absent(missing) else value)

    def problem(row: int) -> Problem:
        level = column.level(row)
        hint = f"Add it to 'recode' with its value. {suggest(level.name, answers, 'answers')}"
        fault = "is not among the answers in 'recode'"
        return table.bad_cell(
            row, column, fault, hint, [as_missing(source, column.name, level.shown)]
        )

    cells = np.array([value or "" for value in values], dtype=object)[column.codes]
    fault = Fault(column.per_row(value is None for value in values), problem)
    return Column(column.name, column.position, cells, derived=True, fault=fault)
