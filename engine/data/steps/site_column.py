"""Which site each row belongs to, and what its `moderator` columns say of each site."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ...errors import InputError
from ...notes import Note
from ...spec.sources import Grouped, Sited
from ...text import letters, level_key
from ..cells import SiteValue
from ..questions.totals import TOTAL, totals_question
from ..table.columns import Column
from ..table.combinations import Partition, combined, first_places
from ..table.numbers import is_number
from .grouping import ask_about_na, strays
from .selection import Selection

# A group may be called Combined, but hardly a site.
_POOLED = re.compile(
    rf"{TOTAL.pattern}|(all|pooled|combined|total|whole|full|overall)( (sample|labs|data|studies))?"
)


def find_sites(source: Grouped, selection: Selection) -> Partition:
    """Without a `site` column, all rows are at one site that has no name."""
    if not source.site:
        return Partition([""], np.zeros(len(selection.rows), dtype=np.intp))
    column = selection.table.columns[source.site]
    ask_about_na(source, selection, source.site, "site")
    sites = column.partition(selection.rows, ranked=False, named=selection.named)
    for index, key in enumerate(map(level_key, sites.names)):
        if _POOLED.fullmatch(key) and key not in selection.named:
            row = int(selection.rows[np.argmax(sites.of_row == index)])
            raise InputError(totals_question(selection.table, row, source, source.site))
    # What only a person or two typed may be their own name, so documents give its row instead.
    shown, few = list(sites.names), strays(source, selection, sites)
    for count, index in enumerate(few, 1):
        line = selection.table.line(selection.rows[np.argmax(sites.of_row == index)])
        shown[index] = f"unnamed {count} (row {line})"
    selection.notes.extend(_lookalikes(sites.names, shown))
    return Partition(shown, sites.of_row)


def _lookalikes(sites: Sequence[str], shown: Sequence[str]) -> Iterator[Note]:
    """The spec does not list the sites, so nothing else would catch a slip in one."""
    seen: dict[str, str] = {}
    for site, name in zip(sites, shown, strict=True):
        if (first := seen.setdefault(letters(site), name)) != name and not is_number(site):
            yield Note.of("similar_sites", first=first, second=name)


def read_moderators(
    source: Sited, selection: Selection, sites: Partition
) -> dict[str, dict[str, SiteValue]]:
    """Each column's value by site. A site whose rows are all blank there is absent."""
    columns = (selection.table.columns[name] for name in source.moderator)
    return {column.name: _by_site(column, selection, sites) for column in columns}


def _by_site(column: Column, selection: Selection, sites: Partition) -> dict[str, SiteValue]:
    rows, keys = selection.rows, selection.rules.missing_keys
    absent = column.per_row(level.is_absent(keys, selection.named) for level in column.levels)
    filled = np.flatnonzero(~absent[rows] & (sites.of_row >= 0))
    pairs = combined([sites.of_row[filled], column.identities()[rows[filled]]])
    first: dict[int, int] = {}
    for index in filled[first_places(pairs)].tolist():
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
    levels = {site: column.level(row) for site, row in first.items()}
    spelt = {level.keys[0]: level.shown for level in levels.values()}
    return {sites.names[site]: spelt[level.keys[0]] for site, level in levels.items()}
