"""p_rep and its accuracy (Killeen, 2005; Trafimow, MacDonald, Rice & Clason, 2010).

`z` is an observed effect over its standard error, and `delta` the true effect on that scale:
δ√(n/2) for two groups of n.
"""

from dataclasses import dataclass
from math import hypot, sqrt
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from ..arrays import Floats

# The paper's meaning of "close to the truth".
CLOSE = 0.025
_Z95 = float(ndtri(0.975))


def p_pos(z: float) -> float:
    """The chance of a positive effect in an equally large replication."""
    return float(ndtr(z / sqrt(2)))


def p_same(z: float) -> float:
    """The chance of an effect of the same sign in an equally large replication."""
    return p_pos(abs(z))


def p_close(delta: float | Floats) -> Any:
    """The chance that p_rep lands within CLOSE of the truth, under either definition."""
    low, high = (sqrt(2) * ndtri(np.clip(ndtr(delta) + e, 0, 1)) for e in (-CLOSE, CLOSE))
    return ndtr(high - delta) - ndtr(low - delta)


@dataclass(frozen=True, slots=True)
class Forecast:
    """What the original alone says about the sign of one effect in a replication."""

    z: float
    p_pos: float
    p_same: float
    # At the new study's real size; None when that is not known.
    p_same_new_size: float | None
    # A 95% interval for the true probability of the same sign.
    true_same_ci95: tuple[float, float]
    p_close: float


def forecast(estimate: float, se: float, new_se: float | None = None) -> Forecast:
    z = estimate / se
    return Forecast(
        z=z,
        p_pos=p_pos(z),
        p_same=p_same(z),
        p_same_new_size=None if new_se is None else float(ndtr(abs(estimate) / hypot(se, new_se))),
        true_same_ci95=(float(ndtr(abs(z) - _Z95)), float(ndtr(abs(z) + _Z95))),
        p_close=float(p_close(z)),
    )
