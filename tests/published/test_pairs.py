"""What a pair of studies is compared as, which way each goes, and what is refused."""

from math import asinh, atanh, log, sqrt

import pandas as pd
import pytest
from scipy import stats

import replicheck
from support import groups

AB, BA = {"a": 30, "b": 30}, {"b": 30, "a": 30}
UP, DOWN = groups(a=(60, 4.5, 1.2), b=(60, 4, 1.2)), groups(a=(60, 4, 1.2), b=(60, 4.5, 1.2))
# The t of those groups, on 118 df.
T = stats.ttest_ind_from_stats(4.5, 1.2, 60, 4, 1.2, 60).statistic


def printed(test, **keys):
    return {"statistic": {"test": test, **keys}}


def between(test, **keys):
    return printed(test, design="between", **keys)


def estimate(name, **keys):
    return {"n": 200, "estimates": {name: keys}}


def r_of(t, df):
    return t / sqrt(t * t + df)


def run(original, new, claim="same order", **rest):
    return replicheck.run({"original": original, "new": new, "h_rf": claim, **rest})


def check(original, new, claim="same order"):
    return replicheck.prior_predictive_check(original, new, claim)


@pytest.mark.parametrize(
    ("original", "new", "claim", "effects"),
    [
        # A sign is the first named group minus the second.
        (
            printed("t(50) = 3", n=AB),
            printed("t(51) = -2", n=BA),
            "a > b",
            (r_of(3, 50), r_of(2, 51)),
        ),
        (printed("t(58) = -3", n=AB, higher="a"), UP, "a > b", (3 / sqrt(15), 0.5 / 1.2)),
        # Without them, it is the claim's first name minus the rest, unless `higher` says otherwise.
        (between("t(62) = -3"), DOWN, "a < b", (-3 / 4, -0.5 / 1.2)),
        (between("t(62) = -3", higher="a"), DOWN, "a > b", (3 / 4, -0.5 / 1.2)),
        (between("F(1, 62) = 9"), DOWN, "b > a", (3 / 4, 0.5 / 1.2)),
        ({"correlation": {"r": -0.3, "n": 80}}, DOWN, "a < b", (0.3, r_of(T, 118))),
        (printed("d = 0.6", n=60), DOWN, "d(b, a) > 0.2", (0.6, 0.5 / 1.2)),
        # Otherwise signs count as typed, and an unsigned result follows the original's.
        (printed("d = -0.6", n=64), printed("r = .2", n=99), "same order", (r_of(-2.4, 62), 0.2)),
        (
            printed("r = -.3", n=50),
            printed("η² = .04", n=99, df=1, unsigned="same"),
            "r < 0",
            (-0.3, -0.2),
        ),
        (
            printed("f = 0.75", n=50, df=1),
            printed("r(9) = -.2", unsigned="same"),
            "r > .1",
            (0.6, -0.2),
        ),
        (
            printed("r(48) = .3"),
            printed("z = 2, N = 100", direction="opposite"),
            "r > 0",
            (0.3, -0.2),
        ),
        (DOWN, between("F(1, 98) = 4", direction="same"), "b > a", (0.5 / 1.2, 0.4)),
        (UP, between("t(98) = 2", higher="b"), "a > b", (0.5 / 1.2, -0.4)),
        # A one-tailed p above .5 points the other way.
        (
            printed("r(48) = -.3"),
            printed("p = .96, one-tailed", n=52, unsigned="same"),
            "same order",
            (-0.3, r_of(stats.t.isf(0.04, 50), 50)),
        ),
        # One group, in its own SDs.
        (
            printed("t(24) = 3", design="paired"),
            printed("dz = 0.3", n=50),
            "effect > 0.2",
            (0.6, 0.3),
        ),
        (printed("t(24) = 3", design="paired"), groups(gain=(50, 12, 30)), "gain > 0", (0.6, 0.4)),
        (
            printed("t(24) = 3", design="one sample"),
            groups(iq=(25, 106, 15)),
            "iq > 100",
            (0.6, 0.4),
        ),
        (
            groups(iq=(25, 94, 15)),
            printed("t(24) = -3", design="one sample"),
            "iq < 100",
            (-0.4, -0.6),
        ),
        # Estimates keep their units, unless those differ.
        (
            printed("b = -.3, SE = .1", n=99),
            estimate("x", value=-0.2, se=0.1),
            "x < 0",
            (-0.3, -0.2),
        ),
        (
            printed("b = .3, SE = .1", n=99),
            printed("β = .2, SE = .05", n=52),
            "same order",
            (r_of(3, 97), r_of(4, 50)),
        ),
    ],
)
def test_a_pair_is_compared_by_these_effects(original, new, claim, effects):
    (found,) = run(original, new, claim).to_dict()["hypotheses"][0]["constraints"]
    assert (found["original"]["estimate"], found["new"]["estimate"]) == pytest.approx(effects)


@pytest.mark.parametrize(
    ("original", "new", "claim", "message"),
    [
        (UP, between("F(1, 98) = 4"), "a > b", "F = 4 has no sign"),
        (printed("F(1, 98) = 9"), printed("t(98) = 2"), "same order", "original's F = 9 has no"),
        (DOWN, between("t(98) = 2"), "a < b", "either group minus the other"),
        (printed("t(98) = 3", direction="same"), UP, "a > b", "how the new study stands"),
        (printed("t(58) = -3", n=AB), UP, "a > b", "does not satisfy"),
        (between("t(58) = -3", higher="b"), UP, "a > b", "does not satisfy"),
        ({"correlation": {"r": -0.3, "n": 80}}, UP, "a > b", "goes against 'a > b'"),
        (printed("F(1, 117) = 39", design="adjusted"), UP, "a > b", "adjusted for covariates"),
        (between("t(39) = 4.24, d = 0.30"), UP, "a > b", "too small for this test"),
        (printed("t(50) = 3"), UP, "same order", "does not say which comparison"),
        (printed("b = .3, SE = .1", n=99), UP, "same order", "does not say which comparison"),
        (printed("t(50) = 3"), groups(rating=(50, 4, 1)), "same order", "only one group"),
        (between("t(58) = 3", n=600), UP, "a > b", "too few for groups of this size"),
        (UP, {"correlation": {"r": 0.3, "n": 80}}, "a > b", "is one correlation"),
        (printed("t(50) = 3"), UP, "a > c", "new study has no group 'c'"),
        (printed("t(50) = 3"), UP, "a > b + 0.2", "only its direction"),
        (printed("t(50) = 3"), printed("t(50) = 3"), "effect > 0.1", "only its direction"),
        (UP, printed("t(98) = 2"), "d(a, b) > 0.2", "only the direction of one comparison"),
        (printed("t(23) = 3", design="paired"), UP, "a > b", "not on one scale"),
        (printed("d = 0.5", n=60), printed("dz = 0.5", n=60), "same order", "not on one scale"),
        (printed("d = 0.5", n=30, design="paired"), UP, "a > b", "SDs of the differences or"),
        (printed("t(20) = 3", n=30, design="paired"), UP, "a > b", "one fewer than"),
        (printed("χ²(2, N = 90) = 9"), UP, "a > b", "has no direction"),
        (printed("ηp² = .09", n=80), UP, "a > b", "only if its effect has one df"),
        (printed("z = 3, N = 80", n=90), UP, "a > b", "text says N = 80"),
        ({"correlation": "r(83) = .41"}, UP, "a > b", "statistic: r\\(83\\) = .41"),
        (estimate("OR", value=2.41, se=0.35), UP, "OR > 0", "named like a ratio"),
        (estimate("x", value=2.41, ci=[1.2, 4.84]), UP, "x > 0", "symmetric on the log scale"),
    ],
)
def test_what_would_take_a_guess_is_refused(original, new, claim, message):
    with pytest.raises(replicheck.InputError, match=message):
        check(original, new, claim)


def test_a_ratio_is_tested_against_one():
    original = estimate("OR", value=2.41, ci=[1.2, 4.84], scale="ratio")
    found = check(original, estimate("OR", value=0.6, se=0.2) | {"scale": "ratio"})
    se = log(4.84 / 1.2) / (2 * stats.norm.isf(0.025))
    assert found.conclusion == "not_replicated"
    assert found.p_value == pytest.approx(stats.norm.sf(log(2.41 / 0.6) / sqrt(se**2 + 0.2**2)))


@pytest.mark.parametrize(("t", "shown"), [("2.570", False), ("2.572", True)])
def test_a_result_is_shown_just_when_its_own_test_is_significant(t, shown):
    # The critical t on 5 df is 2.5706. Fisher's z would need 2.55.
    found = check("t(40) = 6", f"t(5) = {t}")
    assert (found.conclusion == "replicated") is shown
    assert (found.grounds["effects"][0]["new"]["low"] > 0) is shown


@pytest.mark.parametrize(
    ("text", "z", "codes"),
    [
        ("F(1, 97) = 7.9, ηp² = .0749", atanh(sqrt(0.0749)), []),
        ("F(1, 97) = 7.86, η² = .03, p < .01", asinh(sqrt(7.86 / 97)), []),
        ("F(1, 97) = 7.86, ηp² = .30", asinh(sqrt(7.86 / 97)), ["numbers_misfit"]),
        ("t(23) = 2.42, p = .012", asinh(2.42 / sqrt(23)), ["p_misfit"]),
        ("t(23) = 2.42, p = .012, one-tailed", asinh(2.42 / sqrt(23)), []),
        ("t(23) = 2.42, pholm = .072, CLES = .7", asinh(2.42 / sqrt(23)), []),
        ("F(1, 58) = 0.2, ω² = -.01", asinh(sqrt(0.2 / 58)), []),
        ("F(1, 50) < 1, p = .62", asinh(stats.t.isf(0.31, 50) / sqrt(50)), []),
    ],
)
def test_the_most_precise_number_is_used_and_the_others_checked(text, z, codes):
    result = run({"statistic": text}, printed("t(99) = 3", direction="same")).to_dict()
    assert result["original"]["groups"]["r"]["mean"] == pytest.approx(z)
    notes = result["hypotheses"][0]["notes"]
    assert [note["code"] for note in notes if note["code"].endswith(("_misfit", "_group"))] == codes


def test_the_report_shows_what_was_typed_and_no_derived_means(tmp_path):
    new = printed("t(98) = 2.00, p = .048", n={"a": 50, "b": 50}, direction="opposite")
    path = run(printed("t(58) = 2.25", n=AB), new, "a > b").write(tmp_path / "report.md")
    text = path.read_text("utf-8")
    assert "| Original | t(58) = 2.25 | 60 | *d* = 0.58 |" in text
    assert "overrides the sign of t = 2.00" in text
    assert "*M*" not in text
    assert "SD = 1" not in text


def test_sites_are_reduced_one_by_one():
    cells = [("x", "a", 5.1), ("x", "b", 4.6), ("y", "a", 4.7), ("y", "b", 4.8)]
    table = pd.DataFrame(cells, columns=["lab", "group", "mean"]).assign(n=50, sd=1)
    new = {"summaries": {"file": table, "site": "lab"}}
    result = run(printed("r(97) = .27"), new, "a > b").to_dict()
    found = [site["r"]["mean"] for site in result["new"]["sites"].values()]
    assert found == pytest.approx([asinh(t / sqrt(98)) for t in (2.5, -0.5)])


def test_a_typed_alternative_is_carried_over_to_r():
    h_a = {"means": {"a": 4, "b": 4.5}}
    (found,) = run(UP, printed("r(98) = .2", higher="a"), "a > b", h_a=h_a).to_dict()["hypotheses"]
    assert found["h_a"]["r"] == pytest.approx(-r_of(T, 118))


def test_a_small_difference_needs_no_alternative():
    (found,) = run(UP, UP, "|a - b| < 0.8").to_dict()["hypotheses"]
    assert found["h_a"]["means"] == pytest.approx({"a": 4.65, "b": 3.85})
