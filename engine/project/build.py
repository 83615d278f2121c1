"""Bringing a project's output folder up to date."""

from collections.abc import Callable
from functools import cache, partial

from ..errors import Location, Problem
from ..report.files.output import Written, not_up_to_date, refuse_others, stamps_at
from ..report.render import Renderer
from .cache import Cache, digest, program_digest, template_digests
from .index import write_index
from .inputs import input_digest, typed_as
from .member_status import MemberStatus
from .members import Member, Project
from .names import SUMMARY
from .pool import cores, spread
from .worker import Attempt, Settings, work


class Build:
    """`pending` are the members with work to do. The others' statuses come from the cache."""

    def __init__(self, project: Project, settings: Settings) -> None:
        refuse_others(stamps_at(settings.output / SUMMARY), settings.output, project.owner)
        self._project, self._settings, self._cache = project, settings, Cache(settings.output)
        folders = Renderer(settings.templates).folders
        report_templates, self._overview_templates = template_digests(folders, settings.output)
        self._basis = digest(program_digest(), report_templates)
        # Many rows may share one large data file.
        self._input_digest = cache(input_digest)
        self._statuses: dict[str, MemberStatus] = {}
        self.pending: list[Member] = []
        self.remarks: list[str] = []
        for member in project.members:
            if attempt := self._cached(member):
                status = self._statuses[member.stem] = MemberStatus.of(member, attempt, settings)
                self.remarks += [
                    not_up_to_date(settings.output / name, "it was not written by the last run")
                    for name in status.stale
                ]
            else:
                self.pending.append(member)

    @property
    def statuses(self) -> list[MemberStatus]:
        return [self._statuses[member.stem] for member in self._project.members]

    def run(self, jobs: int | None, tell: Callable[[MemberStatus], None]) -> None:
        def finish(member: Member, attempt: Attempt | None) -> None:
            attempt = attempt or Attempt.failed(_died(member))
            self.remarks += attempt.remarks
            if not attempt.uncached:
                attempt.record.key = self._key(member)
                self._cache.put(member.stem, attempt.record)
            self._statuses[member.stem] = MemberStatus.of(member, attempt, self._settings)
            tell(self._statuses[member.stem])

        if self.pending:
            self._cache.open()
            spread(partial(work, self._settings), self.pending, jobs or cores(), finish)

    def write_index(self) -> Written:
        basis = digest(self._basis, self._overview_templates)
        published = write_index(self._project, self.statuses, self._settings, self._cache, basis)
        self._cache.tidy()
        return published

    def _key(self, member: Member) -> str:
        # A row's place is left out, so that inserting a row does not redo those below it.
        cells = member.row and member.row.cells
        return digest(self._basis, member.id, member.spec.name, member.text, cells)

    def _cached(self, member: Member) -> Attempt | None:
        if member.problems:
            return Attempt.failed(*member.problems)
        record = self._cache.get(member.stem, self._key(member))
        if record is None:
            return None
        for name, seen in record.inputs.items():
            file = typed_as(name, member)
            if file is None or self._input_digest(file, member.spec.parent) != seen:
                return None
        formats = self._settings.formats if record.summary else ()
        return Attempt(record) if self._cache.intact(record, formats) else None


def _died(member: Member) -> Problem:
    hint = "It may have run out of memory. Run again, perhaps with --jobs 1."
    message = "the process that was analysing this was killed"
    return Problem(message, hint, location=Location(str(member.spec)))
