"""`for_each.keep` and `for_each.by`."""

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.stats import binomtest

from replicheck.stats.replication_rates import shrinkage, wilson_interval

ROWS = """\
id,ro,no,rr,nr,field,year,title,score
a,0.5,50,0.45,100,Social,10,=1+1,-0.5
b,-0.4,50,-0.05,100,social,9,Second,2
c,0.3,50,0.4,100,cognitive,10,Third,
d,0.5,50,0.4,100,,10,Fourth,1
bad,0.5,2,0.1,100,social,9,Fifth,3
"""


def test_kept_columns_reach_the_summary_and_the_table(project):
    project.table(ROWS, source="id: id, keep: [title, score], by: field")
    project.run("t.yaml", formats="html")
    rows = project.summary()
    assert list(rows[0])[20:] == [
        "conclusion",
        "in_words",
        "table_title",
        "score",
        "field",
        "stamp",
    ]
    assert [(row["table_title"], row["score"]) for row in rows[::4]] == [
        ("'=1+1", "-0.5"),
        ("Fifth", "3"),
    ]
    page = BeautifulSoup(project.files()["index.html"], "html.parser")
    assert [cell.text for cell in page.select("#rows tbody tr")[1]("td")[-3:]] == [
        "Second",
        "2",
        "social",
    ]


def test_rates_and_shrinkage_for_each_value(project):
    project.table(ROWS, source="id: id, by: [field, year]")
    project.run("t.yaml")
    field, year = (breakdown["groups"] for breakdown in project.json()["by"])
    assert [group["value"] for group in year] == ["9", "10"]
    counts = [(group["value"], group["replicated"], group["tested"]) for group in field]
    assert counts == [("cognitive", 1, 1), ("Social", 1, 2), ("", 1, 1)]
    # The second pair is negative, and counts in its own direction.
    assert field[1]["shrinkage"]["correlation"]["ratio"] == pytest.approx(0.5 / 0.9)
    assert field[0]["shrinkage"]["correlation"]["ratio_ci95"] is None


def test_an_unknown_column_is_located(project):
    project.table(ROWS, source="id: id, by: feild")
    ran = project.run("t.yaml")
    assert ran.status == 1
    assert all(text in ran.err for text in ("t.yaml:1", "feild", "field"))


@pytest.mark.parametrize(("count", "total"), [(0, 5), (37, 94), (3, 3)])
def test_wilsons_interval_is_scipys(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert wilson_interval(count, total) == pytest.approx(tuple(expected))


def test_the_interval_of_shrinkage_covers_the_truth():
    rng = np.random.default_rng(1)
    original = rng.uniform(0.2, 0.6, (2000, 12))
    new = 0.5 * original + rng.normal(0, 0.12, original.shape)
    intervals = [
        shrinkage(list(zip(*pair, strict=True))).ratio_ci95
        for pair in zip(original, new, strict=True)
    ]
    # Three standard errors of a share of 2,000.
    assert np.mean([low < 0.5 < high for low, high in intervals]) == pytest.approx(0.95, abs=0.015)
