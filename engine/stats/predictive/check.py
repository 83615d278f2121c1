"""The prior predictive check (Zondervan-Zwijnenburg, van de Schoot & Hoijtink): p and power."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import hypot, isfinite, sqrt

import numpy as np
from scipy.special import betaincinv

from ... import progress
from ...arrays import Floats
from ...verdicts import Verdict
from ..numerics.sobol import MOST
from .draws import Distribution, Draws
from .exact import Exact
from .tails import FLOOR, Tail

POWER_SE = 0.0015
# A result this many standard errors from its threshold is safe from simulation noise.
_SAFE_SES = 4
_FIRST_DRAWS = 2**16
_FEWEST_BEYOND = 10
# Below this, too few ordinary draws fall in the tail to give p to a tenth of itself.
_FAR_TAIL = 0.002
_MOST_BINS = 40
# A histogram of less than this in all has no shape worth finding.
_FAINTEST = 1e-9


@dataclass(frozen=True, slots=True)
class Probability:
    """A probability or, when `is_bound`, an upper bound on one. `se` is 0 if it is exact."""

    value: float
    se: float
    is_bound: bool = False

    def near(self, threshold: float) -> bool:
        """Whether simulation error could put the true value on the other side of `threshold`."""
        if self.is_bound:
            return self.value >= threshold
        return abs(self.value - threshold) < _SAFE_SES * self.se


@dataclass(frozen=True, slots=True)
class Power:
    """The decision rule at one design, and its chance of rejecting under H_a."""

    power: Probability
    alpha0: Probability
    critical_value: float
    critical_value_se: float = 0.0
    # The parts of power's standard error that come from each simulation.
    null_se: float = 0.0
    alternative_se: float = 0.0


@dataclass(frozen=True, slots=True)
class Histogram:
    """The predictive distribution of F̄ above zero, in bins of equal width in √F̄."""

    edges: list[float]
    shares: list[float]
    beyond: float


@dataclass(frozen=True, slots=True)
class Check:
    """How unusual the new study is, given the original."""

    f_bar: float
    p: Probability
    rule: Power
    alpha: float
    target_power: float

    @property
    def verdict(self) -> Verdict:
        """The paper's Figure 3."""
        powerful = self.rule.power.value >= self.target_power
        if self.f_bar == 0:
            return "confirmed"
        if self.p.value < self.alpha:
            return "rejected" if powerful else "rejected_low_power"
        return "not_rejected" if powerful else "inconclusive"


def check(
    null: Distribution,
    alternative: Distribution,
    observed: float,
    alpha: float,
    target: float,
    most: int = MOST,
) -> Check:
    """p and power from the same predicted studies, so p < α exactly when F̄ exceeds c."""
    while True:
        p, size = p_value(null, observed, alpha, most), null.size
        rule = power(null, alternative, alpha, target, most)
        if null.size == size or observed == 0:
            break
    if isinstance(null, Draws) and p.value < _FAR_TAIL and not p.near(alpha):
        p = _far_tail(null, observed, p)
        if rule.alpha0.value < p.value:
            # α₀ is never less than p, and was counted among fewer draws.
            rule = replace(rule, alpha0=replace(rule.alpha0, value=p.value))
    return Check(observed, p, rule, alpha, target)


def p_value(
    null: Distribution, observed: float, alpha: float | None, most: int = MOST
) -> Probability:
    """P(F̄ ≥ observed).

    Draws are doubled, up to `most`, until p has the default accuracy and is clearly on one side of
    `alpha`.
    """
    if observed == 0:
        return Probability(1.0, 0.0)
    if isinstance(null, Exact):
        return _exact_tail(null, observed)
    null.extend_to(min(_FIRST_DRAWS, most))
    while True:
        p = _tail(null, null.above(observed, inclusive=True))
        precise = p.se <= (0.0003 if p.value <= 0.1 else 0.001)
        if null.size >= most or (precise and not (alpha and p.near(alpha))):
            return p
        null.extend_to(2 * null.size)


def power(
    null: Distribution,
    alternative: Distribution,
    alpha: float,
    target: float | None,
    most: int = MOST,
) -> Power:
    """The critical value at `alpha`, and the probability of exceeding it under H_a.

    Draws are doubled, up to `most`, until power has the default accuracy and is clearly on one side
    of `target`.
    """
    if isinstance(null, Exact):
        c = null.exceeded_by(alpha)
        return Power(Probability(alternative.chance_above(c), 0.0), _exact_tail(null, 0.0), c)
    assert isinstance(alternative, Draws)  # the route depends on the claim and the design alone
    null.extend_to(min(_FIRST_DRAWS, most))
    alternative.extend_to(min(_FIRST_DRAWS // 2, most))
    while True:
        rule = _power(null, alternative, alpha)
        if rule.power.se <= POWER_SE and not (target and rule.power.near(target)):
            return rule
        parts = [(rule.null_se, null), (rule.alternative_se, alternative)]
        growing = [(se, draws) for se, draws in parts if draws.size < most]
        if not growing:
            return rule
        largest = max(se for se, _ in growing)
        for se, draws in growing:
            if se >= largest / 2:
                draws.extend_to(2 * draws.size)


def histogram(null: Distribution, marks: list[float]) -> Histogram:
    """The distribution of F̄ above zero, for the report's figure.

    It covers 99% of the violating studies, and each of `marks`, such as the observed F̄, that is
    not far beyond them.
    """
    violating = null.chance_above(0.0)
    if isinstance(null, Exact):
        infinite, bins, visible = 0.0, _MOST_BINS, violating > _FAINTEST
    else:
        infinite = float(np.isinf(null.values).mean())
        count = (violating - infinite) * null.size
        bins, visible = int(np.clip(sqrt(count), 8, _MOST_BINS)), count >= _FEWEST_BEYOND
    bulk = sqrt(null.exceeded_by(infinite + 0.01 * (violating - infinite))) if visible else 2.0
    end = max([bulk, *(1.12 * sqrt(mark) for mark in marks if sqrt(mark) < 3 * bulk)])
    edges = np.linspace(0, end, bins + 1) ** 2
    beyond = null.chances_above(edges).clip(0, 1)
    return Histogram(edges.tolist(), (0.0 - np.diff(beyond)).clip(0).tolist(), float(beyond[-1]))


def _far_tail(null: Draws, observed: float, counted: Probability) -> Probability:
    """A p too small for the ordinary draws; the `counted` one if it cannot be improved."""
    progress.report("Estimating a very small p")
    tail = Tail(null.misfit, observed, null.seed)
    if not tail.is_reachable():
        return counted
    p, se = tail.probability() or (0.0, 0.0)
    return Probability(p, se) if p else Probability(FLOOR, 0.0, is_bound=True)


def _exact_tail(null: Exact, threshold: float) -> Probability:
    probability = null.chance_above(threshold)
    return Probability(max(probability, null.floor), 0.0, is_bound=probability < null.floor)


def _standard_error(draws: Draws, per_scrambling: Floats) -> float:
    # Sobol points are so even that all scramblings can agree; a count is still uncertain by one.
    spread = float(per_scrambling.std(ddof=1)) / sqrt(len(per_scrambling))
    return hypot(spread, 1 / draws.size)


def _tail(draws: Draws, per_scrambling: Floats) -> Probability:
    share = Probability(float(per_scrambling.mean()), _standard_error(draws, per_scrambling))
    total = draws.size
    count = round(share.value * total)
    if count >= _FEWEST_BEYOND:
        return share
    # Clopper and Pearson's bound: a handful of draws says little, and none does not mean zero.
    return Probability(float(betaincinv(count + 1, total - count, 0.95)), share.se, is_bound=True)


def _power(null: Draws, alternative: Draws, alpha: float) -> Power:
    c = null.exceeded_by(alpha)
    size, rejections = null.above(c), alternative.above(c)
    # Woodruff (1952): the error of a quantile is the error of its tail share, carried through
    # the local slope. The same slope carries it on to power.
    size_se = _standard_error(null, size)
    low, high = null.exceeded_by(alpha + 2 * size_se), null.exceeded_by(alpha - 2 * size_se)
    slope = (alternative.chance_above(low) - alternative.chance_above(high)) / (4 * size_se)
    se = _standard_error(alternative, rejections - slope * size)
    alpha0 = _tail(null, null.above(0.0))
    return Power(
        power=Probability(float(rejections.mean()), hypot(se, slope / null.size)),
        alpha0=Probability(1.0, 0.0) if alpha0.value == 1 else alpha0,
        critical_value=c,
        critical_value_se=(high - low) / 4 if isfinite(high) else 0.0,
        null_se=slope * size_se,
        alternative_se=_standard_error(alternative, rejections),
    )
