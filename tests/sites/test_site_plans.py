"""Planning and locking a study at random sites."""

import numpy as np
import pandas as pd
import pytest
import yaml
from labs import ORIGINAL, TWO, run, summaries, text_of, verified
from scipy import integrate, stats
from scipy.special import expit, logit

import replicheck
from replicheck.stats.meta_analysis import random_effects

MINIMUM = "d(a, b) > 0.5"
COUNTS = {"groups": {"a": {"n": 100, "events": 60}, "b": {"n": 100, "events": 40}}}


def plan(sites, h_rf="a > b", original=TWO, **keys):
    return run(None, h_rf, original, plan={"sites": sites, **keys})


def power(k, n, tau, d=0.45):
    """Equal sites have the t test of their effects, with a variance that is never below v."""
    lost = 1 + 1 / (2 * n)
    v = (2 / n + 0.6**2 / (4 * n)) * lost
    total, critical = v + tau**2 * lost, stats.t.isf(0.025, k - 1)

    def shown(share):
        needed = critical * (max(total * stats.chi2.ppf(share, k - 1) / (k - 1), v) / k) ** 0.5
        return stats.norm.sf(needed, d, (total / k) ** 0.5)

    return integrate.quad(shown, 0, 1)[0]


@pytest.mark.parametrize(
    "sites", [{"tau": 0.3, "n": 30}, {"tau": 0, "count": 5}, {"tau": 0.4, "count": 12}]
)
def test_the_number_or_size_of_sites_is_the_least_with_the_target_power(sites):
    result = plan(sites, basis="three_quarters")
    stored = result.to_dict()
    planned, (entry,) = stored["plan"]["sites"], stored["hypotheses"]
    k, n, tau = planned["count"], planned["n"]["a"], sites["tau"]
    assert stored["plan"]["n"] == {"a": k * n, "b": k * n}
    assert entry["powers"]["three_quarters"] == pytest.approx(power(k, n, tau), abs=0.003)
    less = power(k - 1, n, tau) if "n" in sites else power(k, n - 1, tau)
    assert less < 0.803 and power(k, n, tau) > 0.797
    for other, stated in entry["power_by_tau"]:
        assert stated == pytest.approx(power(k, n, other), abs=0.003)
    assert f"{n} per group at each of {k} sites" in text_of(result)
    assert verified(result)


def test_it_says_when_no_size_per_site_is_enough():
    result = plan({"tau": 0.5, "count": 6})
    stored = result.to_dict()["plan"]
    fewest = stored["sites"]["fewest"]
    assert stored["n"] is None
    assert power(fewest - 1, 10_000, 0.5) < 0.8 < power(fewest, 10_000, 0.5)
    assert "With 6 sites, no size per site reaches" in text_of(result)


@pytest.mark.parametrize(
    ("original", "h_rf"),
    [
        (ORIGINAL, "a > b > c"),
        (TWO, "d(a, b) > 0.2"),
        (TWO | {"within": {"correlation": 0.6}}, "a > b"),
        (COUNTS, "a > b"),
        ({"correlation": {"r": 0.3, "n": 90}}, "r > 0"),
    ],
)
def test_each_kind_of_study_can_be_planned_at_sites(original, h_rf):
    result = plan({"tau": 0.15, "n": 30, "count": 8}, h_rf, original, attrition=0.1)
    assert "at each of 8 sites" in text_of(result) and verified(result)
    powers = [power for _, power in result.to_dict()["hypotheses"][0]["power_by_tau"]]
    assert powers == sorted(powers, reverse=True) and powers[0] > powers[-1]


@pytest.mark.parametrize(
    ("sites", "keys", "message"),
    [
        ({"tau": 0.2}, {}, "their number or their size"),
        ({"tau": 0.2, "count": 3}, {}, "5 to 1,000 sites"),
        ({"tau": 0.2, "n": 4}, {}, "too small to plan"),
        ({"tau": 0.2, "count": 9}, {"n": 50}, "that of each"),
        ({"tau": 0.2, "count": 9}, {"data": {"across_sites": "fixed"}}, "are fixed"),
    ],
)
def test_a_plan_of_sites_that_makes_no_sense_is_refused(sites, keys, message):
    with pytest.raises(replicheck.InputError, match=message):
        plan(sites, **keys)


def test_attrition_adds_people_to_the_same_sites():
    result = plan({"tau": 0.3, "n": 30}, attrition=0.25)
    count = result.to_dict()["plan"]["sites"]["count"]
    assert f"Recruit 40 per group at each of {count} sites ({80 * count} in all)" in text_of(result)


def counts(a, b, n):
    return {"groups": {"a": {"n": n, "events": a}, "b": {"n": n, "events": b}}}


@pytest.mark.parametrize(
    ("events", "sites"),
    [
        ((120, 80), {"tau": 0.3, "count": 8}),
        ((110, 90), {"tau": 0.2, "n": 10}),
        ((24, 10), {"tau": 0.2, "n": 20}),
    ],
)
def test_a_plan_of_odds_ratios_has_at_least_its_stated_power(events, sites):
    stored = plan(sites, original=counts(*events, 200), basis="original").to_dict()
    k, n = stored["plan"]["sites"]["count"], stored["plan"]["sites"]["n"]["a"]
    rng, shown = np.random.default_rng(1), []
    for _ in range(1000):
        shifts = np.outer([1, -1], rng.normal(0, sites["tau"], k) / 2)
        drawn = rng.binomial(n, expit(logit(np.c_[list(events)] / 200) + shifts))
        cells = np.vstack([drawn, n - drawn])
        a, b, c, d = cells = cells + (cells.min(axis=0) == 0) / 2
        pooled = random_effects(np.log(a * d / (b * c)), (1 / cells).sum(axis=0)).mean
        shown.append(pooled.interval(0.05)[0] > 0)
    # The simulation's SE is .013. Sites with few events vary less than their v says, which adds
    # power that the plan does not count on.
    surplus = np.mean(shown) - stored["hypotheses"][0]["powers"]["original"]
    assert -0.03 < surplus < (0.05 if n * min(events) / 200 > 5 else 0.12)


@pytest.mark.parametrize("h_rf", ["a > b", "b < a"])
def test_counts_are_registered_in_the_odds_ratios_that_will_decide(h_rf, command, tmp_path):
    sites = {"tau": 0, "count": 6, "n": 400}
    rules = {"site": "lab", "group": "arm", "outcome": "y", "event": 1}
    spec = {"original": counts(42, 26, 60), "h_rf": h_rf, "plan": {"sites": sites, "data": rules}}
    (path := tmp_path / "s.yaml").write_text(yaml.safe_dump(spec))
    assert command("lock", path).status == 0
    planned = replicheck.run(path)
    text, (entry,) = text_of(planned), planned.to_dict()["hypotheses"]
    assert "400 per group at each of 6 sites" in text and "found OR = 3.05" in text
    assert "h =" not in text and verified(planned)

    band = entry["bands"][-2]
    assert band["conclusion"] == "replicated_smaller"
    for factor, expected in ((0.97, "replicated_smaller"), (1.03, "replicated")):
        a = round(400 * expit(logit(0.5) + np.log(band["high"]["value"] * factor)))
        cells = [("a", 1, a), ("a", 0, 400 - a), ("b", 1, 200), ("b", 0, 200)]
        rows = [(f"lab{i}", *cell) for i in range(6) for *cell, n in cells for _ in range(n)]
        pd.DataFrame(rows, columns=["lab", "arm", "y"]).to_csv("s.csv", index=False)
        new = {"data": {"file": "s.csv", "confirmed": ["repeated rows"]}}
        path.write_text(yaml.safe_dump(spec | {"new": new}))
        stored = replicheck.run(path).to_dict()
        assert stored["registration"]["lock"]["status"] == "as_registered"
        (report,) = stored["hypotheses"]
        assert report["conclusion"] == expected
        assert report["detectable_effect"] == entry["detectable_effect"]


def test_means_and_counts_share_their_sites_and_name_the_unit_of_tau(command, tmp_path):
    outcomes = {"helping": {"original": COUNTS}, "mood": {"original": TWO}}
    spec = {"outcomes": outcomes, "h_rf": "a > b", "plan": {"sites": {"tau": 0.2, "n": 30}}}
    (path := tmp_path / "s.yaml").write_text(yaml.safe_dump(spec))
    assert command("lock", path).status == 0
    result = replicheck.run(path)
    sizes = [outcome["plan"]["n"] for outcome in result.to_dict()["outcomes"].values()]
    assert sizes == [plan(spec["plan"]["sites"], original=COUNTS).to_dict()["plan"]["n"]] * 2
    assert "in log odds for H1 (helping) and in SDs for H2 (mood)" in text_of(result)


@pytest.fixture
def locked(command, tmp_path):
    """Locks a plan, and gives the lock's part of the result for a new study."""

    def finish(planned, sites=7, **keys):
        path, spec = tmp_path / "s.yaml", {"original": TWO, "h_rf": MINIMUM, "plan": planned}
        path.write_text(yaml.safe_dump(spec))
        assert command("lock", path).status == 0
        table = summaries(sites=sites, **keys)["summaries"]
        table["file"].to_csv("s.csv", index=False)
        path.write_text(yaml.safe_dump(spec | {"new": {"summaries": table | {"file": "s.csv"}}}))
        stored = replicheck.run(path).to_dict()
        return stored, stored["registration"]["lock"]

    return finish


def test_saying_what_the_default_does_is_no_deviation(locked):
    _, lock = locked({"sites": {"tau": 0.2, "count": 7, "n": 20}}, across_sites="random")
    assert lock["status"] == "as_registered"


@pytest.mark.parametrize("typed", [None, "fixed", "random"])
def test_random_sites_deviate_from_a_plan_of_one_study(locked, typed):
    stored, lock = locked({"n": 20}, **({"across_sites": typed} if typed else {}))
    assert stored["new"]["source"]["across_sites"] == (typed or "random")
    changes = [(x["registered"], x["now"]) for x in lock["deviations"]]
    assert changes == ([] if typed == "fixed" else [("fixed", "random")])
    (fixed,) = run(summaries(across_sites="fixed"), MINIMUM).to_dict()["hypotheses"]
    (registered,) = lock["registered_analysis"] or stored["hypotheses"]
    assert registered["f_bar"] == pytest.approx(fixed["f_bar"])


@pytest.mark.parametrize("planned", [{"site": "lab", "across_sites": "fixed"}, {}])
def test_counts_planned_as_one_study_have_their_registered_conclusion_in_h(
    planned, command, tmp_path
):
    rules = {"group": "arm", "outcome": "y", "event": 1} | planned
    spec = {"original": counts(42, 26, 60), "h_rf": "a > b", "plan": {"n": 2400, "data": rules}}
    (path := tmp_path / "s.yaml").write_text(yaml.safe_dump(spec))
    assert command("lock", path).status == 0
    # 6% against 3% is h = 0.15, which the plan calls smaller. Its odds ratio of 2.1 is not.
    cells = [("a", 1, 24), ("a", 0, 376), ("b", 1, 12), ("b", 0, 388)]
    rows = [(f"lab{i}", *cell) for i in range(6) for *cell, n in cells for _ in range(n)]
    pd.DataFrame(rows, columns=["lab", "arm", "y"]).to_csv("s.csv", index=False)
    new = {"data": {"file": "s.csv", "site": "lab", "confirmed": ["repeated rows"]}}
    path.write_text(yaml.safe_dump(spec | {"new": new}))
    result = replicheck.run(path)
    stored = result.to_dict()
    lock = stored["registration"]["lock"]
    changed = {x["what"] for x in lock["deviations"]}
    assert changed == (set() if planned else {"Site column", "Whether sites are random or fixed"})
    (registered,) = stored["hypotheses"] if planned else lock["registered_analysis"]
    assert registered["conclusion"] == "replicated_smaller" and verified(result)


def test_a_plan_that_names_its_sites_leaves_them_random(locked):
    stored, lock = locked({"n": 20, "data": {"site": "site"}})
    assert stored["new"]["source"]["across_sites"] == "random"
    assert lock["deviations"] == []


@pytest.mark.parametrize("rules", [{"across_sites": "random"}, {"site": "lab"}])
def test_random_sites_that_are_not_planned_for_are_pointed_out(rules):
    planned = run(None, "a > b", COUNTS, plan={"data": rules})
    assert "random-effects meta-analysis of odds ratios" in text_of(planned)
    assert "are those of a single study" in text_of(planned)
    assert "are those of a single study" not in text_of(plan({"tau": 0.1, "count": 6}))


def test_fixing_the_sites_afterwards_is_a_deviation_with_the_registered_result(locked):
    stored, lock = locked({"n": 20, "data": {"across_sites": "random"}}, across_sites="fixed")
    assert [x["what"] for x in lock["deviations"]] == ["Whether sites are random or fixed"]
    (as_random,) = run(summaries(), MINIMUM).to_dict()["hypotheses"]
    assert lock["registered_analysis"][0]["f_bar"] == pytest.approx(as_random["f_bar"])
    assert stored["hypotheses"][0]["f_bar"] > 10 * as_random["f_bar"]


def test_fixing_planned_sites_is_one_deviation(locked):
    _, lock = locked({"sites": {"tau": 0.2, "count": 7, "n": 20}}, across_sites="fixed")
    assert [(x["registered"], x["now"]) for x in lock["deviations"]] == [("random", "fixed")]


def test_a_table_inherits_the_planned_model(locked):
    stored, lock = locked({"n": 20, "data": {"across_sites": "random"}}, sites=4)
    assert lock["status"] == "as_registered"
    assert stored["hypotheses"][0]["grounds"]["random_effects"]


@pytest.mark.parametrize("typed", [None, "random", "fixed"])
def test_planned_sites_stay_random_when_one_is_lost(locked, typed):
    keys = {"across_sites": typed} if typed else {}
    stored, lock = locked({"sites": {"tau": 0.2, "count": 5, "n": 20}}, sites=4, **keys)
    assert stored["new"]["source"]["across_sites"] == (typed or "random")
    assert len(lock["deviations"]) == (2 if typed == "fixed" else 1)
    (random,) = run(summaries(sites=4, across_sites="random"), MINIMUM).to_dict()["hypotheses"]
    assert lock["registered_analysis"][0]["f_bar"] == pytest.approx(random["f_bar"])


def test_fewer_sites_than_planned_are_a_deviation(locked):
    _, lock = locked({"sites": {"tau": 0.2, "count": 9, "n": 20}})
    assert [x["what"] for x in lock["deviations"]] == ["Number of sites"]
