"""One-sided tests, the Bonferroni correction, and exact tests of small counts."""

import itertools
import json
import re
from pathlib import Path

import pytest
import yaml
from scipy import stats

import replicheck
from replicheck.stats.inference import exact_counts
from support import groups

HALF_AN_SD = groups(a=(50, 0.5, 1), b=(50, 0, 1))


def counts(**cells):
    return {"groups": {name: {"events": x, "n": n} for name, (x, n) in cells.items()}}


def paragraph(result, tmp_path):
    return " ".join(result.write(tmp_path / "r.md").read_text("utf-8").replace("*", "").split())


def test_a_one_sided_test_of_half_an_sd_needs_51_per_group():
    # As G*Power gives it, and R's power.t.test(delta = 0.5, alternative = "one.sided").
    plan = replicheck.sample_size(HALF_AN_SD, "a > b", basis="original", sides=1)
    assert plan.planned_n == {"a": 51, "b": 51}


@pytest.mark.parametrize("claim", ["a > b", "b < a"])
def test_one_side_shows_what_two_do_not(claim, command, tmp_path):
    spec = {"original": HALF_AN_SD, "new": groups(a=(50, 0.36, 1), b=(50, 0, 1)), "h_rf": claim}
    assert replicheck.run(spec).conclusions == {"main": "undecided"}
    result = replicheck.run(spec | {"sides": 1})
    assert result.conclusions == {"main": "replicated"}
    (entry,) = result.to_dict()["hypotheses"]
    assert entry["grounds"]["effects"][0]["test"]["one_sided_p"] == pytest.approx(
        stats.t.sf(1.8, 98)
    )
    interval = entry["constraints"][0]["new"]
    assert interval["high"] - interval["low"] == pytest.approx(2 * 0.2 * stats.t.isf(0.05, 98))
    text = paragraph(result, tmp_path)
    assert "one-sided p = .037" in text and "90% CI" in text
    assert command("verify", result.write("r.json")).status == 0


def test_a_one_sided_test_is_not_significant_on_the_other_side(tmp_path):
    new = groups(a=(50, -0.6, 1), b=(50, 0, 1))
    result = replicheck.run({"original": HALF_AN_SD, "new": new, "h_rf": "a > b", "sides": 1})
    text = paragraph(result, tmp_path)
    assert "not significant in the claimed direction, t(98) = −3.00, one-sided p = .998" in text


def test_bonferroni_tests_the_new_study_at_a_share_of_alpha(command):
    original = groups(a=(50, 1, 1), b=(50, 0.5, 1), c=(50, 0, 1))
    spec = {"original": original, "new": original, "h_rf": {"one": "a > b", "two": "b > c"}}
    corrected = replicheck.run(spec | {"correction": "bonferroni"}).to_dict()
    divided = replicheck.run(spec | {"alpha": 0.025}).to_dict()
    assert corrected["alpha"] == 0.05
    (outcome,) = corrected["outcomes"].values()
    for ours, theirs in zip(outcome["hypotheses"], divided["hypotheses"], strict=True):
        for key in ("p_value", "critical_value", "power", "conclusion"):
            assert ours[key] == theirs[key]
        for key in ("new", "test"):
            assert ours["grounds"]["effects"][0][key] == theirs["grounds"]["effects"][0][key]


@pytest.mark.parametrize("setting", [{"correction": "bonferroni"}, {"sides": 1}])
@pytest.mark.parametrize(("t", "showed"), [(2.1, True), (1.8, False)])
def test_the_original_is_judged_two_sided_and_uncorrected(setting, t, showed, command, tmp_path):
    original = groups(a=(30, t * (2 / 30) ** 0.5, 1), b=(30, 0, 1))
    new = groups(a=(3000, 0.03, 1), b=(3000, 0, 1))
    spec = {"original": original, "new": new, "h_rf": {"one": "a > b", "two": "a > b"}}
    result = replicheck.run(spec | setting)
    whole = result.to_dict()
    (outcome,) = whole.get("outcomes", {"": whole}).values()
    entry, plain = outcome["hypotheses"][0], replicheck.run(spec).to_dict()["hypotheses"][0]
    assert entry["grounds"]["original_showed"] == showed
    assert entry["conclusion"] == ("not_replicated" if showed else "undecided")
    assert entry["constraints"][0]["original"] == plain["constraints"][0]["original"]

    d33 = entry["companions"][0]["telescope_d33"]
    test, critical = stats.nct(58, d33 * 15**0.5), stats.t.isf(0.025, 58)
    assert test.sf(critical) + test.cdf(-critical) == pytest.approx(1 / 3)
    if showed:
        assert entry["grounds"]["effects"][0]["shortfalls"][1]["size"] == pytest.approx(d33)
    assert re.search(r"original study: d = [\d.]+, 95% CI", paragraph(result, tmp_path))
    assert command("verify", result.write("r.json")).status == 0


@pytest.mark.parametrize("setting", [{"correction": "bonferroni"}, {"sides": 1}])
def test_an_original_that_failed_is_given_the_level_that_it_failed(setting, tmp_path):
    # With t(58) = 1.8, it is significant one-sided.
    original = groups(a=(30, 1.8 * (2 / 30) ** 0.5, 1), b=(30, 0, 1))
    new = groups(a=(200, 0.5, 1), b=(200, 0, 1))
    spec = {"original": original, "new": new, "h_rf": {"one": "a > b", "two": "a > b"}}
    text = paragraph(replicheck.run(spec | setting), tmp_path)
    assert "not itself significant at a two-sided α of .05." in text


def test_the_registered_analysis_judges_the_original_uncorrected(command):
    original = groups(a=(30, 0.55, 1), b=(30, 0, 1))  # p = .037
    spec = {"original": original, "h_rf": {"one": "a > b", "two": "a > b"}, "plan": {"n": 3000}}
    Path("s.yaml").write_text(yaml.safe_dump(spec | {"correction": "bonferroni"}))
    assert command("lock", "s.yaml").status == 0
    new = groups(a=(3000, 0.03, 1), b=(3000, 0, 1))
    Path("s.yaml").write_text(yaml.safe_dump(spec | {"new": new}))
    analyses = replicheck.run("s.yaml").to_dict()["registration"]["lock"]["registered_analysis"]
    assert [(x["alpha"], x["conclusion"]) for x in analyses] == [(0.025, "not_replicated")] * 2


def test_the_defaults_change_neither_the_fingerprint_nor_the_json():
    spec = {"original": HALF_AN_SD, "h_rf": "a > b", "plan": {"n": 30}}
    stated = replicheck.run(spec | {"sides": 2, "correction": "none"}).to_dict()
    assert stated == replicheck.run(spec).to_dict()
    assert "hypotheses" in stated


@pytest.mark.parametrize(("sides", "alternative"), [(2, "two-sided"), (1, "greater")])
def test_small_counts_get_an_exact_p(sides, alternative, tmp_path):
    def exact_p(original, new, claim):
        result = replicheck.run({"original": original, "new": new, "h_rf": claim, "sides": sides})
        return result, result.to_dict()["hypotheses"][0]["grounds"]["effects"][0]["test"]["exact_p"]

    before = counts(a=(20, 40), b=(5, 40))
    result, p = exact_p(before, counts(a=(7, 20), b=(1, 22)), "b < a")
    assert p == pytest.approx(stats.fisher_exact([[7, 13], [1, 21]], alternative).pvalue)
    assert "(Fisher's exact p = .0" in paragraph(result, tmp_path)
    assert exact_p(before, counts(a=(17, 40), b=(8, 40)), "a > b")[1] is None

    result, p = exact_p(counts(a=(4, 40)), counts(a=(1, 14)), "a < 0.3")
    assert p == pytest.approx(stats.binomtest(13, 14, 0.7, alternative).pvalue)
    assert "(exact binomial p = .0" in paragraph(result, tmp_path)


def test_the_power_of_fishers_test_is_that_of_every_table():
    expected = sum(
        stats.binom.pmf(x, 9, 0.8) * stats.binom.pmf(y, 12, 0.2)
        for x, y in itertools.product(range(10), range(13))
        if x / 9 > y / 12 and stats.fisher_exact([[x, 9 - x], [y, 12 - y]]).pvalue < 0.05
    )
    assert exact_counts.fisher_power([9, 12], [0.8, 0.2], 0.05, 2) == pytest.approx(expected)


def test_a_small_plan_of_counts_states_the_exact_tests_power(command):
    spec = {"original": counts(a=(80, 100), b=(20, 100)), "h_rf": "a > b"}
    Path("plan.yaml").write_text(yaml.safe_dump(spec | {"plan": {"basis": "original"}}))
    command("run", "plan.yaml", "--format", "md,json")
    (entry,) = json.loads(Path("reports/plan.prereg.json").read_text("utf-8"))["hypotheses"]
    n = list(entry["n"].values())
    assert entry["exact_power"] == pytest.approx(exact_counts.fisher_power(n, [0.8, 0.2], 0.05, 2))
    assert "Fisher's exact test would have" in Path("reports/plan.prereg.md").read_text("utf-8")
    large = replicheck.run(spec | {"plan": {"n": 30}}).to_dict()
    assert large["hypotheses"][0]["exact_power"] is None
