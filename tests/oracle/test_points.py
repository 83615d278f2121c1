"""The engine's points and chi-square draws, against SciPy's."""

import numpy as np
import pytest
from scipy import stats

from replicheck.stats.numerics.sobol import MOST, SCRAMBLINGS, Points, variance_ratios


def test_the_points_do_not_depend_on_the_order_in_which_they_are_asked_for():
    points = Points(48, seed=7)
    stream = np.random.default_rng([7, 48]).spawn(SCRAMBLINGS)[3]
    expected = stats.qmc.Sobol(48, rng=stream).random(MOST // SCRAMBLINGS)
    for start in (len(expected) - 512, 3 * 512, 0, 512, 3 * 512):
        [scores] = points.between(start * SCRAMBLINGS, (start + 512) * SCRAMBLINGS)
        # Each point is the middle of its cell of 2⁻³⁰.
        middles = expected[start : start + 512] + 2.0**-31
        assert np.abs(stats.norm.cdf(scores[:, 3].T) - middles).max() < 1e-12


@pytest.mark.parametrize("df", [1, 8, 25, 10**6])
def test_a_variance_ratio_has_its_normal_score(df):
    scores = np.linspace(-8, 8, 301)
    squares = df * variance_ratios(df, scores)
    lower, upper = stats.chi2.cdf(squares, df), stats.chi2.sf(squares, df)
    found = np.where(scores < 0, stats.norm.ppf(lower), stats.norm.isf(upper))
    # Half a cell is 0.0015.
    assert found == pytest.approx(scores, abs=0.002)
