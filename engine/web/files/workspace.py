"""Which files the text in a page may use. Nothing else is ever opened."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from pydantic import BaseModel

from ...errors import InputError, refuse
from ...registration.locked_plan import lock_path
from ...resources import examples
from ...spec.document import Document
from ..trees import named_files
from .spec_file import SpecFile
from .uploads import Uploads


class Draft(BaseModel):
    """A study as it stands in one tab. The server keeps none."""

    text: str = ""
    # The stem of the spec's file.
    name: str = ""
    # The text of its lock.
    lock: str | None = None
    # Where it came from: a key of `Workspace.sources`, or nothing.
    source: str = ""
    # The id of each upload, by the name that the spec uses.
    uploads: dict[str, str] = {}

    @property
    def spec_file(self) -> Path:
        """The name of the spec, without what a file's name cannot hold on some system."""
        stem = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "-", self.name).strip(". ")
        return Path(f"{stem.encode()[:200].decode(errors='ignore') or 'replication'}.yaml")

    def document(self) -> Document:
        return Document.from_text(self.text, "spec")

    @property
    def named_files(self) -> list[str]:
        """The data files that the spec names; none if it cannot be read, as the page will show."""
        with suppress(InputError):
            return named_files(self.document().tree)
        return []


class Workspace:
    def __init__(self, spec: Path | None, folder: Path) -> None:
        self._folder = folder
        self.uploads = Uploads(folder)
        self.examples = {name: SpecFile(path) for name, path in examples().items()}
        self.sources = dict(self.examples)
        self.given = ""
        if spec is not None:
            # A tab left over from another spec on the same port must not get this one's files.
            self.given = hashlib.sha256(bytes(spec.absolute())).hexdigest()
            self.sources[self.given] = SpecFile(spec)

    def scratch_file(self) -> IO[bytes]:
        return TemporaryFile(dir=self._folder)

    @contextmanager
    def with_lock(self, draft: Draft) -> Iterator[Document]:
        """The spec in a folder of its own, where its lock lies beside it as for `replicate run`."""
        with TemporaryDirectory(dir=self._folder) as folder:
            path = Path(folder) / draft.spec_file
            if draft.lock is not None:
                lock_path(path).write_bytes(draft.lock.encode())
            document = replace(self.document(draft), path=path)
            try:
                with document.located():
                    yield document
            except InputError as error:
                raise _without_folder(error, folder) from None

    def document(self, draft: Draft) -> Document:
        typed, source = draft.document(), self.sources.get(draft.source)
        uploads = {name: self.uploads.find(key) for name, key in draft.uploads.items()}
        files = {**(source.files if source else {}), **uploads}

        def only_given(file: str) -> Path:
            if (path := files.get(file)) is None:
                hint = "Choose it with the button above. The page keeps no data once it is closed."
                raise refuse(f"this page has not been given the file {file}", hint, "file")
            return path

        return Document(typed.tree, source=typed.source, finder=only_given)

    def reminders(self, draft: Draft) -> list[str]:
        """What someone who takes the spec away needs to know about its other files."""
        sentences, source = [], self.examples.get(draft.source)
        for name in draft.named_files:
            if name in draft.uploads:
                sentences.append(f"Keep {name} in the same folder as this spec.")
            elif source and name in source.files:
                sentences.append(f"To get {name}, run: replicate init --example {draft.source}")
        return sentences


def _without_folder(error: InputError, folder: str) -> InputError:
    problems = []
    for problem in error.problems:
        if (place := problem.location) and place.file.startswith(folder):
            problem = replace(problem, location=replace(place, file=Path(place.file).name))
        problems.append(problem)
    return InputError(*problems)
