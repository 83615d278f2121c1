"""Telling a file's format, and handing it to the reader for that."""

import io
import re
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from zipfile import ZipFile, is_zipfile

from ... import limits
from ...errors import InputError, refuse
from ...formatting import counted
from ...spec.patterns import is_clutter
from ..table.table import Request, Table, damaged
from .delimited import read_delimited
from .encodings import require_decoded
from .frames import read_json
from .nested import unpacked

# The first bytes decide before the suffix does: many an .xls export is really text.
_SIGNATURES = {
    rb"PK\x03\x04": "zip",
    rb"\xd0\xcf\x11\xe0": "workbook",
    rb"\$FL[23]": "SPSS",
    rb"<stata_dta>": "Stata",
    rb'(\xef\xbb\xbf)?\s*((\[\s*\]|\{\s*\})\s*)*((\[\s*){1,2}\{|\{\s*")': "JSON",
}
_SUFFIXES = {
    ".xlsx": "workbook",
    ".ods": "workbook",
    ".zip": "zip",
    ".sav": "SPSS",
    ".por": "SPSS portable",
    ".dta": "Stata",
    ".sas7bdat": "SAS",
    ".xpt": "SAS transport",
    ".json": "JSON",
    ".rds": "R",
    ".rda": "R",
    ".rdata": "R",
}
# Formats that are not read: their suffixes, what they are, and how to get a table out of them.
_OTHERS = [
    (".omv", "a jamovi file", "In jamovi, choose Export in the menu, and save as CSV."),
    (".jasp", "a JASP file", "In JASP, choose Export Data in the menu, and save as CSV."),
    (".numbers", "a Numbers file", "In Numbers, choose File, Export To, CSV."),
    (".spv .spo .sps", "SPSS output or syntax", "Name the data file, which ends in .sav."),
    (".qsf", "a Qualtrics survey, without answers", "Export from Data & Analysis as CSV."),
    (".psydat", "a PsychoPy file", "Name the .csv file that PsychoPy saved beside it."),
    (".edat .edat2 .edat3 .emrg2 .emrg3", "an E-Prime file", "Export it as text in E-DataAid."),
    (".mat", "a MATLAB file", "Save the table as CSV with writetable."),
    (".parquet .feather .arrow", "a Parquet or Arrow file", "Save the table as CSV."),
    (".pkl .pickle .npy .npz .h5", "a Python or HDF5 file", "Save the table as CSV."),
    (".db .sqlite .mdb .accdb", "a database", "Export the table as CSV."),
    (".gz .bz2 .xz .7z .rar .tar .tgz", "an archive", "Unpack it, and name the table inside."),
    (".pdf .doc .docx .odt .rtf .pptx", "a document", "Copy the table into a spreadsheet."),
    (".html .htm .xml", "a web page or XML", "Open it in a spreadsheet, and save it as CSV."),
    (".png .jpg .jpeg", "a picture", "Name the file that holds the table."),
]
_JATOS_DATA = re.compile(r"(?:.*/)?(study.result_[0-9]+)/comp.result_([0-9]+)/data\.txt")


def read_table(raw: bytes, name: str, request: Request) -> Table:
    """The table in the bytes of a file called `name`."""
    suffix = PurePath(name).suffix.lower()
    for suffixes, what, hint in _OTHERS:
        if suffix in suffixes.split():
            raise request.refuse(f"this is {what}, which replicheck does not read", hint)
    by_content = (kind for start, kind in _SIGNATURES.items() if re.match(start, raw))
    kind = next(by_content, _SUFFIXES.get(suffix))
    if not request.unzipped and (results := jatos_results(raw, request)):
        return read_table(b"\n".join(results.values()), "data.txt", replace(request, unzipped=True))
    if kind == "zip" and (member := _only_member(raw, request)):
        return read_table(*member, replace(request, unzipped=True))
    table = unpacked(partial(_read, raw, kind), request)
    if request.wanted and table.sheet is None and not request.partial:
        require_decoded(table, request)
    return table


def _read(raw: bytes, kind: str | None, request: Request) -> Table:
    if kind in ("zip", "workbook"):
        from .workbook import read_workbook

        return read_workbook(raw, request)
    refuse_sheet(request)
    if kind is None:
        return read_delimited(raw, request)
    if kind == "JSON":
        return read_json(raw, request)
    if kind == "R":
        from .r_data import read_r

        return read_r(raw, request)
    from .labelled import read_labelled

    return read_labelled(raw, kind, request)


def refuse_sheet(request: Request) -> None:
    if request.sheet is not None:
        raise refuse(f"{request.file} is not a workbook", "Remove 'sheet'.", "sheet")


def jatos_results(raw: bytes, request: Request) -> dict[str, bytes]:
    """If it is an archive of JATOS's results: the data of each run of the study, by its folder."""
    if not (raw.startswith(b"PK\x03\x04") and is_zipfile(io.BytesIO(raw))):
        return {}
    with damaged(request, "a zip"):
        archive = ZipFile(io.BytesIO(raw))
    matches = filter(None, map(_JATOS_DATA.fullmatch, archive.namelist()))
    components = sorted((int(match[2]), match[1], match[0]) for match in matches)
    if sum(archive.getinfo(name).file_size for *_, name in components) > limits.DATA_BYTES:
        raise _unpack(f"this zip holds more than {limits.DATA_BYTES // 2**20} MB", request)
    results: dict[str, bytes] = {}
    with damaged(request, "a zip"):
        for _, folder, name in components:
            results[folder] = (results.get(folder, b"") + b"\n" + archive.read(name)).lstrip(b"\n")
    return results


def _only_member(raw: bytes, request: Request) -> tuple[bytes, str] | None:
    """The bytes and name of the one table in a zip; None if the zip is itself a workbook."""
    with damaged(request, "a workbook or zip"):
        archive = ZipFile(io.BytesIO(raw))
    if any(name == "content.xml" or name.startswith("xl/") for name in archive.namelist()):
        return None
    # A codebook may come along.
    unread = {suffix for suffixes, _, _ in _OTHERS for suffix in suffixes.split()}
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and not is_clutter(PurePath(member.filename))
        and not PurePath(member.filename).name.lower().startswith("readme")
        and PurePath(member.filename).suffix.lower() not in unread
    ]
    if len(members) != 1 or request.unzipped:
        raise _unpack(f"this zip holds {counted(len(members), 'file')}, not one table", request)
    if members[0].file_size > limits.DATA_BYTES:
        raise _unpack(f"this zip holds more than {limits.DATA_BYTES // 2**20} MB", request)
    with damaged(request, "a zip"):
        return archive.read(members[0]), members[0].filename


def _unpack(message: str, request: Request) -> InputError:
    return request.refuse(message, "Unpack it and name the table, or several as in data/*.csv.")
