"""`effects`: a table with one effect per site, or per earlier replication."""

from dataclasses import dataclass, replace
from math import atanh, isnan, log

import numpy as np

from .. import limits
from ..errors import InputError, refuse
from ..spec.document import Locate
from ..spec.sources import EffectTable, Sited, SummaryTable, TableFile
from .cells import FromFile
from .ledger import Ledger
from .steps.grouping import find_groups, grouping_columns
from .steps.selection import select
from .steps.site_column import find_sites
from .table.columns import Column
from .table.combinations import Partition
from .table.table import Table, Wanted

_KEYS = ("estimate", "variance", "se", "n")


@dataclass(frozen=True, slots=True)
class TabledEffect:
    """On the scale of the analysis: a ratio as its log, and r as Fisher's z."""

    value: float
    variance: float
    n: float | None


@dataclass(frozen=True, slots=True)
class TabledEffects(FromFile):
    sites: dict[str, TabledEffect]


def read_effects(source: EffectTable, locate: Locate) -> TabledEffects:
    """Without `site`, each row is named by its number."""
    # Its rows are chosen as those of a summary table that has no groups.
    shared = {key: getattr(source, key) for key in Sited.model_fields | TableFile.model_fields}
    rows_by = SummaryTable.model_construct(**shared, group=[])
    uses = {key: Wanted(name, (key,), True) for key in _KEYS if (name := getattr(source, key))}
    selection = select(rows_by, locate, [*grouping_columns(rows_by), *uses.values()], source.rename)
    selection = replace(selection, named=selection.named | {"na"})
    table, rows = selection.table, selection.rows.tolist()
    columns = {key: table.columns[use.name] for key, use in uses.items()}
    if len({column.position for column in columns.values()}) < len(columns):
        raise refuse("two keys name one column", "Name a different column for each.", [*uses][-1])
    sites = Partition([f"Row {table.line(row)}" for row in rows], np.arange(len(rows)))
    sites = find_sites(rows_by, selection) if source.site else sites
    ledger = Ledger(rows_by, selection, find_groups(rows_by, selection, None), sites)

    effects: dict[str, TabledEffect] = {}
    first_rows: dict[int, int] = {}
    for index, (row, site) in enumerate(zip(rows, sites.of_row.tolist(), strict=True)):
        if site < 0:
            continue
        if (first := first_rows.setdefault(site, row)) != row:
            message = f"rows {table.line(first)} and {table.line(row)} are of the same site"
            hint = "Effects of one sample are not independent. Keep one per site with 'where'."
            raise InputError(table.problem(message, hint, row))
        try:
            effects[sites.names[site]] = _effect(source.kind, table, columns, row)
        except InputError as error:
            ledger.reject(index, error.problems[0])
    usable = ledger.usable()
    provenance = replace(ledger.provenance(usable, None), knows_n=source.n is not None)
    return TabledEffects(provenance, tuple(selection.notes), ledger.bad_sites(usable), effects)


def _effect(kind: str, table: Table, columns: dict[str, Column], row: int) -> TabledEffect:
    def number(key: str, low: float, high: float = np.inf, hint: str = "") -> float:
        column = columns[key]
        numbers, unusable = column.numbers()
        if isnan(numbers[row]):
            raise InputError(table.no_number(row, column, is_blank=not unusable[row]))
        if not low < numbers[row] < high:
            hint = hint or f"It must be above {low:.3g}."
            raise InputError(table.bad_cell(row, column, "is not possible", hint))
        return float(numbers[row])

    n = number("n", 3, limits.SAMPLE_SIZE) if "n" in columns else None
    variance = 0.0
    if "se" in columns:
        variance = number("se", limits.SMALLEST_SPREAD) ** 2
    elif "variance" in columns:
        variance = number("variance", limits.SMALLEST_SPREAD)
    if kind == "ratio":
        value = log(number("estimate", 0, hint="A ratio is above 0. For its log, use log_ratio."))
    elif kind == "r":
        r = number("estimate", -1, 1, "An r lies between -1 and 1. For Fisher's z, use fisher_z.")
        # The variance of z is 1/(n − 3) or, by the delta method, that of r over (1 − r²)².
        value, variance = atanh(r), 0.0 if n else variance / (1 - r**2) ** 2
    else:
        value = number("estimate", -np.inf)
    return TabledEffect(value, variance or 1 / ((n or 0) - 3), n)
