"""Draws solved together take a fast route; one at a time they take the active-set route."""

import numpy as np
import pytest

from replicheck import parse_hypothesis
from replicheck.stats.solvers.layers import find_layers
from replicheck.stats.solvers.projection import Projection


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("a > b > c > d > e", 1),
        ("(a, b) > (c, d, e) > f & a > f", 1),
        ("a > b + 0.3 & 2b > 2c - 1 & c > (d, e) + 0.1", 1),
        ("a = b > c > d = e = f > g", 1),
        ("a = b + 0.5 & b > c > d > e", 1),
        ("a > b & c > (d, e) & f > g", 3),
        ("a = b & a > b & c > d > e > f", 1),
        ("a > b & c > b & c > d", None),
        ("a > b > c & d > c & d > e", None),
        ("(a, b) > (c, d) & a > c + 0.2", None),
        ("a > b > c > d & d > a", None),
    ],
)
def test_both_solvers_agree(text, orders):
    rng = np.random.default_rng(0)
    rows = parse_hypothesis(text, list("abcdefg")).rows
    covariance = np.diag(1 / rng.integers(2, 500, 7))
    found = find_layers(rows)
    assert (found and len(found)) == orders
    projection = Projection(rows, covariance)
    slack = rows.A @ rng.normal(0, 0.4, (7, 200)) - rows.b[:, None]
    singly = [projection.distances(slack[:, [i]])[0] for i in range(200)]
    assert projection.distances(slack) == pytest.approx(singly, rel=1e-8, abs=1e-9)
