"""Counts of an event in independent groups, on the scale that makes their variance known."""

from math import log, sqrt

import numpy as np

from ..arrays import Floats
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


def log_odds_ratio(two: Study) -> tuple[float, float, bool]:
    """The first group's log odds ratio, its SE, and whether a cell was empty."""
    n, proportions = 1 / np.diag(two.design.covariance) - 1 / 2, proportions_of(two)
    cells = np.concatenate([n * proportions, n * (1 - proportions)])
    corrected = not cells.all()
    # Half a case is added to every cell if one is empty. The log's variance is Σ 1/cell.
    a, b, c, d = cells = cells + corrected / 2
    return log(a * d / (b * c)), sqrt((1 / cells).sum()), corrected
