"""Which spec or project a written file belongs to. Only that one may replace it."""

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
        return tuple(sorted({self._marks(path, folder)[0] for path in self.sources})[:_MOST_MARKS])

    def owns(self, stamp: Stamp, folder: Path) -> bool:
        paths = (*self.sources, *self.parts)
        return any(mark in stamp.marks for path in paths for mark in self._marks(path, folder))

    def _marks(self, source: Path, folder: Path) -> list[str]:
        """Digests of the relative path to the source: the same in a clone, and naming no folder.

        The first has the name in lower case, since on Windows and macOS Study.yaml is study.yaml.
        The second has it as typed, as in the stamps of 0.2.0.
        """
        # A link to a spec is a spec of its own, since it reads the data beside the link.
        way = os.path.join(os.path.realpath(source.parent), source.name)  # noqa: PTH118
        if source.is_dir():
            way = os.path.realpath(source)
        with suppress(ValueError):  # no way leads from one Windows drive to another
            way = os.path.relpath(way, os.path.realpath(folder))
        parent, slash, name = unicodedata.normalize("NFC", Path(way).as_posix()).rpartition("/")
        texts = (f"{self.kind} {parent}{slash}{spelt}" for spelt in (name.lower(), name))
        digests = (hashlib.sha256(text.encode(errors="backslashreplace")) for text in texts)
        return [digest.hexdigest()[:MARK_LENGTH] for digest in digests]
