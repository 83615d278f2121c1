"""Writing reports without ever replacing a file that a person made or changed."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, Problem, Problems
from ..stored import file_error, write_atomically
from ..version import GENERATOR

FORMATS = ("html", "pdf", "json", "md")

# Documents end in a comment with their own checksum, so that an edited copy is told from ours.
_COMMENTS = {".html": "<!-- {} -->\n", ".md": "\n<!-- {} -->\n", ".pdf": "%{}\n"}
# JSON and CSV have no comments, and are known by how they start.
_OPENINGS = {
    ".json": rb'\{\s*"format": \d+,\s*"generator": "%b",\s*"version": "[^"]*",\s*"title"'
    % GENERATOR.encode(),
    ".csv": rb"(\xef\xbb\xbf)?id,hypothesis,f_bar,p_value,power,verdict,error,",
}


@dataclass(frozen=True, slots=True)
class Published:
    paths: list[Path]
    problems: list[Problem]


def write_outputs(paths: Iterable[Path], content: Callable[[str], bytes]) -> Published:
    """Write `content` in the format of each path. One that fails does not hold back the others."""
    written, problems = [], Problems()
    for path in paths:
        with problems.collect():
            write_output(path, content(path.suffix[1:]))
            written.append(path)
    return Published(written, list(dict.fromkeys(problems.found)))


def write_output(path: Path, content: bytes) -> None:
    """Write a report atomically. The suffix of `path` gives its format."""
    if path.exists() and not is_generated(path):
        raise kept(path)
    write_atomically(path, content + _seal(content, path.suffix))


def kept(path: Path) -> InputError:
    message = f"this file was not written by {GENERATOR}, or has been edited since, so it is kept"
    return file_error(path, message, "Move or delete it, or choose another folder with -o.")


def is_generated(path: Path) -> bool:
    try:
        content = path.read_bytes()
    except OSError:
        return False
    if path.suffix in _OPENINGS:
        return re.match(_OPENINGS[path.suffix], content) is not None
    content, length = _unix(content), len(_seal(b"", path.suffix))
    return length > 0 and content[-length:] == _seal(content[:-length], path.suffix)


def _seal(content: bytes, suffix: str) -> bytes:
    digest = hashlib.sha256(_unix(content)).hexdigest()[:16]
    return _COMMENTS.get(suffix, "").format(f"{GENERATOR} {digest}").encode()


def _unix(content: bytes) -> bytes:
    # Git on Windows changes line ends without anyone having edited the file.
    return content.replace(b"\r\n", b"\n")
