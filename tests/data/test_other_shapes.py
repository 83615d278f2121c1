"""The faults of test_people.py and test_questions.py, as other exports show them."""

import numpy as np
import pandas as pd
import pytest

import replicheck
from replicheck.errors import InputError

TRIALS = {"outcome": "y", "participant": "subject"}


def survey(n, seed=1, **columns):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({"g": ["a", "b"] * (n // 2), "y": rng.integers(1, 8, n), **columns})


def trials(people=10, each=20):
    times = np.random.default_rng(1).integers(400, 900, people * each)
    return pd.DataFrame({"subject": np.arange(people).repeat(each), "y": times})


def csv(*frames):
    return pd.concat(frames).to_csv(index=False)


def notes(people):
    return [note.code for note in people.notes]


def rules(people):
    return " ".join([*(x.rule for x in people.provenance.flow), *map(str, people.notes)])


def test_joined_samples_are_read_with_a_note(people):
    read = people(csv(survey(20)) + csv(survey(40, 2)), outcome="y")
    assert (len(read.outcome), notes(read)) == (60, ["tables_joined"])


@pytest.mark.parametrize("between", ["\n", ",,Replication\n"])
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_tables_that_stand_apart_are_asked_about(people, asked, save, tmp_path, name, between):
    text = csv(survey(20, age=30)) + between + csv(survey(40, 2, age=30))
    if name == "a.csv":
        save(text, name)
    else:
        cells = pd.DataFrame((line or ",,").split(",") for line in text.splitlines())
        cells.to_excel(tmp_path / name, header=False, index=False)
    (answer,) = asked("a second table", people, None, file=name, outcome="y")
    assert len(people(None, file=name, outcome="y", **answer).outcome) == 60


def test_joined_tables_that_share_their_ids_are_asked_about(people, asked):
    assert asked("also in a table above", people, csv(trials()) + csv(trials(8)), **TRIALS)


def test_one_export_per_person_needs_no_note(people):
    read = people("\n".join(csv(own) for _, own in trials().groupby("subject")), **TRIALS)
    assert (len(read.outcome), notes(read)) == (10, ["rows_averaged"])


def test_a_file_that_is_not_one_person(people, asked, save):
    keys = {"file": "p*.csv", "outcome": "y", "participant": "file"}
    for subject, own in trials().groupby("subject"):
        save(csv(own), f"p{subject}.csv")
    assert len(people(None, **keys).outcome) == 10
    save("subject,y\n3,500\n3,510\n", "px.csv")
    assert asked("same 'subject' as another", people, None, **keys)[0] == {"participant": "subject"}
    save("subject,y\n20,500\n21,510\n", "px.csv")
    assert asked("several values of 'subject'", people, None, **keys)


def test_an_id_that_nobody_changed_is_not_a_restart(people, save):
    for subject, own in trials().groupby("subject"):
        save(csv(own.assign(subject=1)), f"p{subject}.csv")
    assert len(people(None, file="p*.csv", outcome="y", participant="file").outcome) == 10


def test_two_people_under_one_id_with_uneven_rows(people, asked):
    rows = trials().sample(frac=0.9, random_state=1).sort_index()
    assert asked("where most have", people, csv(rows.replace({"subject": {3: 1}})), **TRIALS)


def test_more_practice_is_not_another_person(people):
    text = csv(trials().assign(task="test"), trials(2).assign(task="practice"))
    assert len(people(text, where={"task": "test"}, **TRIALS).outcome) == 10


@pytest.mark.parametrize("order", [1, -1])
def test_a_rule_on_catch_trials_that_another_rule_removes(people, asked, order):
    checks = trials(each=3).assign(task="catch", check=["fail"] * 4 + ["pass"] * 26)
    text = csv(trials().assign(task="test"), checks)
    where = dict([("task", "test"), ("check", {"not": "fail"})][::order])
    remove, _ = asked("not analysed anyway", people, text, where=where, **TRIALS)
    assert len(people(text, **remove, **TRIALS).outcome) == 8
    sets = [{"check": {"not": "fail"}}]
    with pytest.raises(InputError, match="not analysed anyway"):
        people(text, where={"task": "test"}, where_any=sets, **TRIALS)


def test_a_flag_on_some_trials_removes_only_those(people):
    text = csv(trials().assign(late=["yes", "yes", *[""] * 198]))
    assert len(people(text, where={"late": {"not": "yes"}}, **TRIALS).outcome) == 10


def test_unused_columns_show_that_ratings_are_there_twice(people, asked):
    rows = survey(100, seconds=np.random.default_rng(2).integers(100, 900, 100))
    assert len(people(csv(rows), outcome="y").outcome) == 100
    assert asked("repeat earlier", people, csv(rows, rows[40:50]), outcome="y")


def test_a_file_of_right_and_wrong_that_was_saved_again(people, save):
    rows = pd.DataFrame({"word": list("abcdef"), "y": [1, 0, 1, 1, 0, 1]})
    save(rows.to_csv(index=False), "p1.csv")
    save(rows.to_csv(index=False, sep=";"), "p2.csv")
    with pytest.raises(InputError, match="are the same"):
        people(None, file="p*.csv", outcome="y", participant="file")


def test_a_persons_own_rows_are_no_evidence_of_copies(people):
    first = pd.DataFrame({"subject": range(40), "pre": [7, 7, *range(38)]})
    later = pd.DataFrame({"subject": range(2, 40), "post": range(38)})
    read = people(csv(first, later), participant="subject", conditions={"a": "pre", "b": "post"})
    assert len(read.outcomes) == 38


@pytest.mark.parametrize(
    ("n", "codes", "keys"),
    [
        (120, [1, 2, 3, 4, 5, 6, 18], {"scores": {"s": {"mean": "q1..q4"}}, "outcome": "s"}),
        (16, range(11, 18), {"scores": {"s": {"mean": "q1..q4"}}, "outcome": "s"}),
        (120, range(11, 18), {"compute": {"s": "(q1 + q2 + q3) / 3"}, "outcome": "s"}),
        (120, range(1000, 8000, 1000), {"conditions": {"a": "q1", "b": "q3"}}),
        (120, range(1000, 8000, 1000), {"outcome": {"q1": "1", "q3": "-1"}}),
    ],
)
def test_columns_that_go_together_are_on_one_scale(people, asked, n, codes, keys):
    rng = np.random.default_rng(1)
    answers = np.clip(rng.integers(1, 8, (n, 1)) + rng.integers(-1, 2, (n, 4)), 1, 7)
    rows = pd.DataFrame(answers, columns=["q1", "q2", "q3", "q4"])
    assert len(people(csv(rows), **keys).outcomes) == n
    rows["q3"] = np.array(codes)[rows["q3"] - 1]
    assert asked("on another scale", people, csv(rows), **keys)


def test_a_third_value_of_accuracy_is_asked_about(people, asked):
    text = csv(trials().assign(correct=[1] * 170 + [0] * 20 + [-1] * 10))
    assert asked("neither right nor wrong", people, text, outcome="correct", participant="subject")


def test_round_amounts_meet_no_question(people):
    given = np.random.default_rng(1).permutation([0] * 18 + [20, 30] * 4 + [50] * 30 + [100] * 4)
    assert len(people(csv(survey(60).assign(y=given)), outcome="y").outcome) == 60


@pytest.mark.parametrize(
    "keys",
    [
        {"where": {"nummer": [str(770100 + 7 * i) for i in range(12)]}},
        {"compute": {"out": "nummer = 770107"}, "where": {"out": "0"}},
        {"compute": {"word": 'part(guess, " ", 1)'}, "where": {"word": {"not": "divorce"}}},
    ],
)
def test_what_only_one_person_has_is_not_printed(people, keys):
    rows = trials(14).assign(nummer=lambda x: 770100 + 7 * x.subject, guess="no idea")
    rows.loc[rows.subject == 2, "guess"] = "divorce papers"
    printed = rules(people(csv(rows), **keys, **TRIALS))
    assert "7701" not in printed
    assert "divorce" not in printed


def test_rare_words_are_withheld_among_frequencies_too(people):
    text = "y,w,guess\n1,1,my divorce\n2,9,nothing\n3,9,nothing\n4,5,mood\n"
    where = {"guess": {"not": ["my divorce", "mood"]}}
    printed = rules(people(text, outcome="y", weight="w", where=where))
    assert "divorce" not in printed
    assert "mood" in printed


def test_a_rare_stock_answer_in_german_is_printed(people):
    text = csv(survey(20).assign(y=["stimme gar nicht zu", *["mittel"] * 9, *["stark"] * 10]))
    recode = {"y": {"stimme gar nicht zu": "1", "mittel": "2", "stark": "3"}}
    assert "stimme gar nicht zu" in rules(people(text, outcome="y", recode=recode))


def test_someone_who_took_part_twice_under_two_ids(people, asked):
    rows = survey(20, ResponseId=[f"R_{i}" for i in range(20)], PROLIFIC_PID=[*range(19), 3])
    assert asked("same 'PROLIFIC_PID'", people, csv(rows), outcome="y", participant="ResponseId")


def test_an_id_in_one_trial_holds_for_its_export(people):
    own = (x.assign(subject=[f"s{i}", *[""] * 19]) for i, x in trials().groupby("subject"))
    read = people("".join(map(csv, own)), **TRIALS)
    assert read.outcome == pytest.approx(trials().groupby("subject").y.mean())


def test_a_list_of_each_persons_trials(people, save):
    lists = ",".join(own.to_json(orient="records") for _, own in trials().groupby("subject"))
    read = people(None, file=save(f"[{lists}]", "a.json"), **TRIALS)
    assert read.outcome == pytest.approx(trials().groupby("subject").y.mean())


def test_joined_exports_of_gorilla(people):
    text = "".join(csv(own) + "END OF FILE\n" for _, own in trials().groupby("subject"))
    assert len(people(text, **TRIALS).outcome) == 10


def test_joined_exports_of_qualtrics_in_another_order(people):
    first = "StartDate,g,y\nStart Date,g,How much?\nx,a,1\nx,a,2\n"
    second = "StartDate,y,g\nStart Date,How much?,g\nx,3,a\nx,4,a\n"
    assert people(first + second, outcome="y", group="g").outcome.tolist() == [1, 2, 3, 4]


def test_screens_that_are_no_trials(people, asked):
    kinds = ["instructions", *["html-keyboard-response"] * 19] * 10
    text = csv(trials().assign(trial_type=kinds))
    keep, _ = asked("would count as trials", people, text, **TRIALS)
    expected = trials().y.to_numpy().reshape(10, 20)[:, 1:].mean(axis=1)
    assert people(text, **keep, **TRIALS).outcome == pytest.approx(expected)
    own = {"compute": {"m": 'person_mean(y, trial_type != "instructions")'}, "outcome": "m"}
    assert people(text, **TRIALS | own).outcome == pytest.approx(expected)


@pytest.mark.parametrize("test", ['key != ""', '"NA" != key', 'not key = ""'])
def test_a_formula_may_compare_with_an_empty_cell(people, test):
    text = "subject,key\n1,f\n1,\n2,j\n2,f\n"
    read = people(text, compute={"y": f"person_mean({test})"}, **TRIALS)
    assert read.outcome.tolist() == [0.5, 1]


def test_diaries_of_any_length_meet_no_question(people):
    rng = np.random.default_rng(1)
    for _ in range(20):
        subject = np.arange(30).repeat(rng.integers(4, 15, 30))
        rows = pd.DataFrame({"subject": subject, "y": rng.integers(1, 8, len(subject))})
        assert len(people(csv(rows), **TRIALS).outcome) == 30


def test_a_rare_answer_among_the_events_is_not_printed():
    rows = survey(40).assign(y=["my divorce", *["yes"] * 19, *["no"] * 20])
    original = {"a": {"n": 30, "events": 20}, "b": {"n": 30, "events": 10}}
    data = {"file": rows, "outcome": "y", "group": "g", "event": ["yes", "my divorce"]}
    spec = {"original": {"groups": original}, "new": {"data": data}, "h_rf": "a > b"}
    result = str(replicheck.run(spec).to_dict())
    assert "a listed value" in result
    assert "divorce" not in result
