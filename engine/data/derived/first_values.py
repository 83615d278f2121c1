"""A formula's values in the first rows of a file, to show while it is typed."""

from dataclasses import dataclass, replace

import numpy as np

from ...errors import InputError
from ...formatting import decimals
from ...spec.document import Locate
from ...spec.formulas import parse
from ...spec.sources import RawData
from ...text import name_key
from ..steps.people import people_columns
from ..steps.reading import read_columns
from ..table.columns import Column, to_value
from ..table.numbers import as_text
from ..table.table import Wanted
from .columns import depends_on

_MOST_LEVELS = 50
_DIGITS = 6


@dataclass(frozen=True, slots=True)
class FirstValues:
    """`rows` hold the cells of the formula's `inputs`, and then its value; "" where missing."""

    inputs: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    # Each of its values with its number of rows in the whole file, if it has only a few.
    levels: tuple[tuple[str, int], ...]


def first_values(source: RawData, locate: Locate, name: str, most: int = 5) -> FirstValues:
    """Of `source.compute[name]`, in the first rows that have a value. For the user's eyes only.

    No rule is applied, so `centre` and `z` go by everyone. Raises InputError if the formula
    names what the file lacks, or has a possible value in no row.
    """
    needed = depends_on(source, [name, *source.identifiers, *source.within, source.site or ""])
    only_needed = {
        key: {x: how for x, how in getattr(source, key).items() if name_key(x) in needed}
        for key in ("compute", "scores")
    }
    within = source.within if source.identifiers else []
    source = source.model_copy(update={**only_needed, "within": within})
    inputs = parse(source.compute[name]).columns
    wanted = [Wanted(x, ("compute", name)) for x in (name, *inputs)] + list(people_columns(source))
    wanted += [Wanted(x, ("within",)) for x in source.within]
    wanted += [Wanted(source.site, ("site",))] if source.site else []
    derived = read_columns(source, locate, wanted).derived
    result = derived.table.columns[name]
    rows = np.flatnonzero(replace(result, fault=None).answered)
    if result.fault and not len(rows):
        raise InputError(result.fault.problem(int(result.fault.rows.argmax())))
    own = name_key(name)
    columns = [(derived.inputs if name_key(x) == own else derived.table).columns[x] for x in inputs]
    cells = (tuple(_shortened(x, row) for x in (*columns, result)) for row in rows[:most].tolist())
    codes, counts = np.unique(result.codes[rows], return_counts=True)
    levels = ((result.levels[code].name, int(n)) for code, n in zip(codes, counts, strict=True))
    return FirstValues(
        tuple(inputs), tuple(cells), tuple(levels if len(codes) <= _MOST_LEVELS else ())
    )


def _shortened(column: Column, row: int) -> str:
    """A stored number to a few digits. Text is as the file has it."""
    value = to_value(column.cells[row])
    if isinstance(value, float) and np.isfinite(value):
        value = round(value, decimals(abs(value), _DIGITS))
    return as_text(value)
