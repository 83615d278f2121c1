"""The chance part of future studies: how their means and SDs stray from the true ones."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...arrays import Floats
from ..inference.effects import Batch
from ..model import Design, Study
from ..numerics.sobol import normal_scores, variance_ratios
from ..predictive.simulation import Claim


def true_sds(original: Study, design: Design) -> Floats:
    """The population SDs that a plan assumes: each group's own, unless its test pools them."""
    pooled = np.full(len(original.sds), original.scale)
    # The covariance of repeated measures already holds their relative SDs.
    if design.cells or (design.pools_groups and design.equal_variances):
        return pooled
    return np.where(original.sds > 0, original.sds, pooled)


@lru_cache(maxsize=4)
def typical(original: Study, design: Design) -> Batch:
    """A study that comes out at the original's centre and the true SDs.

    It is kept, since it remembers the effects that each basis asks for.
    """
    return Batch(design, original.centre[:, None], true_sds(original, design)[:, None])


def true_covariance(original: Study, design: Design, with_original: bool = False) -> Floats:
    """Of a study's centres in raw units, with the original's own if that is uncertain."""
    covariance = design.covariance + with_original * original.design.covariance
    sds = true_sds(original, design) if design.pools_groups else np.array([original.scale])
    in_raw_units: Floats = covariance * np.outer(sds, sds)
    return in_raw_units


class SamplingErrors:
    """The same random scores for every design, so that a power rises smoothly with n.

    No result depends on the order in which groups were typed.
    """

    def __init__(self, claim: Claim, draws: int) -> None:
        self._original, self._order = claim.original, np.array(claim.group_order)
        # The groups that the claim names each have a draw for their variance; the rest share one.
        pools_groups = claim.original.design.pools_groups
        self._own = [j for j in claim.group_order if pools_groups and claim.rows.A[:, j].any()]
        size = len(self._order)
        scores = np.hstack(list(normal_scores(size + 2 + len(self._own), claim.seed, 0, draws)))
        self._for_centres, self._for_own = scores[:size], scores[size + 2 :]
        self._for_rest, self._for_sigma = scores[size : size + 2]

    def of_centres(self, design: Design, with_original: bool = False) -> Floats:
        """Normal errors with the `true_covariance`."""
        covariance = true_covariance(self._original, design, with_original)
        root = np.linalg.cholesky(covariance[np.ix_(self._order, self._order)])
        errors: Floats = root[np.argsort(self._order)] @ self._for_centres
        return errors

    def studies(self, design: Design, centre: Floats | float = 0.0) -> Batch:
        """Simulated studies of a population with this centre."""
        centres = np.reshape(centre, (-1, 1)) + self.of_centres(design)
        if design.participants_only is None:
            return Batch(design, centres, self._sds(design))
        ratios = _sd_ratios(design.df, self._for_rest).clip(design.least_error)
        return replace(typical(self._original, design), centres=centres, error_ratios=ratios)

    def _sds(self, design: Design) -> Floats:
        """Each group's sample SD, with (df · s²/σ²) ~ χ²(df)."""
        own = self._own if design.pools_groups else []
        rest = _sd_ratios(design.df - design.group_df[own].sum(), self._for_rest)
        ratios = np.tile(rest, (len(self._order), 1))
        for j, scores in zip(own, self._for_own, strict=False):
            ratios[j] = _sd_ratios(design.group_df[j], scores)
        return true_sds(self._original, design)[:, None] * ratios

    def original_sd_ratios(self, df: float) -> Floats:
        """The original's SD over the true one, drawn from its posterior."""
        return _sd_ratios(df, self._for_sigma)


def _sd_ratios(df: float, scores: Floats) -> Floats:
    return variance_ratios(df, scores, power=0.5)
