"""Every companion criterion for one effect in an original study and its replication."""

import math
from collections.abc import Callable, Iterator
from functools import cache

from scipy.special import ndtr

from ..p_rep import p_pos, p_same
from . import bayes
from .comparison import Answer, Comparison, Method, Undefined, Value, describe, evaluate, first_flaw
from .direction import direction
from .effects import ALPHA, Effect, Estimate, TwoGroups
from .hybrid import hybrid
from .pooling import fixed_effect
from .sceptical import sceptical_p
from .telescopes import small_telescopes

_DIFFERENCE_KEYS = (
    "difference",
    "difference_se",
    "difference_ci95",
    "difference_ci90",
    "difference_p",
    "prediction_interval",
    "replication_in_prediction_interval",
    "p_orig",
    "q_statistic",
    "q_p",
)


def compare(
    original: Effect, new: Effect, margin: float | None = None, *, name: str = "estimate"
) -> Comparison:
    """Apply the criteria that suit the studies' kind. docs/companions.md lists them.

    `margin` is the equivalence margin on the effect's scale. `name` is what the keys call
    the value of an `Estimate`. The methods built on the t distribution need two `TwoGroups`.
    """
    obstacle = first_flaw(original.flaw, new.flaw)
    if isinstance(original, TwoGroups) != isinstance(new, TwoGroups):
        original, new = _as_estimate(original), _as_estimate(new)
    # The exact interval is costly, and both the description and a criterion need it.
    new_interval = cache(new.interval)
    described = _describe("original", original, original.interval, name)
    described |= _describe("replication", new, new_interval, name)
    methods = list(_general_methods(original, new, new_interval, margin))
    if isinstance(original, TwoGroups) and isinstance(new, TwoGroups):
        methods += _two_group_methods(original, new)
        keys = ("prep_pos_known_variance", "prep_same_known_variance")
        described |= describe(original.flaw, keys, lambda: (p_pos(original.t), p_same(original.t)))
    return evaluate(methods, described, obstacle)


def _as_estimate(study: Effect) -> Estimate:
    return Estimate(math.nan, math.nan) if study.flaw else study.estimate


def _describe(
    role: str, study: Effect, interval: Callable[[], tuple[float, float]], name: str
) -> dict[str, Value]:
    def compute() -> Answer:
        shared = (study.estimate.value, study.estimate.variance, interval(), study.p)
        return (*shared, study.t) if isinstance(study, TwoGroups) else shared

    keys = [name, "variance", "ci95", "p"]
    if isinstance(study, TwoGroups):
        keys = ["d", "d_variance", "d_ci95", "p", "t"]
    return describe(study.flaw, [f"{role}_{key}" for key in keys], compute)


def _general_methods(
    original: Effect,
    new: Effect,
    new_interval: Callable[[], tuple[float, float]],
    margin: float | None,
) -> Iterator[Method]:
    yield Method("vote", ("vote_significant_same_direction",), lambda: _vote(original, new))
    yield Method(
        "interval",
        ("original_in_replication_ci",),
        lambda: (_covers(new_interval(), original.estimate.value),),
    )
    yield Method(
        "difference", _DIFFERENCE_KEYS, lambda: _difference(original.estimate, new.estimate)
    )
    yield Method(
        "equivalence",
        ("equivalence_p", "equivalent"),
        lambda: _equivalence(new.estimate.minus(original.estimate), margin),
    )
    yield Method(
        "pooled",
        ("fixed_estimate", "fixed_se", "fixed_ci95", "fixed_p"),
        lambda: _pooled(original.estimate, new.estimate),
    )
    yield Method(
        "hybrid", ("hybrid_estimate", "hybrid_ci95", "hybrid_p"), lambda: hybrid(original, new)
    )
    yield Method(
        "sceptical",
        ("sceptical_p_golden_one_sided",),
        lambda: (sceptical_p(original.estimate, new.estimate),),
    )


def _two_group_methods(original: TwoGroups, new: TwoGroups) -> Iterator[Method]:
    yield Method(
        "telescopes",
        ("telescope_d33", "telescope_p_one_sided"),
        lambda: small_telescopes(original, new),
    )
    yield Method(
        "bf_replication", ("log_bf_replication",), lambda: (bayes.replication(original, new),)
    )
    yield Method(
        "bf_default",
        ("log_bf_jzs_original", "log_bf_jzs_replication"),
        lambda: (bayes.default(original), bayes.default(new)),
    )
    yield Method(
        "bf_one_sided",
        ("log_bf_jzs_replication_one_sided",),
        lambda: (bayes.one_sided(original, new),),
    )
    yield Method(
        "bf_updating", ("log_bf_updating_shared_effect",), lambda: (bayes.updating(original, new),)
    )


def _covers(interval: tuple[float, float], value: float) -> bool:
    return interval[0] <= value <= interval[1]


def _vote(original: Effect, new: Effect) -> Answer:
    """The vote count, which ignores whether the original was significant."""
    return (direction(original) * new.estimate.value > 0 and new.p < ALPHA,)


def _difference(original: Estimate, new: Estimate) -> Answer:
    """One test under four names.

    They are the difference test (Anderson & Maxwell 2016), the prediction interval (Patil,
    Peng & Leek 2016), p_orig (Mathur & VanderWeele 2020) and Q (Cochran 1954).
    """
    gap = new.minus(original)
    p = gap.p
    prediction = Estimate(original.value, gap.variance).interval()
    test = (gap.value, gap.se, gap.interval(), gap.interval(1 - 2 * ALPHA), p)
    return (*test, prediction, _covers(prediction, new.value), p, gap.z**2, p)


def _equivalence(gap: Estimate, margin: float | None) -> Answer:
    """Two one-sided tests that the effects differ by less than the margin.

    Anderson & Maxwell (2016).
    """
    if margin is None:
        raise Undefined("No equivalence margin was given.")
    if not 0 < margin < math.inf:
        raise Undefined("The equivalence margin is not a positive number.")
    p = float(ndtr((abs(gap.value) - margin) / gap.se))
    return p, p < ALPHA


def _pooled(original: Estimate, new: Estimate) -> Answer:
    """The fixed-effect mean of both studies (Anderson & Maxwell 2016)."""
    pooled = fixed_effect([original, new])
    return pooled.value, pooled.se, pooled.interval(), pooled.p
