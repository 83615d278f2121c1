"""Reading the table that a spec's `for_each` names."""

from dataclasses import dataclass, replace

from ...data.replications import read_replications
from ...errors import InputError, Problem, Problems
from ...spec.document import Document
from ...spec.sources import ForEach
from ..names import row_ids
from .placeholders import Use, fill, find_uses
from .row_spec import TableRow, without_table


@dataclass(frozen=True, slots=True)
class Expansion:
    """`title` is the spec's own, if that is the same for every row."""

    file: str
    title: str | None
    rows: list[TableRow]
    skipped: int
    notes: list[str]


def expand(document: Document) -> Expansion:
    with document.located():
        problems, pattern = Problems(), without_table(document).tree
        with problems.collect():
            uses = find_uses(pattern)
        with problems.collect("for_each"):
            source = ForEach.read(document.tree["for_each"])
        problems.raise_any()
        columns = list(dict.fromkeys(use.column for use in uses))
        try:
            table = read_replications(source, document.locate, columns)
        except InputError as error:
            raise InputError(*(_placed(problem, uses) for problem in error.problems)) from None
    labels = [
        "-".join(filter(None, (row.cells[c].strip() for c in source.id))) for row in table.rows
    ]
    ids = row_ids(labels, [row.number for row in table.rows])
    title = pattern.get("title")
    title = fill(title, {}) if isinstance(title, str) and not find_uses(title) else None
    rows = [
        TableRow(id, source.file, x.number, x.line, x.cells, x.kept, source.by, bool(title))
        for id, x in zip(ids, table.rows, strict=True)
    ]
    return Expansion(source.file, title, rows, table.skipped, [note.text for note in table.notes])


def _placed(problem: Problem, uses: list[Use]) -> Problem:
    """An unknown column is a mistake where it is used."""
    for use in uses:
        if problem.path == ("column", use.column):
            return replace(problem, path=use.path, span=use.span)
    return replace(problem, path=("for_each", *problem.path))
