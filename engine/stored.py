"""Files that replicheck keeps for its users: written whole or not at all, and read with care."""

import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .errors import InputError, Location, Problem
from .text import decode, undecoded
from .version import FORMAT, GENERATOR

if TYPE_CHECKING:
    from pydantic import BaseModel

# A result, or any part of one.
Json = dict[str, Any]

M = TypeVar("M", bound="BaseModel")

# Windows takes a file of such a name for a device, whatever its folder or suffix.
WINDOWS_DEVICE = re.compile(
    r"^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.IGNORECASE
)

# How a lock or result starts, and the stamp of any other file, which is near one of its ends.
_OWN = re.compile(rf'"generator": "{GENERATOR}"|{GENERATOR} [0-9a-f]{{16}} by='.encode())
_END_BYTES = 8192


def is_own_file(path: Path) -> bool:
    """Whether replicheck wrote it: a lock, a report or a project's summary."""
    with suppress(OSError), path.open("rb") as file:
        ends = file.read(_END_BYTES)
        file.seek(max(len(ends), path.stat().st_size - _END_BYTES))
        return bool(_OWN.search(ends + file.read()))
    return False


def file_error(path: Path, message: str, hint: str = "") -> InputError:
    return InputError(Problem(message, hint, location=Location(str(path))))


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, however the process ends."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "Check that the folder can be written to, and close the file in other programs."
        raise file_error(path, f"cannot write this file: {error.strerror}", hint) from None


def to_json(content: Any) -> bytes:
    return (json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n").encode()


def own_text(raw: bytes, file: str) -> str:
    """The text of a spec, lock or result, which have no way to state another encoding."""
    text = decode(raw)
    if damage := undecoded(text):
        before = text[: damage.start()].split("\n")
        location = Location(file, len(before), len(before[-1]) + 1)
        hint = "Open it in your editor, and save it with the encoding UTF-8."
        raise InputError(Problem("this file is not UTF-8 text", hint, location=location))
    return text


def read_json(path: Path, model: type[M], what: str, remedy: str, later_keys: bool = False) -> M:
    """A stored `what` (a lock, a result) of a known format, or an error that ends in `remedy`."""
    from pydantic import ValidationError

    try:
        text = own_text(path.read_bytes(), str(path))
        content = json.loads(text)
    except InputError:
        raise
    except OSError as error:
        raise file_error(path, f"cannot read this {what}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        where = Location(str(path), error.lineno, error.colno, text.split("\n")[error.lineno - 1])
        message = f"this {what} is damaged, or is no {what}: it is not valid JSON"
        raise InputError(Problem(message, remedy, location=where)) from None
    except (RecursionError, ValueError):
        raise file_error(path, f"this is not a {what}", remedy) from None
    stored_format = content.get("format") if isinstance(content, dict) else None
    if isinstance(stored_format, int) and stored_format > FORMAT:
        message = f"this {what} has format {stored_format}, and this version reads up to {FORMAT}"
        raise file_error(path, message, "Install a later replicheck.")
    try:
        return model.model_validate(content, extra="allow" if later_keys else None)
    except ValidationError as error:
        first = error.errors()[0]
        part = ".".join(map(str, first["loc"])) or "its content"
        message = f"this {what} is damaged, or is no {what} ({part}: {first['msg']})"
        raise file_error(path, message, remedy) from None
