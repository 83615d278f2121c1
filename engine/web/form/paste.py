"""Cells copied from a spreadsheet or a paper, into the table of groups."""

from dataclasses import dataclass

from pydantic import BaseModel, Field

from ...data.questions.totals import TOTAL
from ...data.table.headings import heading_role
from ...data.table.numbers import decimal_marks, is_ambiguous, is_number, plain_numbers, readings
from ...errors import InputError, refuse
from ...formatting import series
from ...text import letters, name_key
from .clipboard import read_copied

_WORDS = ("name", "label")


class Pasted(BaseModel):
    """`text` was pasted into the column `cell` of `row`, in a table with these groups."""

    text: str
    names: list[str]
    # The heading of each column after the name, by its key in a group.
    columns: dict[str, str]
    row: int = Field(ge=0, le=1000)
    cell: str

    @property
    def headings(self) -> dict[str, str]:
        return {"name": "group"} | self.columns

    def refusal(self, message: str) -> InputError:
        wanted = series([words for key, words in self.headings.items() if key != "label"])
        return refuse(
            message, f"Copy the columns {wanted}: in that order, or under those headings."
        )


@dataclass
class PastedRow:
    """A row after the paste: the earlier row that is `kept` in it, under the pasted `cells`."""

    kept: int | None
    cells: dict[str, str]


def paste(asked: Pasted) -> tuple[list[PastedRow], str]:
    """The table after the paste, and a note on how it was read."""
    copied = read_copied(asked.text)
    lines, notes = copied.lines, copied.notes
    has_header = len(lines[0]) > 1 and len(lines) > 1 and not any(map(is_number, lines[0]))
    if has_header:
        columns = _by_heading(lines.pop(0), asked, notes)
    else:
        starts_with_name = len(lines[0]) > 1 and lines[0][0] and not is_number(lines[0][0])
        first = "name" if starts_with_name else asked.cell
        columns = _by_position(len(lines[0]), first, copied.paired, asked)
    if "ci" in columns:
        raise refuse("intervals cannot be pasted", "Paste the other columns, and type these in.")
    cells = {key: [line[at] for line in lines] for key, at in columns.items()}
    if not has_header and len(cells) > 1 and any(map(is_number, cells.get("label", ()))):
        raise asked.refusal("there are more columns of numbers than fit from this cell on")
    cells |= _numbers({key: cells[key] for key in cells if key not in _WORDS}, notes)
    pasted = [dict(zip(cells, line, strict=True)) for line in zip(*cells.values(), strict=True)]
    if len(pasted) > 1 and TOTAL.fullmatch(name_key(pasted[-1].get("name", ""))):
        notes.append(f"The row '{pasted.pop()['name']}' is left out.")
    rows = _placed(pasted, asked.names, 0 if has_header and len(pasted) > 1 else asked.row, notes)
    return rows, " ".join([f"Pasted as {series([asked.headings[k] for k in columns])}.", *notes])


def _by_heading(header: list[str], asked: Pasted, notes: list[str]) -> dict[str, int]:
    own = {letters(words): key for key, words in asked.columns.items()} | {"group": "name"}
    own |= {key: key for key in asked.columns}
    columns: dict[str, int] = {}
    unknown = []
    for at, heading in enumerate(header):
        key = own.get(heading_role(heading) or letters(heading))
        if key in columns:
            raise asked.refusal(f"two columns could be the {asked.headings[key]}")
        if key:
            columns[key] = at
        elif at and heading:
            unknown.append(f"'{heading}'")
    if "name" not in columns and 0 not in columns.values():
        columns = {"name": 0} | columns
    if lacking := [asked.columns[key] for key in asked.columns if key not in (*columns, *_WORDS)]:
        if lacking != [asked.columns.get("n")]:
            message = f"no column is headed {series(lacking, 'or')}"
            if unknown:
                raise refuse(message, "Choose what your table gives under “For each I have”.")
            raise asked.refusal(message)
        notes.append("There was no n, so check each group's.")
    if unknown:
        notes.append(f"Not used: {series(unknown)}.")
    return columns


def _by_position(width: int, first: str, paired: list[int], asked: Pasted) -> dict[str, int]:
    keys = list(asked.headings)
    keys = keys[keys.index(first) :] if first in keys else []
    # Two numbers in one cell are a mean and its spread, wherever they are pasted.
    if paired and "mean" in keys and keys.index("mean") > paired[0]:
        keys = [key for key in keys if key != "n"]
    if paired and keys[paired[0] :][:1] != ["mean"]:
        raise asked.refusal("cells like M (SD) do not fit here")
    if width > len(keys):
        raise asked.refusal(f"{width} columns do not fit here")
    return {key: at for at, key in enumerate(keys[:width])}


def _numbers(columns: dict[str, list[str]], notes: list[str]) -> dict[str, list[str]]:
    """Cells that are no number stay as they are, to be marked in the table."""
    marks = decimal_marks(cell for cells in columns.values() for cell in cells)
    usual = None if len(marks) > 1 else next(iter(marks), ".")
    numbers = {}
    for name, cells in columns.items():
        pairs = list(zip(cells, plain_numbers(cells, usual), strict=True))
        for cell, plain in pairs:
            if plain is None and is_ambiguous(cell):
                hint = "Type this number in, with a point for decimals and no thousands separator."
                raise refuse(f"'{cell}' could be {readings(cell)}", hint)
        numbers[name] = [plain or cell for cell, plain in pairs]
    if "," in marks:
        notes.append("Decimal commas were changed to points.")
    return numbers


def _placed(
    pasted: list[dict[str, str]], names: list[str], start: int, notes: list[str]
) -> list[PastedRow]:
    """A whole group goes to the row of its name. Only a new set of groups replaces the table."""
    table = [PastedRow(at, {}) for at in range(len(names))]
    whole = "name" in pasted[0] and len(pasted[0]) > 1
    known = {name_key(name): at for at, name in enumerate(names) if name.strip()}
    if whole and any(name_key(cells["name"]) in known for cells in pasted):
        free = [at for at, name in enumerate(names) if not name.strip()]
        for cells in pasted:
            at = known.pop(name_key(cells["name"]), None)
            if at is None and not free:
                table.append(PastedRow(None, cells))
            else:
                table[free.pop(0) if at is None else at].cells = cells
        return table
    if whole and start == 0 and len(pasted) > 1:
        if known:
            notes.append(f"They replace {series([names[at] for at in known.values()])}.")
        return [PastedRow(None, cells) for cells in pasted]
    table += [PastedRow(None, {}) for _ in range(start + len(pasted) - len(table))]
    for at, cells in enumerate(pasted, start):
        # A label belongs to its group, not to its place in the table.
        table[at] = PastedRow(None if whole else table[at].kept, cells)
    return table
