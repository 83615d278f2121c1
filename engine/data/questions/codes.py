"""Values that look like undeclared codes for no answer, or lie very far from the rest."""

import re
from collections.abc import Mapping

import numpy as np

from ...arrays import Floats, Indices
from ...errors import Answer, InputError
from ...formatting import counted, series
from ...notes import Note
from ...spec.sources import DataRules
from ...text import level_key, name_key
from ..table.columns import Column
from ..table.numbers import as_text
from ..table.table import Table
from .answers import as_missing
from .far_codes import TOP_RATING, USUAL_CODES, far_codes

# In widths of the middle 90%: past 30 SDs for normal data, so skewed times seldom reach it.
_VERY_FAR = 10
_NO_ANSWER = re.compile(
    r"(do ?n[o'’]?t|did ?n[o'’]?t) (know|answer|apply|remember|recall|want|wish)"
    r"|can ?n?[o'’]?t (say|choose|remember|recall|judge|tell|answer)|unable to (say|judge|rate)"
    r"|refus|declin|prefer not|rather not|no (answer|response|opinion|idea)"
    r"|not (applic|answered|asked|stated)|does ?n[o'’]?t apply|missing|skipped|inapplicable"
    r"|^(dk|n/?a|dk/na|unknown|other)$|wei(ss)? nicht|keine angabe|nicht beantwortet"
    r"|weet (ik |het )*niet|geen mening|ne sai[st] pas|no s(abe|é)\b|no contesta|n[oã][no] s[aoe]"
    r"|vet (ej|inte|ikke)|ved ikke|nie wiem|en osaa sanoa|не знаю|затрудняюсь|[わ分]からない|不知道"
)
# No answer, unless it is how sure people are that the scale measures.
_UNSURE = re.compile(r"not sure|unsure")
_SURE = re.compile(r"sure|certain|confiden")


def check_codes(table: Table, column: Column, rows: Indices, source: DataRules) -> list[Note]:
    """Ask about codes in the analysed `rows`. Notes name usual codes, never anyone's score."""
    if column.derived:
        return []
    numbers = column.numbers(source.missing_codes)[0][rows]
    values = numbers[~np.isnan(numbers)]
    real = {level_key(code) for code in source.not_missing}
    labelled, (sure, possible) = _labelled(column, values), far_codes(values)
    for codes, why in ((labelled, "labelled as no answer"), (sure, "far outside its other values")):
        if codes := [code for code in codes if as_text(code) not in real]:
            found, texts = rows[np.isin(numbers, codes)], list(map(as_text, codes))
            message = (
                f"column '{column.name}' has {series(texts)} in {counted(len(found), 'row')}, {why}"
            )
            is_real = Answer("It is a real value", ("not_missing",), [*source.not_missing, *texts])
            answers = [as_missing(source, column.name, *texts), is_real]
            hint = "Is that a code for no answer?"
            discreet = f"column '{column.name}' has a value {why}"
            raise InputError(table.problem(message, hint, int(found[0]), column, answers, discreet))
    possible = [x for x in possible if as_text(x) not in real]
    usual = [x for x in possible if x == -1 or x in USUAL_CODES]
    notes = [
        Note.of("possible_missing_code", column=column.name, value=x, rows=int((values == x).sum()))
        for x in usual
    ]
    if usual != possible or _has_extremes(values[~np.isin(values, [*USUAL_CODES, *sure])]):
        notes.append(Note.of("extreme_values", column=column.name))
    return notes


def _labelled(column: Column, values: Floats) -> list[float]:
    """Codes with a label such as "Don't know", unless that is the middle of the scale."""
    labels = {x: name_key(text) for x, text in column.labels.items() if isinstance(x, float)}
    if not labels:
        return []
    codes = [code for code, text in labels.items() if _NO_ANSWER.search(text)]
    if sum(bool(_SURE.search(text)) for text in labels.values()) == 1:
        codes += [code for code, text in labels.items() if _UNSURE.fullmatch(text)]
    points = np.union1d(list(labels), values)
    codes += _past_the_end(labels, np.setdiff1d(points, codes))
    rest = np.setdiff1d(points, codes)
    inside = [code for code in codes if len(rest) and rest[0] < code < rest[-1]]
    return sorted(code for code in codes if code not in inside and code in values)


def _past_the_end(labels: Mapping[float, str], points: Floats) -> list[float]:
    """The highest of a scale's `points`, if the pattern of labels sets it apart in any language."""
    if not 5 <= len(points) <= TOP_RATING + 1 or not all(x in labels for x in points[[0, -2, -1]]):
        return []
    steps = np.diff(points)
    # 1 to 5 and then 8; or 1 and 7 as the two ends, and then 8.
    after_a_gap = (steps[:-1] == 1).all() and steps[-1] > 1
    after_the_ends = not any(x in labels for x in points[[1, -3]])
    return [float(points[-1])] if after_a_gap or after_the_ends else []


def _has_extremes(values: Floats) -> bool:
    if len(values) < 10:
        return False
    bottom, top = np.quantile(values, [0.05, 0.95], method="closest_observation")
    reach = _VERY_FAR * (top - bottom)
    return bool(reach > 0 and (values.max() > top + reach or values.min() < bottom - reach))
