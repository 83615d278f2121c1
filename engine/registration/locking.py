"""Locking a plan, for the command and the page alike."""

from dataclasses import dataclass
from pathlib import Path

from ..analysis.whole_study.analyse_whole import planned_sizes
from ..analysis.whole_study.prepare_whole import WholeStudy
from ..result.lock_status import Deviation
from ..text import name_key
from .deviations import departures
from .lock_file import PlannedSizes, WholeLock, WholePlan, lock_of, write_lock
from .locked_size import locked_sizes
from .registered_rule import other_parts
from .whole_status import sizes_without_search, with_locked_tests, with_the_controls


@dataclass(frozen=True, slots=True)
class Locking:
    """What came of it. With `changes` and nothing `written`, the lock holds another plan."""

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
    plan = WholePlan.of(study, _planned_n(study, existing, amend))
    changes = _changes(existing, plan, study, amend) if existing else []
    if existing and not (changes and amend):
        return Locking(False, existing.plan.fingerprint, changes, [])
    write_lock(spec, _succeeding(existing, plan, study) if existing else plan, existing)
    return Locking(True, plan.fingerprint, changes, _advice(plan))


def _succeeding(lock: WholeLock, plan: WholePlan, study: WholeStudy) -> WholePlan:
    """An amendment reads a published original as the plan that it replaces did."""
    outcomes = dict(plan.outcomes)
    for name, own in plan.outcomes.items():
        if own.printed and (old := lock.of_outcome(name, study)):
            outcomes[name] = own.model_copy(update={"keeps_r": old.is_as_printed})
    return plan.model_copy(update={"outcomes": outcomes})


def _changes(lock: WholeLock, plan: WholePlan, study: WholeStudy, amend: bool) -> list[Deviation]:
    of_outcomes = {}
    for name, replication in study.outcomes.items():
        if old := lock.of_outcome(name, study):
            own = departures(old, plan.outcomes[name_key(name)], replication.as_given)
            of_outcomes[name] = own if own or not amend else other_parts(old, replication.as_given)
    return with_the_controls(lock.plan, plan, of_outcomes, study)


def _advice(plan: WholePlan) -> list[str]:
    if plan.data_seen:
        return ["The new data are already in. A report will say so of a plan locked now."]
    advice = ["Deposit the pre-registration: only that copy shows when the plan was made."]
    if not all(outcome.decisions.planned_n for outcome in plan.outcomes.values()):
        no_size = "The plan has no sample size, so none is locked. Give it one, and amend the lock."
        return [no_size, *advice]
    return advice


def _planned_n(study: WholeStudy, existing: WholeLock | None, amend: bool) -> PlannedSizes:
    if study.first.chosen_n or study.first.new is not None:
        return sizes_without_search(study, existing)
    locked = locked_sizes(existing, study)
    # An amendment is the chance to give a size to a plan that was locked without one.
    if not locked or (amend and not all(size.sizes for size in locked.values())):
        return planned_sizes(study)
    return {
        name: study.outcomes[name].per_group(size.sizes) if size.sizes else None
        for name, size in locked.items()
    }
