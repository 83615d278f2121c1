"""The replication Bayes factor for a one-way ANOVA (Harms 2018)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from ...arrays import Floats
from .comparison import Comparison, Method, Value, describe, evaluate, first_flaw
from .effects import LARGEST_D, LARGEST_N, NO_SPREAD, NOT_FINITE, TOO_LARGE, TOO_MANY
from .likelihood import Likelihood, log_marginal

# Group sizes, group means, the pooled SD and its degrees of freedom.
Study = tuple[Sequence[float] | Floats, Sequence[float] | Floats, float, float]


def replication_bayes_factor(original: Study, new: Study) -> Comparison:
    """Both F-tests, and the log Bayes factor under a flat prior on Cohen's f²."""
    first, second = _Anova.of(original), _Anova.of(new)
    obstacle = first_flaw(first.flaw, second.flaw)
    if len(first.n) != len(second.n):
        obstacle = "The two studies have different numbers of groups."

    def log_bf() -> tuple[float]:
        return (_log_marginal(first, second) - _log_marginal(first),)

    return evaluate(
        [Method("bf_replication", ("log_bf_replication",), log_bf)],
        first.described("original") | second.described("replication"),
        obstacle,
    )


@dataclass(frozen=True, slots=True)
class _Anova:
    n: Floats
    means: Floats
    sd: float
    error_df: float

    @classmethod
    def of(cls, study: Study) -> "_Anova":
        n, means, sd, error_df = study
        return cls(np.asarray(n, float), np.asarray(means, float), float(sd), float(error_df))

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

    def described(self, role: str) -> dict[str, Value]:
        df = (self.effect_df, self.error_df)
        keys = [f"{role}_{key}" for key in ("F", "df", "p")]
        return describe(self.flaw, keys, lambda: (self.f, df, fdtrc(*df, self.f)))


def _log_marginal(*studies: _Anova) -> float:
    return log_marginal([study.likelihood for study in studies], _log_prior, positive=True)


def _log_prior(f: Floats) -> Floats:
    """A flat prior on f² has density 2f in f."""
    with np.errstate(divide="ignore"):
        return np.log(2 * f)
