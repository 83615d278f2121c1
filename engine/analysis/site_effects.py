"""One effect per site and comparison, and the study that they make when sites are random."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import exp, isfinite, lgamma, sqrt

import numpy as np

from ..arrays import Floats
from ..stats.inference.effects import Effect, Observed
from ..stats.meta_analysis import MetaFit, pool_comparisons, random_effects
from ..stats.model import Box, Study
from ..studies.evidence import Evidence
from .comparisons import Comparison


@dataclass(frozen=True, eq=False)
class SiteEffects:
    """A comparison's effect `y` at each site, from where there is none, and its variance `v`."""

    comparison: Comparison
    # Whether they are sizes, such as d. Otherwise the claim names a raw amount.
    as_size: bool
    null: float
    # In alphabetical order, so that the order of a file's rows cannot change a sum.
    sites: list[str]
    y: Floats
    v: Floats

    @classmethod
    def of(cls, comparison: Comparison, new: Evidence) -> SiteEffects:
        as_size = comparison.constraint.kind == "d" or not any(comparison.bounds)
        null, sites = comparison.null(new), sorted(new.sites)
        if as_size and new.kind.has_groups:
            pairs = [hedges_g(comparison, new.sites[site].study) for site in sites]
        else:
            effects = (comparison.effect(new.sites[site]) for site in sites)
            pairs = [(effect.estimate - null, effect.se**2) for effect in effects]
        y, v = np.array(pairs).T
        return cls(comparison, as_size, null, sites, y, v)

    @cached_property
    def fit(self) -> MetaFit:
        return random_effects(self.y, self.v)

    def unit(self, effect: Effect) -> float:
        """Of `y`, in the units of the study whose effect this is."""
        return effect.unit if self.as_size else 1.0


def hedges_g(comparison: Comparison, site: Study) -> tuple[float, float]:
    """g = J·d and its variance Σc²/n + g²/2N (Hedges, 1981). A size with no SD needs no J."""
    pooled = Observed.of(site.with_equal_variances())
    effect = pooled.effect(comparison.weights, comparison.multiple, is_d=True)
    if not isfinite(effect.people):
        return effect.size, effect.size_variance
    named, layout = comparison.weights != 0, site.design.cells
    df = effect.people - (len(set(layout.group[named])) if layout else named.sum())
    # With one df the mean of d is infinite, so the correction for two stands in.
    half = max(df, 2) / 2
    g = effect.times(exp(lgamma(half) - lgamma(half - 0.5)) / sqrt(half))
    return g.size, g.size_variance


@dataclass(frozen=True, eq=False)
class OverSites:
    """A new study, with or without sites, and the comparisons that are made in it."""

    given: Evidence
    compared: Sequence[Comparison]

    @cached_property
    def effects(self) -> list[SiteEffects]:
        return [SiteEffects.of(comparison, self.given) for comparison in self.compared]

    @cached_property
    def judged(self) -> Evidence:
        """The study as the comparisons are judged on it. Only random sites change it."""
        return _pooled(self.given, self.effects) if self.given.has_random_sites else self.given


def _pooled(new: Evidence, effects: list[SiteEffects]) -> Evidence:
    """The study that random sites make.

    It keeps its groups and their SDs. Its values move until each comparison is the sites' pooled
    effect, and their covariance is that of the pooled effects, on k − 1 df. Comparisons that follow
    from each other are reconciled by least squares.
    """
    study, W = new.study, np.array([each.comparison.weights for each in effects])
    y, v = np.array([(each.y, each.v) for each in effects]).transpose(1, 2, 0)
    V = np.array([W @ new.sites[site].study.design.covariance @ W.T for site in effects[0].sites])
    ratios = np.sqrt(v / np.einsum("sjj->sj", V))
    V = V * ratios[:, :, None] * ratios[:, None, :]
    means, covariance = pool_comparisons(y, V, [each.fit for each in effects])

    units = np.array([each.unit(each.comparison.effect(new)) for each in effects])
    pooled = means * units + [each.null for each in effects]
    inverse = np.linalg.pinv(W, rcond=1e-10)
    centre = study.centre + inverse @ (pooled - W @ study.centre)
    # What no comparison touches keeps the covariance that it had.
    moved, rest = inverse * units / study.scale, np.eye(len(centre)) - inverse @ W
    covariance = moved @ covariance @ moved.T + rest @ study.design.covariance @ rest.T
    design = study.design.with_random_effects((covariance + covariance.T) / 2, len(y) - 1)
    box, shift = new.rounding, centre - study.centre
    return replace(
        new,
        study=Study(centre, design, study.sds),
        rounding=Box(box.low + shift, box.high + shift) if box else None,
        own_test=None,
    )
