"""What a planned study will conclude: how often, and from which observed effects."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isfinite, sqrt

import numpy as np

from ...arrays import Floats, Indices
from ...verdicts import Conclusion, Line
from ..inference.effects import Batch
from ..inference.key_parts import KeyParts
from ..inference.rule import RULE, Rulings, apply_rule
from ..inference.t_tests import critical_t
from ..model import Design
from ..predictive.simulation import Claim
from ..solvers.projection import Projection
from .claim_power import shown_above, smaller_below
from .sampling_errors import SamplingErrors, typical

# The true effects to try, as shares of the original's.
SHARES = (1.0, 0.75, 0.5, 0.0)
# Enough for a standard error of at most .004, and about half that in practice.
_DRAWS = 2**14


@dataclass(frozen=True, slots=True)
class Band:
    """Observed values of a claim's first row, A·μ, that one line decides. An open end is None."""

    line: Line
    low: float | None
    high: float | None


class PlannedStudy:
    """A study of one design, whose check rejects when F̄ exceeds `critical_value`."""

    def __init__(self, key: KeyParts, design: Design, critical_value: float) -> None:
        self.key, self.design, self._critical_value = key, design, critical_value
        self._projection = Projection(key.claim, design.for_claim(key.claim.A).covariance)

    def rulings(self, batch: Batch) -> Rulings:
        f_bars = self._projection.distances(batch.slack(self.key.claim) / batch.scales)
        return apply_rule(self.key, batch, f_bars > self._critical_value)

    def conclusion_rates(self, seed: int) -> dict[float, dict[Conclusion, float]]:
        """The chance of each conclusion, by the share of the original's effects that is true."""
        original, design = self.key.original, self.design
        drawn = SamplingErrors(Claim(self.key.claim, original, seed), _DRAWS)
        errors, nil = drawn.studies(design), without_effects(self.key)
        chances = {}
        # A claim of exact values has no effect that could shrink.
        for share in SHARES if len(self.key.nil.A) else SHARES[:1]:
            centre = nil + share * design.attenuation * (original.unadjusted - nil)
            studies = replace(errors, centres=centre[:, None] + errors.centres)
            chances[share] = self.rulings(studies).shares()
        return chances

    def bands(self) -> list[Band]:
        """The rule as observed effects, at the original's SD; empty for several contrasts."""
        claim, original = self.key.claim, self.key.original
        if np.linalg.matrix_rank(claim.A) > 1:
            return []
        weights = claim.A[0]
        step = weights / (weights @ weights)

        def lines(values: Floats) -> Indices:
            centres = original.centre[:, None] + np.outer(step, values - weights @ original.centre)
            return self.rulings(replace(typical(original, self.design), centres=centres)).lines

        grid = self._grid(step)
        edges = _changes(lines, grid, rounds=5)
        middles = np.convolve([grid[0], *edges, grid[-1]], [0.5, 0.5], "valid")
        ends = [None, *edges, None]
        return [Band(list(RULE)[line], *ends[i : i + 2]) for i, line in enumerate(lines(middles))]

    def thresholds(self) -> tuple[Floats, Floats]:
        """The observed A·μ above which each key part is shown, and below which it is smaller."""
        key, design = self.key, self.design
        shown = key.parts.bounds(0.0) + shown_above(key, design)
        return shown, key.directions.b + smaller_below(key, design)

    def _grid(self, step: Floats) -> Floats:
        """Values of the one contrast that reach past every change, and lie close about each."""
        claim, original = self.key.claim, self.key.original
        bounds = claim.bounds(typical(original, self.design).pair_sds(claim.A)[:, 0]) / (
            claim.A @ step
        )
        marks = np.array(
            [*bounds, claim.A[0] @ without_effects(self.key), claim.A[0] @ original.centre]
        )
        errors = [
            typical(original, d).effects(claim).se[0, 0] for d in (self.design, original.design)
        ]
        reach = 10 + 2 * critical_t(self.design.df, self.key.standards.tail / max(self.key.k, 1))
        if isfinite(self._critical_value):
            reach += sqrt(self._critical_value)
        near = np.add.outer(marks, np.linspace(-reach, reach, 128) * errors[0])
        far = reach * sum(errors) + np.ptp(marks)
        return np.sort(np.append(near, np.linspace(marks.min() - far, marks.max() + far, 128)))


def without_effects(key: KeyParts) -> Floats:
    """The centre nearest to the original's, by generalised least squares, with no effect."""
    original, nil = key.original, key.nil
    root = np.linalg.cholesky(original.design.covariance)
    effects = nil.A @ original.centre - nil.b
    centre: Floats = original.centre - root @ np.linalg.pinv(nil.A @ root, rcond=1e-12) @ effects
    return centre


def _changes(lines: Callable[[Floats], Indices], grid: Floats, rounds: int) -> list[float]:
    """Where `lines` changes along the grid, each located 63 times more closely per round."""
    while True:
        before = np.flatnonzero(np.diff(lines(grid)))
        if not rounds or not before.size:
            edges: list[float] = ((grid[before] + grid[before + 1]) / 2).tolist()
            return edges
        grid, rounds = np.linspace(grid[before], grid[before + 1], 64, axis=1).ravel(), rounds - 1
