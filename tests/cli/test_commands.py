import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from replicheck.resources import examples
from support import FISCHER, ROOT


@pytest.fixture
def spec(command):
    Path("s.yaml").write_text(FISCHER)
    return Path("s.yaml")


def outputs():
    return {path.name: path.read_bytes() for path in Path("reports").iterdir()}


def test_run_writes_html_and_json_and_repeats_exactly(command, spec, tmp_path):
    ran = command("run", spec)
    assert (ran.status, ran.err) == (0, "")
    assert "p = .003, power = .66" in ran.out
    first = outputs()
    assert sorted(first) == ["s.html", "s.json"]
    assert command("run", spec.resolve()).status == 0
    assert outputs() == first
    assert str(tmp_path).encode() not in b"".join(first.values())


def test_bad_input_leaves_earlier_reports_untouched(command, spec):
    command("run", spec)
    before = outputs()
    spec.write_text(FISCHER + "alpha: 5\n")
    ran = command("run", spec)
    assert (ran.status, ran.out) == (1, "")
    assert ran.err.startswith("s.yaml:13:8: ")
    assert outputs() == before


def test_a_repeated_format_option_adds_up(command, spec):
    command("run", spec, "--format", "md", "--format", "json,bib")
    assert sorted(outputs()) == ["s.bib", "s.json", "s.md"]


def test_an_edited_report_and_a_users_own_file_are_kept(command, spec):
    command("run", spec, "--format", "md,html")
    edited = Path("reports/s.md").read_bytes().replace(b"Fischer", b"My manuscript")
    Path("reports/s.md").write_bytes(edited)
    Path("reports/s.json").write_text('{"mine": 1}')
    Path("reports/s.html").write_bytes(outputs()["s.html"].replace(b"\n", b"\r\n"))
    ran = command("run", spec, "--format", "md,json,html")
    assert ran.status == 1
    assert (outputs()["s.md"], outputs()["s.json"]) == (edited, b'{"mine": 1}')
    assert ran.out.count("Wrote") == 1


def test_an_output_folder_that_cannot_be_made_is_an_error(command, spec):
    ran = command("run", spec, "-o", spec)
    assert ran.status == 1
    assert "cannot write" in ran.err


def test_templates_can_be_replaced_one_at_a_time(command, spec):
    own = Path("mine/sections/verdict.html")
    own.parent.mkdir(parents=True)
    own.write_text("<p>Our lab says {{ h.verdict }}</p>")
    assert command("run", spec, "--templates", "mine", "--format", "md").status == 0
    assert b"Our lab says rejected_low_power" in outputs()["s.md"]
    assert b"The two studies" in outputs()["s.md"]
    for broken in ("\n{{ h.verdit }}", "\n{% if %}"):
        own.write_text(broken)
        ran = command("run", spec, "--templates", "mine", "--format", "md")
        assert (ran.status, ran.err[: len(f"{own}:2:")]) == (1, f"{own}:2:")


@pytest.mark.parametrize("arguments", [("run",), ("run", "s.yaml", "--format", "odt"), ("nope",)])
def test_wrong_usage_exits_with_2(command, spec, arguments):
    assert command(*arguments).status == 2


def test_a_missing_spec_is_an_error(command):
    ran = command("run", "absent.yaml")
    assert (ran.status, ran.err[:12]) == (1, "absent.yaml:")


def test_check_prints_the_matrices(command, spec):
    lines = [line.split() for line in command("check", spec).out.splitlines()]
    assert ["low", ">", "high", "R", "1", "-1", "0", ">=", "0"] in lines
    assert ["low", ">", "ego", "R", "1", "0", "-1", ">=", "0"] in lines


@pytest.mark.parametrize("name", examples())
def test_init_copies_an_example_with_its_data(command, name):
    assert command("init", "--example", name, "work/mine.yaml").status == 0
    assert command("check", "work/mine.yaml").status == 0


def test_init_never_overwrites(command, spec):
    assert command("init", spec).status == 1
    assert spec.read_text() == FISCHER
    assert "Did you mean 'fischer'?" in command("init", "--example", "fisher").err


def test_prep_gives_the_papers_values(command):
    found = json.loads(command("prep", "--d", "0.6", "--n", "10", "--json").out)
    # Trafimow et al. print .9101, and simulate a mean of .7808.
    assert found["true_p_pos"] == pytest.approx(0.9101, abs=5e-5)
    assert found["mean_p_pos"] == pytest.approx(0.7808, abs=5e-4)
    assert "of the time" in command("prep", "--d", "-0.6", "--n", "10").out
    assert command("prep", "--d", "nan", "--n", "0").status == 1


def test_the_schema_accepts_the_examples_and_refuses_a_misspelt_key(command):
    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(json.loads(command("schema").out))
    for path in (ROOT / "specs").rglob("*.yaml"):
        validator.validate(yaml.safe_load(path.read_text("utf-8")))
    assert not validator.is_valid(yaml.safe_load(FISCHER + "alhpa: 0.1"))


@pytest.mark.parametrize(
    ("arguments", "unloaded"),
    [
        (["--help"], {"numpy", "pydantic"}),
        (["check", "s.yaml"], {"scipy", "cvxpy", "pandas", "matplotlib"}),
        (["run", "s.yaml", "--format", "json"], {"cvxpy", "pandas", "matplotlib", "weasyprint"}),
    ],
)
def test_the_launcher_loads_only_what_a_command_needs(spec, arguments, unloaded):
    launch = [sys.executable, "-X", "importtime", ROOT / "replicate.py", *arguments]
    ran = subprocess.run(launch, capture_output=True, text=True, check=True)
    assert not unloaded & {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
