"""`summaries`: a table with a row per group, per site and group, or per site."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError, refuse
from ..spec.document import Locate
from ..spec.scalars import Count, Spread, Typed, require_spread_fits
from ..spec.section import Section
from ..spec.sources import GroupColumns, SummaryTable
from ..text import level_key, suggest
from .cells import Cell, FileSummary
from .ledger import Ledger
from .questions.pooled_rows import ask_about_pooled_rows
from .steps.grouping import find_groups, grouping_columns, renaming
from .steps.selection import Selection, select
from .steps.site_column import find_sites
from .table.columns import Column
from .table.combinations import Partition
from .table.numbers import is_ambiguous
from .table.table import Table, Wanted

_KEYS = ("n", "mean", "sd")


class _Statistics(Section):
    """A row obeys the same rules as a group typed into the spec."""

    n: Count
    mean: Typed
    sd: Spread


def read_summaries(
    source: SummaryTable, locate: Locate, groups: Sequence[str] | None
) -> FileSummary:
    """Read each group's n, mean and SD. The provenance counts the table's rows, not people."""
    # The columns of each group if they stand side by side, and otherwise the one set.
    uses = {name: _uses(columns, "groups", name) for name, columns in source.groups.items()}
    uses = uses or {"": _uses(source)}
    wanted = [use for layout in uses.values() for use in layout.values()]
    rows_by = source.model_copy(update={"group": []}) if source.groups else source
    known = [*(groups or ()), *source.rename]
    selection = select(source, locate, grouping_columns(rows_by) + wanted, known)
    # A row of statistics is somebody's, so NA can only be a name.
    selection = replace(selection, named=selection.named | {"na"})
    table = selection.table
    columns = {name: {k: table.columns[x.name] for k, x in uses[name].items()} for name in uses}
    means = {layout["mean"].position for layout in columns.values()}
    sizes = {len({column.position for column in layout.values()}) for layout in columns.values()}
    if len(means) < len(columns) or sizes != {len(_KEYS)}:
        path = wanted[-1].path
        raise refuse("n, mean and sd share a column", "Name a different column for each.", *path)

    in_rows = find_groups(rows_by, selection, None if source.groups else groups)
    ledger = Ledger(source, selection, in_rows, _sites(source, selection))
    names = _side_by_side(source, groups) if source.groups else in_rows.names
    by_cell: dict[tuple[int, int], tuple[int, _Statistics]] = {}
    for index, row in enumerate(selection.rows.tolist()):
        site, first = int(ledger.sites.of_row[index]), int(in_rows.of_row[index])
        if site < 0:
            continue
        try:
            if first < 0:
                raise InputError(table.problem("this row has no group", "Fill it in.", row))
            for group, layout in enumerate(columns.values(), first):
                if (site, group) in by_cell:
                    earlier = int(selection.rows[by_cell[site, group][0]])
                    raise _repeated(ledger, earlier, row, names[group])
                by_cell[site, group] = index, _statistics(table, layout, row)
        except InputError as error:
            for problem in error.problems:
                ledger.reject(index, problem)

    usable = ledger.usable()
    kept = {cell: entry for cell, entry in sorted(by_cell.items()) if usable[entry[0]]}
    sites = ledger.sites.names
    cells = {}
    for (site, group), (index, x) in kept.items():
        cell = Cell(names[group], x.n, float(x.mean), x.sd, sites[site] or None)
        cells[cell] = int(selection.rows[index])
    decimals = max([0, *(-int(x.mean.as_tuple().exponent) for _, x in kept.values())])
    ask_about_pooled_rows(source, selection, cells, decimals)
    provenance, bad_sites = ledger.provenance(usable, None), ledger.bad_sites(usable)
    notes = (*selection.notes, *renaming(source, selection.disclosure))
    return FileSummary(provenance, notes, bad_sites, tuple(cells), decimals)


def _uses(columns: GroupColumns | SummaryTable, *path: str) -> dict[str, Wanted]:
    return {key: Wanted(getattr(columns, key), (*path, key), numeric=True) for key in _KEYS}


def _sites(source: SummaryTable, selection: Selection) -> Partition:
    """With the groups side by side, each row is a site even if no column names it."""
    if source.site or not source.groups or len(selection.rows) == 1:
        return find_sites(source, selection)
    return Partition([f"Row {row + 1}" for row in selection.rows], np.arange(len(selection.rows)))


def _side_by_side(source: SummaryTable, known: Sequence[str] | None) -> list[str]:
    spelt = {level_key(name): name for name in known or source.groups}
    for name in source.groups:
        if level_key(name) not in spelt:
            hint = suggest(name, spelt.values(), "groups")
            raise refuse(f"'{name}' is not one of the groups", hint, "groups", name)
    return [spelt[level_key(name)] for name in source.groups]


def _statistics(table: Table, columns: Mapping[str, Column], row: int) -> _Statistics:
    texts = {key: column.plain[column.codes[row]] for key, column in columns.items()}
    size = columns["n"].text(row)
    # A count is whole, so in a table of decimal points 1,200 can only be 1200.
    usual = columns["n"].mark.usual
    if texts["n"] is None and is_ambiguous(size) and usual not in (None, size[-4]):
        texts["n"] = size.replace(size[-4], "")
    if texts["sd"] == "" and texts["n"] and float(texts["n"]) == 1:
        texts["sd"] = "0"
    problems = [
        table.no_number(row, column, is_blank=texts[key] == "")
        for key, column in columns.items()
        if not texts[key]
    ]
    if not problems:
        try:
            statistics = _Statistics.read(texts)
            require_spread_fits(statistics.n, statistics.sd, "sd")
            return statistics
        except InputError as error:
            for problem in error.problems:
                column = columns[str(problem.path[0])]
                message = f"in column '{column.name}', {problem.message}"
                discreet = f"a value in column '{column.name}' is not possible"
                problems.append(table.problem(message, problem.hint, row, column, (), discreet))
    raise InputError(*problems)


def _repeated(ledger: Ledger, first: int, row: int, group: str) -> InputError:
    table = ledger.selection.table
    message = f"rows {table.line(first)} and {table.line(row)} are both for group '{group}'"
    hint = "Keep one row per group with 'where'"
    hint += "." if ledger.has_sites else ", or name the column of sites with 'site'."
    return InputError(table.problem(message, hint, row))
