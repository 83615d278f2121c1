"""DataFrames, and JSON, which is read into one."""

import hashlib
import json
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...text import decode
from ..questions.totals import TAIL_ROWS, find_totals
from ..table.columns import Column, to_value
from ..table.header import Header, find_columns, under_one_header
from ..table.numbers import Mark, as_text
from ..table.table import Request, Table


def read_frame(frame: Any, request: Request) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = [str(name) for name in frame.columns]
    positions, ranges = find_columns(names, request, None)
    lines = np.arange(len(frame)) + 1
    later: list[int] = []
    # Joined files that were read as one table have their headers among the rows, and no numbers.
    if _repeats_header(frame, names):
        rows = enumerate(_texts(frame), 1)
        body = dict(under_one_header(rows, [names], Header(names, 0, 1), later))
        frame, lines = pd.DataFrame(list(body.values()), columns=names), np.array(list(body))
    columns = {
        name: Column(names[at].strip(), at, _cells(frame.iloc[:, at]), request.mark or Mark())
        for name, at in positions.items()
    }
    tail = _texts(frame.tail(TAIL_ROWS))
    last = dict(enumerate(tail, len(frame) - len(tail)))
    totals = find_totals(_texts(frame.head(50)), last)
    return Table(request.file, columns, ranges, lines, totals).joined_at(later)


def _repeats_header(frame: Any, names: list[str]) -> bool:
    is_text = bool(names) and all(dtype.kind == "O" for dtype in frame.dtypes)
    return is_text and bool(frame.iloc[:, 0].astype(str).isin(names).any())


def hash_frame(frame: Any) -> str:
    """A hash of the content as CSV, which does not depend on how pandas stores it."""
    named = any(name is not None for name in frame.index.names)
    text = frame.to_csv(index=named, lineterminator="\n")
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def read_json(raw: bytes, request: Request) -> Table:
    """jsPsych's list of trials, or several lists one after another, as JATOS exports them."""
    text, start = decode(raw, request.encoding).rstrip(), 0
    trials: list[Any] = []
    sizes: list[int] = []
    decoder, filled = json.JSONDecoder(), re.compile(r"\S")
    try:
        while next_one := filled.search(text, start):
            value, start = decoder.raw_decode(text, next_one.start())
            if isinstance(value, dict):
                value = value.get("trials", [value])
            own = value if isinstance(value, list) else [value]
            # One list may hold a list for each participant.
            for session in own if own and all(isinstance(x, list) for x in own) else [own]:
                sizes.append(len(session))
                trials += session
    except (ValueError, RecursionError) as error:
        hint = "It may have been cut short. Export it again."
        raise request.refuse("this is not valid JSON", hint, getattr(error, "lineno", 1)) from None
    if not trials or not all(isinstance(trial, dict) for trial in trials):
        hint = "Save the list of trials that jsPsych.data.get().json() gives, or export as CSV."
        raise request.refuse("this JSON file is not a list of trials", hint)
    table = read_frame(pd.json_normalize(trials), request)
    # With a trial on each line, the lines are no sessions.
    if len(sizes) == 1 or max(sizes) == 1 or len(table.lines) != len(trials):
        return table
    return replace(table, sessions=len(sizes), session_of_row=np.arange(len(sizes)).repeat(sizes))


def _cells(series: Any) -> Any:
    if series.dtype == np.float32:
        # In single precision 0.1 is 0.10000000149, which would fail `max: 0.1`.
        return series.to_numpy().astype(str).astype(float)
    if series.dtype.kind in "iuf":
        numbers = series.to_numpy(dtype=float, na_value=np.nan)
        # R's NA is a signalling NaN, at which arithmetic warns.
        return np.where(np.isnan(numbers), np.nan, numbers)
    return np.array([to_value(cell) for cell in series.tolist()], dtype=object)


def _texts(frame: Any) -> list[list[str]]:
    return [[as_text(to_value(cell)) for cell in row] for row in frame.to_numpy(dtype=object)]
