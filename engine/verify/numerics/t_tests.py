"""What one study shows by itself."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from ...arrays import Floats
from .intervals import Interval, d_interval, in_sds, random_effects_interval, raw_interval
from .samples import Constraints, Sample


@dataclass(frozen=True, eq=False)
class Row:
    """weights · μ ≥ bound, with a largest weight of 1, and in the pair's SDs if `is_d`."""

    weights: Floats
    bound: float
    is_d: bool = False

    @property
    def is_contrast(self) -> bool:
        return bool(abs(self.weights.sum()) < 1e-9 * np.abs(self.weights).max())

    def mirrored(self) -> "Row":
        return replace(self, weights=-self.weights, bound=-self.bound)


@dataclass(frozen=True, eq=False)
class Witness:
    """A study with the test that judges it: its own or, with several `sites`, random effects."""

    sample: Sample
    claim: Constraints

    def interval(self, weights: Floats, is_d: bool, alpha: float) -> Interval:
        if over_sites := self.over_sites(weights, is_d, alpha):
            return over_sites
        return (d_interval if is_d else raw_interval)(weights, self.sample, alpha)

    def interval_in_sds(self, weights: Floats, alpha: float) -> Interval:
        """Of a raw contrast over the SD of the whole study."""
        sample, sd = self.sample, self.sample.sd_of(weights)
        value, low, high = (end / sd for end in self.interval(weights, False, alpha))
        if len(sample.sites) > 1 or sample.own_test or sample.layout.df == inf:
            return value, low, high
        return in_sds(value, sample.se(weights) / sd, sample.layout.df, alpha)

    def shows(self, row: Row, alpha: float, margin: float = 0.0) -> bool:
        """Whether the 1 − α interval lies above the bound, less `margin` SDs."""
        allowed = margin if row.is_d else margin * self.sample.sd_of(row.weights)
        return bool(self.interval(row.weights, row.is_d, alpha)[1] > row.bound - allowed)

    def effect(self, row: Row) -> tuple[float, float]:
        """y and its variance, for a direction."""
        bound = row.bound * self.sample.pair(row.weights)[0] if row.is_d else row.bound
        layout = self.sample.layout
        groups = layout.samples if layout.cells else len(row.weights)
        # With sites or covariates, fewer people stand behind the SD than took part.
        return _effect(row.weights, bound, self.sample, layout.df + groups)

    def over_sites(self, weights: Floats, is_d: bool, alpha: float) -> Interval | None:
        sample, size, offset = self.sample, float(np.abs(weights).max()), 0.0
        if len(sample.sites) < 2:
            return None
        is_contrast, weights = Row(weights, 0).is_contrast, weights / size
        if sample.has_sd and not sample.layout.cells and is_contrast and sum(weights != 0) == 2:
            found = [_cohens_d(weights, site) for site in sample.sites]
        else:
            if sample.has_groups and not is_contrast:
                # A level is measured from where the claim puts it: for a range, its middle.
                raw = np.where(self.claim.is_d, 0, self.claim.constants)
                offset = float(weights @ np.linalg.lstsq(self.claim.weights, raw)[0])
            found = [_site_effect(weights, offset, site) for site in sample.sites]
        usable = np.array([effect for effect in found if effect])
        if len(usable) < 2:
            return None
        unit = 1.0 if is_d else sample.sd_of(weights)
        value, low, high = random_effects_interval(usable[:, 0], usable[:, 1], alpha)
        start, unit = size * offset, size * unit
        return start + unit * value, start + unit * low, start + unit * high


def _effect(weights: Floats, bound: float, sample: Sample, people: float) -> tuple[float, float]:
    """y = (contrast − bound)/pooled SD, with variance Σc²/n + y²/2N. An estimate is its own y."""
    value = float(weights @ sample.means) - bound
    if not sample.has_sd:
        return value, sample.se(weights) ** 2
    sd = sample.sd_of(weights)
    return value / sd, (sample.se(weights) / sd) ** 2 + (value / sd) ** 2 / (2 * people)


def _site_effect(weights: Floats, bound: float, site: Sample) -> tuple[float, float]:
    """Equal proportions are no effect, whatever their corrections are."""
    y, variance = _effect(weights, bound, site, site.total_n)
    is_tie = abs(weights @ site.observed - bound) <= 1e-9 * site.se(weights)
    return 0.0 if is_tie else y, variance


def _cohens_d(weights: Floats, site: Sample) -> tuple[float, float] | None:
    """With its variance; None where a group has one participant, or neither has any spread."""
    variances = np.diag(site.layout.covariance)[weights != 0]
    sd, of_difference = site.pair(weights)[0], site.layout.spread(weights) ** 2
    # Adjusted means are worth the sizes that would give their difference its variance.
    sizes = variances.sum() / of_difference / variances
    if not sd or sizes.min() < 2 - 1e-9:
        return None
    d = float(weights @ site.means) / sd
    return d, of_difference + d**2 / (2 * sizes.sum())
