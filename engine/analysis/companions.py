"""The other replication criteria, for each comparison that a hypothesis makes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import log
from typing import Any

import numpy as np

from ..arrays import Floats
from ..formatting import plain
from ..hypothesis.matrices import Hypothesis
from ..stats.companions.anova import replication_bayes_factor
from ..stats.companions.comparison import Comparison
from ..stats.companions.criteria import compare
from ..stats.companions.effects import ALPHA, Effect, Estimate
from ..stats.contrasts import estimate, is_pair, two_groups
from ..stored import Json
from .claims import label
from .evidence import Evidence


def _moderate(log_bf: float) -> bool:
    return log_bf >= log(3)


# The criteria with a yes or no answer: the value that each rests on, and what counts as met.
_CRITERIA: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "vote": ("vote_significant_same_direction", bool),
    "interval": ("original_in_replication_ci", bool),
    "difference": ("replication_in_prediction_interval", bool),
    "equivalence": ("equivalent", bool),
    "telescopes": ("telescope_p_one_sided", lambda p: p >= ALPHA),
    "bf_replication": ("log_bf_replication", _moderate),
    "bf_updating": ("log_bf_updating_shared_effect", _moderate),
    "bf_one_sided": ("log_bf_jzs_replication_one_sided", _moderate),
    "sceptical": ("sceptical_p_golden_one_sided", lambda p: p <= ALPHA / 2),
}


@dataclass(frozen=True, eq=False)
class Compared:
    """One effect that can be measured in any study with the same groups."""

    label: str
    # two_group (Cohen's d), contrast (in pooled SDs), correlation (Fisher's z) or estimate.
    kind: str
    weights: Floats
    offset: float

    def effect(self, evidence: Evidence) -> Effect:
        study = evidence.study
        found = estimate(self.weights, study)
        # Several criteria take the original's direction, which rounding noise must not supply.
        tied = abs(found.value - self.offset) <= study.tie_tolerance(self.weights[None])[0]
        if self.kind == "two_group":
            pair = two_groups(self.weights, study)
            return replace(pair, mean2=pair.mean1) if tied else pair
        value = 0.0 if tied else found.value - self.offset
        if self.kind != "contrast":
            return Estimate(value, found.variance)
        # Standardised like d, so that the two studies need not share their units.
        scale = study.scale
        value /= scale
        return Estimate(value, found.variance / scale**2 + value**2 / (2 * evidence.n.sum()))


def comparisons(hypothesis: Hypothesis, original: Evidence) -> list[Compared]:
    """Left minus right as typed. Constraints on the same effect, as in a range, count once."""
    found: dict[tuple[float, ...], Compared] = {}
    for typed in hypothesis.constraints:
        constraint = replace(typed.oriented(), kind="raw")
        weights, offset = np.array(constraint.coefficients), 0.0
        if original.kind != "means":
            kind = "correlation" if original.kind == "correlation" else "estimate"
        elif is_pair(weights):
            kind, weights = "two_group", np.sign(weights)
        else:
            kind = "contrast"
            # A mean's distance from zero says nothing; its distance from the constant does.
            if abs(weights.sum()) > 1e-12 * np.abs(weights).max():
                offset = constraint.constant
        text = label(replace(constraint, coefficients=tuple(weights)), hypothesis.groups)
        if offset:
            text += f" {'−' if offset > 0 else '+'} {plain(abs(offset))}"
        key = tuple((np.append(weights, offset) / weights[weights != 0][0]).round(12))
        found.setdefault(key, Compared(text, kind, weights, offset))
    return list(found.values())


def companions(
    hypothesis: Hypothesis, original: Evidence, new: Evidence, margin: float | None
) -> list[Json]:
    entries = []
    for compared in comparisons(hypothesis, original):
        name = "fisher_z" if compared.kind == "correlation" else "estimate"
        found = compare(compared.effect(original), compared.effect(new), margin, name=name)
        entries.append(_entry(compared.label, compared.kind, found))
    if original.kind == "means" and len(original.names) > 2:
        first, second = (
            (1 / np.diag(study.design.covariance), study.centre, study.scale, study.design.df)
            for study in (original.study, new.study)
        )
        entries.append(_entry("all groups", "anova", replication_bayes_factor(first, second)))
    return entries


def _entry(text: str, kind: str, found: Comparison) -> Json:
    met = {
        name: passes(value)
        for name, (key, passes) in _CRITERIA.items()
        if (value := found.values.get(key)) is not None
    }
    entry = {"comparison": text, "kind": kind, **found.values}
    return entry | {"met": met, "undefined": found.undefined}
