"""One row of a `for_each` table as a spec of its own, with its problems in the table's terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...errors import InputError, Problem
from ...formatting import series
from ...spec.document import Document
from .placeholders import Use, fill, find_uses

_BLANK_HINT = "Fill in the cell, or leave the row out with where."


@dataclass(frozen=True, slots=True)
class TableRow:
    """`table` is the file as typed; `number` counts its rows, and `line` its lines.

    `cells` are those that the spec uses. `kept` go into the overview, which sums up `by` some.
    """

    id: str
    table: str
    number: int
    line: int
    cells: dict[str, str]
    kept: dict[str, str]
    by: list[str]
    # Whether the spec gives every row the same title.
    shares_title: bool

    def title(self, pattern: str) -> str | None:
        """The spec's title for this row. One that all rows share gets the row's id."""
        title: str | None = fill(pattern, self.cells)
        return f"{title}: {self.id}" if self.shares_title else title


def without_table(spec: Document) -> Document:
    """The part of a spec that each row fills in."""
    return replace(spec, tree={key: spec.tree[key] for key in spec.tree if key != "for_each"})


@dataclass(frozen=True)
class RowDocument(Document):
    """The spec with one row's cells filled in. It has no `path`, and so no lock."""

    spec: Document = field(kw_only=True)
    row: TableRow = field(kw_only=True)
    id: str = field(kw_only=True)

    @classmethod
    def of(cls, spec: Document, row: TableRow, id: str) -> "RowDocument":
        spec = without_table(spec)
        tree = fill(spec.tree, row.cells)
        if row.shares_title:
            tree["title"] = row.title(spec.tree["title"])
        document = cls(tree, None, spec.source, spec.locate, spec=spec, row=row, id=id)
        with spec.located():
            # Without its cell, "a > $margin + 1" would still parse, as another claim.
            if gaps := [use for use in document._uses if document._leaves_a_gap(use)]:
                raise InputError(*map(_blank, gaps))
        return document

    @property
    def name(self) -> str:
        return self.id

    @contextmanager
    def located(self) -> Iterator[None]:
        try:
            with super().located():
                yield
        except InputError as error:
            raise InputError(*dict.fromkeys(map(self._explain, error.problems))) from None

    @cached_property
    def _uses(self) -> list[Use]:
        return find_uses(self.spec.tree)

    def _is_blank(self, use: Use) -> bool:
        return not self.row.cells[use.column].strip()

    def _leaves_a_gap(self, use: Use) -> bool:
        """Whether leaving the cell out would give another analysis, and not merely a default."""
        path = use.path[2:] if use.path[0] in ("outcomes", "controls") else use.path
        in_formula = path[:1] in (("h_rf",), ("h_a",)) and path[-1] != "claim"
        in_formula |= use.path[0] == "controls" and path[:1] == ("claim",)
        in_part = not use.whole or isinstance(use.path[-1], int)
        decisive = "where" in use.path or use.path[-1] == "higher"
        return self._is_blank(use) and (decisive or (in_formula and in_part))

    def _explain(self, problem: Problem) -> Problem:
        uses = [use for use in self._uses if problem.path[: len(use.path)] == use.path]
        if blank := next(filter(self._is_blank, uses), None):
            return replace(_blank(blank), location=problem.location)
        if not uses:
            return problem
        columns = series([f"'{column}'" for column in dict.fromkeys(use.column for use in uses)])
        # Stages nest, so a problem may pass through here twice.
        prefix = f"in {columns}, "
        return replace(problem, message=prefix + problem.message.removeprefix(prefix))


def _blank(use: Use) -> Problem:
    needs = ".".join(step for step in use.path if isinstance(step, str))
    message = f"the column '{use.column}' has no value, and {needs} needs one"
    return Problem(message, _BLANK_HINT, use.path)
