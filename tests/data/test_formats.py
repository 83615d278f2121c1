"""Workbooks, SPSS, Stata and DataFrames, written by other libraries than those that read them."""

import pandas as pd
import pyreadstat
import pytest

from replicheck.data.cells import Cell
from replicheck.data.table.preview import ColumnPreview, describe
from replicheck.errors import InputError

GRID = [["Study 2"], [], [None, "G", "y"], [None, 1, 1.5], [None, "1", "2,5"], [None, 1, 3.5]]


@pytest.fixture
def book(tmp_path):
    def book(name="study.xlsx", **sheets):
        with pd.ExcelWriter(tmp_path / name) as writer:
            for sheet, grid in sheets.items():
                frame = pd.DataFrame([[*row, None, None, None][:3] for row in grid])
                frame.to_excel(writer, sheet_name=sheet, header=False, index=False)
        return name

    return book


@pytest.fixture
def sav(tmp_path):
    frame = pd.DataFrame({"g": [2, 2, 1, 1, 9, 1], "y": [1, 3, 5, 98, 7, 6], "ok": [1] * 5 + [9]})
    pyreadstat.write_sav(
        frame,
        str(tmp_path / "study.sav"),
        variable_value_labels={"g": {1: "Control", 2: "A+B"}, "ok": {1: "yes", 9: "Refused"}},
        missing_ranges={"g": [9], "y": [{"lo": 97, "hi": 99}], "ok": [9]},
    )
    return "study.sav"


@pytest.mark.parametrize("name", ["study.xlsx", "study.ods"])
def test_the_sheet_with_the_columns_is_found(raw, book, name):
    summary = raw(None, file=book(name, Notes=[["Read me"]], Data=GRID))
    assert summary.cells == (Cell("1", 3, 2.5, 1),)
    assert summary.provenance.sheet == "Data"


def test_several_sheets_that_fit_need_a_choice(raw, book):
    file = book(One=GRID, Two=GRID[:-1])
    with pytest.raises(InputError, match="One, Two"):
        raw(None, file=file)
    with pytest.raises(InputError, match="Did you mean 'Two'"):
        raw(None, file=file, sheet="Twoo")
    assert raw(None, file=file, sheet="two").cells[0].n == 2


@pytest.mark.parametrize("cell", ["#DIV/0!", True, pd.Timestamp("2024-05-01")])
def test_a_cell_that_is_no_number_names_its_place_in_the_sheet(raw, book, cell):
    with pytest.raises(InputError, match=r"study\.xlsx:7:3: .* is not a number"):
        raw(None, file=book(Data=[*GRID, [None, 1, cell]]))


def test_a_totals_row_in_a_sheet(raw, book):
    with pytest.raises(InputError, match=r"xlsx:7: .*sum up"):
        raw(None, file=book(Data=[*GRID, ["Average", None, 2.5]]), group=[])


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods", "sav", "dta"])
@pytest.mark.parametrize("content", [b"PK\x03\x04cut", b"$FL2cut", b"\x01\x00\x02"])
def test_damaged_files(raw, save, suffix, content):
    with pytest.raises(InputError, match=r"cannot be read as|not plain text"):
        raw(None, file=save(content, f"study.{suffix}"))


def test_text_saved_as_xls(raw, save):
    assert raw(None, file=save("g\ty\na\t1\n", "study.xls")).cells == (Cell("a", 1, 1, 0),)


def test_spss_labels_and_missing_codes(raw, sav):
    summary = raw(None, file=sav)
    assert [(c.group, c.n, c.mean) for c in summary.cells] == [("Control", 2, 5.5), ("A+B", 2, 2)]
    assert (summary.provenance.unassigned, summary.provenance.missing["Control"]) == (1, 1)


@pytest.mark.parametrize("rule", ["yes", "1", {"not": "refused"}, {"not": "9"}, {"min": "1"}])
def test_where_and_rename_take_a_label_or_a_code(raw, sav, rule):
    summary = raw(None, ["c", "t"], file=sav, where={"ok": rule}, rename={"1": "c", "a+b": "t"})
    assert [(c.group, c.mean) for c in summary.cells] == [("c", 5), ("t", 2)]


def test_stata_labels_missing_codes_and_single_precision(raw, tmp_path):
    frame = pd.DataFrame({"g": [1, 1, 1], "y": [1.0, 3.0, "a"]})
    pyreadstat.write_dta(frame, str(tmp_path / "a.dta"), missing_user_values={"y": ["a"]})
    summary = raw(None, file="a.dta")
    assert (summary.cells[0].mean, summary.provenance.missing) == (2, {"1": 1})

    frame = pd.DataFrame({"g": pd.Categorical(["x", "x"]), "y": pd.array([0.1, 0.2], "float32")})
    frame.to_stata(tmp_path / "b.dta", write_index=False)
    assert raw(None, file="b.dta", where={"y": {"max": "0.1"}}).cells == (Cell("x", 1, 0.1, 0),)


def test_a_dataframe(raw):
    frame = pd.DataFrame({"g": ["a", "a", "a", None], "y": pd.array([1, 3, None, 4], "Int64")})
    summary = raw(None, file=frame)
    assert summary.cells == (Cell("a", 2, 2, 2**0.5),)
    assert (summary.provenance.file, summary.provenance.unassigned) == ("DataFrame", 1)
    assert raw(None, file=frame.set_index("g")).cells == summary.cells
    assert raw(None, file=frame.copy()).provenance.sha256 == summary.provenance.sha256
    assert raw(None, file=frame.iloc[1:]).provenance.sha256 != summary.provenance.sha256


def test_previews(tmp_path, book, sav, save):
    preview = describe(tmp_path / book(Empty=[], Data=GRID), None)
    assert (preview.sheets, preview.sheet) == (("Empty", "Data"), "Data")
    assert preview.columns[0] == ColumnPreview("G", True, ("1",), (3,))
    assert describe(tmp_path / sav, None).columns[0].levels == ("Control", "A+B")
    text = "My first study\ng;y\n" + "".join(f"a b;{i},5\n" for i in range(65))
    assert describe(tmp_path / save(text), None).columns == (
        ColumnPreview("g", False, ("a b",), (65,)),
        ColumnPreview("y", True, None, ()),
    )


def test_a_preview_passes_over_a_readme(tmp_path, book):
    readme = [["About", "this file"], *[["A line", "of words"]] * 20]
    preview = describe(tmp_path / book(Readme=readme, Data=[["g", "y"], ["a", 1.5]]), None)
    assert (preview.sheet, preview.rows) == ("Data", (("a", "1.5"),))
