"""The stamp in every file that replicheck writes: who it belongs to, and whether it was edited.

It travels inside the file, so it needs no cache and survives a move or a clone. It reads

    replicheck <checksum of the rest> by=<mark>+<mark> plan=<fingerprint> text=<digest>
"""

import hashlib
import re
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...version import GENERATOR

# Each part has a fixed length, since in a binary file any bytes may follow the stamp.
MARK_LENGTH, PLAN_LENGTH = 10, 12
_MARK, _PLAN = f"[0-9a-f]{{{MARK_LENGTH}}}", f"[0-9a-f]{{{PLAN_LENGTH}}}"
_STAMP = re.compile(
    rf"{GENERATOR} ([0-9a-f]{{16}}) by=((?:{_MARK}(?:\+{_MARK})*)?)"
    rf"(?: plan=({_PLAN}(?: text={_PLAN})?))?"
)
_BITS, _BLANKS = b"01", b" \t"


@dataclass(frozen=True, slots=True)
class Stamp:
    is_untouched: bool
    # The marks of the specs or projects that may replace the file.
    marks: tuple[str, ...]
    # For a pre-registration: the start of its fingerprint, and then a digest of what it says.
    plan: str = ""


@dataclass(frozen=True, slots=True)
class _Slot:
    """Where a format has room for a stamp: `wrap` gives the bytes, and `offset` their place."""

    wrap: Callable[[bytes], bytes]
    offset: Callable[[bytes], int] = len


def _png_chunk(text: bytes) -> bytes:
    chunk = b"tEXtComment\0" + text
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))


def _blanks(text: bytes) -> bytes:
    """JSON has no comments, and a key would be read as data. So: a space per 0, a tab per 1."""
    bits = "".join(f"{byte:08b}" for byte in text).encode()
    return bits.translate(bytes.maketrans(_BITS, _BLANKS)) + b"\n"


def _from_blanks(line: bytes) -> bytes:
    if line.strip(_BLANKS):
        return b""
    bits = line.translate(bytes.maketrans(_BLANKS, _BITS))
    return bytes(int(bits[i : i + 8], 2) for i in range(0, len(bits), 8))


def _end_of_first_row(table: bytes) -> int:
    return len(b"\r\n".join(table.split(b"\r\n", 2)[:2]))


_COMMENT = _Slot(lambda text: b"<!-- %b -->\n" % text)
_PERCENT = _Slot(lambda text: b"%%%b\n" % text)
_SLOTS = {
    ".html": _COMMENT,
    ".svg": _COMMENT,
    ".md": _Slot(lambda text: b"\n<!-- %b -->\n" % text),
    ".pdf": _PERCENT,
    ".bib": _PERCENT,
    ".json": _Slot(_blanks),
    # The table's last column is left empty for it.
    ".csv": _Slot(lambda text: text, _end_of_first_row),
    # Before the closing chunk, which has 12 bytes.
    ".png": _Slot(_png_chunk, lambda _: -12),
    # A zip ends in the length of its comment, which is 0. Those two bytes join the new comment.
    ".docx": _Slot(lambda text: struct.pack("<H", len(text) + 2) + text, lambda _: -2),
}


def stamped(content: bytes, suffix: str, marks: tuple[str, ...], plan: str = "") -> bytes:
    text = f"{GENERATOR} {_checksum(_unix(content))} by={'+'.join(marks)}"
    if plan:
        text += f" plan={plan}"
    slot = _SLOTS[suffix]
    offset = slot.offset(content)
    return content[:offset] + slot.wrap(text.encode()) + content[offset:]


def read_stamp(path: Path) -> Stamp | None:
    """None if there is no such file, or nothing shows that replicheck wrote it."""
    if path.suffix not in _SLOTS or not path.is_file():
        return None
    try:
        content = _unix(path.read_bytes())
    except OSError:
        return None
    readable = content
    if path.suffix == ".json":
        readable = _from_blanks(content.removesuffix(b"\n").rpartition(b"\n")[2])
    matches = list(_STAMP.finditer(readable.decode("latin-1")))
    if not matches:
        return None
    checksum, marks, plan = matches[-1].groups()
    wrapped = _SLOTS[path.suffix].wrap(matches[-1][0].encode())
    before, _, after = content.rpartition(_unix(wrapped))
    return Stamp(checksum == _checksum(before + after), tuple(marks.split("+")), plan or "")


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _unix(content: bytes) -> bytes:
    # Git on Windows changes line ends without anyone having edited the file.
    return content.replace(b"\r\n", b"\n")
