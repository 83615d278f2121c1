"""Files that could be misread. Each is read the one right way, or asked about with every answer.

Expected values can be worked out by hand.
"""

import pytest
import yaml

from replicheck.data.disclosure import Disclosure
from replicheck.errors import Answer, InputError


def table(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def sizes(summary):
    return {(c.site, c.group) if c.site else c.group: (c.n, c.mean) for c in summary.cells}


@pytest.mark.parametrize("value", ["a, b", "x: y", "null", "", "#1", "- a", "é'", ["-9", "a b"]])
def test_an_answer_prints_as_yaml_that_gives_its_value(value):
    line = str(Answer("Label", ("data", "key"), {"k": value})).splitlines()[1]
    assert yaml.load(line, yaml.BaseLoader) == {"key": {"k": value}}


@pytest.mark.parametrize(
    ("encoding", "sites"),
    [("cp932", ("大阪", "仙台")), ("cp1252", ("Köln", "Kéln")), ("cp1251", ("Омск", "Орск"))],
)
def test_sites_in_another_encoding(raw, asked, encoding, sites):
    content = table("sgy", (sites[0], "a", 1), (sites[1], "a", 2)).encode(encoding)
    assert {"encoding": encoding} in asked("csv:2: .*not UTF-8", raw, content, site="s")
    assert [cell.site for cell in raw(content, site="s", encoding=encoding).cells] == list(sites)


def test_a_rule_on_mac_roman_text(raw, asked):
    content = table("gyx", ("a", 1, "réussi"), ("a", 5, "échoué")).encode("mac_roman")
    rule = {"x": {"not": "échoué"}}
    assert {"encoding": "mac_roman"} in asked("not UTF-8", raw, content, where=rule)
    assert sizes(raw(content, where=rule, encoding="mac_roman")) == {"a": (1, 1)}


def test_a_header_in_another_encoding(raw, asked):
    assert asked("not UTF-8", raw, "g,durée\na,1\n".encode("cp1252"), outcome="durée")
    assert not asked("not an encoding", raw, "g,y\na,1\n", encoding="base64")


def test_na_is_a_site_in_a_summary_table(summaries):
    text = "s,group,n,mean,sd\nEU,a,5,1,1\nNA,a,7,2,1\n"
    assert sizes(summaries(text, site="s")) == {("EU", "a"): (5, 1), ("NA", "a"): (7, 2)}


def test_na_among_abbreviations_is_asked_about(raw, asked):
    text = table("sgy", ("EU", "a", 1), ("NA", "a", 2))
    keep, drop = asked("NA in column 's' could be a site", raw, text, site="s")
    assert len(raw(text, site="s", **keep).cells) == 2
    assert sizes(raw(text, site="s", **drop)) == {("EU", "a"): (1, 1)}
    assert raw(text.replace("EU", "Ghent"), site="s").provenance.unassigned == 1


@pytest.mark.parametrize("name", ["Total sample", "All", "Pooled", "Combined", "Yhteensä"])
def test_a_site_that_pools_the_others(summaries, asked, name):
    text = f"s,group,n,mean,sd\np,a,10,1.00,1\nq,a,30,2.00,1\n{name},a,40,1.75,1\n"
    drop, keep = asked("csv:4: .*sum up", summaries, text, site="s")
    assert len(summaries(text, site="s", **drop).cells) == 2
    assert len(summaries(text, site="s", **keep).cells) == 3


def test_a_group_that_pools_the_others(summaries, asked):
    text = "group,n,mean,sd\na,10,1.00,1\nb,30,2.00,1\nCombined,40,{},1\n"
    assert asked("its n is the sum", summaries, text.format(1.75))
    assert len(summaries(text.format(2.5)).cells) == 3


@pytest.mark.parametrize("column", ["subject", "ID", "ResponseId", "PROLIFIC_PID", "Subj. No."])
def test_a_repeating_participant_column(raw, asked, column):
    text = table((column, "g", "y"), (1, "a", 1), (1, "a", 2), (1, "a", 6), (2, "a", 5))
    average, each = asked("csv:3:1: 4 rows share 2 values", raw, text)
    assert sizes(raw(text, **average)) == {"a": (2, 4)}
    assert sizes(raw(text, **each)) == {"a": (4, 3.5)}


def test_an_export_appended_twice(raw, asked):
    rows = [(f"R_{i}", "a", i) for i in range(5)]
    text = table(("ResponseId", "g", "y"), *rows, *rows)
    once, _ = asked("every value of 'ResponseId' is there twice", raw, text)
    assert raw(text, **once).cells == raw(table(("ResponseId", "g", "y"), *rows)).cells


def test_ids_that_repeat_only_across_sites_or_in_unused_rows_are_clean(raw):
    text = table(("id", *"sgy"), (1, "p", "a", 1), (1, "q", "a", 2), (1, "q", "a", ""))
    text += table(("", "q", "a", 3), ("", "q", "a", 4))
    assert sizes(raw(text, site="s")) == {("p", "a"): (1, 1), ("q", "a"): (3, 3)}


@pytest.mark.parametrize("counter", ["trial", "practice.thisTrialN"])
def test_trials_without_a_known_id(raw, asked, counter):
    text = table(("who", counter, "g", "y"), *(("x", i, "a", i) for i in range(5)))
    assert asked("a row per trial", raw, text) == [{"participant": "none"}]
    assert sizes(raw(text, participant="who")) == {"a": (1, 2)}


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([2, 4, 5, 99], ["99"]),
        ([1, 4, 7, 999, -99], ["-99", "999"]),
        ([300, 650, 2400, -9], ["-9"]),
        ([1, 4, 7] * 10 + [9], ["9"]),
        ([1, 4, 5] * 10 + [-1], ["-1"]),
        ([1, 4, 7] * 4000 + [888], ["888"]),
    ],
)
def test_undeclared_codes(raw, asked, values, codes):
    text = table("gy", *(("a", value) for value in values))
    missing, real = asked("far outside", raw, text, missing=["x"])
    assert missing == {"missing": ["x", *codes]}
    assert raw(text, **missing).cells[0].n == len(values) - len(codes)
    assert (raw(text, **real).cells[0].n, raw(text, **real).notes) == (len(values), ())


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("g\ty\na\t980\na\t1.040\n", 1010),
        ("g,y\na,45\na,1.255\n", 650),
        ("g;y\na;980\na;1.040\n", 1010),
    ],
)
def test_points_that_may_separate_thousands(raw, asked, text, mean):
    point, comma = asked("csv:3:2: .*could be", raw, text)
    assert raw(text, **comma).cells[0].mean == mean
    assert raw(text, **point).cells[0].mean < 500


@pytest.mark.parametrize("values", [(1.234, 2.345, 3), (523.125, 611.375, 498), (980, 1.045, 0.5)])
def test_three_decimals_are_clean(raw, values):
    mean = raw(table("gy", *(("a", value) for value in values))).cells[0].mean
    assert mean == pytest.approx(sum(values) / 3)


@pytest.mark.parametrize(
    "text",
    [
        'g,y,age\na,1,20.5\na,"1,3",31.5\n',
        'g,y\na,1\na,"1,3"\na,4\n',
        "g\ty\na\t1.5\na\t1,3\n",
        "g,y\n" + "a,1\n" * 300 + 'a,"1,3"\n',
    ],
)
def test_two_ticked_boxes_are_no_decimal(raw, asked, text):
    assert asked("'1,3' in column 'y' is not a number", raw, text) == [{"decimal": "comma"}]


@pytest.mark.parametrize("spelling", [(1, 0), ("TRUE", "FALSE"), ("Yes", "No"), ("1.0", "0.0")])
@pytest.mark.parametrize("rule", [{"not": "true"}, {"not": "1"}, "false", "no"])
def test_true_is_one_is_yes(raw, spelling, rule):
    text = table("gyx", ("a", 5, spelling[0]), ("a", 1, spelling[1]))
    assert sizes(raw(text, where={"x": rule})) == {"a": (1, 1)}


@pytest.mark.parametrize(
    ("levels", "value"),
    [((0, 1), "Survey Preview"), (("IP Address", "Spam"), "1"), ((1, 2), "true")],
)
def test_a_rule_that_cannot_match(raw, levels, value):
    with pytest.raises(InputError, match=r"where\.x: this rule cannot match"):
        raw(table("gyx", *(("a", 1, x) for x in levels)), where={"x": {"not": value}})


@pytest.mark.parametrize("value", ["Preview", "Survey Previw", "survey-preview"])
def test_a_rule_that_nearly_matches(raw, asked, value):
    text = table("gyx", ("a", 1, "IP"), ("a", 1, "IP"), ("a", 7, "Survey Preview"))
    meant, absent = asked("some have 'Survey Preview'", raw, text, where={"x": {"not": value}})
    assert (sizes(raw(text, **meant)), sizes(raw(text, **absent))) == ({"a": (2, 1)}, {"a": (3, 3)})


def test_excluding_what_never_happened_is_only_noted(raw):
    summary = raw(table("gyx", ("a", 1, "correct")), where={"x": {"not": "incorrect"}})
    assert [note.code for note in summary.notes] == ["where_unmatched"]


def test_groups_spelt_almost_alike(raw, asked):
    text = "g,y\ncontrol,1\ncontrol.,3\n"
    one, two = asked("'control.' is nearly 'control'", raw, text)
    assert (sizes(raw(text, **one)), len(raw(text, **two).cells)) == ({"control": (2, 2)}, 2)
    assert len(raw("g,y\nA+,1\nA-,3\n").cells) == 2


def test_a_row_of_descriptions(raw, asked):
    text = "g,y\nAssigned condition,How much?\na,1\na,3\n"
    (drop,) = asked("csv:2: .*row of descriptions", raw, text, ["a"])
    assert sizes(raw(text, ["a"], **drop)) == {"a": (2, 2)}


def test_a_group_named_only_on_its_first_row(raw, asked):
    assert asked("csv:3:1: most rows", raw, "g,y\na,1\n,2\n,3\nb,4\n,5\n,6\n")


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("g,y\na,1\na,Secret\n", {}),
        ("g,y\na,1\nSecret,2\n", {"groups": ["a"]}),
        ("g,y\na,Yes\na,Secret\n", {"recode": {"y": {"Yes": "1"}}}),
        ("g,y\na,1\na,Secret\n", {"scores": {"s": {"mean": "y"}}, "outcome": "s"}),
        ("g,y,x\na,1,1\na,1,Secret\n", {"where": {"x": {"min": "1"}}}),
        ("g,y,x\na,1,ok\na,1,ok\na,1,Secret\n", {"where": {"x": {"not": "secre"}}}),
    ],
)
def test_what_a_cell_holds_is_for_the_terminal_only(raw, text, keys):
    with pytest.raises(InputError, match="Secret") as caught:
        raw(text, **keys)
    assert all("Secret" not in problem.published for problem in caught.value.problems)


@pytest.mark.parametrize(
    ("column", "ids"),
    [
        ("ResponseId", ["R_1x", "R_2x", "R_3x"]),
        ("participant", ["701", "702", "703"]),
        ("who", ["ann@x.org", "bo@x.org", "cy@x.org"]),
        ("Last name", ["Smith", "Jones", "Kowalski"]),
    ],
)
def test_excluded_people_are_counted_not_named(raw, column, ids):
    text = table((column, "g", "y"), (ids[0], "a", 1), (ids[1], "a", 2), ("9", "a", 3))
    summary = raw(text, where={column: {"not": ids}})
    assert summary.provenance.filtered[0].rule == f"{column} is not one of 3 listed IDs"
    said = repr((summary.provenance.flow, summary.notes))
    assert not any(one in said for one in ids)


RATINGS = [int(digit) for digit in "3547261455372416653427715364253174"]


@pytest.mark.parametrize(
    "column",
    ["Participant Private ID", "ID_participant", "Versuchsperson", "submission_id", "S", "name"],
)
def test_other_names_for_participants(raw, asked, column):
    text = table((column, "g", "y"), *((i // 3, "a", i) for i in range(18)))
    average, _ = asked("18 rows share 6 values", raw, text)
    assert sizes(raw(text, **average)) == {"a": (6, 8.5)}


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("name", ["Ann", "Ann", *"bcdefg"]),
        ("part", [1, 2] * 4),
        ("workerId", ["REDACTED"] * 8),
        ("PROLIFIC_PID", ["{{%PROLIFIC_PID%}}"] * 2 + [*"abcdef"]),
    ],
)
def test_repeats_that_are_not_one_person(raw, column, values):
    text = table((column, "g", "y"), *((x, "a", i) for i, x in enumerate(values)))
    assert sizes(raw(text)) == {"a": (8, 3.5)}


@pytest.mark.parametrize(
    ("values", "line"),
    [(RATINGS * 2, 36), (RATINGS[:20] + RATINGS, 22), ([x for x in RATINGS for _ in "12"], 3)],
)
def test_an_export_twice_without_ids(raw, asked, values, line):
    text = table("gy", *(("a", value) for value in values))
    (each,) = asked(f"csv:{line}: .*rows repeat earlier ones", raw, text)
    assert raw(text, **each).cells[0].n == len(values)
    numbered = table(("id", *"gy"), *((i, "a", value) for i, value in enumerate(values)))
    assert raw(numbered).cells[0].n == len(values)


def test_an_early_export_beside_the_final_one(raw, save):
    rows = [("id", *"gy"), *((i, "a", value) for i, value in enumerate(RATINGS))]
    files = [save(table(*rows[:25]), "early.csv"), save(table(*rows), "final.csv")]
    with pytest.raises(InputError, match=r"final\.csv:2: .*rows repeat"):
        raw(None, file=files, participant="id")


def test_a_file_per_condition(people, raw, save):
    files = [
        save(table(("id", *"gy"), (1, "pre", 1), (2, "pre", 2)), "pre.csv"),
        save(table(("id", *"gy"), (2, "post", 7), (1, "post", 4)), "post.csv"),
    ]
    found = people(None, file=files, outcome="y", participant="id", within="g")
    assert found.outcomes.tolist() == [[1, 4], [2, 7]]
    assert raw(None, file=files, participant="id").notes[0].code == "ids_in_several_files"


@pytest.mark.parametrize(
    ("values", "code"),
    [
        *((RATINGS, code) for code in (55, 66, 96, 100, 555, -2, -8)),
        ([1, 2, 3, 4, 5] * 6, 8),
        ([0, 2, 5, 10] * 6, 66),
        (range(300, 900, 20), -1),
    ],
)
def test_any_code_beyond_a_scale(raw, asked, values, code):
    text = table("gy", *(("a", value) for value in (*values, code)))
    missing, _ = asked(f"has {code} in 1 row", raw, text)
    assert raw(text, **missing).cells[0].n == len(values)


@pytest.mark.parametrize(
    "values",
    [
        [-1, 1] * 20,
        [-1, 0, 1] * 20,
        [0, 10, 20, 25, 30, 40] * 4 + [88],
        [0, 0, 0, 1, 1, 2] * 4 + [3, 4, 9],
    ],
)
def test_contrasts_sliders_and_counts_hold_no_codes(raw, values):
    assert raw(table("gy", *(("a", value) for value in values))).cells[0].n == len(values)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("cell", ["2,10", "3,1"])
def test_ticked_boxes_among_ratings(raw, asked, separator, cell):
    text = table("gy", *(("a", x) for x in RATINGS)).replace(",", separator)
    text += f'a{separator}"{cell}"\n'
    assert asked(f"csv:36:2: '{cell}'", raw, text) == [{"decimal": "comma"}]
    assert raw(text, missing=[cell]).cells[0].n == len(RATINGS)


def test_true_in_other_words(raw):
    text = table("gyx", ("a", 5, "Ja"), ("a", 1, "Nein"))
    assert sizes(raw(text, where={"x": {"not": "true"}})) == {"a": (1, 1)}
    with pytest.raises(InputError, match="neither true nor false"):
        raw(table("gyx", ("a", 5, "x"), ("a", 1, "")), where={"x": {"not": "true"}})


@pytest.mark.parametrize("row", [",Liking (1-7)", "1=a 2=b,1-7"])
def test_other_rows_of_descriptions(raw, asked, row):
    text = f"g,y\n{row}\na,1\na,3\n"
    (drop,) = asked("csv:2: .*row of descriptions", raw, text, ["a"])
    assert sizes(raw(text, ["a"], **drop)) == {"a": (2, 2)}


def test_a_region_that_pools_its_labs(summaries, asked):
    labs = [("p", 10, 1), ("q", 30, 2), ("Europe", 40, 1.75), ("r", 25, 3)]
    text = table(("s", "group", "n", "mean", "sd"), *((s, "a", n, m, 1) for s, n, m in labs))
    drop, _ = asked("csv:4: .*'Europe'", summaries, text, site="s")
    assert len(summaries(text, site="s", **drop).cells) == 3


@pytest.mark.parametrize("people", [[f"Person {x}" for x in "abcdefghijkl"], list(range(12))])
def test_people_are_counted_under_any_heading(raw, people):
    text = table("gyx", *(("a", i, who) for i, who in enumerate(people)))
    summary = raw(text, where={"x": {"not": [str(people[3]), str(people[7])]}})
    assert summary.provenance.filtered[0].rule == "x is not one of 2 listed IDs"


def test_thousands_that_a_spreadsheet_took_for_decimals(raw, asked):
    text = table("gy", *(("a", x) for x in (980, 1.04, 875, 1.125, 760)))
    (small,) = asked("csv:3:2: '1.04' .* in the hundreds", raw, text)
    assert raw(text, **small).cells[0].mean == pytest.approx(523.433)


@pytest.mark.parametrize("keys", [{"site": "x"}, {"group": "x"}, {"where": {"x": {"not": "no"}}}])
def test_a_spreadsheet_error_that_sorts_rows(raw, keys):
    text = table("gyx", ("a", 1, "p"), ("a", 5, "#REF!"))
    with pytest.raises(InputError, match=r"csv:3:3: '#REF!' .* spreadsheet's error"):
        raw(text, **keys)
    assert raw(text, **keys | {"where": {"x": {"not": "#REF!"}}}).cells[0].mean == 1


@pytest.mark.parametrize(
    ("names", "odd"),
    [("q1 q1_time q2", True), ("q1 q10 q11", True), ("q1 q2_R q4", False), ("a b c", False)],
)
def test_a_range_that_may_hold_other_columns(raw, asked, names, odd):
    first, *_, last = names.split()
    text = table(("g", *names.split()), ("a", 1, 2, 3))
    keys = {"scores": {"y": {"mean": f"{first}..{last}"}}}
    if odd:
        keys |= asked("stands for q1, ", raw, text, **keys)[0]
    assert raw(text, **keys).cells[0].mean == 2


@pytest.mark.parametrize("trials", [1, 3])
def test_a_name_typed_as_a_site_is_not_kept(raw, trials):
    rows = [(i, "Ghent" if i else "Jo Bloggs", "a", i) for i in range(12)]
    summary = raw(table(("id", *"sgy"), *rows * trials), site="s", participant="id")
    assert [cell.site for cell in summary.cells] == ["unnamed 1 (row 2)", "Ghent"]
    assert "Bloggs" not in repr(summary)


def test_a_name_typed_as_a_group_that_the_spec_does_not_list(raw, asked):
    text = table("gy", *(("a" if i else "Jo Bloggs", i) for i in range(12)))
    others, keep = asked("csv:2:1: 'Jo Bloggs' .* only one or two", raw, text)
    assert others == {"where": {"g": ["a"]}}
    assert len(raw(text, **keep).cells) == 2


def test_one_withheld_value_is_not_counted():
    assert Disclosure().listed("email", ["ann@example.org"]) == ["a listed ID"]


@pytest.mark.parametrize("code", ["-99", "9"])
def test_a_code_among_yes_and_no_is_not_counted_as_no(people, asked, code):
    content = table("gy", *(("ab"[i % 2], y) for i, y in enumerate([code] * 3 + [0, 1, 1] * 8)))
    keys = {"outcome": "y", "group": "g", "event": ["1"]}
    assert {"missing": [code]} in asked("far outside", people, content, **keys)
    assert people(content, missing=[code], **keys).outcomes.mean() == pytest.approx(2 / 3)
