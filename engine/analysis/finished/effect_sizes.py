"""Each comparison's effect in both studies, as the result records it."""

from collections.abc import Iterator
from dataclasses import replace
from math import isfinite, sinh, sqrt

from ...hypothesis.matrices import Hypothesis
from ...result.conclusions import ComparisonResult, EffectSize, Shortfall, Significance
from ...result.part import finite
from ...stats.inference.effects import Effect
from ...stats.inference.key_parts import KeyParts, Standards
from ...stats.inference.rule import Rulings, difference_test, fixed_references
from ...stats.inference.t_tests import t_cdf, two_sided_p
from ...studies.evidence import Evidence
from ...studies.scales import FISHER_Z
from ..claim_reading import label, weights_as_typed
from ..comparisons import Comparison, comparisons
from ..few_counts import exact_p

# Beyond these df a t is reported as a z, whose p is the same to three decimals.
_AS_GOOD_AS_NORMAL = 2000


def describe_effects(
    hypothesis: Hypothesis, key: KeyParts, ruling: Rulings, original: Evidence, new: Evidence
) -> list[ComparisonResult]:
    """Every comparison once and, if there are several key parts, their average before them."""
    compared = comparisons(hypothesis)
    if len(key.overall.A) and key.open_ended.sum() > 1:
        compared.insert(0, Comparison.of_row(key.overall))
    described = [_describe(one, key.standards, original, new) for one in compared]
    shortfalls = list(_shortfalls(key, ruling, new))
    for comparison, entry in zip(compared, described, strict=True):
        if entry.test and len(ruling.equivalent):
            entry.test.equivalence_p = _equivalence_p(comparison, key.standards, new)
        origins = filter(None, (key.origins[row] for row in comparison.rows))
        if (origin := next(origins, None)) and key.open_ended[origin.part]:
            row = key.directions.A[origin.part]
            entry.shortfalls = [
                _as_typed(shortfall, comparison, row @ comparison.weights > 0, original)
                for shortfall in shortfalls[origin.part]
            ]
    return described


def _describe(
    comparison: Comparison, standards: Standards, original: Evidence, new: Evidence
) -> ComparisonResult:
    constraint, kind = comparison.constraint, original.kind
    scale = kind.scale.of(constraint.coefficients)
    # A size wherever the claim names no raw amount, as the studies' units may differ.
    as_size = kind.has_groups and (constraint.kind == "d" or not any(comparison.bounds))

    def size(effect: Effect, tail: float) -> EffectSize:
        ends = effect.size_interval(2 * tail) if as_size else effect.interval(2 * tail)
        shown = scale.shown
        return EffectSize(estimate=shown(ends.estimate), low=shown(ends.low), high=shown(ends.high))

    before, after = comparison.effect(original), comparison.effect(new)
    null = comparison.null(original)
    t, df = _statistic(after.beyond(null), new, 2 * standards.tail)
    # An equality or a range has no one side, and an upper limit none on which an effect lies.
    has_a_side = constraint.relation != "=" and len(comparison.rows) <= 1
    has_a_side &= constraint.sign * (comparison.bounds[0] - null) >= 0
    sides, sign = standards.sides if has_a_side else 2, constraint.sign
    one_sided_p = t_cdf(-sign * t, df, 0.0) if sides == 1 else None
    p = two_sided_p(t, df) if one_sided_p is None else one_sided_p
    return ComparisonResult(
        label=label(replace(constraint, kind="raw"), original),
        weights=weights_as_typed(constraint, original.names),
        constraints=comparison.rows,
        in_sds=as_size and kind.has_sd,
        bounds=[scale.as_typed(bound) for bound in comparison.bounds],
        original=size(before, standards.original_tail),
        new=size(after, standards.tail),
        test=Significance(
            null=scale.as_typed(null),
            statistic=t,
            df=finite(df),
            p_value=two_sided_p(t, df),
            significant=p < standards.alpha,
            opposite=t * before.beyond(null).estimate < 0,
            one_sided_p=one_sided_p,
            exact_p=exact_p(sign * comparison.weights, sign * null, new, sides),
        ),
    )


def _equivalence_p(comparison: Comparison, standards: Standards, new: Evidence) -> float:
    effect, centre = comparison.effect(new), comparison.bounds[0]
    margin = (standards.equivalence_margin or 0) * (
        1 if new.kind.has_groups else comparison.multiple
    )
    if comparison.constraint.kind != "d":
        effect, centre = effect.beyond(centre), 0.0
    return max(effect.p_below(margin + centre), effect.times(-1).p_below(margin - centre))


def _statistic(effect: Effect, new: Evidence, alpha: float) -> tuple[float, float]:
    """A t and its df, as a paper prints them."""
    df = new.total_n - 2
    if new.kind.scale is FISHER_Z and len(new.names) == 1 and not isfinite(effect.df) and df > 1:
        # Papers give r its t test, which differs from Fisher's only in the rarest of calls.
        t = sinh(effect.estimate) * sqrt(df)
        if not effect.link and (two_sided_p(t, df) < alpha) == (effect.p < alpha):
            return t, df
    return effect.t, effect.df


def _shortfalls(key: KeyParts, ruling: Rulings, new: Evidence) -> Iterator[list[Shortfall]]:
    """For each key part, every test by which it could be smaller."""
    effects, references = new.observed.distances(key.directions), fixed_references(key)
    t, df = difference_test(key.effects, effects)
    for part in range(key.k):
        before, statistic, own_df = key.effects.one(part), float(t[part, 0]), float(df[part, 0])
        shortfalls = [
            Shortfall(
                reference="original",
                size=before.reported_size,
                statistic=statistic,
                df=own_df if own_df < _AS_GOOD_AS_NORMAL else None,
                p_value=t_cdf(statistic, own_df, 0.0),
                significant=bool(ruling.short_of["original"][part, 0]),
            )
        ]
        for reference, (sizes, _) in references.items():
            shortfall = Shortfall(
                reference=reference,
                size=sizes[part],
                p_value=effects.one(part).p_below(float(sizes[part])),
                significant=bool(ruling.short_of[reference][part, 0]),
            )
            shortfalls.append(shortfall)
        yield shortfalls


def _as_typed(
    shortfall: Shortfall, comparison: Comparison, rises: bool, original: Evidence
) -> Shortfall:
    """With its size on the comparison's own side of zero, and as readers know it."""
    size, kind = shortfall.size * (1 if rises else -1), original.kind
    if not kind.has_groups:
        size = kind.scale.of(comparison.weights).shown(size * comparison.multiple)
    return shortfall.model_copy(update={"size": size})
