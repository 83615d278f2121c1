"""Other people's files, against summaries computed elsewhere or the cells as csv reads them."""

import csv

import numpy as np
import pytest

from replicheck.analysis.prepare import prepare
from replicheck.data.replications import read_replications
from replicheck.data.steps.participants import read_participants, summarise
from replicheck.data.summary_table import read_summaries
from replicheck.data.table.preview import describe
from replicheck.data.table.table import Wanted
from replicheck.spec.document import Document
from replicheck.spec.sources import ForEach, RawData, SummaryTable
from support import SHARED_DATA, needs_shared_data

pytestmark = needs_shared_data
locate = SHARED_DATA.joinpath


def records(name):
    with locate(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_raw_file_gives_the_expected_summaries():
    studies = {}
    for row in records("expected-summaries.csv"):
        studies.setdefault((row["file"], row["outcome"], row["group_cols"]), []).append(row)
    assert len(studies) == 7
    for (file, outcome, group), rows in studies.items():
        source = RawData.read({"file": file, "outcome": outcome, "group": group})
        summary = summarise(read_participants(source, locate, None))
        # Only the order of summation differs from the reference.
        assert {c.group: (c.n, c.mean, c.sd) for c in summary.cells} == {
            r["group"]: pytest.approx((int(r["n"]), float(r["mean"]), float(r["sd"])), abs=1e-12)
            for r in rows
        }
        assert {note.code for note in summary.notes} <= {"rows_unassigned"}


def test_summary_columns_beside_raw_data():
    source = SummaryTable.read({"file": "Ch14_organicmoral.csv"})
    summary = read_summaries(source, locate, None)
    assert [(c.group, c.n, c.mean, c.sd) for c in summary.cells] == [
        ("Organic", 21, 5.58, 0.59),
        ("Control", 21, 5.08, 0.62),
        ("Comfort", 21, 4.89, 0.57),
    ]
    assert (summary.decimals, summary.provenance.rows_read) == (2, 3)


def test_every_many_labs_effect():
    rows = records("ml1_sites.csv")
    for effect in {row["effect"] for row in rows}:
        spec = {"file": "ml1_sites.csv", "site": "site", "where": {"effect": effect}}
        summary = read_summaries(SummaryTable.read(spec), locate, None)
        assert not summary.bad_sites
        assert {(c.site, c.group): (c.n, c.mean, c.sd) for c in summary.cells} == {
            (r["site"], r["group"]): (float(r["n"]), float(r["mean"]), float(r["sd"]))
            for r in rows
            if r["effect"] == effect
        }


@pytest.mark.parametrize(
    ("file", "columns", "where"),
    [
        ("rprojects.csv", ["id", "study", "ro", "rr", "no", "nr"], {}),
        ("power_performance_orig_and_reps.csv", ["StudyName", "M Control", "s Power"], {}),
        (
            "fred.csv",
            ["fred_id", "n_o", "es_value_o", "n_r", "es_value_r"],
            {"es_type_o": "r", "es_type_r": "r"},
        ),
    ],
)
def test_tables_of_replications(file, columns, where):
    everything = records(file)
    expected = [
        (number, {name: "" if row[name] == "NA" else row[name].strip() for name in columns})
        for number, row in enumerate(everything, 1)
        if all(row[name].strip().lower() == value for name, value in where.items())
    ]
    found = read_replications(ForEach.read({"file": file, "where": where}), locate, columns)
    assert [(row.number, row.cells) for row in found.rows] == expected
    assert found.skipped == len(everything) - len(expected)


def test_a_qualtrics_scale():
    # The expected values of this test and the next two are in the README of the files.
    answers = ["Definitely not true", "Probably not true", "Unsure", "Probably true"]
    reverse = [f"Q62_{i}" for i in (7, 12, 13, 16, 18, 22, 23)]
    spec = {
        "file": "qualtrics_vanprooijen_scale.csv",
        "recode": {"Q62_1..Q62_30": dict(zip([*answers, "Definitely true"], "12345", strict=True))},
        "where": {"Finished": "true", "Status": {"not": "Survey Preview"}},
        "scores": {"belief": {"mean": "Q62_1..Q62_30", "reverse": reverse, "range": ["1", "5"]}},
        "outcome": "belief",
        "group": "condition",
    }
    people = read_participants(RawData.read(spec), locate, None, [Wanted("Q52_1", (), True)])
    assert [(c.n, round(c.mean, 6), round(c.sd, 6)) for c in summarise(people).cells] == [
        (125, 1.9128, 0.729373),
        (122, 1.927049, 0.722984),
    ]
    assert round(people.provenance.scores[0].alpha, 4) == 0.9329
    assert round(np.corrcoef(people.outcome, people.numbers["Q52_1"])[0, 1], 6) == 0.167825


def test_a_row_per_trial():
    spec = {"file": "size_space_trials.csv", "outcome": "RT", "participant": "Participant"}
    source = RawData.read(spec | {"within": "Mapping", "where": {"Response": "right"}})
    outcomes = read_participants(source, locate, None).outcomes
    assert (len(outcomes), *outcomes.mean(axis=0).round(4)) == (24, 366.8709, 414.6724)
    assert round(np.diff(outcomes).std(ddof=1), 4) == 47.4496


def test_a_condition_in_the_name_of_a_stimulus():
    spec = {"file": "todd.csv", "outcome": "correct", "participant": "workerid"}
    spec |= {"compute": {"race": "left(raceStim, 1)"}, "within": ["race", "word"]}
    source = RawData.read(spec | {"where": {"Ethnicity": "1", "responded": "1"}})
    people = read_participants(source, locate, None)
    signs = {"b_threatening": 1, "b_safe": -1, "w_threatening": -1, "w_safe": 1}
    scores = people.outcomes @ [signs[name] for name in people.cells[0]]
    assert (len(scores), round(scores.mean() / scores.std(ddof=1) * 14**0.5, 2)) == (14, 2.15)


def test_the_rows_of_a_mixed_model():
    where = {"condition": ["transword", "control"], "trial_index": {"min": "7"}, "correct": "true"}
    spec = {"file": "mirault.csv", "participant": "uid", "within": "condition", "where": where}
    source = RawData.read(spec | {"compute": {"speed": "-1000 / rt"}, "outcome": "speed"})
    rows = read_participants(source, locate, None, per_row=[Wanted("item_no", ())]).observations
    assert len(rows.outcome) == 1805


@pytest.mark.parametrize(
    ("file", "keys"),
    [
        ("James2015_Experiment2.sav", {}),
        ("mirault.csv", {"participant": "uid"}),
        ("size_space_trials.csv", {"participant": "Participant"}),
        ("ml2_huang.csv", {"site": "source"}),
        ("ml2_zhong.csv", {"site": "source"}),
    ],
)
def test_no_measure_of_a_real_file_meets_a_question(file, keys):
    columns = describe(locate(file), None).columns
    measures = [x.name for x in columns[1:] if x.numeric and x.name not in keys.values()]
    for name in measures:
        people = read_participants(
            RawData.read(keys | {"file": file, "outcome": name}), locate, None
        )
        assert len(people.outcome) > 20
    assert measures


def test_a_row_per_site():
    groups = {g: {"n": f"{g}_N", "mean": f"{g}_M", "sd": f"{g}_SD"} for g in "TC"}
    table = {"file": locate("rrr4_sites.csv"), "site": "Data_Collection_Site", "groups": groups}
    spec = {"original": {"summaries": table}, "h_rf": "T > C"}
    study = prepare(Document.from_mapping(spec)).original
    assert (len(study.sites), *study.n) == (23, 1014, 1127)
    assert study.study.centre.round(6).tolist() == [0.309552, 0.307687]


def test_preview_of_a_qualtrics_export():
    columns = {c.name: c for c in describe(locate("qualtrics_vanprooijen_rep.csv"), None).columns}
    assert columns["Q52_1"].numeric
    assert set(columns["condition"].levels) == {"high", "low"}
