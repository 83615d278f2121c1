import base64
import io
import json
import re
import sys
from pathlib import Path

import pytest
import yaml
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from pypdf import PdfReader

import replicheck
from replicheck.report.formats import pdf
from replicheck.report.render import Renderer
from replicheck.resources import examples
from replicheck.result.whole import WholeResult
from support import FISCHER, groups

HOSTILE = "<script>x</script> $x$ {{ 7*7 }} [a](b) | *c* _d_ \\e &amp;"


def page(result):
    return Renderer().report(WholeResult.of(result.to_dict()))


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").body.get_text().split())


@pytest.fixture(scope="module")
def fischer():
    return page(replicheck.run(yaml.safe_load(FISCHER)))


@pytest.mark.parametrize("name", examples())
def test_every_example_renders_as_one_offline_page_with_alt_texts(name):
    report = page(replicheck.run(examples()[name]))
    html = BeautifulSoup(report.html, "html.parser")
    assert len(html("img")) >= 3
    assert all(image["src"].startswith("data:") and len(image["alt"]) > 20 for image in html("img"))
    assert not html.select("script, link, iframe")
    assert not re.search(
        r"\b(None|nan|inf)\b|[a-z]\.[A-Z]| [,.] |&[gl]t;|= [<>]", words(report.html)
    )
    assert json.loads(report.content("json"), parse_constant=pytest.fail) == report.data.to_dict()


def test_the_first_screen_has_the_verdict_and_a_sentence_to_copy(fischer):
    box = " ".join(BeautifulSoup(fischer.html, "html.parser").select_one(".verdict").text.split())
    assert "Not replicated: no sign of the claimed effect" in box
    assert "“rejected, with low power”" in box
    # The paper prints p = .003 and a power of .66.
    assert "F̄ = 3.38, p = .003 (α = .05). The check's power was .66" in box


def test_only_the_failed_constraint_is_marked():
    html = BeautifulSoup(page(replicheck.run(examples()["janiszewski"])).html, "html.parser")
    (failed,) = html.select(".stacked tr.failed th")
    assert failed.text.startswith("3. (“Low motivation, rounded anchor” − “Low motivation, precise")
    assert "F̄ = 0, p = 1.00" in html.select_one(".partly_replicated .apa").text
    assert (
        "Rounding could change the check's verdict"
        in html.select_one(".verdict.not_replicated").text
    )


def test_the_pdf_has_page_numbers_its_own_font_and_repeats_exactly(fischer, pango):
    content = fischer.content("pdf")
    pages = PdfReader(io.BytesIO(content)).pages
    assert f"Page 2 of {len(pages)}" in pages[1].extract_text()
    fonts = {
        f["/BaseFont"]
        for p in pages
        for f in (r.get_object() for r in p["/Resources"]["/Font"].values())
    }
    assert all("Report-" in font for font in fonts)
    assert not any(re.search(r"\s\.\n\d", p.extract_text()) for p in pages)
    assert content == pdf.to_pdf(fischer.html)


def test_a_pre_registration_invents_nothing_for_an_empty_heading():
    spec = yaml.safe_load(FISCHER) | {"new": None, "registration": {"design": "Blind coding."}}
    text = words(page(replicheck.run(spec)).html)
    assert "Materials, setting and blinding Blind coding." in text
    assert "Differences from the original" not in text
    assert "The hypothesis causes this, not the original" in text


def test_typed_decimals_are_kept():
    study = groups(a=(30, 0.501, 1), b=(30, 0.503, 1))
    spec = {
        "original": study,
        "new": study,
        "h_rf": "a < b",
        "h_a": {"means": {"a": 0.125, "b": 0}},
    }
    text = words(page(replicheck.run(spec)).html)
    assert all(typed in text for typed in ("0.501", "0.503", "a = 0.125"))


def test_users_text_stays_text():
    name = HOSTILE
    study = groups(**{name: (30, 1, 1), "中文": (30, 0, 1)})
    spec = {
        "title": HOSTILE,
        "outcome": "$\\frac{$",
        "original": study | {"label": HOSTILE},
        "new": study,
        "h_rf": {HOSTILE: {"constraints": f"`{name}` > 中文", "claim": HOSTILE}},
        "registration": {"design": "# one\n\n- two\n\n1. three\n\n> four"},
    }
    report = page(replicheck.run(spec))
    markdown = MarkdownIt("commonmark").enable("table").render(report.content("md").decode())
    for html in (report.html, f"<body>{markdown}</body>"):
        parsed = BeautifulSoup(html, "html.parser")
        assert parsed.h1.text == HOSTILE
        assert not parsed.select("script, a, blockquote")
        assert "# one - two 1. three > four" in words(html)
        assert name in words(html)
    for image in BeautifulSoup(report.html, "html.parser")("img"):
        assert b"<script" not in base64.b64decode(image["src"].partition(",")[2])


def test_no_line_ends_after_its_first_word(pango):
    text = "We will analyse a sample of 60 per group. The power to show the effect is .85, by t."
    page = "".join(f'<p style="width: {width}px">{text}</p>' for width in range(490, 540))
    html = f'<body style="font: 14px Report Sans">{page}</body>'
    lines = "".join(x.extract_text() + "\n" for x in PdfReader(io.BytesIO(pdf.to_pdf(html))).pages)
    assert "We will" in lines and "We" not in map(str.strip, lines.splitlines())


def test_rendering_fetches_nothing(tmp_path, pango):
    (tmp_path / "private.css").write_text("p::after { content: 'fetched' }")
    html = f'<link rel="stylesheet" href="{(tmp_path / "private.css").as_uri()}"><p>text</p>'
    assert PdfReader(io.BytesIO(pdf.to_pdf(html))).pages[0].extract_text() == "text"


def test_without_pango_the_other_formats_are_written(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "weasyprint", None)
    monkeypatch.setattr(pdf, "_setup", pdf._setup.__wrapped__)
    Path("s.yaml").write_text(FISCHER)
    ran = command("run", "s.yaml", "--format", "pdf,md,json")
    assert ran.status == 1
    assert all(system in ran.err for system in ("Pango", "apt install", "brew install", "Windows"))
    assert sorted(path.name for path in Path("reports").iterdir()) == ["s.json", "s.md"]


def test_a_notebook_shows_the_report():
    frame = BeautifulSoup(replicheck.run(examples()["eskine"])._repr_html_(), "html.parser").iframe
    assert "Undecided: too imprecise" in words(frame["srcdoc"])
