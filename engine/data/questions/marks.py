"""Questions about points and commas in numbers, which may be no decimal marks."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Flags, Floats
from ...errors import Answer, InputError
from ..table.columns import Column
from ..table.numbers import as_text, decimal_marks, is_ambiguous, is_number
from ..table.table import Table

_MOST_BOXES = 12
_BOXES = {str(box) for box in range(1, _MOST_BOXES + 1)}


def ask_about_numbers(table: Table, column: Column, kept: Flags, missing: Sequence[str]) -> None:
    if column.derived or column.mark.stated:
        return
    numbers = np.where(kept, column.numbers(missing)[0], np.nan)
    ask_about_thousands(table, column, missing)
    _ask_about_ticks(table, column, numbers)
    _ask_about_lost_thousands(table, column, numbers)


def ask_about_thousands(table: Table, column: Column, missing: Sequence[str] = ()) -> None:
    """Ask if a cell such as 1.040 stands among whole numbers such as 980, and may mean 1040."""
    if column.stores_numbers or column.mark.stated:
        return
    marked, whole = {}, [0.0]
    for code, value in enumerate(column.values):
        text = as_text(value)
        if isinstance(value, str) and is_ambiguous(text):
            marked[code] = text
        elif text.lstrip("-−").isdecimal():
            if text not in missing:
                whole.append(float(text.lstrip("-−")))
        elif is_number(text):
            return
    as_read = [float(plain) for code in marked if (plain := column.plain[code]) and "." in plain]
    # Means of three whole numbers have no other decimals.
    if not as_read or all(text.endswith(("333", "667")) for text in marked.values()):
        return
    # A program that writes 1.040 with its last zero would not write 980 without any.
    padded = any(text.endswith("0") for text in marked.values())
    others = (other.values[:1000] for other in table.columns.values() if not other.stores_numbers)
    if not padded and any(map(decimal_marks, others)):
        return
    ratio = max(whole) / max(map(abs, as_read))
    if ratio > 20 or (max(whole) >= 100 and (padded or ratio > 2)):
        row = int(np.argmax(column.codes == next(iter(marked))))
        raise InputError(table.not_a_number(row, column, ""))


def _ask_about_lost_thousands(table: Table, column: Column, numbers: Floats) -> None:
    """Ask if 1.04 stands among whole hundreds: a spreadsheet may have made it of 1.040."""
    small = (numbers >= 1) & (numbers < 10)
    others, thousands = numbers[~np.isnan(numbers) & ~small], numbers[small] * 1000
    if len(others) < 3 or not (thousands % 100).any():
        return
    hundreds = ((others >= 100) & (others < 1000) & (others % 1 == 0)).all()
    if hundreds and np.allclose(thousands, thousands.round(), rtol=0, atol=1e-6):
        hint = "If its mark once separated thousands, correct such cells in the file."
        mark = "comma" if decimal_marks(column.values) == {","} else "point"
        answer = Answer("They are that small", ("decimal",), mark)
        fault = "stands among whole numbers in the hundreds"
        raise InputError(table.bad_cell(int(small.argmax()), column, fault, hint, [answer]))


def _ask_about_ticks(table: Table, column: Column, numbers: Floats) -> None:
    """A rare 2,10 or 1,3 among whole ratings may be two ticked boxes, whatever the separator."""
    if column.stores_numbers or len(column.values) > 2 * _MOST_BOXES**2:
        return
    pairs = column.per_row(_is_pair(as_text(value)) for value in column.values)
    answered = ~np.isnan(numbers)
    pairs, others = pairs & answered, numbers[answered & ~pairs]
    if not 0 < 4 * pairs.sum() <= len(others) or not np.isin(others, range(_MOST_BOXES + 1)).all():
        return
    # A half is what people write when they cannot choose between two ratings.
    if (doubtful := pairs & (numbers % 1 != 0.5)).any():
        row = int(doubtful.argmax())
        hint = "Is that two ticked boxes? Then correct the cell, or list it under 'missing'."
        answer = Answer("The decimal mark is a comma", ("decimal",), "comma")
        raise InputError(table.bad_cell(row, column, "stands among whole numbers", hint, [answer]))


def _is_pair(text: str) -> bool:
    boxes = text.split(",")
    return len(set(boxes)) == len(boxes) == 2 and set(boxes) <= _BOXES
