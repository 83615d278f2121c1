"""One study's effect: a normal-theory estimate, or the difference between two groups.

Check `flaw` first: the other properties presume that it is None.
"""

import math
from dataclasses import dataclass

from scipy.special import ndtr, ndtri

ALPHA = 0.05
Z_CRITICAL = float(ndtri(1 - ALPHA / 2))

# Past these sizes rounding error would start to show in the results.
LARGEST_D = 1e6
LARGEST_N = 1e11
LARGEST_Z = 1e12
LARGEST_VARIANCE = 1e300

NOT_FINITE = "has a missing or infinite summary statistic"
NO_SPREAD = "has no variation within its groups"
TOO_MANY = "has too many observations to compute with"
TOO_LARGE = "has an effect too large, relative to its spread, to compute with"


@dataclass(frozen=True, slots=True)
class Estimate:
    """An effect with a normal sampling distribution: Fisher's z, a contrast, a coefficient."""

    value: float
    variance: float

    @property
    def flaw(self) -> str | None:
        """Why nothing can be computed, worded to follow "The study", or None."""
        if not (math.isfinite(self.value) and math.isfinite(self.variance)):
            return NOT_FINITE
        if self.variance <= 0:
            return "has no positive standard error"
        if not 1 / LARGEST_VARIANCE < self.variance < LARGEST_VARIANCE:
            return "has a standard error too extreme to compute with"
        return TOO_LARGE if abs(self.value) > LARGEST_Z * self.se else None

    @property
    def se(self) -> float:
        return math.sqrt(self.variance)

    @property
    def z(self) -> float:
        return self.value / self.se

    @property
    def p(self) -> float:
        """The two-sided p-value of the normal test against zero."""
        return float(2 * ndtr(-abs(self.z)))

    @property
    def estimate(self) -> "Estimate":
        """Itself, so that either kind of effect can be asked for its estimate."""
        return self

    def interval(self, level: float = 1 - ALPHA) -> tuple[float, float]:
        """The normal confidence interval."""
        half = float(ndtri((1 + level) / 2)) * self.se
        return float(self.value - half), float(self.value + half)

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference from an independent estimate."""
        return Estimate(self.value - other.value, self.variance + other.variance)
