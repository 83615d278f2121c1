from pathlib import Path

import pytest

from replicheck.project.rows.placeholders import fill

HEAD = "id,ro,no,rr,nr"
GOOD = f"{HEAD}\na,0.5,50,0.3,100\nb,-0.4,60,0.1,120\n"


def test_cells_fill_values_and_nothing_else():
    tree = {"$a": ["$a", "$blank", "${b c}!"], "ci": ["$blank"], "x": "$$a $größe", "y": " $blank"}
    cells = {"a": "{k: [1]} $a", "blank": "", "b c": "2", "größe": "3"}
    assert fill(tree, cells) == {"$a": ["{k: [1]} $a", "2!"], "ci": None, "x": "$a 3", "y": None}


def test_a_row_gives_the_result_of_the_same_spec_typed_out(project):
    project.table(GOOD)
    project.write("t.lock.json", "not a lock, and not read")
    project.pair("typed.yaml", more="title: t/a\n")
    assert project.run("t.yaml", "typed.yaml").status == 0
    assert project.json("t/a.json") == project.json("typed.json")
    assert project.json("t/b.json")["hypotheses"][0]["matrices"]["R"] == [[-1]]


def test_dollars_are_plain_text_without_for_each(project):
    project.pair("s/a.yaml", more="title: for_each $5 or $$ $x\n")
    project.run("s")
    assert project.summary()[0]["title"] == "for_each $5 or $$ $x"


def test_a_blank_cell_means_the_default(project):
    table = f"{HEAD},a,t\na,0.5,50,0.3,100,0.01,One\nb,0.5,50,0.3,100,,\n"
    project.table(table, "alpha: $a\ntitle: $t")
    project.run("t.yaml")
    assert [(x["alpha"], x["title"]) for x in project.summary()] == [
        ("0.01", "One"),
        ("0.05", "t/b"),
    ]


def test_a_blank_cell_cannot_change_a_hypothesis(project):
    project.table(f"{HEAD},k\na,0.5,50,0.3,100,\n")
    project.write("t.yaml", Path("t.yaml").read_text().replace("same order", "r > $k + 0.1"))
    assert project.run("t.yaml").status == 1
    assert "the column 'k' has no value" in project.summary()[0]["error"]


def test_bad_rows_are_explained_and_filtered_ones_skipped(project):
    rows = "\nc,0.5,NA,0.3,100\nd,1.5,50,0.3,100\ne,0.5,,0.3,100\nf,0.5,50,0.3,5\n"
    project.table(GOOD + rows, source="id: id, where: {nr: {min: 10}}")
    ran = project.run("t.yaml")
    blank = "the column 'no' has no value, and original.correlation.n needs one"
    assert ran.status == 1
    assert [row["error"] for row in project.summary()] == [
        "",
        "",
        f"row 3 (line 5) of t.csv: {blank}",
        "row 4 (line 6) of t.csv: in 'ro', 1.5 is not a possible correlation",
        f"row 5 (line 7) of t.csv: {blank}",
    ]
    assert f"t.yaml:2:37: rows 3 (line 5), 5 (line 7) of t.csv: {blank}" in ran.err
    assert project.json()["tables"][0]["skipped"] == 1
    checked = project.command("check", "t.yaml")
    assert (checked.status, checked.err) == (1, ran.err)
    assert "t/b: valid" in checked.out


@pytest.mark.parametrize(
    ("more", "source", "error"),
    [
        ("title: $idd", "id: id", "t.yaml:5:8: t.csv has no column 'idd'"),
        ("title: $5", "id: id", "t.yaml:5:8: this $ names no column"),
        ("", "id: nope", "t.yaml:1:29: t.csv has no column 'nope'"),
        ("", "ids: id", "t.yaml:1:25: unknown key 'ids'"),
        ("alpah: 0.1", "id: id", "t.yaml:5:1: rows 1 (line 2), 2 (line 3) of t.csv: unknown key"),
    ],
)
def test_a_mistake_in_the_spec_is_shown_once(project, more, source, error):
    project.table(GOOD, more, source)
    ran = project.run("t.yaml")
    assert ran.status == 1
    assert ran.err.startswith(error)
    assert ran.err.count("t.yaml:") == 1


def test_a_table_that_is_gone_leaves_its_reports_stale(project):
    project.table(GOOD)
    project.run("t.yaml")
    Path("t.csv").unlink()
    project.run("t.yaml")
    assert [(x["id"], x["report"], x["stale"]) for x in project.summary()] == [("t", "t/", "TRUE")]
