"""Participants' words stay out of shared files, and an order that decides nothing is free."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

ORIGINAL = """\
original: {groups: {a: {n: 30, mean: 1, sd: 1}, b: {n: 30, mean: 0, sd: 1}}}
h_rf: a > b
"""
NAMES = [f"Roe{letter}" for letter in "abcdefghijkl"]
ROWS = "who,number,g,y,note,check\n" + "".join(
    f"{name},{4400 + i},{'ab'[i % 2]},{i * 7 % 5},{'' if i else 'Roe was here'},"
    f"{'failed' if i == 1 else 'passed'}\n"
    for i, name in enumerate(NAMES)
)
BY_NAME = {name: "ab"[i % 2] for i, name in enumerate(NAMES)}
BY_NUMBER = {str(4400 + i): "ab"[i % 2] for i in range(12)}


def spec(rules, plan=""):
    data = json.dumps({"file": "d.csv", "outcome": "y", "group": "g"} | rules)
    Path("s.yaml").write_text(f"{ORIGINAL}{plan}new: {{data: {data}}}\n")


def shared(command):
    ran = command("run", "s.yaml", "--format", "json,md")
    assert ran.status == 0, ran.err
    return "".join(path.read_text("utf-8") for path in Path("reports").iterdir())


@pytest.mark.parametrize(
    ("rules", "more"),
    [
        ({"group": "who", "rename": BY_NAME | {"Roez": "a"}}, ""),
        ({"group": "who", "recode": {"who": BY_NAME}}, ""),
        ({"group": "number", "rename": BY_NUMBER}, ""),
        ({"where": {"g": {"not": "Jane Roe"}}}, "x,4412,Jane Roe,1,,passed\n"),
        ({"rename": {"Jane Roe": "a"}}, "x,4412,Jane Roe,1,,passed\n"),
        ({"recode": {"g": {"a": "a", "b": "b", "Roe": "a"}}}, "x,4412,Roe,1,,passed\n"),
        ({"missing": ["ask Roe"]}, "x,4412,a,ask Roe,,passed\n"),
        ({"where": {"note": {"not": "Roe was here"}}}, ""),
        ({"where_any": [{"note": {"starts_with": "Roe w"}}, {"check": "passed"}]}, ""),
        ({"compute": {"out": 'who = "Roea"'}, "where": {"out": "0"}}, ""),
    ],
)
def test_people_are_counted_wherever_the_spec_names_them(command, rules, more):
    Path("s.yaml").write_text(ORIGINAL + "plan: {n: 5}\n")
    command("lock", "s.yaml")
    Path("d.csv").write_text(ROWS + more)
    spec(rules, "plan: {n: 5}\n")
    text = shared(command).lower()
    assert "roe" not in text and "4403 " not in text


def test_stock_and_common_answers_are_printed(command):
    Path("d.csv").write_text(ROWS.replace(",a,", ",upbeat,"))
    spec({"where": {"check": {"not": "failed"}}, "rename": {"upbeat": "a"}})
    text = shared(command)
    assert "check is not failed" in text and "upbeat → a" in text


@pytest.mark.parametrize(
    ("original", "rules", "key"),
    [
        ("correlation: {r: 0.5, n: 50}", {"correlate": ["x", "y"]}, "correlate"),
        (
            "n: 50, estimates: {x: {value: 1, se: 0.3}}",
            {"outcome": "y", "predictors": ["x", "w"]},
            "predictors",
        ),
        (
            "correlation: {r: 0.5, n: 50}",
            {"correlate": ["x", "y"], "where_any": [{"w": {"min": 1}}, {"x": {"max": 3}}]},
            "where_any",
        ),
    ],
)
def test_another_order_is_no_deviation(command, original, rules, key):
    rows = (f"{i * 3 % 7},{i * 7 % 11},{i % 5}\n" for i in range(30))
    Path("d.csv").write_text("x,y,w\n" + "".join(rows))
    plan = f"original: {{{original}}}\nh_rf: same order\nplan: {{n: 20, data: %s}}\n"
    Path("s.yaml").write_text(plan % json.dumps(rules))
    locked = command("lock", "s.yaml")
    assert locked.status == 0, locked.err
    turned = json.dumps(rules | {key: rules[key][::-1]})
    Path("s.yaml").write_text(plan % turned + "new: {data: {file: d.csv}}\n")
    assert "As registered" in command("check", "s.yaml").out


@pytest.mark.parametrize("verb", ["check", "run", "lock"])
def test_the_lock_of_a_renamed_spec_is_named(command, verb):
    Path("s.yaml").write_text(ORIGINAL + "plan: {n: 5}\n")
    command("lock", "s.yaml")
    Path("s.yaml").rename("final.yaml")
    ran = command(verb, "final.yaml")
    assert (ran.status, ran.err.startswith("s.lock.json")) == (1, True)
    Path("other.yaml").write_text(ORIGINAL.replace("mean: 1", "mean: 2"))
    assert command("check", "other.yaml").status == 0


@pytest.mark.parametrize("labs", [2, 5])
@pytest.mark.parametrize("groups", ["ab", "abc"])
def test_a_site_of_two_per_group_gives_no_scores_away(command, labs, groups):
    rng = np.random.default_rng(labs)
    rows = [
        f"tiny,{i},{g},{y + 1.5 * j}"
        for j, g in enumerate(groups)
        for i, y in enumerate((1.11, 7.77))
    ]
    rows += [
        f"lab{lab},{i},{g},{rng.normal(5 - j, 1):.2f}"
        for lab in range(labs)
        for j, g in enumerate(groups)
        for i in range(12)
    ]
    Path("d.csv").write_text("\n".join(["lab,person,g,y", *rows]))
    original = {"groups": {g: {"n": 30, "mean": 5 - j, "sd": 1} for j, g in enumerate(groups)}}
    data = {"file": "d.csv", "outcome": "y", "site": "lab", "group": "g", "participant": "none"}
    content = {"original": original, "new": {"data": data}, "h_rf": " > ".join(groups)}
    Path("s.yaml").write_text(json.dumps(content))
    # The SD of 1.11 and 7.77 is 6.66 / √2.
    assert not re.search(r"\b4\.7(1\b|093)", shared(command))
    sites = json.loads(Path("reports/s.json").read_text("utf-8"))["new"]["sites"]
    assert sites["tiny"]["a"] == {"n": 2, "mean": None, "sd": None}
    assert sites["lab0"]["a"]["sd"] > 0
    verified = command("verify", "reports/s.json")
    assert verified.status == 0, verified.out + verified.err
    assert "withheld" in verified.out and "these fields" not in verified.out
