"""The main part of each document is short, and reads in labels on any screen."""

import io

import pytest
from pypdf import PdfReader

import replicheck
from replicheck.report.figures.intervals import means
from replicheck.resources import examples
from replicheck.result.replication import ReplicationResult

LABELS = [
    f"{valence} feedback from {source}, given in {place}"
    for valence in ("Positive", "Negative")
    for source in ("a close friend", "an anonymous peer", "a senior supervisor")
    for place in ("public", "private")
]


@pytest.mark.parametrize("name", ["plan", "fischer"])
def test_the_main_part_for_one_hypothesis_has_at_most_three_pages(name, pango, tmp_path):
    written = replicheck.run(examples()[name]).write(tmp_path / "r.pdf")
    pages = [page.extract_text() for page in PdfReader(io.BytesIO(written.read_bytes())).pages]
    assert any(text.startswith("Appendix") for text in pages[:4])


def test_twelve_long_labels_stay_whole_in_the_claim_and_the_figure(tmp_path):
    groups = {
        f"g{i}": {"n": 30, "mean": -i, "sd": 1, "label": label} for i, label in enumerate(LABELS)
    }
    spec = {"original": {"groups": groups}, "new": {"groups": groups}, "h_rf": " > ".join(groups)}
    result = replicheck.run(spec)
    text = " ".join(result.write(tmp_path / "r.md").read_text("utf-8").split())
    assert "; ".join(LABELS) in text[: text.index("For your paper")]
    figure = means.__wrapped__(ReplicationResult(**result.to_dict()))
    assert [" ".join(label.get_text().split()) for label in figure.axes[0].texts] == LABELS


@pytest.mark.parametrize("name", ["binary", "plan", "sites"])
def test_no_table_is_wider_than_a_phone(name, page, tmp_path):
    written = replicheck.run(examples()[name]).write(tmp_path / "r.html")
    # Real sites have names such as this.
    html = written.read_text("utf-8").replace("Lab A", "uwmadison_inhouse_online")
    written.write_text(html, "utf-8")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(written.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    tables = page.locator("table").all()
    assert tables
    assert (
        max(table.evaluate("own => own.getBoundingClientRect().right") for table in tables) <= 390
    )
