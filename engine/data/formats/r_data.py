"""R's .rds and .RData files, with the value labels that haven keeps from SPSS and Stata.

Each column is converted by itself, so that nothing else in the file can stand in its way.
"""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from rdata.conversion import convert
from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectInfo, RObjectType, parse_data

from ...formatting import counted
from ..table.columns import Column, to_value
from ..table.table import Request, Table, damaged
from .frames import read_frame

_UNREADABLE = "(an R object that is neither a number nor text)"


class _Vector(NamedTuple):
    name: str
    values: Any
    attributes: Mapping[str, Any]


def read_r(raw: bytes, request: Request) -> Table:
    """An .rds file, or an .RData file that holds one data frame."""
    with damaged(request, "R data"), warnings.catch_warnings():
        # It warns of every class that it has no special use for, such as a date.
        warnings.simplefilter("ignore")
        expanders = {**DEFAULT_ALTREP_MAP, b"compact_intseq": _sequence}
        top = parse_data(raw, altrep_constructor_dict=expanders).object
        is_list = top.info.type is RObjectType.VEC and not _is_frame(top)
        held = top.value if is_list else list(_entries(top).values()) or [top]
        frames = [list(_vectors(item)) for item in held if _is_frame(item)]
    if len(frames) != 1:
        hint = 'Save the one with the data by itself: saveRDS(my_data, "study.rds").'
        raise request.refuse(f"this file holds {counted(len(frames), 'data frame')}", hint)
    vectors = frames[0]
    frame = pd.DataFrame({at: vector.values for at, vector in enumerate(vectors)})
    table = read_frame(frame.set_axis([vector.name for vector in vectors], axis=1), request)
    return table.mapped(lambda column: _described(column, vectors[column.position].attributes))


def _sequence(state: RObject) -> tuple[RObjectInfo, Any]:
    """Such as 20:1, of which rdata would drop the last two."""
    length, start, step = map(int, state.value)
    return DEFAULT_ALTREP_MAP[b"compact_intseq"](state)[0], start + step * np.arange(length)


def _converted(item: RObject) -> Any:
    return convert(item, {}, default_encoding="utf-8")


def _entries(pairs: RObject | None) -> dict[str, RObject]:
    """The members of a pair list, such as an object's attributes, still unconverted."""
    entries = {}
    while pairs is not None and pairs.info.type is RObjectType.LIST and pairs.tag is not None:
        entries[str(_converted(pairs.tag))], pairs = pairs.value
    return entries


def _attributes(item: RObject, *names: str) -> dict[str, Any]:
    return {key: _converted(x) for key, x in _entries(item.attributes).items() if key in names}


def _is_frame(item: RObject) -> bool:
    return "data.frame" in _attributes(item, "class").get("class", ())


def _vectors(frame: RObject, prefix: str = "") -> Iterator[_Vector]:
    """The columns. Those of a matrix or data frame inside it are named as R prints them."""
    for name, item in zip(_attributes(frame, "names")["names"], frame.value, strict=True):
        name = f"{prefix}{name or ''}"
        if _is_frame(item):
            yield from _vectors(item, f"{name}.")
            continue
        about = _attributes(item, "class", "levels", "dim", "labels", "na_values", "na_range")
        values = _values(item, about)
        shape = about.get("dim", [len(values)])
        columns = values.reshape(shape[0], int(np.prod(shape[1:])), order="F").T
        for number, column in enumerate(columns, 1):
            yield _Vector(f"{name}.{number}" if len(columns) > 1 else name, column, about)


def _values(item: RObject, about: Mapping[str, Any]) -> Any:
    kind = item.info.type
    if kind is RObjectType.STR:
        return np.array(list(map(_converted, item.value)), dtype=object)
    if kind not in (RObjectType.LGL, RObjectType.INT, RObjectType.REAL):
        return np.full(len(item.value), _UNREADABLE, dtype=object)
    values = item.value
    if "integer64" in about.get("class", ()):
        values = np.ma.masked_equal(values.astype(float).view(np.int64), -(2**63))
    if "levels" in about:
        return np.array([None, *about["levels"]], dtype=object)[np.ma.filled(values, 0)]
    if kind is RObjectType.LGL:
        return np.array(values.tolist(), dtype=object)
    return np.ma.filled(values.astype(float), np.nan)


def _described(column: Column, attributes: Mapping[str, Any]) -> Column:
    labels = attributes.get("labels", ())
    # rdata gives a named vector of numbers as an xarray. Labels of text lose their names.
    named = labels.to_series().items() if hasattr(labels, "to_series") else ()
    missing = set(map(to_value, attributes.get("na_values", ())))
    if len(span := attributes.get("na_range", ())):
        missing |= {x for x in column.values if isinstance(x, float) and span[0] <= x <= span[1]}
    return replace(
        column,
        labels={to_value(code): str(label) for label, code in named if not pd.isna(code)},
        declared_missing=frozenset(missing),
    )
