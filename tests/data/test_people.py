"""People whose rows are of different kinds, and files that would count them wrongly.

Expected values can be worked out by hand, or are those of the same data in a plain file.
"""

import json

import numpy as np
import pandas as pd
import pytest

from replicheck.data.table.guesses import guess
from replicheck.data.table.table import Wanted
from replicheck.errors import InputError

KEYS = {"outcome": "y", "participant": "id"}


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def flow(people):
    return {x.kind: x.participants for x in people.provenance.flow if x.participants}


def trials(people=8, each=20, seed=1):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "id": np.arange(people).repeat(each),
            "trial": np.tile(np.arange(each), people),
            "w": ["a", "b"] * (people * each // 2),
            "y": rng.lognormal(6.3, 0.2, people * each).round(),
        }
    )


CHECKED = "id,task,y,check,age\n" + "".join(
    f"{i},rate,{i},,\n{i},rate,{i + 2},,\n{i},end,,{'fail' if i == 2 else 'pass'},{16 + i}\n"
    for i in range(1, 5)
)


@pytest.mark.parametrize(
    ("where", "left"),
    [
        ({"check": {"not": "fail"}}, [2, 4, 5]),
        ({"task": "rate", "check": "pass"}, [2, 4, 5]),
        ({"age": {"min": "19"}}, [4, 5]),
    ],
)
def test_a_rule_on_an_answer_in_another_row_removes_the_person(people, where, left):
    found = people(CHECKED, where=where, **KEYS)
    assert found.outcome.tolist() == left
    assert flow(found) == {"read": 4, "rule": 4 - len(left), "analysed": len(left)}


def test_a_group_a_site_a_covariate_and_items_on_rows_of_their_own(people):
    text = "id,lab,g,age,q1,q2\n" + "".join(
        f"{i},p,{'ab'[i % 2]},{20 + i},,\n{i},,,,{i},\n{i},,,,,{i + 1}\n" for i in range(4)
    )
    keys = KEYS | {"scores": {"y": {"sum": "q1..q2"}}, "group": "g", "site": "lab"}
    found = people(text, None, [Wanted("age", ())], **keys)
    assert (found.outcome.tolist(), found.group.tolist()) == ([1, 3, 5, 7], [0, 1, 0, 1])
    assert (found.numbers["age"].tolist(), found.provenance.scores[0].n) == ([20, 21, 22, 23], 4)


@pytest.mark.parametrize("rule", [{"not": "fail"}, "pass"])
def test_a_rule_on_several_rows_without_an_outcome_is_asked_about(people, asked, rule):
    text = CHECKED + "".join(f"{i},end,,pass,\n" for i in range(1, 5))
    whole, _ = asked("rows without an outcome", people, text, where={"check": rule}, **KEYS)
    assert people(text, **whole, **KEYS).outcome.tolist() == [2, 4, 5]


def test_a_withdrawal_that_few_have_is_asked_about(people, asked):
    text = "id,y,left\n1,1,\n1,3,\n2,5,\n2,,yes\n3,7,\n3,9,\n"
    whole, row = asked(
        "rows without an outcome", people, text, where={"left": {"not": "yes"}}, **KEYS
    )
    assert [people(text, **x, **KEYS).outcome.tolist() for x in (whole, row)] == [[2, 8], [2, 5, 8]]


def test_a_failed_check_among_other_responses(people, asked):
    text = "id,y,key\n1,1,f\n1,3,j\n1,,pass\n2,5,f\n2,7,f\n2,,fail\n"
    whole, _ = asked(
        "rows without an outcome", people, text, where={"key": {"not": "fail"}}, **KEYS
    )
    assert people(text, **whole, **KEYS).outcome.tolist() == [2]


def test_a_column_that_may_mark_one_trial(people, asked):
    text = "id,mark,y\n" + "".join(f"{i},,10\n{i},yes,{i}\n{i},,20\n" for i in (3, 6))
    whole, row = asked("only one of each", people, text, where={"mark": "yes"}, **KEYS)
    assert [people(text, **x, **KEYS).outcome.tolist() for x in (whole, row)] == [[11, 12], [3, 6]]
    assert people(text, where={"mark": {"not": "yes"}}, **KEYS).outcome.tolist() == [15, 15]


def test_an_id_in_one_trial_of_each_session(people, save):
    runs = [[{"y": i, "id": None}, {"y": i + 2}, {"id": f"p{i}"}] for i in (1, 5)]
    text = "\n".join(map(json.dumps, [*runs, [], [{"y": None, "other": 1}]]))
    found = people(None, file=save(text, "jatos.txt"), **KEYS)
    assert found.outcome.tolist() == [2, 6]
    assert flow(found) == {"read": 4, "missing": 2, "analysed": 2}


@pytest.mark.parametrize("participant", ["id", "file"])
@pytest.mark.parametrize("content", ["", "id,y\n", "id,date\n9,today\n", "date\ntoday\n", "[]"])
def test_a_file_without_trials_is_a_dropout(people, save, content, participant):
    save("id,y\n1,1\n1,3\n", "p1.csv"), save("id,y\n2,5\n2,7\n", "p2.csv"), save(content, "p0.csv")
    found = people(None, file="p*.csv", outcome="y", participant=participant)
    assert found.outcome.tolist() == [2, 6]
    assert flow(found) == {"read": 3, "missing": 1, "analysed": 2}


@pytest.mark.parametrize("content", ["id,rt\n3,1\n3,2\n3,3\n", "id,rt\n3,1\n4,2\n"])
def test_a_whole_file_that_names_the_outcome_otherwise_is_none(people, save, content):
    save("id,y\n1,1\n1,3\n1,5\n", "p1.csv"), save(content, "p2.csv")
    with pytest.raises(InputError, match=r"p2\.csv has no column 'y'"):
        people(None, file="p*.csv", **KEYS)


def test_dropouts_are_counted_and_totals_and_descriptions_are_not(people):
    text = "id,g,y\nNumber,The group,How much?\n1,a,1\n2,a,3\n3,,\n4,a,\n5,c,2\n,M,2\n,SD,1\n,N,4\n"
    found = people(text, outcome="y", group="g", where={"g": "a"})
    assert flow(found) == {"read": 5, "rule": 2, "missing": 1, "analysed": 2}
    assert found.provenance.rows_read == 5


def test_a_column_of_stimuli_called_file(people, save):
    for i in range(3):
        save(f"file,y\nx.png,{i}\ny.png,{i + 2}\n", f"p{i}.csv")
    assert people(None, file="p*.csv", outcome="y", participant="file").outcome.tolist() == [
        1,
        2,
        3,
    ]


@pytest.mark.parametrize("per", ["id", "file"])
def test_trials_are_trimmed_within_each_labs_person(people, save, per):
    save(csv(id=[1] * 6 + [2], y=[1, 1, 1, 1, 1, 7, 1]), "a.csv")
    save(csv(id=[1] * 6 + [2], y=[9, 9, 9, 9, 9, 3, 9]), "b.csv")
    found = people(None, file="?.csv", where={"y": {"within_sd": "2", "per": per}}, **KEYS)
    assert found.outcome.tolist() == [1, 1, 9, 9]


def test_frequencies_count_in_alpha_and_in_trimming(people):
    table = pd.DataFrame(
        {"a": [1, 1, 2, 3, 3, 7], "b": [1, 3, 2, 1, 3, 7], "n": [9, 1, 9, 1, 9, 1]}
    )
    keys = {"scores": {"y": {"mean": "a..b"}}, "outcome": "y", "where": {"y": {"within_sd": "3"}}}
    counted = people(table.to_csv(index=False), weight="n", **keys)
    each = people(table.loc[table.index.repeat(table.n)].to_csv(index=False), **keys)
    assert (counted.outcome.tolist(), len(each.outcome)) == (each.outcome.tolist(), 29)
    assert counted.provenance.scores[0].alpha == pytest.approx(each.provenance.scores[0].alpha)


def test_survey_weights_are_no_counts(people, asked):
    text = csv(y=np.arange(40) % 7, w=range(900, 940))
    once, counts = asked("make 40 rows 36,780 people", people, text, outcome="y", weight="w")
    sizes = [len(people(text, outcome="y", **{"weight": "w"} | x).outcome) for x in (once, counts)]
    assert sizes == [40, 36_780]


def test_trimming_people_in_each_group(people, asked):
    text = csv(g=list("ab") * 4, y=range(8))
    keys = {"outcome": "y", "group": "g", "where": {"y": {"within_sd": "3", "per": "g"}}}
    together, kept = asked("false successes", people, text, **keys)
    assert together == {"where": {"y": {"within_sd": "3"}}}
    assert [note.code for note in people(text, **keys | kept).notes] == ["trimmed_by_group"]


@pytest.mark.parametrize("ids", [{1: 0}, {i: f"1.6993{i // 2}E+12" for i in range(8)}])
def test_two_people_under_one_id(people, asked, ids):
    table = trials().astype({"id": object}).replace({"id": ids})
    (same,) = asked("same number in 'trial'", people, table.to_csv(), **KEYS)
    assert len(people(table.to_csv(), **KEYS | same).outcome) == table.id.nunique()


def test_two_people_under_one_id_without_trial_numbers(people, asked):
    text = trials().drop(columns="trial").replace({"id": {1: 0}}).to_csv()
    assert asked("has 40 rows, where most have 20", people, text, **KEYS)


def test_exports_that_share_a_few_ids_and_their_answers(people, save, asked):
    table = pd.DataFrame({"id": range(20), "y": np.arange(20) * 5 % 7})
    save(table[:12].to_csv(index=False), "a.csv"), save(table[8:].to_csv(index=False), "b.csv")
    assert asked("24 rows share 20 values", people, None, file="?.csv", outcome="y")


def test_trial_numbers_that_start_again_for_everyone_or_in_practice(people):
    table = trials().assign(trial=lambda x: x.trial % 5, phase="test")
    again = table.head(5).assign(phase="practice")
    text = pd.concat([again, table[:-12]]).to_csv()
    assert len(people(text, where={"phase": "test"}, **KEYS).outcome) == 8


@pytest.mark.parametrize("by", [["id"], ["id", "w"]])
def test_a_file_of_someone_who_started_again(people, save, asked, by):
    for index, (_, part) in enumerate(trials().groupby(by)):
        save(part.drop(columns="trial").to_csv(), f"p{index}.csv")
    save(trials(seed=2).query("id == 0 and w == 'a'").drop(columns="trial").to_csv(), "pz.csv")
    cause = r"pz\.csv:\d+: this file repeats the participant of p0\.csv"
    assert asked(cause, people, None, file="p*.csv", within="w", **KEYS)


@pytest.mark.parametrize("order", ["in the middle", "shuffled"])
def test_rows_that_are_there_twice(people, asked, order):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"g": rng.choice(["a", "b"], 100), "y": rng.normal(size=100).round(6)})
    both = pd.concat([table[:70], table[40:]])
    if order == "shuffled":
        both = pd.concat([table, table[10:]]).sample(frac=1, random_state=1)
    (others,) = asked("rows repeat", people, both.to_csv(index=False), outcome="y", group="g")
    assert len(people(both.to_csv(index=False), outcome="y", **others).outcome) == len(both)


def test_a_file_that_was_saved_again(people, save, asked):
    for index, part in trials().groupby("id"):
        save(part[["w", "y"]].to_csv(index=False), f"p{index}.csv")
    save(part[["y", "w"]][:-3].to_csv(index=False, sep=";"), "pz.csv")
    keys = {"file": "p*.csv", "outcome": "y", "participant": "file"}
    assert asked(r"pz\.csv:2: rows repeat .* line 2 of p7\.csv", people, None, **keys)


def test_an_id_that_never_repeats_settles_a_doubtful_column(people, asked):
    table = pd.DataFrame({".id": ["p", "q"] * 6, "uID": range(12), "y": range(12)})
    assert len(people(table.to_csv(index=False), outcome="y").outcome) == 12
    text = table.rename(columns={".id": "subject"}).to_csv(index=False)
    assert asked("share 2 values of 'subject'", people, text, outcome="y")


def test_one_repeated_id_in_thousands_is_only_noted(people):
    text = csv(subject=[0, *range(2000)], y=np.arange(2001) % 7)
    assert [note.code for note in people(text, outcome="y").notes] == ["ids_repeated"]


@pytest.mark.parametrize(("unit", "missed"), [(1, 1), (1, 20), (1000, 3)])
def test_a_missed_trial_as_zero(people, asked, unit, missed):
    table = trials().assign(y=lambda x: x.y / unit)
    table.loc[: 3 * missed - 1 : 3, "y"] = 0
    missing, _ = asked("has 0 in", people, table.to_csv(), **KEYS)
    assert missing == {"missing": {"y": ["0"]}}
    means = table[table.y > 0].groupby("id").y.mean()
    assert people(table.to_csv(), **KEYS | missing).outcome == pytest.approx(means)


@pytest.mark.parametrize("keys", [KEYS, {"outcome": "y", "site": "id", "participant": "none"}])
def test_seconds_among_milliseconds(people, asked, keys):
    table = trials().assign(y=lambda x: x.y / np.where(x.id == 5, 1000, 1))
    assert asked("csv:102:5: .*another scale", people, table.to_csv(), **keys)
    mended = people(table.to_csv(), compute={"y": "if(y < 20, 1000 * y, y)"}, **keys)
    assert mended.outcome.mean() == pytest.approx(trials().y.mean())


@pytest.mark.parametrize(
    "keys",
    [
        KEYS | {"where": {"y": {"min": "200"}}},
        KEYS | {"compute": {"slow": "log(y)"}, "outcome": "slow"},
        {"outcome": "y", "participant": "none"},
    ],
)
def test_another_unit_that_a_rule_or_formula_would_hide(people, asked, keys):
    table = trials().assign(y=lambda x: x.y / np.where(x.id == 5, 1000, 1))
    assert asked("'y' seems to be on another scale", people, table.to_csv(), **keys)


def ratings(items=4):
    rng = np.random.default_rng(1)
    answers = (4 + 1.3 * rng.normal(size=(60, 1)) + rng.normal(size=(60, items))).round().clip(1, 7)
    return pd.DataFrame(answers, columns=[f"q{i + 1}" for i in range(items)])


@pytest.mark.parametrize("shift", [10, 4])
def test_an_item_with_other_codes(people, asked, shift):
    text = ratings().assign(q3=lambda x: x.q3 + shift).to_csv()
    keys = {"outcome": "y", "scores": {"y": {"mean": "q1..q4"}}}
    assert asked("'q3' seems to be on another scale", people, text, **keys)


@pytest.mark.parametrize("turned", [["q1"], ["q4", "q5", "q6"]])
def test_items_that_were_not_reversed(people, asked, turned):
    text = ratings(6).assign(**{x: 8 - ratings(6)[x] for x in turned}).to_csv()
    keys = {"outcome": "y", "scores": {"y": {"mean": "q1..q6"}}}
    reverse, _ = asked("against the other items", people, text, **keys)
    assert reverse["scores"]["y"] == {"mean": ["q1..q6"], "reverse": turned, "range": ["1", "7"]}
    assert people(text, **keys | reverse).outcome == pytest.approx(ratings(6).mean(axis=1))


def test_a_missing_code_that_is_real_in_another_column(people, asked):
    text, further = csv(y=[1, 2, 99, 3, 4], iq=[90, 99, 100, 110, 105]), [Wanted("iq", ())]
    keys = {"outcome": "y", "missing": "99"}
    real, gone = asked(
        "99 lies among the values of column 'iq'", people, text, None, further, **keys
    )
    sizes = [len(people(text, None, further, **keys | x).outcome) for x in (real, gone)]
    assert (real, sizes) == ({"missing": {"y": ["99"]}}, [4, 3])


def test_a_missing_code_that_is_real_in_one_column_stays_missing_among_words(people, asked):
    text = csv(y=[1, 2, 99, 3, 4], iq=[90, 99, 100, 110, 105], sex=["f", "m", "f", "99", "m"])
    further, keys = [Wanted("iq", ()), Wanted("sex", ())], {"outcome": "y", "missing": "99"}
    real, _ = asked("99 lies among", people, text, None, further, **keys)
    assert people(text, None, further, **keys | real).levels["sex"].names == ["f", "m"]


@pytest.mark.parametrize(("tick", "blank"), [("yes", ""), ("1", "NA")])
def test_a_box_that_was_not_ticked(people, asked, tick, blank):
    text, keys = (
        csv(g=["a"] * 5, y=[tick, blank, tick, blank, blank]),
        {"outcome": "y", "group": "g"},
    )
    unticked, _ = asked("otherwise empty", people, text, None, (), [tick], **keys)
    assert people(text, None, (), [tick], **keys | unticked).outcome.tolist() == [1, 0, 1, 0, 0]


def test_labelled_codes_as_a_covariate(people, asked, tmp_path):
    import pyreadstat

    table = pd.DataFrame({"y": range(6), "region": [1, 2, 3] * 2})
    labels = {"region": {1: "North", 2: "East", 3: "West"}}
    pyreadstat.write_sav(table, tmp_path / "d.sav", variable_value_labels=labels)
    keys, further = (
        {"file": "d.sav", "outcome": "y", "covariates": "region"},
        [Wanted("region", ())],
    )
    kinds, amounts = asked("has a label", people, None, None, further, **keys)
    assert list(people(None, None, further, **keys | kinds).numbers) == []
    assert list(people(None, None, further, **keys | amounts).numbers) == ["region"]


def test_outcomes_before_they_are_averaged(people, tmp_path, save):
    from replicheck.data.steps.participants import read_participants
    from replicheck.spec.sources import RawData

    text = "id,w,item,y\n9,a,x,1\n7,a,x,2\n7,b,z,3\n7,b,x,\n7,a,z,4\n"
    source = RawData.read(KEYS | {"file": save(text), "within": "w"})
    rows = read_participants(
        source, tmp_path.joinpath, None, per_row=[Wanted("item", ())]
    ).observations
    assert (rows.person.tolist(), rows.condition.tolist()) == ([0, 1, 1, 1], [0, 0, 1, 0])
    assert rows.outcome.tolist() == [1, 2, 3, 4]
    assert rows.levels["item"].of_row.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("where", "reason"),
    [
        ({"suspicious": "no"}, "for being marked “suspicious”"),
        ({"Status": "IP Address"}, "as previews or test responses"),
        ({"y": {"min": "2", "max": "5"}}, "because “y” was below 2 or above 5"),
        ({"y": {"is": "2", "reason": "Too fast."}}, "(Too fast)"),
        ({"y": {"not": "1", "reason": "for guessing the aim"}}, "for guessing the aim"),
    ],
)
def test_why_someone_is_excluded(people, where, reason):
    text = "Status,suspicious,y\nSurvey Preview,yes,1\nIP Address,no,2\n"
    assert people(text, outcome="y", where=where).provenance.flow[1].reason == reason


def test_labs_that_each_number_their_people_in_one_file(people, asked):
    rows = pd.concat([trials(seed=1).assign(lab="x"), trials(seed=2).assign(lab="z")])
    text = rows.to_csv(index=False)
    answer, _ = asked("several values of 'lab'", people, text, **KEYS)
    assert len(people(text, **KEYS | answer).outcome) == 16


def test_a_persons_mean_of_trials_that_a_rule_removes(people, asked):
    rows = trials()
    keys = {"participant": "id", "outcome": "m", "where": {"y": {"max": "600"}}}
    text, everything = rows.to_csv(index=False), {"compute": {"m": "person_mean(y)"}}
    (answer,) = asked("before the rules", people, text, **keys | everything)
    read = people(text, **keys | everything | answer)
    assert read.outcome == pytest.approx(rows.groupby("id").y.mean().to_numpy())
    read = people(text, **keys, compute={"m": "person_mean(y, y <= 600)"})
    assert read.outcome == pytest.approx(rows[rows.y <= 600].groupby("id").y.mean().to_numpy())


def test_a_flag_on_one_trial_each_does_not_remove_people_unasked(people, asked):
    rows = trials()
    rows["flag"] = np.where(rows.trial == 3, np.where(rows.id < 2, "blink", "warmup"), "")
    text = rows.to_csv(index=False)
    answers = asked("only one of each", people, text, **KEYS, where={"flag": {"not": "blink"}})
    assert [len(people(text, **KEYS | answer).outcome) for answer in answers] == [6, 8]


def test_what_describes_people_is_not_proposed_as_the_outcome_of_their_conditions(tmp_path):
    rows = trials().rename(columns={"y": "latency"})
    rows.insert(0, "origin", rows.id * 7 % 8)
    rows.to_csv(tmp_path / "d.csv", index=False)
    assert guess(tmp_path / "d.csv").outcomes == ["latency"]
