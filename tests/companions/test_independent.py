"""Hard cases against other routes to the same number, within the reference file's tolerances."""

import math

import numpy as np
import pytest
from criteria import compare_anovas, estimate, students_t
from scipy import integrate, special, stats

from replicheck.stats.companions import bayes
from replicheck.stats.companions.hybrid import hybrid
from replicheck.stats.numerics.noncentral import log_cdf


def study(n1, n2, d, df=None):
    return students_t(n1, n2, d, 0, 1, 1, df)


def log_bf(expected):
    return pytest.approx(expected, abs=1e-4, rel=1e-6)


@pytest.mark.parametrize("t", [-1e5, -50, -1, 0, 0.3, 4, 50, 1e5])
@pytest.mark.parametrize("noncentrality", [-40, -2, 0, 1.5, 9, 60])
def test_noncentral_t_with_two_degrees_of_freedom(t, noncentrality):
    # With df = 2, W² is exponential and the mean of Φ(tW - λ) has this closed form.
    r = t / math.sqrt(t**2 + 2)
    rest = r * math.exp(-(noncentrality**2) / (t**2 + 2)) * special.ndtr(r * noncentrality)
    expected = special.ndtr(-noncentrality) + rest
    assert math.exp(log_cdf(t, 2, noncentrality)) == pytest.approx(expected, abs=1e-10)


def test_the_interval_of_a_huge_study_is_the_normal_one():
    # The two differ by terms of order d / N.
    huge = study(1e9, 1e9, 50)
    ends, normal = huge.size_interval(0.05), stats.norm.interval(0.95, 50, huge.size_variance**0.5)
    assert (ends.low, ends.high) == pytest.approx(normal, abs=1e-6)


def test_given_degrees_of_freedom_are_used():
    pooled = study(12.5, 9.25, 0.8, df=7)
    assert pooled.p == pytest.approx(2 * stats.t.sf(pooled.t, 7))
    ends = pooled.size_interval(0.05)
    tails = stats.nct.cdf(pooled.t, 7, np.array([ends.low, ends.high]) / pooled.size_se)
    assert tails == pytest.approx([0.975, 0.025])


@pytest.mark.parametrize(
    "groups", [(2, 2, 0), (2, 2, 50), (2, 1e9, -3), (5000, 5000, 50), (1e9, 1e9, 1e-4)]
)
def test_the_default_bayes_factor_matches_rouders_integral(groups):
    # Rouder et al. (2009) integrate over the prior's variance g, with no noncentral t.
    s = study(*groups)

    def log_f(log_g):
        spread = 1 + s.size_se**-2 * np.exp(log_g) / 2
        fit = np.log1p(s.t**2 / s.df) - np.log1p(s.t**2 / (s.df * spread))
        return ((s.df + 1) * fit - np.log(2 * np.pi * spread) - log_g - np.exp(-log_g)) / 2

    step = 0.02
    expected = special.logsumexp(log_f(np.arange(-10, 60, step))) + math.log(step)
    assert bayes.jzs(s) == log_bf(expected)


@pytest.mark.parametrize("groups", [(2, 2, 50), (30, 40, 0.1), (5000, 5000, -2)])
def test_the_two_one_sided_bayes_factors_average_to_the_default(groups):
    new = study(*groups)
    sides = [
        bayes.one_sided(study(20, 20, sign), new).log_bf_jzs_replication_one_sided
        for sign in (1, -1)
    ]
    assert np.logaddexp(*sides) - math.log(2) == log_bf(bayes.jzs(new))


@pytest.mark.parametrize("d", [-0.4, 0, 1.5])
def test_a_huge_original_makes_the_replication_bayes_factor_a_likelihood_ratio(d):
    new = study(8, 11, d)
    at_original = stats.nct.logpdf(new.t, new.df, 0.7 / new.size_se)
    expected = at_original - stats.t.logpdf(new.t, new.df)
    assert bayes.replication(study(1e9, 1e9, 0.7), new).log_bf_replication == log_bf(expected)


@pytest.mark.parametrize(("groups", "n", "spread"), [(2, 2, 4), (5, 9, 1), (64, 3, 2)])
def test_the_anova_bayes_factor_matches_the_noncentral_f(groups, n, spread):
    # Adaptive quadrature of SciPy's noncentral F density over f².
    def one_way(size, scale):
        return [size] * groups, np.linspace(0, scale, groups), 1, groups * (size - 1)

    values = compare_anovas(one_way(n, spread), one_way(2 * n, spread / 2))

    def ratio(role, size, f2):
        f, df = values[f"{role}_F"], values[f"{role}_df"]
        return stats.ncf.pdf(f, *df, f2 * size * groups) / stats.f.pdf(f, *df)

    def integral(f):
        return integrate.quad(f, 0, 200, points=[0.1, 1, 10], epsrel=1e-7)[0]

    both = integral(lambda f2: ratio("original", n, f2) * ratio("replication", 2 * n, f2))
    expected = math.log(both / integral(lambda f2: ratio("original", n, f2)))
    assert values["log_bf_replication"] == log_bf(expected)


def test_a_barely_significant_original_sends_the_hybrid_limit_far_away():
    # Far below the threshold the normal tail is exponential, so A = exp(gap * δ) and B = 0.
    gap = 1e-9
    low, _ = hybrid(estimate(stats.norm.isf(0.025) + gap, 1), estimate(1, 1), False).hybrid_ci95
    assert low == pytest.approx(math.log(math.sqrt(0.05)) / gap, rel=1e-5)
