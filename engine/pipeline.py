"""One replication from spec to files: the route that every interface takes."""

from collections.abc import Sequence
from pathlib import Path

from . import progress
from .analysis.analyse import analyse
from .analysis.prepare import prepare
from .errors import InputError
from .registration.lock import lock_of, with_locked_test
from .registration.size import locked_size
from .registration.status import add_registration
from .report.files.output import (
    Written,
    files_at,
    not_up_to_date,
    path_of,
    stamps_at,
    write_document,
)
from .report.files.owners import Owner
from .report.files.preregistrations import make_room, plan_of
from .report.render import Renderer
from .result.replication import ReplicationResult
from .spec.document import Document, Locate


def compute(document: Document, locate: Locate | None = None) -> ReplicationResult:
    """The result of a spec, compared with the lock beside it if there is one."""
    replication = prepare(document, locate)
    lock = lock_of(replication, document.path)
    replication = with_locked_test(replication, lock)
    progress.report("Analysing")
    result = analyse(replication, locked_size(lock, replication))
    add_registration(result, replication, lock)
    return result


def output_path(result: ReplicationResult, stem: Path, suffix: str) -> Path:
    return path_of(stem, suffix if result.new else f"prereg.{suffix}")


def publish(
    result: ReplicationResult,
    stem: Path,
    formats: Sequence[str],
    renderer: Renderer,
    spec: Path,
    overview: str | None = None,
) -> Written:
    """Write `stem`.html and so on, or `stem`.prereg.html for a plan.

    `overview` is the path from there to the overview of its project.
    """
    progress.report("Writing the report")
    owner, remarks = Owner.of_spec(spec), []
    if result.new is None:
        remarks = [
            not_up_to_date(path, "the spec no longer has a new study")
            for path in files_at(stem)
            if all(owner.owns(stamp, stem.parent) for stamp in stamps_at(path).values())
        ]
        try:
            stem, said = make_room(result, stem, owner)
        except InputError as error:
            return Written(problems=list(error.problems))
        remarks += said
    content = renderer.report(result, overview).beside(stem, formats).output
    published = write_document(stem, formats, content, owner, plan_of(result))
    published.remarks.extend(remarks)
    return published
