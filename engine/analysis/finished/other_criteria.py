"""The other replication criteria, for each comparison that a hypothesis makes."""

from collections.abc import Callable
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ...hypothesis.matrices import Hypothesis
from ...result.companions import CRITERIA, Companion
from ...stats.companions import bayes, criteria
from ...stats.companions.anova import Anova, replication_bayes_factor
from ...stats.companions.hybrid import Hybrid, hybrid
from ...stats.companions.undefined import ALPHA, Undefined, computed
from ...stats.inference.effects import Effect, Observed
from ...stats.inference.flaws import flaw_of
from ...stats.inference.key_parts import Standards
from ...stats.p_rep import p_pos, p_same
from ...studies.evidence import Evidence
from ..comparisons import comparisons

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

D = TypeVar("D", bound="DataclassInstance")
Pair = tuple[Effect, Effect]

# What the keys call an effect of each kind, its variance and its interval.
_KEYS = {
    "two_group": ("d", "d_variance", "d_ci95"),
    "correlation": ("fisher_z", "variance", "ci95"),
}


def companions(
    hypothesis: Hypothesis, standards: Standards, original: Evidence, new: Evidence
) -> list[Companion]:
    entries, studies = [], (original, new)
    for comparison in comparisons(hypothesis):
        kind, classical = comparison.kind(original), None
        before, after = (comparison.from_null(study, original) for study in studies)
        if kind == "two_group":
            first, second = (_students_t(comparison.weights, study) for study in studies)
            classical = first if before.estimate else before, second
        entry = Companion(comparison=comparison.label(original), kind=kind, met={}, undefined={})
        entries.append(with_criteria(entry, (before, after), classical, standards))
    if len(original.names) > 2 and all(e.study.design.pools_groups for e in studies):
        anovas = [
            Anova(1 / np.diag(s.design.covariance), s.centre, s.scale, s.design.df)
            for s in (original.study, new.study)
        ]
        entries.append(of_all_groups(*anovas))
    return entries


def _students_t(weights: np.ndarray, evidence: Evidence) -> Effect:
    """Of two groups on their own."""
    return Observed.of(evidence.study.with_equal_variances()).effect(np.sign(weights), is_d=True)


def with_criteria(
    entry: Companion, effects: Pair, classical: Pair | None, standards: Standards
) -> Companion:
    """`classical` holds two groups' pooled t tests, for the methods that are defined by those."""
    for role, effect in zip(("original", "replication"), effects, strict=True):
        _describe(entry, role, effect)
    original, new = effects
    add = _adder(entry, flaw_of(original), flaw_of(new))
    add("vote", criteria.Vote, lambda: criteria.vote(original, new, standards.tail))
    add("interval", criteria.Coverage, lambda: criteria.coverage(original, new))
    add("difference", criteria.Difference, lambda: criteria.difference(original, new))
    margin = standards.equivalence_margin
    add("equivalence", criteria.Equivalence, lambda: criteria.equivalence(original, new, margin))
    add("pooled", criteria.FixedEffect, lambda: criteria.fixed_effect(original, new))
    add("hybrid", Hybrid, lambda: hybrid(*(classical or effects), of_d=bool(classical)))
    add("sceptical", criteria.Sceptical, lambda: criteria.sceptical(original, new))
    if classical:
        usable = not flaw_of(original)
        entry.prep_pos_known_variance = p_pos(original.t) if usable else None
        entry.prep_same_known_variance = p_same(original.t) if usable else None
        tail = standards.original_tail
        add("telescopes", criteria.Telescopes, lambda: criteria.telescopes(original, new, tail))
        add("bf_replication", bayes.Replication, lambda: bayes.replication(*classical))
        add("bf_default", bayes.Default, lambda: bayes.default(*classical))
        add("bf_one_sided", bayes.OneSided, lambda: bayes.one_sided(*classical))
        add("bf_updating", bayes.Updating, lambda: bayes.updating(*classical))
    return _judged(entry)


def of_all_groups(original: Anova, new: Anova) -> Companion:
    entry = Companion(comparison="all groups", kind="anova", met={}, undefined={})
    entry.original_F, entry.original_df, entry.original_p = original.test or (None,) * 3
    entry.replication_F, entry.replication_df, entry.replication_p = new.test or (None,) * 3
    add = _adder(entry, original.flaw, new.flaw)
    add("bf_replication", bayes.Replication, lambda: replication_bayes_factor(original, new))
    return _judged(entry)


def _describe(entry: Companion, role: str, effect: Effect) -> None:
    keys = [*_KEYS.get(entry.kind, ("estimate", "variance", "ci95")), "p"]
    keys += ["t"] if entry.kind == "two_group" else []
    values: list[object] = [None] * 5
    if not flaw_of(effect):
        size = effect.size_interval(ALPHA)
        values = [size.estimate, effect.size_variance, size.ends, effect.p, effect.t]
    for key, value in zip(keys, values, strict=False):
        setattr(entry, f"{role}_{key}", value)


def _adder(
    entry: Companion, original_flaw: str | None, new_flaw: str | None
) -> Callable[[str, type[D], Callable[[], D]], None]:
    """Gives the entry the fields of a method's answer, or nulls and the reason for them."""

    def add(method: str, answer: type[D], compute: Callable[[], D]) -> None:
        try:
            if original_flaw:
                raise Undefined(f"The original study {original_flaw}.")
            if new_flaw:
                raise Undefined(f"The replication {new_flaw}.")
            values = asdict(computed(compute))
        except Undefined as reason:
            values = dict.fromkeys(field.name for field in fields(answer))
            entry.undefined[method] = str(reason)
        for name, value in values.items():
            setattr(entry, name, value)

    return add


def _judged(entry: Companion) -> Companion:
    for name, criterion in CRITERIA.items():
        if (value := criterion.value(entry)) is not None:
            entry.met[name] = criterion.passes(value)
    return entry
