"""One comparison is exact. It is checked against SciPy's distributions, and against simulation."""

from math import atanh, sqrt

import numpy as np
import pytest
from scipy import integrate, stats

import replicheck
from replicheck.stats.model import Design, Population, Study
from replicheck.stats.numerics.quadrature import chance_above
from replicheck.stats.predictive import check as predictive
from replicheck.stats.predictive.draws import Draws
from replicheck.stats.predictive.simulation import Claim, Simulation
from support import groups

# The quadrature is good to about 1e-8 of a value.
CLOSE = {"rel": 1e-7, "abs": 0}


def one_constraint_tail(f_bar, effect, v_original, v_new, df_original, df_new):
    """P(F̄ ≥ f_bar) for a contrast of `effect` SDs: a noncentral t, averaged over σ."""
    spread, sd = sqrt(v_original + v_new), stats.chi(df_original, scale=df_original**-0.5)

    def given(w):
        return sd.pdf(w) * stats.nct.sf(sqrt(f_bar * v_new) / spread, df_new, -effect * w / spread)

    return integrate.quad(given, 0, sd.isf(1e-14), epsabs=0, epsrel=1e-9)[0]


@pytest.mark.parametrize(
    ("before", "after"), [((20, 20), (100, 104)), ((2, 3), (2, 2)), ((1, 40), (10**6, 1))]
)
def test_one_constraint_is_a_noncentral_t(before, after):
    def study(sizes, mean, sd):
        # One participant has no SD.
        a, b = ((n, m, sd if n > 1 else None) for n, m in zip(sizes, (mean, 0), strict=True))
        return groups(a=a, b=b)

    original, new = study(before, 0.5, 1), study(after, -0.3, 2)
    found = replicheck.prior_predictive_check(original, new, "a > b")
    v_original, v_new = (sum(1 / n for n in sizes) for sizes in (before, after))

    def tail(f_bar):
        return one_constraint_tail(f_bar, 0.5, v_original, v_new, sum(before) - 2, sum(after) - 2)

    assert found.p_value_se == found.power_se == found.alpha0_se == found.critical_value_se == 0
    assert found.f_bar == pytest.approx(0.15**2 / v_new, rel=1e-12)
    assert found.p_value == pytest.approx(tail(found.f_bar), **CLOSE)
    alpha0 = stats.t.cdf(-0.5 / sqrt(v_original + v_new), sum(before) - 2)
    assert found.alpha0 == pytest.approx(alpha0, **CLOSE)
    assert tail(found.critical_value) == pytest.approx(0.05, **CLOSE)
    power = stats.t.sf(sqrt(found.critical_value), sum(after) - 2)
    assert found.power == pytest.approx(power, **CLOSE)


@pytest.mark.parametrize(
    ("r", "n", "bound"), [(0.41, 85, 0.2), (0.3, 12.5, 0.0), (0.9, 30, 0.85), (0.8, 500, 0.0)]
)
def test_a_correlation_is_normal_on_fishers_z(r, n, bound):
    found = replicheck.prior_predictive_check(
        {"correlation": {"r": r, "n": n}},
        {"correlation": {"r": bound - 0.1, "n": 103}},
        f"r > {bound}",
    )
    predicted = stats.norm(atanh(r), sqrt(1 / (n - 3) + 1 / 100))
    assert found.f_bar == pytest.approx(100 * (atanh(bound) - atanh(bound - 0.1)) ** 2)
    assert found.p_value == pytest.approx(predicted.cdf(atanh(bound - 0.1)), **CLOSE)
    assert found.alpha0 == pytest.approx(predicted.cdf(atanh(bound)), **CLOSE)
    rejects_below = min(predicted.ppf(0.05), atanh(bound))
    assert found.power == pytest.approx(stats.norm.cdf(10 * rejects_below), **CLOSE)


def test_a_p_beyond_all_reach_is_a_bound():
    found = replicheck.prior_predictive_check(
        {"correlation": {"r": 0.9, "n": 5000}}, {"correlation": {"r": -0.1, "n": 5000}}, "r > 0"
    )
    assert (found.p_value, found.p_value_is_bound) == (1e-100, True)


@pytest.mark.parametrize(
    ("shift", "t", "df"), [(2, 3, 7), (40, 45, 3), (300, 290, 50), (-4, 9, 30)]
)
def test_the_quadrature_holds_where_the_limit_is_steep(shift, t, df):
    found = chance_above(np.array([-shift]), np.array([t]), np.inf, df, depth=250)
    # Given Z, the chance is that of a chi-square.
    expected = integrate.quad(
        lambda z: stats.norm.pdf(z) * stats.chi2.cdf(df * ((z + shift) / t) ** 2, df),
        *(max(-shift, -12), 16),
        epsabs=0,
        epsrel=1e-10,
    )[0]
    assert found[0] == pytest.approx(expected, **CLOSE)


def both_routes(h_rf, original, design):
    rows = replicheck.parse_hypothesis(h_rf, list("abc")[: len(original.centre)]).rows
    exact, drawn = Claim(rows, original, 1), Claim(rows, original, 1)
    drawn.limits = None
    return Simulation(exact, design), Simulation(drawn, design)


def assert_agree(exact, drawn):
    assert exact.size == 0
    assert isinstance(drawn, Draws)
    for threshold in (1e-9, 0.7, 4):
        p = predictive.p_value(drawn, threshold, None, 2**16)
        assert abs(exact.chance_above(threshold) - p.value) <= 4 * p.se


@pytest.mark.parametrize(
    "h_rf",
    [
        "a + b > 2 * c + 0.3",
        "a = b",
        "0.1 < a - b < 0.9 & a > b",
        "d(a, b) > 0.4",
        "d(b, a) = -0.5",
        "0 < d(a, c) < 3",
        "d(a, c) > 2.5",
    ],
)
def test_every_shape_agrees_with_simulation(h_rf):
    original = Study.of_groups([6, 9, 4], [3, 2.4, 0], [1, 1.3, 0.8])
    exact, drawn = both_routes(h_rf, original, Design.of_groups([5, 3, 12]))
    population = Population(np.array([2.4, 2, 0]), 0.9)
    assert_agree(exact.predicted(extra_variance=0.1), drawn.predicted(extra_variance=0.1))
    assert_agree(exact.from_population(population), drawn.from_population(population))


@pytest.mark.parametrize("h_rf", ["a > b", "d(a, b) > 0.6", "a - b = 1.5"])
def test_two_groups_with_their_own_variances_agree_with_simulation(h_rf):
    original = Study.of_groups([8, 30], [1.2, 0], [2.5, 0.7])
    routes = both_routes(h_rf, original, Design.of_groups([40, 12]))
    assert_agree(*(route.predicted_with_own_variances() for route in routes))


@pytest.mark.parametrize("h_rf", ["a > b", "d(a, b) > 0.2", "a + c > 2 * b"])
def test_the_seed_has_no_part(h_rf):
    spec = {
        "original": groups(a=(30, 0.8, 1), b=(30, 0, 1.2), c=(30, 0.4, 1)),
        "new": groups(a=(50, -0.3, 1), b=(50, 0.1, 1), c=(50, 0, 1)),
        "h_rf": h_rf,
    }
    first, second = (replicheck.run(spec | {"seed": seed}).to_dict() for seed in (1, 2))
    assert first["hypotheses"] == second["hypotheses"]
    assert first["hypotheses"][0]["draws"] == 0


def test_the_search_finds_the_very_smallest_n():
    original, claim = {"correlation": {"r": 0.3, "n": 4000}}, "r > 0.05"
    found = replicheck.sample_size(original, claim, target_power=0.9)
    # Any violation rejects, so power is Φ(atanh(.05)·√(n − 3)).
    assert found.n == {"r": int((stats.norm.ppf(0.9) / atanh(0.05)) ** 2 + 3) + 1}


def test_the_heterogeneity_that_ends_a_rejection_solves_its_equation():
    studies = {"original": 0.5, "new": -0.1}
    spec = {key: {"correlation": {"r": r, "n": 103}} for key, r in studies.items()}
    [found] = replicheck.run(spec | {"h_rf": "r > 0"}).to_dict()["hypotheses"]
    variance = ((atanh(0.5) + atanh(0.1)) / stats.norm.isf(0.05)) ** 2
    tau = sqrt((variance - 0.02) / 2)
    # The search resolves τ to a ten-thousandth.
    assert found["sensitivity"]["heterogeneity"]["tau"] == pytest.approx(tau, rel=1e-4)
