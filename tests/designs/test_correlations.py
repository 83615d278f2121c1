"""Correlations that are compared between groups."""

from math import atanh, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import replicheck
from replicheck.errors import InputError
from support import SHARED_DATA, needs_shared_data

ORIGINAL = {"groups": {"a": {"r": 0.67, "n": 50}, "b": {"r": 0.32, "n": 50}}}


def run(new, **more):
    return replicheck.run({"original": ORIGINAL, "new": new, "h_rf": "a > b"} | more).to_dict()


def rows(n=90):
    rng = np.random.default_rng(1)
    x, group = rng.normal(size=n), rng.choice(["a", "b"], n)
    y = x * (group == "a") + rng.normal(size=n)
    return pd.DataFrame({"x": x, "y": y, "g": group})


def test_the_difference_has_fishers_z_test():
    table = rows()
    result = run({"data": {"file": table, "correlate": ["x", "y"], "group": "g"}})
    (r_a, n_a), (r_b, n_b) = ((part.x.corr(part.y), len(part)) for _, part in table.groupby("g"))
    assert [x["r"] for x in result["new"]["groups"].values()] == pytest.approx([r_a, r_b])
    q, se = atanh(r_a) - atanh(r_b), sqrt(1 / (n_a - 3) + 1 / (n_b - 3))
    (entry,) = result["hypotheses"][0]["companions"]
    assert entry["replication_estimate"] == pytest.approx(q)
    assert entry["replication_p"] == pytest.approx(2 * norm.sf(q / se))


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ({"data": {"file": rows(), "correlate": ["x", "y"]}}, "correlations of groups"),
        ({"data": {"file": rows(), "outcome": "y", "group": "g"}}, "correlations of groups"),
        ({"groups": {"a": {"r": 0.5, "n": 3}, "b": {"r": 0.1, "n": 9}}}, "4 people or more"),
        ({"groups": {"a": {"r": 0.5, "n": 9}, "b": {"events": 1, "n": 9}}}, "every group an r"),
        ({"correlation": {"r": 0.4, "n": 50}}, "correlation"),
    ],
)
def test_refusals(new, cause):
    with pytest.raises(InputError, match=cause):
        run(new)


@needs_shared_data
def test_many_labs_2():
    data = {"file": SHARED_DATA / "ml2_schwarz.csv", "correlate": ["variable1", "variable2"]}
    data |= {"group": "factor", "rename": {"SpecificFirst": "a", "GlobalFirst": "b"}}
    groups = run({"data": data})["new"]["groups"]
    # From the README of the files.
    assert [round(groups[name]["r"], 3) for name in "ab"] == [0.377, 0.436]
