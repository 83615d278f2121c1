"""Each library does its job once. `.ci/installs` runs this on the lowest versions allowed."""

import importlib
import pkgutil
from pathlib import Path

import pytest
from kinds import spec_of

import replicheck
from replicheck.report.files.output import FORMATS
from replicheck.report.formats import pdf
from replicheck.spec.document import Document
from replicheck.web.files.uploads import upload_folder
from replicheck.web.yaml_text import rewrite
from support import FISCHER


def test_every_module_imports():
    names = [module.name for module in pkgutil.walk_packages(replicheck.__path__, "replicheck.")]
    assert "replicheck.web.app" in [importlib.import_module(name).__name__ for name in names]


def test_help_and_wrong_usage_are_explained(command):
    assert "--format" in command("run", "--help").out
    assert command("run").status == 2


def test_a_report_is_written_in_every_other_format_and_verified(command):
    Path("fischer.yaml").write_text(FISCHER)
    ran = command("run", "fischer.yaml", "--format", ",".join(set(FORMATS) - {"pdf"}))
    assert ran.status == 0, ran.err
    assert command("verify", "reports/fischer.json").status == 0


def test_a_report_is_written_as_pdf(command, pango):
    Path("fischer.yaml").write_text(FISCHER)
    assert command("run", "fischer.yaml", "--format", "pdf").status == 0
    assert Path("reports/fischer.pdf").read_bytes().startswith(b"%PDF")


def test_constraints_that_clash_are_named(command):
    Path("clash.yaml").write_text(FISCHER.replace("(high, ego)", "high + 1 & high > low"))
    ran = command("check", "clash.yaml")
    assert ran.status == 1
    assert "high > low" in ran.err


def test_a_character_that_no_font_has_gets_a_warning(caplog, pango):
    pdf.to_pdf("<p>\u0378</p>")  # unassigned in Unicode
    assert "empty boxes for \u0378" in caplog.text


@pytest.mark.parametrize("kind", ["ancova", "logistic"])
def test_a_model_is_fitted(kind, tmp_path):
    assert replicheck.run(spec_of(kind, tmp_path)).to_dict()["new"]["model"]["coefficients"]


def test_the_page_keeps_comments_and_clears_its_uploads():
    document = Document.from_text("alpha: 0.05  # as planned\n", "spec")
    assert "# as planned" in rewrite(document, {"alpha": "0.01"})[0]
    with upload_folder() as folder:
        assert folder.is_dir()
    assert not folder.exists()
