"""Integrals in logs, and roots that come without a bracket."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from ...arrays import Floats

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(10)
# exp(-36) is below the precision of a double.
_NEGLIGIBLE = 36.0


def log_integral(log_f: Callable[[Floats], Floats], edges: Floats) -> float:
    """The log of the integral of exp(log_f)."""
    return log_sum(log_terms(log_f, edges)[1])


def log_terms(log_f: Callable[[Floats], Floats], edges: Floats) -> tuple[Floats, Floats]:
    """The points of Gauss-Legendre panels between sorted edges, and the logs of their terms.

    The edges must resolve every peak. They may be generous, as empty tails are skipped.
    """
    heights = log_f(edges)
    kept = np.flatnonzero(heights >= heights.max() - _NEGLIGIBLE)
    edges = np.unique(edges[max(kept[0] - 1, 0) : kept[-1] + 2])
    half = np.diff(edges)[:, None] / 2
    points = (edges[:-1, None] + half * (_NODES + 1)).ravel()
    return points, log_f(points) + np.log(half * _WEIGHTS).ravel()


def log_sum(logs: Floats) -> float:
    """The log of the sum of exp(logs)."""
    top = logs.max()
    return float(top + np.log(np.exp(logs - top).sum()))


def rising_root(f: Callable[[float], float], start: float, step: float) -> float:
    """The root of an increasing function, to 10⁻¹⁰ of `step`, however far it is from `start`.

    Growing strides find a bracket for SciPy's `brentq`. SciPy's own `bracket_root` is made for
    arrays, and takes longer for one root than a whole analysis.
    """
    from scipy.optimize import brentq

    @cache
    def value(x: float) -> float:
        if not (math.isfinite(x) and math.isfinite(y := f(x))):
            raise OverflowError("the root is beyond double precision")
        return y

    stride = -math.copysign(step, value(start))
    while math.copysign(1, stride) * value(start + stride) < 0:
        start, stride = start + stride, 4 * stride
    return float(brentq(value, start, start + stride, xtol=1e-10 * step, maxiter=1000))
