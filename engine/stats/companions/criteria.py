"""The criteria that read each study's one effect. An answer's fields are keys of the result."""

import math
from dataclasses import dataclass

from scipy.special import ndtr

from ..inference.effects import Effect
from ..inference.t_tests import detectable_noncentrality, t_interval, two_sided_p
from .undefined import ALPHA, Undefined, direction

Ends = tuple[float, float]

_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


@dataclass(frozen=True, slots=True)
class Vote:
    vote_significant_same_direction: bool


def vote(original: Effect, new: Effect, tail: float) -> Vote:
    """By the test of the conclusion, whether or not the original was significant."""
    return Vote(direction(original) * new.estimate > 0 and new.p < 2 * tail)


@dataclass(frozen=True, slots=True)
class Coverage:
    original_in_replication_ci: bool


def coverage(original: Effect, new: Effect) -> Coverage:
    interval = new.size_interval(ALPHA)
    return Coverage(interval.low <= original.reported_size <= interval.high)


@dataclass(frozen=True, slots=True)
class Difference:
    difference: float
    difference_se: float
    difference_ci95: Ends
    difference_ci90: Ends
    difference_p: float
    prediction_interval: Ends
    replication_in_prediction_interval: bool
    p_orig: float
    q_statistic: float
    q_p: float


def difference(original: Effect, new: Effect) -> Difference:
    """One test under four names.

    They are the difference test (Anderson & Maxwell, 2016), the prediction interval (Patil,
    Peng & Leek, 2016), p_orig (Mathur & VanderWeele, 2020) and Q (Cochran, 1954).
    """
    gap, se = _gap(original, new)
    p, intervals = two_sided_p(gap / se, math.inf), (_ends(gap, se), _ends(gap, se, 2 * ALPHA))
    prediction = _ends(original.size, se)
    return Difference(gap, se, *intervals, p, prediction, p >= ALPHA, p, (gap / se) ** 2, p)


@dataclass(frozen=True, slots=True)
class Equivalence:
    equivalence_p: float
    equivalent: bool


def equivalence(original: Effect, new: Effect, margin: float | None) -> Equivalence:
    """Two one-sided tests that the effects differ by less (Anderson & Maxwell, 2016)."""
    if margin is None:
        raise Undefined("No equivalence margin was given.")
    gap, se = _gap(original, new)
    p = float(ndtr((abs(gap) - margin) / se))
    return Equivalence(p, p < ALPHA)


@dataclass(frozen=True, slots=True)
class FixedEffect:
    fixed_estimate: float
    fixed_se: float
    fixed_ci95: Ends
    fixed_p: float


def fixed_effect(original: Effect, new: Effect) -> FixedEffect:
    """The inverse-variance weighted mean of both studies (Anderson & Maxwell, 2016)."""
    precise, other = sorted((original, new), key=lambda effect: effect.size_variance)
    share = precise.size_variance / (precise.size_variance + other.size_variance)
    mean = precise.size + share * (other.size - precise.size)
    se = math.sqrt((1 - share) * precise.size_variance)
    return FixedEffect(mean, se, _ends(mean, se), two_sided_p(mean / se, math.inf))


@dataclass(frozen=True, slots=True)
class Sceptical:
    sceptical_p_golden_one_sided: float


def sceptical(original: Effect, new: Effect) -> Sceptical:
    """With the golden recalibration (Held, Micheloud & Pawel, 2022). Success is p ≤ .025."""
    se_o, se_r = math.sqrt(original.size_variance), math.sqrt(new.size_variance)
    largest = max(abs(original.size / se_o), abs(new.size / se_r))
    if largest == 0:
        raise Undefined("Both effects are exactly zero.")
    # The sceptical z scales with both z values, so their squares need not underflow.
    z_o, z_r = original.size / se_o / largest, new.size / se_r / largest
    # √(R² + 4(c − 1)P), as a sum of squares so that rounding cannot make it negative.
    root = math.hypot(z_o**2 - z_r**2, 2 * z_o * z_r * se_o / se_r)
    signed = largest * z_o * z_r * math.sqrt(2 * _GOLDEN_RATIO / (z_o**2 + z_r**2 + root))
    return Sceptical(float(ndtr(-signed)))


@dataclass(frozen=True, slots=True)
class Telescopes:
    telescope_d33: float
    telescope_p_one_sided: float


def telescopes(original: Effect, new: Effect, original_tail: float) -> Telescopes:
    """Whether the new effect is below d₃₃, as in the conclusion (Simonsohn, 2015)."""
    d33 = detectable_noncentrality(original.df, original_tail) * original.size_se
    return Telescopes(d33, new.times(direction(original)).p_below(d33))


def _gap(original: Effect, new: Effect) -> tuple[float, float]:
    return new.size - original.size, math.sqrt(original.size_variance + new.size_variance)


def _ends(value: float, se: float, alpha: float = ALPHA) -> Ends:
    return t_interval(value, se, math.inf, alpha).ends
