"""The other replication criteria for one comparison. docs/companions.md explains the keys."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log, sqrt
from typing import Any

from ..studies.kinds import KINDS
from ..studies.scales import IDENTITY, Scale
from .part import Interval, Sparse

# These methods keep their published level, whatever the spec's.
_ALPHA = 0.05
# What each kind of effect is measured in, on the scale of the analysis.
_UNITS = {
    "two_group": "Cohen's d",
    "contrast": "pooled SDs",
    "score": "SDs of each person's score",
    "arcsine": "Cohen's h",
    "correlation": "Fisher's z",
    "z_difference": "Cohen's q",
    "ratio": "log ratio",
}


class OfComparison(Sparse):
    comparison: str
    # two_group (Cohen's d), anova, or the `effect` of the studies' kind.
    kind: str

    @property
    def unit(self) -> str:
        return _UNITS.get(self.kind, "the estimate's units")

    @property
    def scale(self) -> Scale:
        # The effects of groups are contrasts, which have no way back from their scale.
        kinds = [k for k in KINDS.values() if k.effect == self.kind and not k.has_groups]
        return kinds[0].scale if kinds else IDENTITY

    @property
    def spread(self) -> float:
        """What sets the decimals: 1, or the original's SE if the effect is in units of its own."""
        variance = self._original_variance if self.kind == "estimate" else None
        return sqrt(variance or 1)

    def text(self, value: float) -> str:
        """A value on its scale, as readers know it."""
        return self.scale.text(self.scale.shown(value), self.spread, None)

    def interval_text(self, ends: Interval) -> str:
        return f"[{self.text(ends[0])}, {self.text(ends[1])}]"

    @property
    def _original_variance(self) -> float | None:
        raise NotImplementedError


class Companion(OfComparison):
    """A value is null where its method is `undefined`, and absent where it does not apply."""

    original_d: float | None = None
    original_d_variance: float | None = None
    original_d_ci95: Interval | None = None
    original_fisher_z: float | None = None
    original_estimate: float | None = None
    original_variance: float | None = None
    original_ci95: Interval | None = None
    original_F: float | None = None
    original_df: Interval | None = None
    original_p: float | None = None
    original_t: float | None = None
    replication_d: float | None = None
    replication_d_variance: float | None = None
    replication_d_ci95: Interval | None = None
    replication_fisher_z: float | None = None
    replication_estimate: float | None = None
    replication_variance: float | None = None
    replication_ci95: Interval | None = None
    replication_F: float | None = None
    replication_df: Interval | None = None
    replication_p: float | None = None
    replication_t: float | None = None
    prep_pos_known_variance: float | None = None
    prep_same_known_variance: float | None = None
    vote_significant_same_direction: bool | None = None
    original_in_replication_ci: bool | None = None
    difference: float | None = None
    difference_se: float | None = None
    difference_ci95: Interval | None = None
    difference_ci90: Interval | None = None
    difference_p: float | None = None
    prediction_interval: Interval | None = None
    replication_in_prediction_interval: bool | None = None
    p_orig: float | None = None
    q_statistic: float | None = None
    q_p: float | None = None
    equivalence_p: float | None = None
    equivalent: bool | None = None
    fixed_estimate: float | None = None
    fixed_se: float | None = None
    fixed_ci95: Interval | None = None
    fixed_p: float | None = None
    hybrid_estimate: float | None = None
    hybrid_ci95: Interval | None = None
    hybrid_p: float | None = None
    sceptical_p_golden_one_sided: float | None = None
    telescope_d33: float | None = None
    telescope_p_one_sided: float | None = None
    log_bf_replication: float | None = None
    log_bf_jzs_original: float | None = None
    log_bf_jzs_replication: float | None = None
    log_bf_jzs_replication_one_sided: float | None = None
    log_bf_updating_shared_effect: float | None = None
    # Only in results of 0.2.0, whose vote had a test of its own.
    shown_by_study: bool | None = None
    met: dict[str, bool]
    undefined: dict[str, str]

    @property
    def effects(self) -> list[tuple[float | None, Interval | None, float | None]]:
        """The effect, its interval and p in each study, whatever this kind calls them."""
        before = _first(self.original_d, self.original_fisher_z, self.original_estimate)
        after = _first(self.replication_d, self.replication_fisher_z, self.replication_estimate)
        return [
            (before, self.original_d_ci95 or self.original_ci95, self.original_p),
            (after, self.replication_d_ci95 or self.replication_ci95, self.replication_p),
        ]

    @property
    def _original_variance(self) -> float | None:
        return self.original_variance

    @property
    def is_of_two_groups(self) -> bool:
        return self.kind == "two_group"

    @property
    def needs_its_unit(self) -> bool:
        """Whether neither a symbol nor the study's own units say what its effect is in."""
        return self.kind in ("contrast", "score", "arcsine")

    @property
    def favours_an_effect(self) -> bool:
        """By the replication Bayes factor."""
        return (self.log_bf_replication or 0) > 0

    @property
    def original_is_significant(self) -> bool:
        return self.original_p is not None and self.original_p < _ALPHA


def _first(*values: float | None) -> float | None:
    return next((value for value in values if value is not None), None)


@dataclass(frozen=True, slots=True)
class Criterion:
    """A question with a yes or no answer: the `value` that it rests on, and what `passes`."""

    name: str
    met_when: str
    value: Callable[[Companion], Any]
    passes: Callable[[Any], bool] = bool


def _bayes(name: str, log_bf: Callable[[Companion], float | None]) -> Criterion:
    return Criterion(f"{name} Bayes factor", "3 or more", log_bf, lambda value: value >= log(3))


CRITERIA = {
    "vote": Criterion(
        "Vote count",
        "significant in the original's direction",
        lambda c: c.vote_significant_same_direction,
    ),
    "interval": Criterion(
        "New interval", "it covers the original's effect", lambda c: c.original_in_replication_ci
    ),
    "difference": Criterion(
        "Prediction interval",
        "it covers the new effect",
        lambda c: c.replication_in_prediction_interval,
    ),
    "equivalence": Criterion(
        "Equivalence", "the effects are within the margin", lambda c: c.equivalent
    ),
    "telescopes": Criterion(
        "Small telescopes",
        "not too small for the original to detect",
        lambda c: c.telescope_p_one_sided,
        lambda p: p >= _ALPHA,
    ),
    "bf_replication": _bayes("Replication", lambda c: c.log_bf_replication),
    "bf_updating": _bayes("Updating", lambda c: c.log_bf_updating_shared_effect),
    "bf_one_sided": _bayes("One-sided", lambda c: c.log_bf_jzs_replication_one_sided),
    "sceptical": Criterion(
        "Sceptical p",
        "at most .025",
        lambda c: c.sceptical_p_golden_one_sided,
        lambda p: p <= _ALPHA / 2,
    ),
}
