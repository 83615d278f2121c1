"""A plan is locked before the kind of its new study is known."""

import json
import shutil
from pathlib import Path

import pytest

import replicheck
from support import ROOT

CELLS = "{a: {n: 400, mean: 4.5, sd: 1.2}, b: {n: 400, mean: 4.1, sd: 1.2}}"
GROUPS = f"{{groups: {CELLS}}}"
REPEATED = f"{{groups: {CELLS}, within: {{correlation: 0.5}}}}"
T = "{statistic: {test: 't(58) = 2.9', design: between}}"
D = "{statistic: {test: d = 0.7, n: 60}}"
NEW_T = "{statistic: 't(798) = 8.1'}"


def spec(original, claim, new=None):
    return f"original: {original}\nh_rf: {claim}\n" + (f"new: {new}\n" if new else "")


def against_lock(command, plan, finished):
    Path("s.yaml").write_text(plan, "utf-8")
    assert command("lock", "s.yaml").status == 0
    Path("s.yaml").write_text(finished, "utf-8")
    assert command("run", "s.yaml", "--format", "json").status == 0
    return json.loads(Path("reports/s.json").read_text("utf-8"))["registration"]["lock"]


@pytest.mark.parametrize(
    ("original", "claim", "new"),
    [
        (T, "same order", "{statistic: {test: d = 0.3, n: 800}}"),
        (T, "a > b", GROUPS),
        (D, "same order", NEW_T),
        (D, "a > b", GROUPS),
        (GROUPS, "a > b", "{statistic: {test: 't(1598) = 6', design: between, higher: a}}"),
    ],
)
def test_a_new_study_of_any_kind_is_as_registered(command, original, claim, new):
    lock = against_lock(command, spec(original, claim), spec(original, claim, new))
    assert lock["deviations"] == []


@pytest.mark.parametrize(
    ("original", "claim", "new", "changed", "what"),
    [
        (T, "same order", NEW_T, ("2.9", "2.1"), "Original"),
        (T, "a > b", GROUPS, ("design: between", "n: {a: 10, b: 50}"), "Original"),
        (D, "same order", "{statistic: 't(798) = -1.1'}", ("0.7", "-0.7"), "Original"),
        (
            D,
            "a > b",
            "{statistic: {test: d = 0.3, n: 800, higher: a}}",
            ("n: 60", "n: 90"),
            "Original",
        ),
    ],
)
def test_a_change_is_a_deviation_and_the_registered_analysis_is_run(
    command, original, claim, new, changed, what
):
    honest = spec(original, claim, new)
    lock = against_lock(command, spec(original, claim), honest.replace(*changed))
    assert lock["deviations"][0]["what"] == what
    assert "SD" not in lock["deviations"][0]["now"]
    Path("honest.yaml").write_text(honest, "utf-8")
    (expected,) = replicheck.run("honest.yaml").to_dict()["hypotheses"]
    (found,) = lock["registered_analysis"]
    assert found["conclusion"] == expected["conclusion"]
    # The lock rounds the original to eight digits of its standard error.
    assert found["p_value"] == pytest.approx(expected["p_value"], rel=1e-6)


def test_a_short_sample_of_another_kind_is_a_deviation(command):
    plan = spec(D, "same order") + "plan: {n: 100}\n"
    lock = against_lock(command, plan, plan + "new: {statistic: {test: r = .3, n: 150}}\n")
    assert [(x["registered"], x["now"]) for x in lock["deviations"]] == [
        ("200", "150, fewer than planned")
    ]


@pytest.mark.parametrize("original", [T, T.replace("2.9'", "-2.9', higher: a"), D])
def test_naming_the_comparison_later_is_a_choice_and_no_deviation(command, original):
    plan = spec(original.replace(", higher: a", ""), "same order")
    lock = against_lock(command, plan, spec(original, "a > b", GROUPS))
    assert lock["deviations"] == []
    assert [choice["rule"] for choice in lock["open_choices"]] == ["a > b"]


def test_the_registered_analysis_of_a_one_sample_t_is_in_r(command):
    plan = spec("{groups: {iq: {n: 25, mean: 109, sd: 15}}}", "iq > 100")
    new = "new: {statistic: {test: 't(99) = 5', design: one sample}}\n"
    (entry,) = against_lock(command, plan, f"{plan}{new}alpha: .01\n")["registered_analysis"]
    assert entry["conclusion"] == "replicated"


@pytest.mark.parametrize(
    ("name", "answers", "new"),
    [
        (
            "between",
            {
                "'t(58) = -2.9'": "{test: 't(58) = -2.9', design: between, higher: a}",
                "0.2": "{r: 0.2}",
            },
            GROUPS,
        ),
        ("paired", {}, REPEATED),
        ("paired", {"n: 40": "n: 40, design: paired"}, REPEATED),
    ],
)
def test_a_lock_of_version_0_2_holds_once_its_questions_are_answered(command, name, answers, new):
    stored = ROOT / "tests" / "stored" / "published-0.2"
    locked = json.loads(Path(shutil.copy(stored / f"{name}.lock.json", ".")).read_text("utf-8"))
    plan = (stored / f"{name}.yaml").read_text("utf-8")
    for before, after in answers.items():
        plan = plan.replace(before, after)
    for text in (plan, f"{plan}new: {new}\n"):
        Path(f"{name}.yaml").write_text(text, "utf-8")
        registration = replicheck.run(f"{name}.yaml").to_dict()["registration"]
        assert registration["lock"]["status"] == "as_registered"
        assert registration["fingerprint"] == locked["plan"]["fingerprint"]
        assert registration["lock"]["planned_n"] == locked["plan"]["decisions"]["planned_n"]
    Path(f"{name}.yaml").write_text(plan, "utf-8")
    assert command("check", f"{name}.yaml").status == 0

    plan += "target_power: 0.85\n"
    Path(f"{name}.yaml").write_text(plan, "utf-8")
    assert command("lock", f"{name}.yaml", "--amend").status == 0
    for text in (plan, f"{plan}new: {new}\n"):
        Path(f"{name}.yaml").write_text(text, "utf-8")
        assert replicheck.run(f"{name}.yaml").to_dict()["registration"]["lock"]["deviations"] == []


def test_a_claim_of_less_than_a_number_is_as_registered_and_verifies(command):
    original = "{statistic: {test: 't(29) = -2.9', design: one sample}}"
    new = "{groups: {score: {n: 400, mean: 5.5, sd: 1}}}"
    lock = against_lock(command, spec(original, "score < 6"), spec(original, "score < 6", new))
    assert lock["status"] == "as_registered"
    assert command("verify", "reports/s.json").status == 0
