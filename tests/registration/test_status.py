"""The lock covers the claim's words, and every interface gives the same qualified status."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import replicheck
from support import ROOT

PLAN = """\
original: {groups: {a: {n: 40, mean: 1, sd: 1}, b: {n: 40, mean: 0, sd: 1}}}
outcome: Liking
h_rf: {constraints: a > b, claim: Priming raises liking}
plan: {n: 3, max_n: 9}
"""
WITH_RULES = PLAN.replace("max_n: 9", "max_n: 9, data: {outcome: y, group: g}")
TYPED = "new: {groups: {a: {n: 40, mean: 1, sd: 1}, b: {n: 40, mean: 0, sd: 1}}}\n"
ROWS = pd.DataFrame({"g": list("aaabbb"), "code": [1, 1, 1, 2, 2, 2], "y": [5, 6, 8, 1, 2, 4]})


@pytest.fixture
def check(command):
    def after(*locked, now):
        for text in locked:
            Path("s.yaml").write_text(text)
            assert command("lock", "s.yaml", "--amend").status == 0
        Path("s.yaml").write_text(now)
        return command("check", "s.yaml")

    return after


@pytest.mark.parametrize(
    ("locked", "now", "says"),
    [
        (PLAN, PLAN.replace("raises liking", "lowers prejudice"), "now Priming lowers prejudice"),
        (PLAN, PLAN.replace("Liking", "Prejudice"), "registered Liking; now Prejudice"),
        (PLAN, PLAN.replace("outcome: Liking", ""), "registered Liking; now none"),
        (
            PLAN.replace("outcome: Liking", "").replace(", claim: Priming raises liking", ""),
            PLAN,
            "registered none; now Priming",
        ),
    ],
)
def test_other_words_are_a_deviation(check, locked, now, says):
    ran = check(locked, now=now + TYPED)
    assert (ran.status, says in ran.err) == (3, True)


@pytest.mark.parametrize("new", ["", TYPED])
def test_naming_the_only_hypothesis_is_no_deviation(check, new):
    named = PLAN.replace("h_rf: ", "h_rf:\n  priming: ").replace(
        "Priming raises", "Priming  raises"
    )
    assert check(PLAN, now=named + new).status == 0
    found = replicheck.run("s.yaml").to_dict()["registration"]
    assert found["lock"]["status"] == "as_registered"
    assert found["fingerprint"] == found["lock"]["fingerprint"]


def test_an_open_choice_is_worded_beside_the_other_rules(check):
    plan = "original: {n: 50, estimates: {x: {value: 1, se: 0.3}}}\nh_rf: x > 0\nplan: {n: 8}\n"
    pd.DataFrame({"x": range(8), "y": [0, 0, 1, 0, 1, 0, 1, 1]}).to_csv("d.csv", index=False)
    new = "new: {data: {file: d.csv, outcome: y, event: 1, predictors: x}}"
    assert "(x; logistic, with the columns as they stand)" in check(plan, now=plan + new).out


PAIRED = """\
original:
  groups: {a: {n: 30, mean: 1, sd: 1}, b: {n: 30, mean: 0, sd: 1}}
  within: {correlation: 0.5}
h_rf: a > b
"""


def trials(items):
    """Twelve people, who each meet that many items of each condition."""
    rows = pd.MultiIndex.from_product([range(12), ["a", "b"], range(items)], names=["id", "c", "i"])
    table = rows.to_frame().assign(y=np.random.default_rng(0).normal(size=len(rows)))
    table.assign(i=table.c + table.i.astype(str)).to_csv("d.csv", index=False)
    return "new: {data: {file: d.csv, participant: id, within: c, outcome: y, stimulus: %s}}"


@pytest.mark.parametrize(("items", "status"), [(1, 0), (2, 3)])
def test_a_participant_column_is_a_deviation_only_if_rows_are_averaged(check, items, status):
    plan = PAIRED + "plan: {n: 12}\n"
    assert check(plan, now=plan + trials(items) % "none").status == status


@pytest.mark.parametrize("items", [8, 6])
def test_fewer_stimuli_than_planned_are_a_deviation(check, items):
    plan = PAIRED + "plan: {n: 12, stimulus: {per_condition: 8, sd: 1}, data: {participant: id}}\n"
    said = check(plan, now=plan + trials(items) % "i").err
    assert ("Number of stimuli: registered 16; now 12" in said) if items < 8 else not said


def test_a_lock_of_the_first_version_keeps_its_fingerprint_and_says_what_it_lacks(command):
    stored = shutil.copytree(ROOT / "tests/stored/format-1", "stored")
    spec, lock = Path(stored, "study.yaml"), Path(stored, "study.lock.json")
    before, tree = lock.read_bytes(), yaml.safe_load(spec.read_text()) | {"outcome": "Liking"}
    del tree["new"]
    tree["alpha"] = json.loads(before)["plan"]["decisions"]["alpha"]
    spec.write_text(yaml.safe_dump(tree))
    assert "but not the words" in command("check", spec).out
    assert (command("lock", spec, "--amend").status, lock.read_bytes()) == (0, before)
    found = replicheck.run(spec).to_dict()["registration"]
    assert found["fingerprint"] == json.loads(before)["plan"]["fingerprint"]


@pytest.mark.parametrize(
    ("locked", "now", "status", "says"),
    [
        ([WITH_RULES], "new: {data: {file: d.xlsx}}", "as_registered", "As registered."),
        ([PLAN + "alpha: 0.01", PLAN], TYPED, "amended", "amended once"),
        ([PLAN + TYPED], TYPED, "locked_after_data", "already held the new data"),
        ([WITH_RULES], TYPED, "partly_registered", "could not be checked"),
        ([WITH_RULES], "new: {data: {file: d.xlsx, sheet: Two}}", "partly_registered", "(Two)"),
        (
            [PLAN],
            "new: {data: {file: d.xlsx, outcome: {y: -1}, group: code, rename: {1: b, 2: a}}}",
            "partly_registered",
            "outcome (−y); group column (code); renamed levels (1 → b, 2 → a)",
        ),
        ([PLAN], "new: {summaries: {file: t.csv}}", "as_registered", "As registered."),
        ([PLAN], "new: {summaries: {file: t.csv, mean: x}}", "partly_registered", "mean: x"),
        ([PLAN + "seed: 2", PLAN], TYPED + "seed: 3", "deviates", "1 deviation from"),
    ],
)
def test_one_status_everywhere(check, command, locked, now, status, says):
    ROWS.to_excel("d.xlsx", sheet_name="Two", index=False)
    Path("t.csv").write_text("group,n,mean,x,sd\na,9,1,2,1\nb,9,0,1,1\n")
    checked = check(*locked, now=locked[-1].removesuffix(TYPED) + now)
    ran = command("run", "s.yaml", "--format", "md")
    for text in (checked.out + checked.err, ran.out, Path("reports/s.md").read_text("utf-8")):
        assert says in " ".join(text.split())
        assert ("As registered." in text) == (status == "as_registered")
    lock = replicheck.run("s.yaml").to_dict()["registration"]["lock"]
    assert lock["status"] == status


@pytest.mark.parametrize(
    ("column", "controls", "registered"),
    [
        ("flat", "", "undecided"),
        ("flat", "controls: {c: {claim: a > b, data: {outcome: high}}}\n", "undecided"),
        ("flat", "controls: {c: {claim: a - b > -9, data: {outcome: flat}}}\n", "undecided"),
        ("high", "", "not_replicated"),
        ("high", "controls: {c: {claim: a > b, data: {outcome: flat}}}\n", "not_replicated"),
    ],
)
def test_the_registered_analysis_keeps_its_own_controls(check, column, controls, registered):
    flat = np.tile([0, 1, 2], 40)
    rows = {"g": np.repeat(["a", "b"], 60), "y": flat, "flat": flat}
    pd.DataFrame(rows | {"high": flat + np.repeat([2, 0], 60)}).to_csv("d.csv", index=False)
    locked = f"controls: {{c: {{claim: a > b, data: {{outcome: {column}}}}}}}\n"
    check(WITH_RULES + locked, now=WITH_RULES + controls + "new: {data: {file: d.csv}}")
    result = replicheck.run("s.yaml").to_dict()
    lock = result.get("outcomes", {"": result})[""]["registration"]["lock"]
    assert lock["registered_analysis"][0]["conclusion"] == registered


def test_a_registered_control_keeps_its_two_sided_test(check):
    flat = np.tile([0, 1, 2], 40)
    # SciPy's ttest_ind gives this control a two-sided p of .075.
    weak = flat + np.repeat([0.27, 0], 60)
    pd.DataFrame({"g": np.repeat(["a", "b"], 60), "y": flat, "weak": weak}).to_csv("d.csv")
    plan = WITH_RULES + "controls: {c: {claim: a > b, data: {outcome: weak}}}\n"
    check(plan, now=plan + "sides: 1\nnew: {data: {file: d.csv}}")
    result = replicheck.run("s.yaml")
    [outcome] = result.to_dict()["outcomes"].values()
    assert list(result.conclusions.values()) == ["not_replicated"]
    assert outcome["registration"]["lock"]["registered_analysis"][0]["conclusion"] == "undecided"
