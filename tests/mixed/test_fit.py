"""The fit against dense algebra and closed forms, and the random effects that a design gets."""

import numpy as np
import pytest
from mixed_errors import designs
from mixed_studies import in_clusters, with_stimuli
from scipy import stats

from replicheck import progress
from replicheck.stats.mixed import equations
from replicheck.stats.mixed.equations import Equations, RandomEffects, Unit
from replicheck.stats.mixed.structure import random_terms

PAIR = np.array([[1.0, -1]])


@pytest.mark.parametrize("dense_from", [0, 2])
def test_the_eliminated_equations_are_those_of_dense_algebra(monkeypatch, dense_from):
    monkeypatch.setattr(equations, "_DENSE", dense_from)
    rng = np.random.default_rng(1)
    units = [
        Unit(rng.permutation(90) % levels, rng.normal(size=(90, len(own))), np.array(own))
        for levels, own in ((5, [0, 1]), (12, [0, 1, 1]), (4, [0]))
    ]
    effects, weights, variances = RandomEffects(units), rng.random(90), rng.random(5)
    solver = Equations(effects, effects.products(weights), variances)
    Z, g = effects.Z.toarray(), variances[effects.variance_of]
    matrix = Z.T * weights @ Z + np.diag(1 / g)
    inverse = np.linalg.inv(matrix)
    assert solver.solve(np.eye(len(g))) == pytest.approx(inverse)
    assert solver.inverse_diagonal() == pytest.approx(np.diag(inverse))
    assert solver.leverages() == pytest.approx(np.diag(Z @ inverse @ Z.T))
    assert solver.log_determinant == pytest.approx(np.linalg.slogdet(matrix * g)[1])


@pytest.mark.parametrize(("unit", "level"), [(1, 0), (1e-9, 0), (1, 1e8)])
def test_equal_clusters_give_the_t_test_of_their_means(unit, level):
    rows = in_clusters(np.random.default_rng(2), np.array([0.5, 0]), np.full(12, 20), 0.3)
    means = rows.outcome.reshape(12, 20).mean(axis=1)
    rows.outcome[:] = rows.outcome * unit + level
    fit, weights = rows.fit(PAIR), PAIR[0]
    t = weights @ fit.values / np.sqrt(weights @ fit.covariance @ weights)
    assert t == pytest.approx(stats.ttest_ind(means[::2], means[1::2]).statistic, rel=1e-4)
    assert fit.df(weights) == pytest.approx(10, rel=1e-3)


def test_a_variance_of_zero_leaves_the_plain_t_test():
    rows = in_clusters(np.random.default_rng(3), np.zeros(2), np.full(10, 8), 0)
    rows.outcome[:] -= rows.outcome.reshape(10, 8).mean(axis=1).repeat(8)
    fit = rows.fit(PAIR)
    assert fit.variances == [0]
    assert fit.df(PAIR[0]) == pytest.approx(78)


@pytest.mark.parametrize("is_binary", [False, True])
def test_a_fit_tells_of_its_steps_and_can_be_stopped(is_binary):
    rows = with_stimuli(np.random.default_rng(4), np.zeros(2), 12, 6, True, is_binary=is_binary)

    def stop(state):
        if state.stage == "Fitting the mixed model, step 3":
            raise progress.Cancelled

    with pytest.raises(progress.Cancelled), progress.watched(stop):
        rows.fit(PAIR)


def test_a_search_that_stalls_is_taken_up_again():
    # In this study L-BFGS-B first stops with the last slope's variance just above zero.
    (_, chain, draw), rng = list(designs())[2], np.random.default_rng([1, 2])
    for _ in range(1847):
        rows = draw(rng)
    assert rows.fit(chain).variances[3] == 0


def roles(cells_of_levels, comparisons, repeats=2):
    level = np.repeat(np.arange(len(cells_of_levels)), len(cells_of_levels[0]) * repeats)
    terms = random_terms(level, np.repeat(cells_of_levels, repeats), np.array(comparisons, float))
    return [(term.role, term.codes.shape[1]) for term in terms]


def test_slopes_are_given_where_conditions_vary_within_a_unit():
    intercept, slope = ("intercept", 1), ("comparison", 1)
    assert roles([[0], [1]], PAIR) == [intercept]
    assert roles([[0, 1]] * 2, PAIR) == [intercept, slope]
    assert roles([[0, 1, 2, 3]] * 2, [[1, -1, -1, 1]]) == [intercept, slope, ("others", 2)]
    assert roles([[0, 1], [2, 3]], [[1, -1, -1, 1]]) == [intercept, slope]
    assert roles([[0, 1], [2, 3]], [[1, 1, -1, -1]]) == [intercept, ("others", 1)]
    chain = [[1, -1, 0], [0, 1, -1]]
    assert roles([[0, 1, 2]] * 2, chain) == [intercept, slope, slope, ("sum", 1)]


def test_what_is_the_residual_gets_no_variance_of_its_own():
    assert roles([[0], [1]], PAIR, repeats=1) == []
    assert roles([[0, 1]] * 2, PAIR, repeats=1) == [("intercept", 1)]
