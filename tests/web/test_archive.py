"""A study as one zip."""

import io
import zipfile

import pytest

from replicheck import limits
from replicheck.web.files.archive import zipped

ROWS = b"g,y\na,1\na,2\na,4\nb,0\nb,1\nb,1\n"


def naming(file):
    return f"original:\n  data: {{file: '{file}', outcome: y, group: g}}  # Ours\nh_rf: a > b\n"


@pytest.fixture
def opened(client):
    return lambda content: client.put("/api/study?name=s.zip", data=content)


def saved(client, draft, with_data):
    response = client.post("/api/download/study", json=draft | {"with_data": with_data})
    archive = zipfile.ZipFile(io.BytesIO(response.data))
    return {name: archive.read(name) for name in archive.namelist()}


def problems(client, draft):
    return client.post("/api/check", json=draft | {"tab": "t", "number": 1}).json["problems"]


def test_data_are_saved_only_if_asked_for(client):
    uploads = {"d.csv": client.put("/api/upload?name=d.csv", data=ROWS).json["id"]}
    draft = {"text": naming("d.csv"), "name": "mine", "lock": "{}", "uploads": uploads}
    without = {"mine.yaml": naming("d.csv").encode(), "mine.lock.json": b"{}"}
    assert saved(client, draft, False) == without
    assert saved(client, draft, True) == without | {"d.csv": ROWS}


@pytest.mark.parametrize("named", ["../d.csv", "../d*.csv", "{folder}/d.csv"])
def test_a_file_from_outside_the_spec_s_folder_moves_into_the_zip(client_for, tmp_path, named):
    (tmp_path / "d.csv").write_bytes(ROWS)
    (spec := tmp_path / "specs" / "mine.yaml").parent.mkdir()
    spec.write_text(naming(named.format(folder=tmp_path)))
    client = client_for(spec)
    files = saved(client, client.get("/api/status").json["given"], True)
    assert files.keys() == {"mine.yaml", "original/d.csv"}
    assert b"# Ours" in files["mine.yaml"]
    assert not problems(client, client.put("/api/study?name=s.zip", data=zipped(files)).json)


def test_a_folder_that_was_zipped_again_opens_with_its_lock_and_files(client, opened):
    files = {
        "s/mine.yaml": naming("data/*.csv").encode(),
        "s/mine.lock.json": b"{}",
        "s/data/1.csv": ROWS,
        "s/data/2.csv": ROWS + b"a,3\n",
        "s/unused.csv": ROWS,
        "__MACOSX/s/._mine.yaml": b"",
    }
    draft = opened(zipped(files)).json
    assert (draft["name"], draft["lock"]) == ("mine", "{}")
    assert list(draft["uploads"]) == ["data/1.csv", "data/2.csv"]
    assert not problems(client, draft)


@pytest.mark.parametrize("name", ["../d.csv", "/d.csv", "a/../../d.csv", "..\\d.csv", "C:d.csv"])
def test_a_zip_cannot_name_a_path_outside_itself(opened, uploads, name):
    response = opened(zipped({"s.yaml": naming(name).encode(), name: ROWS}))
    assert "outside itself" in response.json["problems"][0]["message"]
    assert not list(uploads.iterdir())


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"s.yaml": naming("d.csv").encode(), "d.csv": b"0" * 2**21}, "more than 1 MB"),
        ({"s.yaml": b"", "d.csv": b"0" * 10 * 2**20}, "more than 1 MB"),
        ({"s.yaml": b"#" * (limits.SPEC_BYTES + 1)}, "larger than 1 MB"),
        ({"s.yaml": b"", "s.lock.json": b" " * 5 * 2**20}, "too large"),
        ({"a.yaml": b"", "b.yaml": b""}, "2 specs"),
        ({"d.csv": ROWS}, "no specs"),
    ],
    ids=range(6),
)
def test_a_zip_cannot_pass_the_limits(opened, uploads, monkeypatch, files, said):
    monkeypatch.setattr(limits, "DATA_BYTES", 2**20)
    assert said in opened(zipped(files)).json["problems"][0]["message"]
    assert not list(uploads.iterdir())


def test_a_damaged_zip_is_explained(opened):
    content = zipped({"s.yaml": naming("d.csv").encode()})
    for damaged in (content[:40], content[:45] + b"x" * 9 + content[54:]):
        assert "cannot be read as a zip" in opened(damaged).json["problems"][0]["message"]


def test_a_method_that_could_not_be_held_to_the_limits_is_refused(opened):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("s.yaml", "title: T")
    assert "unusual way" in opened(content.getvalue()).json["problems"][0]["message"]
