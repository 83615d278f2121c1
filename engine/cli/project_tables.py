"""What `run` and `check` say about a `for_each` table."""

from pathlib import Path
from typing import TYPE_CHECKING

from .console import say

if TYPE_CHECKING:
    from ..project.rows.for_each import Expansion


def describe_table(spec: Path, table: "Expansion") -> None:
    skipped = f", {table.skipped:,} skipped by where" if table.skipped else ""
    say(f"{spec}: rows of {table.file}: {len(table.rows):,} kept{skipped}")
    for note in table.notes:
        say(f"  Note: {note}")
