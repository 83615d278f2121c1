"""The engine against long plain simulations, and against the first paper."""

from math import hypot

import numpy as np
import pytest

import replicheck
from support import groups, reference

CHECKS, PLANS = reference("checks")["cases"], reference("plans")["cases"]


def by_id(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["id"])


@by_id(CHECKS)
def test_a_reference_check(case, analyse):
    found = analyse(case["spec"])["hypotheses"][0]
    assert found["f_bar"] == pytest.approx(case["f_bar"], abs=1e-8)
    assert found["verdict"] == case["verdict"]
    for name in ("p_value", "alpha0", "critical_value", "power"):
        combined = hypot(case[name]["se"], found[f"{name}_se"])
        assert abs(found[name] - case[name]["value"]) <= 4 * combined, name
    # The default accuracies of docs/method.md.
    assert found["p_value_se"] <= (0.0003 if found["p_value"] <= 0.1 else 0.001)
    assert found["power_se"] <= 0.0015


@by_id(CHECKS)
def test_reference_matrices(case):
    spec = case["spec"]
    parsed = replicheck.parse_hypothesis(spec["h_rf"], list(spec["original"]["groups"]))
    kinds = [">" if kind == "raw" else "d" for kind in parsed.R_kind] + ["="] * len(parsed.S)
    found = zip(
        kinds, [*parsed.R.tolist(), *parsed.S.tolist()], [*parsed.r, *parsed.s], strict=True
    )
    expected = [(row["kind"], row["coefficients"], row["constant"]) for row in case["rows"]]
    assert sorted(found) == sorted(expected)


@by_id(PLANS)
def test_reference_power_by_group_size(case):
    spec = case["spec"]
    for n, expected in case["power_by_group_size"].items():
        found = replicheck.power(spec["original"], int(n), spec["h_rf"])
        # plans.json states no errors. The largest for power in checks.json, which was made in
        # the same way, is .0017.
        assert abs(found.power - expected) <= 4 * hypot(found.power_se, 0.0017), n


@by_id(PLANS)
def test_reference_sample_size(case):
    found = replicheck.sample_size(case["spec"]["original"], case["spec"]["h_rf"])
    if between := case["smallest_group_size_between"]:
        assert all(between[0] <= n <= between[1] for n in found.n.values())
        assert found.power >= 0.8
        return
    assert found.n is None
    # The reference's best size is near the flat top of the curve; its error is as above.
    best = max(case["power_by_group_size"].values())
    assert found.peak_power == pytest.approx(best, abs=4 * hypot(0.0015, 0.0017))
    if case["id"] == "power-rises-then-falls":
        assert 20 < found.peak_n["a"] < 50
        assert found.limit == "original"
        assert found.curve[-1]["power"] < 0.001


@pytest.mark.parametrize(
    ("name", "p", "power"),
    [
        # Zondervan-Zwijnenburg et al.; Monin is from the ANOVAreplication vignette.
        ("fischer", 0.003, 0.66),
        ("janiszewski-main", 1, None),
        ("janiszewski-interaction", 0.014, 0.87),
        ("monin-effect-size", 0.154, 0.77),
    ],
)
def test_published_values(cases, name, p, power):
    spec = cases[name]["spec"]
    found = replicheck.prior_predictive_check(spec["original"], spec["new"], spec["h_rf"])

    def allowed(value, rounding):
        # Three standard errors of the paper's 10,000 draws, and half of the last printed digit.
        return 3 * np.sqrt(value * (1 - value) / 10_000) + rounding

    assert abs(found.p_value - p) <= allowed(p, 0.0005 * (p < 1))
    assert power is None or abs(found.power - power) <= allowed(power, 0.005)


def test_the_vignettes_sample_size_has_its_power(cases):
    # ANOVAreplication's search stopped at 28 per group, for a power of .825 ± .025.
    spec = cases["monin-effect-size"]["spec"]
    found = replicheck.power(spec["original"], 28, spec["h_rf"])
    assert found.power == pytest.approx(0.825, abs=0.025)


def test_a_tie_lost_to_floating_point_is_still_a_tie():
    original = groups(a=(20, 0, 1), b=(20, 1, 1), c=(20, 0, 1), e=(20, 2, 1))
    for unit in (1e-9, 1, 1e6):
        means = dict(zip("abce", (0.1, 0.4, 0.4, 0.7), strict=True))
        new = groups(**{g: (30, mean * unit, unit) for g, mean in means.items()})
        found = replicheck.prior_predictive_check(original, new, "b - a < e - c")
        assert (found.f_bar, found.p_value) == (0, 1)
