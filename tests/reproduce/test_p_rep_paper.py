"""Published values are from Trafimow, MacDonald, Rice and Clason (2010)."""

from math import sqrt

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import ndtr, ndtri

from replicheck.reproduce.p_rep_accuracy import mean_p_same_if_positive
from replicheck.stats.p_rep import bias


def mean(function, delta):
    """The mean of a function of z ~ N(delta, 1), by quadrature."""

    def weighted(z):
        return function(z) * stats.norm.pdf(z, delta)

    breaks = [0, delta - 5, delta, delta + 5]
    return integrate.quad(weighted, -50, 50, points=breaks, epsabs=1e-11)[0]


@pytest.mark.parametrize(
    ("delta", "percentages"),
    [
        (0.0, [7.07, 7.05, 7.03]),
        (0.2, [7.66, 9.07, 10.66]),
        (0.5, [11.84, 34.50, 44.59]),
        (0.8, [26.98, 63.68, 89.05]),
    ],
)
def test_the_twelve_percentages_match(reproduction, delta, percentages):
    # The text to Figure 3. Its million draws give standard errors of up to 0.05 points.
    (row,) = (row for row in reproduction["p_rep"]["close"] if row["delta"] == delta)
    quoted = row["cells"][:3]
    assert [cell["n"] for cell in quoted] == [10, 30, 50]
    assert [100 * cell["published"] for cell in quoted] == pytest.approx(percentages)
    assert [100 * cell["ours"] for cell in quoted] == pytest.approx(percentages, abs=0.06)


@pytest.mark.parametrize(
    ("quantity", "printed", "margin"),
    [
        # The text to Figure 4: rounding, plus two standard errors of a million draws.
        ("true_p_pos", 0.9101, 0.00005),
        ("mean_p_pos", 0.7808, 0.0004),
        ("median_p_pos", 0.8282, 0.0005),
    ],
)
def test_the_example_with_an_effect_of_six_tenths(reproduction, quantity, printed, margin):
    found = reproduction["p_rep"]["worked"]["quoted"][quantity]
    assert found["published"] == printed
    assert found["ours"] == pytest.approx(printed, abs=margin)


def test_the_printed_formula_misses_the_papers_own_example(reproduction):
    found = reproduction["misprints"]["formula"]
    assert found["as_printed"]["ours"] == pytest.approx(stats.norm.cdf(0.6 / sqrt(20)))
    assert not found["as_printed"]["agrees"]
    assert found["corrected"]["agrees"]


def test_mean_p_same_is_too_high_for_small_effects_only(reproduction):
    # The paper's reading of its Figure 2.
    accuracy = reproduction["p_rep"]
    for curves in accuracy["curves"]:
        points = zip(accuracy["deltas"], curves["mean_p_same"], curves["true_p_same"], strict=True)
        for delta, estimate, true in points:
            assert (estimate > true) == (abs(delta) < curves["too_high_below"])


@pytest.mark.parametrize("delta", [-3, -0.4, 0, 0.1, 1.34, 6])
def test_bias_follows_from_the_definitions(delta):
    # The margins are the error of the quadrature and of the root.
    found = bias(delta)
    positive = mean(lambda z: z > 0, delta)
    assert found.true_p_pos == pytest.approx(positive, abs=1e-8)
    same = mean(lambda z: positive if z > 0 else 1 - positive, delta)
    assert found.true_p_same == pytest.approx(same, abs=1e-8)
    assert found.mean_p_pos == pytest.approx(mean(lambda z: ndtr(z / sqrt(2)), delta), abs=1e-8)
    mean_p_same = mean(lambda z: ndtr(abs(z) / sqrt(2)), delta)
    assert found.mean_p_same == pytest.approx(mean_p_same, abs=1e-8)
    assert stats.norm.cdf(sqrt(2) * ndtri(found.median_p_pos), delta) == pytest.approx(0.5)
    assert stats.foldnorm.cdf(sqrt(2) * ndtri(found.median_p_same), abs(delta)) == pytest.approx(
        0.5
    )


@pytest.mark.parametrize("delta", [-2 * sqrt(15), -4, -0.5, 0, 1, 2 * sqrt(15)])
def test_the_mean_after_a_positive_result_matches_stratified_draws(delta):
    # The ends are those of Figure 1. For a monotone function with a range of one half, the
    # midpoints of equal strata miss the mean by less than half of one over their number.
    strata = 50_000
    z = stats.truncnorm.ppf((np.arange(strata) + 0.5) / strata, -delta, np.inf, loc=delta)
    expected = ndtr(z / sqrt(2)).mean()
    assert mean_p_same_if_positive(delta) == pytest.approx(expected, abs=0.5 / strata)


def test_without_an_effect_the_sign_tells_nothing_about_the_mean():
    # By symmetry, and Sheppard's formula for two normals with correlation 1/√3.
    assert mean_p_same_if_positive(0) == pytest.approx(0.5 + np.arcsin(1 / sqrt(3)) / np.pi)
