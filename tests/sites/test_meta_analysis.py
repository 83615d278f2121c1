"""The numerics, against metafor's rma(y, v, test = "adhoc") and closed forms."""

import numpy as np
import pytest

from replicheck.stats.meta_analysis import cochran_q, i_squared, pool_comparisons, random_effects

Y = np.array([0.42, 0.10, -0.15, 0.61, 0.33, 0.05, 0.78, 0.21])
V = np.array([0.05, 0.02, 0.08, 0.04, 0.01, 0.03, 0.12, 0.015])


def close(expected):
    return pytest.approx(expected, abs=1e-8)


def test_the_mean_effect_is_metafors():
    fit = random_effects(Y, V)
    mean = fit.mean
    assert (mean.estimate, mean.se, mean.p_value) == close((0.259651226, 0.078668161, 0.013110098))
    assert mean.interval(0.05) == close((0.073630586, 0.445671867))
    assert mean.interval(0.05, fit.tau2) == close((-0.021121253, 0.540423706))
    assert (fit.tau2, i_squared(V, fit.tau2)) == close((0.007910206, 22.349672319))
    assert cochran_q(Y, V) == close((11.335653034, 0.124633364))


def test_the_correction_never_narrows_the_interval():
    fit = random_effects(Y, 4 * V)
    assert (fit.tau2, fit.mean.se) == close((0, 0.112538472))


def test_a_slope_is_metafors():
    fit = random_effects(Y, V, np.vander(np.arange(1.0, 9), 2, increasing=True))
    slope = fit.combined(np.array([0, 1]))
    assert (slope.estimate, slope.se, slope.p_value) == close(
        (0.005584361, 0.040407659, 0.89460342)
    )
    assert fit.tau2 == close(0.021552212)


def test_the_test_of_three_levels_is_metafors():
    fit = random_effects(Y, V, np.eye(3)[[1, 2, 2, 1, 0, 2, 1, 0]])
    assert fit.coefficients == close([0.282, 0.5653125, 0.05])
    assert fit.f_test(np.diff(np.eye(3), axis=0)) == close((4.639162455, 0.072565779))


def test_two_sites_have_a_closed_form():
    # With two sites the restricted likelihood is that of their difference.
    fit = random_effects(np.array([0.0, 3]), np.array([1e-9, 2]))
    assert fit.tau2 == pytest.approx((3**2 - 2 - 1e-9) / 2, abs=1e-5)


def test_reml_finds_the_global_minimum():
    # Against a fine grid of the restricted deviance. Very unequal sites give it several minima.
    rng = np.random.default_rng(3)
    grid = np.append(0, np.geomspace(1e-9, 1e4, 1500))
    several = 0
    for k in [*rng.integers(3, 8, 150), 200]:
        v = 10 ** rng.uniform(-6, 1, k)
        y = rng.normal(size=k) * np.sqrt(v) * rng.choice([1, 5], k)
        w = 1 / np.add.outer(np.append(random_effects(y, v).tau2, grid), v)
        residuals = y - (w @ y / w.sum(1))[:, None]
        at_reml, *on_grid = np.log(w.sum(1)) + (w * residuals**2 - np.log(w)).sum(1)
        assert at_reml <= min(on_grid) + 1e-9
        several += (np.diff(np.sign(np.diff(on_grid))) < 0).any()
    assert several


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_units_change_nothing(unit):
    fit = random_effects(Y * unit, V * unit**2)
    assert (fit.mean.se / unit, fit.tau2 / unit**2) == close((0.078668161, 0.007910206))


def test_equal_sites_that_differ_give_the_sample_covariance_of_their_effects():
    # The sampling errors correlate negatively, and the true effects positively.
    y = np.random.default_rng(1).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 12)
    V = np.tile([[0.04, -0.02], [-0.02, 0.04]], (12, 1, 1))
    means, covariance = pool_comparisons(y, V, [random_effects(x, V[:, 0, 0]) for x in y.T])
    assert means == close(y.mean(axis=0))
    assert covariance == close(np.cov(y.T) / 12)
