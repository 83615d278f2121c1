"""Far tails against closed forms. Each must be within a tenth, and within four of its SEs."""

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq

import replicheck
from replicheck.stats.model import Design, Population, Study
from replicheck.stats.predictive import check as predictive
from replicheck.stats.predictive import tails
from replicheck.stats.predictive.simulation import Claim, Simulation
from support import groups


def simulation(h_rf, means, n, exact=True):
    names, ones = [f"g{j}" for j in range(len(means))], np.ones(len(means))
    rows = replicheck.parse_hypothesis(h_rf, names).rows
    claim = Claim(rows, Study.of_groups(n * ones, means, ones), seed=3)
    if not exact:
        claim.limits = None
    return Simulation(claim, Design.of_groups(n * ones))


def assert_finds(simulated, tail, p):
    observed = brentq(lambda f_bar: tail(f_bar) - p, 0, 1e6)
    centre = simulated.claim.original.centre
    alternative = simulated.from_population(Population(centre, 1))
    found = predictive.check(simulated.predicted(), alternative, observed, 0.05, 0.8)
    assert not found.p.is_bound
    assert 0 < found.p.se < 0.034 * found.p.value
    assert abs(found.p.value - p) <= min(0.1 * p, 4 * found.p.se)
    assert found.p.value <= found.rule.alpha0.value


def mixture_of_f(weights, df):
    """For equal means and equal studies, whose predicted variance is twice the new study's."""
    return lambda f_bar: sum(
        weight * stats.f.sf(f_bar / 2 / k, k, df) for k, weight in enumerate(weights, 1)
    )


@pytest.mark.parametrize("p", [1e-3, 1e-6, 1e-9])
@pytest.mark.parametrize(
    ("h_rf", "effect"), [("g0 > g1", 1.2), ("d(g0, g1) > 0.3", 0.5), ("g0 = g1", 0.1)]
)
def test_one_comparison_simulated_matches_its_exact_tail(h_rf, effect, p):
    exact, drawn = (simulation(h_rf, [effect, 0, 0], 15, route) for route in (True, False))
    assert_finds(drawn, exact.predicted().chance_above, p)


@pytest.mark.parametrize(
    ("h_rf", "size", "n", "weights"),
    [
        # The chances of 1, 2, ... active rows, as in test_exact.py.
        ("g0 > g1 > g2", 3, 3, [3 / 6, 2 / 6]),
        ("g0 > g1 > g2 > g3", 4, 40, [6 / 24, 11 / 24, 6 / 24]),
        ("g0 = g1 = g2 = g3", 4, 40, [0, 0, 1]),
        ([f"g{j} > g{j + 8}" for j in range(8)], 16, 40, stats.binom.pmf(range(1, 9), 8, 0.5)),
    ],
)
def test_equal_means_give_a_mixture_of_f_distributions(h_rf, size, n, weights):
    assert_finds(simulation(h_rf, np.zeros(size), n), mixture_of_f(weights, size * (n - 1)), 1e-9)


def test_walking_alone_finds_the_same(monkeypatch):
    monkeypatch.setattr(tails.Tail, "_by_importance", lambda *_: None)
    assert_finds(simulation("g0 > g1 > g2", np.zeros(3), 9), mixture_of_f([1 / 2, 1 / 3], 24), 1e-6)


def test_an_overwhelming_rejection_is_small_enough_for_any_project():
    original = groups(a=(200, 2, 1), b=(200, 1, 1), c=(200, 0, 1))
    new = groups(a=(200, 0, 1), b=(200, 1, 1), c=(200, 2, 1))
    found = replicheck.prior_predictive_check(original, new, "a > b > c")
    assert (found.p_value, found.p_value_is_bound) == (1e-10, True)


def test_bounds_that_can_contradict_each_other_leave_p_a_counted_bound():
    original = groups(a=(30, 2, 1), b=(30, 1, 1), c=(30, 0, 1))
    new = groups(a=(30, 0, 1), b=(30, 1, 1), c=(30, 2, 1))
    claim = "d(a, b) > 0.8 & d(b, c) > 0.8 & d(a, c) < 2.4"
    found = replicheck.prior_predictive_check(original, new, claim)
    assert found.p_value > 1e-5
