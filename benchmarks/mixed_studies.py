"""Invented studies with stimuli or clusters, for the benchmarks and tests of mixed models."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from replicheck.stats.mixed.fit import MixedFit
from replicheck.stats.mixed.logistic import fit_logistic
from replicheck.stats.mixed.reml import fit_linear
from replicheck.stats.mixed.structure import random_terms, unit_of


@dataclass(frozen=True)
class Rows:
    outcome: np.ndarray
    cell: np.ndarray
    # Each row's level, by the name of the unit.
    units: dict[str, np.ndarray]
    is_binary: bool = False

    def fit(self, comparisons: np.ndarray) -> MixedFit:
        cell = self.cell
        levels = (np.unique(level, return_inverse=True)[1] for level in self.units.values())
        terms = ((level, random_terms(level, cell, comparisons)) for level in levels)
        units = [unit_of(level, cell, own) for level, own in terms if own]
        fixed = np.eye(comparisons.shape[1])[cell]
        if not self.is_binary:
            return fit_linear(self.outcome, fixed, units)
        shares = np.bincount(cell, self.outcome) / np.bincount(cell)
        return fit_logistic(self.outcome, fixed, units, logit(shares))


def with_stimuli(
    rng: np.random.Generator,
    means: np.ndarray,
    people: int,
    stimuli: int,
    crossed: bool,
    slopes: np.ndarray | None = None,
    missing: float = 0.15,
    is_binary: bool = False,
) -> Rows:
    """`stimuli` per condition. Crossed ones rotate through the conditions, as in a Latin square.

    `slopes` has a row for each way in which people and crossed stimuli differ in their pattern.
    """
    k = len(means)
    slopes = 0.25 * np.eye(k) if slopes is None else slopes
    person, item = np.indices((people, k * stimuli)).reshape(2, -1)
    cell = (item + crossed * person) % k

    def effects(count: int, sd: float, varies: bool) -> np.ndarray:
        pattern = rng.normal(size=(count, len(slopes))) @ slopes
        return rng.normal(0, sd, (count, 1)) + varies * pattern

    true = means[cell] + effects(people, 0.7, True)[person, cell]
    true += effects(k * stimuli, 0.45, crossed)[item, cell]
    kept = rng.random(len(cell)) >= missing
    units = {"person": person[kept], "item": item[kept]}
    return Rows(_outcome(rng, true, is_binary)[kept], cell[kept], units, is_binary)


def in_clusters(
    rng: np.random.Generator,
    means: np.ndarray,
    sizes: np.ndarray,
    icc: float,
    is_binary: bool = False,
) -> Rows:
    """Whole clusters of these sizes take the conditions in turn. The residual SD is 1."""
    cluster = np.arange(len(sizes)).repeat(sizes)
    cell = cluster % len(means)
    true = means[cell] + rng.normal(0, np.sqrt(icc / (1 - icc)), len(sizes))[cluster]
    return Rows(_outcome(rng, true, is_binary), cell, {"cluster": cluster}, is_binary)


def _outcome(rng: np.random.Generator, true: np.ndarray, is_binary: bool) -> np.ndarray:
    if is_binary:
        return 1.0 * (rng.random(len(true)) < expit(true))
    return true + rng.normal(size=len(true))
