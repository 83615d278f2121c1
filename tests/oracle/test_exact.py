"""Simulated cases with a closed form. Each tolerance is four of the engine's errors."""

from math import hypot

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq

import replicheck
from replicheck.stats.model import Population, Sizing, Study
from replicheck.stats.planning.check_power import PowerCurve
from replicheck.stats.predictive.simulation import Claim
from support import groups


@pytest.mark.parametrize(
    ("h_rf", "weights"),
    [
        # The chance of 1, 2, ... active constraints: Stirling numbers over J! for a chain of
        # equal groups (Barlow et al., 1972), and binomial for independent constraints.
        ("a > b > c", [3 / 6, 2 / 6]),
        ("a > b > c > e", [6 / 24, 11 / 24, 6 / 24]),
        ("a > b & c > e", [2 / 4, 1 / 4]),
        ("a = b = c = e", [0, 0, 1]),
    ],
)
def test_equal_means_give_a_mixture_of_f_distributions(h_rf, weights):
    original = groups(**dict.fromkeys("abce", (12, 1.0, 2.0)))
    new = groups(a=(8, 0, 1), b=(8, 1, 1), c=(8, 0.5, 1), e=(8, 0.7, 1))
    found = replicheck.prior_predictive_check(original, new, h_rf)

    def tail(f_bar):
        return sum(w * stats.f.sf(f_bar / k, k, 28) for k, w in enumerate(weights, 1))

    # The original's uncertainty inflates every variance by the same factor.
    inflation = 1 + 8 / 12
    c = brentq(lambda f_bar: tail(f_bar / inflation) - 0.05, 0, 100)
    assert abs(found.p_value - tail(found.f_bar / inflation)) <= 4 * found.p_value_se
    assert abs(found.alpha0 - sum(weights)) <= 4 * found.alpha0_se
    assert abs(found.critical_value - c) <= 4 * found.critical_value_se
    assert abs(found.power - tail(c)) <= 4 * found.power_se


@pytest.mark.parametrize(
    ("h_rf", "ceiling"), [("a > b", 1 / 2), ("a > (b, c)", 2 / 3), ("a > b > c", 5 / 6)]
)
def test_power_stops_at_the_chance_of_a_violation(h_rf, ceiling):
    original = groups(a=(500, 2, 1), b=(500, 1, 1), c=(500, 0, 1))
    found = replicheck.power(original, 1000, h_rf)
    assert found.critical_value == 0
    assert abs(found.power - ceiling) <= 4 * found.power_se
    # A plan states no error for its ceiling, so it is held to the default accuracy of power.
    plan = replicheck.sample_size(original, h_rf, target_power=0.5)
    assert plan.ceiling == pytest.approx(ceiling, abs=4 * 0.0015)


def test_estimates_approach_anova_at_large_n():
    n, before, after = 10**5, {"a": 0.016, "b": 0.008, "c": 0}, {"a": 0, "b": 0.006, "c": 0.002}

    def as_groups(means):
        return groups(**{g: (n, mean, 1) for g, mean in means.items()})

    def as_estimates(means):
        return {
            "n": n,
            "estimates": {g: {"value": mean, "se": n**-0.5} for g, mean in means.items()},
            "estimate_correlations": {"a": {"b": 0, "c": 0}, "b": {"c": 0}},
        }

    first, second = (
        replicheck.prior_predictive_check(form(before), form(after), "a > b > c")
        for form in (as_groups, as_estimates)
    )
    assert first.f_bar == pytest.approx(second.f_bar, rel=1e-10)
    # The two differ by terms of order 1/n, far below the simulations' errors.
    for name in ("p_value", "alpha0", "critical_value", "power"):
        se = hypot(getattr(first, f"{name}_se"), getattr(second, f"{name}_se"))
        assert abs(getattr(first, name) - getattr(second, name)) <= 4 * se, name


@pytest.mark.parametrize("h_rf", ["a > b > c", "a > b + 0.1 & a > c + 0.1"])
def test_a_plans_reused_draws_give_the_power_of_fresh_ones(h_rf):
    original = Study.of_groups([20, 25, 30], [1, 0.5, 0], [1, 1, 1])
    claim = Claim(replicheck.parse_hypothesis(h_rf, list("abc")).rows, original, seed=1)
    population = Population(np.array([0.1 * ("+" in h_rf), 0, 0]), 1)
    sizing = Sizing(original, np.array([1, 2, 1]), 1000)
    curves = [PowerCurve(claim, population, sizing, 0.05, 0.8) for _ in range(2)]
    curves[0].precise(3)
    reused, fresh = (curve.precise(40).power.value for curve in curves)
    assert reused == fresh
