"""Writing documents without replacing a file that a person, or another spec, made or changed."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ...errors import InputError, Problem
from ...stored import file_error, write_atomically, writing
from ...version import GENERATOR
from .owners import Owner
from .stamps import Stamp, read_stamp, stamped

FORMATS = ("html", "pdf", "json", "md", "docx", "figures", "bib")

# A format is one file, or a folder of files by name.
Content = bytes | Mapping[str, bytes]


@dataclass(frozen=True, slots=True)
class Written:
    """`paths` has the up-to-date file of each format. `remarks` are for the terminal."""

    paths: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def path_of(stem: Path, suffix: str) -> Path:
    return stem.with_name(f"{stem.name}.{suffix}")


def stamps_at(path: Path) -> dict[Path, Stamp]:
    """The stamp of the file, or of each file in the folder. Files without one are left out."""
    files = sorted(path.glob("*")) if path.is_dir() else [path]
    return {file: stamp for file in files if (stamp := read_stamp(file))}


def document_stamps(stem: Path) -> dict[Path, Stamp]:
    return {k: v for suffix in FORMATS for k, v in stamps_at(path_of(stem, suffix)).items()}


def files_at(stem: Path) -> list[Path]:
    """Each format that exists under that name, whoever wrote it. Word drops a stamp on saving."""
    return [path for suffix in FORMATS if os.path.lexists(path := path_of(stem, suffix))]


def not_up_to_date(path: Path, reason: str) -> str:
    return f"Not up to date: {path}: {reason}."


def formats_to_write(stem: Path, asked: Sequence[str]) -> list[str]:
    """Those asked for, and any that an earlier run wrote, which would otherwise go stale."""
    earlier = [x for x in FORMATS if x not in asked and stamps_at(path_of(stem, x))]
    return [*asked, *earlier]


def write_document(
    stem: Path,
    asked: Sequence[str],
    content: Callable[[str], Content],
    owner: Owner,
    plan: str = "",
) -> Written:
    """Write `stem`.html and so on. A format that fails does not hold back the others."""
    published = Written()
    try:
        refuse_others(document_stamps(stem), stem.parent, owner)
    except InputError as error:
        return Written(problems=list(error.problems))
    formats = formats_to_write(stem, asked)
    for suffix in formats:
        path = path_of(stem, suffix)
        try:
            write_output(path, content(suffix), owner, plan)
            published.paths.append(path)
        except InputError as error:
            if suffix in asked:
                published.problems.extend(p for p in error.problems if p not in published.problems)
            else:
                published.remarks.append(not_up_to_date(path, error.problems[0].message))
    for path in files_at(stem):
        if path.suffix[1:] not in formats:
            published.remarks.append(not_up_to_date(path, _why_kept(path)))
    return published


def refuse_others(stamps: Mapping[Path, Stamp], folder: Path, owner: Owner) -> None:
    """Raise if any of the files has another owner, so that two studies never share a name."""
    for path, stamp in stamps.items():
        if not owner.owns(stamp, folder):
            message = "this file was written for another spec or project, so it is kept"
            hint = (
                "Choose another folder with -o. If it is the same one, and has been moved or "
                "renamed, delete its earlier reports."
            )
            raise file_error(path, message, hint)


def write_output(path: Path, content: Content, owner: Owner, plan: str = "") -> None:
    """Write a file or a folder of them. Edited files are kept, but the owner is not checked."""
    if isinstance(content, bytes):
        files = {path: content}
    else:
        files = {path / name: data for name, data in content.items()}
    untouched = [file for file, stamp in stamps_at(path).items() if stamp.is_untouched]
    for file in files:
        if file.exists() and file not in untouched:
            hint = "Close, move or delete it, or choose another folder with -o."
            raise file_error(file, _why_kept(file), hint)
    for file in untouched:
        if file not in files:
            with writing(file):
                file.unlink()
    marks = owner.marks(path.parent)
    for file, data in files.items():
        write_atomically(file, stamped(data, file.suffix, marks, plan))


def _why_kept(path: Path) -> str:
    try:
        if path.is_file():
            path.read_bytes()
    except OSError:
        return "this file is open in another program, or may not be read, so it is kept"
    return f"this file was not written by {GENERATOR}, or has been edited since, so it is kept"


def set_aside(path: Path, wanted: Path) -> Path:
    """Move a file or folder to `wanted`, or to a numbered name if that is taken."""
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2))
    target = next(x for x in numbered if not x.exists()) if wanted.exists() else wanted
    with writing(path):
        target.parent.mkdir(exist_ok=True)
        return path.rename(target)
