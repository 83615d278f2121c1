"""Rows of a summary table that hold all the others over again, whatever they are called."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import fmean

from ...errors import InputError
from ...spec.sources import SummaryTable
from ...text import level_key
from ..cells import Cell
from ..steps.selection import Selection
from .totals import totals_question

_ALL = re.compile(r"\b(all|both|pooled|combined|total|overall)\b", re.IGNORECASE)


def ask_about_pooled_rows(
    source: SummaryTable, selection: Selection, rows: Mapping[Cell, int], decimals: int
) -> None:
    """Ask if one site, or one group, pools the others. `rows` has each cell's row of the table."""
    for by_site in (True, False):
        # The cells that differ only in their site, or only in their group.
        lines: dict[str | None, list[Cell]] = defaultdict(list)
        for cell in rows:
            lines[cell.group if by_site else cell.site].append(cell)
        pooled = [_pooled(line, decimals) for line in lines.values()]
        if by_site and source.site and not any(pooled):
            pooled = [_subtotal(sorted(x, key=rows.__getitem__), decimals) for x in lines.values()]
        names = {cell and (cell.site if by_site else cell.group) for cell in pooled}
        if len(names) == 1 and pooled[0] and level_key(str(*names)) not in selection.named:
            table, row = selection.table, rows[pooled[0]]
            column = source.site if by_site else source.group[0]
            why = ": its n is the sum of theirs"
            if column and column in table.columns:
                raise InputError(totals_question(table, row, source, column, why))
            if by_site:
                hint = "Delete it or, if it is a site, name the column of sites with 'site'."
                raise InputError(table.problem(f"this row seems to sum up others{why}", hint, row))


def _pooled(cells: Sequence[Cell], decimals: int) -> Cell | None:
    """The cell whose n is the sum of the others', and whose mean and SD are theirs."""
    *others, largest = sorted(cells, key=lambda cell: cell.n)
    if len(others) < 2 or largest.n != sum(cell.n for cell in others):
        return None
    weighted = sum(cell.n * cell.mean for cell in others) / largest.n
    plain = sum(cell.mean for cell in others) / len(others)
    slack = max(1.01 * 10.0**-decimals, 0.01 * largest.sd)
    if min(abs(largest.mean - x) for x in (weighted, plain)) > slack:
        return None
    sds, sizes = [x.sd for x in others], [x.n for x in others]
    # A total's SD lies between the average SD and that of everyone: √(Σ n (s² + (m − M)²) / N).
    least = min(fmean(sds), fmean(sds, sizes))
    most = sqrt(sum(x.n * (x.sd**2 + (x.mean - weighted) ** 2) for x in others) / largest.n)
    fits = least * (1 - len(others) / largest.n) - slack <= largest.sd <= most + slack
    name = largest.site if largest.site != others[0].site else largest.group
    named = _ALL.search(name or "")
    return largest if fits or named else None


def _subtotal(cells: Sequence[Cell], decimals: int) -> Cell | None:
    """The first cell that pools those just above it, as a region does its labs."""
    for end in range(2, len(cells)):
        start, n = end, 0
        while start and n < cells[end].n:
            start -= 1
            n += cells[start].n
        # Among many sites of round sizes, the sizes alone would add up by chance.
        run = cells[start:end]
        if (
            len({cell.n for cell in run}) > 1
            and _pooled([*run, cells[end]], decimals) is cells[end]
        ):
            return cells[end]
    return None
