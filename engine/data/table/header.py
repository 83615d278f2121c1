"""Finding the header among a table's first rows, and the wanted columns in it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from ...errors import InputError, Problem, Problems, refuse
from ...text import name_key, suggest
from ..formats.encodings import require_names
from .headings import heading_role
from .numbers import is_number
from .table import Request, Wanted

Grid = Sequence[Sequence[str]]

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
    names = sum(bool(cell.strip()) and not is_number(cell) for cell in row)
    # R and pandas leave the column of row names without a heading.
    return names + (names > 0 and not row[0].strip())


def first_data_row(rows: Grid, header: int) -> int:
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
    """The position of each wanted column (of all if none is), and the names in each range."""
    names = [cell.strip() for cell in header]
    if not request.wanted:
        return {name: position for position, name in enumerate(names) if name}, {}
    places: dict[str, list[int]] = defaultdict(list)
    for at, name in enumerate(names):
        places[name_key(name)] += [at] if name else []

    def find(wanted: Wanted) -> int:
        found = places[name_key(wanted.name)]
        found = [at for at in found if names[at] == wanted.name] or found
        if not found:
            require_names(names, request)
            raise InputError(_absent(wanted, [name for name in names if name], request.file))
        if len(found) > 1:
            message = f"columns {found[0] + 1} and {found[1] + 1} are both called '{wanted.name}'"
            location = request.at(line, found[1] + 1)
            raise InputError(Problem(message, "Rename one of them in the file.", location=location))
        return found[0]

    positions: dict[str, int] = {}
    ranges, problems = {}, Problems()
    for wanted in request.wanted:
        with problems.collect():
            members = [wanted.name]
            if (ends := _ends(wanted)) and not places[name_key(wanted.name)]:
                best = max(ends, key=lambda pair: sum(bool(places[name_key(x)]) for x in pair))
                start, end = (find(wanted._replace(name=name)) for name in best)
                if start > end:
                    message = f"'{best[0]}' comes after '{best[1]}' in {request.file}"
                    raise refuse(message, "Swap the two.", *wanted.path)
                members = ranges[wanted.name] = [name for name in names[start : end + 1] if name]
            positions |= {name: find(wanted._replace(name=name)) for name in members}
    problems.raise_any()
    for at, name in enumerate(names):
        if request.also and request.also(name) and at not in positions.values():
            positions.setdefault(name, at)
    return positions, ranges


def _absent(wanted: Wanted, names: Sequence[str], file: str) -> Problem:
    shown = [" ".join(name.split())[:60] for name in names]
    hint = suggest(wanted.name, shown, "columns") if shown else "Put column names in the first row."
    if wanted.path == (wanted.name,) and heading_role(wanted.name) == wanted.name:
        likely = [name for name in shown if heading_role(name) == wanted.name]
        example = likely[0] if likely else "<column>"
        hint = f"Say which column it is, as in '{wanted.name}: {example}'. {hint}"
    message, discreet = (
        f"{file} has no column '{wanted.name}'",
        f"there is no column '{wanted.name}'",
    )
    return Problem(message, hint, wanted.path, discreet=discreet)
