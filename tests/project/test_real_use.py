"""The manual's project, and other people's tables."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest
import yaml

from replicheck.project.overview.summary_csv import COLUMNS
from support import ROOT, SHARED_DATA, needs_shared_data

MANUAL = (ROOT / "docs" / "projects.md").read_text(encoding="utf-8")


def test_the_manuals_project_and_its_ci_job(project):
    for name, text in re.findall(r"<!-- save: (\S+) -->\n```\w+\n(.*?)```", MANUAL, re.DOTALL):
        project.write(name, text)
    for name, text in re.findall(r"<!-- append: (\S+) -->\n```\w+\n(.*?)```", MANUAL, re.DOTALL):
        project.write(name, Path(name).read_text() + text)
    job = yaml.safe_load(Path(".github/workflows/reports.yml").read_text())["jobs"]["reports"]
    in_ci = [step["run"] for step in job["steps"] if step.get("run", "").startswith("replicate")]

    def statuses(lines):
        return [project.command(*shlex.split(line)[1:]).status for line in lines]

    assert statuses(re.findall(r"^replicate .*", MANUAL, re.MULTILINE) + in_ci) == [0, 0, 0, 0]
    assert {name: row["verdict"] for name, row in project.by_id().items()} == {
        "labs": "confirmed",
        "pairs/anchoring": "confirmed",
        "pairs/priming": "rejected_low_power",
    }
    project.command("lock", "studies/labs.yaml")
    project.write("studies/labs.yaml", Path("studies/labs.yaml").read_text() + "alpha: 0.1\n")
    assert statuses(in_ci[:1]) == [3]


def test_the_manual_names_every_column():
    assert [column for column in COLUMNS if f"`{column}`" not in MANUAL] == []


@needs_shared_data
def test_rprojects_are_confirmed_exactly_when_the_sign_repeats(project):
    text = (SHARED_DATA / "rprojects.csv").read_text(encoding="utf-8")
    project.table(text, "title: $study")
    assert project.run("t.yaml").status == 0
    source, rows = list(csv.DictReader(text.splitlines())), project.json()["rows"]
    assert len(rows) == 94
    for typed, row in zip(source, rows, strict=True):
        assert (row["verdict"] == "confirmed") == (float(typed["ro"]) * float(typed["rr"]) >= 0)
        assert row["effects"][0]["new"] == pytest.approx(float(typed["rr"]))


@needs_shared_data
def test_fred_has_one_unusable_correlation(project):
    shutil.copy(SHARED_DATA / "fred.csv", ".")
    project.write(
        "fred.yaml",
        """\
for_each: {file: fred.csv, id: fred_id, where: {es_type_o: r, es_type_r: r}}
original: {correlation: {r: $es_value_o, n: $n_o}}
new: {correlation: {r: $es_value_r, n: $n_r}}
h_rf: same order
""",
    )
    ran = project.command("check", "fred.yaml")
    assert "120 kept, 2,044 skipped" in ran.out
    assert (ran.status, ran.out.count(": valid")) == (1, 119)
    assert "row 1189 (line 1190) of fred.csv: the column 'n_o' has no value" in ran.err
