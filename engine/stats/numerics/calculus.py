"""The quadrature rule and the root search that the companion methods share."""

import math
from collections.abc import Callable

import numpy as np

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
    """The root of an increasing function, however far from `start`; `step` sets the scale.

    This is the secant method, which doubles its stride until it has passed the root, and bisects
    whenever it is slow. It needs no bracket, and no import of scipy.optimize.
    """
    x, y = start, _finite(f, start)
    low, high = (x, math.inf) if y < 0 else (-math.inf, x)
    move, earlier = -math.copysign(step, y), math.inf
    for _ in range(_MOST_STEPS):
        if y == 0:
            break
        last_y = y
        x += move
        y = _finite(f, x)
        low, high = (x, high) if y < 0 else (low, x)
        tolerance = 1e-10 * step + 1e-15 * abs(x)
        if high - low <= tolerance:
            break
        secant = y * move / (last_y - y) if y != last_y else math.nan
        # Between near points, the secant's error is about the product of its last two moves.
        if abs(move) < step / 10 and abs(secant * move) <= tolerance * step / 10:
            return x + secant
        stride = abs(move)
        if math.isinf(high - low):
            reach = -math.copysign(4 * max(stride, step), y)
            move = secant if 0 < secant / reach < 1 else reach
        elif low < x + secant < high and abs(secant) < earlier / 2:
            move = secant
        else:
            move = (low + high) / 2 - x
        earlier = stride
    return x


def _finite(f: Callable[[float], float], x: float) -> float:
    if not (math.isfinite(x) and math.isfinite(value := f(x))):
        raise OverflowError("the root is beyond double precision")
    return value
