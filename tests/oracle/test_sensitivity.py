"""Each answer to "would the verdict survive?" against a closed form or a direct simulation."""

from itertools import product
from math import atanh, hypot, sqrt

import numpy as np
import pytest
from scipy import stats

from replicheck.verify.numerics.distance import distances
from support import groups

DRAWS = 100_000
# τ and the fraction are found in steps of 1%, from p-values at the default accuracy.
P_SE = 0.0003


def direct_p(oracle, centre=None, extra_variance=0.0, own_variances=False, as_new=False):
    """p and its standard error, for group means with the predictive model varied."""
    rng, rows, original, new = oracle.rng, oracle.constraints, oracle.original, oracle.layout
    shape, dfs = (DRAWS, len(original.means)), original.layout.dfs
    before = np.diag(original.layout.covariance)
    if own_variances:
        variances = original.variances
        if as_new:
            variances = oracle.new.variances * (original.sd / oracle.new.sd) ** 2
            before, dfs = before * original.variances / variances, np.minimum(dfs, new.dfs)
        true = variances * dfs / rng.chisquare(dfs, shape)
    else:
        true = original.sd**2 * dfs.sum() / rng.chisquare(dfs.sum(), (DRAWS, 1))
    spread = before + np.diag(new.covariance) + extra_variance
    means = rng.normal(original.means if centre is None else centre, np.sqrt(true * spread), shape)
    variances = true * rng.chisquare(new.dfs, shape) / new.dfs
    missed = rows.bounds(variances, new.dfs) - means @ rows.weights.T
    squared = distances(rows.weights @ np.sqrt(new.covariance), missed, rows.is_equality)
    beyond = squared / np.average(variances, axis=1, weights=new.dfs) >= oracle.hypothesis.f_bar
    return beyond.mean(), stats.sem(beyond)


def sensitivity(result):
    return result["hypotheses"][0]["sensitivity"]


def test_janiszewskis_violation_can_just_be_rounded_to_a_tie(cases, analyse):
    result = analyse(cases["janiszewski-interaction"]["spec"])
    rounding, f_bar = sensitivity(result)["rounding"], result["hypotheses"][0]["f_bar"]
    # Four means, each off by up to .005, take the violation of .02 to 0 or to .04.
    assert rounding["f_bar_range"] == pytest.approx([0, 4 * f_bar])
    assert rounding["other_verdicts"] == ["confirmed"]
    assert rounding["p_range"][1] == 1


def test_a_violation_one_digit_larger_cannot(cases, analyse):
    spec = cases["janiszewski-interaction"]["spec"]
    new = spec["new"]["groups"] | {"hr": {"n": 30, "mean": 0.34, "sd": 0.44}}
    result = analyse(spec | {"new": {"groups": new}})
    rounding, f_bar = sensitivity(result)["rounding"], result["hypotheses"][0]["f_bar"]
    assert rounding["f_bar_range"] == pytest.approx([f_bar / 9, f_bar * 25 / 9])
    assert not rounding["changes_verdict"]


def test_rounding_against_every_corner(analyse, oracle_for):
    spec = {
        "original": groups(a=(30, 0.9, 1), b=(25, 0.4, 1), c=(35, 0.1, 1)),
        "new": groups(a=(60, 0.1, 1), b=(50, 0.4, 1), c=(70, 0.2, 1)),
        "h_rf": "a > (b, c)",
    }
    result = analyse(spec)
    rounding, oracle = sensitivity(result)["rounding"], oracle_for(result)
    corners, rows = np.array(list(product([-0.05, 0.05], repeat=3))), oracle.constraints
    normals = rows.weights @ np.sqrt(oracle.layout.covariance)
    f_bars = distances(normals, -(oracle.new.means + corners) @ rows.weights.T, rows.is_equality)
    # F̄ falls with a and rises with b and c, so both extremes are corners.
    assert rounding["f_bar_range"] == pytest.approx([f_bars.min(), f_bars.max()], rel=1e-6)
    ends = zip(rounding["p_range"], (1, -1), (f_bars.max(), f_bars.min()), strict=True)
    for stated, sign, f_bar in ends:
        result["hypotheses"][0]["f_bar"] = float(f_bar)
        moved = oracle.original.means + sign * np.array([0.05, -0.05, -0.05])
        p, se = direct_p(oracle_for(result), moved)
        assert abs(stated - p) <= 4 * hypot(se, P_SE)


NOISY_THIRD_GROUP = {
    "original": groups(a=(40, 1.0, 1), b=(40, 0, 1), c=(40, 0, 6)),
    "new": groups(a=(80, 0.1, 1), b=(80, 0, 1), c=(80, 0, 6)),
    "h_rf": "d(a, b) > 0.8",
}


@pytest.mark.parametrize("name", ["fischer", "monin-effect-size", "tiny-samples", "noisy"])
def test_unequal_variances(name, cases, analyse, oracle_for):
    result = analyse(NOISY_THIRD_GROUP if name == "noisy" else cases[name]["spec"])
    found, oracle = sensitivity(result)["unequal_variances"], oracle_for(result)
    p, se = direct_p(oracle, own_variances=True)
    if p < 0.05:
        p, se = max((p, se), direct_p(oracle, own_variances=True, as_new=True))
    assert abs(found["p_value"] - p) <= 4 * hypot(se, found["p_value_se"])
    assert found["changes_verdict"] == ((p < 0.05) != (oracle.hypothesis.p_value < 0.05))
    assert found["changes_verdict"] or name != "noisy"


ONE_GROUP = {"original": groups(a=(30, 0.6, 1)), "new": groups(a=(80, -0.1, 1)), "h_rf": "a > 0"}


@pytest.mark.parametrize("name", ["fischer", "janiszewski-interaction", "exact-means", "one"])
def test_heterogeneity_and_inflation_end_the_rejection_where_stated(
    name, cases, analyse, oracle_for
):
    result = analyse(ONE_GROUP if name == "one" else cases[name]["spec"])
    oracle, found = oracle_for(result), sensitivity(result)
    start = oracle.original.means
    end = np.array(list(oracle.hypothesis.h_a.means.values()))

    def with_tau(tau):
        return direct_p(oracle, extra_variance=(2 if name == "one" else 1) * tau**2)

    def pulled(fraction):
        return direct_p(oracle, start + fraction * (end - start))

    tau, fraction = found["heterogeneity"]["tau"], found["inflated_original"]["fraction"]
    for (before, se), (after, _) in (
        (with_tau(tau / 1.01), with_tau(tau)),
        (pulled(fraction - 0.01), pulled(fraction)),
    ):
        allowed = 4 * hypot(se, P_SE)
        assert before - allowed < 0.05 < after + allowed


def test_a_correlations_heterogeneity_and_inflation_in_closed_form(analyse):
    result = analyse(
        {
            "original": {"correlation": {"r": 0.41, "n": 85}},
            "new": {"correlation": {"r": 0.08, "n": 320}},
            "h_rf": "r > 0.2",
        }
    )
    gap, variance = atanh(0.41) - atanh(0.08), 1 / 82 + 1 / 317
    z = stats.norm.isf([0.05 - 4 * P_SE, 0.05 + 4 * P_SE])
    low, high = np.sqrt(((gap / z) ** 2 - variance) / 2)
    assert low <= sensitivity(result)["heterogeneity"]["tau"] <= high * 1.01
    low, high = (gap - z * sqrt(variance)) / atanh(0.41)
    assert low <= sensitivity(result)["inflated_original"]["fraction"] <= high + 0.01


def test_no_inflation_explains_a_strong_reversal(analyse, oracle_for):
    result = analyse(ONE_GROUP | {"new": groups(a=(80, -0.9, 1))})
    assert sensitivity(result)["inflated_original"]["fraction"] is None
    p, se = direct_p(oracle_for(result), np.zeros(1))
    assert p + 4 * se < 0.05


@pytest.mark.parametrize(
    ("h_rf", "n", "typed", "unrounded"),
    [
        # p is least with the original where it is, on the equality, and not at a corner.
        ("a = b", 200, ((0.5, 0.5), (0.7, 0.5)), ((0.5, 0.5), (0.749, 0.451))),
        # The hypothesis's constants are the original's means, so they are rounded too.
        ("same means", 260, ((0.5, 0.1), (0.8, 0.1)), ((0.549, 0.1), (0.751, 0.1))),
    ],
)
def test_rounding_finds_a_verdict_that_unrounded_means_give(h_rf, n, typed, unrounded, analyse):
    def result(*studies):
        original, new = (groups(a=(n, a, 1), b=(n, b, 1)) for a, b in studies)
        return analyse({"original": original, "new": new, "h_rf": h_rf})

    possible = result(*unrounded)["hypotheses"][0]["verdict"]
    assert possible in sensitivity(result(*typed))["rounding"]["other_verdicts"]


def test_heterogeneity_and_inflation_at_the_smallest_alpha(analyse):
    result = analyse(
        {
            "original": {"correlation": {"r": 0.3, "n": 203}},
            "new": {"correlation": {"r": -0.0971, "n": 203}},
            "h_rf": "r > 0.2",
            "alpha": 0.0001,
        }
    )
    gap = atanh(0.3) + atanh(0.0971)
    # The default accuracy of p exceeds this α, so p is only asked to be within half of it.
    z = stats.norm.isf([0.00005, 0.00015])
    low, high = np.sqrt(((gap / z) ** 2 - 0.01) / 2)
    assert low <= sensitivity(result)["heterogeneity"]["tau"] <= high * 1.01
    low, high = (gap - z * 0.1) / atanh(0.3)
    assert low <= sensitivity(result)["inflated_original"]["fraction"] <= high + 0.01
