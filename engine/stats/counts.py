"""Counts of an event in independent groups, on the scale that makes their variance known."""

import numpy as np

from ..arrays import Floats, Indices
from .fixed_sites import pool
from .model import Design, Study


def corrected_arcsine(n: Floats, proportions: Floats) -> Floats:
    """2·arcsin √((x + 3/8)/(n + 3/4)), whose variance is nearly 1/(n + ½) (Anscombe, 1948)."""
    angles: Floats = 2 * np.arcsin(np.sqrt((n * proportions + 3 / 8) / (n + 3 / 4)))
    return angles


def of_counts(n: Floats, proportions: Floats) -> Study:
    centre = corrected_arcsine(n, proportions)
    plain = 2 * np.arcsin(np.sqrt(proportions))
    return Study(centre, Design.of_known_variance(n + 1 / 2), np.ones(len(n)), centre - plain)


def proportions_of(study: Study) -> Floats:
    """The observed proportions, without the continuity correction."""
    proportions: Floats = (np.sin(study.unadjusted / 2) ** 2).round(14)
    return proportions


def pool_counts(n: Floats, proportions: Floats) -> Study:
    """From a row per site. Proportions are pooled first, or the sites' corrections would add up."""
    pooled = pool(n, proportions, np.ones_like(n))
    return of_counts(1 / np.diag(pooled.design.covariance), pooled.centre.clip(0, 1))


def cells_of(study: Study, groups: Indices) -> tuple[Floats, bool]:
    """A row of these groups' events and one of the rest, and whether a cell was empty.

    If so, half a case is added to every cell.
    """
    n = 1 / np.diag(study.design.covariance)[groups] - 1 / 2
    events = n * proportions_of(study)[groups]
    cells = np.array([events, n - events])
    corrected = not cells.round(9).all()
    return cells + corrected / 2, corrected
