"""Locking a plan, for the command and the page alike."""

from dataclasses import dataclass
from pathlib import Path

from ..analysis.whole_study.prepare_whole import WholeStudy
from ..result.lock_status import Deviation
from ..text import name_key
from .deviations import departures
from .lock_file import WholeLock, WholePlan, lock_of, locked_plans, write_lock
from .locked_size import sizes_to_lock
from .registered_rule import other_parts
from .whole_status import all_changes, with_locked_tests


@dataclass(frozen=True, slots=True)
class Locking:
    """What `lock_plan` did. With `changes` and nothing `written`, the lock holds another plan."""

    written: bool
    # Of the plan that the lock now holds.
    fingerprint: str
    changes: list[Deviation]
    # Sentences on what to know or do next.
    advice: list[str]


def lock_plan(study: WholeStudy, spec: Path, amend: bool) -> Locking:
    """Write the lock beside `spec`, unless there is one already and `amend` is not set."""
    existing = lock_of(study, spec)
    study = with_locked_tests(study, existing)
    plan = WholePlan.of(study, sizes_to_lock(study, existing, amend))
    changes = _changes(existing, plan, study, amend) if existing else []
    if existing and not (changes and amend):
        return Locking(False, existing.plan.fingerprint, changes, [])
    write_lock(spec, _as_amendment(plan, existing) if existing else plan, existing)
    return Locking(True, plan.fingerprint, changes, _advice(plan))


def _as_amendment(plan: WholePlan, lock: WholeLock) -> WholePlan:
    """An amendment reads a published original as the plan that it replaces did."""
    outcomes = dict(plan.outcomes)
    for name, old in lock.plan.plans_for(outcomes).items():
        if outcomes[name].printed:
            outcomes[name] = outcomes[name].model_copy(update={"keeps_r": old.is_as_printed})
    return plan.model_copy(update={"outcomes": outcomes})


def _changes(lock: WholeLock, plan: WholePlan, study: WholeStudy, amend: bool) -> list[Deviation]:
    of_outcomes = {}
    for name, old in locked_plans(lock, study).items():
        replication = study.outcomes[name].as_given
        own = departures(old, plan.outcomes[name_key(name)], replication)
        of_outcomes[name] = own if own or not amend else other_parts(old, replication)
    return all_changes(lock.plan, plan.outcomes, plan.controls, of_outcomes, study)


def _advice(plan: WholePlan) -> list[str]:
    if plan.data_seen:
        return ["The new data are already in. A report will say so of a plan locked now."]
    advice = ["Deposit the pre-registration: only that copy shows when the plan was made."]
    if not all(outcome.decisions.planned_n for outcome in plan.outcomes.values()):
        no_size = "The plan has no sample size, so none is locked. Give it one, and amend the lock."
        return [no_size, *advice]
    return advice
