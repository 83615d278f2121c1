"""Data files chosen in the page, kept in a folder that the server removes."""

import hashlib
import re
import uuid
from pathlib import Path
from typing import IO

from ..errors import refuse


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
