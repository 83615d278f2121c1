"""Text whose encoding is not the one it was read in."""

from contextlib import suppress

from ...errors import Answer, InputError, Location, Problem
from ...text import undecoded
from ..table.table import Request, Table

_COMMON = {
    "cp1252": "Windows, Western Europe or the Americas",
    "mac_roman": "An older Excel for Mac",
    "cp1250": "Windows, Central Europe",
    "cp1251": "Windows, Cyrillic",
    "cp932": "Windows, Japanese",
    "gbk": "Windows, Chinese",
    "cp949": "Windows, Korean",
}


def require_decoded(table: Table, request: Request) -> None:
    """Odd bytes matter only in the columns that are used."""
    for column in (x for use in request.wanted for x in table.members(use.name)):
        require_names([column.name, *column.labels.values()], request)
        if not column.stores_numbers:
            for code, value in enumerate(column.values):
                if isinstance(value, str) and undecoded(value):
                    line = table.line(int((column.codes == code).argmax()))
                    raise _question(value, request, request.at(line))


def require_names(names: list[str], request: Request) -> None:
    for name in filter(undecoded, names):
        raise _question(name, request, request.at())


def _question(text: str, request: Request, location: Location) -> InputError:
    answers = []
    for encoding, origin in _COMMON.items():
        with suppress(UnicodeError):
            raw = text.encode(errors="surrogateescape")
            reading = " ".join(raw.decode(encoding).split())[:40]
            answers.append(Answer(f"{origin}: '{reading}'", ("encoding",), encoding))
    message = f"the text in this file is not {request.encoding or 'UTF-8'}"
    hint = "Save it as CSV UTF-8, or choose the encoding in which this cell reads right."
    return InputError(Problem(message, hint, location=location, answers=tuple(answers)))
