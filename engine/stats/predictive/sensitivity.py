"""Would the verdict survive unequal variances, heterogeneity or an inflated original?"""

from dataclasses import replace
from functools import cache
from math import log, sqrt

import numpy as np

from ...hypothesis.matrices import Rows
from ..inference.effects import Observed
from ..model import Population, Study
from ..numerics.integer_search import FINE, first_crossing
from ..numerics.sobol import FEWEST, enough
from .check import Probability, p_value
from .draws import Distribution
from .simulation import Simulation

# These figures are given to two digits, which needs fewer draws than the verdict does.
_SEARCH_DRAWS = 2**15
_OWN_VARIANCE_DRAWS = 2**18


def p_with_own_variances(simulation: Simulation, observed: float, alpha: float) -> Probability:
    """The p-value when each group has its own σ; the original needs an SD in every group."""
    null = simulation.predicted_with_own_variances()
    return p_value(null, observed, alpha, enough(_OWN_VARIANCE_DRAWS, alpha))


def with_spreads_of(original: Study, new: Study, rows: Rows) -> Study:
    """The original with its effects in SDs, but predicting groups that vary as the new ones do."""
    design = original.design
    if design.cells:
        before, after = (
            Observed.of(s).effects(rows).unit.mean() / s.scale for s in (original, new)
        )
        of_one_person = new.design.of_one_person * (before / after) ** 2
        return replace(original, design=replace(design, covariance=of_one_person / design.cells.n))
    sds = new.sds * original.scale / new.scale
    # Its means stay as precise as they were, and its SDs become no more so than the new ones.
    covariance = design.covariance * (original.sds / sds) ** 2
    df = np.minimum(design.group_df, new.design.group_df)
    design = replace(design, covariance=covariance, df=float(df.sum()), group_df=df)
    return replace(original, design=design, sds=sds)


def heterogeneity_that_ends_rejection(
    simulation: Simulation, observed: float, alpha: float
) -> float | None:
    """The smallest between-study SD τ at which p reaches α; None if no τ does.

    For several groups τ is that of a standardised difference, which takes τ² from each mean
    across the two studies. One group or estimate varies by τ in each study, hence 2τ².
    """
    original, rows = simulation.claim.original, simulation.claim.rows
    factor = 1 if original.design.has_groups and original.design.samples > 1 else 2
    # Steps of 1% from a hundredth of the smallest standard error, whatever the units. Where p is
    # exact, each is cut into a hundred.
    cuts, within = (100, 0.0) if simulation.is_exact else (1, FINE)
    errors = original.design.spread(rows.A) / np.linalg.norm(rows.A, axis=1)
    start = float(errors.min()) / 100 / sqrt(factor)

    def tau(step: int) -> float:
        return float(start * 1.01 ** (step / cuts))

    @cache
    def gap(step: int) -> float:
        null = simulation.predicted(extra_variance=factor * tau(step) ** 2)
        return _beyond_alpha(null, observed, alpha)

    step = first_crossing(gap, (cuts * step for step in (0, *range(390, 2400, 100))), within)
    return None if step is None else tau(step)


def shrinkage_that_ends_rejection(
    simulation: Simulation, toward: Population, observed: float, alpha: float
) -> float | None:
    """The smallest fraction of the way to H_a's means at which p reaches α; None if none does."""
    centre = simulation.claim.original.centre

    @cache
    def gap(percent: int) -> float:
        null = simulation.predicted(centre + percent / 100 * (toward.centre - centre))
        return _beyond_alpha(null, observed, alpha)

    percent = first_crossing(gap, (1, 25, 50, 75, 100))
    return None if percent is None else percent / 100


def _beyond_alpha(null: Distribution, observed: float, alpha: float) -> float:
    """log(p/α), which is nearly linear in either change."""
    for draws in (enough(FEWEST, alpha), enough(_SEARCH_DRAWS, alpha)):
        p = p_value(null.extend_to(draws), observed, None, draws)
        if not p.near(alpha):
            break
    return log(p.value / alpha)
