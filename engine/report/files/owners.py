"""Whose a written file is. Only its owner replaces it."""

import hashlib
import os
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .stamps import MARK_LENGTH, Stamp

# Enough for a project that is given as a list of specs to stay itself when some are removed.
_MOST_MARKS = 4


@dataclass(frozen=True, slots=True)
class Owner:
    """A `kind` of document, made from `sources`. It takes over what was made from its `parts`."""

    kind: str
    sources: Sequence[Path]
    parts: Sequence[Path] = ()

    @classmethod
    def of_spec(cls, spec: Path | None) -> "Owner":
        return cls("spec", [spec] if spec else [])

    def marks(self, folder: Path) -> tuple[str, ...]:
        """What a file in `folder` records of its owner."""
        return tuple(sorted({self._mark(path, folder) for path in self.sources})[:_MOST_MARKS])

    def owns(self, stamp: Stamp, folder: Path) -> bool:
        if stamp.marks is None:
            return True
        return any(self._mark(path, folder) in stamp.marks for path in (*self.sources, *self.parts))

    def _mark(self, source: Path, folder: Path) -> str:
        """A digest of the way from the file to its source: the same in a clone, and no path."""
        # A link to a spec is a spec of its own, since it reads the data beside the link.
        way = os.path.join(os.path.realpath(source.parent), source.name)  # noqa: PTH118
        if source.is_dir():
            way = os.path.realpath(source)
        with suppress(ValueError):  # no way leads from one Windows drive to another
            way = os.path.relpath(way, os.path.realpath(folder))
        text = unicodedata.normalize("NFC", f"{self.kind} {Path(way).as_posix()}")
        return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:MARK_LENGTH]
