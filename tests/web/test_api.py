"""The guards, which files can be read, and that the page gives the command line's numbers."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from replicheck import limits, progress
from replicheck.cli.lock import lock_spec
from replicheck.errors import Problem
from replicheck.pipeline import compute
from replicheck.resources import examples
from replicheck.spec.document import Document
from replicheck.web.form.questions import with_questions
from replicheck.web.trees import put, unpacked
from replicheck.web.turns import Turns

TURN = {"tab": "t", "number": 1}
BETWEEN = "original: {statistic: {test: t(58) = 2.41, design: between}}\nh_rf: a > b"
ROWS = b"g,y\na,1\na,2\na,4\nb,0\nb,1\nb,1\n"


def naming(file):
    return f"original:\n  data: {{file: '{file}', outcome: y, group: g}}\nh_rf: a > b\n"


def check(client, text, **draft):
    return client.post("/api/check", json={"text": text, **TURN, **draft}).json


def given_source(client):
    return client.get("/api/status").json["given"]["source"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost:81"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"X-Secret": ""},
        {"X-Secret": "sécret"},
    ],
)
def test_requests_from_elsewhere_or_without_the_secret_are_refused(client, headers, uploads):
    assert client.post("/api/check", json=TURN, headers=headers).status_code == 403
    assert client.get("/api/status", headers=headers).status_code == 403
    assert client.put("/api/upload?name=a.csv", data=ROWS, headers=headers).status_code == 403
    assert not list(uploads.iterdir())


def test_the_page_loads_nothing_from_elsewhere(client):
    response = client.get("/", headers={"Origin": "http://localhost"})
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert "//" not in response.text
    assert "script-src" not in client.get("/frame").headers["Content-Security-Policy"]
    assert client.get("/static/../style.css").status_code == 404


def test_malformed_requests_are_refused(client):
    assert client.post("/api/check", json={"text": 1}).status_code == 400
    assert client.post("/api/write", data="{}", content_type="text/plain").status_code == 415
    assert client.put("/api/upload?name=../a.csv", data=ROWS).status_code == 422


def test_an_upload_past_the_limit_is_refused(client, uploads, monkeypatch):
    monkeypatch.setattr(limits, "DATA_BYTES", len(ROWS) - 1)
    assert client.put("/api/upload?name=a.csv", data=ROWS).status_code == 413
    assert not list(uploads.iterdir())


def test_only_files_that_the_spec_named_on_disk_are_read(client_for, tmp_path):
    for name in ("named.csv", "other.csv"):
        (tmp_path / name).write_bytes(ROWS)
    (spec := tmp_path / "spec.yaml").write_text(naming("named.csv"))
    client = client_for(spec)
    source = given_source(client)
    assert not check(client, naming("named.csv"), source=source)["problems"]
    refused = [("other.csv", source), (tmp_path / "other.csv", source), ("named.csv", "fischer")]
    for file, origin in refused:
        [problem] = check(client, naming(file), source=origin)["problems"]
        assert "has not been given" in problem["message"]
        assert problem["path"] == ["original", "data", "file"]
        asked = {"file": str(file), "source": origin}
        assert client.post("/api/preview", json=asked).json.keys() == {"problems"}

    spec.write_text(naming("other.csv"))
    client.get(f"/api/sources/{source}")
    assert not check(client, naming("other.csv"), source=source)["problems"]


def test_uploads_of_one_name_stay_apart(client):
    ids = [
        client.put("/api/upload?name=d.csv", data=rows).json["id"]
        for rows in (ROWS, ROWS.replace(b"g,y", b"h,z"))
    ]
    for key, first in zip(ids, "gh", strict=True):
        found = client.post("/api/preview", json={"file": "d.csv", "uploads": {"d.csv": key}}).json
        assert found["columns"][0]["name"] == first


def test_a_pattern_opens_only_the_files_that_it_matches(client_for, tmp_path):
    for name, more in (("lab1.csv", b""), ("lab2.csv", b"a,3\n"), ("other.csv", b"")):
        (tmp_path / name).write_bytes(ROWS + more)
    (spec := tmp_path / "spec.yaml").write_text(naming("lab*.csv"))
    client = client_for(spec)
    found = check(client, naming("lab*.csv"), source=given_source(client))
    assert found["remarks"][1]["text"] == "In the file: 13 participants."
    for name in ("*.csv", "other.csv"):
        assert check(client, naming(name), source=given_source(client))["problems"]


def test_the_given_spec_comes_with_its_lock(client_for, tmp_path, fischer):
    (spec := tmp_path / "fischer.yaml").write_text(fischer, encoding="utf-8")
    lock_spec(spec, amend=False)
    client = client_for(spec)
    draft = client.get("/api/status").json["given"] | TURN
    draft["text"] = fischer.replace("alpha: 0.05", "alpha: 0.10")
    status = client.post("/api/report", json=draft).json["lock_status"]
    assert (len(status["departures"]), status["lockable"]) == (1, True)
    assert client.get("/api/sources/fischer").json["lock"] is None


def test_a_damaged_lock_is_named_without_the_server_s_folder(client, fischer):
    draft = {"text": fischer, "name": "../mine", "lock": "{}", **TURN}
    [problem] = client.post("/api/report", json=draft).json["problems"]
    assert problem["elsewhere"] == "-mine.lock.json"


@pytest.mark.parametrize("name", examples())
def test_every_example_can_be_used(client, name):
    found = check(client, client.get(f"/api/sources/{name}").json["text"], source=name)
    assert not found["problems"]
    assert any("codes" in remark for remark in found["remarks"])


def test_the_downloaded_result_is_that_of_the_command_line(client):
    draft = client.get("/api/sources/sites").json | TURN
    result = json.loads(client.post("/api/download/json", json=draft).data)
    assert result == compute(Document.read(examples()["sites"])).to_dict()
    assert "init --example sites" in client.post("/api/download/yaml", json=draft).json["text"]


def test_the_hypothesis_is_expanded_before_the_new_study_is_complete(client, fischer):
    found = check(client, fischer.replace(", sd: 0.47", ""))
    assert found["remarks"][0]["codes"] == ["low > high", "low > ego"]


def test_a_file_s_groups_are_offered_before_there_is_a_hypothesis(client):
    uploads = {"d.csv": client.put("/api/upload?name=d.csv", data=ROWS).json["id"]}
    found = check(client, naming("d.csv").replace("a > b", ""), uploads=uploads)
    [original] = found["originals"].values()
    assert [group["name"] for group in original["groups"]] == ["a", "b"]


def test_a_result_is_said_to_need_something_only_until_it_is_given(client):
    def remark(statistic):
        return check(client, f"original: {{statistic: {statistic}}}")["remarks"][0]["text"]

    assert remark("d = 0.6").endswith("It also needs the number of participants.")
    assert remark("{test: d = 0.6, n: 60}") == "Read as Cohen's d: d = 0.6."


def test_no_report_is_given_for_a_faulty_spec(client, fischer):
    draft = {"text": fischer.replace("sd: 0.47", "sd: x"), **TURN}
    assert client.post("/api/download/html", json=draft).status_code == 422


def test_overtaken_work_stops_and_leaves_the_queue_without_running():
    turns = Turns()

    def work(number):
        with turns.take("tab", number):
            return number

    with ThreadPoolExecutor(2) as pool:
        with turns.take("other tab", 1), turns.take("tab", 1):
            progress.tick(500)
            assert turns.progress("tab").draws == 500
            overtaken, newest = pool.submit(work, 2), pool.submit(work, 3)
            assert isinstance(overtaken.exception(), progress.Cancelled)
            with pytest.raises(progress.Cancelled):
                progress.tick()
        assert newest.result() == 3


@pytest.mark.parametrize(
    "spec",
    [
        "original: {data: {file: d.csv, where: {ok: yes}}}",
        "new: {data: {file: d.csv}}\nplan: {data: {where: {ok: yes}}}",
    ],
)
def test_rules_are_counted_before_there_is_an_outcome(client, spec):
    rows = b"g,ok,y\na,yes,1\na,no,2\nb,,3\nb,yes,4\n,,\n"
    uploads = {"d.csv": client.put("/api/upload?name=d.csv", data=rows).json["id"]}
    remarks = [remark["text"] for remark in check(client, spec, uploads=uploads)["remarks"]]
    assert remarks[1:] == ["In the file: 4 rows.", "ok is yes: removes 2 rows."]


def test_a_plan_without_rules_for_the_data_says_so_before_it_is_locked(client):
    def status(more):
        draft = {"text": f"{BETWEEN}\n{more}", **TURN}
        return client.post("/api/report", json=draft).json["lock_status"]["words"]

    assert "no rules for the data" in status("")
    assert "no rules for the data" not in status("plan: {data: {where: {ok: yes}}}")


def test_a_lock_without_a_size_can_be_amended(client):
    text = BETWEEN + "\nplan: {basis: half, max_n: 20}"
    draft = {"text": text, **TURN}
    draft["lock"] = client.post("/api/lock", json=draft | {"amend": False}).json["lock"]
    found = client.post("/api/report", json=draft).json
    assert found["lock_status"]["lockable"]
    assert any("press “Amend the lock”" in offer["text"] for offer in found["offers"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("outcome: scor, group: g", "outcome: score, group: g"),
        ("outcome: score, gruop: g", "outcome: score, group: g"),
        ("outcome: score, where: {scor: {min: 0}}", "outcome: score, where: {score: {min: 0}}"),
        ("outcome: score, where: {g: [b, contrl]}", "outcome: score, where: {g: [b, control]}"),
        ("outcome: x, compute: {x: 1 + scor}", "outcome: x, compute: {x: 1 + score}"),
        ("outcome: score, missing: '8, 9'", "outcome: score, missing: [8, 9]"),
    ],
)
def test_a_likely_slip_has_a_button_that_corrects_it(client, typed, meant):
    rows = ROWS.replace(b"g,y", b"g,score").replace(b"a,", b"control,")
    uploads = {"d.csv": client.put("/api/upload?name=d.csv", data=rows).json["id"]}
    typed, meant = (f"original: {{data: {{file: d.csv, {rules}}}}}" for rules in (typed, meant))
    answer = check(client, typed, uploads=uploads)["problems"][0]["answers"][0]
    tree = Document.from_text(typed, "").tree
    assert (
        put(tree, answer["path"], unpacked(answer["value"])) == Document.from_text(meant, "").tree
    )


def test_the_decimal_mark_is_asked_about_once(client):
    rows = "y\n" + "".join(f'"1,{200 + i}"\n' for i in range(20))
    uploads = {"d.csv": client.put("/api/upload?name=d.csv", data=rows).json["id"]}
    problems = check(client, "original: {data: {file: d.csv, outcome: y}}", uploads=uploads)
    assert len([problem for problem in problems["problems"] if problem["answers"]]) == 1


def test_locking_with_the_data_in_says_what_reports_will_say(client, fischer):
    status = client.post("/api/report", json={"text": fischer, **TURN}).json["lock_status"]
    assert "locked after the data were in" in status["warning"]


def test_a_formula_shows_its_first_values(client):
    uploads = {"d.csv": client.put("/api/upload?name=d.csv", data=ROWS).json["id"]}
    spec = "new: {data: {file: d.csv}}\nplan: {data: {compute: {twice: 2 * y}}}"
    [_, remark] = check(client, spec, uploads=uploads)["remarks"]
    assert remark["path"] == ["plan", "data", "compute", "twice"]
    assert remark["rows"] == [["y", "twice"], ["1", "2"], ["2", "4"], ["4", "8"]]


def test_a_registered_rule_that_never_applied_stays_as_registered(client):
    plan = "plan: {n: 3, data: {outcome: y, group: g, where: {ok: {not: fail}}}}"
    groups = "{a: {n: 20, mean: 2, sd: 1}, b: {n: 20, mean: 1, sd: 1}}"
    draft = {"text": f"original: {{groups: {groups}}}\n{plan}\nh_rf: a > b\nnew: ", **TURN}
    draft["lock"] = client.post("/api/lock", json=draft | {"amend": False}).json["lock"]
    rows = b"g,y,ok\na,1,fine\na,2,fine\na,4,failsafe\nb,0,fine\nb,1,fine\nb,1,fine\n"
    draft["uploads"] = {"d.csv": client.put("/api/upload?name=d.csv", data=rows).json["id"]}

    def report(more):
        text = f"{draft['text']}{{data: {{file: d.csv{more}}}}}"
        return client.post("/api/report", json=draft | {"text": text}).json

    answer = report("")["problems"][0]["answers"][-1]
    assert answer["label"] == "It did not occur"
    answered = report(f", {answer['path'][-1]}: {json.dumps(answer['value'])}")
    assert answered["lock_status"]["words"] == "As registered."


@pytest.mark.parametrize(
    ("original", "is_offered"),
    [
        ("{groups: {a: {n: 20, mean: 2, sd: 1}, b: {n: 20, mean: 1, sd: 1}}}", True),
        ("{groups: {a: {n: 20, mean: 1, sd: 1}, b: {n: 20, mean: 1, sd: 1}}}", False),
        ("{statistic: {test: t(58) = 2.41, design: between}}", False),
    ],
)
def test_the_original_s_order_is_offered_only_where_it_can_be_claimed(client, original, is_offered):
    new = "{groups: {a: {n: 20, mean: 2, sd: 1}, b: {n: 20, mean: 1, sd: 1}}}"
    spec = f"original: {original}\nnew: {new}\n"
    [described] = check(client, spec)["originals"].values()
    assert ("same" in described) == is_offered
    assert bool(check(client, spec + "h_rf: same order")["problems"]) != is_offered


def test_no_correction_is_offered_that_would_change_nothing():
    hint, tree = "Did you mean 'control'?", {"new": {"data": {"group": "arm"}}}
    problem = Problem("no group 'contrl'", hint, ("new", "data", "contrl"), on_key=True)
    assert with_questions([problem], tree) == [problem]


def test_a_model_that_is_fitted_while_checking_shows_progress_and_stops(client, monkeypatch):
    def long_check(*_):
        progress.report("Fitting")
        with ThreadPoolExecutor(1) as pool:
            stage = pool.submit(client.get, "/api/progress/t").result().json["stage"]
            assert stage == "Fitting"
            pool.submit(client.post, "/api/cancel", json=TURN | {"number": 2}).result()
        progress.tick()

    monkeypatch.setattr("replicheck.web.form.feedback.check", long_check)
    assert client.post("/api/check", json=TURN).status_code == 409


def test_an_outcome_s_own_data_file_is_saved_with_the_study(client):
    uploads = {"d.csv": client.put("/api/upload?name=d.csv", data=ROWS).json["id"]}
    study = {"text": "outcomes: {x: {new: {data: {file: d.csv}}}}", "uploads": uploads}
    saved = client.post("/api/download/study", json=study | {"with_data": True}).data
    assert client.put("/api/study?name=s.zip", data=saved).json["uploads"] == uploads


def test_a_rule_that_never_applied_stays_in_a_table_of_means_too(client):
    rows = b"group,n,mean,sd,ok\na,20,2,1,fine\nb,20,1,1,failsafe\n"
    uploads = {"m.csv": client.put("/api/upload?name=m.csv", data=rows).json["id"]}

    def problems(more):
        study = f"{{file: m.csv, where: {{ok: {{not: fail}}}}{more}}}"
        text = f"original: {{summaries: {study}}}\nh_rf: a > b"
        return client.post("/api/check", json={"text": text, "uploads": uploads, **TURN}).json[
            "problems"
        ]

    answer = problems("")[0]["answers"][-1]
    assert answer["path"] == ["original", "summaries", "confirmed"]
    assert problems(f", confirmed: {json.dumps(answer['value'])}") == []


def test_a_paired_test_s_alternative_is_an_effect_and_not_a_mean(client):
    text = "original: {statistic: paired t(29) = 3.1}\nh_rf: a > b\nplan: {n: 40}"
    html = client.post("/api/report", json={"text": text, **TURN}).json["html"]
    assert "the true effect is 0.00" in html
    assert "true mean" not in html


def test_a_file_s_only_group_is_not_named_in_the_paragraph(client):
    uploads = {"d.csv": client.put("/api/upload?name=d.csv", data=b"y\n1\n3\n2\n5\n").json["id"]}
    text = "original: {statistic: paired t(29) = 3.1}\nh_rf: same order\n"
    draft = {"text": text + "new: {data: {file: d.csv, outcome: y}}", "uploads": uploads, **TURN}
    html = client.post("/api/report", json=draft).json["html"]
    assert "an effect in the direction that the original reported" in html
    assert "for “all" not in html
