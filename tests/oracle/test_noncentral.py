"""The inverses of the noncentral t, against its closed form for two degrees of freedom."""

from math import exp, inf, sqrt

import pytest
from scipy.special import ndtr

from replicheck.stats.numerics.noncentral import quantile, upper_limit


def cdf(t, noncentrality):
    """Owen (1965), for df = 2."""
    ratio = t / sqrt(t**2 + 2)
    weight = exp(-(noncentrality**2) / (t**2 + 2))
    return ndtr(-noncentrality) + ratio * weight * ndtr(noncentrality * ratio)


@pytest.mark.parametrize("p", [1e-6, 2e-5, 0.025, 0.5, 0.95, 0.9995])
@pytest.mark.parametrize("given", [-3.0, 0.0, 1.0, 8.0, 300.0])
def test_both_inverses_give_the_probability_back(given, p):
    # The closed form subtracts, which leaves it about eight digits in a far tail.
    assert cdf(quantile(2, given, p), given) == pytest.approx(p, rel=1e-7)
    assert cdf(given, upper_limit(given, 2, p)) == pytest.approx(p, rel=1e-7)


@pytest.mark.parametrize("df", [1e12, inf])
def test_a_quantile_is_normal_when_the_variance_is_known(df):
    assert quantile(df, 2.0, 0.975) == pytest.approx(2 + 1.959963985, abs=1e-8)
