from pathlib import Path

from replicheck import pipeline
from replicheck.project import cache

SITES = """\
original: {groups: {a: {n: 60, mean: 5.2, sd: 1}, b: {n: 60, mean: 4.6, sd: 1}}}
new: {summaries: {file: sites.csv, site: site}}
h_rf: a > b
"""
SITE_ROWS = "site,group,n,mean,sd\nx,a,50,5,1\nx,b,50,4.5,1\ny,a,40,5,1\ny,b,40,4.7,1\n"


def test_a_scan_skips_what_is_hidden_or_output_and_overwrites_nothing(project):
    names = ("a/x.yaml", "b/x.YML", "index.yaml", ".git/h.yaml", ".h.yaml", "reports/old.yaml")
    for name, r in zip(names, (0.1, 0.2, 0.3, 0.4, 0.4, 0.4), strict=True):
        project.pair(name, r)
    assert project.run(".", "index.yaml").status == 0
    reports = {row["id"]: row["report"] for row in project.summary()}
    assert reports == {"index": "index_.json", "a/x": "a/x.json", "b/x": "b/x.json"}
    found = [project.json(file)["new"]["groups"]["r"]["r"] for file in reports.values()]
    assert [round(r, 9) for r in found] == [0.3, 0.1, 0.2]


def test_a_folder_without_specs_writes_nothing(project):
    Path("empty").mkdir()
    ran = project.run("empty")
    assert (ran.status, ran.err.split("\n")[0]) == (1, "empty: this folder holds no spec")
    assert not Path("reports").exists()


def test_a_bad_spec_keeps_its_report_as_stale_on_every_run(project):
    project.pair("s/a.yaml")
    project.pair("s/b.yaml")
    project.run("s")
    before = project.files()["a.json"]
    project.pair("s/a.yaml", 7)
    first = project.run("s", "missing.yaml")
    assert first.err.startswith("s/a.yaml:2:24: 7 is not a possible correlation")
    again = project.run("s", "missing.yaml")
    assert (project.ran, again.status, again.err) == ([], 1, first.err)
    assert project.files()["a.json"] == before
    assert [(x["id"], x["verdict"], x["stale"]) for x in project.summary()] == [
        ("a", "", "TRUE"),
        ("b", "confirmed", "FALSE"),
        ("missing", "", "FALSE"),
    ]


def test_a_bad_site_is_listed_beside_the_result(project):
    project.write("s/m.yaml", SITES)
    project.write("s/sites.csv", SITE_ROWS + "z,a,30,5,\n")
    assert project.run("s").status == project.run("s").status == 1
    (row,) = project.summary()
    assert (row["verdict"], row["n_new"]) == ("confirmed", "180")
    assert row["error"] == "m.yaml: the site z is left out: Row 6: column 'sd' has no value."
    assert project.json()["counts"]["incomplete"] == 1


def test_a_bug_stops_one_spec_and_is_tried_again(project, monkeypatch):
    project.pair("s/a.yaml")
    project.pair("s/b.yaml")
    real = pipeline.compute
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "compute", lambda d: 1 / 0 if d.name == "a" else real(d))
        assert project.run("s").status == 1
    assert "failed unexpectedly (ZeroDivisionError)" in project.by_id()["a"]["error"]
    assert (project.run("s").status, project.ran) == (0, ["a"])


def test_a_users_own_files_are_kept(project):
    project.pair("s/a.yaml")
    for name in ("a.json", "summary.csv"):
        project.write(f"reports/{name}", "mine")
    assert project.run("s").status == project.run("s").status == 1
    assert project.files()["a.json"] == project.files()["summary.csv"] == b"mine"
    assert project.json()["rows"][0]["reports"] == {}


def test_only_what_changed_is_redone(project, monkeypatch):
    project.pair("s/a.yaml")
    project.write("s/m.yaml", SITES)
    project.write("s/sites.csv", SITE_ROWS)
    project.table("id,ro,no,rr,nr\nx,0.5,50,0.3,100\n")
    Path("own").mkdir()

    def redone(formats="json"):
        project.run("s", "t.yaml", "--templates", "own", formats=formats)
        return project.ran

    assert redone() == ["a", "m", "t/x"]
    project.pair("s/a.yaml")
    assert redone() == []
    project.pair("s/a.yaml", 0.2)
    assert redone() == ["a"]
    project.write("s/sites.csv", SITE_ROWS.replace("4.7", "4.8"))
    assert redone() == ["m"]
    project.table("id,ro,no,rr,nr\nw,0.5,50,0.1,100\nx,0.5,50,0.3,100\n")
    assert redone() == ["t/w"]
    project.command("lock", "s/a.yaml")
    assert (redone(), project.by_id()["a"]["lock"]) == (["a"], "locked_after_data")
    Path("reports/m.json").unlink()
    project.pair("s/a.yaml", 0.1)
    project.run("s/a.yaml")
    project.pair("s/a.yaml", 0.2)
    assert redone() == ["a", "m"]
    assert len(redone("md")) == 4
    assert redone("json,md") == []
    project.write("own/project/power.html", "<p>Ours</p>")
    assert redone("md") == []
    assert b"Ours" in project.files()["index.md"]
    project.write("own/sections/method.html", "")
    assert len(redone()) == 4
    monkeypatch.setattr(cache, "VERSION", "99")
    assert len(redone()) == 4


def test_a_missing_data_file_is_noticed_when_it_arrives(project):
    project.write("s/m.yaml", SITES)
    assert project.run("s").status == 1
    project.write("s/sites.csv", SITE_ROWS)
    assert project.run("s").status == 0


def test_a_damaged_cache_costs_only_time(project):
    project.pair("s/a.yaml")
    project.run("s")
    before = project.files()
    damaged = before[cache.FILE].replace(b"confirmed", b"rejected") + b'7\n["a", {"ke'
    Path("reports", cache.FILE).write_bytes(damaged)
    project.run("s")
    assert (project.ran, project.files()) == (["a"], before)


def test_outputs_do_not_depend_on_where_the_project_is(project, tmp_path):
    project.pair("s/a.yaml")
    project.pair("s/bad.yaml", 7)
    project.pair("s/locked.yaml")
    project.write("s/locked.lock.json", "{")
    project.run("s")
    project.run(tmp_path / "s", "-o", tmp_path / "other")
    assert project.files("other") == project.files()


def test_a_failing_template_is_listed_without_this_machines_paths(project, tmp_path):
    project.pair("s/a.yaml")
    project.write("own/report.html", '{% include "gone.html" %}')
    assert project.run("s", "--templates", tmp_path / "own", formats="md,json").status == 1
    (row,) = project.summary()
    assert (row["verdict"], row["report"]) == ("confirmed", "a.json")
    assert row["error"].startswith("report.html:1: this template fails: ")
    assert "/" not in row["error"]


def test_check_ranks_bad_input_above_a_deviation(project):
    project.pair("s/a.yaml")
    project.command("lock", "s/a.yaml")
    assert project.command("check", "s").status == 0
    project.pair("s/a.yaml", more="alpha: 0.1\n")
    assert project.command("check", "s").status == 3
    assert (project.run("s").status, project.json()["locks"]) == (0, {"deviates": 1})
    project.pair("s/b.yaml", 7)
    assert project.command("check", "s").status == 1
