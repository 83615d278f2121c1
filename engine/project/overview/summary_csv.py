"""summary.csv, for statistics programs and spreadsheets alike."""

import csv
import io
import re

from ...formatting import plain
from ...verdicts import CONCLUSION_NAMES
from .content import Overview
from .lines import Failure, Row, TestedRow

COLUMNS = (
    *("id", "hypothesis", "f_bar", "p_value", "power", "verdict", "error"),
    *("p_value_is_bound", "p_holm", "p_holm_is_bound", "alpha", "target_power"),
    *("too_little_power", "n_original", "n_new", "doubts", "lock", "title", "report", "stale"),
    *("conclusion", "in_words"),
)
# The last column is left empty here: it gets the file's stamp.
_STAMP = "stamp"
_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?")
# Where the decimal mark is a comma, Excel starts a new cell at every semicolon.
_FORMULA = re.compile(r"""(^|;\s*)(?=["\s]*[-=+@＝＋－＠])""")


def summary_csv(overview: Overview) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    kept = overview.kept
    writer.writerow([*COLUMNS, *(_cell(_heading(column, kept)) for column in kept), _STAMP])
    for line in overview.lines:
        fields = _fields(line)
        carried = (line.kept.get(column, "") for column in kept)
        writer.writerow(
            [
                *(_cell(fields.get(column)) for column in COLUMNS),
                *(cell if _NUMBER.fullmatch(cell) else _cell(cell) for cell in carried),
                "",
            ]
        )
    # Without the byte order mark, Excel reads the file in the system's own encoding.
    return text.getvalue().encode("utf-8-sig")


def _heading(column: str, kept: list[str]) -> str:
    """A table's own `title` or `power` must not pass for ours."""
    heading = column
    while heading in (*COLUMNS, _STAMP) or (heading != column and heading in kept):
        heading = f"table_{heading}"
    return heading


def _fields(line: Row | Failure) -> dict[str, object]:
    """By column. Most columns are the line's fields of the same name."""
    error = " | ".join(line.errors)
    if error and (place := line.row):
        error = f"row {place.number} (line {place.line}) of {place.table}: {error}"
    if error and line.stale:
        error += " | an earlier report is stale"
    fields: dict[str, object] = dict(line) | {
        "error": error,
        "report": next(iter([*line.reports.values(), *line.stale]), None),
        "stale": bool(line.stale),
        "in_words": _in_words(line),
    }
    if isinstance(line, Row):
        fields |= {"hypothesis": line.name, "doubts": " ".join(line.doubts)}
    if isinstance(line, TestedRow) and line.f_bar is None:
        fields["f_bar"] = "Inf"
    return fields


def _in_words(line: Row | Failure) -> str:
    if isinstance(line, Failure):
        return "not analysed"
    if line.conclusion:
        return CONCLUSION_NAMES[line.conclusion]
    words = f"a plan for N = {plain(line.n_new)}" if line.n_new else "a plan without a size"
    if line.verdict == "unsuitable":
        words += " (unsuitable says only that the prior predictive check cannot reach its power)"
    return words


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", re.sub(r"[\s\x00-\x1f]+", " ", value).strip())
    return value
