"""Format 1 with the fields that version 0.2 added must open in every later release too."""

import json
import shutil
from pathlib import Path

import pytest

import replicheck

STORED = Path(__file__).parent / "version-0.2"


def test_the_spec_is_still_as_registered_once_it_gives_its_design(tmp_path):
    shutil.copy(STORED / "study.lock.json", tmp_path)
    text, test = (STORED / "study.yaml").read_text("utf-8"), "F(1, 97) = 7.86, p = .006"
    spec = tmp_path / "study.yaml"
    spec.write_text(text.replace(test, f"{{test: '{test}', design: between}}"), "utf-8")
    result = replicheck.run(spec)
    registration = result.to_dict()["registration"]
    assert (
        registration["fingerprint"]
        == "ac8699d3d29ddd474ff04d07f1452b2092fdecf822a5eee598fb0045e3d2a454"
    )
    assert registration["lock"]["as_registered"]
    assert result.conclusions == {"main": "replicated"}


@pytest.mark.parametrize("name", ["study.json", "study.prereg.json"])
def test_stored_results_verify_and_render(command, name):
    assert command("verify", STORED / name).status == 0
    result = replicheck.Result(json.loads((STORED / name).read_text("utf-8")))
    assert "A stored study" in result.write("stored.html").read_text("utf-8")
