"""The result has one shape, whichever interface reads it."""

import gc
import json
from pathlib import Path

import jsonschema
import pytest

import replicheck
from replicheck.resources import examples
from replicheck.stats.predictive.draws import Draws
from support import FISCHER, ROOT, groups

STORED = ROOT / "tests" / "stored" / "format-1"


def test_results_old_and_new_follow_the_printed_schema(command):
    schema = json.loads(command("schema", "--result").out)
    results = [replicheck.run(examples()[name]).to_dict() for name in ("sites", "correlation")]
    results += [
        json.loads(path.read_text("utf-8"))
        for path in (STORED / "study.json", STORED / "study.prereg.json")
    ]
    assert len(results) == 4
    for result in results:
        jsonschema.validate(result, schema)
    del results[0]["hypotheses"][0]["verdict"]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(results[0], schema)


def test_the_python_functions_return_the_caveats_of_the_report():
    original, new = groups(a=(90, 1, 1), b=(90, 0, 1)), groups(a=(90, 1, 1.5), b=(90, 0, 1.5))
    whole = replicheck.run({"original": original, "new": new, "h_rf": "a > b + 0.1"}).to_dict()
    notes = replicheck.prior_predictive_check(original, new, "a > b + 0.1").notes
    assert notes == whole["hypotheses"][0]["notes"]
    assert "one_scale_assumed" in [note["code"] for note in notes]
    inside = {"h_a": {"means": {"a": 1, "b": 0}}}
    for found in (
        replicheck.power(original, 20, "a > b", **inside),
        replicheck.sample_size(original, "a > b", **inside),
    ):
        assert "h_a_inside" in [note["code"] for note in found.notes]


def test_a_users_template_rewords_a_caveat_and_json_keeps_its_text(command):
    Path("s.yaml").write_text(FISCHER.replace("h_rf: low > (high, ego)", "h_rf: low > high = ego"))
    Path("own/notes").mkdir(parents=True)
    Path("own/notes/original_misfit.txt").write_text("Mind <{{ constraints[0] }}>.")
    assert command("run", "s.yaml", "--templates", "own").status == 0
    assert "Mind &lt;high = ego&gt;." in Path("reports/s.html").read_text("utf-8")
    assert "It misses high = ego" in Path("reports/s.json").read_text("utf-8")


def test_a_result_leaves_no_draws_for_the_garbage_collector():
    # A project's workers collect seldom, so draws held by a cycle would pile up there.
    gc.collect()
    gc.disable()
    try:
        before = sum(type(found) is Draws for found in gc.get_objects())
        for name in ("monin", "plan"):
            replicheck.run(examples()[name])
        assert sum(type(found) is Draws for found in gc.get_objects()) == before
    finally:
        gc.enable()
