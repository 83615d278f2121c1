"""`replicate verify`: a stored result beside its recomputation."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .. import progress
from ..stored import file_error
from ..text import listing
from ..verify.findings import Chapter, Finding, Value
from ..verify.record import Record
from ..verify.unchecked import not_checked
from ..verify.whole_study import read_record, recompute_whole
from .console import say

_REMEDY = "Give the .json file that `replicate run` wrote, or run the spec again."
_HEADINGS = ("", "stored", "recomputed", "tolerance", "agrees")


def verify_file(path: Path) -> int:
    record = read_record(path, _REMEDY)
    progress.report("Recomputing")
    try:
        with np.errstate(all="raise", under="ignore"):
            chapters = list(recompute_whole(record))
    except (ArithmeticError, ValueError) as error:
        message = f"this result is damaged: its numbers describe no possible study ({error})"
        raise file_error(path, message, _REMEDY) from None
    for chapter in chapters:
        _show(chapter)
    if sites := [chapter for chapter in chapters if chapter.is_site]:
        agreeing = sum(not chapter.disagreements for chapter in sites)
        draws = min(chapter.draws for chapter in sites)
        say(f"Single sites: {agreeing} of {len(sites)} tests agree ({draws:,} draws each).\n")
    say("Not checked:")
    for words in (*_unsettled(chapters), *not_checked(record, chapters)):
        say(textwrap.fill(words, 88, initial_indent="  - ", subsequent_indent="    "))
    say()
    checked = sum(len(chapter.findings) for chapter in chapters)
    if not checked:
        design = record.design if isinstance(record, Record) else record.first.design
        message = f"this version cannot recompute a result with the design '{design}'"
        raise file_error(path, message, "Install a later replicheck.")
    if failed := sum(len(chapter.disagreements) for chapter in chapters):
        say(f"{path} disagrees in {failed} of {checked} checks.", colour="red")
        say("Run its spec again. If the new result disagrees too, please report it as a bug.")
        return 3
    say(f"{path} agrees with the recomputation in its {checked} checks.", colour="green")
    say("That says nothing of what is listed as not checked.")
    return 0


def _unsettled(chapters: list[Chapter]) -> Iterator[str]:
    for question in dict.fromkeys(x for chapter in chapters for x in chapter.unsettled):
        titles = listing((s.title for s in chapters if question in s.unsettled), most=3)
        yield f"{question}: the simulation is too coarse to tell ({titles})"


def _show(chapter: Chapter) -> None:
    shown = [f for f in chapter.findings if not (f.agrees and (f.minor or chapter.is_site))]
    if not shown:
        return
    say(chapter.title + (f" ({chapter.draws:,} draws)" if chapter.draws else ""))
    rows = [_HEADINGS, *map(_cells, shown)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        say(f"  {line.rstrip()}", colour="red" if row[-1] == "NO" else None)
    say()


def _cells(finding: Finding) -> tuple[str, str, str, str, str]:
    digits = 5
    # Two values that disagree must not print alike.
    stored, recomputed = finding.stored, finding.recomputed
    while not finding.agrees and digits < 17 and _text(stored, digits) == _text(recomputed, digits):
        digits += 1
    return (
        finding.quantity,
        _text(stored, digits),
        _text(recomputed, digits),
        _text(finding.tolerance, 2) if finding.tolerance else "exact",
        "yes" if finding.agrees else "NO",
    )


def _text(value: Value, digits: int) -> str:
    return value if isinstance(value, str) else f"{value:.{digits}g}"
