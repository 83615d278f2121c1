"""A spec on disk that the page starts from: the one given to `serve`, or an example."""

import filecmp
from contextlib import suppress
from pathlib import Path

from ...errors import InputError
from ...registration.locked_plan import lock_path
from ...spec.document import Document, read_text
from ...spec.patterns import expand, is_pattern
from ...stored import Json, file_error
from ..trees import get, named_files


class SpecFile:
    """It is read by name each time, because editors save by putting a new file in its place."""

    def __init__(self, path: Path) -> None:
        self.path, self.title = path, path.stem
        self.text = ""
        # Names that earlier versions gave stay, for a page that kept its own edits.
        self._names: list[str] = []
        self.read()

    @property
    def files(self) -> dict[str, Path]:
        """The data files that it names, with those that its patterns match."""
        locate, names = Document(None, self.path).locate, list(self._names)
        for pattern in filter(is_pattern, self._names):
            names += expand(pattern, locate(pattern))
        return {name: locate(name) for name in names}

    def name_of(self, copy: Path) -> str | None:
        """Its name for the data file that `copy` is a copy of, if it has one."""
        for name, path in self.files.items():
            with suppress(OSError, ValueError):
                if filecmp.cmp(path, copy, shallow=False):
                    return name
        return None

    def read(self) -> Json:
        text = read_text(self.path)
        if text != self.text:
            with suppress(InputError):  # the page shows these
                tree = Document.from_text(text, self.path.name).tree
                self._names = list(dict.fromkeys([*self._names, *named_files(tree)]))
                self.title = str(get(tree, "title") or self.path.stem)
            self.text = text
        return {"text": text, "name": self.path.stem, "lock": self._lock()}

    def _lock(self) -> str | None:
        try:
            return lock_text(lock_path(self.path).read_bytes())
        except FileNotFoundError:
            return None
        except OSError as error:
            message = f"cannot read this lock: {error.strerror}"
            raise file_error(lock_path(self.path), message, "Check that you may.") from None

    def stamp(self) -> str:
        """Changes when a data file does."""
        parts = ["files"]
        for path in self.files.values():
            with suppress(OSError, ValueError):
                status = path.stat()
                parts.append(f"{status.st_mtime_ns}:{status.st_size}")
        return " ".join(parts)


def lock_text(raw: bytes) -> str:
    """A lock that is not text is told to be damaged when it is read, like any other."""
    return raw.decode(errors="replace")
