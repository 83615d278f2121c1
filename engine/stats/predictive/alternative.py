"""Populations that can serve as H_a, and where one lies relative to H_RF."""

from typing import Literal

import numpy as np

from ...arrays import Floats
from ...hypothesis.matrices import Rows
from ..model import Population, Study
from ..solvers.projection import Projection

Position = Literal["inside", "boundary", "outside"]


def equal_means(original: Study) -> Floats:
    """Every mean at the original's weighted grand mean; zero for estimates."""
    if not original.design.has_groups:
        return np.zeros_like(original.centre)
    weights = 1 / np.diag(original.design.covariance)
    return np.full_like(original.centre, np.average(original.centre, weights=weights))


def projected(rows: Rows, original: Study, scale: float) -> Floats | None:
    """The original's means moved just enough to meet every row as an equality, if any can."""
    slack = rows.A @ original.centre - rows.bounds(scale)
    shift = Projection(rows.as_equalities(), original.design.covariance).shift(slack / scale)
    return None if shift is None else original.centre + scale * shift


def mirrored(original: Study, about: Floats, fraction: float = 1.0) -> Floats:
    """The original's pattern turned upside down, at `fraction` of its size."""
    return about - fraction * (original.centre - about)


def position(rows: Rows, population: Population, original: Study) -> Position:
    study = population.as_study(original.design)
    if study.violations(rows).any():
        return "outside"
    return "boundary" if (study.ties(rows) & ~rows.equality).any() else "inside"


def no_effect(rows: Rows, original: Study, scale: float) -> tuple[Floats | None, bool]:
    """The default H_a, and whether it had to move from equal means to the edge of H_RF."""
    equal = equal_means(original)
    if rows.equality.all() or position(rows, Population(equal, scale), original) != "inside":
        return equal, False
    edge = projected(rows, original, scale)
    if edge is None:
        # A range has two edges, so the one that the original is nearest to is taken.
        distance = np.abs(original.slack(rows)) / original.design.spread(rows.A)
        distance[rows.equality] = np.inf
        nearest = np.arange(len(distance)) == distance.argmin()
        edge = projected(rows.select(rows.equality | nearest), original, scale)
    return edge, True
