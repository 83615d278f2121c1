"""From a row per participant to n, mean and SD per group and site."""

import numpy as np

from ..cells import Cell, FileSummary
from .participants import Participants


def summarise(people: Participants) -> FileSummary:
    """For a design between groups, where each person has one outcome."""
    width, outcome = len(people.groups), people.outcome
    cell = people.group + width * people.site
    n = np.bincount(cell)
    # Measured from one of its own values, a constant cell has an SD of exactly 0.
    origin = np.zeros(len(n))
    origin[cell] = outcome
    deviation = outcome - origin.take(cell)
    shift = np.bincount(cell, deviation) / np.maximum(n, 1)
    deviation -= shift.take(cell)
    sd = np.sqrt(np.bincount(cell, np.square(deviation)) / np.maximum(n - 1, 1))
    cells = []
    for i in np.flatnonzero(n).tolist():
        group, site = people.groups[i % width], people.sites[i // width] or None
        cells.append(Cell(group, int(n[i]), float(origin[i] + shift[i]), float(sd[i]), site))
    return FileSummary(tuple(cells), people.provenance, people.notes, None, people.bad_sites)
