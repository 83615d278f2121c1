"""Word, figure files, Markdown for pandoc and BibTeX."""

import io
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import docx
import pytest
import yaml
from bs4 import BeautifulSoup
from PIL import Image

from replicheck.pipeline import compute
from replicheck.report.formats.markdown import to_markdown
from replicheck.report.formats.word.body import to_docx
from replicheck.report.render import Renderer
from replicheck.report.wording.bibliography import cite, to_bibtex, works
from replicheck.spec.document import Document
from support import FISCHER, groups

needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")


def page(spec):
    return Renderer().report(compute(Document.from_mapping(spec)))


@pytest.fixture(scope="module")
def fischer():
    return page(yaml.safe_load(FISCHER))


def word(html):
    return docx.Document(io.BytesIO(to_docx(html)))


def pandoc(text, *arguments):
    ran = subprocess.run(["pandoc", *arguments], input=text, capture_output=True, check=True)
    return ran.stdout.decode()


def test_word_has_all_headings_tables_and_pictures(fischer):
    content, html = fischer.content("docx"), BeautifulSoup(fischer.html, "html.parser")
    document = docx.Document(io.BytesIO(content))
    headings = [p.text for p in document.paragraphs if p.style.name.startswith("Heading")]
    assert headings == [" ".join(h.text.split()) for h in html.select("h2, h3, h4")]
    assert len(document.tables) == len(html("table"))
    alts = [shape._inline.docPr.get("descr") for shape in document.inline_shapes]
    assert alts == [" ".join(image["alt"].split()) for image in html("img")]
    assert {entry.date_time[0] for entry in ZipFile(io.BytesIO(content)).infolist()} == {1980}


def test_users_text_stays_text_in_word_and_in_a_figures_caption():
    name = "<b>x</b> ~a~ [b](c) & $d$"
    study = groups(a=(30, 1, 1), b=(30, 0, 1))
    study["groups"]["a"]["label"] = name
    spec = {"title": name, "original": study, "new": study, "h_rf": "a > b"}
    document = docx.Document(io.BytesIO(page(spec).content("docx")))
    assert document.core_properties.title == document.tables[0].cell(2, 0).text == name
    html = "<figure><img src='f.png'><figcaption>a](x) [b</figcaption></figure>"
    assert to_markdown(html) == "![a\\](x) \\[b](f.png)\n"


def test_word_keeps_italics_subscripts_and_spaces():
    html = "<p>\n So <i>p</i><sub>rep</sub>\n <b> = .5 </b>,\x01too<br> \nnext <!-- no --></p>"
    (paragraph,) = word(html).paragraphs
    assert paragraph.text == "So prep = .5 , too\nnext"
    assert [run.text for run in paragraph.runs if run.italic] == ["p"]
    assert [run.text for run in paragraph.runs if run.font.subscript] == ["rep"]


def test_a_word_table_has_a_number_a_title_and_only_horizontal_rules():
    document = word(
        "<h2>Means</h2><table><thead><tr><td></td><th colspan='2'>New</th></tr>"
        "<tr><th>Group</th><th>M</th><th>SD</th></tr></thead><tbody>"
        "<tr><th>a</th><td>1</td><td>2</td></tr><tr><th>b</th><td>3</td><td>4</td></tr></table>"
    )
    assert "".join(document.paragraphs[1]._p.xpath(".//w:t/text()")) == "Table 1Means"
    rows = document.tables[0].rows
    assert [cell.text for cell in rows[0].cells] == ["", "New", "New"]
    rules = [{e.tag.split("}")[1] for e in row._tr.xpath(".//w:tcBorders/*")} for row in rows]
    assert rules == [{"top", "bottom"}, {"bottom"}, set(), {"bottom"}]


def test_each_figure_is_an_svg_and_a_png_of_300_dpi(fischer):
    files = fischer.output("figures")
    assert len(files) == 2 * fischer.html.count("<img")
    assert b"<svg" in files["means.svg"]
    image = Image.open(io.BytesIO(files["means.png"]))
    # PNG stores whole dots per metre.
    assert (image.width, round(image.info["dpi"][0])) == (5 * 300, 300)


def test_markdown_links_figures_only_when_they_have_a_folder(fischer):
    assert b"![" not in fischer.content("md")
    linked = replace(fischer, figure_folder="a (b).figures").content("md").decode()
    names = re.findall(r"^!\[.+\]\(a%20%28b%29\.figures/(.+)\)$", linked, re.MULTILINE)
    assert names == [name for name in fischer.output("figures") if name.endswith("png")]


@needs_pandoc
def test_subscripts_and_figures_reach_latex(fischer):
    latex = pandoc(replace(fischer, figure_folder="f").content("md"), "-t", "latex")
    assert r"\emph{p}\textsubscript{rep}" in latex
    assert r"α\textsubscript{0}" in latex
    assert "✗" not in latex
    assert latex.count(r"\begin{figure}") == fischer.html.count("<img")
    assert latex.count(r"\begin{longtable}") == fischer.html.count("<table")


def test_the_references_are_the_works_that_are_cited(fischer):
    for report in (fischer, page(yaml.safe_load(FISCHER) | {"new": None})):
        html = BeautifulSoup(report.html, "html.parser")
        cited = {found["data-work"] for found in html("cite")}
        assert len(html.select(".reference")) == len(cited) < len(works())
        assert set(re.findall(r"@\w+\{(\w+)", report.content("bib").decode())) == cited
        for reference in html.select(".reference"):
            reference.decompose()
        for listed in html.select("cite, pre"):
            listed.decompose()
        assert not re.search(r"[a-z.],? \(?(19|20)\d\d\)", html.body.text)


def test_citations_follow_apa():
    assert cite("patil2016").striptags() == "Patil et al., 2016"
    assert cite("vanaert2018").striptags() == "van Aert & van Assen, 2018"
    assert cite("mathur2020", narrative=True).striptags() == "Mathur and VanderWeele (2020)"


def test_bibtex_keeps_the_capitals_of_names():
    titles = [work.bibtex for work in works().values() if "ANOVAreplication" in work.title]
    assert ["title = {{ANOVAreplication}: {Test} {ANOVA} repl" in x for x in titles] == [True]


def test_words_zoom_has_its_percentage():
    assert word("<p>x</p>").settings.element.xpath("./w:zoom/@w:percent") == ["100"]


@needs_pandoc
def test_every_bibtex_entry_can_be_read():
    text = to_bibtex("".join(map(cite, works()))).encode()
    found = {w["id"]: w for w in yaml.safe_load(pandoc(text, "-f", "bibtex", "-t", "csljson"))}
    assert found.keys() == works().keys()
    assert found["osc2015"]["author"] == [{"literal": "Open Science Collaboration"}]
    assert found["trafimow2010"]["container-title"] == "Psychological Methods"


def test_the_command_writes_each_format_and_keeps_an_edited_word_file(command):
    Path("s.yaml").write_text(FISCHER)
    assert command("run", "s.yaml", "--format", "md,figures,docx,bib").status == 0
    links = re.findall(r"\]\((.+\.png)\)", Path("reports/s.md").read_text(encoding="utf-8"))
    assert links
    assert {Image.open(Path("reports", link)).format for link in links} == {"PNG"}
    document = docx.Document("reports/s.docx")
    document.add_paragraph("A co-author's remark")
    document.save("reports/s.docx")
    ran = command("run", "s.yaml", "--format", "docx")
    assert (ran.status, "so it is kept" in " ".join(ran.err.split())) == (1, True)
    assert docx.Document("reports/s.docx").paragraphs[-1].text == "A co-author's remark"
