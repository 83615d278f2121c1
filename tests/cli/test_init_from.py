"""`replicate init --from`: the guesses are right, and run once their # signs are gone."""

import re
from pathlib import Path

import pytest

from replicheck.analysis.prepare import prepare
from replicheck.resources import packaged
from replicheck.spec.document import Document


def confirmed(command, data):
    assert command("init", "specs/s.yaml", "--from", str(data)).status == 0
    text = Path("specs/s.yaml").read_text("utf-8")
    assert prepare(Document.read(Path("specs/s.yaml"))).new is None
    start = text.index("# new:")
    return text[:start] + re.sub(r"^# ", "", text[start:], flags=re.M)


def test_a_plain_table_with_awkward_names(command):
    rows = [
        f'{i},{20 + i},"{["no: thanks", "yes, #1"][i % 2]}",{i * 1.5},said {i}' for i in range(8)
    ]
    Path("my data.csv").write_text("\n".join(["id,age,Condition,my score,comment", *rows]))
    text = confirmed(command, "my data.csv")
    assert "said" not in text
    Path("specs/s.yaml").write_text(text, encoding="utf-8")
    new = prepare(Document.read(Path("specs/s.yaml"))).new
    assert (new.names, new.study.centre.tolist()) == (("no: thanks", "yes, #1"), [4.5, 6])


def test_a_qualtrics_export(command):
    data = Document.from_text(confirmed(command, packaged("specs") / "scale.csv"), "s").tree
    data = data["new"]["data"]
    assert data["where"] == {"Status": "IP Address", "Finished": "True"}
    assert (data["scores"], data["group"]) == ({"scale1": {"mean": "Q1..Q5"}}, "condition")
    assert len(data["recode"]["Q1..Q5"]) == 5
    assert "participant" not in data


def test_a_row_per_trial(command):
    rows = [f"{i // 6},{i % 6},{'ab'[i % 2]},{400 + 7 * i + i**2 % 11}" for i in range(18)]
    Path("t.csv").write_text("\n".join(["subject,trial,prime,rt", *rows]))
    text = confirmed(command, "t.csv")
    Path("specs/s.yaml").write_text(text, encoding="utf-8")
    assert prepare(Document.read(Path("specs/s.yaml"))).new.names == ("a", "b")
    assert Document.from_text(text, "s").tree["new"]["data"] == {
        "file": "../t.csv",
        "outcome": "rt",
        "within": "prime",
        "participant": "subject",
    }


def test_psychopy_clocks_and_counters_are_no_outcomes(command):
    header = "congruent,block1.thisN,thisRow.t,fix.started,key_resp.corr,key_resp.rt"
    rows = [f"{i % 2},{i},{3.1 * i},{3.2 * i},{int(i > 2)},{0.4 + i / 50}" for i in range(12)]
    Path("p.csv").write_text("\n".join([header, *rows]))
    text = confirmed(command, "p.csv")
    assert "outcome: key_resp.rt\n      # or one of [key_resp.corr]\n" in text


def test_what_people_typed_stays_out(command):
    rows = [
        f"p{i % 4}@example.org,{'ab'[i % 2]},{i * 7 % 5},{['flu', 'gout'][i % 3 > 0]},"
        + ",".join(f"I am Jane {i}" if i % 3 == k and i < 9 else "" for k in range(3))
        for i in range(24)
    ]
    Path("d.csv").write_text("\n".join(["contact,cond,y,illness,open1,open2,open3", *rows]))
    text = confirmed(command, "d.csv")
    assert not re.search("Jane|example|gout", text)
    assert "group: cond" in text


def test_clocks_and_counters_under_any_name_are_no_outcomes(command):
    rows = [
        f"{'ab'[i % 2]},{i % 4},{i * 2.7},{1_700_000_000 + i * 7919 % 100},{i * 37 % 23}"
        for i in range(24)
    ]
    Path("d.csv").write_text("\n".join(["cond,nth,since,when,liking", *rows]))
    assert "outcome: liking\n    group" in confirmed(command, "d.csv")


@pytest.mark.parametrize(
    ("header", "row", "form"),
    [
        ("id,source,arm,score", "{i},lab{site},{arm},{y}", "data"),
        ("Lab,arm,N,M,SD", "lab{pair},{arm},30,{y},1.5", "summaries"),
        ("Study_Site,T_N,C_N,T_M,SE_T_M,C_M,T_SD,C_SD", "lab{i},30,31,{y},0.1,2,1,1", "summaries"),
        ("lab,yi,vi", "lab{i},0.{y},0.05", "effects"),
    ],
)
def test_the_files_of_a_multi_lab_study(command, header, row, form):
    rows = [
        row.format(i=i % 6 if form == "data" else i, site=i // 6, pair=i // 2, arm=arm, y=i * i % 7)
        for i, arm in enumerate(["primed", "control"] * 18)
    ]
    Path("labs.csv").write_text("\n".join([header, *rows]))
    text = re.sub("<d, r.*", "d", confirmed(command, "labs.csv"))
    Path("specs/s.yaml").write_text(text, encoding="utf-8")
    assert "participant" not in text and f"  {form}:" in text
    assert prepare(Document.read(Path("specs/s.yaml"))).new.has_random_sites
