"""Stimuli and clusters from a spec to its result. The files here are invented.

Expected values are lmerTest's and glmer's (with tolPwrss = 1e-11), where x is ±0.5.
"""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

import replicheck
from replicheck import InputError, limits
from replicheck.analysis.prepare import prepare
from replicheck.registration.decisions import decide
from replicheck.report.wording.effect_words import size
from replicheck.result.conclusions import EffectSize
from replicheck.spec.document import Document
from support import ROOT, SHARED_DATA, groups, needs_shared_data, reference

HERE = Path(__file__).parent
CASES = {case["id"]: case for case in reference("models")["cases"]}
BETWEEN = groups(a=(50, 5.6, 1), b=(50, 5, 1))
PAIRED = {"statistic": {"test": "t(29) = 3.1", "design": "paired"}}
PRIMED = groups(related=(24, 580, 70), unrelated=(24, 605, 75)) | {"within": {"correlation": 0.85}}
COUNTED = {"groups": {"a": {"n": 60, "events": 40}, "b": {"n": 60, "events": 25}}}
ODDS_RATIO = {"statistic": {"test": "OR = 2.1, 95% CI [1.3, 3.4]", "n": 200}}


def spec(original, name, h_rf, **rules):
    return {
        "original": original,
        "new": {"data": {"file": f"{HERE / name}.csv"} | rules},
        "h_rf": h_rf,
    }


def classes(original=BETWEEN, **rules):
    return spec(original, "classes", "a > b", **{"outcome": "y", "group": "arm"} | rules)


def words(original=PRIMED, h_rf="unrelated > related", **rules):
    usual = {"outcome": "rt", "participant": "subject", "within": "prime"}
    return spec(original, "stimuli", h_rf, **usual | rules)


def faces(original=PAIRED, **rules):
    usual = {"outcome": "rating", "participant": "rater", "within": "frame"}
    return spec(original, "crossed", "warm > cold", **usual | rules)


def with_table(tree, change):
    data = tree["new"]["data"]
    data["file"] = change(pd.read_csv(data["file"]))
    return tree


def number(column):
    return column.str[1:].astype(int)


def effect(tree, first, second):
    new = prepare(Document.from_mapping(tree)).as_given.new
    return new.observed.effect(np.array([(x == first) - (x == second) for x in new.names], float))


def assert_matches(effect, b, se, df=None):
    # The reference has five digits, and its optimiser's tolerance shows in the df.
    assert (effect.estimate, effect.se) == pytest.approx((b, se), rel=1e-3)
    assert df is None or effect.df == pytest.approx(df, rel=2e-3)


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=needs_shared_data) if "mirault" in x else x for x in CASES]
)
def test_the_reference_models(name):
    case = CASES[name]
    data = yaml.safe_load(case["data"])
    data["file"] = str(SHARED_DATA / "mirault.csv" if "mirault" in name else HERE / f"{name}.csv")
    tree = {"original": BETWEEN if name == "classes" else PAIRED, "new": {"data": data}}
    found = effect(tree | {"h_rf": case["h_rf"]}, *case["h_rf"].split(" > "))
    assert_matches(found, case["b"], case["se"], case.get("df"))


def test_a_covariate_may_describe_the_stimuli():
    # rating ~ x + age + (1 + x || rater) + (1 + x || face)
    tree = faces(stimulus="face", covariates="age")
    tree = with_table(tree, lambda rows: rows.assign(age=number(rows.face) % 7))
    assert_matches(effect(tree, "warm", "cold"), 0.27740008, 0.11395297, 22.77875)


def test_stimuli_and_clusters_together():
    # rating ~ x + (1 + x || rater) + (1 + x || face) + (1 + x || team)
    tree = faces(stimulus="face", cluster="team")
    tree = with_table(tree, lambda rows: rows.assign(team=number(rows.rater) // 3))
    assert_matches(effect(tree, "warm", "cold"), 0.27741859, 0.11380814, 22.757)


def incomplete(original=PAIRED):
    tree = faces(original, stimulus="face")
    return with_table(tree, lambda x: x[(number(x.rater) > 5) | (x.frame == "warm")])


def test_those_who_lack_a_condition_stay_in_the_model():
    assert_matches(effect(incomplete(), "warm", "cold"), 0.2667078, 0.1217995, 23.17307)
    new = replicheck.run(incomplete()).to_dict()["new"]
    everyone = pd.read_csv(HERE / "crossed.csv").rater.nunique()
    assert new["total_n"] == new["source"]["flow"][-1]["participants"] == everyone


def chain():
    def three_conditions(rows):
        rows["prime"] = np.where(
            rows.prime == "related", "c", np.where(number(rows["item"]) % 2, "b", "a")
        )
        return rows[(rows.index + 1) % 7 != 0]

    original = groups(a=(24, 640, 70), b=(24, 610, 70), c=(24, 580, 70))
    original["within"] = {"correlation": 0.85}
    return with_table(words(original, "a > b > c", stimulus="item"), three_conditions)


def test_each_step_of_a_chain_has_its_own_df():
    # rt ~ 0 + condition + (1 + x1 + x2 + x3 || subject) + (1 | item)
    assert_matches(effect(chain(), "a", "b"), -3.396794, 23.30585, 29.51932)
    assert_matches(effect(chain(), "b", "c"), 24.60422, 20.07245, 28.94121)


def passing(original):
    tree = classes(original, outcome="passed", event="yes", cluster="classroom")
    return with_table(tree, lambda rows: rows.assign(passed=np.where(rows.y > 5.5, "yes", "no")))


def liking(original):
    tree = faces(original, outcome="liked", event="yes", stimulus="face")
    return with_table(tree, lambda rows: rows.assign(liked=np.where(rows.rating > 4, "yes", "no")))


@pytest.mark.parametrize(
    ("tree", "b", "se"),
    [
        # glmer's SE, widened for 12 clusters that estimate two means.
        (lambda: passing(COUNTED), 0.4423414, 0.3544888 * (12 / 10) ** 0.5),
        (lambda: passing(ODDS_RATIO), 0.4423414, 0.3544888 * (12 / 10) ** 0.5),
        (lambda: liking(ODDS_RATIO), 0.5586516, 0.2039771),
    ],
)
def test_a_logistic_fit_is_compared_as_its_log_odds_ratio(tree, b, se):
    new = prepare(Document.from_mapping(tree())).new
    assert new.kind.name == "ratios"
    assert_matches(new.observed.effect(np.ones(1)), b, se)


@pytest.mark.parametrize(
    ("make", "key", "column"),
    [
        (classes, "cluster", "classroom"),
        (words, "stimulus", "item"),
        (lambda **rules: words(PAIRED, **rules), "stimulus", "item"),
        (lambda **rules: words({"correlation": {"r": 0.4, "n": 40}}, **rules), "stimulus", "item"),
    ],
)
def test_only_the_precision_of_an_effect_changes(make, key, column):
    def size(value):
        replication = prepare(Document.from_mapping(make(**{key: value})))
        return replication.new.observed.effects(replication.questions[0].hypothesis.rows).one(0)

    averaged, modelled = size("none"), size(column)
    assert modelled.size == pytest.approx(averaged.size)
    # The t values of the reference models.
    assert modelled.t == pytest.approx(1.3837, abs=1e-3) and averaged.t > 3


@pytest.mark.parametrize(
    "tree",
    [
        lambda: classes(cluster="classroom"),
        lambda: words(stimulus="item"),
        lambda: words({"correlation": {"r": 0.4, "n": 40}}, stimulus="item"),
        lambda: faces(stimulus="face"),
        chain,
        incomplete,
        lambda: incomplete(
            groups(warm=(30, 5, 1), cold=(30, 4.6, 1)) | {"within": PRIMED["within"]}
        ),
        lambda: passing(COUNTED),
        lambda: liking(PAIRED),
    ],
)
def test_a_result_is_reported_and_verified(command, tree):
    result = replicheck.run(tree())
    page = result.write("study.html").read_text(encoding="utf-8")
    assert "~ 0 + condition + (1" in page and "observations were analyzed with a" in " ".join(
        page.split()
    )
    result.write("study.json")
    verified = command("verify", "study.json")
    assert verified.status == 0 and "the fit of the mixed model" in " ".join(verified.out.split())


def test_the_example_gives_lme4s_variances():
    model = replicheck.run(ROOT / "specs" / "stimuli.yaml").to_dict()["new"]["mixed"]
    assert model["formula"] == "rt ~ 0 + condition + (1 + x || subject) + (1 | word)"
    variances = [term["variance"] for unit in model["units"] for term in unit["terms"]]
    expected = [4460.0409, 191.6357, 672.1441, 3008.7486]
    assert [*variances, model["residual_variance"]] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (lambda: classes(cluster="arm"), "'arm' has 2 values"),
        (lambda: classes(cluster="id"), "stands in one row only"),
        (lambda: words(stimulus="prime"), "'prime' has 2 values"),
        (lambda: words(cluster="item"), "one participant is in two clusters"),
        (lambda: words(stimulus="item", aggregate="median"), "each row as one answer"),
        (lambda: classes(stimulus="classroom"), "participant"),
        (lambda: classes(cluster="classroom", site="id"), "exclude each other"),
        (
            lambda: with_table(
                words(stimulus="item"), lambda x: x[(x.prime == "unrelated") | (x["item"] == "w0")]
            ),
            "related has only one stimulus",
        ),
        (
            lambda: with_table(
                classes(cluster="classroom"), lambda x: x.assign(y=number(x.classroom) ** 0.5)
            ),
            "does not converge: the outcome hardly varies",
        ),
        (
            lambda: with_table(
                classes(COUNTED, event="yes", cluster="classroom"),
                lambda x: x.assign(y=np.where((x.y > 5) & (x.arm == "a"), "yes", "no")),
            ),
            "never occurs in b",
        ),
        (lambda: classes(classes(cluster="classroom")["new"]), "only the new study"),
    ],
)
def test_what_cannot_support_the_model_is_refused_with_its_cause(tree, message):
    with pytest.raises(InputError, match=message):
        replicheck.run(tree())


def test_a_model_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MIXED_MODEL_ENTRIES", 100)
    with pytest.raises(InputError, match="60 participants and 32 stimuli is too large"):
        replicheck.run(words(stimulus="item"))


def labs(**rules):
    return spec(BETWEEN, "labs", "a > b", outcome="y", group="arm", **rules)


@pytest.mark.parametrize(
    ("make", "key", "column"),
    [(classes, "cluster", "classroom"), (words, "stimulus", "item"), (labs, "site", "lab")],
)
def test_a_silent_spec_is_asked_if_the_conclusion_depends_on_it(make, key, column):
    with pytest.raises(InputError, match="changes the conclusion") as raised:
        replicheck.run(make())
    allow, ignore = raised.value.problems[0].answers
    assert (allow.path, allow.value) == (("new", "data", key), column)
    allowed, ignored = (replicheck.run(make(**{x.path[-1]: x.value})) for x in (allow, ignore))
    assert ignored.conclusions["main"] == "replicated" != allowed.conclusions["main"]


@pytest.mark.parametrize("labs", [3, 6])
def test_stimuli_are_asked_about_beside_fixed_and_random_sites(labs):
    tree = with_table(words(site="lab"), lambda x: x.assign(lab=pd.factorize(x.subject)[0] % labs))
    with pytest.raises(InputError, match="'item' looks like 32 stimuli"):
        replicheck.run(tree)


def test_clusters_are_asked_about_if_only_a_control_depends_on_them():
    tree = with_table(classes(outcome="large"), lambda x: x.assign(large=x.y + (x.arm == "a")))
    tree["controls"] = {"mood": {"claim": "a > b", "data": {"outcome": "y"}}}
    with pytest.raises(InputError, match="changes the control “mood”") as raised:
        replicheck.run(tree)
    assert raised.value.problems[0].answers[0].path[-1] == "cluster"
    tree["new"]["data"]["cluster"] = "classroom"
    assert replicheck.run(tree).controls == {"mood": False}


def test_a_silent_spec_is_not_asked_if_the_conclusion_stays():
    tree = with_table(words(), lambda x: x.assign(rt=x.rt + 60 * (x.prime == "unrelated")))
    assert replicheck.run(tree).conclusions == {"main": "replicated"}


def codes(result):
    return [note["code"] for note in result["hypotheses"][0]["notes"]]


def test_stimuli_that_no_model_can_take_limit_the_conclusion():
    assert codes(replicheck.run(words(aggregate="median")).to_dict())[0] == "column_unfitted"


def test_one_sd_of_stimuli_cannot_plan_several_outcomes():
    outcome = {"original": PRIMED, "h_rf": "unrelated > related"}
    plan = {"stimulus": {"per_condition": 16, "sd": 40}}
    with pytest.raises(InputError, match="in one outcome's units"):
        replicheck.run({"outcomes": {"time": outcome, "errors": outcome}, "plan": plan})


def test_ignoring_the_stimuli_limits_the_conclusion():
    assert "sampling_ignored" in codes(replicheck.run(words(stimulus="none")).to_dict())


def after_a_lock(command, planned, used, **plan):
    rules = {"outcome": "y", "group": "arm"}
    tree = {
        "original": BETWEEN,
        "h_rf": "a > b",
        "plan": {"n": 150, "data": rules | planned} | plan,
    }
    Path("study.yaml").write_text(json.dumps(tree))
    assert command("lock", "study.yaml").status == 0
    shutil.copy(HERE / "classes.csv", ".")
    Path("study.yaml").write_text(
        json.dumps(tree | {"new": {"data": {"file": "classes.csv"} | used}})
    )
    return replicheck.run("study.yaml").to_dict()


def test_a_locked_plan_stands_with_a_caveat(command):
    result = after_a_lock(command, {}, {})
    assert result["hypotheses"][0]["conclusion"] == "replicated"
    assert codes(result)[0] == "column_overlooked"


def test_clusters_that_the_plan_allowed_for_are_not_called_a_deviation(command):
    result = after_a_lock(command, {}, {}, cluster={"size": 20, "icc": 0.1})
    text = result["hypotheses"][0]["notes"][0]["text"]
    assert "To follow the plan, name the column" in text
    assert "deviation" not in text


def test_a_logistic_fit_with_too_few_people_is_a_deviation(command):
    tree = passing(COUNTED) | {"plan": {"n": 200}}
    data = tree.pop("new")["data"]
    Path("s.yaml").write_text(json.dumps(tree))
    assert command("lock", "s.yaml").status == 0
    data["file"].to_csv("d.csv", index=False)
    Path("s.yaml").write_text(json.dumps(tree | {"new": {"data": data | {"file": "d.csv"}}}))
    last = replicheck.run("s.yaml").to_dict()["registration"]["lock"]["deviations"][-1]
    assert (last["registered"], last["now"]) == ("400", "300, fewer than planned")


def test_a_column_with_a_colon_is_one_name_in_the_formula():
    tree = with_table(words(stimulus="word: id"), lambda x: x.rename(columns={"item": "word: id"}))
    assert prepare(Document.from_mapping(tree)).new.file.mixed.formula.endswith("(1 | `word: id`)")


def test_dropping_a_registered_model_is_a_deviation(command):
    result = after_a_lock(command, {"cluster": "classroom"}, {"cluster": "none"})
    lock = result["registration"]["lock"]
    assert [change["what"] for change in lock["deviations"]] == ["Column of clusters"]
    assert lock["registered_analysis"][0]["conclusion"] == "undecided"


def test_planned_clusters_that_the_analysis_ignores_are_a_deviation(command):
    result = after_a_lock(command, {}, {}, cluster={"size": 25, "icc": 0.15})
    assert [x["what"] for x in result["registration"]["lock"]["deviations"]] == ["Clusters"]


@pytest.mark.parametrize(("size", "listed"), [(25, []), (5, [("60", "12, fewer than planned")])])
def test_fewer_clusters_than_planned_are_a_deviation(command, size, listed):
    result = after_a_lock(command, {"cluster": "classroom"}, {}, cluster={"size": size, "icc": 0.1})
    deviations = result["registration"]["lock"]["deviations"]
    assert [(x["registered"], x["now"]) for x in deviations] == listed


def test_the_plans_clusters_and_stimuli_are_locked():
    def fingerprint(**plan):
        tree = {"original": PRIMED, "h_rf": "unrelated > related", "plan": plan}
        return decide(prepare(Document.from_mapping(tree)), None).fingerprint

    clusters = [{"size": 5, "icc": 0.1}, {"size": 6, "icc": 0.1}, {"size": 5, "icc": 0.2}]
    stimuli = [{"per_condition": count, "sd": sd} for count, sd in ((8, 9), (9, 9), (8, 8))]
    plans = [{}, *({"cluster": x} for x in clusters), *({"stimulus": x} for x in stimuli)]
    assert len({fingerprint(**plan) for plan in plans}) == len(plans)


def test_clusters_that_do_not_differ_still_limit_the_df_of_a_logistic_fit():
    tree = classes(COUNTED, outcome="passed", event="yes", cluster="classroom")
    tree = with_table(tree, lambda rows: rows.assign(passed=np.tile(["yes", "no"], 150)))
    new = prepare(Document.from_mapping(tree)).new
    assert new.observed.effect(np.ones(1)).df == pytest.approx(10)


def test_events_against_an_originals_mean_shares_get_a_linear_model():
    shares = groups(warm=(30, 0.6, 0.2), cold=(30, 0.5, 0.2)) | {"within": {"correlation": 0.5}}
    coded = with_table(
        faces(shares, stimulus="face"), lambda x: x.assign(rating=1 * (x.rating > 4))
    )
    counted, numbers = (prepare(Document.from_mapping(x)).new for x in (liking(shares), coded))
    weights = np.array([1.0, -1])
    assert counted.observed.effect(weights).t == pytest.approx(numbers.observed.effect(weights).t)


def test_a_mixed_model_is_not_called_welchs_test(tmp_path):
    path = replicheck.run(classes(cluster="classroom")).write(tmp_path / "study.md")
    assert "Welch" not in path.read_text(encoding="utf-8")


def test_a_logistic_fit_is_worded_in_odds_and_counts(tmp_path):
    text = replicheck.run(passing(COUNTED)).write(tmp_path / "study.md").read_text(encoding="utf-8")
    assert "correction for few clusters" in text
    assert "The odds are higher for “a” than for “b.”" in text
    assert "The odds ratio of “a” to “b” was not significant" in text and "of 150) for “a”" in text


def planned(command, original, h_rf, **plan):
    result = replicheck.run({"original": original, "h_rf": h_rf, "plan": plan})
    result.write("plan.json")
    assert command("verify", "plan.json").status == 0
    assert "mixed model" in " ".join(result.write("plan.html").read_text(encoding="utf-8").split())
    return result.to_dict()


def test_a_plan_gives_the_fewest_clusters_for_the_t_test_of_their_means(command):
    def power(clusters):
        df, se = 2 * clusters - 2, np.sqrt(2 * (0.15 + 0.85 / 25) / clusters)
        return stats.nct.sf(stats.t.isf(0.025, df), df, 0.45 / se)

    clusters = next(count for count in range(2, 99) if power(count) >= 0.8)
    result = planned(command, BETWEEN, "a > b", cluster={"size": 25, "icc": 0.15})
    assert result["plan"]["n"] == {"a": 25 * clusters, "b": 25 * clusters}
    assert result["hypotheses"][0]["powers"]["three_quarters"] == pytest.approx(power(clusters))


def test_a_plan_says_when_more_people_cannot_make_up_for_few_stimuli(command):
    # With endless people, the test is that of 16 words against 16 with d = 0.75 · 25/40.
    ceiling = stats.nct.sf(stats.t.isf(0.025, 30), 30, 0.75 * 25 / 40 * np.sqrt(8))
    result = planned(
        command, PRIMED, "unrelated > related", stimulus={"per_condition": 16, "sd": 40}
    )
    notes = {note["code"]: note["text"] for note in result["hypotheses"][0]["notes"]}
    assert f"{ceiling:.2f}"[1:] in notes["stimuli_limit_power"]
    assert "at least 73 stimuli" in notes["stimuli_limit_power"]


def test_a_plan_says_when_its_power_ignores_the_registered_clusters():
    tree = {"original": BETWEEN, "h_rf": "a > b", "plan": {"data": {"cluster": "classroom"}}}
    assert "sampling_not_planned" in codes(replicheck.run(tree).to_dict())


def text_of(notes, code):
    return next(note["text"] for note in notes if note["code"] == code)


@pytest.mark.parametrize(
    ("original", "ending"),
    [(PRIMED, "and the SD between them."), (PAIRED, "without the original's means and SDs.")],
)
def test_planning_the_stimuli_is_advised_only_where_it_can_be_done(original, ending):
    rules = {"participant": "subject", "within": "prime", "stimulus": "item"}
    tree = {"original": original, "h_rf": "unrelated > related", "plan": {"data": rules}}
    notes = replicheck.run(tree).to_dict()["hypotheses"][0]["notes"]
    assert text_of(notes, "sampling_not_planned").endswith(ending)


def test_the_noise_of_a_fit_gets_no_digits():
    tree = {"original": ODDS_RATIO, "new": COUNTED, "h_rf": "a > b"}
    result = replicheck.run(tree)._content.first
    [effect] = result.hypotheses[0].grounds.effects
    tied = EffectSize(estimate=1.000003, low=0.51, high=1.98)
    assert size(tied, effect, result) == "1.00 [0.51, 1.98]"


def test_the_note_on_r_quotes_the_test_of_the_model():
    original = {"statistic": {"test": "r(28) = .5"}}
    notes = replicheck.run(words(original, stimulus="item")).to_dict()["new"]["notes"]
    # As lmerTest has it.
    assert re.search(r"t\((29\.9\d|30(\.0\d)?)\) = 1\.38,", text_of(notes, "reduced_to_r"))


def test_labs_that_share_ids_get_advice_that_a_mixed_model_takes(tmp_path):
    rows, files = pd.read_csv(HERE / "stimuli.csv"), [tmp_path / "k.csv", tmp_path / "l.csv"]
    for file in files:
        rows.assign(unit=file.stem, rt=rows.rt + ord(file.stem)).to_csv(file, index=False)

    def notes(**rules):
        tree = words(file=list(map(str, files)), stimulus="item", **rules)
        return replicheck.run(tree).to_dict()["new"]["notes"]

    assert text_of(notes(), "ids_in_several_files").endswith("labs to 'participant'.")
    assert "ids_in_several_files" not in [x["code"] for x in notes(participant=["unit", "subject"])]


def test_clusters_numbered_within_schools_are_told_apart_by_a_formula():
    def within_schools(rows):
        return rows.assign(school=number(rows.classroom) // 3, room=number(rows.classroom) % 3)

    with pytest.raises(InputError, match="1000 \\* school"):
        replicheck.run(classes(cluster=["school", "room"]))
    tree = classes(cluster="own", compute={"own": "1000 * school + room"})
    found = effect(with_table(tree, within_schools), "a", "b")
    named = effect(classes(cluster="classroom"), "a", "b")
    assert_matches(found, named.estimate, named.se, named.df)


def test_a_mixed_model_has_the_r_of_its_own_printed_test():
    def effect(original):
        stored = replicheck.run(words(original, stimulus="item")).to_dict()
        return stored["hypotheses"][0]["grounds"]["effects"][0]

    printed = {"test": "b = 21.43, SE = 15.49, t(30) = 1.38", "n": 60, "design": "mixed"}
    both = effect({"statistic": printed})
    # That is lmerTest's test of these very data, and r = t/√(t² + df).
    r = 1.38 / np.sqrt(1.38**2 + 30)
    assert [both[x]["estimate"] for x in ("original", "new")] == pytest.approx([r, r], abs=0.002)


def test_a_coefficient_beside_a_logistic_model_is_asked_about():
    original = {"statistic": {"test": "b = 0.9, SE = 0.3, z = 3", "n": 57}}
    tree = classes(original, event="True", cluster="classroom")
    tree = with_table(tree, lambda rows: rows.assign(y=rows.y > rows.y.median()))
    with pytest.raises(InputError, match="logistic") as raised:
        replicheck.run(tree)
    original["statistic"]["test"] = raised.value.problems[0].answers[0].value
    stored = replicheck.run(tree).to_dict()
    assert stored["hypotheses"][0]["grounds"]["effects"][0]["original"][
        "estimate"
    ] == pytest.approx(0.9)


def test_files_that_each_number_their_clusters_are_asked_about(tmp_path):
    rows = pd.read_csv(HERE / "classes.csv")
    code = pd.factorize(rows.classroom)[0]
    for half, own in rows.assign(classroom=code // 2).groupby(code % 2):
        own.to_csv(tmp_path / f"{half}.csv", index=False)
    with pytest.raises(InputError, match="would be one cluster"):
        replicheck.run(classes(cluster="classroom", file=str(tmp_path / "*.csv")))


def test_participants_are_not_their_own_stimuli():
    with pytest.raises(InputError, match="both participant and stimulus"):
        replicheck.run(words(stimulus="subject"))
