"""One replication, from its spec to its files. This is what the pool's processes run."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ..errors import InputError, Problem
from ..report.render import Renderer
from .cache import Record, output_files
from .inputs import files_of, input_digest, input_name
from .members import Member
from .names import OVERVIEW
from .problems import StoredProblem, beside, is_about_spec, site_left_out, unexpected


@dataclass(frozen=True, slots=True)
class Settings:
    output: Path
    formats: tuple[str, ...]
    templates: Path | None


@dataclass(frozen=True, slots=True)
class Attempt:
    """`record` follows from the inputs, and is cached unless there are `uncached` problems.

    Those might not happen again, or may be shown only in the terminal.
    """

    record: Record
    uncached: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def failed(cls, *problems: Problem) -> "Attempt":
        return cls(Record(), list(problems))


def work(settings: Settings, member: Member) -> Attempt:
    try:
        return _run(settings, member)
    except Exception as error:
        return Attempt.failed(unexpected(error, member.spec))


def _run(settings: Settings, member: Member) -> Attempt:
    # The parent imports this module too, and has no use for SciPy.
    from ..pipeline import compute, publish
    from ..registration.locked_plan import lock_path
    from .extract import summarise

    record, lock, folder = Record(), lock_path(member.spec), member.spec.parent
    if member.row is None:
        record.inputs[lock.name] = input_digest(lock.name, folder)
    data: set[str] = set()

    def locate(file: str) -> Path:
        if file not in data:
            record.inputs[input_name(file)] = input_digest(file, folder)
            data.update([file, *files_of(file, folder)])
        return document.locate(file)

    try:
        document = member.document()
        result = compute(replace(document, finder=locate))
    except InputError as error:
        # Once a data file has been read, any part of a problem may quote it.
        if data or not all(is_about_spec(problem, member.spec) for problem in error.problems):
            return Attempt.failed(
                *(beside(problem, member.spec, data) for problem in error.problems)
            )
        record.problems = list(map(StoredProblem.of, error.problems))
        return Attempt(record)
    stem = settings.output / member.stem
    overview = "../" * member.stem.count("/") + f"{OVERVIEW}.html"
    renderer = _renderer(settings.templates)
    published = publish(result, stem, settings.formats, renderer, member.spec, overview)
    left_out = [site_left_out(*site, member.spec) for site in result.site_problems.items()]
    record.summary = summarise(result)
    record.files = output_files(published.paths, settings.output)
    record.problems = list(map(StoredProblem.of, left_out))
    return Attempt(record, published.problems, published.remarks)


@cache
def _renderer(templates: Path | None) -> Renderer:
    return Renderer(templates)
