"""What a study of a given size can expect: its power on each basis, and its conclusions."""

from dataclasses import replace
from math import inf, isnan

import numpy as np

from ...hypothesis.matrices import is_level
from ...result.hypotheses import HypothesisResult
from ...result.plans import Amount, BasisSize, Chances, EffectBand, Thresholds
from ...spec.plan import Basis
from ...stats.inference.key_parts import KeyParts
from ...stats.inference.rule import RULE
from ...stats.model import Design
from ...stats.planning.bases import leads
from ...stats.planning.conclusion_rates import PlannedStudy
from ...stats.planning.sampling_errors import typical
from ..prepare import Question, Replication
from .sample_size import Assumptions, RequiredSizes

_CURVE_POINTS = 14


class Units:
    """Turns a row's value, A·μ, into that of its constraint as a reader knows it."""

    def __init__(self, replication: Replication, question: Question, key: KeyParts) -> None:
        self._original, self._constraints = replication.original, question.hypothesis.constraints
        # The original's own, unless a plan assumes one SD for all groups.
        self.design = replace(
            key.original.design, equal_variances=replication.sizing.equal_variances
        )
        self._units = typical(key.original, self.design).effects(key.claim).unit[:, 0]

    def is_reversed(self, row: int) -> bool:
        return self._constraints[row].oriented().sign < 0

    def amount(self, row: int, contrast: float) -> Amount:
        constraint, original = self._constraints[row].oriented(), self._original
        value, weights = constraint.sign * float(contrast), np.array(constraint.coefficients)
        kind, in_sds = original.kind, value / float(self._units[row])
        has_no_raw_value = not original.has_raw_units or kind.scale.of(weights) != kind.scale
        if constraint.kind == "d" or (kind.has_groups and has_no_raw_value):
            return Amount(value=None, in_sds=in_sds)
        # A mean is no effect in itself, unless it is compared with zero.
        is_effect = not is_level(weights) or constraint.constant == 0
        return Amount(
            value=kind.scale.shown(value), in_sds=in_sds if kind.has_sd and is_effect else None
        )


def _first_rows(key: KeyParts) -> list[int]:
    """For each key part, the first row of the claim that gave it."""
    parts = [origin.part if origin else None for origin in key.origins]
    return [parts.index(part) for part in range(key.k)]


def add_powers(
    entry: HypothesisResult, assumptions: Assumptions, units: Units, design: Design | None
) -> None:
    """The effect that each basis assumes, and the power that a study of `design` has for it."""
    key = assumptions.power.key
    entry.key_part_count, entry.small_telescopes = key.k, key.original_showed
    if key.k == 1 and key.original_showed and key.open_ended[0]:
        least = key.directions.bounds(0.0) + key.detectable * key.effects.unit[:, 0]
        entry.detectable_effect = units.amount(_first_rows(key)[0], least[0])
    for basis, truth in assumptions.truths.items():
        if design:
            entry.powers[basis] = assumptions.power.at(design, truth)
        if key.k == 1:
            true = key.parts.bounds(0.0) + leads(key, truth, units.design)
            entry.assumed_effects[basis] = units.amount(_first_rows(key)[0], true[0])


def add_sizes(entry: HypothesisResult, replication: Replication, needs: RequiredSizes) -> None:
    sizing, assumptions = replication.sizing, needs.assumptions

    def power(basis: Basis, n: int) -> float:
        return assumptions.power.at(sizing.design(sizing.sizes(n)), assumptions.truths[basis])

    for basis, n in needs.n.items():
        attained = None
        if basis in assumptions.truths:
            attained = power(basis, n or sizing.largest)
        elif basis == "equivalence" and needs.equivalence:
            attained = needs.equivalence.at(sizing.design(sizing.sizes(n or sizing.largest)))
        elif basis == "check" and entry.plan:
            attained = entry.plan.smallest_n_power or entry.plan.peak_power
        elif n and assumptions.truths:
            attained = power("original", n)
        sizes = replication.per_group(sizing.sizes(n)) if n else None
        entry.sizes[basis] = BasisSize(n=sizes, power=attained)

    # The curves span the sizes that matter, and pass through each of them.
    marks = [needs.n[basis] or sizing.largest for basis in assumptions.truths]
    marks.append(round(min(entry.n.values())))
    span = np.geomspace(max(min(marks) / 8, sizing.smallest), 2.5 * max(marks), _CURVE_POINTS)
    for n in sorted({*map(round, span.tolist()), *marks}):
        for basis in assumptions.truths:
            entry.power_curves.setdefault(basis, []).append((n, power(basis, n)))


def add_outlook(
    entry: HypothesisResult, replication: Replication, key: KeyParts, units: Units, design: Design
) -> None:
    """The chance of each conclusion, and the observed effects that lead to it."""
    spec = replication.spec
    critical_value = inf if entry.critical_value is None else entry.critical_value
    study = PlannedStudy(key, design, critical_value)
    outlook = study.conclusion_rates(spec.seed)
    entry.outlook = [Chances(share=share, chances=outlook[share]) for share in outlook]

    order = -1 if units.is_reversed(0) else 1
    for band in study.bands()[::order]:
        ends = (band.low, band.high)[::order]
        low, high = (None if end is None else units.amount(0, end) for end in ends)
        entry.bands.append(
            EffectBand(line=band.line, conclusion=RULE[band.line], low=low, high=high)
        )

    for row, shown, smaller in zip(_first_rows(key), *study.thresholds(), strict=True):
        below = None if isnan(smaller) else units.amount(row, smaller)
        entry.thresholds.append(
            Thresholds(constraint=row, shown=units.amount(row, shown), smaller=below)
        )
