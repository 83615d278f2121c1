"""`replicate check`: everything that needs no simulation."""

from itertools import groupby
from pathlib import Path

from .. import formatting as fmt
from ..analysis.prepare import Question
from ..analysis.whole_study.prepare_whole import WholeStudy, prepare_whole
from ..errors import InputError
from ..project.members import gather
from ..project.problems import by_rows, site_left_out
from ..registration.lock_file import WholeLock, lock_of
from ..registration.locked_plan import lock_path
from ..spec.document import Document
from .console import complain, describe_table, say

_DEPARTS = 3


def check_paths(paths: list[Path]) -> int:
    project, statuses = gather(paths), set()
    for spec, members in groupby(project.members, lambda member: member.spec):
        if spec in project.tables:
            describe_table(spec, project.tables[spec])
            if lock_path(spec).exists():
                say(f"  Note: {lock_path(spec)} is not used, since rows have no lock.")
        problems = []
        for member in members:
            try:
                name = member.id if member.row else str(spec)
                statuses.add(_check(name, spec, member.document()))
            except InputError as error:
                problems += [(member.row, problem) for problem in error.problems]
                statuses.add(1)
        complain(by_rows(problems))
    return 1 if 1 in statuses else max(statuses)


def _check(name: str, spec: Path, document: Document) -> int:
    study = prepare_whole(document)
    if lock := lock_of(study, document.path):
        # Only a lock needs SciPy.
        from ..registration.whole_status import with_locked_tests

        study = with_locked_tests(study, lock)
    studies = {
        key: list(filter(None, (own.original, own.new))) for key, own in study.outcomes.items()
    }
    sites = [site for read in studies.values() for x in read for site in x.file.left_out.items()]
    left_out = [site_left_out(*site, spec) for site in dict.fromkeys(sites)]
    say(f"{name}: valid{', but for its sites' if left_out else ''}")
    for outcome, replication in study.outcomes.items():
        if outcome:
            say(f" Outcome {outcome}")
        for question in replication.questions:
            _print_matrices(question)
        for note in (note for one in studies[outcome] for note in one.notes):
            say(f"  Note: {note.text}")
    for control, own in study.controls.items():
        say(f" Control {control}: {' & '.join(c.text for c in own.claim.constraints)}")
        for note in own.new.notes if own.new else ():
            say(f"  Note: {note.text}")
    status = _compare(name, lock, study) if lock else 0
    if left_out:
        raise InputError(*left_out)
    return status


def _compare(name: str, lock: WholeLock, study: WholeStudy) -> int:
    from ..registration.whole_status import compare_with_lock

    status = compare_with_lock(study, lock)
    if status.as_registered:
        say(f"  {status.in_words}\n  Fingerprint: {status.fingerprint}")
        return 0
    say(f"{name}: {status.in_words}", error=True, colour="red")
    for change in status.deviations:
        say(f"  {change.what}: registered {change.registered}; now {change.now}", error=True)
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
