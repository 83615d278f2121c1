"""What a column's values stand for: no answer, an unticked box, a category or an amount."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Floats, Indices
from ...errors import Answer, InputError, Problem
from ...formatting import counted, series
from ...notes import Note
from ...spec.sources import DataRules
from ...text import letters, level_key, name_key
from ..table.columns import Column
from ..table.numbers import as_text, is_number, plain_numbers
from ..table.table import Table
from .answers import as_missing, ask_unless_confirmed
from .outlying import TOP_RATING, is_usual_code, standing_apart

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
_ACCURACY = re.compile(r"(is)?correct|acc(uracy)?|.*(resp|key).*corr")


def check_codes(table: Table, column: Column, rows: Indices, source: DataRules) -> list[Note]:
    """Ask about codes in the analysed `rows`. Notes name usual codes, never anyone's score."""
    if column.derived:
        return []
    numbers = column.numbers(source.missing_codes)[0][rows]
    values = numbers[~np.isnan(numbers)]
    real = {level_key(code) for code in source.not_missing}
    labelled, (sure, odd) = _labelled(column, values), standing_apart(values)
    for codes, why in (
        (labelled, "labelled as no answer"),
        (sure, "far outside its other values"),
        (_third_value(column, values), "neither right nor wrong"),
    ):
        if codes := [code for code in codes if as_text(code) not in real]:
            held, texts = rows[np.isin(numbers, codes)], list(map(as_text, codes))
            times = counted(len(held), "row")
            message = f"column '{column.name}' has {series(texts)} in {times}, {why}"
            is_real = Answer("It is a real value", ("not_missing",), [*source.not_missing, *texts])
            answers = [as_missing(source, column.name, *texts), is_real]
            hint = "Is that a code for no answer? If it is an outlier, 'where' can set a limit."
            discreet = f"column '{column.name}' has a value {why}"
            raise InputError(table.problem(message, hint, int(held[0]), column, answers, discreet))
    odd = [x for x in odd if as_text(x) not in real]
    notes = [
        Note.of("possible_missing_code", column=column.name, value=x, rows=int((values == x).sum()))
        for x in filter(is_usual_code, odd)
    ]
    if len(notes) < len(odd):
        notes.append(Note.of("extreme_values", column=column.name))
    return notes


def ask_about_shared_codes(
    table: Table, columns: Sequence[Column], coded: Sequence[str], source: DataRules
) -> None:
    """Ask if a code of `missing` lies among the values of some of these `columns`, but not all.

    It must go on holding for the others that are `coded`, whether they have numbers or words.
    """
    for code in filter(None, plain_numbers(source.missing_codes, ".")):
        inside: dict[str, int] = {}
        for column in columns:
            held, rest = column.numbers()[0] == float(code), column.numbers(source.missing_codes)[0]
            if held.any() and (rest < float(code)).any() and (rest > float(code)).any():
                inside[column.name] = int(held.argmax())
        if len(inside) == len(columns):
            continue
        for column in (x for x in columns if x.name in inside):
            others = [x for x in source.missing_codes if plain_numbers([x], ".") != [code]]
            own = {name: others if name in inside else source.missing_codes for name in coded}
            own = {name: codes for name, codes in own.items() if codes}
            answer = Answer("It is a real value there", ("missing",), own)
            message = f"the missing code {code} lies among the values of column '{column.name}'"
            problem = table.problem(
                message, "Does it mean no answer there too?", inside[column.name], column, [answer]
            )
            ask_unless_confirmed(
                source, f"{code} missing in {column.name}", "It is missing there too", problem
            )


def ask_about_blanks(table: Table, column: Column, rows: Indices, source: DataRules) -> None:
    """Ask if a column with one answer is a tick box, which is empty where it was not ticked."""
    if column.derived or len(column.values) > 4:
        return
    ticks = column.identities()[rows]
    if len(np.unique(ticks[ticks >= 0])) == 1 and min((ticks < 0).sum(), (ticks >= 0).sum()) > 1:
        tick = column.level(rows[ticks.argmax()]).shown
        blanks = dict.fromkeys(
            (x.name for x in column.levels if x.blank), "0" if is_number(tick) else "no"
        )
        answer = Answer(
            "It is a box that was not ticked",
            ("recode",),
            {**source.recode, column.name: {tick: tick, **blanks}},
        )
        message = f"column '{column.name}' holds one answer, and is otherwise empty"
        problem = table.problem(
            message, "What is an empty cell?", int(rows[ticks.argmin()]), column, [answer]
        )
        ask_unless_confirmed(source, f"blanks in {column.name}", "It is no answer", problem)


def ask_about_non_events(
    table: Table, column: Column, rows: Indices, source: DataRules, event: Sequence[str]
) -> None:
    """Ask about an answer in these `rows` that may be no answer, or the event spelt otherwise."""
    firsts = rows[np.unique(column.identities()[rows], return_index=True)[1]].tolist()
    for row in firsts if len(firsts) > 1 else ():
        text = column.level(row).shown
        key, spelt = name_key(text), [name_key(x) for x in event if not is_number(x)]
        if _NO_ANSWER.search(key) and key != "other":
            answer = as_missing(source, column.name, text)
        elif key.isalpha() and any(key.startswith(x) or x.startswith(key) for x in spelt):
            answer = Answer("It is the event", ("event",), [*event, text])
        else:
            continue
        fault = "would count against the event"
        problem = table.bad_cell(row, column, fault, "What does it stand for?", [answer])
        ask_unless_confirmed(source, f"other answers in {column.name}", "It is no event", problem)


def ask_about_categories(table: Table, column: Column, rows: Indices, source: DataRules) -> None:
    """Ask if a covariate whose every value has a label holds categories or amounts."""
    numbers = column.numbers(source.missing_codes)[0][rows]
    codes = np.unique(numbers[~np.isnan(numbers)]).tolist() if column.labels else []
    if len(codes) > 2 and all(code in column.labels for code in codes):
        answer = Answer("They are categories", ("categories",), [*source.categories, column.name])
        message = f"every value of '{column.name}' has a label, and would be taken as an amount"
        problem = Problem(message, "Are they categories?", ("covariates",), answers=(answer,))
        ask_unless_confirmed(
            source, f"amounts in {column.name}", "They are amounts, as on a scale", problem
        )


def _third_value(column: Column, values: Floats) -> list[float]:
    """In a column of accuracy, the one value besides 1 and 0, which may mark a missed trial."""
    distinct = np.unique(values).tolist() if _ACCURACY.fullmatch(letters(column.name)) else []
    others = [x for x in distinct if x not in (0, 1)]
    return others if len(distinct) == 3 and len(others) == 1 and not others[0] % 1 else []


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
