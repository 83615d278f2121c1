"""A control gets the analysis and the power that a claim about the same data would."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import replicheck
from replicheck.errors import InputError
from support import groups

HALF_AN_SD = groups(a=(60, 0.5, 1), b=(60, 0, 1))
COUNTS = {"groups": {"a": {"n": 60, "events": 40}, "b": {"n": 60, "events": 25}}}


@pytest.fixture
def labs(tmp_path):
    """Eight labs whose effects differ so much that only pooling them would show one."""
    rng = np.random.default_rng(3)
    lab, is_a = np.repeat(np.arange(8), 200), np.tile([1, 0], 800)
    y = np.array([1.2, -0.6, 0.9, -0.5, 1.0, 0.1, -0.4, 0.5])[lab] * is_a + rng.normal(size=1600)
    columns = {"lab": lab, "arm": np.where(is_a, "a", "b"), "y": y, "x": y + rng.normal(size=1600)}
    pd.DataFrame(columns | {"hit": np.where(y > 0, "yes", "no")}).to_csv(
        tmp_path / "labs.csv", index=False
    )
    return {"data": {"file": str(tmp_path / "labs.csv"), "site": "lab"}}


@pytest.mark.parametrize(
    ("original", "rules", "claim", "symbol"),
    [
        (HALF_AN_SD, {"outcome": "y", "group": "arm"}, "a > b", "d"),
        (COUNTS, {"outcome": "hit", "event": "yes", "group": "arm"}, "a > b", "OR"),
        ({"correlation": {"r": 0.6, "n": 50}}, {"correlate": ["x", "y"]}, "r > 0", "r"),
    ],
)
def test_its_sites_are_random_as_the_claims_are(original, rules, claim, symbol, labs, command):
    spec = {"original": original, "new": labs, "h_rf": claim, "plan": {"data": rules}}
    result = replicheck.run(spec | {"controls": {"same": {"data": rules, "claim": claim}}})
    stored = result.to_dict()
    (effect,) = stored["outcomes"][""]["hypotheses"][0]["grounds"]["effects"]
    tested = stored["controls"]["same"]["parts"][0]["new"]
    assert tested["df"] == 7
    assert tested["p_value"] == pytest.approx(effect["test"]["p_value"])
    assert tested["size"]["low"] == pytest.approx(effect["new"]["low"])
    assert stored["controls"]["same"]["passed"] == (symbol == "r")
    text = " ".join(result.write("r.md").read_text("utf-8").split())
    assert f"*{symbol}* =" in text.split("Has to show that")[1].split("Tested at")[0]
    assert command("verify", result.write("r.json")).status == 0


def test_its_sites_can_be_fixed(labs):
    rules = {"outcome": "y", "group": "arm"}
    control = {"data": rules | {"across_sites": "fixed"}, "claim": "a > b"}
    spec = {"original": HALF_AN_SD, "new": labs, "h_rf": "a > b", "plan": {"data": rules}}
    assert replicheck.run(spec | {"controls": {"c": control}}).to_dict()["controls"]["c"]["passed"]


def test_verify_takes_a_bound_on_one_groups_correlation_to_fishers_z(labs, command):
    labs["data"] = {"file": labs["data"]["file"], "confirmed": ["lab"]}
    control = {"data": {"correlate": ["x", "y"], "group": "arm"}, "claim": "a > 0.5"}
    spec = {"original": HALF_AN_SD, "new": labs, "h_rf": "a > b", "controls": {"c": control}}
    plan = {"data": {"outcome": "y", "group": "arm"}}
    assert command("verify", replicheck.run(spec | {"plan": plan}).write("r.json")).status == 0


def planned(plan, original=HALF_AN_SD):
    controls = {"c": {"claim": "a > b", "expect": {"d": 0.5}}}
    spec = {"original": original, "h_rf": "a > b", "plan": plan, "controls": controls}
    stored = replicheck.run(spec).to_dict()
    return stored["controls"]["c"], stored["outcomes"][""]["hypotheses"][0]


def power_of_t(shift, df):
    return stats.nct.sf(stats.t.isf(0.025, df), df, shift)


def test_its_power_allows_for_clusters():
    control, _ = planned({"n": 280, "cluster": {"size": 20, "icc": 0.15}})
    # 14 clusters per group, and a design effect of 1 + 19 · .15.
    assert control["power"] == pytest.approx(power_of_t(0.5 * (140 / 3.85) ** 0.5, 26))


def test_its_power_allows_for_sites():
    control, claim = planned({"sites": {"tau": 0.3, "count": 6, "n": 30}})
    assert control["test"] == "sites"
    assert control["power"] == pytest.approx(claim["powers"]["original"], abs=0.005)


def test_its_power_is_the_paired_tests_if_everyone_meets_both_conditions():
    control, _ = planned({"n": 30}, HALF_AN_SD | {"within": {"correlation": 0.8}})
    assert control["test"] == "paired"
    assert control["power"] == pytest.approx(power_of_t(0.5 * 30**0.5, 29))


def test_it_keeps_shared_formulas_and_drops_the_claims_covariates(labs):
    labs["data"] = {"file": labs["data"]["file"], "confirmed": ["lab"]}
    rules = {"group": "arm", "compute": {"kept": "x > -9"}, "where": {"kept": 1}}
    rules |= {"outcome": "y", "covariates": ["lab"], "categories": ["lab"]}
    control = {"data": {"compute": {"twice": "2 * x"}, "outcome": "twice"}, "claim": "a > b"}
    spec = {"original": HALF_AN_SD, "new": labs, "h_rf": "a > b", "plan": {"data": rules}}
    stored = replicheck.run(spec | {"controls": {"c": control}}).to_dict()["controls"]["c"]
    rows = pd.read_csv(labs["data"]["file"])
    welch = stats.ttest_ind(rows.x[rows.arm == "a"], rows.x[rows.arm == "b"], equal_var=False)
    assert stored["parts"][0]["new"]["statistic"] == pytest.approx(welch.statistic)


OUTCOMES = {
    "one": {"original": HALF_AN_SD, "h_rf": "a > b"},
    "two": {"original": groups(a=(60, 0.5, 1), c=(60, 0, 1)), "h_rf": "a > c"},
    "link": {"original": {"correlation": {"r": 0.4, "n": 60}}, "h_rf": "r > 0"},
}


def test_each_outcome_takes_its_own_groups_from_the_plans_sizes():
    stored = replicheck.run({"outcomes": OUTCOMES, "plan": {"n": {"a": 50, "b": 70, "c": 40}}})
    sizes = [outcome["plan"]["n"] for outcome in stored.to_dict()["outcomes"].values()]
    assert sizes == [{"a": 50, "b": 70}, {"a": 50, "c": 40}, {"r": 160}]


def test_an_allocation_leaves_the_whole_sample_to_an_outcome_without_groups():
    outcomes = {name: OUTCOMES[name] for name in ("one", "link")}
    stored = replicheck.run({"outcomes": outcomes, "plan": {"allocation": {"a": 1, "b": 2}}})
    one, link = (outcome["plan"]["n"] for outcome in stored.to_dict()["outcomes"].values())
    assert (one["b"], link["r"]) == (2 * one["a"], 3 * one["a"])


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"n": {"a": 9, "b": 9, "c": 9, "d": 9}}, "no outcome has a group 'd'"),
        ({"n": {"a": 9, "b": 9}}, "group 'c' is missing"),
        ({"allocation": {"a": 1, "b": 2, "c": 2}}, "the same groups in every outcome"),
    ],
)
def test_sizes_that_do_not_fit_the_outcomes_are_refused(plan, message):
    with pytest.raises(InputError, match=message):
        replicheck.run({"outcomes": OUTCOMES, "plan": plan})


def test_after_a_failed_control_nothing_is_not_replicated(labs, command):
    """Not at a site, within rounding, or with a column that the spec is silent about."""
    rules = {"outcome": "y", "group": "arm"}
    spec = {"original": groups(a=(200, 0, 1), b=(200, 1, 1)), "new": labs, "h_rf": "b > a"}
    spec |= {"plan": {"data": rules}, "controls": {"c": {"data": rules, "claim": "b > a"}}}
    result = replicheck.run(spec)
    (entry,) = result.to_dict()["outcomes"][""]["hypotheses"]
    assert entry["grounds"]["no_fair_test"]
    assert any(site["verdict"].startswith("rejected") for site in entry["sites"])
    assert '"not_replicated"' not in json.dumps(entry)
    assert "undecided" not in entry["sensitivity"]["conclusions"]["rounding"]
    assert command("verify", result.write("r.json")).status == 0
    del labs["data"]["site"]
    assert replicheck.run(spec).conclusions == {"main": "undecided"}


def test_a_correlation_from_a_file_is_not_labelled_r(labs, tmp_path):
    labs["data"]["correlate"] = ["x", "y"]
    spec = {"original": {"correlation": {"r": 0.6, "n": 50}}, "new": labs, "h_rf": "r > 0"}
    assert "- The correlation: " in replicheck.run(spec).write(tmp_path / "r.md").read_text("utf-8")


def test_a_published_result_has_to_name_the_groups_of_its_claim():
    statistic = {"test": "t(158) = 4.1", "design": "between"}
    spec = {"original": HALF_AN_SD, "new": HALF_AN_SD, "h_rf": "a > b"}
    spec["controls"] = {"c": {"new": {"statistic": statistic}, "claim": "a > b"}}
    with pytest.raises(InputError, match="does not name the claim's groups"):
        replicheck.run(spec)
    statistic |= {"n": {"a": 80, "b": 80}, "higher": "b"}
    control = replicheck.run(spec).to_dict()["controls"]["c"]
    assert (control["test"], control["passed"]) == ("pooled", False)
    assert control["parts"][0]["new"]["statistic"] == pytest.approx(-4.1)
