"""The steps from an export to participants are registered, worded and compared."""

import json
import re
from pathlib import Path

import pytest

PLAN = """\
original: {groups: {a: {n: 40, mean: 2.6, sd: 1}, b: {n: 40, mean: 1.7, sd: 1}}}
h_rf: a > b
plan:
  n: 4
  data:
    recode: {Q1..Q2: {Low: 1, Mid: 2, High: 3}}
    where: {rt: {within_sd: 3}, task: {starts_with: main}, who: {not: [701, 702]}}
    where_any: [{arm: a, check: 1}, {arm: b, check: [0, 1]}]
    scores: {belief: {mean: Q1..Q2, reverse: Q2, range: [1, 3]}}
    participant: who
    outcome: belief
    group: arm
"""
NEW = "new: {data: {file: rows.csv}}\n"
ANSWERS = ["Low", "Mid", "High"]
ROWS = "who,arm,check,task,rt,Q1,Q2\n" + "".join(
    f"{701 + i // 3},{'ab'[i // 3 % 2]},1,main1,{i % 7},"
    f"{ANSWERS[i * i % 5 % 3]},{ANSWERS[i % 4 % 3]}\n"
    for i in range(36)
)


@pytest.fixture
def run(command):
    def run(text, formats="json"):
        Path("s.yaml").write_text(text)
        assert command("run", "s.yaml", "--format", formats).status == 0
        stem = "reports/s" if "new:" in text else "reports/s.prereg"
        return [Path(f"{stem}.{suffix}").read_text("utf-8") for suffix in formats.split(",")]

    Path("s.yaml").write_text(PLAN)
    Path("rows.csv").write_text(ROWS)
    assert command("lock", "s.yaml").status == 0
    return run


def test_the_preregistration_words_every_step(run):
    (document,) = run(PLAN, "md")
    for words in (
        "Low → 1, Mid → 2, High → 3",
        "within 3 SDs of the mean",
        "text that starts with main",
        "not one of 2 listed IDs",
        "arm is a and check is 1; or arm is b and check is 0 or 1",
        "the mean of Q1 to Q2, with Q2 reversed; answers run from 1 to 3",
        "each counts once, with the mean of their rows",
    ):
        assert words in document


def test_no_document_names_who_is_excluded(run):
    texts = [*run(PLAN, "json,md"), *run(PLAN.replace("702", "703") + NEW, "json,md")]
    assert not any(re.search(r"(?<![\w.])70[123](?![\w.])", text) for text in texts)


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("Q1..Q2: {Low", "q1..q2: {LOW", None),
        ("Mid: 2", "Mid: 2.5", "Answers recoded in q1..q2"),
        ("within_sd: 3", "within_sd: 1.2", "Rows kept, by rt"),
        ("702", "703", "Rows kept, by who"),
        ("[0, 1]", "1", "Rows kept, by one of several sets of rules"),
        ("reverse: Q2", "reverse: Q1", "Score “belief”"),
        ("who\n", "who\n    aggregate: median\n", "Average of each participant's rows"),
    ],
)
def test_a_changed_step_is_a_deviation(run, old, new, what):
    lock = json.loads(run(PLAN.replace(old, new) + NEW)[0])["registration"]["lock"]
    assert [deviation["what"] for deviation in lock["deviations"]] == ([what] if what else [])
    if what:
        planned = json.loads(run(PLAN + NEW)[0])["hypotheses"][0]
        assert lock["registered_analysis"][0]["f_bar"] == pytest.approx(planned["f_bar"])


@pytest.mark.parametrize(
    ("formula", "deviations"), [("(2*RT) +1.0", []), ("2 * (rt + 1)", ["Computed column “slow”"])]
)
def test_a_formula_is_locked_as_it_is_parsed(run, command, formula, deviations):
    plan = PLAN.replace("outcome: belief", "outcome: slow\n    compute:\n      slow: FORMULA")
    Path("s.yaml").write_text(locked := plan.replace("FORMULA", "2*rt+1"))
    assert command("lock", "s.yaml", "--amend").status == 0
    assert "2 * rt + 1" in run(locked, "md")[0].replace("\\", "")
    lock = json.loads(run(plan.replace("FORMULA", formula) + NEW)[0])["registration"]["lock"]
    assert [deviation["what"] for deviation in lock["deviations"]] == deviations


def test_a_reason_is_no_deviation(run):
    plan = PLAN.replace("check: 1}", "check: {is: 1, reason: failed the check}}")
    assert json.loads(run(plan + NEW)[0])["registration"]["lock"]["deviations"] == []


def test_the_order_of_items_is_no_deviation(run, command):
    plan = PLAN.replace("mean: Q1..Q2, reverse: Q2", "mean: [Q1, Q2], reverse: [Q1, Q2]")
    Path("s.yaml").write_text(plan)
    assert command("lock", "s.yaml", "--amend").status == 0
    (result,) = run(plan.replace("[Q1, Q2]", "[Q2, Q1]").replace("Low: 1", "Low: 1.0") + NEW)
    assert json.loads(result)["registration"]["lock"]["deviations"] == []


def test_the_paragraph_counts_excluded_trials(run):
    rules = "outcome: rt, group: arm, participant: who, where: {rt: {max: 5}}"
    (document,) = run(PLAN.split("plan:")[0] + NEW.replace("}}", f", {rules}}}}}"), "md")
    assert "Of the file’s 36 rows, 5 were excluded because “rt” was above 5." in document
    assert "no exclusions" not in document
