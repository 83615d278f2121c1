"""A study from the cells that a file was reduced to, with its sites if it has any."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...data.cells import Cell, FileSummary
from ...errors import refuse
from ...formatting import series
from ...notes import Note
from ...stats.counts import pool_counts
from ...stats.fixed_sites import pool
from ...stats.model import Box
from ..evidence import Evidence, of_groups
from ..kinds import MEANS, kind_named
from .by_site import by_site, from_file
from .form import Context, few_enough
from .typed_counts import from_proportions

_Site = dict[str, Cell]


def from_cells(
    form: str, summary: FileSummary, context: Context, is_counts: bool = False
) -> Evidence:
    """The means of counts are proportions."""
    names = few_enough(tuple(context.names or dict.fromkeys(cell.group for cell in summary.cells)))
    sites: dict[str, _Site] = defaultdict(dict)
    for cell in summary.cells:
        sites[cell.site or ""][cell.group] = cell
    kind = kind_named(MEANS.name, len(names))

    def table(of: list[_Site]) -> Floats:
        """The sizes, means and SDs, each with a row per site."""
        cells = [[(site[x].n, site[x].mean, site[x].sd) for x in names] for site in of]
        return np.array(cells, dtype=float).transpose(2, 0, 1).copy()

    def alone(site: _Site) -> Evidence:
        if lacking := [name for name in names if name not in site]:
            raise refuse(f"it has no data for {series(lacking, 'or')}", "Check group and where.")
        n, means, sds = table([site])[:, 0]
        if is_counts:
            return from_proportions(form, names, n, means)
        return Evidence(form, kind, names, n, of_groups(n, means, sds))

    def together(usable: list[_Site]) -> Evidence:
        n, means, sds = table(usable)
        note = Note.of("sites_pooled", sites=len(usable), has_sd=not is_counts)
        if is_counts:
            totals = from_proportions(form, names, n.sum(axis=0), means.mean(axis=0))
            return replace(totals, study=pool_counts(n, means)).noting(note)
        return Evidence(form, kind, names, n.sum(axis=0), pool(n, means, sds), notes=(note,))

    evidence, box = by_site(sites, alone, together, context.is_new), None
    if summary.decimals is not None:
        half = 0.5 * 10.0**-summary.decimals
        box = Box(evidence.study.centre - half, evidence.study.centre + half)
    return from_file(replace(evidence, rounding=box), summary)
