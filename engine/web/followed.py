"""A spec on disk that the page starts from: the one given to `serve`, or an example."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..registration.lock import lock_path
from ..spec.document import Document, read_text
from .form import STUDIES
from .trees import get


def named_files(tree: Any) -> list[str]:
    named = (get(tree, study, form, "file") for study in STUDIES for form in ("data", "summaries"))
    return list(dict.fromkeys(name.strip() for name in named if isinstance(name, str)))


class Followed:
    """It is read by name each time, because editors save by putting a new file in its place."""

    def __init__(self, path: Path) -> None:
        self.path, self.title = path, path.stem
        # Files that earlier versions named stay, for a page that kept its own edits.
        self.files: dict[str, Path] = {}
        self._text: str | None = None
        self.read()

    def read(self) -> str:
        text = read_text(self.path)
        if text != self._text:
            with suppress(InputError):  # the page shows these
                tree = Document.from_text(text, self.path.name).tree
                locate = Document(tree, self.path).locate
                self.files = self.files | {name: locate(name) for name in named_files(tree)}
                self.title = str(get(tree, "title") or self.path.stem)
            self._text = text
        return text

    def stamp(self) -> str:
        """Changes when the lock or a data file does."""
        found = []
        for path in (lock_path(self.path), *self.files.values()):
            with suppress(OSError, ValueError):
                status = path.stat()
                found.append(f"{status.st_mtime_ns}:{status.st_size}")
        return " ".join(found)
