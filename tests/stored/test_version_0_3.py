"""Format 1 with the fields that version 0.3 added must open in every later release too."""

import json
from pathlib import Path

import pytest

import replicheck

STORED = Path(__file__).parent / "version-0.3"
FINGERPRINTS = {
    "whole": "c6281396b35bb382862f411108b04d0a5ef1b37ed52f5a003226fdf1f0c00944",
    "sites": "cc902e82bdc1f46371d625effee0681af058b0ebd0bba125b8d0ec4e2d6e4f0f",
}


def stored_result(name):
    return replicheck.Result(json.loads((STORED / name).read_text("utf-8")))


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_a_stored_spec_is_still_as_registered(name):
    result = replicheck.run(STORED / f"{name}.yaml")
    whole = result.to_dict()
    for outcome in whole.get("outcomes", {"": whole}).values():
        assert outcome["registration"]["fingerprint"] == FINGERPRINTS[name]
        assert outcome["registration"]["lock"]["status"] == "as_registered"
    assert result.conclusions == stored_result(f"{name}.json").conclusions


@pytest.mark.parametrize("name", FINGERPRINTS)
@pytest.mark.parametrize("suffix", ["json", "prereg.json"])
def test_stored_results_verify_and_render(command, name, suffix):
    assert command("verify", STORED / f"{name}.{suffix}").status == 0
    page = stored_result(f"{name}.{suffix}").write("stored.html")
    assert "A stored study" in page.read_text("utf-8")
