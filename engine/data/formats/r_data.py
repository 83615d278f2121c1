"""R's .rds and .RData files, with the value labels that haven keeps from SPSS and Stata."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
import rdata

from ...formatting import counted
from ..table.columns import Column, to_value
from ..table.table import Request, Table, damaged
from .frames import read_frame


class _Labelled(NamedTuple):
    values: Any
    attributes: Mapping[str, Any]


def read_r(raw: bytes, request: Request) -> Table:
    """An .rds file, or an .RData file that holds one data frame."""
    classes = dict(rdata.conversion.DEFAULT_CLASS_MAP)
    classes.update({"haven_labelled": _Labelled, "data.frame": _frame})
    with damaged(request, "R data"), warnings.catch_warnings():
        # It warns of every class that it has no special use for, such as a tibble.
        warnings.simplefilter("ignore")
        parsed = rdata.parser.parse_data(raw)
        found = rdata.conversion.convert(parsed, classes, default_encoding="utf-8")
    held = found.values() if isinstance(found, dict) else [found]
    frames = [item for item in held if isinstance(item, pd.DataFrame)]
    if len(frames) != 1:
        hint = 'Save the one with the data by itself: saveRDS(my_data, "study.rds").'
        raise request.refuse(f"this file holds {counted(len(frames), 'data frame')}", hint)
    haven = frames[0].attrs.pop("haven", {})
    table = read_frame(frames[0], request)
    columns = {
        name: _described(column, haven[column.name]) if column.name in haven else column
        for name, column in table.columns.items()
    }
    return replace(table, columns=columns)


def _frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> Any:
    labelled = {name: x for name, x in columns.items() if isinstance(x, _Labelled)}
    plain = {**columns, **{name: x.values for name, x in labelled.items()}}
    frame = rdata.conversion.dataframe_constructor(plain, attributes)
    frame.attrs["haven"] = {name.strip(): x.attributes for name, x in labelled.items()}
    return frame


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
