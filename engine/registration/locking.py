"""Locking a plan, for the command and the page alike."""

from dataclasses import dataclass
from pathlib import Path

from ..analysis.planned.sample_size import planned_n
from ..analysis.prepare import Replication
from ..result.lock import Deviation
from .deviations import departures, planned_without_search
from .judges import other_parts
from .lock import Lock, LockedPlan, lock_of, with_locked_test, write_lock
from .size import locked_size


@dataclass(frozen=True, slots=True)
class Locking:
    """What came of it. With `changes` and nothing `written`, the lock holds another plan."""

    written: bool
    # Of the plan that the lock now holds.
    fingerprint: str
    changes: list[Deviation]
    # Sentences on what to know or do next.
    advice: list[str]


def lock_plan(replication: Replication, spec: Path, amend: bool) -> Locking:
    """Write the lock beside `spec`, unless there is one already and `amend` is not set."""
    existing = lock_of(replication, spec)
    replication = with_locked_test(replication, existing).as_given
    plan = LockedPlan.of(replication, _planned_n(replication, existing, amend))
    changes = departures(existing.plan, plan, replication) if existing else []
    if existing and amend and not changes:
        changes = other_parts(existing.plan, replication)
    if existing and not (changes and amend):
        return Locking(False, existing.plan.fingerprint, changes, [])
    write_lock(spec, plan, existing)
    return Locking(True, plan.fingerprint, changes, _advice(plan))


def _advice(plan: LockedPlan) -> list[str]:
    if plan.data_seen:
        return ["The new data are already in. A report will say so of a plan locked now."]
    advice = ["Deposit the pre-registration: only that copy shows when the plan was made."]
    if plan.decisions.planned_n is None:
        no_size = "The plan has no sample size, so none is locked. Give it one, and amend the lock."
        return [no_size, *advice]
    return advice


def _planned_n(
    replication: Replication, existing: Lock | None, amend: bool
) -> dict[str, int] | None:
    if replication.chosen_n or replication.new is not None:
        return planned_without_search(existing.plan if existing else None, replication)
    locked = locked_size(existing, replication)
    # An amendment is the chance to give a size to a plan that was locked without one.
    if locked is None or (amend and locked.sizes is None):
        return planned_n(replication)
    return replication.per_group(locked.sizes) if locked.sizes else None
