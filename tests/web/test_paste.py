import pytest

from replicheck.errors import InputError
from replicheck.web.form import Row
from replicheck.web.paste import paste

WANTED = [("a", "28", "0.36", "1.080"), ("b", "30", "-0.20", "0.53")]


def cells(rows):
    return [(row.name, row.n, row.mean, row.sd) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "a\t28\t0.36\t1.080\r\nb\t30\t−0.20\t0.53\r\n",
        "a\t28\t0,36\t1,080\nb\t30\t-0,20\t0,53",
        "Condition\tM\tSD\tN\na\t0.36\t1.080\t28\nb\t-0.20\t0.53\t30",
        "\tN\tMean\tStd. Deviation\tStd. Error\na\t28\t0.36\t1.080\t.2\nb\t30\t-0.20\t0.53\t.1\n"
        "Total\t58\t0.07\t0.9\t.1",
    ],
)
def test_whole_groups_replace_the_table(text):
    old = [Row(name=name, n="1", label="Old") for name in "xyz"]
    rows, _ = paste(text, old, 0, "name")
    assert cells(rows) == WANTED
    assert not any(row.label for row in rows)


def test_a_group_keeps_its_label_wherever_it_lands():
    old = [Row(key="b", name="b", label="Bee", spread="SE 0.1"), Row(key="a", name="a")]
    rows, _ = paste("a\t28\t0.36\t1.080\nb\t30\t-0.20\t0.53", old, 0, "name")
    assert [(row.key, row.label, row.spread) for row in rows] == [("a", "", ""), ("b", "Bee", "")]


def test_numbers_alone_fill_in_from_the_cell():
    old = [Row(name="a", n="28"), Row(name="b", n="30")]
    rows, note = paste("0,36\t1,080\n-0,20\t0,53\n", old, 0, "mean")
    assert cells(rows) == WANTED
    assert note == "Pasted as mean and SD. Decimal commas were changed to points."


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a\t28\t1,234\t2,345", "could be 1.234 or 1234"),
        ("a\t28\t1.234\t0,5", "could be 1.234 or 1234"),
        ("a\t28\t1,234\t0.5", "could be 1.234 or 1234"),
        ("group\tn\tmean\tSE\na\t28\t1\t0.2", "no column is headed SD"),
        ("group\tn\tM\tmean\tSD\na\t28\t1\t2\t3", "two columns"),
        ("a\t28\t1\t0.2\t1.1", "more columns of numbers"),
        ("a\t1\n" * 100, "more than 64 groups"),
        ("\t\n\t", "empty"),
    ],
)
def test_nothing_doubtful_is_guessed(text, said):
    with pytest.raises(InputError, match=said):
        paste(text, [], 0, "name")
