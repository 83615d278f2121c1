"""p_same among the experiments whose observed effect is positive."""

from math import exp, pi, sqrt

from scipy.integrate import quad
from scipy.special import log_ndtr

from ..stats.p_rep import p_same

# Standard errors beyond which the normal density adds nothing.
_REACH = 10


def mean_p_same_if_positive(delta: float) -> float:
    """The mean of p_same over z > 0, for z ~ N(delta, 1).

    Owen's T gives a closed form, but it cancels where a positive z is rare, as in Figure 1.
    """
    log_positive = float(log_ndtr(delta))

    def weighted(z: float) -> float:
        return p_same(z) * exp(-((z - delta) ** 2) / 2 - log_positive) / sqrt(2 * pi)

    return float(quad(weighted, max(delta - _REACH, 0), max(delta, 0) + _REACH)[0])
