"""The quadrature rule and the root search that the companion methods share."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.optimize import brentq

from ...arrays import Floats

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(10)
# exp(-36) is below the precision of a double.
_NEGLIGIBLE = 36.0
# Enough halvings or doublings to cross the whole range of a double.
_MOST_STEPS = 2200


def log_integral(log_f: Callable[[Floats], Floats], edges: Floats) -> float:
    """The log of the integral of exp(log_f), by Gauss-Legendre panels between sorted edges.

    The edges must resolve every peak. They may be generous, as empty tails are skipped.
    """
    heights = log_f(edges)
    kept = np.flatnonzero(heights >= heights.max() - _NEGLIGIBLE)
    edges = edges[max(kept[0] - 1, 0) : kept[-1] + 2]
    half = (edges[1:] - edges[:-1]) / 2
    points = edges[:-1, None] + half[:, None] * (_NODES + 1)
    logs = log_f(points.ravel()).reshape(points.shape)
    top = logs.max()
    return float(top + np.log(half @ np.exp(logs - top) @ _WEIGHTS))


def rising_root(f: Callable[[float], float], start: float, step: float) -> float:
    """The root of an increasing function, however far from `start`; `step` sets the scale."""

    @cache
    def checked(x: float) -> float:
        if not (math.isfinite(x) and math.isfinite(value := f(x))):
            raise OverflowError("the root is beyond double precision")
        return value

    tolerance = 1e-10 * step
    direction = 1.0 if checked(start) < 0 else -1.0
    while direction * checked(start + direction * step) < 0:
        start += direction * step
        step *= 2
    ends = sorted((start, start + direction * step))
    return float(brentq(checked, *ends, xtol=tolerance, maxiter=_MOST_STEPS))
