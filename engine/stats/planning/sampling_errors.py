"""The chance part of future studies: how their means and SDs stray from the true ones."""

from __future__ import annotations

from math import isfinite

import numpy as np

from ...arrays import Floats
from ..inference.t_tests import Batch
from ..model import Design, Study
from ..numerics.sobol import normal_scores, variance_ratios
from ..predictive.simulation import Claim


def true_sds(original: Study) -> Floats:
    """In units of σ. Independent groups share one SD; repeated measures keep their own."""
    if original.design.pools_groups:
        return np.ones(len(original.sds))
    return original.sds / original.scale


def typical(original: Study, design: Design, centres: Floats) -> Batch:
    """Studies with these centres whose SDs come out at the true ones, in raw units."""
    sds = original.scale * true_sds(original)
    return Batch(design, centres, np.broadcast_to(sds[:, None], centres.shape))


class Chance:
    """The same random scores for every design, so that a power rises smoothly with n.

    Everything is in units of σ, and no result depends on the order in which groups were typed.
    """

    def __init__(self, claim: Claim, draws: int) -> None:
        self._order, self._sds = np.array(claim.group_order), true_sds(claim.original)
        rows = claim.rows
        # A d needs its groups' own variances; all other groups share one draw.
        in_d = rows.A[rows.standardised & claim.original.design.pools_groups]
        self._own = [j for j in claim.group_order if in_d[:, j].any()]
        size = len(self._order)
        scores = np.hstack(list(normal_scores(size + 2 + len(self._own), claim.seed, 0, draws)))
        self._for_centres, self._for_own = scores[:size], scores[size + 2 :]
        self._for_rest, self._for_sigma = scores[size : size + 2]

    def errors(self, covariance: Floats) -> Floats:
        """Normal errors of the centres."""
        root = np.linalg.cholesky(covariance[np.ix_(self._order, self._order)])
        errors: Floats = root[np.argsort(self._order)] @ self._for_centres
        return errors

    def sds(self, design: Design) -> Floats:
        """Each group's sample SD, with (df · s²/σ²) ~ χ²(df)."""
        rest_df = design.df - design.group_df[self._own].sum()
        sds = np.outer(self._sds, _sd_ratios(rest_df, self._for_rest))
        for j, scores in zip(self._own, self._for_own, strict=True):
            sds[j] = _sd_ratios(design.group_df[j], scores)
        return sds

    def original_sd_ratios(self, df: float) -> Floats:
        """The original's SD over the true one, drawn from its posterior."""
        return _sd_ratios(df, self._for_sigma)


def _sd_ratios(df: float, scores: Floats) -> Floats:
    if df > 0 and isfinite(df):
        return np.sqrt(variance_ratios(df, scores))
    return np.ones_like(scores)
