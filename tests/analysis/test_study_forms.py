"""Each way of giving a study leads to the same analysis as the summaries it implies."""

from math import atanh, sqrt

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

import replicheck
from replicheck.analysis.prepare import prepare
from replicheck.spec.document import Document
from support import ROOT, SHARED_DATA, groups, needs_shared_data

NEW = groups(a=(80, 5.0, 1.1), b=(70, 5.1, 1.2))


def read(original, h_rf="a > b", **rest):
    return prepare(Document.from_mapping({"original": original, "h_rf": h_rf, **rest}))


def codes(notes):
    return [note["code"] for note in notes]


def test_se_ci_and_total_n_give_sds_and_sizes_with_their_assumptions():
    half = stats.t.ppf(0.975, 27) * 2 / sqrt(28)
    study = {
        "total_n": 57,
        "groups": {"a": {"mean": 3, "se": 0.5}, "b": {"mean": 1, "ci": [1 - half, 1 + half]}},
    }
    original = read(study).original
    assert original.n.tolist() == [28, 28]
    assert original.study.sds == pytest.approx([0.5 * sqrt(28), 2])
    assert [note.code for note in original.notes] == ["total_n_split", "sd_from_se", "sd_from_ci"]


T = stats.ttest_ind_from_stats(5.8, 1.5, 20, 5.0, 1.3, 30).statistic


@pytest.mark.parametrize(
    "statistic",
    [
        {"test": f"t(48) = {T}", "n": {"a": 20, "b": 30}},
        {"test": f"t(48)=−{T}, p = .05", "n": {"b": 30, "a": 20}},
        {"test": f"t(48) = -{T}", "n": {"a": 20, "b": 30}, "higher": "A"},
        {"test": f"F(1, 48) = {T**2}", "n": {"b": 30, "a": 20}, "higher": "a"},
        {"test": f"d = {T * sqrt(1 / 20 + 1 / 30)}", "n": {"a": 20, "b": 30}},
    ],
)
def test_a_statistic_equals_the_summaries_behind_it(statistic):
    summaries = groups(a=(20, 5.8, 1.5), b=(30, 5.0, 1.3))
    expected = replicheck.prior_predictive_check(summaries, NEW, "d(a, b) > 0.2")
    found = replicheck.prior_predictive_check({"statistic": statistic}, NEW, "d(a, b) > 0.2")
    # The same random points, so only rounding noise separates them.
    assert (found.p_value, found.power) == pytest.approx((expected.p_value, expected.power), 1e-6)


TWO = {"a": 20, "b": 30}
ESTIMATES = {"n": 99, "estimates": {k: {"value": 1, "se": 0.5} for k in "abc"}}


@pytest.mark.parametrize(
    ("original", "rest", "message"),
    [
        ({"statistic": {"test": "F(1, 48) = 4", "n": TWO}}, {}, "which group is higher"),
        ({"statistic": {"test": "F(2, 48) = 4", "n": TWO}}, {}, "does not compare two groups"),
        ({"statistic": {"test": "t(48) = 2,04", "n": TWO}}, {}, "is not a number"),
        ({"statistic": {"test": "d = 1", "n": TWO}}, {"h_rf": "a > b + .1"}, "needs raw units"),
        ({"correlation": {"r": 0.4, "n": 50}}, {"h_rf": "r > 0", "new": NEW}, "same terms"),
        ({"correlation": {"r": 0.4, "n": 50}}, {"h_rf": "r < 1"}, "range of a correlation"),
        ({"correlation": {"r": 0.4, "n": 50}}, {"h_rf": "r > .5"}, "r is 0.40, below 0.5"),
        (ESTIMATES, {}, "need their covariance"),
        (
            ESTIMATES | {"estimate_correlations": {"a": {"b": 0.9, "c": 0.9}, "b": {"c": -0.9}}},
            {},
            "not positive definite",
        ),
        (ESTIMATES | {"covariance": {"a": {"b": 0.1}, "b": {"a": 0.2}}}, {}, "another value"),
        (ESTIMATES | {"covariance": {"a": {"a": 0.5}}}, {}, "agree with the estimate's se"),
        (ESTIMATES | {"covariance": {}}, {"h_rf": "d(a, b) > 0"}, "two groups' means"),
        (NEW | {"total_n": 151}, {"h_rf": "a < b"}, "does not fit"),
    ],
)
def test_forms_that_have_no_meaning_are_refused(original, rest, message):
    with pytest.raises(replicheck.InputError, match=message):
        read(original, **rest)


def test_a_correlations_constants_are_typed_as_r():
    question = read({"correlation": {"r": 0.4, "n": 50.5}}, "2r > 0.4").questions[0]
    assert question.hypothesis.r == pytest.approx([atanh(0.2)])


def test_covariances_and_correlations_are_the_same_thing():
    first = read(ESTIMATES | {"covariance": {"a": {"b": 0.1}}}, "a > 0").original
    second = read(ESTIMATES | {"estimate_correlations": {"B": {"a": 0.4}}}, "a > 0").original
    assert first.study.design.covariance == pytest.approx(second.study.design.covariance)
    assert "a with c, b with c" in first.notes[0].text


def test_raw_rows_equal_their_summaries_and_stay_out_of_the_result():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"g": ["a", "b"] * 30, "pre": rng.normal(size=60), "post": rng.normal(size=60)}
    )
    scores = (rows["post"] - rows["pre"]).groupby(rows["g"]).agg(["size", "mean", "std"])
    typed = groups(**{name: tuple(row) for name, row in scores.iterrows()})
    raw = {"data": {"file": rows, "outcome": {"post": 1, "pre": -1}, "group": "g"}}
    spec = {"original": groups(a=(20, 0.9, 1.4), b=(20, 0, 1.4)), "h_rf": "d(a, b) > 0.5"}
    first, second = (replicheck.run(spec | {"new": new}).to_dict() for new in (typed, raw))
    for key in ("f_bar", "p_value", "power"):
        assert second["hypotheses"][0][key] == pytest.approx(first["hypotheses"][0][key])
    assert second["new"]["source"]["analysed"] == {"a": 30, "b": 30}
    assert str(rows["pre"][0])[:8] not in str(second)


@needs_shared_data
def test_monin_from_its_raw_files_equals_monin_from_summaries():
    spec = yaml.safe_load((ROOT / "specs" / "monin.yaml").read_text("utf-8"))
    expected = replicheck.run(spec).to_dict()["hypotheses"][0]
    rename = {1: "obedient", 2: "affirmed", 3: "rebel"}
    for role, file, outcome, group in (
        ("original", "Data_Monin.txt", "attract", "group"),
        ("new", "Data_Holubar.txt", "at", "gr"),
    ):
        source = {"file": SHARED_DATA / file, "outcome": outcome, "group": group, "rename": rename}
        spec[role] = {"data": source}
    found = replicheck.run(spec).to_dict()["hypotheses"][0]
    for key in ("f_bar", "p_value", "power", "critical_value"):
        assert found[key] == pytest.approx(expected[key], rel=1e-8)
    assert found["sensitivity"]["rounding"] is None


def test_a_value_that_a_rule_just_misses_is_noted():
    rows = pd.DataFrame({"y": [1, 2, 4, 3], "check": ["passed", "passed", "passed.", "failed"]})
    source = {"file": rows, "outcome": "y", "where": {"check": "passed"}}
    (note,) = read({"data": source}, "all > 0").original.notes
    assert note.code == "where_near_miss"
    assert "passed." not in note.text


def test_a_site_that_lacks_a_group_is_listed_and_left_out():
    table = pd.DataFrame(
        [(s, g, 30, 5 + 0.1 * (g == "a"), 1) for s in "xyz" for g in "ab"][:-1],
        columns=["lab", "group", "n", "mean", "sd"],
    )
    new = {"summaries": {"file": table, "site": "lab"}}
    result = replicheck.run({"original": NEW, "new": new, "h_rf": "a < b"}).to_dict()
    assert result["new"]["total_n"] == 120
    assert result["new"]["sites_left_out"] == {"z": "it has no data for b"}
    assert [site["verdict"] is None for site in result["hypotheses"][0]["sites"]] == [0, 0, 1]


@pytest.mark.parametrize(
    ("claim", "scale", "noted"),
    [("a > b + 0.2", {}, True), ("a > b + 0.2", {"range": [1, 9]}, False), ("a > b", {}, False)],
)
def test_a_claim_in_raw_units_says_that_it_assumes_one_scale(claim, scale, noted):
    study = groups(a=(40, 6, 1), b=(40, 5, 1)) | scale
    result = replicheck.run({"original": study, "new": study, "h_rf": claim}).to_dict()
    assert ("one_scale_assumed" in codes(result["hypotheses"][0]["notes"])) == noted
