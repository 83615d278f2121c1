import pytest

from replicheck.errors import InputError
from replicheck.web.form.paste import Pasted, paste

COLUMNS = {"n": "n", "mean": "Mean", "sd": "SD", "label": "Label"}
WANTED = [("a", "28", "0.36", "1.080"), ("b", "30", "-0.20", "0.53")]


def pasted(text, names="", row=0, cell="name", columns=COLUMNS):
    return paste(Pasted(text=text, names=list(names), columns=columns, row=row, cell=cell))


def cells(rows):
    return [tuple(row.cells.get(key) for key in ("name", "n", "mean", "sd")) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "a\t28\t0.36\t1.080\r\nb\t30\t−0.20\t0.53\r\n",
        "a\t28\t0,36\t1,080\nb\t30\t-0,20\t0,53",
        "Condition\tM\tSD\tN\na\t0.36\t1.080\t28\nb\t-0.20\t0.53\t30",
        "\tN\tMean\tStd. Deviation\tStd. Error\na\t28\t0.36\t1.080\t.2\nb\t30\t-0.20\t0.53\t.1\n"
        "Total\t58\t0.07\t0.9\t.1",
        "Table 2\t\t\n\nGroup\tn\tM (SD)\na\t28\t0.36 (1.080)\nb\t30\t-0.20 (0.53)\nNote. Ours.",
        "a\t28\t0.36 ± 1.080\nb\t30\t-0.20±0.53",
        "a 28 0.36 1.080\nb  30  −0.20  0.53",
        "Table 2\nCondition M (SD) n\na 0.36 (1.080) 28\nb -0.20 (0.53) 30",
        "Group n M SD\na 28 0.36 1.080\nb 30 -0.20 0.53\nNote. M = mean; SD = standard deviation.",
        "a 28 0.36 1.080\nb 30 -0.20 0.53\nM = mean; SD = standard deviation.",
        "a\t28\t0.36a (1.080)\nb\t30\t-0.20a,b (0.53)**\n** p < .01, 2 .5",
        "a 28 0.36ᵃ 1.080\nb 30 -0.20 b 0.53",
        "\t\tMood\t\nGroup\tn\tM\tSD\na\t28\t0.36\t1.080\nb\t30\t-0.20\t0.53",
        "\ta\tb\nn\t28\t30\nM\t0.36\t-0.20\nSD\t1.080\t0.53",
        "Statistic a b\nn 28 30\nM (SD) 0.36 (1.080) -0.20 (0.53)",
        "\ta (n = 28)\t\tb (n = 30)\t\nMeasure\tM\tSD\tM\tSD\nMood\t0.36\t1.080\t-0.20\t0.53",
        "a (n = 28) b (n = 30)\nMeasure M SD M SD\nMood 0.36 1.080 -0.20 0.53",
        "Measure\ta (n = 28)\tb (n = 30)\nMood\t0.36 (1.080)\t-0.20 (0.53)",
        "a (n = 28) 0.36 (1.080)\nb (n = 30) -0.20 (0.53)",
        "a, 28, 0.36, 1.080\nb, 30, -0.20, 0.53",
        "group,n,mean,sd\na,28,0.36,1.080\nb,30,-0.20,0.53",
        "a;28;0,36;1,080\nb;30;-0,20;0,53",
        "a 28 0,36 1,080\nb 30 -0,20 0,53",
        "a (M = 0.36, SD = 1.080, n = 28)\nb (M = -0.20, SD = 0.53, n = 30)",
    ],
)
def test_a_new_set_of_groups_replaces_the_table(text):
    rows, note = pasted(text, "xyz")
    assert cells(rows) == WANTED
    assert [row.kept for row in rows] == [None, None]
    assert "They replace x, y and z." in note


def test_a_name_can_have_spaces_and_under_headings_a_number():
    rows, _ = pasted("Group n M SD\nlow load 1 28 0.36 1.08\nhigh load 2 30 0.2 0.5")
    assert cells(rows)[0] == ("low load 1", "28", "0.36", "1.08")


@pytest.mark.parametrize("header", ["", "Group\tn\tM\tSD\n"])
@pytest.mark.parametrize(("name", "at"), [("a", 0), ("C", 2)])
def test_one_corrected_row_goes_to_its_group_and_the_others_stay(header, name, at):
    rows, _ = pasted(f"{header}{name}\t28\t0.36\t1.08", "abc")
    assert [(row.kept, bool(row.cells)) for row in rows] == [(i, i == at) for i in range(3)]


def test_one_other_group_takes_only_the_row_that_it_is_pasted_into():
    rows, _ = pasted("x\t28\t0.36\t1.08", "abc")
    assert [row.kept for row in rows] == [None, 1, 2]


def test_numbers_alone_fill_in_from_the_cell():
    rows, note = pasted("0,36\t1,080\n-0,20\t0,53\n", "ab", cell="mean")
    assert [(row.kept, row.cells["sd"]) for row in rows] == [(0, "1.080"), (1, "0.53")]
    assert note == "Pasted as Mean and SD. Decimal commas were changed to points."
    [row] = pasted("0.36 (1.08)", "a", cell="mean")[0]
    assert row.cells == {"mean": "0.36", "sd": "1.08"}


def test_a_summary_from_a_sentence_goes_to_the_row_that_it_is_pasted_into():
    rows, _ = pasted("M = 7.30, SD = 0.95", "ab", row=1, cell="mean")
    assert [row.cells for row in rows] == [{}, {"mean": "7.30", "sd": "0.95"}]


def test_rows_under_spanning_headings_are_crossed_with_them():
    rows, _ = pasted("\tpre\t\tpost\n\tM\tSD\tM\tSD\nx\t1\t2\t3\t4\ny\t5\t6\t7\t8")
    assert cells(rows)[1:3] == [("x post", None, "3", "4"), ("y pre", None, "5", "6")]


def test_a_table_of_standard_errors_takes_them():
    columns = {"n": "n", "mean": "Mean", "se": "SE"}
    [row] = pasted("g\tn\tM (SE)\na\t9\t1 (0.2)", columns=columns)[0]
    assert row.cells == {"name": "a", "n": "9", "mean": "1", "se": "0.2"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a\t28\t1,234\t2,345", "could be 1.234 or 1234"),
        ("a\t28\t1.234\t0,5", "could be 1.234 or 1234"),
        ("a\t28\t1,234\t0.5", "could be 1.234 or 1234"),
        ("group\tn\tmean\tSE\na\t28\t1\t0.2", "headed SD\n.*For each I have"),
        ("group\tn\tM (SE)\na\t28\t1 (0.2)", "headed SD\n.*For each I have"),
        ("group\tn\tM\tmean\tSD\na\t28\t1\t2\t3", "two columns"),
        ("a\t28\t1\t0.2\t1.1", "more columns of numbers"),
        ("Group 1 28 0.3 1.1\nGroup 2 28 0.4 1.2", "more columns of numbers"),
        ("a 28 0.3 1.1\nb 0.4 1.2", "as many numbers"),
        ("a\t1\n" * 100, "more than 64 groups"),
        ("\t\n\t", "empty"),
        ("no load high load\nM 1 2\nSD 3 4", "names do not fit"),
    ],
)
def test_nothing_doubtful_is_guessed(text, said):
    with pytest.raises(InputError, match=said):
        pasted(text)


@pytest.mark.parametrize("text", ["a\t4 (1.2)\nb\t5 (1.1)", "a 4 (1.2)\nb 5 ± 1.1"])
def test_a_mean_with_its_sd_is_never_taken_for_n_and_mean(text):
    assert cells(pasted(text)[0]) == [("a", None, "4", "1.2"), ("b", None, "5", "1.1")]
