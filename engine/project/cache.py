"""What earlier runs did, and from which contents, so that a run redoes only what changed."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..result.part import Part
from ..spec.patterns import expand, is_pattern
from ..stored import write_atomically
from ..version import GENERATOR, VERSION
from .discovery import files_in
from .problems import StoredProblem
from .summaries import ResultSummary

FILE = f".{GENERATOR}-cache.jsonl"


class OutputFile(Part):
    """A file that a run wrote, by its path inside the output folder."""

    name: str
    digest: str | None


class Record(Part):
    """What was made of one replication, or of the overview, and from what."""

    # The digest of its spec, the templates and the program; and that of each file that it read.
    key: str = ""
    inputs: dict[str, str] = {}
    # Null if it could not be analysed.
    summary: ResultSummary | None = None
    # By format.
    files: dict[str, OutputFile] = {}
    problems: list[StoredProblem] = []


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str | None:
    """None for a file that is missing or unreadable, which is a state that can change too."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
        if is_pattern(str(path)):
            # Each file that matched is an input of its own. This notices a new one.
            return digest(expand(str(path), path))
    return None


def template_digests(folders: Iterable[Path], output: Path) -> tuple[str, str]:
    """Of the templates behind the reports, and of those that only the overview uses."""
    reports: list[object] = []
    overview: list[object] = []
    for rank, folder in enumerate(folders):
        for path in files_in(folder, output):
            name = path.relative_to(folder)
            if "__pycache__" not in name.parts:
                used_by = overview if name.parts[:1] == ("project",) else reports
                used_by.append((rank, name.as_posix(), file_digest(path)))
    return digest(reports), digest(overview)


def program_digest() -> str:
    """A checkout changes without its version number changing."""
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return digest(VERSION, list(map(file_digest, sources)))


class Cache:
    """A line per replication, added as soon as it is done, so an interrupted run loses nothing."""

    def __init__(self, output: Path) -> None:
        self._output, self._path = output, output / FILE
        self._records: dict[str, Record] = {}
        self._changed = False
        with suppress(OSError), self._path.open("rb") as lines:
            for line in lines:
                # A line that is cut short, edited or another version's is dropped, and redone.
                with suppress(ValueError, TypeError):
                    stem, entry, seal = json.loads(line)
                    if seal == digest(VERSION, stem, entry):
                        self._records[stem] = Record.model_validate(entry)

    def get(self, stem: str, key: str) -> Record | None:
        record = self._records.get(stem)
        return record if record and record.key == key else None

    def intact(self, record: Record, formats: Iterable[str]) -> bool:
        """Whether the record's file in each format is still the one that was written."""
        files = [record.files.get(suffix) for suffix in formats]
        return all(f and _output_digest(self._output / f.name) == f.digest for f in files)

    def open(self) -> None:
        """Fails before any work is done if the folder cannot be written to."""
        if not self._changed:
            self._changed = True
            self.tidy()

    def put(self, stem: str, record: Record) -> None:
        self.open()
        self._records[stem] = record
        # If the disk is full, `tidy` will say so.
        with suppress(OSError), self._path.open("ab") as file:
            file.write(self._line(stem))

    def tidy(self) -> None:
        """Leave a file that does not depend on the order in which the work was finished."""
        if self._changed:
            write_atomically(self._path, b"".join(map(self._line, sorted(self._records))))

    def _line(self, stem: str) -> bytes:
        entry = self._records[stem].to_dict()
        return json.dumps([stem, entry, digest(VERSION, stem, entry)]).encode() + b"\n"


def output_files(paths: Iterable[Path], output: Path) -> dict[str, OutputFile]:
    return {
        path.suffix[1:]: OutputFile(
            name=path.relative_to(output).as_posix(), digest=_output_digest(path)
        )
        for path in paths
    }


def _output_digest(path: Path) -> str | None:
    if path.is_dir():
        return digest([(file.name, file_digest(file)) for file in sorted(path.glob("*"))])
    return file_digest(path)
