"""One study's effect: a normal-theory estimate, or the difference between two groups.

Check `flaw` first: the other properties presume that it is None.
"""

import math
from dataclasses import dataclass

from scipy.special import ndtr, ndtri, stdtr, stdtrit

from ..numerics.noncentral import upper_limit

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


@dataclass(frozen=True, slots=True, init=False)
class TwoGroups:
    """Group 1 minus group 2, in units of their pooled SD (Cohen 1988).

    The sizes may be fractional. `df` is n1 + n2 - 2 unless it is given.
    """

    n1: float
    n2: float
    mean1: float
    mean2: float
    sd1: float
    sd2: float
    df: float

    def __init__(
        self,
        n1: float,
        n2: float,
        mean1: float,
        mean2: float,
        sd1: float,
        sd2: float,
        df: float | None = None,
    ) -> None:
        given = (n1, n2, mean1, mean2, sd1, sd2, n1 + n2 - 2 if df is None else df)
        # As floats, because products of NumPy integers wrap around.
        for name, value in zip(self.__slots__, given, strict=True):
            object.__setattr__(self, name, float(value))

    @property
    def flaw(self) -> str | None:
        """Why nothing can be computed, worded to follow "The study", or None."""
        if min(self.n1, self.n2) < 2:
            return "has a group of fewer than two"
        if not all(math.isfinite(getattr(self, name)) for name in self.__slots__):
            return NOT_FINITE
        if self.df < 2:
            return "has fewer than two degrees of freedom"
        if max(self.n1 + self.n2, self.df) > LARGEST_N:
            return TOO_MANY
        if min(self.sd1, self.sd2) < 0:
            return "has a negative standard deviation"
        if self.pooled_sd == 0:
            return NO_SPREAD
        return TOO_LARGE if abs(self.d) > LARGEST_D else None

    @property
    def pooled_sd(self) -> float:
        total = self.n1 + self.n2 - 2
        return math.hypot(
            self.sd1 * math.sqrt((self.n1 - 1) / total), self.sd2 * math.sqrt((self.n2 - 1) / total)
        )

    @property
    def d(self) -> float:
        """Cohen's d, without bias correction."""
        return (self.mean1 - self.mean2) / self.pooled_sd

    @property
    def m(self) -> float:
        """The effective size n1 n2 / (n1 + n2)."""
        return self.n1 * self.n2 / (self.n1 + self.n2)

    @property
    def t(self) -> float:
        return self.d * math.sqrt(self.m)

    @property
    def t_critical(self) -> float:
        """The |t| above which the two-sided test is significant."""
        return float(stdtrit(self.df, 1 - ALPHA / 2))

    @property
    def p(self) -> float:
        """The two-sided p-value of Student's pooled t-test."""
        return float(2 * stdtr(self.df, -abs(self.t)))

    @property
    def estimate(self) -> Estimate:
        """d with its large-sample variance."""
        return Estimate(self.d, 1 / self.m + self.d**2 / (2 * (self.n1 + self.n2)))

    def interval(self) -> tuple[float, float]:
        """The exact 95% interval of d, from the noncentral t (Steiger & Fouladi 1997)."""
        root_m = math.sqrt(self.m)
        return (
            -upper_limit(-self.t, self.df, ALPHA / 2) / root_m,
            upper_limit(self.t, self.df, ALPHA / 2) / root_m,
        )


Effect = TwoGroups | Estimate
