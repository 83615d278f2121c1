"""The comparisons that a hypothesis makes, and their effects in any study."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..formatting import plain
from ..hypothesis.matrices import Constraint, Hypothesis, Rows, is_level, is_pair, typed_multiple
from ..stats.inference.effects import Effect
from ..stats.inference.key_parts import KeyParts, Standards, key_parts
from ..studies.evidence import Evidence
from ..studies.kinds import ESTIMATES
from .claim_reading import label


def key_parts_of(rows: Rows, original: Evidence, standards: Standards) -> KeyParts:
    return key_parts(rows, original.observed, standards, from_zero=not original.has_raw_units)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The left side of one or more constraints, as the first of them was typed."""

    constraint: Constraint
    # Their positions in the hypothesis, and their bounds on this left side.
    rows: list[int]
    bounds: list[float]
    multiple: float

    @classmethod
    def of_row(cls, row: Rows) -> Comparison:
        """One that no constraint states, such as the average of several."""
        weights, bound = row.A[0], float(row.b[0])
        columns = tuple(np.flatnonzero(weights).tolist())
        constraint = Constraint("", tuple(weights.tolist()), ">", bound, columns=columns)
        return cls(constraint, [], [bound], float(row.multiples[0]))

    @classmethod
    def of_value(cls, index: int, values: int) -> Comparison:
        """One of a study's values by itself."""
        weights = tuple(np.eye(values)[index].tolist())
        return cls(Constraint("", weights, ">", 0.0, columns=(index,)), [], [0.0], 1.0)

    @property
    def weights(self) -> Floats:
        return np.array(self.constraint.coefficients)

    def null(self, original: Evidence) -> float:
        """Where there is no effect: at zero or, for a mean, at its bound."""
        is_mean = original.kind.has_groups and original.has_raw_units and is_level(self.weights)
        return self.bounds[0] if is_mean else 0.0

    def effect(self, evidence: Evidence) -> Effect:
        """Groups are compared by their averages, and estimates just as they were typed."""
        multiple = self.multiple if evidence.kind.has_groups else 1.0
        return evidence.observed.effect(self.weights, multiple, self.constraint.kind == "d")

    def from_null(self, evidence: Evidence, original: Evidence) -> Effect:
        """With a tie at exactly 0, so that rounding noise cannot give it a direction."""
        effect = self.effect(evidence).beyond(self.null(original))
        tolerance = evidence.study.tie_tolerance(self.weights[None])[0]
        if abs(effect.estimate - effect.correction) <= tolerance:
            return replace(effect, estimate=effect.correction)
        return effect

    def kind(self, original: Evidence) -> str:
        """two_group for Cohen's d, and otherwise the `effect` of the studies' kind."""
        kind = original.kind
        if kind.has_sd and kind.has_d and is_pair(self.weights):
            return "two_group"
        # Such as the difference of two ratios' logarithms.
        is_derived = kind.own_units and np.count_nonzero(self.weights) > 1
        return ESTIMATES.effect if is_derived else kind.effect

    def label(self, original: Evidence) -> str:
        """Such as "a − b", or "a − 50" for a mean against its bound."""
        text = label(replace(self.constraint, kind="raw"), original)
        if not (null := self.null(original)):
            return text
        level = original.kind.scale.as_typed(null)
        return f"{text} {'−' if level > 0 else '+'} {plain(abs(level))}"


def comparisons(hypothesis: Hypothesis) -> list[Comparison]:
    """Constraints on the same left side, as in a range, are one comparison."""
    alike: dict[tuple[float, ...], list[int]] = {}
    for index, row in enumerate(hypothesis.rows.A):
        alike.setdefault(tuple((row / row[row != 0][0]).round(12)), []).append(index)
    made = []
    for rows in alike.values():
        first, *_ = constraints = [hypothesis.constraints[row].oriented() for row in rows]
        lead = int(np.flatnonzero(first.coefficients)[0])
        bounds = [
            c.constant * first.coefficients[lead] / c.coefficients[lead] + 0.0
            for c in constraints
            if c.kind == first.kind
        ]
        made.append(Comparison(first, rows, bounds, typed_multiple(first.typed_weights)))
    return made
