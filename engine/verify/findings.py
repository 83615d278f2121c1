"""What `verify` reports: a stored value beside its recomputed one."""

from dataclasses import dataclass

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

    @property
    def agrees(self) -> bool:
        if isinstance(self.stored, str) or isinstance(self.recomputed, str):
            return self.stored == self.recomputed
        gap = abs(self.stored - self.recomputed)
        return self.stored == self.recomputed or gap <= (self.tolerance or 0)


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    findings: list[Finding]
    # Predicted studies simulated; 0 where there was nothing to simulate.
    draws: int = 0
    is_site: bool = False

    @property
    def disagreements(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.agrees]


def arithmetic(quantity: str, stored: float, recomputed: float, unit: float = 0.0) -> Finding:
    """A cross-check that involves no simulation. `unit` is the scale of a value that may be 0."""
    tolerance = 1e-12 * abs(recomputed) + 1e-7 * float(unit or abs(recomputed))
    return Finding(quantity, float(stored), float(recomputed), float(tolerance), minor=True)


def holds(quantity: str, is_true: bool) -> Finding:
    """A cross-check of something that every result implies."""
    return Finding(quantity, "yes", "yes" if is_true else "no", minor=True)
