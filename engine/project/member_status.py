"""What became of one replication, ready to be listed."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from ..errors import Problem
from ..report.files.output import FORMATS, files_at, stamps_at
from ..report.files.owners import Owner
from .members import Member
from .problems import reason
from .summaries import Listing, ResultSummary, RowPlace
from .worker import Attempt, Settings

_BEST_TO_READ = sorted(FORMATS, key=lambda suffix: suffix in ("json", "figures", "bib"))


@dataclass(frozen=True, slots=True)
class MemberStatus:
    """`reports` are its current files by format, and `stale` those not known to be current."""

    member: Member
    summary: ResultSummary | None
    reports: dict[str, str]
    stale: list[str]
    problems: list[Problem]

    @classmethod
    def of(cls, member: Member, attempt: Attempt, settings: Settings) -> "MemberStatus":
        record = attempt.record
        wanted = [suffix for suffix in _BEST_TO_READ if suffix in settings.formats]
        reports = {suffix: record.files[suffix].name for suffix in wanted if suffix in record.files}
        missing = [x for x in wanted if x not in reports] if record.summary else _BEST_TO_READ
        problems = [problem.restored(member.spec, member.text) for problem in record.problems]
        stale = _earlier_files(member, missing, settings.output)
        current = [settings.output / file.name for file in record.files.values()]
        for path in files_at(current[0].with_suffix("")) if current else ():
            name = path.relative_to(settings.output).as_posix()
            if path not in current and name not in stale:
                stale.append(name)
        return cls(member, record.summary, reports, stale, problems + attempt.uncached)

    def listing(self, position: int) -> Listing:
        member, row = self.member, self.member.row
        reasons = (reason(problem, member.spec if row else None) for problem in self.problems)
        title = self.summary.study.title if self.summary else member.title
        place = None
        if row:
            place = RowPlace(
                table=PureWindowsPath(row.table).name, number=row.number, line=row.line
            )
        return Listing(
            position=position,
            id=member.id,
            title=title,
            has_own_title=title != member.id and not (row and row.shares_title),
            row=place,
            kept=row.kept if row else {},
            by=row.by if row else [],
            reports=self.reports,
            stale=self.stale,
            errors=list(dict.fromkeys(reasons)),
        )


def _earlier_files(member: Member, formats: list[str], output: Path) -> list[str]:
    def is_own(path: Path) -> bool:
        stamps, owner = stamps_at(path).values(), Owner.of_spec(member.spec)
        return any(stamp.is_untouched and owner.owns(stamp, path.parent) for stamp in stamps)

    names = [f"{member.stem}{plan}.{suffix}" for plan in ("", ".prereg") for suffix in formats]
    earlier = [name for name in names if is_own(output / name)]
    # The rows of a table that can no longer be read are unknown, but their folder is not.
    if member.problems and any(map(is_own, (output / member.stem).glob("*.*"))):
        earlier.append(f"{member.stem}/")
    return earlier
