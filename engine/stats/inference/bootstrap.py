"""Ways to show a contrast that assume less than the pooled t test does."""

from collections.abc import Sequence
from functools import partial
from math import ceil, sqrt

import numpy as np

from ...arrays import Floats
from ..contrasts import Interval
from ..model import Study
from .t_tests import Intervals, noncentral_interval, t_interval

# Past these, a t test's error rate starts to drift in samples of the usual size.
_SKEWNESS = 1.0
_EXCESS_KURTOSIS = 3.0
_FEWEST_TO_RESAMPLE = 5
# A larger group is resampled from this many runs of neighbouring scores.
_RUNS = 400
_RESAMPLES = 2000


def welch(study: Study) -> Intervals:
    """Welch's (1947) test, from each group's own SD."""
    return partial(_welch_interval, study)


def _welch_interval(study: Study, weights: Floats, standardised: bool, alpha: float) -> Interval:
    # Each group adds c²s²/n to the variance, and Satterthwaite's df is (Σ terms)²/Σ(term²/df).
    used = weights != 0
    terms = (weights**2 * np.diag(study.design.covariance) * study.sds**2)[used]
    df = float(1 / ((terms / terms.sum()) ** 2 / study.design.group_df[used]).sum())
    value, se = float(weights @ study.centre), sqrt(terms.sum())
    if not standardised:
        return t_interval(value, se, df, alpha)
    return noncentral_interval(value / se, se / float(study.pair_sds(weights[None])[0]), df, alpha)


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


class Bootstrap:
    """Bootstrap-t intervals (Efron & Tibshirani, 1993), resampling each group on its own."""

    def __init__(self, scores: Sequence[Floats], study: Study, alpha: float, seed: int) -> None:
        # At least 25 resamples lie in each tail, but for the very smallest α.
        resamples = min(max(_RESAMPLES, ceil(50 / alpha)), 25 * _RESAMPLES)
        drawn = [_resampled(own, resamples, seed) for own in scores]
        self._study, self._n = study, np.array([len(own) for own in scores])
        self._shifts, self._variances = np.array(drawn).transpose(1, 0, 2)

    def __call__(self, weights: Floats, standardised: bool, alpha: float) -> Interval:
        study, shares = self._study, weights**2 / self._n
        value, se = float(weights @ study.centre), sqrt(shares @ study.sds**2)
        # A resample without any spread has an infinite t, which a huge one stands for.
        errors = np.maximum(np.sqrt(shares @ self._variances), 1e-9 * study.scale)
        low_t, high_t = np.quantile(weights @ self._shifts / errors, [alpha / 2, 1 - alpha / 2])
        unit = float(study.pair_sds(weights[None])[0]) if standardised else 1.0
        return Interval(value / unit, (value - high_t * se) / unit, (value - low_t * se) / unit)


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
