"""Several outcomes and controls from one sample: the plan, the lock and the report."""

import copy
import json
import shutil
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

import replicheck
from replicheck.resources import examples
from replicheck.web.trees import named_files
from support import groups

EXAMPLE = examples()["registered"]
DATA = EXAMPLE.with_suffix(".csv")
FINISHED = yaml.safe_load(EXAMPLE.read_text(encoding="utf-8"))
FINISHED["new"]["data"]["file"] = str(DATA)
PLAN = {key: value for key, value in FINISHED.items() if key != "new"}
TYPED = groups(letter=(9, 1, 1), diary=(9, 0, 1))


def changed(spec, *path, to):
    """A copy of the spec with one value set, or removed if that is None."""
    spec = part = copy.deepcopy(spec)
    for key in path[:-1]:
        part = part.setdefault(key, {})
    if to is None:
        del part[path[-1]]
    else:
        part[path[-1]] = to
    return spec


def save(spec):
    Path("study.yaml").write_text(yaml.safe_dump(spec, sort_keys=False), encoding="utf-8")


def word_text(path):
    document = docx.Document(path)
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    return " ".join(" ".join(part.text for part in (*document.paragraphs, *cells)).split())


def alone(name, spec):
    """The outcome as a spec of its own, in which a copy of its claim takes the other half of α."""
    own = spec["outcomes"][name]
    single = {key: own[key] for key in ("outcome", "original")} | {"correction": "bonferroni"}
    single["h_rf"] = {"main": own["h_rf"], "copy": own["h_rf"]}
    single["plan"] = spec["plan"] | {"data": spec["plan"]["data"] | own["data"]}
    whole = replicheck.run(single | ({"new": spec["new"]} if "new" in spec else {})).to_dict()
    (result,) = whole["outcomes"].values()
    return result | {"hypotheses": result["hypotheses"][:1]}


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    from replicheck.cli.lock import lock_spec

    path = tmp_path_factory.mktemp("locked") / "study.yaml"
    path.write_text(yaml.safe_dump(PLAN, sort_keys=False), encoding="utf-8")
    lock_spec(path, amend=False)
    return path.with_suffix(".lock.json")


def test_from_the_plan_through_the_lock_to_one_report(command):
    save(PLAN)
    planned = command("run", "study.yaml", "--format", "docx,json")
    assert "Collect 93 per group (186 in all), on the basis three_quarters for mood" in planned.out
    fingerprint = command("lock", "study.yaml").out.split("Fingerprint: ")[1].split()[0]
    text = word_text("reports/study.prereg.docx")
    assert fingerprint in text
    assert "H1 (mood) needs the largest sample, and so sets the size" in text
    assert "Welch's t test at a two-sided α = .025" in text
    table = docx.Document("reports/study.prereg.docx").tables[0]
    assert (len(table.rows), len(table.columns)) == (4, 7)
    for cell in (cell.text for row in table.rows for cell in row.cells):
        assert cell and not any(syntax in cell for syntax in ("α/", "_", "letter >", "Not stated"))

    save(FINISHED)
    assert "As registered" in command("check", "study.yaml").out
    assert command("run", "study.yaml", "--format", "docx,json").status == 0
    text = word_text("reports/study.docx")
    assert f"As registered. Fingerprint {fingerprint[:12]}" in text
    assert "The control passed: felt gratitude." in text
    assert text.count("Flow of participants in the new study") == 1
    verified = command("verify", "reports/study.json")
    assert verified.status == 0
    assert "Control 'felt_gratitude'" in verified.out and "these fields" not in verified.out

    report = json.loads(Path("reports/study.json").read_text(encoding="utf-8"))
    plan = json.loads(Path("reports/study.prereg.json").read_text(encoding="utf-8"))
    for name in ("mood", "helping"):
        single = alone(name, FINISHED)
        assert report["outcomes"][name]["hypotheses"] == single["hypotheses"]
        assert report["outcomes"][name]["new"] == single["new"]
        (single,) = alone(name, changed(PLAN, "plan", "n", to=93))["hypotheses"]
        (shared,) = plan["outcomes"][name]["hypotheses"]
        for key in ("powers", "sizes", "outlook", "bands", "power", "critical_value"):
            assert shared[key] == single[key]


def test_a_control_is_scipys_welch_test():
    rows = pd.read_csv(DATA).query("attention == 'passed'")
    letter, diary = (rows.gratitude[rows.condition == name] for name in ("letter", "diary"))
    expected = stats.ttest_ind(letter, diary, equal_var=False)
    result = replicheck.run(FINISHED)
    tested = result.to_dict()["controls"]["felt_gratitude"]["parts"][0]["new"]
    assert (tested["statistic"], tested["df"]) == pytest.approx((expected.statistic, expected.df))
    assert tested["p_value"] == pytest.approx(expected.pvalue)
    assert result.controls == {"felt_gratitude": True}
    assert result.conclusions == {"mood": "replicated", "helping": "not_replicated"}


def test_a_failed_control_leaves_undecided_what_was_not_replicated(command):
    ceiling = {"outcome": "Mood", "data": {"outcome": "mood"}, "claim": "letter < 4 & diary < 6"}
    save(changed(FINISHED, "controls", "ceiling", to=ceiling))
    ran = command("run", "study.yaml", "--format", "md,json")
    assert "Control ceiling: failed" in ran.out
    assert "helping: Undecided: a control failed" in ran.out and "mood: Replicated" in ran.out
    text = Path("reports/study.md").read_text(encoding="utf-8")
    assert text.index("A control failed: Mood") < text.index("Replicated")
    assert "Mood for “Gratitude letter” was below 4" in text
    assert command("verify", "reports/study.json").status == 0

    stored = json.loads(Path("reports/study.json").read_text(encoding="utf-8"))
    for path, value in (
        (("controls", "ceiling", "passed"), True),
        (("outcomes", "mood", "alpha"), 0.05),
    ):
        Path("edited.json").write_text(json.dumps(changed(stored, *path, to=value)))
        assert command("verify", "edited.json").status == 3


def test_the_power_of_a_control_is_the_noncentral_ts():
    plan = changed(PLAN, "plan", "n", to=20)
    power = replicheck.run(plan).to_dict()["controls"]["felt_gratitude"]["power"]
    assert power == pytest.approx(stats.nct.sf(stats.t.isf(0.025, 38), 38, 0.8 * 10**0.5))


@pytest.mark.parametrize(
    ("path", "value", "listed"),
    [
        (("outcomes", "helping"), None, "Outcomes: registered mood and helping; now mood"),
        (("controls",), None, "Controls: registered felt gratitude; now none"),
        (("controls", "felt_gratitude", "claim"), "diary > letter", "Claim (felt gratitude)"),
        (("controls", "felt_gratitude", "data", "outcome"), "mood", "Outcome (felt gratitude)"),
        (("outcomes", "mood", "data", "outcome"), "gratitude", "Outcome (mood): registered mood"),
        (("correction",), "none", "α: registered .025; now .05"),
        (("sides",), 1, "Sides of the tests: registered 2; now 1"),
        (("plan", "data", "where"), None, "Rows kept, by attention: registered passed; now none"),
    ],
)
def test_every_change_to_the_locked_study_is_listed_once(command, locked, path, value, listed):
    shutil.copy(locked, "study.lock.json")
    spec = changed(FINISHED, *path, to=value)
    del spec["registration"]["question"], spec["registration"]["theory"]
    save(spec)
    ran = command("check", "study.yaml")
    assert ran.status == 3
    assert ran.err.count(listed) == 1


def test_a_control_added_after_the_lock_does_not_rescue_the_registered_analysis(command, locked):
    shutil.copy(locked, "study.lock.json")
    save(
        changed(FINISHED, "controls", "late", to={"data": {"outcome": "id"}, "claim": "diary < 0"})
    )
    result = replicheck.run("study.yaml")
    assert result.conclusions["helping"] == "undecided"
    lock = result.to_dict()["outcomes"]["helping"]["registration"]["lock"]
    assert [entry["conclusion"] for entry in lock["registered_analysis"]] == ["not_replicated"]
    assert "Registered | helping | Not replicated" in result.write("r.md").read_text("utf-8")


def test_a_single_replication_can_be_amended_into_a_whole_study(command):
    single = {"original": groups(a=(40, 1, 1), b=(40, 0, 1)), "h_rf": "a > b", "plan": {"n": 30}}
    save(single)
    command("lock", "study.yaml")
    assert "decisions" in json.loads(Path("study.lock.json").read_text("utf-8"))["plan"]
    save(single | {"controls": {"check": {"claim": "a > b"}}})
    assert "Controls: locked none; now check" in command("lock", "study.yaml").err
    assert command("lock", "study.yaml", "--amend").status == 0
    assert "The plan was amended once" in command("check", "study.yaml").out


@pytest.mark.parametrize(("plan", "per_group"), [({"basis": "original"}, 97), ({"n": 50}, 50)])
def test_an_outcome_without_groups_has_the_whole_sample(plan, per_group):
    # Fisher's z needs 3 + ((1.960 + 0.842)/atanh 0.2)² = 194 people.
    outcomes = {
        "mean": {"original": groups(a=(40, 1, 1), b=(40, 0, 1)), "h_rf": "a > b"},
        "link": {"original": {"correlation": {"r": 0.2, "n": 200}}, "h_rf": "r > 0"},
    }
    result = replicheck.run({"outcomes": outcomes, "plan": plan}).to_dict()["outcomes"]
    assert result["mean"]["plan"]["n"] == {"a": per_group, "b": per_group}
    assert result["link"]["plan"]["n"] == {"r": 2 * per_group}


def test_outcomes_may_have_typed_results_and_a_project_has_a_row_for_each(command):
    outcomes = {
        name: {"original": groups(a=(n, 1, 1), b=(n, 0, 1)), "new": groups(a=new, b=(90, 0, 1))}
        for name, n, new in (("first", 40, (90, 1, 1)), ("second", 50, (90, 0, 1)))
    }
    save({"outcomes": outcomes, "h_rf": "a > b"})
    assert command("run", ".", "--format", "json").status == 0
    rows = pd.read_csv("reports/summary.csv")
    assert rows[["hypothesis", "n_original", "conclusion"]].values.tolist() == [
        ["first", 80, "replicated"],
        ["second", 100, "not_replicated"],
    ]


def test_an_outcomes_rules_win_over_the_files_own():
    spec = changed(FINISHED, "new", "data", "outcome", to="id")
    spec = changed(spec, "new", "data", "where", to={"attention": "passed"})
    spec = changed(spec, "outcomes", "mood", "data", "where", to={"gratitude": {"min": 3}})
    rows = pd.read_csv(DATA).query("attention == 'passed' and gratitude >= 3")
    stored = replicheck.run(spec).to_dict()["outcomes"]["mood"]["new"]["groups"]["diary"]
    assert stored["mean"] == pytest.approx(rows.mood[rows.condition == "diary"].mean())


@pytest.mark.parametrize(
    ("spec", "path", "value", "at", "message"),
    [
        (PLAN, ("outcomes", "helping", "h_rf"), "letter > dairy", None, "unknown"),
        (PLAN, ("outcomes", "mood", "h_rf"), None, None, "'h_rf' is missing"),
        (PLAN, ("outcomes", "mood", "alpha"), 0.01, None, "unknown key"),
        (PLAN, ("outcomes", "mood", "smallest_effect"), -1, None, ""),
        (PLAN, ("controls", "felt_gratitude", "claim"), "letter > dairy", None, "unknown"),
        (PLAN, ("controls", "felt_gratitude", "claim"), "letter = diary", None, "equality"),
        (PLAN, ("registration", "theory", "mod"), "Text", None, "no outcome, hypothesis or"),
        (PLAN, ("sides",), 3, None, "1 side or 2"),
        (PLAN, ("control",), {}, None, "unknown key"),
        (FINISHED, ("outcomes", "mood", "data", "outcome"), "mod", None, "mod"),
        (FINISHED, ("controls", "felt_gratitude", "data", "outcome"), "thanks", None, "thanks"),
        (FINISHED, ("new",), TYPED, "mood", "no results"),
        (PLAN, ("outcomes", "mood", "new"), TYPED, "helping", "no results"),
    ],
)
def test_a_problem_points_at_where_it_was_typed(spec, path, value, at, message):
    with pytest.raises(replicheck.InputError) as raised:
        replicheck.run(changed(spec, *path, to=value))
    problem, expected = raised.value.problems[0], ("outcomes", at) if at else path
    assert problem.path[: len(expected)] == expected
    assert message in problem.message


def test_a_blank_cell_cannot_change_an_outcomes_claim(command):
    Path("rows.csv").write_text("study,least\nwhole,0.1\nblank,\n")
    studies = {
        "original": groups(a=(40, 3, 1), b=(40, 0, 1)),
        "new": groups(a=(40, 3, 1), b=(40, 0, 1)),
    }
    outcomes = {"mood": studies | {"h_rf": "a > b + $least + 1"}}
    save({"for_each": {"file": "rows.csv", "id": "study"}, "outcomes": outcomes})
    ran = command("check", "study.yaml")
    assert "study/whole: valid" in ran.out
    assert ran.err.count("the column 'least' has no value") == 1


def test_the_page_saves_an_outcomes_own_files():
    own = {"outcomes": {"mood": {"new": {"data": {"file": "mood.csv"}}}}}
    assert named_files(FINISHED | own) == [str(DATA), "mood.csv"]


@pytest.mark.parametrize("published", [False, True])
def test_outcomes_on_different_arms_pass_over_each_others_groups(published, command):
    first = groups(a=(60, 0.8, 1), b=(60, 0, 1))
    if published:
        first = {"statistic": {"test": "t(118) = 4.4", "design": "between"}}
    second = groups(a=(60, 0.8, 1), c=(60, 0, 1))
    outcomes = {
        "one": {"original": first, "data": {"outcome": "y"}, "h_rf": "a > b"},
        "two": {"original": second, "data": {"outcome": "z"}, "h_rf": "a > c"},
    }
    rules = {"group": "arm", "rename": {"1": "a", "2": "b", "3": "c"}}
    spec = {"outcomes": outcomes, "plan": {"n": 50, "data": rules}}
    save(spec)
    assert command("lock", "study.yaml").status == 0
    arm, rng = np.repeat([1, 2, 3], 50), np.random.default_rng(1)
    y, z = (arm == 1) + rng.normal(size=(2, 150))
    # The third arm was not asked the first question.
    pd.DataFrame({"arm": arm, "y": np.where(arm < 3, y, np.nan), "z": z}).to_csv(
        "d.csv", index=False
    )
    save(spec | {"new": {"data": {"file": "d.csv"}}})
    result = replicheck.run("study.yaml")
    for name, scores, other in (("one", y, 2), ("two", z, 3)):
        outcome = result.to_dict()["outcomes"][name]
        assert outcome["registration"]["lock"]["status"] == "as_registered"
        expected = stats.ttest_ind(scores[arm == 1], scores[arm == other], equal_var=False)
        (effect,) = outcome["hypotheses"][0]["grounds"]["effects"]
        assert effect["test"]["statistic"] == pytest.approx(expected.statistic)
    assert command("verify", result.write("r.json")).status == 0

    save(spec | {"new": {"data": {"file": "d.csv", "where": {"z": {"min": -1}}}}})
    for outcome in replicheck.run("study.yaml").to_dict()["outcomes"].values():
        assert outcome["registration"]["lock"]["registered_analysis"]
