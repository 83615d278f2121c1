"""A run replaces only what the same spec wrote, and leaves nothing stale unsaid."""

import csv
import io
import json
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import replicheck
from replicheck.report.files import output
from replicheck.report.files.owners import Owner
from replicheck.report.files.stamps import Stamp, read_stamp, stamped
from support import ROOT

PLAN = "original: {correlation: {r: 0.5, n: 50}}\nh_rf: same order\nplan: {n: 80, max_n: 90}\n"
MARKS = ("a" * 10, "b" * 10)
CACHE = Path("reports/.replicheck-cache.jsonl")


def write(name, r=0.3):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(f"{PLAN}new: {{correlation: {{r: {r}, n: 100}}}}\n")


def files(folder="reports"):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def load(name):
    return json.loads(Path("reports", name).read_text("utf-8"))


@pytest.fixture
def run(project):
    return project.run


def picture():
    Image.new("RGB", (2, 2)).save(file := io.BytesIO(), "png")
    return file.getvalue()


def archive():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        zipped.writestr("a.xml", "<a/>")
    return file.getvalue()


@pytest.mark.parametrize(
    ("suffix", "content", "read"),
    [
        (".json", b'{"a": 1}\n', json.loads),
        (".svg", b"<svg>a</svg>\n", lambda x: ElementTree.fromstring(x).text),
        (
            ".csv",
            b"a,stamp\r\n1,\r\n2,\r\n",
            lambda x: [len(r) for r in csv.reader(x.decode().splitlines())],
        ),
        (".png", picture(), lambda x: Image.open(io.BytesIO(x)).verify()),
        (".docx", archive(), lambda x: zipfile.ZipFile(io.BytesIO(x)).read("a.xml")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_stamp_is_unseen_by_readers_and_shows_any_edit(suffix, content, read, tmp_path):
    path, whole = tmp_path / f"file{suffix}", stamped(content, suffix, MARKS, "1" * 12)
    assert read(whole) == read(content)
    path.write_bytes(whole)
    assert read_stamp(path) == Stamp(True, MARKS, "1" * 12)
    path.write_bytes(whole[:1] + b"x" + whole[1:])
    assert not read_stamp(path).is_untouched


def test_no_checksum_of_a_png_is_taken_for_part_of_its_stamp(tmp_path):
    path = tmp_path / "figure.png"
    for marks in [(f"{number:010}",) for number in range(200)]:
        path.write_bytes(stamped(picture(), ".png", marks))
        assert read_stamp(path) == Stamp(True, marks)


def test_word_and_figure_files_are_replaced_until_they_are_edited(run):
    write("s.yaml")
    assert run("s.yaml", formats="docx,figures,bib").status == 0
    before = files()
    write("s.yaml", 0.1)
    assert run("s.yaml").status == 0
    assert files()[Path("reports/s.docx")] != before[Path("reports/s.docx")]
    with zipfile.ZipFile("reports/s.docx", "a") as document:
        document.writestr("word/comments.xml", "<comments/>")
    with Image.open(figure := next(Path("reports/s.figures").glob("*.png"))) as image:
        image.rotate(90).save(figure)
    before, ran = files(), run("s.yaml", formats="docx,figures")
    assert (ran.status, ran.err.count("so it is kept"), files()) == (1, 2, before)


def test_the_json_file_holds_the_result_and_nothing_else(run):
    write("s.yaml")
    run("s.yaml")
    assert load("s.json") == replicheck.run("s.yaml").to_dict()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("exp1/study.yaml", "exp2/study.yaml"),
        ("study.yaml", "../study.yaml"),
        ("exp1", "exp2"),
        ("exp1/study.yaml exp1/index.yaml", "exp2/study.yaml exp2/index.yaml"),
    ],
)
def test_one_name_does_not_serve_two_owners(run, first, second, monkeypatch):
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    for name in ("exp1/study", "exp2/study", "exp1/index", "exp2/index", "study", "../study"):
        write(f"{name}.yaml", len(name) / 100 + ("2" in name) / 10)
    assert run(*first.split()).status == 0
    CACHE.unlink(missing_ok=True)
    before, ran = files(), run(*second.split(), formats="md")
    assert (ran.status, files()) == (1, before)
    assert "another spec or project" in ran.err


def test_a_spec_called_index_and_an_overview_leave_each_other_alone(run):
    write("s/index.yaml")
    assert run("s").status == 0
    assert (run("s/index.yaml").status, "rows" in load("index.json")) == (0, True)
    shutil.rmtree("reports")
    assert run("s/index.yaml").status == 0
    assert (run("s").status, "hypotheses" in load("index.json")) == (1, True)


def test_a_project_may_grow_move_and_be_named_in_other_ways(run, monkeypatch):
    write("here/s/one/a.yaml")
    monkeypatch.chdir("here")
    assert run("s/one").status == 0
    shutil.copytree(".", "../clone", ignore=shutil.ignore_patterns(".*"))
    monkeypatch.chdir("../clone")
    for path, content in files().items():
        path.write_bytes(content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    for number, paths in enumerate((["s"], [Path("s").resolve()], ["s/b.yaml", "s/c.yaml"])):
        for name in ("s/one/a", "s/b", "s/c"):
            write(f"{name}.yaml", number / 10)
        assert run(*paths).status == 0
    monkeypatch.chdir("s/one")
    assert run("a.yaml", "-o", "../../reports").status == 0


@pytest.mark.parametrize("name", ["a.json", "index.json", "summary.csv"])
@pytest.mark.parametrize("edit", [lambda x: x.replace(b"0.05", b"0.01"), bytes.rstrip])
def test_an_edited_file_is_kept_without_the_cache(run, name, edit):
    write("s/a.yaml")
    run("s")
    CACHE.unlink()
    path = Path("reports", name)
    path.write_bytes(edited := edit(path.read_bytes()))
    write("s/a.yaml", 0.2)
    assert (run("s").status, path.read_bytes()) == (1, edited)


@pytest.mark.parametrize("path", ["s/a.yaml", "s"])
def test_a_format_that_is_no_longer_asked_for_is_updated_or_named(run, path):
    write("s/a.yaml", 0.31)
    run(path, formats="json,md")
    write("s/a.yaml", 0.42)
    report = Path("reports/a.md")
    assert (run(path).status, ".42" in report.read_text("utf-8")) == (0, True)
    report.write_bytes(b"My note\n" + report.read_bytes())
    write("s/a.yaml", 0.53)
    ran = run(path)
    assert (ran.status, f"Not up to date: {report}" in ran.out) == (0, True)
    Path("s/a.yaml").write_text(PLAN)
    assert "no longer has a new study" in run(path).out


def test_a_folder_of_files_loses_only_its_own_obsolete_ones(tmp_path):
    folder, owner, svg = tmp_path / "s.figures", Owner.of_spec(tmp_path / "s.yaml"), b"<svg/>\n"
    output.write_output(folder, {"old.svg": svg, "edited.svg": svg}, owner)
    (folder / "edited.svg").write_bytes(b" " + (folder / "edited.svg").read_bytes())
    (folder / "mine.svg").write_bytes(svg)
    output.write_output(folder, {"new.svg": svg}, owner)
    assert sorted(path.stem for path in folder.iterdir()) == ["edited", "mine", "new"]


def test_a_locked_preregistration_outlives_a_change_and_an_amendment(run, command):
    Path("s.yaml").write_text(PLAN)
    run("s.yaml")
    command("lock", "s.yaml")
    locked = Path("reports/s.prereg.json").read_bytes()
    Path("s.yaml").write_text(f"{PLAN}alpha: 0.01\n")
    assert "--amend" in run("s.yaml").out
    assert Path("reports/s.prereg.json").read_bytes() == locked
    assert load("s.prereg.draft.json")["alpha"] == 0.01
    command("lock", "s.yaml", "--amend")
    assert run("s.yaml").status == 0
    assert load("s.prereg.json")["alpha"] == 0.01
    earlier = Path("reports", f"locked-{json.loads(locked)['registration']['fingerprint'][:12]}")
    assert files().keys() == {Path("reports/s.prereg.json"), earlier / "s.prereg.json"}
    assert (earlier / "s.prereg.json").read_bytes() == locked


@pytest.mark.parametrize("run_again", [False, True])
def test_a_locked_preregistration_outlives_a_change_of_its_words(run, command, run_again):
    Path("s.yaml").write_text(f"{PLAN}registration: {{design: In the lab}}\n")
    run("s.yaml")
    command("lock", "s.yaml")
    if run_again:
        run("s.yaml")
        assert files().keys() == {Path("reports/s.prereg.json")}
    locked = Path("reports/s.prereg.json").read_bytes()
    Path("s.yaml").write_text(f"{PLAN}registration: {{design: Online}}\n")
    assert "as it was locked is now in" in run("s.yaml").out
    assert load("s.prereg.json")["registration"]["design"] == ["Online"]
    assert list(files(next(Path("reports").glob("locked-*"))).values()) == [locked]
    assert "as it was locked" not in run("s.yaml").out


@pytest.mark.parametrize("path", ["s/a.yaml", "s"])
def test_a_file_that_lost_its_stamp_is_named(run, path):
    write("s/a.yaml")
    run(path)
    Path("reports/a.docx").write_bytes(archive())
    write("s/a.yaml", -0.1)
    ran = run(path)
    assert (ran.status, f"Not up to date: {Path('reports/a.docx')}" in ran.out) == (0, True)


def test_a_project_goes_on_naming_a_file_that_lost_its_stamp(project):
    write("s/a.yaml")
    project.run("s")
    Path("reports/a.docx").write_bytes(archive())
    assert ("Not up to date" in project.run("s").out, project.ran) == (True, [])
    assert project.by_id()["a"]["stale"] == "TRUE"


def test_a_spec_keeps_its_reports_whatever_the_case_of_its_name(tmp_path):
    stamp = Stamp(True, Owner.of_spec(tmp_path / "other.yaml").marks(tmp_path))
    assert Owner.of_spec(tmp_path / "Other.yaml").owns(stamp, tmp_path)
    assert not Owner.of_spec(tmp_path / "another.yaml").owns(stamp, tmp_path)


def test_a_result_without_a_stamp_stays_in_place(run):
    write("study.yaml")
    Path("reports").mkdir()
    shutil.copy(ROOT / "tests/stored/format-1/study.json", "reports")
    before = files()
    assert (run("study.yaml").status, files()) == (1, before)
