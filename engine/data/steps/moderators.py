"""`moderator`: columns that have one value at each site."""

import numpy as np

from ...errors import InputError
from ...spec.sources import DataRules, Sited
from ...text import level_key
from ..cells import SiteValue
from ..table.columns import Column
from .grouping import Partition, is_absent
from .selection import Selection


def read_moderators(
    source: Sited, selection: Selection, sites: Partition
) -> dict[str, dict[str, SiteValue]]:
    """Each column's value by site. A site whose rows are all blank there is absent."""
    missing = source.missing_codes if isinstance(source, DataRules) else []
    columns = (selection.table.columns[name] for name in source.moderator)
    return {column.name: _by_site(column, selection, sites, missing) for column in columns}


def _by_site(
    column: Column, selection: Selection, sites: Partition, missing: list[str]
) -> dict[str, SiteValue]:
    rows, keys = selection.rows, {level_key(code) for code in missing}
    absent = column.per_row(is_absent(level, selection.named, keys) for level in column.levels)
    filled = np.flatnonzero(~absent[rows] & (sites.of_row >= 0))
    pairs = np.column_stack([sites.of_row[filled], column.identities()[rows[filled]]])
    first: dict[int, int] = {}
    for index in np.sort(filled[np.unique(pairs, axis=0, return_index=True)[1]]).tolist():
        site, row = int(sites.of_row[index]), int(rows[index])
        if first.setdefault(site, row) != row:
            message = f"column '{column.name}' has several values at the site {sites.names[site]}"
            hint = "A moderator describes a site as a whole, so all its rows need the same value."
            raise InputError(selection.table.problem(message, hint, row, column))
    numbers = column.numbers()[0]
    # Codes that have labels are categories.
    if not column.labels and np.isfinite(numbers[list(first.values())]).all():
        return {sites.names[site]: float(numbers[row]) for site, row in first.items()}
    if first and not column.labels and column.is_numeric(np.array(list(first.values()))):
        row = next(row for row in first.values() if np.isnan(numbers[row]))
        hint = "Correct the cell, or leave it blank if the value is unknown."
        raise InputError(selection.table.not_a_number(row, column, hint))
    levels = {site: column.levels[column.codes[row]] for site, row in first.items()}
    spelt = {level.keys[0]: level.shown for level in levels.values()}
    return {sites.names[site]: spelt[level.keys[0]] for site, level in levels.items()}
