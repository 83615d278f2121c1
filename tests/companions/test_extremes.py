"""Degenerate and extreme studies give a finite answer or a reason."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from criteria import compare, compare_anovas, estimate, students_t
from scipy import stats

GENERAL = {"vote", "interval", "difference", "equivalence", "pooled", "hybrid", "sceptical"}
EXACT = {"telescopes", "bf_replication", "bf_default", "bf_one_sided", "bf_updating"}
ORIGINAL = students_t(40, 35, 5.6, 4.9, 1.1, 1.2)
NEW = students_t(90, 100, 5.3, 5.0, 1.2, 1.1)
ONE_WAY = ([20, 20, 20], [4.1, 4.8, 5.5], 1.2, 57)


def assert_plain(result):
    json.dumps(result, allow_nan=False)
    assert (None in result.values()) == bool(result["undefined"])


def random_study(rng):
    n1, n2 = rng.choice([2, 2.5, 3, 20, 300, 5000, 1e6, 1e9], 2)
    null = students_t(n1, n2, 0, 0, 1, 1)
    barely = stats.t.isf(0.025, null.df) * null.size_se * (1 + 10 ** rng.uniform(-14, -2))
    d = rng.choice([0, barely, barely / 2, rng.uniform(0, 2), 50]) * rng.choice([-1, 1])
    return students_t(n1, n2, d, 0, 1, 1)


def test_only_the_documented_cases_are_undefined():
    rng = np.random.default_rng(1)
    for _ in range(120):
        original, new = random_study(rng), random_study(rng)
        for pair, kinds in [
            ((original, new), GENERAL | EXACT),
            ([estimate(x.size, x.size_variance) for x in (original, new)], GENERAL),
        ]:
            result = compare(*pair, 0.3)
            assert_plain(result)
            expected = {"hybrid"} if pair[0].p >= 0.05 else set()
            if original.size == 0:
                expected |= {"vote", "telescopes", "bf_one_sided"}
                expected |= {"sceptical"} if new.size == 0 else set()
            assert set(result["undefined"]) == expected & kinds, pair


def test_estimates_of_any_magnitude_give_plain_values():
    rng = np.random.default_rng(2)
    for _ in range(200):
        se = 10 ** rng.uniform(-149, 149, 2)
        z = rng.choice([0, 1e-200, 1.96, -3, 40, -1e11], 2)
        assert_plain(compare(*map(estimate, z * se, se**2), 1.0))


@pytest.mark.parametrize(
    ("study", "reason"),
    [
        (students_t(20, 20, 1, 0, 0, 0), "no variation"),
        (students_t(20, 20, math.nan, 0, 1, 1), "missing"),
        (students_t(20, 20, 1e100, 0, 1e-100, 1e-100), "too large"),
        (students_t(1e300, 1e300, 1, 0, 1, 1), "too many"),
    ],
)
def test_an_unusable_study_is_named_and_the_other_still_described(study, reason):
    for pair, role, kept in [
        ((study, NEW), "The original", "replication_d"),
        ((ORIGINAL, study), "The replication", "original_d"),
    ]:
        result = compare(*pair, 0.3)
        assert_plain(result)
        assert set(result["undefined"]) == GENERAL | EXACT
        assert all(why.startswith(role) and reason in why for why in result["undefined"].values())
        assert result.keys() == compare(ORIGINAL, NEW).keys()
        assert result[kept] is not None


@pytest.mark.parametrize("variance", [0, math.inf, math.nan, 1e308])
def test_an_unusable_estimate(variance):
    result = compare(estimate(1, variance), estimate(1, 1), 0.3)
    assert_plain(result)
    assert set(result["undefined"]) == GENERAL


@pytest.mark.parametrize(
    "study",
    [
        ([1, 1, 1], [1, 2, 3], math.nan, 0),
        ([20, 20, 20], [1, 2, 3], 0, 57),
        ([20, 0, 20], [1, 2, 3], 1, 37),
        ([20], [1], 1, 19),
    ],
)
def test_an_unusable_anova(study):
    result = compare_anovas(ONE_WAY, study)
    assert_plain(result)
    assert set(result["undefined"]) == {"bf_replication"}


def test_equivalence_needs_a_margin():
    assert set(compare(ORIGINAL, NEW)["undefined"]) == {"equivalence"}


def test_identical_studies_do_not_differ():
    result = compare(ORIGINAL, ORIGINAL, 0.3)
    assert not result["undefined"]
    assert (result["difference"], result["difference_p"]) == (0, 1)


def test_one_constant_group_is_usable():
    assert not compare(students_t(20, 20, 1, 0, 0, 1), NEW, 0.3)["undefined"]


@pytest.mark.parametrize("unit", [1e-100, 1e-7, 1e100])
def test_units_do_not_matter(unit):
    def rescaled(s):
        return replace(s, estimate=s.estimate * unit, se=s.se * unit, unit=s.unit * unit)

    # The root searches stop at 1e-10 of a standard error.
    scaled = compare(rescaled(ORIGINAL), rescaled(NEW), 0.3)
    for key, value in compare(ORIGINAL, NEW, 0.3).items():
        assert scaled[key] == pytest.approx(value, rel=1e-9), key

    pair = [estimate(0.6 * unit, 0.05 * unit**2), estimate(0.3 * unit, 0.02 * unit**2)]
    scaled = compare(*pair, 0.3 * unit)
    in_units = ("estimate", "ci95", "ci90", "_se", "difference")
    for key, value in compare(estimate(0.6, 0.05), estimate(0.3, 0.02), 0.3).items():
        power = 2 if "variance" in key else key.endswith(in_units) or key == "prediction_interval"
        if key != "undefined":
            np.testing.assert_allclose(
                np.divide(scaled[key], unit**power), value, 1e-9, err_msg=key
            )
