"""Files that users have stored must open in every later release."""

import json
from pathlib import Path

import pytest

import replicheck

STORED = Path(__file__).parent / "format-1"


def test_the_spec_is_still_as_its_lock_registered_it(command):
    ran = command("check", STORED / "study.yaml")
    assert ran.status == 0
    assert "c0d3ffdfa39f4d8342c117f065465e5ba4a1abce410400b5a5c77e531d0765d7" in ran.out


def test_the_spec_still_gives_its_stored_result():
    stored = json.loads((STORED / "study.json").read_text("utf-8"))
    found = replicheck.run(STORED / "study.yaml").to_dict()
    assert (
        found["registration"]["lock"]["amendments"] == stored["registration"]["lock"]["amendments"]
    )
    for now, then in zip(found["hypotheses"], stored["hypotheses"], strict=True):
        assert (now["verdict"], now["matrices"]) == (then["verdict"], then["matrices"])
        # A later release may draw other points: four standard errors of a difference.
        assert now["p_value"] == pytest.approx(then["p_value"], abs=4 * 2**0.5 * then["p_value_se"])


@pytest.mark.parametrize("name", ["study.json", "study.prereg.json"])
def test_stored_results_verify_and_render(command, name):
    assert command("verify", STORED / name).status == 0
    result = replicheck.Result(json.loads((STORED / name).read_text("utf-8")))
    text = result.write("stored.html").read_text("utf-8")
    assert "A stored study" in text
    # Its α is .025, but version 0.1 gave every constraint a 95% interval.
    assert "Original [95% interval]" in text and "97.5%" not in text
