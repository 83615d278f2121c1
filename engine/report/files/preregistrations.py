"""Where a plan's documents go, so that one which was locked is never replaced."""

from pathlib import Path

from ...result.replication import ReplicationResult
from ...stored import writing
from .output import FORMATS, document_stamps, path_of, set_aside, stamps_at
from .owners import Owner
from .stamps import PLAN_LENGTH


def plan_of(result: ReplicationResult) -> str:
    """What the stamp of the result's documents says of their plan."""
    return "" if result.new else (result.registration.fingerprint or "")[:PLAN_LENGTH]


def make_room(result: ReplicationResult, stem: Path, owner: Owner) -> tuple[Path, list[str]]:
    """The stem for this plan's documents, and remarks for the terminal."""
    prereg, draft = path_of(stem, "prereg"), path_of(stem, "prereg.draft")
    lock, remarks = result.registration.lock, []
    for amendment in lock.amendments if lock else []:
        if amendment.replaced != result.registration.fingerprint:
            remarks += _file_away(prereg, amendment.replaced[:PLAN_LENGTH], owner)
    if lock and not lock.as_registered:
        # A file that does not name its plan may be the locked one.
        plans = {stamp.plan for stamp in document_stamps(prereg).values()}
        if plans & {lock.fingerprint[:PLAN_LENGTH], ""}:
            kept = "The locked pre-registration is kept. To change the plan: replicate lock --amend"
            return draft, [*remarks, kept]
    for file, stamp in document_stamps(draft).items():
        if stamp.is_untouched and owner.owns(stamp, draft.parent):
            with writing(file):
                file.unlink()
    return prereg, remarks


def _file_away(prereg: Path, plan: str, owner: Owner) -> list[str]:
    """Move the documents of a plan that has been amended to a folder named after it."""
    folder, moved = prereg.parent / f"locked-{plan}", False
    for path in (path_of(prereg, suffix) for suffix in FORMATS):
        if any(s.plan == plan and owner.owns(s, path.parent) for s in stamps_at(path).values()):
            set_aside(path, folder / path.name)
            moved = True
    return [f"The pre-registration from before the amendment is now in {folder}."] if moved else []
