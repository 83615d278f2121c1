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
    """`dimensions` is the number of scores that a study takes."""

    dimensions: int
    studies: Studies
    projection: Projection

    def f_bar(self, scores: Floats) -> Floats:
        slack, variance = self.studies(scores)
        return self.projection.distances(slack) / variance

    def height(self, scores: Floats) -> Floats:
        """F̄ where it is positive. Where it is flat at 0, this falls on into the hypothesis."""
        slack, variance = self.studies(scores)
        inside = np.minimum(self.projection.breaches(slack).max(axis=0), 0)
        heights: Floats = self.projection.distances(slack) / variance + inside
        return heights

    def worst(self, scores: Floats) -> Indices:
        """A number for the limit that each study breaks the most."""
        worst: Indices = self.projection.breaches(self.studies(scores)[0]).argmax(axis=0)
        return worst
