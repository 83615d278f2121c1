"""Ids for readers, and file names that are safe and distinct on every system."""

import hashlib
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..report.files.output import FORMATS
from ..stored import WINDOWS_DEVICE
from ..text import name_key

OVERVIEW, SUMMARY = "index", "summary.csv"

_LONGEST_BYTES = 80
# With such an ending, a name could pass for another replication's plan, lock or report.
_OUR_ENDING = re.compile(rf"\.(?=({'|'.join((*FORMATS, 'csv', 'lock', 'prereg'))})$)", re.I)


def printable(text: str) -> str:
    """On one line, without control characters or the undecodable bytes of a file's name."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", " ".join(text.split()))


def spec_names(specs: Sequence[Path]) -> list[str]:
    """Each spec's name, with its folders and then its suffix if another has the same."""
    alike: dict[str, list[Path]] = defaultdict(list)
    for spec in specs:
        alike[name_key(spec.stem)].append(spec)
    names = {}
    for group in alike.values():
        whole = [Path(os.path.normpath(spec.absolute())) for spec in group]
        # Without its anchor, since paths on two drives have nothing in common.
        whole = [path.relative_to(path.anchor) for path in whole]
        common = os.path.commonpath([path.parent for path in whole])
        typed = [path.relative_to(common) for path in whole]
        bare = [(path.parent / path.stem).as_posix() for path in typed]
        counts = Counter(bare)
        for spec, path, name in zip(group, typed, bare, strict=True):
            names[spec] = printable(name if counts[name] == 1 else path.as_posix())
    return [names[spec] for spec in specs]


def row_ids(labels: Sequence[str], numbers: Sequence[int]) -> list[str]:
    """The row number stands in for a blank label, and is appended to a repeated one."""
    ids = [printable(label) or str(n) for label, n in zip(labels, numbers, strict=True)]
    while any(repeated := _repeated(ids)):
        ids = [f"{x}-{n}" if r else x for x, n, r in zip(ids, numbers, repeated, strict=True)]
    return ids


def file_stems(names: Sequence[tuple[str, str | None]]) -> list[str]:
    """For each spec name and row id, a path inside the output folder, without its suffix.

    Names that clash are all marked, and by their own text. Numbering them would hand one study's
    file to another as soon as a spec is added.
    """
    stems = []
    for spec, row in names:
        stem = "/".join(map(_safe, [*spec.split("/"), *([] if row is None else [row])]))
        stems.append(f"{stem}_" if name_key(stem) in (OVERVIEW, Path(SUMMARY).stem) else stem)
    while any(repeated := _repeated(stems)):
        earlier = Counter[tuple[str, str | None]]()
        for i, name in enumerate(names):
            if repeated[i]:
                stems[i] += _mark(repr((name, earlier[name])))
                earlier[name] += 1
    return stems


def _repeated(names: Sequence[str]) -> list[bool]:
    keys = [name_key(name) for name in names]
    counts = Counter(keys)
    return [counts[key] > 1 for key in keys]


def _safe(part: str) -> str:
    name = re.sub(r'[<>:"/\\|?*]', "_", unicodedata.normalize("NFC", part))
    if len(name.encode()) > _LONGEST_BYTES:
        name = name.encode()[: _LONGEST_BYTES - 9].decode(errors="ignore") + _mark(part)
    name = re.sub(r"^[. ]+|[. ]+$", "_", name)
    return WINDOWS_DEVICE.sub(r"\1_", _OUR_ENDING.sub("_", name)) or "_"


def _mark(text: str) -> str:
    return "-" + hashlib.sha256(text.encode()).hexdigest()[:8]
