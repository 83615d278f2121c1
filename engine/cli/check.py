"""`replicate check`: everything that needs no simulation."""

from dataclasses import astuple
from pathlib import Path

from .. import formatting as fmt
from ..analysis.prepare import Question, prepare
from ..errors import InputError
from ..registration.deviations import deviations, planned_without_search
from ..registration.lock import read_lock
from ..spec.document import Document
from .console import complain, say

_DEPARTS = 3


def check_paths(paths: list[Path]) -> int:
    statuses = set()
    for path in paths:
        try:
            statuses.add(_check(str(path), Document.read(path)))
        except InputError as error:
            complain(error.problems)
            statuses.add(1)
    return 1 if 1 in statuses else max(statuses)


def _check(name: str, document: Document) -> int:
    replication = prepare(document)
    lock = read_lock(document.path)
    say(f"{name}: valid")
    for question in replication.questions:
        _print_matrices(question)
    for study in filter(None, (replication.original, replication.new)):
        for note in study.notes:
            say(f"  Note: {note.text}")
        for site, why in study.left_out.items():
            say(f"  The site {site} is left out: {why}")
    if lock is None:
        return 0
    found = deviations(lock.plan, replication, planned_without_search(lock.plan, replication))
    if not found:
        say(f"  As registered: {lock.plan.fingerprint}")
        return 0
    say(f"{name}: departs from its lock", error=True, colour="red")
    for deviation in found:
        say("  {}: registered {}; now {}".format(*astuple(deviation)), error=True)
    return _DEPARTS


def _print_matrices(question: Question) -> None:
    hypothesis, rows = question.hypothesis, question.hypothesis.rows
    say(f"  Hypothesis {question.spec.name}, against h_a: {question.alternative.kind}")
    table = [["", "", *hypothesis.groups, ""]]
    for i, constraint in enumerate(hypothesis.constraints):
        matrix, sign = ("S", "=") if rows.equality[i] else ("R", ">=")
        constant = f"{sign} {fmt.plain(rows.b[i])}{' SD' if rows.standardised[i] else ''}"
        table.append([constraint.text, matrix, *(f"{x:g}" for x in rows.A[i]), constant])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for text, *numbers, constant in table:
        cells = (cell.rjust(width) for cell, width in zip(numbers, widths[1:], strict=False))
        say(f"    {text.ljust(widths[0])}   {'  '.join(cells)}   {constant}".rstrip())
