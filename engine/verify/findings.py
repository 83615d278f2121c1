"""What `verify` reports: a stored value beside its recomputed one."""

import json
from dataclasses import dataclass, field, replace

from pydantic import BaseModel

Value = float | str


@dataclass(frozen=True, slots=True)
class Finding:
    quantity: str
    stored: Value
    recomputed: Value
    # How far the stored value may lie from the recomputed one, on its side; None if not at all.
    tolerance: float | None = None
    # A cross-check between parts of the file, worth showing only when it fails.
    minor: bool = False
    # The fields of the result that it checks, each as its part's id and its name.
    covers: tuple[tuple[int, str], ...] = ()

    @property
    def agrees(self) -> bool:
        if isinstance(self.stored, str) or isinstance(self.recomputed, str):
            return self.stored == self.recomputed
        gap = abs(self.stored - self.recomputed)
        return self.stored == self.recomputed or gap <= (self.tolerance or 0)

    def of(self, part: BaseModel, *fields: str) -> "Finding":
        """The same, as a check of these fields. Any field without one is listed as not checked."""
        return replace(self, covers=self.covers + tuple((id(part), name) for name in fields))

    def cannot_tell_from(self, threshold: float) -> bool:
        """Whether a value on the other side of `threshold` would have agreed as well."""
        return abs(float(self.recomputed) - threshold) <= (self.tolerance or 0)


@dataclass(frozen=True, slots=True)
class Chapter:
    title: str
    findings: list[Finding]
    # Predicted studies simulated; 0 where there was nothing to simulate.
    draws: int = 0
    is_site: bool = False
    # Questions that the simulation is too coarse to settle.
    unsettled: list[str] = field(default_factory=list)

    @property
    def disagreements(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.agrees]


def arithmetic(quantity: str, stored: float, recomputed: float, unit: float = 0.0) -> Finding:
    """A cross-check that involves no simulation. `unit` is the scale of a value that may be 0."""
    tolerance = 1e-12 * abs(recomputed) + 1e-7 * float(unit or abs(recomputed))
    return Finding(quantity, float(stored), float(recomputed), float(tolerance), minor=True)


def number(
    quantity: str, part: BaseModel, name: str, recomputed: float | None, unit: float = 0.0
) -> Finding:
    """The part's field of this name against a number, or against None where it has no place."""
    if recomputed is None or getattr(part, name) is None:
        return equal(quantity, part, name, recomputed)
    return arithmetic(quantity, getattr(part, name), recomputed, unit).of(part, name)


def equal(
    quantity: str, part: BaseModel, name: str, recomputed: object, minor: bool = True
) -> Finding:
    """The part's field of this name against the one value that it may have."""
    values = getattr(part, name), recomputed
    stored, expected = (x if isinstance(x, str) else json.dumps(x) for x in values)
    return Finding(quantity, stored, expected, minor=minor).of(part, name)


def holds(quantity: str, is_true: bool) -> Finding:
    """A cross-check of something that every result implies."""
    return Finding(quantity, "yes", "yes" if is_true else "no", minor=True)
