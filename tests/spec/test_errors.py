"""Bad input gets a position, what is wrong, and a way to fix it."""

import re

import pytest

from replicheck import InputError
from replicheck.analysis.prepare import prepare
from replicheck.spec.document import Document
from support import FISCHER

CLAIM = "h_rf: low > (high, ego)"


def problems(text):
    with pytest.raises(InputError) as error:
        prepare(Document.from_text(text, "s.yaml"))
    return error.value.problems


@pytest.mark.parametrize(
    ("old", "new", "place", "says"),
    [
        ("(high, ego)", "(hihg, ego)", "12:14", "Did you mean 'high'?"),
        ("title", "titel", "1:1", "Did you mean 'title'?"),
        ("mean: 0.36", "maen: 0.36", "4:19", "Did you mean 'mean'?"),
        ("ego:  {n: 45", "egos: {n: 45", "11:5", "Did you mean 'ego'?"),
        ("    ego:  {n: 45, mean: 0.13, sd: 0.64}\n", "", "8:3", "'ego' is missing"),
        ("high: {n: 28", "low:  {n: 28", "5:5", "also in line 4"),
        ("high: {n: 28", "LOW:  {n: 28", "5:5", "the same name"),
        ("0.36", "0,36", "4:25", "Use a point for decimals"),
        ("0.36", "'0,36'", "4:25", "Use a point for decimals"),
        ("{n: 28, mean: 0.36", "{n:28, mean: 0.36", "4:12", "space after the colon"),
        ("n: 48", "n: 1.000", "9:15", "could be 1 or 1000"),
        ("n: 48", "n: 47.5", "9:15", "whole number"),
        ("sd: 1.08", "sd: -1.08", "4:35", "never negative"),
        ("sd: 1.08", "sd: .nan", "4:35", "finite number"),
        ("sd: 1.08", "sd: 1.08, se: 0.2", "4:45", "both given"),
        (", sd: 1.08", "", "4:5", "sd, se or ci"),
        ("sd: 1.08", "ci: [0.3, 1.9]", "4:31", "not in the middle"),
        ("sd: 1.08}", "sd: 1.08", "5:9", "line 4 is closed"),
        ("    low:  {n: 28", "\tlow:  {n: 28", "4:1", "not tabs"),
        ("Fischer", "Fischer: a replication", "1:15", "single quotes"),
        ("Fischer", "!!python/name:os.system", "1:8", "as a tag"),
        (CLAIM, "h_rf: [low > (high, ego)]", "12:8", "splits this text at its comma"),
        (CLAIM, "h_rf: {one: low > (high, ego)}", "12:13", "splits this text at its comma"),
        (CLAIM, "h_rf: `low` > high", "12:7", "'`low` > high'"),
        (CLAIM, "h_rf: low*high > ego", "12:7", "linear"),
        (CLAIM, "h_rf: low > low", "12:7", "does not depend"),
        (CLAIM, "h_rf: low > high & high > low + 1", "12:20", "'low > high' and 'high > low + 1'"),
        (CLAIM, "h_rf: high > low", "12:7", "high − low is −0.55, below 0"),
        (CLAIM, "h_rf: d(low, high) > 0.8", "12:7", "d(low, high) is 0.65, below 0.8"),
        (CLAIM, "h_rf: low > 0.1\n  high < ego", "13:3", "Join constraints with &"),
        (CLAIM, "h_rf: low > high\n  -1 < ego", "12:7", "YAML joins these lines"),
        (CLAIM, "h_rf: |\n  low > high\n  low > eg\n", "14:9", "Did you mean 'ego'?"),
        (
            "{n: 28, mean: 0.36, sd: 1.08}",
            "M = 3.2, SD = 0.4, n = 30",
            "4:11",
            "{mean: 3.2, sd: 0.4",
        ),
        ("{n: 28, mean: 0.36, sd: 1.08}", "3.2 ± 0.4", "4:11", "0.4 as 'sd' or 'se'"),
        ("0.36", "3.2 ± 0.4", "4:25", "0.4 as 'sd' or 'se'"),
        (CLAIM, f"{CLAIM}\nalpha: 5", "13:8", "5% is 0.05"),
        (CLAIM, f"{CLAIM}\ntarget_power: 80", "13:15", "80% is 0.80"),
        (CLAIM, f"{CLAIM}\nformat: 2", "13:9", "later replicheck"),
        (CLAIM, f"{CLAIM}\nh_a: revresed", "13:6", "Did you mean 'reversed'?"),
        (CLAIM, f"{CLAIM}\nh_a: low > high", "13:6", "not an equality"),
        (CLAIM, f"{CLAIM}\nh_a: low = 1 & low = 2", "13:16", "no means can satisfy"),
        (CLAIM, f"{CLAIM}\nh_a: {{means: {{low: 0}}}}", "13:7", "is missing"),
        (CLAIM, f"{CLAIM}\nplan: {{n: 1}}", "13:11", "2 or more"),
        (CLAIM, "h_rf: >\n  low > high\n  –ego > -1", "12:7", "YAML joins these lines"),
        ("Fischer", "Experiment #2 revisited", "1:8", "drops the rest"),
        (CLAIM, f"{CLAIM}\nplan:\n data:\n  missing: 8, 9", "15:12", "Which is it?"),
        (CLAIM, f"{CLAIM}\nplan:\n data:\n  where:\n   x: ! bad", "16:7", "{not: value}"),
        (FISCHER, f"```yaml\n{FISCHER}```", "1:1", "Remove the ``` lines"),
        (CLAIM, "", "1:1", "'h_rf' is missing"),
        (FISCHER, "", "1:1", "replicate init"),
        (FISCHER, "a: &x [*x]", "1:4", "contains itself"),
    ],
)
def test_a_mistake_is_located_and_explained(old, new, place, says):
    first = problems(FISCHER.replace(old, new, 1))[0]
    assert str(first).startswith(f"s.yaml:{place}: ")
    assert says in str(first)
    assert first.hint


def test_the_offending_text_is_marked():
    (problem,) = problems(FISCHER.replace("(high, ego)", "(hihg, ego)"))
    assert str(problem).splitlines()[1:3] == ["    h_rf: low > (hihg, ego)", " " * 17 + "^^^^"]


def test_one_participant_in_every_group_gives_no_variance():
    (problem,) = problems(re.sub(r"n: 28(.*), sd: [\d.]+", r"n: 1\1", FISCHER))
    assert "every group has n = 1" in problem.message


@pytest.mark.parametrize("sd", ["sd: 1.08", "sd: 0.45"])
def test_all_of_a_files_errors_come_at_once_and_in_order(sd):
    text = FISCHER.replace(sd, "sd: -1").replace("(high, ego)", "(hihg, eggo)") + "alpha: 5\n"
    assert [p.location.line for p in problems(text)][1:] == [12, 12, 13]


def test_a_smallest_clash_is_named():
    claim = "h_rf: low > high + 1 & high > ego + 1 & ego > low + 1 & low > 0 & low < -0.001"
    (problem,) = problems(FISCHER.replace(CLAIM, claim))
    assert "satisfy 'low > 0' and 'low < -0.001' at once" in problem.message
