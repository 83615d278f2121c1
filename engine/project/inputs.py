"""The files that a replication reads, as the cache knows them.

It holds no folder of this machine, and no name that a pattern matched: that may be a participant's.
"""

from pathlib import Path, PureWindowsPath

from ..errors import InputError
from ..spec.patterns import expand
from .cache import digest, file_digest
from .members import Member
from .rows.placeholders import texts_in

_HIDDEN = "\0"


def input_name(file: str) -> str:
    """A file's name as typed or, if that is a full path, its digest."""
    return _HIDDEN + digest(file) if PureWindowsPath(file).anchor else file


def typed_as(name: str, member: Member) -> str | None:
    """The inverse of `input_name`. A full path is looked up among the spec's values."""
    if not name.startswith(_HIDDEN):
        return name
    try:
        texts = texts_in(member.document().tree)
    except InputError:
        return None
    return next((text for _, text in texts if input_name(text) == name), None)


def files_of(file: str, folder: Path) -> list[str]:
    """The names that a name in a spec in `folder` stands for."""
    return expand(file, _path(file, folder))


def input_digest(file: str, folder: Path) -> str:
    return digest([(name, file_digest(_path(name, folder))) for name in files_of(file, folder)])


def _path(file: str, folder: Path) -> Path:
    return folder / file.replace("\\", "/")
