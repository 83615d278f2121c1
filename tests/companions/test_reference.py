"""Expected values and tolerances come from reference/companions.json, which names each source."""

import csv
import math

import numpy as np
import pytest
from criteria import compare, compare_anovas, estimate, students_t

from support import SHARED_DATA, needs_shared_data, reference

REFERENCE = reference("companions")
NOT_DISPLAYED = ("bonett", "merged", "nominal", "killeen", "from_p")


def cases(family):
    return pytest.mark.parametrize("case", REFERENCE["cases"][family], ids=lambda case: case["id"])


def assert_matches(values, case, family):
    for key, expected in case["expected"].items():
        if any(variant in key for variant in NOT_DISPLAYED):
            assert key not in values
        elif expected is None or isinstance(expected, bool):
            assert values[key] is expected, key
        else:
            limits = REFERENCE["keys"][family][key]
            np.testing.assert_allclose(
                values[key], expected, rtol=limits["rel_tol"], atol=limits["abs_tol"], err_msg=key
            )


def two_groups(study):
    return students_t(*study["n"], *study["mean"], *study["sd"])


def fisher_z(r, n):
    return estimate(math.atanh(r), 1 / (n - 3))


def one_way(study):
    n, sd = np.array(study["n"]), np.array(study["sd"])
    df = n.sum() - len(n)
    return n, study["mean"], math.sqrt((n - 1) @ sd**2 / df), df


@cases("two_group")
def test_two_groups(case):
    given = case["inputs"]
    studies = two_groups(given["original"]), two_groups(given["replication"])
    result = compare(*studies, given["equivalence_margin"])
    assert_matches(result, case, "two_group")
    assert set(result) - {"undefined"} <= set(case["expected"])
    assert set(result["undefined"]) == (
        {"hybrid"} if case["expected"]["hybrid_p"] is None else set()
    )


@cases("correlation")
def test_correlations(case):
    given = case["inputs"]
    studies = fisher_z(**given["original"]), fisher_z(**given["replication"])
    result = compare(*studies, given["equivalence_margin"], kind="correlation")
    assert_matches(result, case, "correlation")


@cases("anova")
def test_anova(case):
    given = case["inputs"]
    result = compare_anovas(one_way(given["original"]), one_way(given["replication"]))
    assert_matches(result, case, "anova")
    assert set(result) - {"undefined"} == set(case["expected"])


@needs_shared_data
def test_the_replication_projects_match_replicationsuccess():
    # rprojects-expected.csv holds the output of the R package ReplicationSuccess.
    def rows(name):
        with (SHARED_DATA / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    pairs = list(zip(rows("rprojects.csv"), rows("rprojects-expected.csv"), strict=True))
    assert len(pairs) == 94
    for given, row in pairs:
        original = fisher_z(float(given["ro"]), float(given["no"]))
        new = fisher_z(float(given["rr"]), float(given["nr"]))
        expected = {
            "sceptical_p_golden_one_sided": float(row["sceptical_p_golden_one_sided"]),
            "prediction_interval": [float(row[f"prediction_{e}_z"]) for e in ("lower", "upper")],
            "replication_in_prediction_interval": row["replication_in_prediction_interval"] == "1",
            "q_p": float(row["q_p"]),
        }
        assert_matches(compare(original, new), {"expected": expected}, "correlation")
