"""A published result as one effect."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from math import asinh, inf, sinh, sqrt

from ..notes import Note
from .figures import Rounded
from .printed import Printed, Reported
from .sample import Sample

# Past this, r cannot be told from 1.
LARGEST_FISHER_Z = 15


class ReadAs(StrEnum):
    """What a result is read as. The effect is d, dz, r, the estimate, or the ratio's log."""

    TWO_GROUPS = "two_groups"
    ONE_GROUP = "one_group"
    CORRELATION = "correlation"
    ESTIMATE = "estimate"
    RATIO = "ratio"


@dataclass(frozen=True, slots=True)
class Converted:
    shape: ReadAs
    effect: Rounded
    # The same effect as a correlation on Fisher's z, whose variance is 1/(residual_df − 1).
    fisher_z: Rounded
    residual_df: float
    # The paper's own test. Its df is infinite for a z.
    t: float
    df: float
    sample: Sample
    # The term that decided the shape, and the most precise one, which the effect comes from.
    lead: Reported
    source: Reported
    # False where nothing printed has a sign. The effect is then positive.
    signed: bool
    printed: Printed
    # Of an estimate, or of a ratio's log.
    se: float | None = None
    # What was assumed, and which printed numbers do not fit each other.
    notes: tuple[Note, ...] = ()
    misfits: tuple[Note, ...] = ()
    # Whether its shape and effect follow from the claim, and not from the result alone.
    is_reread: bool = False

    @property
    def is_normal(self) -> bool:
        """Whether its test is a z, which says nothing of an SD."""
        return self.df == inf

    @property
    def t_unit(self) -> float:
        """Of an estimate: the standard error that its own test has."""
        return self.effect.value / self.t if self.t else self.se or 1.0

    @property
    def t_range(self) -> Rounded:
        """The t on `residual_df` that the effect comes from, with what its rounding hides."""
        return self.fisher_z.through(sinh).times(sqrt(self.residual_df))

    @property
    def takes_welch_df_as_pooled(self) -> bool:
        return bool(self.df % 1) and not self.sample.n

    @property
    def is_led_by_a_t(self) -> bool:
        """Or by an F or p that stands for one."""
        return self.lead.measure.symbol in ("t", "F", "p")

    @property
    def has_a_finer_source(self) -> bool:
        return self.source != self.lead

    def turned(self) -> Converted:
        """With the other sign."""
        return replace(
            self, effect=self.effect.times(-1), fisher_z=self.fisher_z.times(-1), t=-self.t
        )


def fisher_z_of(t: float, df: float) -> float:
    """artanh r for r = t/√(t² + df), in a form that stays exact when r is near 1."""
    return asinh(t / sqrt(df))
