"""The lock file: the registered plan, and every plan that it replaced."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Literal

from ..analysis.prepare import Replication
from ..errors import InputError
from ..formatting import plain
from ..stored import file_error, read_json, to_json, write_atomically
from ..studies.evidence import Evidence
from ..text import name_key
from ..version import GENERATOR, VERSION
from .decisions import Decisions, Stored, decide

RULE = "0.3"
_SUFFIX = ".lock.json"
_RESTORE = "Restore it from version control or from the deposited copy. Never edit a lock by hand."


class LockedPlan(Stored):
    fingerprint: str
    # Whether the spec already held the new study's data.
    data_seen: bool
    # Whether the planned size was given in the spec, and not left to the search.
    size_chosen: bool
    # A lock of version 0.1.0 is silent on the words for the claim and the outcome.
    covers_words: bool = False
    # The version whose rule for the conclusion it registered, from 0.3 on.
    rule: str | None = None
    decisions: Decisions
    # Each hypothesis as it was typed. It serves messages, and is no part of the fingerprint.
    wording: dict[str, str]
    # Likewise the original, if it is a published result.
    printed: str | None = None

    @property
    def covers_conclusion(self) -> bool:
        """Version 0.1.0, which left out the words, also registered no more than the check."""
        return self.covers_words

    @property
    def variances(self) -> str:
        """Version 0.2.0 pooled them, except in a mixed design with several scores per person."""
        decisions = self.decisions
        if self.rule or not self.covers_conclusion:
            return str(decisions.settings.get("variances", "separate"))
        cells = decisions.original_study().design.sharing
        claims = (locked.rows(decisions.groups).A for locked in decisions.hypotheses.values())
        return (
            "separate"
            if cells and not all(map(cells.is_one_difference_score, claims))
            else "pooled"
        )

    @classmethod
    def of(cls, replication: Replication, planned_n: dict[str, int] | None) -> LockedPlan:
        decisions = decide(replication, planned_n)
        return cls(
            fingerprint=decisions.fingerprint,
            data_seen=replication.new is not None,
            size_chosen=replication.chosen_n is not None,
            covers_words=True,
            rule=RULE,
            printed=_printed(replication.original),
            decisions=decisions,
            wording={
                name_key(q.spec.name): " & ".join(c.text for c in q.hypothesis.constraints)
                for q in replication.questions
            },
        )


def _printed(original: Evidence) -> str | None:
    published = original.published
    if published is None:
        return None
    sample, parts = published.converted.sample, [published.text]
    if published.names:
        sizes = zip(published.names, sample.groups, strict=True)
        parts.append(", ".join(f"{size:,} in {name}" for name, size in sizes))
    elif sample.n:
        parts.append(f"{plain(sample.n)} participants")
    if published.says_higher:
        parts.append("against that order" if original.value < 0 else "in that order")
    return "; ".join([*parts, *filter(None, [sample.design])])


class Lock(Stored):
    format: Literal[1]
    generator: str
    version: str
    plan: LockedPlan
    # Oldest first.
    earlier: list[LockedPlan]


def with_locked_test(replication: Replication, lock: Lock | None) -> Replication:
    """A spec that is silent on its variances has the test that its lock registered."""
    is_silent = "variances" not in replication.spec.model_fields_set
    if lock and is_silent and lock.plan.variances == "pooled":
        return replication.with_pooled_variances()
    return replication


def lock_path(spec: Path) -> Path:
    return spec.with_name(spec.stem + _SUFFIX)


def read_lock(spec: Path | None) -> Lock | None:
    """The lock beside the spec, if there is one."""
    if spec is None or not (path := lock_path(spec)).exists():
        return None
    lock = read_json(path, Lock, "lock", _RESTORE)
    if any(plan.fingerprint != plan.decisions.fingerprint for plan in (lock.plan, *lock.earlier)):
        message = "this lock is damaged: its decisions do not match its fingerprint"
        raise file_error(path, message, _RESTORE)
    return lock


def lock_of(replication: Replication, spec: Path | None) -> Lock | None:
    """The spec's lock. One that was left behind when the spec was renamed is an error."""
    lock = read_lock(spec)
    if lock or spec is None:
        return lock
    for earlier in _specs_that_are_gone(spec):
        try:
            left = read_lock(earlier)
        except InputError:
            continue
        if left and left.plan.decisions.original == decide(replication.as_given, None).original:
            raise file_error(
                lock_path(earlier),
                f"this lock has no spec, and holds a plan for the same original as {spec.name}",
                f"If the spec was renamed, rename the lock to {lock_path(spec).name}. "
                "Otherwise move it to another folder.",
            )
    return None


def _specs_that_are_gone(spec: Path) -> list[Path]:
    """A name for each spec of which only the lock is left in this one's folder."""
    try:
        names = [name for name in os.listdir(spec.parent) if name != spec.name]  # noqa: PTH208
    except OSError:
        return []
    stems = {name.removesuffix(_SUFFIX) for name in names if name.endswith(_SUFFIX)}
    if stems:
        stems -= {x.rpartition(".")[0] for x in names if x.lower().endswith((".yaml", ".yml"))}
    return [spec.with_name(f"{stem}.yaml") for stem in sorted(stems)]


def write_lock(spec: Path, plan: LockedPlan, replacing: Lock | None) -> None:
    earlier = [*replacing.earlier, replacing.plan] if replacing else []
    lock = Lock(format=1, generator=GENERATOR, version=VERSION, plan=plan, earlier=earlier)
    write_atomically(lock_path(spec), to_json(lock.model_dump(exclude_defaults=True)))
