"""Text files as people save them. Expected values can be worked out by hand."""

import hashlib
import random
import statistics

import pytest

from replicheck import limits
from replicheck.errors import InputError

CLEAN = "id,g,y\n1,café,1.5\n2,café,2.5\n3,café,3.5\n4,b,-2\n5,b,0\n6,b,2\n"
EXPECTED = [("café", 3, 2.5, 1.0), ("b", 3, 0.0, 2.0)]
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace(",", " ")

FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": SPACED,
    "aligned": "  " + SPACED.replace(" ", "   ").replace("\n", " \n  "),
    "r row names": '"g" "y"\n' + "".join(f'"{x[0]}"{x[1:]}\n' for x in SPACED.splitlines()[1:]),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252 in an unused column": CLEAN.encode().replace(b"\n1,", b"\n\xe9,"),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.strip(),
    "sep line": "sep=;\n" + EUROPEAN,
    "titles": "Study 2, final\nOutcome,y\n\n" + CLEAN,
    "title naming the columns": "y by g\n" + CLEAN,
    "title naming the columns, with spaces": "y by g in our first study\n\n" + SPACED,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n,,,,,\n"),
    "rows of NA": CLEAN + "NA,NA,NA\n,#NULL!,#NULL!\n",
    "stray spaces and case": CLEAN.replace("g,y", " G , Y").replace("5,b", "5, B\u00a0"),
    "space after separator": CLEAN.replace(",", ", ").replace("café", '"café"'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing separator in header": HEADER + ",\n" + BODY,
    "typographic minus": CLEAN.replace("-", "−"),
    "line break in a cell": CLEAN.replace("2,c", '"two,\n""lines""",c'),
    "inch marks": CLEAN.replace("\n1,", "\n5'1\",").replace("\n4,", "\n6'2\","),
    "long cell": CLEAN.replace("\n1,", "\n" + "x" * 200_000 + ","),
    "repeated unused column": CLEAN.replace("\n", ",id\n"),
    "qualtrics": HEADER
    + '\nID,Group,"How\nmuch?"\n'
    + ",".join(['"{""ImportId"":""x""}"'] * 3)
    + "\n"
    + BODY,
    "qualtrics without ids": "ResponseId,g,y\nResponse ID,g,How much?\n" + BODY,
}


def cells(summary):
    return [(c.group, c.n, c.mean, c.sd) for c in summary.cells]


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_saved_equals_the_clean_one(raw, form):
    summary = raw(FORMS[form], ["café", "b"])
    assert cells(summary) == EXPECTED
    assert (summary.provenance.rows_read, summary.notes) == (6, ())


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("g,y\na,1.234\n", 1.234),
        ("g;y\na;1,234\na;0,5\n", 0.867),
        ("g;y;x\na;1,234;0,5\n", 1.234),
        ('g,y\na,"1,234.5"\na,"1,000"\n', 1117.25),
        ("g;y\na;1.234,5\na;1.000\n", 1117.25),
        ("g;y\na;1 234,5\n", 1234.5),
        ("g,y\na,5e-3\na,-.005\n", 0),
    ],
)
def test_numbers_that_the_file_settles(raw, text, mean):
    assert raw(text).cells[0].mean == pytest.approx(mean, abs=1e-15)


def test_one_column_with_decimal_commas(raw):
    assert cells(raw("my score\n1,5\n2,5\n3,5\n", outcome="my score", group=[])) == [
        ("all", 3, 2.5, 1)
    ]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('g,y\na,876\na,"1,234"\n', 3, "could be 1.234 or 1234"),
        ("g;y\na;876\na;1.234\n", 3, "could be 1.234 or 1234"),
        ("g;y\na;876\na;1,234\n", 3, "could be 1.234 or 1234"),
        ("g;y\na;0,5\na;1.234\n", 3, "could be 1.234 or 1234"),
        ("g,y,Y ,y\na,1,2,3\n", 1, "both called 'y'"),
        ("g,y\na,1\na,2,5\na,3\n", 3, "3 cells where the table has 2"),
        ("g,y\na,1,5\na,2,5\n", 2, "3 cells where the table has 2"),
        ("g,y,note\na,1,\na,2,5,\na,3,\n", 3, "4 cells where the table has 3"),
        ("g,x,y\na,1,2\na,3\na,1,2\n", 3, "2 cells where the table has 3"),
        ("g x y\na 1 2\na  3\na 1 2\n", 3, "2 cells where the table has 3"),
        ('g,y,note\na,1,"so\na,2,\na,3,"hm\na,4,\n', 2, "quotation mark"),
        ('g,y,note\na,1,\na,2,"so\na,3,\n', 3, "quotation mark"),
        ("id,g,y\n1,a,1\n2,a,2\nTotal,,3\n", 4, "sum up other rows"),
        ("g,id,y\na,1,1\na,2,3\na,Mean,2\nb,3,1\nb,4,3\nb,Mean,2\n", 4, "sum up other rows"),
        ("g,y\nTotal,3\n" + "a,1\n" * 9, 2, "sum up other rows"),
        ('Title\n\ng,y,note\na,1,"two\nlines"\n\na,about 3,\n', 7, "'about 3' in column 'y'"),
        ('g,y,note\na,1,late\na,2,"\na,3,"\n', 3, "quotation mark"),
        ('g,y,"note\na,1,5"x\na,2,\n', 1, "quotation mark"),
        ('g,y\na,"1\n2"\n', 2, "'1 2' in column 'y' is not a number"),
        ("g,y\na,TRUE\na,FALSE\n", 2, "not a number"),
        ("g,y\n,(ms)\na,1\n", 2, "not a number"),
        ("g,y\na,1\na,-inf\n", 3, "infinite"),
        ("g,y\na,1e999\n", 2, "infinite"),
        ("g,y\na,1\na,1\x005\n", 3, "zero byte"),
        ("g,y\n", None, "no rows"),
        ("", None, "empty"),
        (" \n\n", None, "empty"),
    ],
)
def test_what_is_refused_names_its_cause_and_line(raw, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        raw(text)
    problem = caught.value.problems[0]
    assert (problem.location.file, problem.location.line) == ("study.csv", line)
    assert problem.hint


@pytest.mark.parametrize("note", ["", '"a\nb"'])
def test_a_file_longer_than_its_sample(raw, note):
    rng = random.Random(1)
    data = [(rng.choice(["010", "10"]), round(rng.gauss(1e6, 1), 4)) for _ in range(400)]
    text = "g,y,note\n" + "".join(f"{g},{y},\n" for g, y in data) + "\n" * 1200 + f",,{note}\n"
    for cell in raw(text, ["010", "10"]).cells:
        values = [y for g, y in data if g == cell.group]
        # The statistics module is exact; ours may differ by rounding alone.
        expected = len(values), statistics.mean(values), statistics.stdev(values)
        assert (cell.n, cell.mean, cell.sd) == pytest.approx(expected, rel=1e-13)
    for last in ("10,x,", "10,1,2,3"):
        with pytest.raises(InputError) as caught:
            raw(text + last)
        assert caught.value.problems[0].location.line == text.count("\n") + 1


def test_a_missing_column_gets_a_suggestion(raw):
    with pytest.raises(InputError, match="Did you mean 'score'") as caught:
        raw("Title\ng;score\na;1,5\n", outcome="scor")
    assert caught.value.problems[0].path == ("outcome",)


def test_provenance_holds_the_name_and_hash_only(raw, tmp_path):
    provenance = raw(CLEAN, file=str(tmp_path / "study.csv")).provenance
    assert provenance.file == "study.csv"
    assert provenance.sha256 == hashlib.sha256(CLEAN.encode()).hexdigest()


@pytest.mark.parametrize(("file", "cause"), [("none.csv", "no file"), (".", "a folder")])
def test_files_that_cannot_be_opened(raw, file, cause):
    with pytest.raises(InputError, match=cause):
        raw(None, file=file)


def test_a_file_past_the_limit_is_not_read(raw, tmp_path):
    with (tmp_path / "study.csv").open("wb") as file:
        file.truncate(limits.DATA_BYTES + 1)
    with pytest.raises(InputError, match="larger than 500 MB"):
        raw(None)
