"""From the `file` of a spec to one table."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from statistics import median

import numpy as np

from ... import limits
from ...errors import InputError, refuse
from ...spec.document import Locate
from ...spec.patterns import expand, is_pattern
from ...spec.sources import RawData, TableFile
from ...text import listing
from ..formats.frames import hash_frame, read_frame
from ..formats.nested import unpacked
from ..formats.recognise import jatos_results, read_table, refuse_sheet
from .stacking import stack
from .table import Request, Table


def read_source(source: TableFile, locate: Locate, request: Request) -> Table:
    """The hash of several files is that of their own hashes, sorted and each on a line."""
    if not isinstance(source.file, str | list):
        refuse_sheet(request)
        table = unpacked(partial(read_frame, source.file), request)
        return replace(table, sha256=hash_frame(source.file))
    typed = [source.file] if isinstance(source.file, str) else source.file
    pattern = next(filter(is_pattern, typed), "")
    request = replace(request, pattern=pattern)
    tables: list[Table] = []
    firsts: dict[str | bytes, Table] = {}
    cut_short: dict[str, InputError] = {}
    for name, raw in _contents(_names(typed, locate), locate, request):
        try:
            table = _read(raw, name, replace(request, file=name))
        except InputError as error:
            if not (isinstance(source, RawData) and source.identifiers):
                raise
            cut_short[name] = error
            table = _of_a_dropout(raw, replace(request, file=name), error)
        # Saving a file again changes its bytes, and not its rows.
        content = table.sha256 if table.hashes is None else table.hashes.tobytes()
        twin = firsts.setdefault(content, table)
        if twin is not table and len(table.lines) > 1 and name not in cut_short:
            message, hint = f"{twin.file} and {name} are the same", "Remove one of the two."
            raise refuse(message, hint, "file", discreet="two of the files are the same")
        tables.append(table)
    sizes = [len(table.lines) for table in tables if table.file not in cut_short]
    for table in tables:
        if table.file in cut_short and len(table.lines) >= median(sizes or [0]):
            raise cut_short[table.file]
    # Files are often named after participants, so only what the spec says is kept.
    shown = listing((PureWindowsPath(name).name for name in typed), most=3)
    if len(tables) == 1:
        return replace(table, shown=shown, pattern=pattern)
    hashes = "".join(sorted(f"{table.sha256}\n" for table in tables))
    whole = stack(tables, listing(typed, most=3), cut_short)
    sha256 = hashlib.sha256(hashes.encode()).hexdigest()
    return replace(whole, shown=shown, pattern=pattern, sha256=sha256)


def read_file(path: Path, request: Request) -> Table:
    return _read(_read_bytes(path, request), path.name, request)


def _of_a_dropout(raw: bytes, request: Request, error: InputError) -> Table:
    """What there is of one person's file that could not be read in full; otherwise the `error`."""
    if not raw.strip(b"\xef\xbb\xbf[] \r\n"):
        return Table(
            request.file, {}, {}, np.empty(0, np.intp), sha256=hashlib.sha256(raw).hexdigest()
        )
    with suppress(InputError):
        table = _read(raw, request.file, replace(request, partial=True))
        ids = (table.columns.get(x.name) for x in request.wanted if x.path == ("participant",))
        if all(column.identities().max(initial=0) == 0 for column in ids if column):
            return table
    raise error


def _read(raw: bytes, name: str, request: Request) -> Table:
    if not raw:
        raise request.empty()
    return replace(read_table(raw, name, request), sha256=hashlib.sha256(raw).hexdigest())


def _contents(names: list[str], locate: Locate, request: Request) -> Iterator[tuple[str, bytes]]:
    """Each file's name and bytes. In an archive of JATOS, each run of the study is a file."""
    size = 0
    for name in names:
        own = replace(request, file=name)
        raw = _read_bytes(locate(name), own)
        runs = {f"{name}/{folder}": data for folder, data in jatos_results(raw, own).items()}
        for part, content in (runs or {name: raw}).items():
            if (size := size + len(content)) > limits.DATA_BYTES:
                message = f"together these files are larger than {limits.DATA_BYTES // 2**20} MB"
                hint = "Save copies with only the columns that the spec uses."
                raise refuse(message, hint, "file")
            yield part, content


def _names(typed: list[str], locate: Locate) -> list[str]:
    names = []
    for name in typed:
        if not name or "\0" in name:
            raise refuse("this is not the name of a file", "Write it like study.csv.", "file")
        matches = expand(name, locate(name)) if is_pattern(name) else [name]
        if not matches:
            hint = "Check the pattern. Paths are relative to the folder of the spec."
            raise refuse(f"no file matches {name}", hint, "file")
        names += matches
    return list(dict.fromkeys(names))


def _read_bytes(path: Path, request: Request) -> bytes:
    try:
        if not path.exists():
            message = f"there is no file {request.file}"
            hint = "Check the name. Paths are relative to the folder of the spec."
        elif not path.is_file():
            message = f"{request.file} is {'a folder' if path.is_dir() else 'not a regular file'}"
            hint = "Name the file that holds the table."
        elif path.stat().st_size > limits.DATA_BYTES:
            message = f"{request.file} is larger than {limits.DATA_BYTES // 2**20} MB"
            hint = "Save a copy with only the columns that the spec uses."
        else:
            return path.read_bytes()
    except OSError as error:
        message = f"{request.file} cannot be read: {error.strerror}"
        hint = "Check that you may read it, and close any program that has it open."
    raise refuse(message, hint, "file")
