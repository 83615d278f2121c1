"""From an export to the clean table. Expected values can be worked out by hand."""

import numpy as np
import pytest

from replicheck.data.cells import Stage
from replicheck.data.table.table import Wanted
from replicheck.errors import InputError

ITEMS = "q1,q2,q3\n1,2,5\n2,2,4\n4,5,1\n5,,2\n"
SCALE = {"mean": "q1..q3", "reverse": "q3", "range": ["1", "5"]}
TRIALS = (
    "id,g,w,ok,y\n1,a,x,1,1\n1,a,x,1,2\n1,a,x,1,6\n1,a,z,1,5\n1,a,z,0,50\n"
    "2,b,z,1,8\n2,b,x,1,4\n3,b,x,1,3\n4,b,x,0,3\n"
)


def test_a_scale(people):
    found = people(ITEMS, outcome="S", scores={"s": SCALE})
    assert found.outcome == pytest.approx([4 / 3, 2, 14 / 3])
    (score,) = found.provenance.scores
    # Item variances 7/3, 3 and 13/3; the totals 4, 6 and 14 have variance 28.
    assert (score.items, score.n, score.against) == (3, 3, ())
    assert score.alpha == pytest.approx(1.5 * (1 - 29 / 3 / 28))


def test_a_sum_of_too_few_items_is_scaled_up(people):
    score = {"sum": ["q1", "q2..q3"], "reverse": "q3", "range": ["1", "5"], "min_items": "2"}
    found = people(ITEMS, outcome="s", scores={"s": score}, missing=["6"])
    assert found.outcome.tolist() == [4, 6, 14, 13.5]


def test_an_item_that_runs_against_the_rest_is_named(people):
    text = "a,b,c,d\n1,1,2,5\n2,3,2,4\n4,5,5,1\n5,4,4,2\n"
    found = people(text, outcome="s", scores={"s": {"mean": "a..d"}})
    assert found.provenance.scores[0].against == ("d",)
    assert found.notes[0].code == "items_against"


def test_a_score_serves_as_any_column(people):
    scores = {"s": SCALE, "t": {"sum": ["s", "q1"]}}
    found = people(ITEMS, outcome={"t": "1", "s": "-1"}, scores=scores, where={"s": {"min": "2"}})
    assert found.outcome == pytest.approx([2, 4])


def test_recoding_concerns_only_the_rows_that_are_kept(people):
    text = "task,a,b\ntest,Low,high\ntest,HIGH,N/A\ntest,skip,low\nintro,space,\n"
    keys = {"recode": {"a..b": {"low": "1", "high": "2", "skip": None}}, "outcome": "a"}
    assert people(text, where={"task": "test"}, **keys).outcome.tolist() == [1, 2]
    for where in ({}, {"a": "1"}, {"a": {"min": "1"}}):
        with pytest.raises(InputError, match=r"csv:5:2: 'space' in column 'a' is not among"):
            people(text, where=where, **keys)


def test_a_name_with_two_dots_is_a_column_before_it_is_a_range(people):
    text = "a,time..s.,b\n1,2,6\n"
    assert people(text, outcome="s", scores={"s": {"sum": "time..s."}}).outcome == [2]
    assert people(text, outcome="s", scores={"s": {"sum": "time..s...b"}}).outcome == [8]


def test_sets_of_rules(people):
    text = "g,check,y\nhigh,19,1\nhigh,0,2\nlow,0,3\nlow,20,4\n"
    sets = [{"g": "high", "check": ["19", "20"]}, {"g": "low", "check": "0"}]
    found = people(text, outcome="y", where_any=sets)
    assert found.outcome.tolist() == [1, 3]
    rule = "g is high and check is 19 or 20; or g is low and check is 0"
    reason = "for not meeting the criteria of their condition"
    assert found.provenance.flow[1] == Stage("rule", rule, 2, 2, reason)


def test_starts_with(people):
    text = "x,y\nTest 1,1\ntest 2,2\npractice test,3\n,4\n"
    found = people(text, outcome="y", where={"x": {"starts_with": "test"}})
    assert found.outcome.tolist() == [1, 2]


def test_within_sd_uses_the_rows_that_the_other_rules_keep(people):
    text = "p,y\n" + "a,0\n" * 4 + "a,5\n" + "b,5\n" * 2 + "c,500\n"
    # Among a's rows the mean is 1 and the SD √5, so 5 is 1.79 SDs away. With b's it is 1.07.
    for per, n in (([], 7), ("p", 6)):
        where = {"y": {"within_sd": "1.5", "per": per}, "p": {"not": "c"}}
        assert len(people(text, outcome="y", where=where).outcome) == n


@pytest.mark.parametrize(("aggregate", "first"), [("mean", 3), ("median", 2)])
def test_trials_are_averaged_per_person_and_condition(people, aggregate, first):
    keys = {"participant": "id", "within": "w", "group": "g", "where": {"ok": "1"}}
    found = people(TRIALS, ["B_z", "B_x", "A_z", "A_x"], outcome="y", aggregate=aggregate, **keys)
    assert found.cells == [["A_x", "A_z"], ["B_x", "B_z"]]
    assert (found.outcomes.tolist(), found.group.tolist()) == ([[first, 5], [4, 8]], [0, 1])
    assert [(x.kind, x.rows, x.participants) for x in found.provenance.flow] == [
        ("read", 9, 4),
        ("rule", 2, 1),
        ("unassigned", 0, 0),
        ("missing", 1, 1),
        ("analysed", 6, 2),
    ]


def test_a_person_in_two_groups(people, asked):
    keys = {"outcome": "y", "group": "w", "participant": "id", "where": {"ok": "1"}}
    within, anew = asked("csv:5: one participant is in two groups", people, TRIALS, **keys)
    assert people(TRIALS, **keys | within).outcomes.tolist() == [[3, 5], [4, 8]]
    assert people(TRIALS, **keys | anew).outcome.tolist() == [3, 5, 8, 4, 3]


def test_a_column_per_condition(people):
    keys = {"conditions": {"pre": "a", "post": "b"}}
    between = people("a,b\n1,\n,2\n3,\n", ["Post", "Pre"], **keys)
    assert (between.within, between.groups) == ([], ["Pre", "Post"])
    assert (between.outcome.tolist(), between.group.tolist()) == ([1, 2, 3], [0, 1, 0])
    within = people("g,a,b\nt,1,2\nc,3,4\nc,5,\n", group="g", **keys)
    assert within.cells == [["t_pre", "t_post"], ["c_pre", "c_post"]]
    assert within.outcomes.tolist() == [[1, 2], [3, 4]]
    assert people("id,a,b\n1,1,\n1,,2\n", participant="id", **keys).outcomes.tolist() == [[1, 2]]


def test_a_column_called_file_identifies_people(people):
    assert people("file,y\na,1\na,3\nb,5\n", outcome="y", participant="file").outcome.tolist() == [
        2,
        5,
    ]


def test_frequencies(people):
    found = people("y,f\n1,3\n5,1\n9,0\n", outcome="y", weight="f")
    assert found.outcome.tolist() == [1, 1, 1, 5]
    assert found.provenance.flow[-1] == Stage("analysed", "", 3, 4)


def test_further_columns_and_events(people):
    text = "y,age,sex\nYes,20,m\nno,30,f\n,40,f\nyes,,m\nNo,50,\n"
    further = [Wanted("age", ("covariates",), True), Wanted("sex", ("predictors",))]
    found = people(text, None, further, ["yes"], outcome="y")
    assert (found.outcome.tolist(), found.numbers["age"].tolist()) == ([1, 0], [20, 30])
    assert np.take(found.levels["sex"].names, found.levels["sex"].of_row).tolist() == ["m", "f"]
    assert people(text, None, further[:1]).outcomes.shape == (4, 0)


def test_several_files_match_columns_by_name(people, save, tmp_path):
    (tmp_path / "d [1]").mkdir()
    save("id,y\n1,1.5\n1,2.5\n", "d [1]/ann.csv")
    save("Y;other;ID\n4,5;x;2\n", "d [1]/bo.csv")
    save("junk", "d [1]/._ann.csv")
    found = people(None, file="d [1]/*.csv", outcome="y", participant="id")
    assert found.outcome.tolist() == [2, 4.5]
    assert (found.provenance.file, found.provenance.files) == ("*.csv", 2)
    listed = people(None, file=["d [1]/bo.csv", "d [1]/ann.csv"], outcome="y", participant="file")
    assert listed.outcome.tolist() == [4.5, 2]
    assert listed.provenance.sha256 == found.provenance.sha256


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("ResponseId,y\nR_3,1\nR_4,x\n", r"b\.csv:3: 'x' in column 'y'"),
        ("ResponseId,z\nR_3,1\n", r"b\.csv has no column 'y'"),
        ("ResponseId,y\nR_1,1\nR_2,2\n", r"a\.csv and b\.csv are the same"),
        ("ResponseId,y\nR_2,2\nR_3,3\n", "4 rows share 3 values of 'ResponseId'"),
    ],
)
def test_a_fault_among_several_files(people, save, second, cause):
    save("ResponseId,y\nR_1,1\nR_2,2\n", "a.csv")
    with pytest.raises(InputError, match=cause):
        people(None, file=save(second, "b.csv").replace("b", "?"), outcome="y")


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        (ITEMS, {"outcome": ["q1", "q2"]}, "(?s)Write conditions: .*scores: "),
        (ITEMS, {"file": "*.tsv"}, r"no file matches \*\.tsv"),
        (ITEMS, {"scores": {"s": {"mean": "q3..q1"}}}, "'q3' comes after 'q1'"),
        (ITEMS, {"scores": {"s": {"mean": "q1..q4"}}}, "no column 'q4'"),
        (ITEMS, {"scores": {"s": {"mean": ["q1..q3", "q2"]}}}, "'q2' is listed twice"),
        (ITEMS, {"scores": {"s": {"mean": "q1", "reverse": "q1"}}}, "without their range"),
        (ITEMS, {"scores": {"s": SCALE | {"mean": "q1..q2"}}}, "'q3' is not an item"),
        (ITEMS, {"scores": {"s": SCALE | {"min_items": "4"}}}, "only 3 items"),
        (ITEMS + "1,6,1\n", {"scores": {"s": SCALE}}, "csv:6:2: '6' .* outside the range"),
        (ITEMS + "1,99,1\n", {"scores": {"s": {"mean": "q1..q3"}}}, "'q2' has 99"),
        ("s\nAgree\nAgree\n", {}, "(?s)not a number.*'recode'.*'event'"),
        ("id,w,s\n1,,1\n", {"participant": "id", "within": "w"}, "no row has a condition"),
        ("s,f\n1,0.8\n", {"weight": "f"}, "csv:2:2: .*whole number of people"),
        ("s,f\n1,1e9\n", {"weight": "f"}, "more than 10,000,000"),
        (TRIALS, {"outcome": "y", "within": "w"}, "(?s)whose each row is.*participant: id"),
        (TRIALS, {"outcome": "y", "within": "g", "participant": "id"}, "nobody has an outcome"),
        ("a,b\n1,\n,2\n3,4\n", {"outcome": None, "conditions": {"a": "a", "b": "b"}}, "csv:4: "),
    ],
)
def test_refusals(people, text, keys, cause):
    with pytest.raises(InputError, match=cause):
        people(text, **{"outcome": "s"} | keys)


@pytest.mark.parametrize(("keys", "sites"), [({"site": "lab"}, "pq"), ({}, ["Row 1", "Row 2"])])
def test_summaries_with_the_groups_side_by_side(summaries, keys, sites):
    text = "lab,tn,tm,ts,cn,cm,cs\np,10,1.5,1,11,2,2\nq,12,3,3,13,4,4\n"
    groups = {name: {"n": f"{name}n", "mean": f"{name}m", "sd": f"{name}s"} for name in "tc"}
    found = summaries(text, ["C", "T"], groups=groups, **keys)
    assert [(c.site, c.group, c.n, c.mean, c.sd) for c in found.cells] == [
        (sites[0], "T", 10, 1.5, 1),
        (sites[0], "C", 11, 2, 2),
        (sites[1], "T", 12, 3, 3),
        (sites[1], "C", 13, 4, 4),
    ]
