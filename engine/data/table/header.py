"""Finding the header among a table's first rows, and the wanted columns in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, zip_longest
from typing import Any, NamedTuple, TypeVar

from ...errors import InputError, Problem, Problems, refuse
from ...text import name_key, suggest, visible
from ..formats.encodings import require_names
from .headings import heading_role
from .numbers import NO_VALUE, is_number
from .table import Request, Wanted

Grid = Sequence[Sequence[str]]

Cell = TypeVar("Cell")

HEAD_ROWS = 200

# Names that Qualtrics gives its own columns, over the wording that it puts in the next row.
_QUALTRICS = {
    ("startdate", "start date"),
    ("responseid", "response id"),
    ("status", "response type"),
    ("distributionchannel", "distribution channel"),
    ("duration (in seconds)", "duration (in seconds)"),
    ("v1", "responseid"),
}
# E-Prime puts each column's type and kind above the names.
_E_PRIME = {"STRING", "INTEGER", "FLOAT", "EXPNAME", "VARIABLE"}


class Header(NamedTuple):
    """The columns' `names`, the index of the `row` that has them, and that of the first data."""

    names: list[str]
    row: int
    first: int


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip()


def count_held(row: Sequence[str], wanted: Sequence[Wanted]) -> int:
    keys = {name_key(cell) for cell in row}
    return sum(not keys.isdisjoint(_keys(column)) for column in wanted)


def _keys(wanted: Wanted) -> set[str]:
    """What shows that a header has this column: its name, or the start of its range."""
    starts = [start for start, _ in _ends(wanted)]
    return set(map(name_key, [wanted.name, *starts]))


def _ends(wanted: Wanted) -> list[tuple[str, str]]:
    """Every way to read a name as a range. R puts two dots inside names too."""
    name = wanted.name
    places = [at for at in range(1, len(name) - 2) if wanted.several and name.startswith("..", at)]
    return [(name[:at].strip(), name[at + 2 :].strip()) for at in places]


def read_header(rows: Grid, wanted: Sequence[Wanted]) -> Header:
    """The header among a table's first rows, none of which is blank."""
    index = find_header(rows, wanted)
    names, held = list(rows[index]), count_held(rows[index], wanted)
    if not wanted or held < len(wanted):
        is_joined = any(":" in column.name for column in wanted)
        for lower in range(1, len(rows)) if is_joined else range(index or 1, len(rows))[:2]:
            joined = _joined(rows[lower - 1], rows[lower], wanted)
            gain = count_held(joined, wanted) - held
            is_near = lower - index in (0, 1)
            if gain > 0 or (gain == 0 and is_near and _has_two_rows(rows[lower - 1 : lower + 2])):
                return Header(joined, lower, lower + 1)
    # Where files were joined, an earlier one may lack some of the columns.
    for at, (row, below) in enumerate(pairwise(rows[: index + 1])):
        if _is_header(row, names) and len(row) == len(below) and any(map(is_number, below)):
            return Header(names, index, at)
    return Header(names, index, _first_data_row(rows, index))


def _joined(upper: Sequence[str], lower: Sequence[str], wanted: Sequence[Wanted]) -> list[str]:
    """Two header rows as one, such as "smile: rating 1". A name above spans the gap after it."""
    keys = {key for column in wanted for key in _keys(column)}
    names, over = [], ""
    for top, name in zip_longest(upper, lower, fillvalue=""):
        over = top.strip() or over
        if not name.strip() or not over or name_key(name) in keys:
            names.append(name.strip() or top)
        else:
            names.append(f"{over}: {name.strip()}")
    return names


def _has_two_rows(rows: Grid) -> bool:
    """Whether the first of three rows groups the names in the second, which need it."""
    if len(rows) < 3 or any(map(is_number, rows[1])):
        return False
    upper, lower, data = ([name_key(cell) for cell in row] for row in rows)
    over = [top for top, name in zip(upper, lower, strict=False) if name not in NO_VALUE]
    names = [name for name in lower if name not in NO_VALUE]
    groups = "" in over or len(set(over)) < len(over)
    only_above = any(top and not name for top, name in zip(upper, lower, strict=False))
    needed = only_above or len(set(names)) < len(names)
    numbered = any(name in names and is_number(x) for name, x in zip(lower, data, strict=False))
    return len(set(upper) - {""}) > 1 and groups and needed and numbered


def _is_header(row: Sequence[object], names: Sequence[str]) -> bool:
    """Whether most of the row's cells are among those names, in any order, and none is a number."""
    cells, known = ([x for cell in one if (x := str(cell).strip())] for one in (row, names))
    shared = len(set(cells) & set(known))
    if shared < min(2, len(known)) or 2 * shared <= min(len(cells), len(known)):
        return False
    repeats = len(cells) - len(set(cells)) > len(known) - len(set(known))
    return not repeats and not any(map(is_number, set(cells) - set(known)))


def under_one_header(
    rows: Iterable[tuple[int, list[Cell]]], head: Grid, header: Header, later: list[int]
) -> Iterator[tuple[int, list[Cell]]]:
    """The numbered rows of files that were joined with their headers, in the columns of `header`.

    The later headers are left out, and their numbers added to `later`. A row that does not fit
    its own comes with no cells.
    """
    names = list(head[header.row])
    known = [name for name in names if name.strip()]
    # Qualtrics' further header rows come again too.
    further = [list(row) for row in head[header.row + 1 : header.first]]
    middle = known[len(known) // 2] if known else ""
    places: list[int] | None = None
    blank: Any = ""
    width = previous = len(names)
    for number, cells in rows:
        # Only a quick look, since this runs for every row.
        suspect = len(cells) != previous or middle in cells or cells[0] in known
        previous = len(cells)
        if suspect and _is_header(cells, names):
            own, width = [name_key(str(cell)) for cell in cells], len(cells)
            keys = list(map(name_key, names))
            later.append(number)
            places = None if own == keys else [own.index(x) if x in own else -1 for x in keys]
            continue
        if places is not None:
            fits = len(cells) == width
            cells = [cells[at] if at >= 0 else blank for at in places] if fits else []
        if not (further and cells in further):
            yield number, cells


def find_header(rows: Grid, wanted: Sequence[Wanted]) -> int:
    """The row with most of the wanted columns or, if none has any, the first with most names."""
    keys = {key for column in wanted for key in _keys(column)}
    key_of = {cell: name_key(cell) for cell in set(chain.from_iterable(rows))}
    spellings = {cell for cell, key in key_of.items() if key in keys}
    held = [len({key_of[cell] for cell in spellings.intersection(row)}) for row in rows]
    if not (most := max(held)):
        # A note under the table can have more words than the header, but no numbers follow it.
        end = max((at for at, row in enumerate(rows) if any(map(is_number, row))), default=0)
        return max(range(end or len(rows)), key=lambda index: _count_names(rows[index]))
    header, *later = (index for index, count in enumerate(held) if count == most)
    # A title may name the columns too. It differs from a header in having nothing under them.
    for index in later:
        places = [at for at, cell in enumerate(rows[header]) if cell in spellings]
        under = [cell for row in rows[header + 1 : index] for at in places for cell in row[at:][:1]]
        if not is_blank(under) or _is_qualtrics(rows[header], rows[index]):
            break
        header = index
    return header


def _count_names(row: Sequence[str]) -> int:
    names = sum(bool(x.strip()) and not is_number(x) and x not in _E_PRIME for x in row)
    # R and pandas leave the column of row names without a heading.
    return names + (names > 0 and not row[0].strip())


def _first_data_row(rows: Grid, header: int) -> int:
    """The first row under the header that is neither blank nor one of Qualtrics' extra headers."""
    below = [i for i in range(header + 1, len(rows)) if not is_blank(rows[i])] + [len(rows)]
    for count, index in enumerate(below[:-1][:2], 1):
        if any(cell.lstrip().startswith(('{"ImportId"', "{'ImportId'")) for cell in rows[index]):
            return below[count]
    return below[len(below) > 1 and _is_qualtrics(rows[header], rows[below[0]])]


def _is_qualtrics(names: Sequence[str], wording: Sequence[str]) -> bool:
    return not _QUALTRICS.isdisjoint(
        zip(map(name_key, names), map(name_key, wording), strict=False)
    )


def find_columns(
    header: Sequence[str], request: Request, line: int | None
) -> tuple[dict[str, int], dict[str, list[str]]]:
    """The position of each wanted column (of all if none is), and the names in each range.

    For a name such as response.Q0 that the header lacks, it is that of `response`, to unpack.
    """
    names = [visible(cell).strip() for cell in header]
    if not request.wanted:
        return {name: position for position, name in enumerate(names) if name}, {}
    places: dict[str, list[int]] = defaultdict(list)
    for at, name in enumerate(names):
        places[name_key(name)] += [at] if name else []

    def find(wanted: Wanted) -> int:
        alike = places[name_key(wanted.name)]
        alike = [at for at in alike if names[at] == wanted.name] or alike
        if not alike:
            require_names(names, request)
            raise InputError(_absent(wanted, [name for name in names if name], request.file))
        if len(alike) > 1:
            message = f"columns {alike[0] + 1} and {alike[1] + 1} are both called '{wanted.name}'"
            location = request.at(line, alike[1] + 1)
            raise InputError(Problem(message, "Rename one of them in the file.", location=location))
        return alike[0]

    positions: dict[str, int] = {}
    ranges, problems = {}, Problems()
    for wanted in request.wanted:
        with problems.collect():
            members = [wanted.name]
            outer = [key for key in holders(wanted.name) if places[key]]
            if request.nested and outer and not any(places[key] for key in _keys(wanted)):
                members = [names[places[outer[0]][0]]]
            elif (ends := _ends(wanted)) and not places[name_key(wanted.name)]:
                best = max(ends, key=lambda pair: sum(bool(places[name_key(x)]) for x in pair))
                start, end = (find(wanted._replace(name=name)) for name in best)
                if start > end:
                    message = f"'{best[0]}' comes after '{best[1]}' in {request.file}"
                    raise refuse(message, "Swap the two.", *wanted.path)
                members = ranges[wanted.name] = [name for name in names[start : end + 1] if name]
            positions |= {name: find(wanted._replace(name=name)) for name in members}
    if not request.partial:
        problems.raise_any()
    for at, name in enumerate(names):
        if request.also and request.also(name) and at not in positions.values():
            positions.setdefault(name, at)
    return positions, ranges


def holders(name: str) -> list[str]:
    """The keys of the columns whose cells could hold this one: a and a.b for a.b.c."""
    name = name.partition("..")[0]
    return [name_key(name[:at]) for at, character in enumerate(name) if character == "."]


def _absent(wanted: Wanted, names: Sequence[str], file: str) -> Problem:
    shown = [" ".join(name.split())[:60] for name in names]
    hint = suggest(wanted.name, shown, "columns") if shown else "Put column names in the first row."
    if wanted.path == (wanted.name,) and heading_role(wanted.name) == wanted.name:
        likely = [name for name in shown if heading_role(name) == wanted.name]
        example = likely[0] if likely else "<column>"
        hint = f"Say which column it is, as in '{wanted.name}: {example}'. {hint}"
    if wanted.path[:1] == ("compute",):
        hint += " Text in a formula needs quotes."
    lacks = f"no column '{wanted.name}'"
    return Problem(f"{file} has {lacks}", hint, wanted.path, discreet=f"there is {lacks}")
