"""F̄ as a function of the normal scores that a simulated study is made from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Indices
from ..solvers.projection import Projection

# From scores with a column per study to the rows' slack and the pooled variance, in units of σ.
Studies = Callable[[Floats], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False)
class Misfit:
    """Turns normal scores, `dimensions` of them for each study, into that study's F̄."""

    dimensions: int
    studies: Studies
    projection: Projection

    def f_bar(self, scores: Floats) -> Floats:
        slack, variance = self.studies(scores)
        return self.projection.distances(slack) / variance

    def height(self, scores: Floats) -> Floats:
        """F̄ where it is positive, and otherwise minus the least slack of any row, in SEs.

        F̄ itself is flat at 0, which would give subset simulation no slope to climb.
        """
        slack, variance = self.studies(scores)
        inside = np.minimum(self.projection.breaches(slack).max(axis=0), 0)
        heights: Floats = self.projection.distances(slack) / variance + inside
        return heights

    def worst(self, scores: Floats) -> Indices:
        """The index of the row that each study violates by the most standard errors."""
        worst: Indices = self.projection.breaches(self.studies(scores)[0]).argmax(axis=0)
        return worst
