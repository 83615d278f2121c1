"""The replication Bayes factor for a one-way ANOVA (Harms 2018)."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from ...arrays import Floats
from ..inference.flaws import LARGEST_D, LARGEST_N, NO_SPREAD, NOT_FINITE, TOO_LARGE, TOO_MANY
from .bayes import Replication
from .likelihood import Likelihood, log_marginal


@dataclass(frozen=True, slots=True)
class Anova:
    """Group sizes and means, the pooled SD and its degrees of freedom."""

    n: Floats
    means: Floats
    sd: float
    error_df: float

    @property
    def flaw(self) -> str | None:
        if len(self.n) < 2:
            return "has fewer than two groups"
        if self.error_df < 1:
            return "has no degrees of freedom for error"
        if not np.isfinite([*self.n, *self.means, self.sd, self.error_df]).all():
            return NOT_FINITE
        if self.n.min() <= 0:
            return "has an empty group"
        if max(self.n.sum(), self.error_df) > LARGEST_N:
            return TOO_MANY
        if self.sd <= 0:
            return NO_SPREAD
        return TOO_LARGE if np.ptp(self.means) > LARGEST_D * self.sd else None

    @property
    def effect_df(self) -> int:
        return len(self.n) - 1

    @property
    def f(self) -> float:
        # Subtracting one mean first keeps equal means at exactly F = 0.
        scaled = (self.means - self.means[0]) / self.sd
        return float(self.n @ (scaled - np.average(scaled, weights=self.n)) ** 2) / self.effect_df

    @property
    def likelihood(self) -> Likelihood:
        t = math.sqrt(self.effect_df * self.f)
        return Likelihood(t, self.error_df, float(self.n.sum()), self.effect_df)

    @property
    def test(self) -> tuple[float, tuple[float, float], float] | None:
        """F, its df and p."""
        df = (float(self.effect_df), float(self.error_df))
        return None if self.flaw else (self.f, df, float(fdtrc(*df, self.f)))


def replication_bayes_factor(original: Anova, new: Anova) -> Replication:
    """Under a flat prior on Cohen's f²."""
    return Replication(_log_marginal(original, new) - _log_marginal(original))


def _log_marginal(*studies: Anova) -> float:
    return log_marginal([study.likelihood for study in studies], _log_prior, positive=True)


def _log_prior(f: Floats) -> Floats:
    """A flat prior on f² has density 2f in f."""
    with np.errstate(divide="ignore"):
        return np.log(2 * f)
