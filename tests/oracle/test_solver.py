"""The engine's solver, and the independent route's, against CVXPY."""

from itertools import pairwise

import numpy as np
import pytest

import replicheck
from replicheck.stats.model import Study
from replicheck.stats.solvers.projection import Projection, f_bar
from replicheck.verify.numerics.distance import distances
from replicheck.verify.numerics.observed import convex_distance

# CVXPY's interior-point answers are good to about 1e-8; the other two solvers are exact.
BY_CVXPY = {"rel": 1e-6, "abs": 1e-12}
BY_SCIPY = {"rel": 1e-7, "abs": 1e-12}


def general(rng, names, equalities=0):
    """Rows that one point satisfies, with more of them than groups, so some are redundant."""
    point, texts = rng.integers(-2, 3, len(names)), []
    for i in range(equalities + rng.integers(1, 2 * len(names))):
        weights = rng.integers(-2, 3, len(names))
        weights[rng.integers(len(names))] = 1
        left = " ".join(f"{w:+}*{g}" for w, g in zip(weights, names, strict=True))
        value = weights @ point
        texts.append(f"{left} = {value}" if i < equalities else f"{left} > {value - i % 2}")
    return [*texts, texts[0]]


def layers(rng, names):
    cuts = np.sort(rng.choice(range(1, len(names)), rng.integers(1, len(names)), replace=False))
    return " > ".join(f"({', '.join(part)})" for part in np.split(rng.permutation(names), cuts))


def partial_order(rng, names):
    pairs = [np.sort(rng.choice(len(names), 2, replace=False)) for _ in range(len(names) + 2)]
    return [f"{names[i]} > {names[j]}" for i, j in pairs]


def chain(rng, names):
    return [f"{rng.integers(1, 4)}*({a} - {b}) > {rng.normal():.2f}" for a, b in pairwise(names)]


def tree(rng, names):
    """Rows that point either way, some of them equalities, in one tree or a few."""
    links = [(names[rng.integers(j)], names[j]) for j in range(1, len(names))]
    kept = [link for j, link in enumerate(links) if j < 2 or rng.uniform() < 0.9]
    return [f"{a} {rng.choice(list('<<>>='))} {b} + {rng.normal():.2f}" for a, b in kept]


def umbrella(rng, names):
    peak = len(names) // 2
    return [" < ".join(names[: peak + 1]), " > ".join(names[peak:])]


def chain_and_contrast(rng, names):
    return [" > ".join(names), f"g0 - g1 > {names[-2]} - {names[-1]}"]


def gaps_and_contrast(rng, names):
    """Pooled whole, the chain breaks the contrast."""
    gaps = [f"{a} > {b} + 0.2" for a, b in pairwise(names)]
    return [*gaps, f"g0 - g1 > {names[-2]} - {names[-1]} + 0.5"]


def grid(rng, names):
    across = [f"{a} > {b}" for j, (a, b) in enumerate(pairwise(names)) if j % 4 < 3]
    return across + [f"{a} > {b}" for a, b in zip(names, names[4:], strict=False)]


SHAPES = {
    "tree": tree,
    "umbrella": umbrella,
    "chain and a contrast": chain_and_contrast,
    "grid": grid,
    "general": general,
    "equalities": lambda rng, names: general(rng, names, int(rng.integers(1, len(names) + 2))),
    "layers": layers,
    "layers with a shortcut": lambda rng, names: [" > ".join(names), f"g0 > {names[-1]}"],
    "partial order": partial_order,
    "cycle": lambda rng, names: " > ".join([*names, names[0]]),
    "chain with constants": chain,
    "chain and a bound": lambda rng, names: [*chain(rng, names), f"g0 > {names[-1]} + 2"],
    "tree with constants": lambda rng, names: [f"g0 > {g} + {rng.normal():.2f}" for g in names[1:]],
}


def covariance_of(rng, kind, size):
    if kind == "correlated":
        return np.cov(rng.normal(size=(size, size + 3))) / 4
    return np.diag(1 / np.round(10 ** rng.uniform(0, 6 if kind == "very unequal" else 1, size)))


@pytest.mark.parametrize("kind", ["groups", "very unequal", "correlated"])
@pytest.mark.parametrize("shape", SHAPES)
def test_random_hypotheses(shape, kind):
    rng = np.random.default_rng(list((shape + kind).encode()))
    for size in (3, 4, 6, 9, 13):
        names = [f"g{j}" for j in range(size)]
        rows = replicheck.parse_hypothesis(SHAPES[shape](rng, names), names).rows
        covariance = covariance_of(rng, kind, size)
        means = rng.normal(size=(100, size))
        # Whole numbers tie, which is where active-set methods cycle.
        means[1::2] = means[1::2].round()
        missed, normals = rows.b - means @ rows.A.T, rows.A @ np.linalg.cholesky(covariance)
        together = Projection(rows, covariance).distances(-missed.T)
        assert together == pytest.approx(distances(normals, missed, rows.equality), **BY_SCIPY)
        for i in range(2 if size < 13 else 0):
            expected = pytest.approx(convex_distance(normals, missed[i], rows.equality), **BY_CVXPY)
            assert together[i] == expected
            assert f_bar(rows, Study.of_estimates(means[i], covariance)) == expected


@pytest.mark.parametrize("relation", [">", "="])
def test_d_bounds_that_contradict_each_other_give_infinity(relation):
    text = f"d(a, b) {relation} 0.5 & d(b, c) {relation} 0.5 & d(a, c) < 1"
    rows = replicheck.parse_hypothesis(text, "abc").rows
    rng, n = np.random.default_rng(1), np.array([5, 9, 14])
    normals, infinite = rows.A / np.sqrt(n), 0
    for _ in range(30):
        means, sds = rng.normal(size=3), rng.uniform(0.5, 2, 3)
        pair = [np.sqrt(np.average(sds**2, weights=(n - 1) * (row != 0))) for row in rows.A]
        missed = (rows.b * pair - rows.A @ means) / np.sqrt(np.average(sds**2, weights=n - 1))
        expected = convex_distance(normals, missed, rows.equality)
        assert np.isinf(expected) == (pair[0] + pair[1] > 2 * pair[2])
        assert f_bar(rows, Study.of_groups(n, means, sds)) == pytest.approx(expected, **BY_CVXPY)
        by_scipy = distances(normals, missed[None], rows.equality)[0]
        assert by_scipy == pytest.approx(expected, **BY_CVXPY)
        infinite += np.isinf(expected)
    assert 5 < infinite < 25


@pytest.mark.parametrize("slope", [1, 0, -2])
@pytest.mark.parametrize("shape", [tree, umbrella, chain_and_contrast, grid])
def test_large_orders_need_no_general_solver(shape, slope, monkeypatch):
    rng, names = np.random.default_rng(5), [f"g{j}" for j in range(64)]
    rows = replicheck.parse_hypothesis(shape(rng, names), names).rows
    covariance = covariance_of(rng, "groups", 64)
    missed = rows.b - (rng.normal(size=(60, 64)) - slope * np.arange(64) / 4) @ rows.A.T
    monkeypatch.delattr(Projection, "_meet_inequalities")
    expected = distances(rows.A @ np.sqrt(covariance), missed, rows.equality)
    assert Projection(rows, covariance).distances(-missed.T) == pytest.approx(expected, **BY_SCIPY)


@pytest.mark.parametrize("shape", [grid, gaps_and_contrast])
def test_bounds_that_do_not_add_up_around_loops(shape):
    rng, names = np.random.default_rng(6), [f"g{j}" for j in range(24)]
    rows = replicheck.parse_hypothesis(shape(rng, names), names).rows
    covariance = covariance_of(rng, "groups", 24)
    missed = rng.normal(0.5, 0.05, (60, len(rows.A))) - rng.normal(size=(60, 24)) @ rows.A.T
    expected = distances(rows.A @ np.sqrt(covariance), missed, rows.equality)
    assert Projection(rows, covariance).distances(-missed.T) == pytest.approx(expected, **BY_SCIPY)


def test_a_long_chain_solved_for_many_draws_keeps_its_digits():
    rng, names = np.random.default_rng(2), [f"g{j}" for j in range(64)]
    rows = replicheck.parse_hypothesis(" > ".join(names), names).rows
    covariance = covariance_of(rng, "groups", 64)
    missed = -(rng.normal(size=(16_384, 64)) - np.arange(64)) @ rows.A.T
    found = Projection(rows, covariance).distances(-missed.T)[-50:]
    expected = distances(rows.A @ np.sqrt(covariance), missed[-50:], rows.equality)
    assert found == pytest.approx(expected, **BY_SCIPY)
