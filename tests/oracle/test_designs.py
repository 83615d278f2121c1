"""`has_groups` says what no effect is, and a finite df only that a variance is estimated."""

from math import inf, sqrt

import numpy as np
import pytest
from scipy import stats

from replicheck.hypothesis.matrices import Rows
from replicheck.stats.model import Design, Population, Study
from replicheck.stats.predictive.alternative import equal_means
from replicheck.stats.predictive.simulation import Claim, Simulation

COVARIANCE = np.array([[0.1, 0.03], [0.03, 0.2]])
DESIGNS = {
    "estimates": Design.of_estimates(COVARIANCE),
    "estimates with df": Design.of_estimates(COVARIANCE, df=6),
    "known variance": Design.of_known_variance([10, 5]),
    "repeated measures": Design(COVARIANCE, 6, np.ones(2), has_groups=True),
    "groups": Design.of_groups([5, 3]),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_equal_means_give_an_f_distribution_with_the_designs_df(name):
    design = DESIGNS[name]
    original = Study(np.array([1.0, 0.4]), design, np.ones(2))
    rows = Rows(("a", "b"), np.eye(2), np.zeros(2), np.ones(2, bool), np.zeros(2, bool))
    simulation = Simulation(Claim(rows, original, seed=1), design)
    draws = simulation.from_population(Population(np.zeros(2), 1.0)).extend_to(2**15)
    expected = stats.chi2.sf(5, 2) if design.df == inf else stats.f.sf(5 / 2, 2, design.df)
    # Four standard errors of as many independent draws.
    assert draws.above(5).mean() == pytest.approx(expected, abs=4 * sqrt(expected / 2**15))
    assert equal_means(original).any() == (not name.startswith("estimates"))
