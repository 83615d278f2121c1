import csv
import json
from pathlib import Path

import pytest

from replicheck.project import build

PAIR = """\
original: {{correlation: {{r: {}, n: {}}}}}
new: {{correlation: {{r: {}, n: {}}}}}
h_rf: same order
"""


class Folder:
    """The working folder as a project. `ran` lists the ids that the last run worked on."""

    def __init__(self, command):
        self.command, self.ran = command, []

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")

    def pair(self, name, new=0.3, more="", original=0.5):
        self.write(name, PAIR.format(original, 50, new, 100) + more)

    def table(self, text, more="", source="id: id"):
        self.write("t.csv", text)
        pattern = PAIR.format("$ro", "$no", "$rr", "$nr")
        self.write("t.yaml", f"for_each: {{file: t.csv, {source}}}\n{pattern}{more}")

    def run(self, *arguments, formats="json"):
        self.ran.clear()
        return self.command("run", *arguments, "--format", formats)

    def summary(self):
        with Path("reports/summary.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def by_id(self):
        return {row["id"]: row for row in self.summary()}

    def json(self, name="index.json"):
        return json.loads(Path("reports", name).read_text(encoding="utf-8"))

    def files(self, folder="reports"):
        found = (path for path in Path(folder).rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@pytest.fixture
def pooled(command):
    return Folder(command)


@pytest.fixture
def project(pooled, monkeypatch):
    """Works in this process, since starting a worker takes longer than most of these tests."""

    def in_process(work, members, jobs, done):
        for member in members:
            pooled.ran.append(member.id)
            done(member, work(member))

    monkeypatch.setattr(build, "spread", in_process)
    return pooled
