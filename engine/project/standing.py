"""What became of one replication, ready to be listed."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from ..errors import Problem
from ..report.files.output import FORMATS, stamps_at
from ..report.files.owners import Owner
from ..stored import Json
from .members import Member
from .problems import reason, restored
from .worker import Done, Settings

_BEST_TO_READ = sorted(FORMATS, key=lambda suffix: suffix in ("json", "figures", "bib"))


@dataclass(frozen=True, slots=True)
class Standing:
    """`reports` are its current files by format, and `stale` the ones it could not replace."""

    member: Member
    extract: Json | None
    reports: dict[str, str]
    stale: list[str]
    problems: list[Problem]

    @classmethod
    def of(cls, member: Member, done: Done, settings: Settings) -> "Standing":
        extract, files = done.entry["extract"], done.entry["files"]
        wanted = [suffix for suffix in _BEST_TO_READ if suffix in settings.formats]
        reports = {suffix: files[suffix]["name"] for suffix in wanted if suffix in files}
        failed = [x for x in wanted if x not in reports] if extract else _BEST_TO_READ
        problems = [restored(entry, member.spec, member.text) for entry in done.entry["problems"]]
        stale = _earlier(member, failed, settings.output)
        return cls(member, extract, reports, stale, problems + done.mishaps)

    def listed(self) -> Json:
        """All that the overview says of it, with no path of this machine."""
        member, row = self.member, self.member.row
        reasons = (reason(problem, member.spec if row else None) for problem in self.problems)
        place = None
        if row:
            place = {
                "table": PureWindowsPath(row.table).name,
                "number": row.number,
                "line": row.line,
            }
        return {
            "id": member.id,
            "title": self.extract["title"] if self.extract else member.title,
            "row": place,
            "kept": row.kept if row else {},
            "by": row.by if row else [],
            "reports": self.reports,
            "stale": self.stale,
            "errors": list(dict.fromkeys(reasons)),
            "extract": self.extract,
        }


def _earlier(member: Member, formats: list[str], output: Path) -> list[str]:
    def is_own(path: Path) -> bool:
        stamps, owner = stamps_at(path).values(), Owner.of_spec(member.spec)
        return any(stamp.is_untouched and owner.owns(stamp, path.parent) for stamp in stamps)

    names = [f"{member.stem}{plan}.{suffix}" for plan in ("", ".prereg") for suffix in formats]
    found = [name for name in names if is_own(output / name)]
    # The rows of a table that can no longer be read are unknown, but their folder is not.
    if member.problems and any(map(is_own, (output / member.stem).glob("*.*"))):
        found.append(f"{member.stem}/")
    return found
