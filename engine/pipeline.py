"""One study from spec to files: the route that every interface takes."""

from collections.abc import Sequence
from pathlib import Path

from . import progress
from .analysis.whole_study.analyse_whole import analyse_whole
from .analysis.whole_study.overlooked import ask_about_overlooked, note_overlooked
from .analysis.whole_study.prepare_whole import prepare_whole
from .errors import InputError
from .registration.lock_file import lock_of
from .registration.locked_size import locked_sizes
from .registration.whole_status import add_registration, with_locked_tests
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
from .result.whole import WholeResult
from .spec.document import Document


def compute(document: Document) -> WholeResult:
    """The result of a spec, compared with the lock beside it if there is one."""
    study = prepare_whole(document)
    lock = lock_of(study, document.path)
    study = with_locked_tests(study, lock)
    progress.report("Analysing")
    result = analyse_whole(study, locked_sizes(lock, study))
    (note_overlooked if lock else ask_about_overlooked)(study, result, document)
    add_registration(result, study, lock)
    return result


def output_path(result: WholeResult, stem: Path, suffix: str) -> Path:
    return path_of(stem, f"prereg.{suffix}" if result.is_plan else suffix)


def publish(
    result: WholeResult,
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
    if result.is_plan:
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
