"""Degenerate and extreme studies give a finite answer or a reason."""

import json
import math

import numpy as np
import pytest

from replicheck.stats.companions.anova import replication_bayes_factor
from replicheck.stats.companions.criteria import compare
from replicheck.stats.companions.effects import Estimate, TwoGroups

GENERAL = {"vote", "interval", "difference", "equivalence", "pooled", "hybrid", "sceptical"}
EXACT = {"telescopes", "bf_replication", "bf_default", "bf_one_sided", "bf_updating"}
ORIGINAL = TwoGroups(40, 35, 5.6, 4.9, 1.1, 1.2)
NEW = TwoGroups(90, 100, 5.3, 5.0, 1.2, 1.1)
ONE_WAY = ([20, 20, 20], [4.1, 4.8, 5.5], 1.2, 57)


def assert_plain(result):
    json.dumps(result.values, allow_nan=False)
    for value in result.values.values():
        for item in value if isinstance(value, list) else [value]:
            assert type(item) in (float, bool, type(None))
    assert (None in result.values.values()) == bool(result.undefined)


def random_study(rng):
    n1, n2 = rng.choice([2, 2.5, 3, 20, 300, 5000, 1e6, 1e9], 2)
    null = TwoGroups(n1, n2, 0, 0, 1, 1)
    barely = null.t_critical / math.sqrt(null.m) * (1 + 10 ** rng.uniform(-14, -2))
    d = rng.choice([0, barely, barely / 2, rng.uniform(0, 2), 50]) * rng.choice([-1, 1])
    return TwoGroups(n1, n2, d, 0, 1, 1)


def test_only_the_documented_cases_are_undefined():
    rng = np.random.default_rng(1)
    for _ in range(120):
        original, new = random_study(rng), random_study(rng)
        for pair, kinds in [
            ((original, new), GENERAL | EXACT),
            ((original.estimate, new.estimate), GENERAL),
        ]:
            result = compare(*pair, 0.3)
            assert_plain(result)
            expected = {"hybrid"} if pair[0].p >= 0.05 else set()
            if original.d == 0:
                expected |= {"vote", "telescopes", "bf_one_sided"}
                expected |= {"sceptical"} if new.d == 0 else set()
            assert set(result.undefined) == expected & kinds, pair


def test_estimates_of_any_magnitude_give_plain_values():
    rng = np.random.default_rng(2)
    for _ in range(200):
        se = 10 ** rng.uniform(-149, 149, 2)
        z = rng.choice([0, 1e-200, 1.96, -3, 40, -1e11], 2)
        assert_plain(compare(*map(Estimate, z * se, se**2), 1.0))


@pytest.mark.parametrize(
    ("study", "reason"),
    [
        (TwoGroups(1, 20, 1, 0, math.nan, 1), "a group of fewer than two"),
        (TwoGroups(20, 20, 1, 0, 0, 0), "no variation"),
        (TwoGroups(20, 20, 1, 0, -1, 1), "negative"),
        (TwoGroups(20, 20, math.nan, 0, 1, 1), "missing"),
        (TwoGroups(20, 20, 1, 0, 1, 1, df=0), "degrees of freedom"),
        (TwoGroups(20, 20, 1e100, 0, 1e-100, 1e-100), "too large"),
        (TwoGroups(1e300, 1e300, 1, 0, 1, 1), "too many"),
    ],
)
def test_an_unusable_study_is_named_and_the_other_still_described(study, reason):
    for pair, role, kept in [
        ((study, NEW), "The original", "replication_d"),
        ((ORIGINAL, study), "The replication", "original_d"),
    ]:
        result = compare(*pair, 0.3)
        assert_plain(result)
        assert set(result.undefined) == GENERAL | EXACT
        assert all(why.startswith(role) and reason in why for why in result.undefined.values())
        assert result.values.keys() == compare(ORIGINAL, NEW).values.keys()
        assert result.values[kept] is not None


@pytest.mark.parametrize("variance", [0, -1, math.inf, math.nan, 1e308])
def test_an_unusable_estimate(variance):
    result = compare(Estimate(1, variance), Estimate(1, 1), 0.3)
    assert_plain(result)
    assert set(result.undefined) == GENERAL


@pytest.mark.parametrize(
    "study",
    [
        ([20, 20], [1, 2], 1, 38),
        ([1, 1, 1], [1, 2, 3], math.nan, 0),
        ([20, 20, 20], [1, 2, 3], 0, 57),
        ([20, 0, 20], [1, 2, 3], 1, 37),
        ([20], [1], 1, 19),
    ],
)
def test_an_unusable_anova(study):
    result = replication_bayes_factor(ONE_WAY, study)
    assert_plain(result)
    assert set(result.undefined) == {"bf_replication"}


@pytest.mark.parametrize("margin", [None, 0, -1, math.inf, math.nan])
def test_equivalence_needs_a_margin(margin):
    assert set(compare(ORIGINAL, NEW, margin).undefined) == {"equivalence"}


def test_identical_studies_do_not_differ():
    result = compare(ORIGINAL, ORIGINAL, 0.3)
    assert not result.undefined
    assert (result.values["difference"], result.values["difference_p"]) == (0, 1)


def test_one_constant_group_is_usable():
    assert not compare(TwoGroups(20, 20, 1, 0, 0, 1), NEW, 0.3).undefined


def test_mixed_kinds_are_compared_as_estimates():
    assert compare(ORIGINAL, NEW.estimate) == compare(ORIGINAL.estimate, NEW.estimate)


@pytest.mark.parametrize("unit", [1e-100, 1e-7, 1e100])
def test_units_do_not_matter(unit):
    def rescaled(s):
        return TwoGroups(s.n1, s.n2, s.mean1 * unit, s.mean2 * unit, s.sd1 * unit, s.sd2 * unit)

    # The root searches stop at 1e-10 of a standard error.
    scaled = compare(rescaled(ORIGINAL), rescaled(NEW), 0.3).values
    for key, value in compare(ORIGINAL, NEW, 0.3).values.items():
        assert scaled[key] == pytest.approx(value, rel=1e-9), key

    pair = [Estimate(0.6 * unit, 0.05 * unit**2), Estimate(0.3 * unit, 0.02 * unit**2)]
    scaled = compare(*pair, 0.3 * unit).values
    in_units = ("estimate", "ci95", "ci90", "_se", "difference")
    for key, value in compare(Estimate(0.6, 0.05), Estimate(0.3, 0.02), 0.3).values.items():
        power = 2 if "variance" in key else key.endswith(in_units) or key == "prediction_interval"
        np.testing.assert_allclose(np.divide(scaled[key], unit**power), value, 1e-9, err_msg=key)
