"""Where a plan's documents go, so that one which was locked is never replaced."""

import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path

from ...result.whole import WholeResult
from ...stored import to_json, writing
from .output import document_stamps, files_at, not_up_to_date, path_of, set_aside, stamps_at
from .owners import Owner
from .stamps import PLAN_LENGTH


def plan_of(result: WholeResult) -> str:
    """What the stamp of the result's documents says of their plan.

    The fingerprint leaves out much that a pre-registration says, such as the design in words.
    """
    if not result.is_plan or not result.registration.fingerprint:
        return ""
    said = result.to_dict()
    for outcome in said["outcomes"].values() if "outcomes" in said else [said]:
        outcome["registration"].pop("lock", None)
    text = hashlib.sha256(to_json(said)).hexdigest()
    return f"{result.registration.fingerprint[:PLAN_LENGTH]} text={text[:PLAN_LENGTH]}"


def make_room(result: WholeResult, stem: Path, owner: Owner) -> tuple[Path, list[str]]:
    """The stem for this plan's documents, and remarks for the terminal."""
    prereg, draft = path_of(stem, "prereg"), path_of(stem, "prereg.draft")
    lock = result.registration.lock
    if lock and not lock.as_registered:
        locked = lock.fingerprint[:PLAN_LENGTH]
        plans = {stamp.plan[:PLAN_LENGTH] for stamp in document_stamps(prereg).values()}
        if locked in plans:
            kept = "The locked pre-registration is kept. To change the plan: replicate lock --amend"
            return draft, [*file_away(result, files_at(prereg), owner, but=[locked]), kept]
    remarks = file_away(result, files_at(prereg), owner)
    for file, stamp in document_stamps(draft).items():
        if stamp.is_untouched and owner.owns(stamp, draft.parent):
            with writing(file):
                file.unlink()
    edited = (path for path in files_at(draft) if path.is_file() or any(path.glob("*")))
    return prereg, remarks + [not_up_to_date(path, "it is an earlier draft") for path in edited]


def file_away(
    result: WholeResult, paths: Iterable[Path], owner: Owner, but: Collection[str] = ()
) -> list[str]:
    """Move each locked document whose text would change to a folder named after its plan."""
    lock = result.registration.lock
    if lock is None:
        return []
    fingerprints = [lock.fingerprint, *(amendment.replaced for amendment in lock.amendments)]
    locked = {fingerprint[:PLAN_LENGTH] for fingerprint in fingerprints}.difference(but)
    now, folders = plan_of(result), set()
    for path in paths:
        for stamp in stamps_at(path).values():
            plan = stamp.plan[:PLAN_LENGTH]
            if plan in locked and stamp.plan != now and owner.owns(stamp, path.parent):
                folders.add(set_aside(path, path.parent / f"locked-{plan}" / path.name).parent)
                break
    return [f"The pre-registration as it was locked is now in {x}." for x in sorted(folders)]
