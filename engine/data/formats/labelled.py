"""SPSS, Stata and SAS files, with their value labels and declared missing codes."""

import codecs
import io
import math
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import numpy as np
import pyreadstat

from ..table.columns import Column, to_value
from ..table.numbers import Value
from ..table.table import Request, Table, damaged
from .frames import read_frame

# Missing codes are kept as codes, so that `where` can name them.
_READERS: dict[str, Callable[..., Any]] = {
    "SPSS": partial(pyreadstat.read_sav, user_missing=True),
    "SPSS portable": lambda file, encoding=None, **options: pyreadstat.read_por(file, **options),
    "Stata": partial(pyreadstat.read_dta, user_missing=True),
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}
# By program: the formats that show a date, the year and day it is counted from, and its unit in
# seconds. Times and durations are not among them, and stay in seconds.
_DATES = [
    ("SPSS", r"[AEJS]?DATE|YMDHMS", datetime(1582, 10, 14), 1.0),
    ("Stata", r"%-?t?d", datetime(1960, 1, 1), 86400.0),
    ("Stata", r"%-?t[cC]", datetime(1960, 1, 1), 0.001),
    ("SAS", r"DATETIME|E8601DT", datetime(1960, 1, 1), 1.0),
    ("SAS", r"DATE|YYMMDD|MMDDYY|DDMMYY|E8601DA", datetime(1960, 1, 1), 86400.0),
]


def read_labelled(raw: bytes, kind: str, request: Request) -> Table:
    read = partial(_READERS[kind], disable_datetime_conversion=True)
    with damaged(request, f"{kind} data"):
        # Latin-1 hands over the bytes as they are, so an odd one in an unused column is harmless.
        frame, meta = read(io.BytesIO(raw), encoding="latin1")
    encoding = request.encoding or _declared_encoding(read, raw)

    def text(value: Any) -> Any:
        if not isinstance(value, str) or value.isascii() or kind == "SPSS portable":
            return value
        return value.encode("latin1").decode(encoding, "surrogateescape")

    stored = list(frame.columns)
    for name in stored:
        if meta.readstat_variable_types[name] == "float" and frame[name].dtype.kind == "f":
            frame[name] = frame[name].astype(np.float32)
    frame.columns = np.array([text(name) for name in stored], dtype=object)
    table = read_frame(frame, request)
    table = table.mapped(lambda x: _described(x, stored[x.position], meta, kind, text))
    return replace(table, weighted_by=text(_weight_variable(raw, meta)))


def _declared_encoding(read: Callable[..., Any], raw: bytes) -> str:
    with suppress(pyreadstat.ReadstatError, LookupError, UnicodeError):
        declared = read(io.BytesIO(raw), metadataonly=True)[1].file_encoding
        return codecs.lookup(declared or "utf-8").name
    return "utf-8"


def _described(
    column: Column, variable: str, meta: Any, kind: str, text: Callable[[Any], Any]
) -> Column:
    cells = column.cells
    if not column.stores_numbers:
        if meta.readstat_variable_types[variable] == "float":
            cells = [float(str(np.float32(c))) if isinstance(c, float) else c for c in cells]
        cells = np.array([text(cell) for cell in cells], dtype=object)
    shown = meta.original_variable_types.get(variable) or ""
    for program, formats, epoch, unit in _DATES:
        if kind.startswith(program) and re.match(formats, shown):
            cells = np.array([_date(cell, epoch, unit) for cell in cells], dtype=object)
            break
    missing: set[Value] = set(meta.missing_user_values.get(variable, ()))
    for span in meta.missing_ranges.get(variable, ()):
        low, high = (span["lo"], span["hi"]) if isinstance(span, dict) else (span, span)
        if low == high:
            missing.add(text(low))
        else:
            missing.update(v for v in column.values if isinstance(v, float) and low <= v <= high)
    labels = meta.variable_value_labels.get(variable, {})
    return replace(
        column,
        cells=cells,
        labels={to_value(text(code)): str(text(label)) for code, label in labels.items()},
        declared_missing=frozenset(missing),
    )


def _date(cell: Value, epoch: datetime, unit: float) -> str:
    if isinstance(cell, str) or math.isnan(cell):
        return ""
    with suppress(OverflowError):
        return str(epoch + timedelta(seconds=cell * unit)).removesuffix(" 00:00:00")
    return "an impossible date"


def _weight_variable(raw: bytes, meta: Any) -> str | None:
    """The variable of SPSS's WEIGHT BY, which pyreadstat does not report.

    The header numbers it among the 8-byte slots of a case (PSPP's "System File Format").
    """
    if not raw.startswith(b"$FL"):
        return None
    order = "<" if raw[64] else ">"
    (index,), slot = struct.unpack_from(f"{order}i", raw, 76), 1
    for name in meta.column_names if index > 0 else ():
        slot += math.ceil(meta.variable_storage_width[name] / 8)
        if slot > index:
            break
    return str(name) if index > 0 else None
