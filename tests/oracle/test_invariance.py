"""Units, and the order in which things are typed, change no result."""

from dataclasses import asdict

import calibration
import numpy as np
import pytest

import replicheck
from support import groups

KINDS = ["chain", "blocks", "d", "d range", "equalities", "contrasts", "estimates"]


def check(spec):
    found = replicheck.prior_predictive_check(spec["original"], spec["new"], spec["h_rf"])
    return {name: value for name, value in asdict(found).items() if isinstance(value, float)}


def the_same(result):
    # The points are the same, so only rounding differs. A change of points would be about 1e-3.
    return pytest.approx(result, rel=1e-6)


def backwards(study):
    key = "groups" if "groups" in study else "estimates"
    return study | {key: dict(reversed(study[key].items()))}


@pytest.mark.parametrize("kind", KINDS)
def test_the_order_of_groups_and_constraints(kind, tmp_path):
    spec = calibration.random_spec(np.random.default_rng(3), kind, tmp_path)
    names = list(spec["original"].get("groups") or spec["original"]["estimates"])
    constraints = [c.text for c in replicheck.parse_hypothesis(spec["h_rf"], names).constraints]
    reordered = spec | {"original": backwards(spec["original"]), "h_rf": constraints[::-1]}
    assert check(reordered) == the_same(check(spec))


def test_the_order_of_groups_that_tie_in_the_original():
    spec = {
        "original": groups(a=(20, 1, 1), b=(20, 0, 1), c=(20, 0, 1)),
        "new": groups(a=(30, 0, 1), b=(15, 0.2, 1), c=(50, 0.1, 2)),
        "h_rf": "d(a, b) > 0.2 & d(a, c) > 0.2",
    }
    assert check(spec | {"original": backwards(spec["original"])}) == the_same(check(spec))


@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (1e6, 0), (1.8, 32), (1, 1e6)])
@pytest.mark.parametrize("h_rf", ["a > b > c > e", "d(a, c) > 0.3 & b = c", "a - e > {gap}"])
def test_units(h_rf, unit, origin):
    def spec(unit, origin):
        def study(*rows):
            moved = [(n, origin + mean * unit, sd * unit) for n, mean, sd in rows]
            return groups(**dict(zip("abce", moved, strict=True)))

        return {
            "original": study((20, 0.9, 1.1), (25, 0.5, 0.9), (18, 0.3, 1), (30, 0, 1.2)),
            "new": study((40, 0.1, 1), (35, 0.4, 1.3), (50, 0.2, 0.8), (45, 0.3, 1)),
            "h_rf": h_rf.format(gap=0.4 * unit),
        }

    assert check(spec(unit, origin)) == the_same(check(spec(1, 0)))
