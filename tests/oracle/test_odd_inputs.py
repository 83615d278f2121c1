"""Valid input at the edges gives finite numbers that the independent route confirms."""

import json

import pytest

from support import groups

BILLION = 10**9
BEFORE = groups(a=(20, 1.1, 1), b=(20, 0.6, 1), c=(20, 0, 1))
AFTER = groups(a=(30, 0.1, 1), b=(30, 0.4, 1), c=(30, 0.2, 1))

CHANGES = {
    "n of 1": {
        "original": groups(a=(1, 1.1, 0), b=(2, 0.6, 1), c=(1, 0, 0)),
        "new": groups(a=(1, 0.1, 0), b=(1, 0.4, 0), c=(2, 0.2, 1)),
    },
    "n of 1 beside a billion": {"new": groups(a=(BILLION, 0.1, 1), b=(1, 3, 0), c=(BILLION, 1, 1))},
    "a tiny SD in a d": {
        "new": groups(a=(30, 0.1, 1e-9), b=(30, 0.4, 1), c=(30, 0.2, 1)),
        "h_rf": "d(a, b) > 0.2",
    },
    "ties in the original": {
        "original": groups(a=(20, 1, 1), b=(20, 1, 1), c=(20, 0, 1)),
        "h_rf": "same order",
    },
    "same means": {"h_rf": "same means"},
    "alpha of .001": {"alpha": 0.001},
    "alpha of .5": {"alpha": 0.5},
    "a huge effect": {"original": groups(a=(20, 2e4, 1), b=(20, 1e4, 1), c=(20, 0, 1))},
    "d equalities": {"h_rf": "d(a, b) = 0.5 & d(b, c) = 0.5"},
    "an infinite critical value": {"h_rf": "d(a, b) > 0.49 & d(b, c) > 0.59 & d(a, c) < 1.11"},
    "an equality as two inequalities": {
        "original": groups(a=(20, 1, 1), b=(20, 1, 1), c=(20, 0, 1)),
        "h_rf": "a >= b & b >= a & a > c",
    },
    "reversed about the boundary": {"h_rf": "(a, b) > 0.2", "h_a": "reversed"},
    "a plan for a billion": {"new": None, "plan": {"n": BILLION, "max_n": 6}},
}


@pytest.mark.parametrize("name", CHANGES)
def test_odd_input(name, analyse, disagreements):
    result = analyse({"original": BEFORE, "new": AFTER, "h_rf": "a > b > c"} | CHANGES[name])
    assert disagreements(json.loads(json.dumps(result, allow_nan=False)), 2**14) == []
