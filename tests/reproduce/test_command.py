import copy
import json

import pytest
from typer.testing import CliRunner

from replicheck.cli import reproduce as command
from replicheck.cli.app import app
from replicheck.report.files.stamps import read_stamp
from replicheck.report.render import Page, Renderer
from replicheck.reproduce.comparison import Quoted


@pytest.fixture
def replicate(reproduction, monkeypatch, tmp_path):
    monkeypatch.setattr(command, "reproduce", lambda: reproduction)
    arguments = ["reproduce", "-o", str(tmp_path), "--format"]
    return lambda formats: CliRunner().invoke(app, [*arguments, formats], catch_exceptions=False)


def test_every_format_is_written(replicate, reproduction, tmp_path, pango):
    done = replicate("html,pdf,md,json")
    assert done.exit_code == 0
    assert "Table 3: 108 of 108 cells within .04" in done.stdout
    assert "Misprints: 3 of 3" in done.stdout
    files = {path.suffix: path for path in tmp_path.iterdir()}
    assert len(files) == 4
    assert all(path.stem == "reproduction" and read_stamp(path) for path in files.values())
    assert json.loads(files[".json"].read_bytes()) == reproduction
    # Figures 2a, 2b and 4 of the first paper, 1 to 4 of the second, and one for a misprint.
    assert files[".html"].read_text(encoding="utf-8").count("<img") == 8
    assert files[".pdf"].read_bytes().startswith(b"%PDF")
    assert "| .9101 | .9101 |" in files[".md"].read_text(encoding="utf-8")


def test_a_persons_file_is_kept_and_the_other_formats_are_written(replicate, tmp_path):
    own = tmp_path / "reproduction.md"
    own.write_text("My notes")
    done = replicate("md,json")
    assert done.exit_code == 1
    assert "reproduction.md" in done.stderr
    assert own.read_text() == "My notes"
    assert (tmp_path / "reproduction.json").exists()


def test_the_summary_counts_every_comparison(reproduction):
    parts = [reproduction["table_3"], *reproduction["quoted"].values()]
    assert [part["count"] for part in parts] == [108, 14, 18]
    assert reproduction["count"] == 140
    assert reproduction["agreeing"] == sum(part["agreeing"] for part in parts)


def test_the_page_marks_a_value_that_differs(reproduction):
    def marks(result):
        return Page(Renderer(), "reproduce/page.html", result).content("md").count(b"**differs**")

    changed = copy.deepcopy(reproduction)
    changed["table_3"]["blocks"][0]["rows"][0]["cells"][0]["agrees"] = False
    changed["p_rep"]["close"][0]["cells"][0]["agrees"] = False
    changed["uniformity"]["quoted"]["at_zero"]["agrees"] = False
    assert marks(changed) == marks(reproduction) + 3


@pytest.mark.parametrize(
    ("quoted", "inside", "outside"),
    [
        (Quoted(0.5, 2, "rounding alone"), 0.504, 0.506),
        (Quoted(0.5, 2, "three standard errors of .005 more", draws=10_000), 0.481, 0.479),
        (Quoted(0.5, 2, "a stated margin", margin=0.1), 0.59, 0.61),
        (Quoted(0.5, 2, "an upper bound", relation="<"), 0.1, 0.5),
        (Quoted(0.5, 2, "a lower bound", relation=">"), 0.9, 0.5),
    ],
)
def test_agreement_follows_from_the_numbers(quoted, inside, outside):
    assert quoted.beside(inside)["agrees"]
    assert not quoted.beside(outside)["agrees"]
