"""Repeated measures, typed or from a file."""

import design_errors
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import replicheck
from replicheck import InputError
from support import SHARED_DATA, groups, needs_shared_data

COLUMNS = ["x", "y", "z"]


def people(seed, n, means, r=0.6):
    """Conditions with unequal SDs, in groups that take turns."""
    rng = np.random.default_rng(seed)
    noise = np.sqrt(r) * rng.normal(size=(n, 1)) + np.sqrt(1 - r) * rng.normal(size=(n, 3))
    table = pd.DataFrame(means + noise * [1, 2, 1.4], columns=COLUMNS)
    return table.assign(arm=np.resize(["p", "q", "p"], n), lab=np.sort(np.resize(["l", "m"], n)))


ORIGINAL, NEW = people(1, 24, [1.2, 0, 0]), people(2, 45, [-0.2, 0, 0], r=0.3)
ORIGINAL.loc[ORIGINAL.arm == "p", "x"] += 1
WIDE = {"conditions": {name: name for name in COLUMNS}}


def run(h_rf, rules, new=NEW, new_rules=None, **rest):
    studies = {
        "original": {"data": {"file": ORIGINAL, **rules}},
        "new": {"data": {"file": new, **rules, **(new_rules or {})}},
    }
    return replicheck.run({**studies, "h_rf": h_rf, **rest}).to_dict()


def numbers(result):
    found = result["hypotheses"][0]
    effect, (constraint,) = found["grounds"]["effects"][0], found["constraints"]
    forecast = found["p_rep"]["constraints"][0]
    return [
        *(found[key] for key in ("f_bar", "p_value", "alpha0", "critical_value", "power")),
        *(size[end] for size in (effect["original"], effect["new"]) for end in ("low", "high")),
        *(constraint["new"][key] for key in ("estimate", "low", "high")),
        *(forecast[key] for key in ("p_same_new_size", "effect")),
    ]


@pytest.mark.parametrize("sites", [{}, {"site": "lab"}])
@pytest.mark.parametrize(
    ("weights", "h_rf"), [({"x": 1, "y": -1}, "x > y"), ({"x": 2, "y": -1, "z": -1}, "2x > y + z")]
)
def test_one_contrast_gives_what_its_difference_score_gives(weights, h_rf, sites):
    cells = run(h_rf, WIDE, new_rules=sites)
    one = {"outcome": weights, "group": "all"}
    spec = {
        "original": {"data": {"file": ORIGINAL.assign(all="score"), **one}},
        "new": {"data": {"file": NEW.assign(all="score"), **one, **sites}},
        "h_rf": "score > 0",
    }
    scores = replicheck.run(spec).to_dict()
    assert numbers(cells) == pytest.approx(numbers(scores), rel=1e-6)
    ours, theirs = cells["hypotheses"][0], scores["hypotheses"][0]
    assert ours["f_bar"] > 0 and ours["conclusion"] == theirs["conclusion"]
    for key in ("difference_p", "sceptical_p_golden_one_sided"):
        assert ours["companions"][0][key] == pytest.approx(theirs["companions"][0][key])


def test_an_interaction_gives_what_the_groups_difference_scores_give():
    cells = run("q_x - q_y < p_x - p_y", WIDE | {"group": "arm"}, NEW.assign(x=-NEW.x))
    scores = run("q < p", {"outcome": {"x": 1, "y": -1}, "group": "arm"}, NEW.assign(x=-NEW.x))
    assert numbers(cells) == pytest.approx(numbers(scores), rel=1e-6)
    assert (cells["new"]["total_n"], cells["new"]["df"]) == (45, 43)
    assert cells["hypotheses"][0]["sensitivity"]["unequal_variances"] is not None


ARMS = WIDE | {"group": "arm"}
# Group q is the smaller, and varies three times as much.
UNLIKE = NEW.assign(**{name: NEW[name] * np.where(NEW.arm == "q", 3, 1) for name in COLUMNS})


def test_a_claim_within_one_group_gives_what_that_group_gives_alone():
    cells = run("p_x > p_y", ARMS, UNLIKE)
    alone = run("x > y", WIDE | {"where": {"arm": "p"}}, UNLIKE)
    assert cells["hypotheses"][0]["f_bar"] > 0
    assert numbers(cells) == pytest.approx(numbers(alone), rel=1e-6)


def test_other_comparisons_of_groups_have_welchs_test():
    found = run("p_x > q_x", ARMS, UNLIKE)
    p, q = (own.x for _, own in UNLIKE.groupby("arm"))
    test = found["hypotheses"][0]["grounds"]["effects"][0]["test"]
    welch = stats.ttest_ind(p, q, equal_var=False)
    assert (test["statistic"], test["df"]) == pytest.approx((welch.statistic, welch.df))
    interval = stats.t.interval(0.95, len(q) - 1, q.mean(), q.sem())
    assert found["new"]["groups"]["q_x"]["ci95"] == pytest.approx(interval)


CLAIMS = {
    "pooled": "p_x - p_y > q_x - q_y",
    "one_group": "p_x > p_y",
    "several": "p_x - p_y > q_x - q_y & p_x > p_z",
}


def test_each_hypothesis_of_a_mixed_design_gives_what_it_gives_alone():
    together = run(CLAIMS, ARMS, UNLIKE, plan={"max_n": 40})["hypotheses"]
    for found, claim in zip(together, CLAIMS.values(), strict=True):
        alone = run(claim, ARMS, UNLIKE, plan={"max_n": 40})["hypotheses"][0]
        assert all(found[key] == alone[key] for key in ("p_value", "power", "grounds"))


@pytest.mark.parametrize("new", [None, {}, {"site": "lab"}])
def test_verify_agrees_with_each_way_of_judging_a_mixed_design(command, tmp_path, new):
    spec = {"original": {"data": {"file": ORIGINAL, **ARMS}}, "h_rf": CLAIMS, "plan": {"max_n": 60}}
    if new is not None:
        spec["new"] = {"data": {"file": UNLIKE, **ARMS, **new}}
    done = command("verify", str(replicheck.run(spec).write(tmp_path / "s.json")))
    assert done.status == 0, done.out


def test_a_group_without_a_covariance_of_its_own_borrows_the_pooled_one_and_says_so():
    found = run("p_x > p_y", ARMS, NEW.assign(z=NEW.z.where(NEW.arm == "p", 0)))
    assert "covariances_pooled" in [note["code"] for note in found["new"]["notes"]]


def test_a_published_original_meets_one_groups_own_paired_t():
    new = {"data": {"file": UNLIKE, **ARMS}}
    spec = {"original": {"statistic": "paired t(30) = 3.1"}, "new": new, "h_rf": "q_x > q_y"}
    test = replicheck.run(spec).to_dict()["hypotheses"][0]["grounds"]["effects"][0]["test"]
    paired = stats.ttest_rel(*UNLIKE[UNLIKE.arm == "q"][["x", "y"]].T.to_numpy())
    assert (test["statistic"], test["df"]) == pytest.approx((paired.statistic, paired.df))


def test_equalities_give_hotellings_test():
    found = run("same means", WIDE, ORIGINAL.assign(x=ORIGINAL.x - 0.8))["hypotheses"][0]
    # The original's error doubles the variance, and T²(3, 23) = 23·3/21·F(3, 21).
    t2 = 24 * 0.8**2 * np.linalg.inv(ORIGINAL[COLUMNS].cov())[0, 0]
    assert found["f_bar"] == pytest.approx(t2)
    p = stats.f.sf(t2 / 2 * 21 / (23 * 3), 3, 21)
    assert found["p_value"] == pytest.approx(p, abs=4 * found["p_value_se"] + 1e-5)


def typed(table, by=None):
    parts = table.groupby(by) if by else [("", table)]
    return groups(
        **{
            f"{group}_{name}".strip("_"): (len(own), own[name].mean(), own[name].std())
            for group, own in parts
            for name in COLUMNS
        }
    )


def test_typed_means_and_correlations_give_what_the_file_gives():
    r = ORIGINAL[COLUMNS].corr()
    pairs = {"x": {"y": r.x.y, "z": r.x.z}, "Z": {"y": r.y.z}}
    original = typed(ORIGINAL) | {"within": {"correlation": pairs}}
    new = {"data": {"file": NEW, **WIDE}}
    found = replicheck.prior_predictive_check(original, new, "x > (y, z)")
    expected = run("x > (y, z)", WIDE)["hypotheses"][0]
    assert (found.f_bar, found.p_value) == pytest.approx((expected["f_bar"], expected["p_value"]))


def test_students_sleep_data_give_his_paired_t():
    # Student (1908): t(9) = 4.06, from R's summaries of its `sleep` data.
    study = groups(one=(10, 0.75, 1.789010), two=(10, 2.33, 2.002249))
    study["within"] = {"correlation": 0.7951702}
    result = replicheck.run({"original": study, "new": study, "h_rf": "two > one"}).to_dict()
    found = result["hypotheses"][0]["constraints"][0]["new"]
    assert (found["low"], found["high"]) == pytest.approx((0.7001142, 2.4598858), abs=1e-5)
    assert result["new"]["total_n"] == 10


MIXED = typed(ORIGINAL, "arm") | {"within": {"correlation": 0.6, "conditions": COLUMNS}}
INTERACTION = "p_x - p_y > q_x - q_y"


def test_a_mixed_plan_counts_people_and_matches_the_plan_of_the_difference():
    cells = replicheck.run({"original": MIXED, "h_rf": INTERACTION}).to_dict()["plan"]["n"]

    def difference(arm):
        x, y = (MIXED["groups"][f"{arm}_{name}"] for name in "xy")
        variance = x["sd"] ** 2 + y["sd"] ** 2 - 2 * 0.6 * x["sd"] * y["sd"]
        return x["n"], x["mean"] - y["mean"], variance**0.5

    spec = {"original": groups(p=difference("p"), q=difference("q")), "h_rf": "p > q"}
    assert set(cells.values()) == set(replicheck.run(spec).to_dict()["plan"]["n"].values())


def test_a_mixed_plan_takes_a_size_per_group():
    spec = {"original": MIXED, "h_rf": INTERACTION, "plan": {"n": {"p": 40, "q": 30}}}
    assert replicheck.run(spec).to_dict()["plan"]["n"]["q_z"] == 30


def test_rows_of_trials_give_what_columns_give():
    long = NEW.reset_index().melt(["index", "arm"], COLUMNS, "condition").sample(frac=1)
    rules = {"outcome": "value", "participant": "index", "within": "condition", "group": "arm"}
    found, expected = (
        replicheck.prior_predictive_check(MIXED, {"data": data}, "p_x > p_y & q_x > q_z")
        for data in ({"file": long, **rules}, {"file": NEW, "group": "arm", **WIDE})
    )
    assert (found.f_bar, found.p_value) == pytest.approx((expected.f_bar, expected.p_value))


def test_studies_whose_conditions_correlate_differently_get_a_caveat():
    found = run("x > z", WIDE, people(3, 60, [1, 0, 0], r=0.97))["hypotheses"][0]
    assert "covariance_differs" in [note["code"] for note in found["notes"]]


@pytest.mark.parametrize(
    ("original", "new", "h_rf", "message"),
    [
        ({}, NEW, "x > y", "but not in the original"),
        ("true", NEW, "x > y", "need the correlation between conditions"),
        ({"correlation": -0.6}, NEW, "x > y", "no real scores"),
        ({"correlation": {"x": {"y": 0.5}}}, NEW, "x > y", "no correlation for x with z and y"),
        ({"correlation": {"x": {"w": 0.5}}}, NEW, "x > y", "unknown condition 'w'"),
        ({"correlation": 0.5}, NEW, "d(x, y) > 0.1", "d has several meanings"),
        ({"correlation": 0.5}, NEW[:3], "x > y", "3 conditions need 4 people"),
        ({"correlation": 0.5}, NEW.assign(z=1.5), "x > y", "does not vary in 'z'"),
        ({"correlation": 0.5}, NEW.assign(z=1 - NEW.x - NEW.y), "x > y", "follow exactly"),
    ],
)
def test_what_cannot_be_done_right_is_refused(original, new, h_rf, message):
    first = typed(ORIGINAL) | ({"within": original} if original else {})
    with pytest.raises(InputError, match=message):
        replicheck.run({"original": first, "new": {"data": {"file": new, **WIDE}}, "h_rf": h_rf})


def test_an_original_difference_score_is_told_how_to_meet_conditions():
    new = {"data": {"file": NEW, **WIDE}}
    with pytest.raises(InputError, match=r"'statistic', with “dz = 0.500, N = 20”"):
        replicheck.run({"original": groups(gain=(20, 2, 4)), "new": new, "h_rf": "x > y"})
    original = {"statistic": {"test": "dz = 0.500", "n": 20}}
    assert replicheck.run({"original": original, "new": new, "h_rf": "x > y"}).conclusions["main"]


def test_the_same_people_have_one_n():
    study = groups(a=(20, 1, 1), b=(21, 0, 1)) | {"within": {"correlation": 0.5}}
    with pytest.raises(InputError, match="the same people met 'a', where n is 20"):
        replicheck.run({"original": study, "h_rf": "a > b"})


@needs_shared_data
def test_a_real_file_of_trials():
    original = groups(compatible=(24, 380, 50), incompatible=(24, 410, 55))
    data = {"file": SHARED_DATA / "size_space_trials.csv", "outcome": "RT", "within": "Mapping"}
    data |= {"participant": "Participant", "where": {"Response": "right"}}
    spec = {"original": original | {"within": {"correlation": 0.7}}, "new": {"data": data}}
    result = replicheck.run(spec | {"h_rf": "incompatible > compatible"}).to_dict()
    # The data's README, from pandas and SciPy.
    means = [group["mean"] for group in result["new"]["groups"].values()]
    assert means == pytest.approx([366.8709, 414.6724], abs=5e-5)
    d_z = result["hypotheses"][0]["grounds"]["effects"][0]["new"]["estimate"]
    assert d_z * 24**0.5 == pytest.approx(4.9353, abs=5e-5)


@pytest.mark.parametrize(("design", "conditions"), [("within", 10), (design_errors.UNEQUAL, 3)])
def test_a_true_replication_is_rejected_at_most_about_alpha_of_the_time(design, conditions):
    # The quick, seeded part of benchmarks/design_errors.py.
    rng = np.random.default_rng(4)
    rate, se = design_errors.Case.drawn(rng, design, "differences", conditions).rate(rng, 60, 20)
    assert 0.2 < rate < design_errors.LIMIT + 2 * se
