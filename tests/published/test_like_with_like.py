"""Studies of different kinds meet on the scale of their design, or are asked about."""

import copy
from math import log, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import replicheck
from support import groups

TWO = groups(a=(60, 5.6, 1), b=(940, 5, 1))
THREE = groups(a=(50, 5.5, 1), b=(50, 5, 1), c=(50, 9, 4))
FOUR = groups(a=(50, 5.8, 1), b=(50, 5, 1), c=(50, 5.2, 1), d=(50, 5, 1))
PAIRED = groups(a=(50, 5.5, 2), b=(50, 5, 2)) | {"within": {"correlation": 0.875}}
COUNTS = {"groups": {"a": {"n": 1000, "events": 58}, "b": {"n": 1000, "events": 20}}}
OR = "OR = 2.98, 95% CI [1.98, 4.48]"
SITES = pd.DataFrame(
    [
        (lab, g, 40, m + i / 10, 1)
        for i, lab in enumerate("xyz")
        for g, m in zip("abc", (1, 0.5, 3), strict=True)
    ],
    columns=["lab", "group", "n", "mean", "sd"],
)


def printed(test, **keys):
    return {"statistic": {"test": test, **keys}}


def between(test, **keys):
    return printed(test, design="between", **keys)


def spec(original, new, claim="a > b", **rest):
    return {"original": original, "h_rf": claim, **({"new": new} if new else {}), **rest}


def answered(typed, choice):
    """The spec with the first answer to its question whose label has `choice` in it."""
    with pytest.raises(replicheck.InputError) as raised:
        replicheck.run(typed)
    answer = next(x for x in raised.value.problems[0].answers if choice in x.label)
    changed = section = copy.deepcopy(typed)
    for key in answer.path[:-1]:
        section = section[key]
    section[answer.path[-1]] = answer.value
    return changed


def sizes(result):
    (effect,) = result.to_dict()["hypotheses"][0]["grounds"]["effects"]
    return effect["original"]["estimate"], effect["new"]["estimate"]


@pytest.mark.parametrize(
    ("original", "new", "claim", "expected"),
    [
        # d = t·√Σ(c²/n), for weights that compare averages.
        (between("t(198) = 4.24"), TWO, "a > b", (4.24 / sqrt(50), 0.6)),
        (printed("t(51.7) = 3", n={"a": 20, "b": 60}), TWO, "a > b", (3 / sqrt(15), 0.6)),
        (between("t(98) = 3"), THREE, "a > b", (0.6, 0.5)),
        (THREE, between("t(98) = 3", higher="a"), "a > b", (0.5, 0.6)),
        (between("F(1, 96) = 9"), FOUR, "a - b > c - d", (1.2, 0.6)),
        (printed("F(1, 96) = 9", n=100), FOUR, "a + c > b + d", (0.6, 0.5)),
        (FOUR, between("F(1, 96) = 9", direction="opposite"), "a + c > b + d", (0.5, -0.6)),
        (between("t(98) = 3"), {"summaries": {"file": SITES, "site": "lab"}}, "a > b", (0.6, 0.5)),
        # The differences have an SD of 2·√(2 − 2·0.875) = 1.
        (printed("A paired t test found it, t(24) = 3."), PAIRED, "a > b", (0.6, 0.5)),
        (PAIRED, printed("t(24) = 3", n=25, direction="same"), "a > b", (0.5, 0.6)),
        (printed(OR, n=400), COUNTS, "a > b", (2.98, 58 * 980 / (20 * 942))),
        (COUNTS, printed(OR, n=400, higher="b"), "a > b", (58 * 980 / (20 * 942), 1 / 2.98)),
        (printed(OR.replace("OR", "RR"), n=400), COUNTS, "a > b", (2.98, 2.9)),
    ],
)
def test_two_studies_meet_on_the_scale_of_their_design(command, original, new, claim, expected):
    result = replicheck.run(spec(original, new, claim))
    assert sizes(result) == pytest.approx(expected)
    assert "one design" not in result.write("report.md").read_text("utf-8")
    result.write("report.json")
    assert command("verify", "report.json").status == 0


def test_a_test_that_is_worked_back_keeps_its_df(command):
    result = replicheck.run(spec(TWO, printed("t(8.5) = 2.2", n={"a": 8, "b": 40})))
    (effect,) = result.to_dict()["hypotheses"][0]["grounds"]["effects"]
    # On the 46 df of a pooled test, it would be significant.
    assert stats.t.sf(2.2, 8.5) > 0.025 > stats.t.sf(2.2, 46)
    assert effect["new"]["low"] < 0
    result.write("report.json")
    assert command("verify", "report.json").status == 0


@pytest.mark.parametrize("precision", [{"se": 0.2}, {"ci": [-0.0097, 0.8097]}])
def test_a_typed_estimate_is_tested_by_t(command, precision):
    original = {"n": 30, "estimates": {"x": {"value": 0.6, "se": 0.2}}}
    new = {"n": 30, "estimates": {"x": {"value": 0.4, **precision}}}
    result = replicheck.run(spec(original, new, "x > 0"))
    (effect,) = result.to_dict()["hypotheses"][0]["grounds"]["effects"]
    assert effect["new"]["low"] == pytest.approx(0.4 - 0.2 * stats.t.isf(0.025, 28), abs=1e-4)
    result.write("report.json")
    assert command("verify", "report.json").status == 0


def test_an_adjusted_test_meets_an_analysis_of_covariance_as_r():
    rng = np.random.default_rng(1)
    rows = pd.DataFrame({"g": ["a", "b"] * 40, "x": rng.normal(size=80)})
    rows["y"] = rows.x + (rows.g == "a") + rng.normal(size=80)
    new = {"data": {"file": rows, "outcome": "y", "group": "g", "covariates": "x"}}
    result = replicheck.run(spec(printed("F(1, 117) = 39", design="adjusted"), new))
    residuals = [np.polyval(np.polyfit(rows.x, v, 1), rows.x) - v for v in (rows.y, rows.g == "a")]
    assert sizes(result) == pytest.approx((0.5, np.corrcoef(residuals)[0, 1]))


@pytest.mark.parametrize(
    ("new", "assumed"), [("t(99) = 3", True), ("r(99) = .3", False), ("z = 3, N = 99", True)]
)
def test_the_first_screen_says_when_one_design_is_assumed(new, assumed):
    result = replicheck.run(spec(printed("r(50) = .4"), printed(new), "same order")).to_dict()
    codes = [note["code"] for note in result["hypotheses"][0]["notes"]]
    assert ("one_design_assumed" in codes) is assumed


@pytest.mark.parametrize(
    ("typed", "choices", "conclusion"),
    [
        (spec({"statistic": "t(198) = 4.24"}, TWO), ["Separate"], "replicated"),
        (spec({"statistic": "t(24) = -3"}, PAIRED), ["a > b", "same people"], "replicated"),
        (spec(TWO, {"statistic": "t(998) = 3"}), ["Separate", "opposite"], "not_replicated"),
        (spec(printed("OR = 0.4, SE = 0.3", n=200), COUNTS), ["a > b"], "replicated"),
        (
            spec({"statistic": "b = -0.4, t(98) = 4"}, printed("r(98) = .4"), "same order"),
            ["b = "],
            "not_replicated",
        ),
        (spec(TWO, groups(a=(99, 56, 10), b=(99, 50, 10)), "a > b + 0.1"), ["same"], "replicated"),
        (
            spec(printed("b = 3, SE = 1", n=99), printed("b = .03, SE = .01", n=99), "b > 0"),
            ["differ"],
            "replicated",
        ),
    ],
)
def test_the_answers_to_its_questions_lead_to_a_conclusion(typed, choices, conclusion):
    for choice in choices:
        typed = answered(typed, choice)
    assert replicheck.run(typed).conclusions == {"main": conclusion}


def test_a_paired_test_is_planned_between_groups_only_by_its_printed_d():
    typed = answered(spec({"statistic": "t(39) = 4.24, p < .001, d = 0.30"}, None), "d = 0.30")
    # G*Power needs 312 per group for three quarters of it.
    plan = replicheck.run(typed | {"plan": {"basis": "three_quarters"}}).to_dict()["plan"]
    assert plan["n"] == {"a": 312, "b": 312}


@pytest.mark.parametrize("unit", ["a d", "an r"])
def test_the_smallest_effect_of_a_converted_result_needs_its_unit(unit):
    size = 0.3 if unit == "a d" else round(0.3 / sqrt(4.09), 6)
    plan = {"smallest_effect": size, "basis": "smallest_effect"}
    typed = answered(spec({"statistic": "t(58) = 2.41, d = 0.62"}, None, plan=plan), unit)
    # G*Power needs 176 per group for d = 0.3.
    assert replicheck.run(typed).to_dict()["plan"]["n"] == {"a": 176, "b": 176}


@pytest.mark.parametrize("design", ["adjusted", "paired", "between"])
def test_a_plan_says_so_if_its_size_is_not_for_plain_groups(design):
    plan = replicheck.run(spec(printed("F(1, 117) = 20.83", design=design), None)).to_dict()
    codes = [note["code"] for note in plan["hypotheses"][0]["notes"]]
    assert ("plan_keeps_design" in codes) is (design != "between")


def test_a_smallest_effect_needs_its_unit_if_only_the_new_study_is_converted():
    typed = spec({"correlation": {"r": 0.3, "n": 80}}, TWO, plan={"smallest_effect": 0.1})
    assert answered(typed, "an r")["plan"]["smallest_effect"] == {"r": "0.1"}


def test_a_smallest_effect_follows_the_studies_to_their_scale():
    typed = spec(COUNTS, printed(OR, n=400, higher="a"), plan={"smallest_effect": {"ratio": 1.5}})
    stored = replicheck.run(typed).to_dict()["hypotheses"][0]
    assert stored["smallest_effect"] == pytest.approx(log(1.5))


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        (([1, 7], [1, 5]), "from 1 to 7 and from 1 to 5"),
        (([1, 4], [1, 4]), "outside this range"),
        (([1, 5], [1, 5]), "no scores in this range"),
    ],
)
def test_a_level_needs_one_response_scale(ranges, message):
    studies = groups(a=(50, 4.8, 1.5)), groups(a=(200, 3.53, 1))
    original, new = (study | {"range": ends} for study, ends in zip(studies, ranges, strict=True))
    with pytest.raises(replicheck.InputError, match=message):
        replicheck.run(spec(original, new, "a > 4"))


@pytest.mark.parametrize(("choice", "each"), [("All of them", 45), ("Only 2 of 3", 30)])
def test_df_that_point_to_further_groups_are_asked_about(choice, each):
    typed = answered(spec(between("t(87) = 2.5", n=90), THREE), choice)
    (effect,) = replicheck.run(typed).to_dict()["hypotheses"][0]["grounds"]["effects"]
    assert effect["original"]["estimate"] == pytest.approx(2.5 * sqrt(2 / each))


def test_a_mixed_interaction_is_not_one_of_separate_groups():
    mixed = printed("F(1, 58) = 19", design="mixed")
    with pytest.raises(replicheck.InputError, match="more than once and the new study compares"):
        replicheck.run(spec(mixed, FOUR, "a - b > c - d"))
    # The change scores of two groups are that interaction.
    assert replicheck.run(spec(mixed, TWO)).to_dict()["design"] == "correlation"


def test_welchs_few_df_do_not_make_its_d_too_small():
    text = "Welch's t(25.3) = 2.9, d = 0.75"
    with pytest.raises(replicheck.InputError, match="how large the groups were"):
        replicheck.run(spec(printed(text), TWO))
    result = replicheck.run(spec(printed(text, n={"a": 20, "b": 60}), TWO)).to_dict()
    assert result["original"]["published"]["effect"] == pytest.approx(2.9 * sqrt(1 / 20 + 1 / 60))


@pytest.mark.parametrize(("d", "differs"), [(0.87, True), (0.57, False)])
def test_a_printed_d_that_welchs_t_does_not_give_is_a_caveat(d, differs):
    original = printed(f"Welch's t(21.3) = 2.2, d = {d}", n={"a": 20, "b": 60})
    (entry,) = replicheck.run(spec(original, TWO)).to_dict()["hypotheses"]
    assert ("welch_d_differs" in [note["code"] for note in entry["notes"]]) == differs


@pytest.mark.parametrize(("t", "n"), [("t(170.7)", 25), ("t(30)", 60)])
def test_a_paired_coefficient_keeps_its_n_or_is_a_mixed_model(t, n):
    original = printed(f"b = 112.3, SE = 35.7, {t} = 3.15", n=n, design="paired")
    result = replicheck.run(answered(spec(original, PAIRED), "model of trials")).to_dict()
    assert result["original"]["published"]["n"] == n


def test_the_fractional_df_of_a_coefficient_are_not_taken_for_welchs():
    typed = spec(printed("b = 112.3, SE = 35.7, t(170.7) = 3.15"), None)
    assert answered(typed, "A mixed model")["original"]["statistic"]["design"] == "mixed"


@pytest.mark.parametrize("test", ["t(58) = 2.6", "F(1, 57) = 9"])
def test_a_file_is_asked_which_of_its_levels_are_the_claims_groups(test):
    rows = pd.DataFrame({"g": [1, 2] * 3, "y": [3, 1, 4, 2, 5, 3]})
    original = printed(test, design="between" if test[0] == "t" else "mixed")
    typed = spec(original, {"data": {"file": rows, "outcome": "y", "group": "g"}})
    typed = answered(answered(typed, "'a'"), "'b'")
    assert typed["new"]["data"]["rename"] == {"1": "a", "2": "b"}
    assert (
        replicheck.run(typed).to_dict()["hypotheses"][0]["grounds"]["effects"][0]["new"]["estimate"]
        > 0
    )


@pytest.mark.parametrize(("sign", "claim"), [(1, "x > 0"), (-1, "x < 0"), (-1, "0 > x")])
def test_a_slope_that_is_compared_as_r_keeps_its_sign(sign, claim):
    x = np.arange(40.0)
    rows = pd.DataFrame({"x": x, "y": sign * x + 20 * np.sin(x)})
    r = stats.pearsonr(rows.x, rows.y).statistic
    new = {"data": {"file": rows, "outcome": "y", "predictors": ["x"]}}
    result = replicheck.run(spec(printed(f"r(38) = {r:.8f}"), new, claim))
    assert sizes(result) == pytest.approx((r, r))


def test_a_mean_below_its_bound_has_a_negative_effect():
    original = printed("t(99) = -5.00", design="one sample")
    result = replicheck.run(spec(original, groups(score=(100, 5.5, 1)), "score < 6"))
    assert sizes(result) == pytest.approx((-0.5, -0.5))


def test_a_coefficient_against_counts_may_be_a_log_odds_ratio():
    typed = answered(spec(printed("b = 1.09, SE = 0.26", n=2000), COUNTS), "log odds ratio")
    assert sizes(replicheck.run(typed)) == pytest.approx((1.09, log(58 / 942 / (20 / 980))))


@pytest.mark.parametrize(("mean", "t", "claim"), [(88, -4, "iq < 100"), (112, 4, "iq > 100")])
def test_a_typed_mean_against_a_printed_t_is_worded_as_claimed(tmp_path, mean, t, claim):
    new = printed(f"t(399) = {t}", design="one sample")
    replicheck.run(spec(groups(iq=(50, mean, 15)), new, claim)).write(tmp_path / "report.md")
    side = "below" if t < 0 else "above"
    assert f"mean for “iq” is {side} 100" in (tmp_path / "report.md").read_text("utf-8")


def test_a_proportion_below_a_bound_is_tested_against_that_bound(tmp_path):
    new = {"groups": {"a": {"n": 80, "events": 33}}}
    original = printed("z = -2", n=80)
    replicheck.run(spec(original, new, "a < 0.6")).write(tmp_path / "report.md")
    text = (tmp_path / "report.md").read_text("utf-8")
    assert "is below .6" in text
    assert "differed significantly from .6" in text


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ({"events": 120}, {"events": 70}),
        ({"r": 0.5}, {"r": 0.1}),
        ({"mean": 0.5, "sd": 1}, {"mean": 0, "sd": 1}),
    ],
)
def test_groups_that_the_claim_does_not_name_leave_r_alone(a, b):
    two = {"a": a | {"n": 200}, "b": b | {"n": 200}}
    original = printed("r(398) = .24")
    alone, beside = (
        sizes(replicheck.run(spec(original, {"groups": new})))
        for new in (two, two | {"c": b | {"n": 900}})
    )
    assert beside == pytest.approx(alone)
