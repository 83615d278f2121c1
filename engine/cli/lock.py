"""`replicate lock`."""

from pathlib import Path

from ..analysis.plans import Search, common_n
from ..analysis.prepare import Replication, prepare
from ..registration.deviations import departures, planned_without_search
from ..registration.lock import Lock, LockedPlan, lock_path, read_lock, write_lock
from ..spec.document import Document
from ..stored import file_error
from .console import say


def lock_spec(spec: Path, amend: bool) -> None:
    replication = prepare(Document.read(spec))
    existing = read_lock(spec)
    plan = LockedPlan.of(replication, _planned_n(replication, existing))
    found = departures(existing.plan, plan, replication) if existing else []
    if existing and not found:
        say(f"{lock_path(spec)} already holds this plan.")
        say(f"Fingerprint: {existing.plan.fingerprint}")
        return
    if found and not amend:
        listed = "".join(f"  {c.what}: locked {c.registered}; now {c.now}\n" for c in found)
        hint = f"{listed}Undo the changes, or use --amend, which keeps the earlier plan on record."
        raise file_error(lock_path(spec), "this lock holds a different plan, so it is kept", hint)
    write_lock(spec, plan, existing)
    say(f"Wrote {lock_path(spec)}")
    say(f"Fingerprint: {plan.fingerprint}")
    if replication.new is not None:
        say("This spec already holds the new data. A report will say so of a plan locked now.")
    else:
        if plan.decisions.planned_n is None:
            say("No sample size reaches the target power, so none is locked. Set one with plan.n.")
        say("Deposit the pre-registration: only that copy shows when the plan was made.")


def _planned_n(replication: Replication, existing: Lock | None) -> dict[str, int] | None:
    if replication.chosen_n or replication.new is not None:
        return planned_without_search(existing.plan if existing else None, replication)
    sizes = common_n(replication, [Search.of(replication, q) for q in replication.questions])
    return replication.per_group(sizes) if sizes else None
