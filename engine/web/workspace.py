"""Which files the text in a page may use. Nothing else is ever opened."""

import hashlib
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from ..errors import refuse
from ..resources import examples
from ..spec.document import Document, Locate
from .followed import Followed, named_files
from .uploads import Uploads


class Draft(BaseModel):
    """A spec as it stands in one tab. The server keeps none."""

    text: str = ""
    # Where it came from: a key of `Workspace.sources`, or nothing.
    source: str = ""
    # The id of each upload, by the name that the spec uses.
    uploads: dict[str, str] = {}


class Workspace:
    def __init__(self, spec: Path | None, folder: Path) -> None:
        self.uploads = Uploads(folder)
        self.examples = {name: Followed(path) for name, path in examples().items()}
        self.sources = dict(self.examples)
        self.given = ""
        if spec is not None:
            # A tab left over from another spec on the same port must not get this one's lock.
            self.given = hashlib.sha256(bytes(spec.absolute())).hexdigest()
            self.sources[self.given] = Followed(spec)

    def document(self, draft: Draft) -> Document:
        """Only text that came from the given spec has its path, and with that its lock."""
        path = self.sources[self.given].path if self.given and draft.source == self.given else None
        return replace(Document.from_text(draft.text, "spec"), path=path)

    def locate(self, draft: Draft) -> Locate:
        source = self.sources.get(draft.source)

        def locate(name: str) -> Path:
            if name in draft.uploads:
                path = self.uploads.find(draft.uploads[name])
            else:
                path = source.files.get(name) if source else None
            if path is None:
                hint = "Choose it with the button 'Choose a file' in the form."
                raise refuse(f"this page has not been given the file {name}", hint, "file")
            return path

        return locate

    def reminders(self, draft: Draft, document: Document) -> list[str]:
        """What someone who takes the spec away needs to know about its data files."""
        found = []
        for name in named_files(document.tree):
            source = self.examples.get(draft.source)
            if name in draft.uploads:
                found.append(f"Keep {name} in the same folder as this spec.")
            elif source and name in source.files:
                found.append(f"To get {name}, run: replicate init --example {draft.source}")
        return found
