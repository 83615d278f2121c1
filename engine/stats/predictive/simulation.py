"""The distribution of F̄ for predicted studies: exact for one comparison, and otherwise drawn.

Everything is in units of the draw's σ, and in the space of the rows' slack, so the cost depends
on neither the sample sizes nor the groups that the hypothesis leaves out.
"""

from __future__ import annotations

from functools import cached_property
from math import inf, isinf

import numpy as np

from ...arrays import Floats
from ...hypothesis.matrices import Rows
from ...text import name_key
from ..model import Design, Population, Study
from ..numerics.sobol import FEWEST, normal_scores, variance_ratios
from ..solvers.projection import Projection, orthonormal_basis
from .draws import Distribution, Draws
from .exact import Exact, limits_of, with_one_variance, with_own_variances
from .misfit import Misfit


class Claim:
    """H_RF and the original, arranged so that no result depends on the order of typing.

    `group_order` lists the groups by their values rather than as typed. `rows` are the
    constraints, equalities first and then from the likeliest to fail. `independent` indexes the
    rows that are no combination of earlier ones: each takes one dimension of the noise.
    `limits` are the same constraints if they all bound one comparison. The seed then has no part:
    the little that cannot be integrated is simulated from fixed points.
    """

    def __init__(self, rows: Rows, original: Study, seed: int) -> None:
        self.original = original
        variances = np.diag(original.design.covariance)
        self.group_order = sorted(
            range(len(variances)),
            key=lambda j: (
                (original.centre[j], variances[j]) if original.design.has_groups else (),
                name_key(rows.groups[j]),
            ),
        )
        rows = rows.canonical(self.group_order)
        # The rows likeliest to fail get the first Sobol dimensions, which are the most even.
        z = original.slack(rows) / (original.scale * original.design.spread(rows.A))
        self.rows = rows.select(np.lexsort((z.round(6), ~rows.equality)))
        root = np.linalg.cholesky(original.design.covariance)
        self.independent = orthonormal_basis(self.rows.A @ root)[1]
        self.limits = limits_of(self.rows)
        self.seed = seed if self.limits is None else 0


class Simulation:
    """Studies of one design, to be tested against a claim."""

    def __init__(self, claim: Claim, design: Design) -> None:
        design = design.predicted_by(claim.original.design)
        self.claim, self.design = claim, design
        self._rank = len(claim.independent)
        self._factors: dict[bytes, Floats] = {}

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.claim.rows, self.design.covariance)

    @property
    def is_exact(self) -> bool:
        return isinstance(self.predicted(), Exact)

    @cached_property
    def _pooling(self) -> Floats:
        """The weights of the groups' variances: a row for each bound on d, and a last for all."""
        rows = self.claim.rows
        pairs = np.vstack([rows.A[rows.standardised], np.ones(len(rows.groups))])
        return self.design.pair_weights(pairs)

    def predicted(self, centre: Floats | None = None, extra_variance: float = 0.0) -> Distribution:
        """Studies that the original predicts, optionally from other means or with more spread."""
        original = self.claim.original
        covariance = original.design.covariance + self.design.covariance
        return self._distribution(
            Population(original.centre if centre is None else centre, original.scale),
            covariance + extra_variance * original.design.of_one_person,
            original.design.df,
        )

    def from_population(self, population: Population) -> Distribution:
        return self._distribution(population, self.design.covariance, inf)

    def predicted_with_own_variances(self) -> Distribution:
        """Studies that the original predicts when each group has its own σ."""
        original, design, rows = self.claim.original, self.design, self.claim.rows
        limits = self.claim.limits
        if limits and (exact := with_own_variances(limits, original, design)):
            return exact
        order, size = np.array(self.claim.group_order), len(original.centre)
        spread = np.sqrt(np.diag(original.design.covariance + design.covariance))
        slack = _raw_slack(rows, original.centre)[:, None] / original.scale
        relative, old_df = original.sds / original.scale, original.design.group_df
        factor = (rows.A * spread * relative)[:, order]
        pooling = (self._pooling * relative**2)[:, order]

        def studies(scores: Floats) -> tuple[Floats, Floats]:
            noise, for_sigma, for_sample = scores.reshape(3, size, -1)
            # Each group's true SD, and its variance in the new sample, over the original's.
            true = _each_group(old_df[order], for_sigma, power=-0.5)
            sample = _each_group(design.group_df[order], for_sample)
            sample *= true
            sample *= true
            true *= noise
            return self._bounded(factor @ true + slack, pooling, sample)

        return Draws(Misfit(3 * size, studies, self.projection), self.claim.seed)

    def rising_direction(self, threshold: float) -> Floats:
        """The direction in which to move the original's means so that more draws exceed it.

        This is the score-function estimate: the mean noise of the draws that do exceed it.
        """
        draws = self.predicted()
        if isinstance(draws, Exact):
            # One comparison can only move along itself, and callers try both ways.
            along: Floats = -self.claim.rows.A[0]
            return along
        draws.extend_to(4 * FEWEST)
        beyond = draws.values.ravel() > threshold
        scores = next(normal_scores(draws.misfit.dimensions, draws.seed, 0, draws.size))
        noise = scores[: self._rank] @ (beyond - beyond.mean())
        covariance = self.claim.original.design.covariance + self.design.covariance
        independent = self.claim.independent
        factor = self._noise_factor(covariance)[independent]
        direction: Floats = self.claim.rows.A[independent].T @ np.linalg.solve(factor.T, noise)
        return direction

    def _noise_factor(self, covariance: Floats) -> Floats:
        """L with LLᵀ = A·covariance·Aᵀ, triangular in the independent rows."""
        if (key := covariance.tobytes()) not in self._factors:
            whitened = self.claim.rows.A @ np.linalg.cholesky(covariance)
            q, r = np.linalg.qr(whitened[self.claim.independent].T)
            self._factors[key] = whitened @ (q * np.sign(np.diag(r)))
        return self._factors[key]

    def _distribution(
        self, population: Population, covariance: Floats, sigma_df: float
    ) -> Distribution:
        limits = self.claim.limits
        exact = limits and with_one_variance(limits, population, covariance, sigma_df, self.design)
        return exact or self._draws(population, covariance, sigma_df)

    def _draws(self, population: Population, covariance: Floats, sigma_df: float) -> Draws:
        design, rank, rows = self.design, self._rank, self.claim.rows
        # d constraints need their groups' own variances; all other groups share one draw.
        in_d = (rows.A[rows.standardised] != 0).any(axis=0) & design.pools_groups
        own_groups = [j for j in self.claim.group_order if in_d[j] and design.group_df[j]]
        factor = self._noise_factor(covariance)
        slack = _raw_slack(self.claim.rows, population.centre)[:, None] / population.scale
        if design.participants_only:
            # The variance is that of the standard errors alone, so a bound on d does not vary.
            slack -= (rows.standardised * rows.b)[:, None]
        own_df = design.group_df[own_groups]
        variances_known = isinf(design.df) and isinf(sigma_df)
        if design.pools_groups:
            rest_df = design.df - own_df.sum()
            dfs = np.array([rest_df, *own_df])
            pooling = np.hstack([np.zeros((len(self._pooling), 1)), self._pooling[:, own_groups]])
            pooling[-1, 0] = rest_df / design.df
        else:
            dfs, pooling = np.array([self._hotelling_df]), np.ones((len(self._pooling), 1))
            if design.cells:
                pooling *= self._hotelling_df / design.df

        def studies(scores: Floats) -> tuple[Floats, Floats]:
            drawn = factor @ scores[:rank]
            if variances_known:
                return self._bounded(drawn + slack, pooling, np.ones((len(dfs), 1)))
            # σ² = s²·ν/χ²(ν), so in units of σ the means shrink by √(χ²/ν).
            if isinf(sigma_df):
                drawn += slack
            else:
                drawn += slack * variance_ratios(sigma_df, scores[rank], power=0.5)
            return self._bounded(drawn, pooling, _each_group(dfs, scores[rank + 1 :]))

        for_variances = 0 if variances_known else 2 + len(own_df)
        return Draws(Misfit(rank + for_variances, studies, self.projection), self.claim.seed)

    @cached_property
    def _hotelling_df(self) -> float:
        """The df of the χ² that divides the squared distance, if groups are not pooled.

        A distance in j scores per person, measured by their estimated covariance, is Hotelling's
        T², with the divisor χ²(ν − j + 1)/ν. Under inequalities j varies with how many bind,
        and taking its largest value errs towards not rejecting.
        """
        df, layout = self.design.df, self.design.cells
        if layout is None:
            return df
        return df + 1 - min(layout.scores_in(self.claim.rows.A), self._rank, int(df))

    def _bounded(self, slack: Floats, pooling: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """The slack less the bounds of d constraints, in place, and the pooled variance."""
        rows, pooled = self.claim.rows, pooling.dot(variances)
        if len(pooled) > 1 and not self.design.participants_only:
            slack[rows.standardised] -= rows.b[rows.standardised, None] * np.sqrt(pooled[:-1])
        return slack, pooled[-1]


def _each_group(dfs: Floats, scores: Floats, power: float = 1) -> Floats:
    """(χ²/df) to a power, with a row for each df."""
    ratios = np.empty_like(scores)
    for row, df in enumerate(dfs.tolist()):
        ratios[row] = variance_ratios(df, scores[row], power)
    return ratios


def _raw_slack(rows: Rows, centre: Floats) -> Floats:
    """The slack before the bounds of d constraints, which differ from draw to draw."""
    return rows.A @ centre - rows.bounds(0.0)
