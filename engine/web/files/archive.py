"""A study as one zip: its spec, its lock and, if asked, its data files.

Nothing is ever unpacked under a name that a zip gives. Data files become uploads.
"""

import io
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from ... import limits
from ...errors import InputError, refuse
from ...registration.locked_plan import lock_path
from ...spec.document import Document, spec_text
from ...spec.patterns import expand, is_pattern
from ..trees import file_keys, put
from ..yaml_text import rewrite
from .spec_file import lock_text
from .uploads import Uploads
from .workspace import Draft

_SPECS = (".yaml", ".yml")
_LOCK_BYTES = 4 * limits.SPEC_BYTES


def zipped(files: Mapping[str, bytes | Path]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in files.items():
            if isinstance(file, Path):
                archive.write(file, name)
            else:
                archive.writestr(name, file)
    return content.getvalue()


def pack(draft: Draft, with_data_of: Document | None) -> bytes:
    text, data = _with_data(with_data_of) if with_data_of else (draft.text, {})
    files: dict[str, bytes | Path] = dict(data)
    files[draft.spec_file.name] = text.encode()
    if draft.lock is not None:
        files[lock_path(draft.spec_file).name] = draft.lock.encode()
    return zipped(files)


def _with_data(document: Document) -> tuple[str, dict[str, Path]]:
    """The spec's text and its files. One that lies outside the spec's folder moves into it."""
    files: dict[str, Path] = {}
    renamed = {}
    for key, names in file_keys(document.tree):
        for name in names:
            matches = expand(name, document.locate(name))
            renamed[name] = [_inside(match, key[0]) for match in matches]
            for match, member in zip(matches, renamed[name], strict=True):
                path = document.locate(match)
                if not path.is_file():
                    raise refuse(f"there is no file {match}", "Save the study without its data.")
                if files.setdefault(member, path) != path:
                    raise refuse(f"two data files would both be {member}", "Rename one of them.")
    if sum(path.stat().st_size for path in files.values()) > limits.DATA_BYTES:
        message = f"the data files hold more than {limits.DATA_BYTES // 2**20} MB together"
        raise refuse(message, "Save the study without its data.")
    return _renamed(document, renamed), files


def _inside(name: str, folder: str | int) -> str:
    return _member(name) if _stays_inside(name) else f"{folder}/{PureWindowsPath(name).name}"


def _member(name: str) -> str:
    return PureWindowsPath(name).as_posix()


def _stays_inside(name: str) -> bool:
    path = PureWindowsPath(name)
    return not path.anchor and ".." not in path.parts


def _renamed(document: Document, renamed: Mapping[str, list[str]]) -> str:
    tree = document.tree
    for key, names in file_keys(tree):
        now = [new for name in names for new in renamed.get(name) or [name]]
        if now != names:
            tree = put(tree, key, now if len(now) > 1 else now[0])
    return rewrite(document, tree or {})[0]


def is_study(path: Path) -> bool:
    """Whether the file is a spec, or a zip that holds one."""
    with suppress(zipfile.BadZipFile, RuntimeError, ValueError), zipfile.ZipFile(path) as archive:
        return any(name.lower().endswith(_SPECS) for name in archive.namelist())
    return path.suffix in _SPECS


def unpack(stream: IO[bytes], name: str, uploads: Uploads) -> Draft:
    try:
        with zipfile.ZipFile(stream) as archive:
            return _study(archive, name, uploads)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError):
        hint = "It is damaged or has a password. Unzip it yourself, and open the files in it."
        raise refuse(f"{name} cannot be read as a zip", hint) from None


def _study(archive: zipfile.ZipFile, name: str, uploads: Uploads) -> Draft:
    members = _members(archive.infolist(), name)
    specs = [path for path in members if path.suffix.lower() in _SPECS]
    if len(specs) != 1:
        hint = "A saved study holds one. Unzip this, and open the spec that you want."
        raise refuse(f"{name} holds {len(specs) or 'no'} specs", hint)
    [spec] = specs
    with archive.open(members[spec]) as file:
        draft = Draft(text=spec_text(file.read(limits.SPEC_BYTES + 1), spec.name), name=spec.stem)
    if lock := members.get(spec.with_name(lock_path(Path(spec.name)).name)):
        if lock.file_size > _LOCK_BYTES:
            raise refuse(f"the lock in {name} is too large to be one")
        draft.lock = lock_text(archive.read(lock))
    beside = {
        path.relative_to(spec.parent).as_posix(): member
        for path, member in members.items()
        if path.is_relative_to(spec.parent)
    }
    matched = {name: _matching(name, beside) for name in draft.named_files}
    data = {match: beside[_member(match)] for matches in matched.values() for match in matches}
    if sum(member.file_size for member in data.values()) > limits.DATA_BYTES:
        raise _too_large(name)
    for match, member in data.items():
        with archive.open(member) as file:
            draft.uploads[match] = uploads.add(PureWindowsPath(match).name, file)
    if matched:
        draft.text = _renamed(draft.document(), matched)
    return draft


def _members(infos: list[zipfile.ZipInfo], name: str) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """zipfile never gives more of a member than its stated size, so those can be trusted."""
    if not all(_stays_inside(info.filename) for info in infos):
        raise refuse(
            f"{name} names a path outside itself", "It is not a study that was saved here."
        )
    # Other methods are unpacked whole in memory, whatever size they state.
    if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in infos):
        raise refuse(
            f"{name} is packed in an unusual way", "Unzip it yourself, and open its files."
        )
    if sum(info.file_size for info in infos) > limits.DATA_BYTES + 2 * _LOCK_BYTES:
        raise _too_large(name)
    members = {PurePosixPath(_member(info.filename)): info for info in infos if not info.is_dir()}
    # macOS adds ._name for each file.
    return {path: info for path, info in members.items() if not path.name.startswith("._")}


def _too_large(name: str) -> InputError:
    message = f"{name} holds more than {limits.DATA_BYTES // 2**20} MB"
    return refuse(message, "Unzip it yourself, and open the spec with its lock.")


def _matching(name: str, members: Iterable[str]) -> list[str]:
    if not is_pattern(name):
        return [name] if _member(name) in members else []
    pattern = f"/{_member(name)}".replace("[", "[[]")
    return sorted(member for member in members if PurePosixPath("/", member).match(pattern))
