"""What the commands print. Colour is added here only, and only on a terminal."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from ..errors import Problem
from ..report.files.output import Written
from ..stored import Json, to_json
from ..verdicts import Conclusion
from .status import STATUS

if TYPE_CHECKING:
    from ..project.rows.for_each import Expansion

_MOST_PROBLEMS = 50
COLOURS: dict[Conclusion | None, str | None] = {
    "replicated": "green",
    "replicated_smaller": "cyan",
    "partly_replicated": "yellow",
    "not_replicated": "red",
    "undecided": None,
}


def say(text: str = "", error: bool = False, colour: str | None = None) -> None:
    # Users' text must not be able to steer the terminal.
    safe = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)
    with STATUS.aside():
        typer.secho(safe, err=error, fg=colour)


def complain(problems: Iterable[Problem]) -> None:
    problems = list(problems)
    for problem in problems[:_MOST_PROBLEMS]:
        head, _, rest = str(problem).partition("\n")
        say(head, error=True, colour="red")
        say(f"{rest}\n" if rest else "", error=True)
    if len(problems) > _MOST_PROBLEMS:
        say(f"There are {len(problems) - _MOST_PROBLEMS} more problems.", error=True)


def say_written(written: Written, prefix: str = "Wrote") -> None:
    for path in written.paths:
        say(f"{prefix} {path}")
    for remark in dict.fromkeys(written.remarks):
        say(remark)


def print_json(content: Json) -> None:
    print(to_json(content).decode(), end="")


def describe_table(spec: Path, table: "Expansion") -> None:
    skipped = f", {table.skipped:,} skipped by where" if table.skipped else ""
    say(f"{spec}: rows of {table.file}: {len(table.rows):,} kept{skipped}")
    for note in table.notes:
        say(f"  Note: {note}")
