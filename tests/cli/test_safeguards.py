"""Ways in which a project could mislead, or lose a user's work."""

from pathlib import Path

import pytest

from support import FISCHER

HEAD = """\
for_each: {file: t.csv}
original: {groups: {a: {n: 30, mean: 0.7, sd: 1}, b: {n: 30, mean: 0, sd: 1}}}
"""


@pytest.mark.parametrize(
    "rest",
    [
        "h_rf: [$cell, a > -5]",
        "h_rf: a > b\nnew: {statistic: {test: t(8) = 3, n: {a: 5, b: 5}, higher: $cell}}",
        "h_rf: a > b\nplan: {data: {where: {age: {min: $cell, max: 99}}}}",
    ],
)
def test_a_blank_cell_that_would_change_the_analysis_is_refused(command, rest):
    Path("t.csv").write_text("cell,name\n,x\n")
    Path("s.yaml").write_text(f"{HEAD}title: $name\n{rest}")
    ran = command("check", "s.yaml")
    assert ran.status == 1
    assert "the column 'cell' has no value" in ran.err


def test_check_fails_for_a_site_that_run_would_leave_out(command):
    Path("t.csv").write_text("lab,group,n,mean,sd\nx,a,9,1,1\nx,b,9,0,1\ny,a,9,1,1\n")
    new = "h_rf: a > b\nnew: {summaries: {file: t.csv, site: lab}}"
    Path("s.yaml").write_text(HEAD.partition("\n")[2] + new)
    ran = command("check", "s.yaml")
    assert ran.status == 1
    assert "the site y is left out" in ran.err


def test_an_edited_summary_is_kept_and_a_single_run_says_it_is_not_updated(command):
    Path("s.yaml").write_text(FISCHER)
    summary, project = Path("reports/summary.csv"), ("run", ".", "--format", "json")
    assert command(*project).status == 0
    assert "not updated" in command("run", "s.yaml", "--format", "json").out
    summary.write_bytes(edited := summary.read_bytes() + b"my note\r\n")
    assert [command(*project).status for _ in range(2)] == [1, 1]
    assert summary.read_bytes() == edited
    summary.unlink()
    assert command(*project).status == 0
