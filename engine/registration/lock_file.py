"""The lock file: the registered plan of a whole study, and every plan that it replaced."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from ..analysis.whole_study.controls import Control
from ..analysis.whole_study.prepare_whole import WholeStudy
from ..errors import InputError
from ..hypothesis.matrices import settled
from ..result.whole import UNNAMED
from ..stored import file_error, read_json, to_json, write_atomically
from ..studies.forms.raw_file import RawFile
from ..text import name_key
from ..version import GENERATOR, VERSION
from .decisions import Stored, decide, fingerprint_of
from .locked_plan import LOCK_SUFFIX, LockedPlan, lock_path
from .rules import plain_rules
from .statements import Rules

_RESTORE = "Restore it from version control or from the deposited copy. Never edit a lock by hand."

PlannedSizes = dict[str, dict[str, int] | None]


class LockedControl(Stored):
    outcome: str
    # Each inequality's kind, weights by name and bound, scaled to a largest weight of 1.
    claim: list[tuple[str, dict[str, float], float]]
    expected_d: float | None = None
    data: Rules
    # It serves messages, and is no part of the fingerprint.
    wording: str

    @classmethod
    def of(cls, control: Control) -> LockedControl:
        spec, rows, claim = control.spec, control.claim.rows, []
        for row, constraint in enumerate(control.claim.constraints):
            scaled = np.append(rows.A[row], rows.b[row]) / np.abs(rows.A[row]).max()
            *weights, bound = settled(scaled.tolist())
            named = sorted(zip(map(name_key, rows.groups), weights, strict=True))
            claim.append((constraint.kind, {name: x for name, x in named if x}, bound))
        from_rows = isinstance(spec.new, RawFile) and spec.new.under(control.rules).data
        return cls(
            outcome=" ".join(spec.outcome.split()),
            claim=sorted(claim, key=str),
            expected_d=spec.expect.d if spec.expect else None,
            data=plain_rules(from_rows or control.rules, folded=True),
            wording=" & ".join(constraint.text for constraint in control.claim.constraints),
        )


def locked_controls(study: WholeStudy) -> dict[str, LockedControl]:
    return {name_key(name): LockedControl.of(x) for name, x in study.controls.items()}


class WholePlan(Stored):
    """Names are in lower case. A lone unnamed outcome is stored as its `single` plan."""

    fingerprint: str
    outcomes: dict[str, LockedPlan]
    controls: dict[str, LockedControl] = {}

    @classmethod
    def of(cls, study: WholeStudy, planned_n: PlannedSizes) -> WholePlan:
        outcomes = {
            name_key(name): LockedPlan.of(replication.as_given, planned_n[name])
            for name, replication in study.outcomes.items()
        }
        plan = cls(fingerprint="", outcomes=outcomes, controls=locked_controls(study))
        return plan.model_copy(update={"fingerprint": plan.implied_fingerprint})

    @property
    def single(self) -> LockedPlan | None:
        return None if self.controls else self.outcomes.get(UNNAMED)

    @property
    def data_seen(self) -> bool:
        return any(plan.data_seen for plan in self.outcomes.values())

    @property
    def implied_fingerprint(self) -> str:
        if self.single:
            return self.single.decisions.fingerprint
        outcomes = {name: plan.decisions.fingerprint for name, plan in self.outcomes.items()}
        controls = {
            name: control.model_dump(exclude={"wording"}, exclude_defaults=True)
            for name, control in self.controls.items()
        }
        return fingerprint_of({"outcomes": outcomes, "controls": controls})

    def plans_for(self, names: Collection[str]) -> dict[str, LockedPlan]:
        """Those of these outcomes that it has. The only one needs no name to be recognised."""
        if len(self.outcomes) == len(names) == 1:
            return dict(zip(names, self.outcomes.values(), strict=True))
        return {x: self.outcomes[name_key(x)] for x in names if name_key(x) in self.outcomes}


@dataclass(frozen=True, eq=False)
class WholeLock:
    plan: WholePlan
    # Oldest first.
    earlier: list[WholePlan]


def locked_plans(lock: WholeLock | None, study: WholeStudy) -> dict[str, LockedPlan]:
    """The registered plan of each of the study's outcomes that has one."""
    return lock.plan.plans_for(study.outcomes) if lock else {}


class _LockFile(Stored):
    format: Literal[1]
    generator: str
    version: str
    plan: LockedPlan | WholePlan
    earlier: list[LockedPlan | WholePlan]


def read_lock(spec: Path | None) -> WholeLock | None:
    """The lock beside the spec, if there is one."""
    if spec is None or not (path := lock_path(spec)).exists():
        return None
    stored = read_json(path, _LockFile, "lock", _RESTORE)
    plans = [
        WholePlan(fingerprint=plan.fingerprint, outcomes={UNNAMED: plan})
        if isinstance(plan, LockedPlan)
        else plan
        for plan in (stored.plan, *stored.earlier)
    ]
    if any(not plan.outcomes or plan.fingerprint != plan.implied_fingerprint for plan in plans):
        message = "this lock is damaged: its decisions do not match its fingerprint"
        raise file_error(path, message, _RESTORE)
    return WholeLock(plans[0], plans[1:])


def lock_of(study: WholeStudy, spec: Path | None) -> WholeLock | None:
    """The spec's lock. One that was left behind when the spec was renamed is an error."""
    lock = read_lock(spec)
    if lock or spec is None:
        return lock
    for earlier in _specs_that_are_gone(spec):
        plans = []
        with suppress(InputError):
            if left := read_lock(earlier):
                plans = list(left.plan.outcomes.values())
        if decide(study.first.as_given, None).original in (x.decisions.original for x in plans):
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
    stems = {name.removesuffix(LOCK_SUFFIX) for name in names if name.endswith(LOCK_SUFFIX)}
    if stems:
        stems -= {x.rpartition(".")[0] for x in names if x.lower().endswith((".yaml", ".yml"))}
    return [spec.with_name(f"{stem}.yaml") for stem in sorted(stems)]


def write_lock(spec: Path, plan: WholePlan, replacing: WholeLock | None) -> None:
    earlier = [*replacing.earlier, replacing.plan] if replacing else []
    stored = _LockFile(
        format=1,
        generator=GENERATOR,
        version=VERSION,
        plan=plan.single or plan,
        earlier=[old.single or old for old in earlier],
    )
    write_atomically(lock_path(spec), to_json(stored.model_dump(exclude_defaults=True)))
