import io
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import Error as PlaywrightError
from pypdf import PdfReader

from replicheck import limits
from replicheck.project.overview import assemble as assembling
from replicheck.project.overview.summary_csv import summary_csv
from replicheck.report.render import Page, Renderer
from replicheck.resources import packaged

ROWS = """\
id,ro,no,rr,nr
same,0.5,50,0.45,100
a #1?,0.5,50,0.05,100
gone,0.5,50,-0.2,100
<b>weak,0.02,20,0.1,2000
bad,0.5,2,0.1,100
"""
VIEW = """[
  document.forms[0].find.value,
  ...[...document.querySelectorAll("#shown, #rows tr:not([hidden]) a")].map((x) => x.textContent),
]"""
GROUPS = "{groups: {a: {n: 50, mean: 0.6, sd: 1}, b: {n: 50, mean: 0, sd: 1}}}"


@pytest.fixture
def data(project):
    project.table(ROWS)
    project.run("t.yaml")
    return project.json()


@pytest.fixture
def replications(project, monkeypatch):
    """What the overview of ROWS is assembled from."""
    given, assemble = [], assembling.assemble

    def watched(title, tables, replications):
        given.extend(replications)
        return assemble(title, tables, replications)

    with monkeypatch.context() as patch:
        patch.setattr(assembling, "assemble", watched)
        project.table(ROWS)
        project.run("t.yaml")
    return given


@pytest.fixture
def overview(replications):
    return assembling.assemble("t", [], replications)


def test_counts_power_and_effects(data):
    assert list(data)[:4] == ["format", "generator", "version", "title"]
    assert [(v["verdict"], v["count"], v["share"]) for v in data["verdicts"]] == [
        ("confirmed", 3, 0.75),
        ("rejected_low_power", 1, 0.25),
    ]
    # An original of r = .02 with n = 20 predicts a new r of 0 as readily as any other.
    assert [row["too_little_power"] for row in data["rows"]] == [False, False, False, True]
    gone = data["rows"][2]
    assert gone["p_holm"] == 4 * gone["p_value"]
    assert (gone["effects"][0]["original"], gone["effects"][0]["new"]) == pytest.approx((0.5, -0.2))


def test_agreement_follows_from_the_criteria(data):
    # By Fisher's z, the new effect is significant in the original's direction in rows 1 and 4,
    # and differs from the original in rows 2 and 3. The check rejects only row 3.
    found = {entry["name"]: entry for entry in data["agreement"]["criteria"]}
    assert list(found) == ["prior_predictive", "vote", "interval", "difference", "sceptical"]
    assert [entry["met"]["count"] for entry in found.values()] == [3, 2, 1, 2, 1]
    assert found["vote"]["agrees_with"]["prior_predictive"] == {"count": 3, "of": 4, "share": 0.75}
    assert [data["agreement"][key] for key in ("all_met", "none_met", "split")] == [1, 1, 2]


def test_overwhelming_rejections_would_pass_holm_in_the_largest_project(project):
    project.table("id,ro,no,rr,nr\ngone,0.6,400,-0.4,400\n")
    project.write(
        "chain.yaml",
        "original: {groups: {a: {n: 90, mean: 2, sd: 1}, b: {n: 90, mean: 1, sd: 1},"
        " c: {n: 90, mean: 0, sd: 1}}}\n"
        "new: {groups: {a: {n: 90, mean: 0, sd: 1}, b: {n: 90, mean: 1, sd: 1},"
        " c: {n: 90, mean: 2, sd: 1}}}\nh_rf: a > b > c\n",
    )
    project.run("t.yaml", "chain.yaml")
    data = project.json()
    assert data["counts"]["rejected_after_holm"] == 2
    assert max(row["p_value"] for row in data["rows"]) < 0.05 / limits.REPLICATIONS


def test_holm_by_hand_with_bounds_carried_over(replications):
    tests = [(0.04, False), (0.01, True), (0.011, False), (0.5, False)]
    for (_, summary), (p, is_bound) in zip(replications[:4], tests, strict=True):
        summary.hypotheses[0].p_value, summary.hypotheses[0].p_value_is_bound = p, is_bound
    overview = assembling.assemble("t", [], replications)
    assert [row.p_holm for row in overview.rows] == pytest.approx([0.08, 0.04, 0.04, 0.5])
    assert [row.p_holm_is_bound for row in overview.rows] == [False, True, True, False]
    assert overview.counts.rejected_after_holm == 2


def test_a_plan_for_one_direction_is_said_to_have_a_size(project):
    project.write("s/plan.yaml", f"original: {GROUPS}\nh_rf: a > b")
    project.run("s")
    (row,) = project.summary()
    assert row["verdict"] == "unsuitable"
    assert row["in_words"].startswith(f"a plan for N = {row['n_new']} (unsuitable says only")


def test_rows_that_share_a_title_say_which_they_are(project):
    project.table(ROWS, "title: Our project")
    project.run("t.yaml", formats="html")
    report, overview = (
        BeautifulSoup(project.files()[name], "html.parser")
        for name in ("t/gone.html", "index.html")
    )
    assert (report.h1.text, overview.h1.text) == ("Our project: gone", "Our project")
    assert overview.select_one("#rows a").text == "t/same"
    assert project.by_id()["t/bad"]["title"] == "Our project: bad"


def test_plans_scales_and_claims_of_likeness(project):
    project.pair("s/r.yaml")
    project.write("s/plan.yaml", f"original: {GROUPS}\nh_rf: d(a, b) > 0.3\nplan: {{n: 70}}")
    claims = "{up: a > b, small: 'd(a, b) < 0.9', range: a - b > 0.1 & b - a > -1}"
    project.write("s/d.yaml", f"original: {GROUPS}\nnew: {GROUPS}\nh_rf: {claims}")
    assert project.run("s", formats="json,md").status == 0
    data, plan = project.json(), project.by_id()["plan"]
    assert [data["counts"][key] for key in ("finished", "plans", "tested")] == [2, 1, 4]
    assert data["effects"]["scales"] == {"two_group": 1, "correlation": 1}
    assert (data["agreement"]["count"], data["agreement"]["left_out"]) == (2, 2)
    assert (plan["p_holm"], plan["n_new"], plan["report"]) == ("", "140", "plan.prereg.md")
    assert b"(plan.prereg.md)" in project.files()["index.md"]


@pytest.mark.parametrize(
    ("text", "cell"),
    [("=1+1", "'=1+1"), ("\t@x", "'@x"), ("-2+3", "'-2+3"), ("a;=1", "a;'=1"), ("a\n=1", "a =1")],
)
def test_text_cannot_become_a_formula(overview, text, cell):
    row = overview.rows[0]
    row.id, row.f_bar, row.p_value = text, None, 1e-05
    head, first, *_ = summary_csv(overview).split(b"\r\n")
    assert head.startswith(b"\xef\xbb\xbfid,hypothesis,f_bar,p_value,power,verdict,error,")
    assert first.startswith(f"{cell},main,Inf,1e-05,".encode())


def test_the_page_reads_without_scripts_and_its_links_work(overview):
    page = BeautifulSoup(Page(Renderer(), "project/overview.html", overview).html, "html.parser")
    links = page.select("#rows a")
    assert [link.text for link in links] == ["t/same", "t/a #1?", "t/gone", "t/<b>weak"]
    assert links[1]["href"] == "t/a%20%231_.json"
    assert all(Path("reports", unquote(link["href"])).is_file() for link in links)
    assert page.h2.text == "Replicated: 2 of 4 claims"
    assert "Replication is rejected in 1 of 4 tests" in " ".join(page.text.split())
    assert "t/bad (row 5, line 6)" in page.text


def test_a_project_in_which_all_fails_still_has_an_overview(project):
    project.pair("s/a.yaml", 7)
    assert project.run("s", formats="html").status == 1
    assert b"a.yaml:2: 7 is not a possible correlation" in project.files()["index.html"]


@pytest.mark.parametrize("copies", [1, 63])
def test_the_pdf_lists_every_row(overview, copies, pango):
    overview.rows *= copies
    pdf = PdfReader(io.BytesIO(Page(Renderer(), "project/print.html", overview).content("pdf")))
    text = "".join(page.extract_text() for page in pdf.pages)
    assert text.count("t/gone") == text.count("t/<b>weak") == copies
    assert "&lt;" not in text


def test_conclusions_come_first_and_confirmed_never_stands_alone(project, overview):
    found = [row["conclusion"] for row in project.summary()]
    assert found == ["replicated", "not_replicated", "not_replicated", "replicated", ""]
    assert list(project.summary()[0])[19:21] == ["stale", "conclusion"]
    page = BeautifulSoup(Page(Renderer(), "project/overview.html", overview).html, "html.parser")
    sentences = " ".join(page.main.text.split()).split(". ")
    assert all("not thereby shown" in text for text in sentences if "confirmed" in text.lower())
    assert "rejected at all" not in page.text


def test_a_failed_row_has_its_title_and_its_place(project):
    project.table(ROWS, "title: Study $id")
    project.write("bad.yaml", "title: A spec\nh_rf: a > b")
    project.run("t.yaml", "bad.yaml", formats="html")
    assert [row["title"] for row in project.summary() if row["error"]] == ["Study bad", "A spec"]
    rows = BeautifulSoup(project.files()["index.html"], "html.parser").select("#rows tbody tr")
    assert "Study bad (t/bad) Not analysed" in " ".join(rows[4].text.split())


@pytest.mark.parametrize("way_back", ["history.back()", "document.querySelector('nav a').click()"])
def test_filters_and_order_survive_a_visit_to_a_report(project, page, way_back):
    project.table(ROWS)
    project.run("t.yaml", formats="html")
    page.goto(Path("reports/index.html").resolve().as_uri())
    shown = page.locator("#rows tbody tr:visible a").all_inner_texts
    page.get_by_role("button", name="Effect").click()
    assert shown() == ["t/gone", "t/a #1?", "t/<b>weak", "t/same"]
    # The one rejection has low power, and counts as a rejection all the same.
    page.get_by_label("Verdict").select_option(label="Rejected (1)")
    assert shown() == ["t/gone"]
    page.get_by_label("Verdict").select_option("")
    page.get_by_label("Find").fill("LITTLE power")
    assert shown() == ["t/<b>weak"]
    page.get_by_label("Find").fill("t/")
    page.get_by_role("button", name="Effect").click()
    page.get_by_label("Conclusion").select_option("not_replicated")
    page.get_by_role("link", name="Go to the list").click()
    page.get_by_role("link", name="t/gone").click()
    page.wait_for_selector("text=For your paper")
    # The page may be gone before the script's answer arrives.
    with suppress(PlaywrightError):
        page.evaluate(way_back)
    # Playwright is not told when Firefox restores a page, so locators would wait for ever.
    for _ in range(200):
        page.wait_for_timeout(50)
        with suppress(PlaywrightError):
            if page.evaluate("document.getElementById('shown')?.textContent"):
                break
    assert page.evaluate(VIEW) == ["t/", "2 of 5 shown", "t/a #1?", "t/gone"]


def test_a_by_column_has_its_own_filter_and_a_print_names_it(project, page):
    fields = ["field", "Social", "social", "Social Cognition", "", "Social"]
    rows = [f"{row},{field}" for row, field in zip(ROWS.splitlines(), fields, strict=True)]
    project.table("\n".join(rows), source="id: id, by: field")
    project.run("t.yaml", formats="html")
    page.goto(Path("reports/index.html").resolve().as_uri())
    page.get_by_label("Field").select_option(label="Social (3)")
    assert page.locator("#rows tbody tr:visible th").all_inner_texts() == [
        "t/same",
        "t/a #1?",
        "t/bad",
    ]
    assert not page.is_visible("#filtered")
    page.emulate_media(media="print")
    # Playwright cannot make Firefox pretend to print.
    assert page.is_visible("#filtered") == page.evaluate("matchMedia('print').matches")
    assert page.inner_text("#filtered") == "Filtered to 3 of 5 rows. Field: Social."
    assert page.inner_text("#replications") == "Selected replications"


def test_a_phone_shows_every_column_and_a_report_leads_back(project, page):
    project.table(ROWS, source="id: id, keep: nr")
    project.run("t.yaml", formats="html")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(Path("reports/t/gone.html").resolve().as_uri())
    page.get_by_role("link", name="Project overview").click()
    page.wait_for_selector("#rows")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("rows.scrollWidth <= rows.parentNode.clientWidth")


def test_the_example_runs(project):
    assert project.run(packaged("specs") / "project" / "effects.yaml").status == 0
    assert project.json()["title"] == "Eight two-group replications (invented data)"
    # The first row's d is (5.80 - 4.76) / 1.25.
    assert project.json()["rows"][0]["effects"][0]["new"] == pytest.approx(0.832)
