"""The engine's points and chi-square draws, against SciPy's."""

import numpy as np
import pytest
from scipy import stats

from replicheck.stats.numerics.sobol import MOST, SCRAMBLINGS, Points, variance_ratios


@pytest.mark.parametrize("start", [0, 512, 3 * 512, MOST // SCRAMBLINGS - 512])
def test_the_points_are_scipys_scrambled_sobol(start):
    [found] = Points(192, seed=7).between(start * SCRAMBLINGS, (start + 512) * SCRAMBLINGS)
    stream = np.random.default_rng([7, 192]).spawn(SCRAMBLINGS)[3]
    expected = stats.qmc.Sobol(192, rng=stream).random(MOST // SCRAMBLINGS)[start : start + 512]
    # Each point is the middle of its cell of 2⁻³⁰.
    assert np.abs(stats.norm.cdf(found[:, 3].T) - expected - 2.0**-31).max() < 1e-12


@pytest.mark.parametrize("df", [1, 8, 25, 10**6])
def test_a_variance_ratio_has_its_normal_score(df):
    scores = np.linspace(-8, 8, 301)
    squares = df * variance_ratios(df, scores)
    lower, upper = stats.chi2.cdf(squares, df), stats.chi2.sf(squares, df)
    found = np.where(scores < 0, stats.norm.ppf(lower), stats.norm.isf(upper))
    # Half a cell is 0.0015.
    assert found == pytest.approx(scores, abs=0.002)
