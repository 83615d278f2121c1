"""p_rep and its accuracy (Killeen, 2005; Trafimow, MacDonald, Rice & Clason, 2010).

`z` is an observed effect over its standard error, and `delta` the true effect on that scale:
δ√(n/2) for two groups of n.
"""

from dataclasses import dataclass
from math import hypot, sqrt
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri, owens_t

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


def joint(z: Floats, loadings: Floats, seed: int) -> float:
    """The chance that effects which lie `z` standard errors inside their bounds all stay inside.

    Their errors are `loadings` times independent normal scores w. The chance is that of the least
    certain effect, times that of the others given it. So it never exceeds any one effect's.
    """
    from .numerics.sobol import FEWEST, normal_scores

    least = int(np.argmin(z))
    chance = float(ndtr(z[least]))
    if len(z) == 1:
        return chance
    units = loadings / np.linalg.norm(loadings, axis=1, keepdims=True)
    size, held = units.shape[1], []
    for scores in normal_scores(size, seed, 0, 2 * FEWEST):
        errors = units @ scores
        # Move each draw along that effect's own direction, to the same quantile of e < z.
        moved = ndtri(ndtr(errors[least]) * chance) - errors[least]
        errors += np.outer(units @ units[least], moved)
        held.append((errors < z[:, None]).all(axis=0))
    return chance * float(np.concatenate(held).mean())


@dataclass(frozen=True, slots=True)
class Bias:
    """How p_rep behaves over many experiments with one true effect."""

    true_p_pos: float
    mean_p_pos: float
    median_p_pos: float
    # The chance that two experiments agree in sign: the paper's weighted average.
    true_p_same: float
    mean_p_same: float
    median_p_same: float


def bias(delta: float) -> Bias:
    from scipy.optimize import brentq

    true, size = float(ndtr(delta)), abs(delta)
    # The median of |z| lies within 1 of |delta|.
    median = brentq(lambda x: ndtr(x - size) - ndtr(-x - size) - 0.5, max(size - 1, 0), size + 1)
    # The mean of p_same is the chance that z and z + √2·noise agree in sign. That is a pair of
    # bivariate normal orthants, which Owen's (1956) T gives in closed form.
    mean_p_same = 1 - 2 * owens_t(size / sqrt(3), sqrt(2))
    return Bias(
        true_p_pos=true,
        mean_p_pos=float(ndtr(delta / sqrt(3))),
        median_p_pos=p_pos(delta),
        true_p_same=true**2 + (1 - true) ** 2,
        mean_p_same=float(mean_p_same),
        median_p_same=p_same(median),
    )
