"""A project's problems, as the terminal shows them and as its files record them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from ..errors import Location, Problem
from ..text import listing
from .names import printable
from .rows.row_spec import TableRow


def site_left_out(site: str, why: str, spec: Path) -> Problem:
    hint = "Correct its rows, or leave the site out on purpose with where."
    return Problem(f"the site {site} is left out: {why}", hint, location=Location(str(spec)))


def unexpected(error: Exception, spec: Path) -> Problem:
    # The error's text may hold paths of this machine, so it stays out of the message.
    message = f"the analysis failed unexpectedly ({type(error).__name__})"
    hint = f"{error}\nThis is a bug. Please report it, with the spec.".strip()
    return Problem(message, hint, location=Location(str(spec)))


def is_about_spec(problem: Problem, spec: Path) -> bool:
    in_spec = problem.location is None or Path(problem.location.file) == spec
    return in_spec and problem.published == problem.message


def beside(problem: Problem, spec: Path, data: Collection[str]) -> Problem:
    """A place in one of the spec's `data` files, as it is reached from the working folder."""
    place = problem.location or Location(str(spec))
    if place.file in data:
        place = replace(place, file=str(spec.parent / place.file))
    return replace(problem, location=place)


@dataclass(frozen=True, slots=True)
class StoredProblem:
    """A problem in a spec as the cache holds it: without the spec's path or text."""

    message: str
    hint: str
    line: int | None
    column: int | None
    width: int

    @classmethod
    def of(cls, problem: Problem) -> "StoredProblem":
        place = problem.location or Location("")
        return cls(problem.message, problem.advice, place.line, place.column, place.width)

    def restored(self, spec: Path, text: str) -> Problem:
        quoted = "".join(text.split("\n")[self.line - 1 : self.line]) if self.line else ""
        place = Location(str(spec), self.line, self.column, quoted, self.width)
        return Problem(self.message, self.hint, location=place)


def reason(problem: Problem, of_row_in: Path | None) -> str:
    """The problem as one line that may be published. For a row, the spec's line is left out."""
    # Jinja ends its message about a missing template with the folders that it tried.
    text, place = problem.published.partition(" in search path")[0], problem.location
    if place and Path(place.file) != of_row_in:
        file = PureWindowsPath(place.pattern or place.file).name
        text = f"{replace(place, file=file, column=None)}: {text}"
    return printable(text)


def by_rows(problems: Iterable[tuple[TableRow | None, Problem]]) -> list[Problem]:
    """Each problem once, naming the rows that have it."""
    rows: dict[Problem, list[TableRow]] = defaultdict(list)
    for row, problem in problems:
        rows[problem].extend([row] if row else [])
    return [_naming(problem, having) if having else problem for problem, having in rows.items()]


def _naming(problem: Problem, rows: list[TableRow]) -> Problem:
    named = listing((f"{row.number} (line {row.line})" for row in rows), most=5)
    where = f"{'rows' if len(rows) > 1 else 'row'} {named} of {rows[0].table}"
    return replace(problem, message=f"{where}: {problem.message}")
