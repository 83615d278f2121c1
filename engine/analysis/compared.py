"""The effects that a hypothesis compares, each of which can be measured in any study."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..formatting import plain
from ..hypothesis.matrices import Hypothesis
from ..stats.companions.effects import Effect, Estimate
from ..stats.contrasts import is_level, is_pair
from ..stats.inference.estimation import estimate, two_groups
from ..studies.evidence import Evidence
from ..studies.kinds import ESTIMATES
from .claims import label


@dataclass(frozen=True, eq=False)
class Compared:
    """The effect `weights · means − offset`."""

    # two_group (Cohen's d), or the `effect` of the studies' kind.
    kind: str
    weights: Floats
    offset: float
    label: str = ""
    # The position of the first constraint that concerns it.
    constraint: int = 0

    @classmethod
    def of(cls, weights: Floats, constant: float, evidence: Evidence) -> Compared:
        if evidence.kind.has_sd and evidence.kind.has_d and is_pair(weights):
            return cls("two_group", np.sign(weights), 0.0)
        if evidence.kind.own_units and np.count_nonzero(weights) > 1:
            # Such as the difference of two ratios' logarithms.
            return cls(ESTIMATES.effect, weights, 0.0)
        # A mean's distance from zero says nothing; its distance from the constant does.
        offset = constant if evidence.kind.has_groups and is_level(weights) else 0.0
        return cls(evidence.kind.effect, weights, offset)

    def effect(self, evidence: Evidence) -> Effect:
        study = evidence.study
        found = estimate(self.weights, study)
        # Several criteria take the original's direction, which rounding noise must not supply.
        observed = float(self.weights @ study.unadjusted)
        tied = abs(observed - self.offset) <= study.tie_tolerance(self.weights[None])[0]
        if self.kind == "two_group":
            pair = two_groups(self.weights, study)
            return replace(pair, mean2=pair.mean1) if tied else pair
        value = 0.0 if tied else found.value - self.offset
        if not evidence.kind.has_sd:
            return Estimate(value, found.variance)
        # Standardised like d, so that the two studies need not share their units.
        scale = float(study.sds_of(self.weights[None])[0])
        value /= scale
        return Estimate(value, found.variance / scale**2 + value**2 / (2 * evidence.total_n))


def comparisons(hypothesis: Hypothesis, original: Evidence) -> list[Compared]:
    """Left minus right as typed. Constraints on the same effect, as in a range, count once."""
    found: dict[tuple[float, ...], Compared] = {}
    for index, typed in enumerate(hypothesis.constraints):
        constraint = replace(typed.oriented(), kind="raw")
        compared = Compared.of(np.array(constraint.coefficients), constraint.constant, original)
        weights, offset = compared.weights, compared.offset
        text = label(replace(constraint, coefficients=tuple(weights)), hypothesis.groups)
        if offset:
            level = original.kind.scale.as_typed(offset)
            text += f" {'−' if level > 0 else '+'} {plain(abs(level))}"
        key = tuple((np.append(weights, offset) / weights[weights != 0][0]).round(12))
        found.setdefault(key, replace(compared, label=text, constraint=index))
    return list(found.values())
