"""Tables whose columns come named and typed: SPSS and Stata files, and DataFrames."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .columns import Column, to_value
from .header import find_columns
from .numbers import Value, as_text
from .table import Request, Table, damaged
from .totals import TAIL_ROWS, find_totals


def read_frame(frame: Any, request: Request) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = [str(name) for name in frame.columns]
    columns = {
        name: Column(names[at].strip(), at, _cells(frame.iloc[:, at]))
        for name, at in find_columns(names, request, None).items()
    }
    tail = _texts(frame.tail(TAIL_ROWS))
    last = dict(enumerate(tail, len(frame) - len(tail)))
    found = find_totals(_texts(frame.head(50)), last)
    return Table(request.file, columns, np.arange(len(frame)) + 1, found)


def hash_frame(frame: Any) -> str:
    """A hash of the content as CSV, which does not depend on how pandas stores it."""
    named = any(name is not None for name in frame.index.names)
    text = frame.to_csv(index=named, lineterminator="\n")
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def read_labelled(path: Path, kind: str, request: Request) -> Table:
    """An SPSS or Stata file, with its value labels and declared missing codes."""
    import pyreadstat

    read = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta
    with damaged(request, f"{kind} data"):
        # Missing codes are kept as codes, so that `where` can name them.
        frame, meta = read(str(path), user_missing=True)
    table = read_frame(frame, request)
    columns = {name: _labelled(column, meta) for name, column in table.columns.items()}
    return replace(table, columns=columns)


def _labelled(column: Column, meta: Any) -> Column:
    if meta.readstat_variable_types.get(column.name) == "float":
        cells = [_widened(np.float32(c)) if isinstance(c, float) else c for c in column.cells]
        column = replace(column, cells=np.array(cells, dtype=column.cells.dtype))
    labels = meta.variable_value_labels.get(column.name, {})
    missing: set[Value] = set(meta.missing_user_values.get(column.name, ()))
    for span in meta.missing_ranges.get(column.name, ()):
        low, high = (span["lo"], span["hi"]) if isinstance(span, dict) else (span, span)
        if low == high:
            missing.add(low)
        else:
            missing.update(v for v in column.values if isinstance(v, float) and low <= v <= high)
    return replace(
        column,
        labels={to_value(code): str(label) for code, label in labels.items()},
        declared_missing=frozenset(missing),
    )


def _widened(number: np.float32) -> float:
    # In single precision 0.1 is 0.10000000149, which would fail `max: 0.1`.
    return float(str(number))


def _cells(series: Any) -> Any:
    if series.dtype == np.float32:
        return np.array([_widened(number) for number in series.to_numpy()])
    if series.dtype.kind in "iuf":
        return series.to_numpy(dtype=float, na_value=np.nan)
    return np.array([to_value(cell) for cell in series.tolist()], dtype=object)


def _texts(frame: Any) -> list[list[str]]:
    return [[as_text(to_value(cell)) for cell in row] for row in frame.to_numpy(dtype=object)]
