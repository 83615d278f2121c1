"""Data files chosen in the page, kept in a folder that the server removes."""

import hashlib
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock

from ...errors import refuse

_PREFIX = "replicheck-uploads-"


class Uploads:
    """Files are known by their content, so two tabs that both send data.csv cannot mix them up."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths: dict[str, Path] = {}

    def add(self, name: str, stream: IO[bytes]) -> str:
        """Keep a file, and return the id to ask for it by."""
        if not re.fullmatch(r"[^/\\\x00-\x1f]+", name) or name != name.strip():
            raise refuse("this is not the plain name of a file", "Rename it, as in data.csv.")
        # The suffix helps to tell the format; nothing else of the name reaches the disk.
        suffix = re.sub(r"[^.a-z0-9]", "", Path(name).suffix.lower())[:10]
        path, digest = self._folder / f"{uuid.uuid4().hex}{suffix}", hashlib.sha256()
        try:
            with path.open("wb") as file:
                while block := stream.read(2**20):
                    digest.update(block)
                    file.write(block)
            self._paths.setdefault(key := digest.hexdigest() + suffix, path)
        except OSError as error:
            hint = "Check that the disk has room."
            raise refuse(f"cannot keep a copy of {name}: {error.strerror}", hint) from None
        finally:
            if path not in list(self._paths.values()):
                path.unlink(missing_ok=True)
        return key

    def find(self, key: str) -> Path | None:
        return self._paths.get(key)


@contextmanager
def upload_folder() -> Iterator[Path]:
    """A new folder, removed at the end. Those of servers that were killed are removed first."""
    parent = Path(tempfile.gettempdir())
    for earlier in parent.glob(f"{_PREFIX}{'[0-9a-f]' * 32}"):
        # If it is in use, or another user's, its lock cannot be had.
        with suppress(OSError), _held(earlier):
            pass
    folder = parent / f"{_PREFIX}{uuid.uuid4().hex}"
    with _held(folder):
        folder.mkdir(mode=0o700)
        yield folder


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, then remove both. The system frees the lock of a killed process."""
    lock = folder.with_suffix(".lock")
    held = FileLock(lock, timeout=0, mode=0o600).acquire()
    try:
        with held:
            yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            lock.unlink()
