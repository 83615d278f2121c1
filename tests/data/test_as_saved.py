"""Files as experiment software and people save them give what a clean one gives."""

import csv
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import rdata
from rdata.conversion import convert_python_to_r_data
from rdata.unparser import unparse_data

from replicheck.data.cells import Cell
from replicheck.data.table.preview import describe
from replicheck.errors import InputError
from replicheck.report.files.stamps import stamped
from replicheck.spec.document import Document
from replicheck.spec.patterns import expand

ROWS = [("a", 1), ("a", 2), ("a", 3), ("b", 4), ("b", 6), ("b", 8)]
CLEAN = "g,y\n" + "".join(f"{g},{y}\n" for g, y in ROWS)
# By hand.
EXPECTED = (Cell("a", 3, 2, 1), Cell("b", 3, 6, 2))


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture(params=["csv", "xlsx", "frame"])
def stored(request, save, tmp_path):
    """The `file` that holds these rows, in each kind of table."""

    def stored(rows):
        if request.param == "csv":
            return save(as_csv(rows))
        if request.param == "frame":
            return pd.DataFrame(rows[1:], columns=rows[0])
        pd.DataFrame(rows).to_excel(tmp_path / "a.xlsx", header=False, index=False)
        return "a.xlsx"

    return stored


def test_the_keys_of_a_json_cell_are_columns(raw, stored):
    answers = [[g, json.dumps({"Q0": y - 1, "Q1": y + 1, "more": {"x": [y]}})] for g, y in ROWS]
    file = stored([["g", "response"], *answers])
    scores = {"s": {"mean": ["response.Q0..response.Q1"]}}
    assert raw(None, file=file, scores=scores, outcome="s").cells == EXPECTED
    assert raw(None, file=file, outcome="Response.more.x").cells == EXPECTED
    with pytest.raises(InputError, match=r"Did you mean 'response\.Q1'"):
        raw(None, file=file, outcome="response.Q11")


def test_a_dotted_name_that_is_mistyped(raw):
    with pytest.raises(InputError, match=r"Did you mean 'Stim\.RT'"):
        raw("g,Stim,Stim.RT\na,x,1\n", outcome="Stim.RTT")


def test_json_cells_are_offered(save, tmp_path):
    name = save(as_csv([["g", "response"], ["a", '{"Q0": 1}'], ["b", "f"]]))
    columns = describe(tmp_path / name, None).columns
    assert [column.name for column in columns] == ["g", "response", "response.Q0"]


def test_a_list_of_one_number(raw, stored):
    rows = [["g", "y"], *([g, f"[{y}.0]"] for g, y in ROWS), ["a", "[]"]]
    assert raw(None, file=stored(rows)).cells == EXPECTED
    with pytest.raises(InputError, match="not a number"):
        raw(None, file=stored([*rows, ["a", "[1,2]"]]))


def test_joined_files_keep_their_own_columns(raw, stored):
    rows = [["g", "y", "mood"], *([g, str(y), "0"] for g, y in ROWS[:3])]
    rows += [["mood", "g", "y"], *(["0", g, str(y)] for g, y in ROWS[3:5])]
    rows += [["g", "y", "mood"], ["b", "8", "0"]]
    assert raw(None, file=stored(rows)).cells == EXPECTED


def test_joined_files_may_differ_in_width(raw):
    text = "g,z,w\na,0,0\n\n\ufeffg,y,z,w\na,1,0,0\na,2,0,0\na,3,0,0\n"
    text += "new,y,g,z,w\n0,4,b,0,0\n0,6,b,0,0\n0,8,b,0,0\n"
    assert raw(text).cells == EXPECTED
    with pytest.raises(InputError, match="as many cells as the header above"):
        raw(text + "0,1,b\n")


def test_a_row_whose_answers_are_column_names_is_data(raw):
    text = "g,left,right,y\n" + "".join(f"{g},right,left,{y}\n" for g, y in ROWS)
    assert raw(text).cells == EXPECTED


@pytest.mark.parametrize("group", [("g", ""), ("", "g")])
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_two_header_rows_are_joined(raw, save, tmp_path, group, name):
    rows = [[group[0], "frown", "", "smile", ""], [group[1], *["rating 1", "rating 2"] * 2]]
    rows += [[g, 0, 0, y - 1, y + 1] for g, y in ROWS]
    if name == "a.csv":
        save(as_csv(rows), name)
    else:
        pd.DataFrame(rows).to_excel(tmp_path / name, header=False, index=False)
    scores = {"s": {"mean": ["smile: rating 1..smile: rating 2"]}}
    assert raw(None, file=name, scores=scores, outcome="s").cells == EXPECTED
    offered = [column.name for column in describe(tmp_path / name, None).columns]
    assert offered == ["g", *(f"{x}: rating {i}" for x in ("frown", "smile") for i in (1, 2))]


def test_invisible_marks(raw):
    text = CLEAN.replace("g,y", "\u200bg,y\u200e").replace("a,2", "a\u200e,\u202a2\u202c")
    assert raw(text, ["a", "b"]).cells == EXPECTED


def test_what_a_system_leaves_in_a_zip(raw, save):
    members = dict.fromkeys(["d/desktop.ini", "d/~$a.xlsx", "Thumbs.db", "__MACOSX/d/a.csv"], "x")
    assert raw(None, file=save(zipped(members | {"d/a.csv": CLEAN}), "a.zip")).cells == EXPECTED


@pytest.mark.parametrize("write", [json.dumps, lambda x: pd.DataFrame(x).to_csv(index=False)])
def test_each_run_in_an_archive_of_jatos_is_a_file(raw, save, tmp_path, write):
    members = {"metadata.json": "{}"}
    for i, (g, y) in enumerate(ROWS):
        for component in (0, 1):
            trials = [{"g": g, "y": y - 1 + 2 * component}]
            members[f"study_result_{i}/comp-result_{2 * i + component}/data.txt"] = write(trials)
    name = save(zipped(members), "results.jrzip")
    assert raw(None, file=name, participant="file").cells == EXPECTED
    assert [column.name for column in describe(tmp_path / name, None).columns] == ["g", "y"]


def test_an_export_of_jatos_that_starts_with_an_empty_run(raw, save):
    text = "[]\n" + "\n".join(json.dumps([{"g": g, "y": y}]) for g, y in ROWS)
    assert raw(None, file=save(text, "results.txt")).cells == EXPECTED


def test_a_pattern_takes_data_in_any_case_and_nothing_else(save, tmp_path):
    for name in ("a.csv", "B.CSV", "c[1].csv", "~$a.csv", "desktop.ini", "s.yaml"):
        save(CLEAN, name)
    save('{\n "format": 1,\n "generator": "replicheck"\n}', "s.lock.json")
    save(stamped(b"id,stamp\r\n1,\r\n", ".csv", ()), "summary.csv")
    save(stamped(b"<p>" * 9000, ".html", ()), "s.html")
    for pattern in ("*.csv", "*.CSV", "*"):
        assert expand(pattern, tmp_path / pattern) == ["B.CSV", "a.csv", "c[1].csv"]
    assert expand("c[1]*", tmp_path / "c[1]*") == ["c[1].csv"]


def test_an_r_file_with_missing_values_of_every_type(raw, tmp_path):
    frame = pd.DataFrame([*ROWS, ("a", rdata.missing.R_FLOAT_NA)], columns=["g", "y"])
    frame["ok"] = pd.array([True] * 6 + [None], dtype="boolean")
    frame["f"] = pd.Categorical(["x"] * 6 + [None])
    frame["i"] = pd.array([1] * 6 + [None], dtype="Int32")
    rdata.write_rds(tmp_path / "a.rds", frame.astype({"g": object}))
    assert raw(None, file="a.rds").cells == EXPECTED
    assert raw(None, file="a.rds", where={"ok": "true", "f": "x", "i": "1"}).cells == EXPECTED


def test_an_r_file_with_a_matrix_and_a_repeated_name(raw, save):
    frame = pd.DataFrame(ROWS, columns=["g", "y"]).astype({"g": object}).assign(m=0.0, n=0.0)
    data = convert_python_to_r_data(frame)
    matrix = np.array([[0.0, y] for _, y in ROWS])
    data.object.value[2] = convert_python_to_r_data(matrix).object
    content = unparse_data(data, file_type="rds")
    assert raw(None, file=save(content, "a.rds"), outcome="m.2").cells == EXPECTED
    with pytest.raises(InputError, match="both called 'y'"):
        raw(None, file=save(content.replace(b"\0\0\0\1n", b"\0\0\0\1y"), "a.rds"))


def test_quotation_marks_that_are_not_doubled(raw):
    with pytest.raises(InputError, match="quotation marks that are not doubled"):
        raw('s,g,y\nx,a,1\n"He said "no", and left",a,2\nx,a,3\n')


def test_e_prime(raw, save, tmp_path):
    name = save("STRING\tINTEGER\nVARIABLE\tVARIABLE\n2\t2\n" + CLEAN.replace(",", "\t"))
    assert [column.name for column in describe(tmp_path / name, None).columns] == ["g", "y"]
    with pytest.raises(InputError, match="E-DataAid"):
        raw("*** Header Start ***\r\nSubject: 1\r\n".encode("utf-16"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r'"Smiles \ud83d\ude00"', "Smiles \N{GRINNING FACE}"),
        (r'"Half \ud83d"', "Half \N{REPLACEMENT CHARACTER}"),
        (r'"C:\Users\me\a.csv"', "C:/Users/me/a.csv"),
        (r'"D:\new\table.sav"', "D:/new/table.sav"),
        (r'"\\server\lab\a.csv"', "//server/lab/a.csv"),
        (r'"data\trials.csv"', "data/trials.csv"),
        (r'"C:\\Users\\a.csv"', r"C:\Users\a.csv"),
        (r'"donn\u00e9es.csv"', "données.csv"),
        (r'"One\nTwo"', "One\nTwo"),
    ],
)
def test_escapes_in_a_spec(typed, meant):
    assert Document.from_text(f"key: {typed}", "s.yaml").tree == {"key": meant}
