"""Invented files in the forms that survey tools, workbooks and statistics programs save."""

import json
import struct
import zipfile
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata
from odf import opendocument, table, text
from rdata.conversion import to_r

from replicheck.data.cells import Cell
from replicheck.errors import InputError

FRAME = pd.DataFrame({"g": ["a", "a", "a"], "y": [1.0, 2.0, 3.0]})
EXPECTED = (Cell("a", 3, 2, 1),)


@pytest.fixture
def excel(tmp_path):
    def excel(rows, change=lambda sheet: None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        change(book.active)
        book.save(tmp_path / "a.xlsx")
        return "a.xlsx"

    return excel


@pytest.fixture
def ods(tmp_path):
    """A cell is text, or the text that it shows and its attributes. None is a covered cell."""

    def ods(rows, hidden=()):
        book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="S")
        for index, cells in enumerate(rows):
            row = table.TableRow(visibility="collapse" if index in hidden else "visible")
            for cell in cells:
                shown, about = cell if isinstance(cell, tuple) else (cell, {"valuetype": "string"})
                element = table.CoveredTableCell() if cell is None else table.TableCell(**about)
                if shown:
                    element.addElement(text.P(text=shown))
                row.addElement(element)
            sheet.addElement(row)
        book.spreadsheet.addElement(sheet)
        book.save(str(tmp_path / "a.ods"))
        return "a.ods"

    return ods


def zipped(path, **members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path.name


def test_a_merged_group_covers_its_rows(raw, excel, ods):
    rows = [["g", "y"], ["a", "1"], [None, "2"], [None, "3"]]
    assert raw(None, file=excel(rows, lambda s: s.merge_cells("A2:A4"))).cells == EXPECTED
    rows[1][0] = ("a", {"valuetype": "string", "numberrowsspanned": 3})
    assert raw(None, file=ods(rows)).cells == EXPECTED


def test_a_merged_outcome_counts_once(raw, excel):
    file = excel([["g", "y"], ["a", 1], ["a", None]], lambda sheet: sheet.merge_cells("B2:B3"))
    assert raw(None, file=file).cells[0].n == 1


def test_a_formula_without_its_result(raw, excel, ods):
    file = excel([["g", "y", "z"], ["a", 1, 1], ["a", "=1+1", 3]])
    with pytest.raises(InputError, match=r"(?s)xlsx:3: .*no stored result.*save it"):
        raw(None, file=file)
    assert raw(None, file=file, outcome="z").cells[0].mean == 2
    with pytest.raises(InputError, match=r"ods:3: .*no stored result"):
        raw(None, file=ods([["g", "y"], ["a", "1"], ["a", ("", {"formula": "of:=1+1"})]]))


@pytest.mark.parametrize("shown", ["#DIV/0!", "Err:502"])
def test_an_error_stored_as_zero(raw, ods, shown):
    error = shown, {"formula": "of:=1/0", "valuetype": "float", "value": 0}
    with pytest.raises(InputError, match=f"ods:3:2: '{shown}'"):
        raw(None, file=ods([["g", "y"], ["a", "1"], ["a", error]]))


def test_hidden_rows_are_asked_about_and_noted(raw, asked, excel, ods):
    rows = [["g", "y"], ["a", "1"], ["a", "2"], ["a", "3"]]
    for file in excel(rows, lambda s: s.row_dimensions.group(3, hidden=True)), ods(rows, [2]):
        summary = raw(None, file=file, **asked("hides 1 row", raw, None, file=file)[0])
        assert summary.cells == EXPECTED
        assert "hides 1 row," in summary.notes[0].text


def test_a_hidden_sheet_is_never_chosen_unasked(raw, excel, asked):
    def hide(header):
        def change(sheet):
            shown = sheet.parent.create_sheet("New")
            shown.append(header)
            shown.append(["a", 7])
            sheet.sheet_state, sheet.parent.active = "hidden", 1

        return excel([["g", "y"], ["a", 1]], change)

    assert raw(None, file=hide(["g", "y"])).cells[0].mean == 7
    file = hide(["g", "score"])
    assert asked("only a hidden sheet", raw, None, file=file) == [
        {"sheet": "Sheet"},
        {"sheet": "New"},
    ]
    assert raw(None, file=file, sheet="Sheet").cells[0].mean == 1


@pytest.mark.parametrize("label", ["Don't know", "Prefer not to say", "weiß nicht"])
def test_a_code_labelled_as_no_answer(raw, tmp_path, asked, label):
    def save(code):
        frame = pd.DataFrame({"g": ["a"] * 3, "y": [1, 7, code]})
        labels = {"y": {1: "not at all", 7: "very", code: label}}
        pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
        return "a.sav"

    missing, _ = asked("has 8 in 1 row, labelled", raw, None, file=save(8))
    assert raw(None, file="a.sav", **missing).cells[0].n == 2
    assert raw(None, file=save(4)).cells[0].n == 3


def test_spss_with_weights_on(raw, tmp_path, save, asked):
    frame = FRAME.assign(note="more than eight bytes", f=[2, 1, 0], other=1)
    pyreadstat.write_sav(frame, tmp_path / "a.sav")
    content = bytearray((tmp_path / "a.sav").read_bytes())
    # g and y take a slot each, and the note three.
    struct.pack_into("<i", content, 76, 6)
    weighted, plain = asked("weighted by 'f'", raw, None, file=save(bytes(content), "a.sav"))
    assert raw(None, file="a.sav", **weighted).cells[0].mean == pytest.approx(4 / 3)
    assert raw(None, file="a.sav", **plain).cells == EXPECTED


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_odd_bytes_matter_only_where_they_are_used(raw, tmp_path, save, asked, suffix):
    path = tmp_path / f"a.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(FRAME.assign(note="cafX", lab="Köln"), path)
    file = save(path.read_bytes().replace(b"cafX", b"caf\xe9"), path.name)
    assert raw(None, file=file, site="lab").cells == (Cell("a", 3, 2, 1, "Köln"),)
    assert {"encoding": "cp1252"} in asked("not UTF-8", raw, None, file=file, group="note")
    assert raw(None, file=file, group="note", encoding="cp1252").cells[0].group == "café"


def test_spss_times_are_seconds_and_dates_are_dates(raw, tmp_path):
    frame = FRAME.assign(odd=1e18, day=[date(2024, 5, 1)] * 3)
    pyreadstat.write_sav(
        frame, tmp_path / "a.sav", variable_format={"y": "TIME11.2", "odd": "DATE11"}
    )
    assert raw(None, file="a.sav", where={"day": "2024-05-01"}).cells == EXPECTED


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.por", pyreadstat.write_por),
        ("a.xpt", pyreadstat.write_xport),
        ("a.rds", lambda frame, path: rdata.write_rds(path, frame.astype({"g": "category"}))),
        ("a.RData", lambda frame, path: rdata.write_rda(path, {"study": frame, "k": 1})),
    ],
)
def test_other_programs(raw, tmp_path, name, write):
    write(FRAME.astype({"g": object}), str(tmp_path / name))
    assert raw(None, file=name).cells == EXPECTED


def test_a_zipped_qualtrics_export(raw, tmp_path):
    ids = ",".join(['"{""ImportId"":""x""}"'] * 4)
    export = f'Status,ResponseId,y,g\nResponse Type,Response ID,"How\nmuch?",g\n{ids}\n'
    export += "1,R_0,7,a\n0,R_1,1,a\n0,R_2,2,a\n0,R_3,3,a\n"
    members = {"My study_May 1, 2024.csv": export, "__MACOSX/._My study.csv": "x"}
    file = zipped(tmp_path / "a.zip", **members)
    assert raw(None, file=file, where={"Status": "0"}).cells == EXPECTED
    with pytest.raises(InputError, match="holds 2 files"):
        raw(None, file=zipped(tmp_path / "b.zip", **{"a.csv": export, "b.csv": export}))


@pytest.mark.parametrize("joiner", [None, "\n"])
def test_jspsych_json(raw, save, joiner):
    lists = [
        [
            {"id": who, "trial_type": "instructions", "rt": None},
            {"id": who, "g": "a", "correct": True, "response": {"Q0": who}},
            {"id": who, "g": "a", "correct": False, "response": {"Q0": 9}},
        ]
        for who in (1, 2, 3)
    ]
    whole = json.dumps([trial for trials in lists for trial in trials], indent=1)
    file = save(joiner.join(map(json.dumps, lists)) if joiner else whole, "results.txt")
    assert raw(None, file=file, outcome="response.Q0", where={"correct": "true"}).cells == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.omv", b"PK\x03\x04", "(?s)a jamovi file.*Export"),
        ("a.jasp", b"PK\x03\x04", "(?s)a JASP file.*Export Data"),
        ("a.csv.gz", b"\x1f\x8b", "an archive"),
        ("a.json", b"[1, 2]", "not a list of trials"),
        ("a.json", b'[{"g": "a",\n', r"json:1: this is not valid JSON"),
        ("a.rds", b"\x1f\x8b", "cannot be read as R data"),
        ("a.sas7bdat", b"\x00", "cannot be read as SAS data"),
    ],
)
def test_other_formats_are_named(raw, save, name, content, cause):
    with pytest.raises(InputError, match=cause):
        raw(None, file=save(content, name))


@pytest.mark.parametrize(
    "labels",
    [
        {1: "Helt uenig", 7: "Helt enig", 8: "Husker ikke"},
        {**dict(enumerate("abcdefg", 1)), 8: "Not sure"},
        {**dict(enumerate("abcde", 1)), 8: "Husker ikke"},
    ],
)
def test_a_label_past_the_end_of_a_scale(raw, asked, tmp_path, labels):
    scale = range(1, sorted(labels)[-2] + 1)
    frame = pd.DataFrame({"g": "a", "y": [*scale, 8.0]}).astype({"g": object})
    pyreadstat.write_sav(frame, str(tmp_path / "a.sav"), variable_value_labels={"y": labels})
    missing, _ = asked("has 8 in 1 row, labelled", raw, None, file="a.sav")
    assert raw(None, file="a.sav", **missing).cells[0].n == len(scale)


def test_a_gorilla_export(raw):
    text = "Event Index,Participant Private ID,g,y\n1,71,a,1\n1,72,a,2\n1,73,a,3\nEND OF FILE\n"
    assert raw(text).cells == EXPECTED


def test_labels_that_haven_left_in_an_r_file(raw, tmp_path):
    def with_attributes(value, **attributes):
        found = to_r.convert_python_to_r_object(value)
        found.attributes = to_r.build_r_list(
            [
                (to_r.build_r_object(rdata.parser.RObjectType.SYM, value=char(key)), x)
                for key, x in attributes.items()
            ]
        )
        found.info.attributes, found.info.object = True, "class" in attributes
        return found

    def char(name):
        return texts(name).value[0]

    def texts(*names):
        return to_r.convert_python_to_r_object(np.array(names))

    def labelled(values, labels, **more):
        named = with_attributes(np.array(list(labels)), names=texts(*labels.values()))
        classes = {"class": texts("haven_labelled_spss", "haven_labelled", "double")}
        return with_attributes(np.array(values), labels=named, **classes, **more)

    data = to_r.convert_python_to_r_data(pd.DataFrame({"g": [0.0] * 4, "y": [0.0] * 4}))
    four = to_r.convert_python_to_r_object(np.array([4.0]))
    data.object.value[:] = [
        labelled([1.0] * 4, {1.0: "a"}),
        labelled([1.0, 2.0, 3.0, 4.0], {4.0: "?"}, na_values=four),
    ]
    rdata.unparser.unparse_file(tmp_path / "a.rds", data)
    assert raw(None, file="a.rds").cells == EXPECTED
