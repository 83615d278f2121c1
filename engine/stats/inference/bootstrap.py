"""Showing a comparison without taking the scores to be normal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from ...arrays import Flags, Floats
from ...hypothesis.matrices import Rows
from ..model import Study
from .effects import Observed

# Past these, a t test's error rate starts to drift in samples of the usual size.
_SKEWNESS = 1.0
_EXCESS_KURTOSIS = 3.0
_FEWEST_TO_RESAMPLE = 5
# A larger group is resampled from this many runs of neighbouring scores.
_RUNS = 400
_RESAMPLES = 2000


def calls_for_resampling(scores: Sequence[Floats]) -> bool:
    """Whether a group's scores are far from normal, and every group has enough to resample."""
    if min(map(len, scores)) < _FEWEST_TO_RESAMPLE:
        return False
    for own in (group for group in scores if np.ptp(group)):
        z = (own - own.mean()) / own.std()
        squares = z * z
        if abs((squares * z).mean()) > _SKEWNESS or (squares**2).mean() - 3 > _EXCESS_KURTOSIS:
            return True
    return False


@dataclass(frozen=True, eq=False)
class Bootstrap(Observed):
    """A study that shows a row by the bootstrap-t (Efron & Tibshirani, 1993)."""

    # A row per group and a column per resample: its mean less the group's, and its variance.
    shifts: Floats
    variances: Floats

    @classmethod
    def of_scores(
        cls, scores: Sequence[Floats], study: Study, alpha: float, seed: int
    ) -> Bootstrap:
        # At least 25 resamples lie in each tail, but for the very smallest α.
        resamples = min(max(_RESAMPLES, ceil(50 / alpha)), 25 * _RESAMPLES)
        shifts, variances = np.stack([_resampled(own, resamples, seed) for own in scores], axis=1)
        columns = study.centre[:, None], study.sds[:, None]
        return cls(study.design, *columns, study, None, shifts, variances)

    def shows(self, rows: Rows, tail: float, allowance: float = 0.0) -> Flags:
        effects, shares = self.distances(rows), rows.A**2 * np.diag(self.design.covariance)
        # A resample without any spread has an infinite t, which a huge one stands for.
        errors = np.maximum(np.sqrt(shares @ self.variances), 1e-9 * self.study.scale)
        critical = np.quantile(rows.A @ self.shifts / errors, 1 - tail, axis=1, keepdims=True)
        se = np.sqrt(shares @ self.sds**2)
        shown: Flags = effects.estimate + allowance * effects.unit > critical * se
        return shown


def _resampled(scores: Floats, resamples: int, seed: int) -> tuple[Floats, Floats]:
    """Each resample's mean, less the group's own, and its variance."""
    # Sorted and seeded by the scores, so that the order of rows and groups changes nothing.
    n, deviations = len(scores), np.sort(scores)
    rng = np.random.default_rng([seed, *deviations[[0, n // 2, -1]].view(np.uint64).tolist(), n])
    deviations -= deviations.mean()
    starts = np.linspace(0, n, min(n, _RUNS), endpoint=False).astype(np.intp)
    lengths = np.diff(starts, append=n)
    runs = np.array([np.add.reduceat(x, starts) for x in (deviations, deviations**2)]) / lengths
    means, squares = runs @ rng.multinomial(n, lengths / n, resamples).T / n
    return means, np.maximum(squares - means**2, 0) * n / (n - 1)
