"""The conclusion for one hypothesis, and the grounds that a reader is given for it."""

from ...result.conclusions import DecidingSample, Grounds
from ...result.hypotheses import HypothesisResult
from ...stats.inference.effects import Observed
from ...stats.inference.key_parts import KeyParts
from ...stats.inference.rule import RULE, apply_rule
from ...stats.planning.claim_power import deciding_size
from ...studies.evidence import Evidence
from ...verdicts import Conclusion
from ..prepare import Question, Replication
from .effect_sizes import describe_effects


def conclude(key: KeyParts, new: Evidence, rejects: bool) -> Conclusion:
    """The rule for any study of a claim: the new one, one of its sites, or a variant."""
    return apply_rule(key, new.observed, rejects).conclusion


def mark_key_parts(entry: HypothesisResult, key: KeyParts) -> None:
    for constraint, origin in zip(entry.constraints, key.origins, strict=True):
        constraint.key_part = origin is not None
        constraint.only_direction = origin is not None and origin.is_direction


def add_conclusion(
    entry: HypothesisResult,
    replication: Replication,
    question: Question,
    new: Evidence,
) -> None:
    key, study = replication.key_parts[question], new.observed
    ruling, tail = apply_rule(key, study, entry.decides), key.standards.tail
    as_typed = study.shows(key.claim, tail)[:, 0] & ~key.claim.equality
    equivalent = ruling.equivalent[:, 0].tolist()
    shown = equivalent or as_typed.tolist()
    directions = study.shows(key.claim_directions, tail)[:, 0].tolist()
    parts_shown, parts_smaller = ruling.shown[:, 0].tolist(), ruling.smaller[:, 0].tolist()
    for row, (constraint, origin) in enumerate(zip(entry.constraints, key.origins, strict=True)):
        if origin is not None:
            constraint.shown = parts_shown[origin.part]
            constraint.smaller = parts_smaller[origin.part]
        elif equivalent or constraint.relation != "=":
            constraint.shown = shown[row]
        if constraint.relation != "=":
            constraint.direction_shown = directions[row]
    entry.conclusion = ruling.conclusion
    entry.grounds = Grounds(
        line=ruling.line,
        no_fair_test=ruling.conclusion != RULE[ruling.line],
        key_parts=key.k,
        original_showed=key.original_showed,
        claims_an_effect=bool(key.open_ended.any()),
        overall_shown=next(iter(ruling.overall_shown[:, 0].tolist()), None),
        whole_claim_shown=all(shown),
        opposed=[row for row in _opposed(key, study) if not shown[row]],
        random_effects=new.has_random_sites,
        fixed_sites=len(new.sites) > 1 and not new.has_random_sites,
        effects=describe_effects(question.hypothesis, key, ruling, replication.original, new),
    )


def _opposed(key: KeyParts, new: Observed) -> list[int]:
    rows = key.claim_directions if key.open_ended.any() else key.claim
    below, above = (new.shows(side, key.standards.tail)[:, 0] for side in (rows.mirrored(), rows))
    return [row for row, outside in enumerate(below | (above & rows.equality)) if outside]


def deciding_sample(key: KeyParts, replication: Replication) -> DecidingSample:
    spec, sizing = replication.spec, replication.sizing
    needed = deciding_size(key, sizing, spec.target_power, spec.seed)
    if_real, if_absent = (
        replication.per_group(sizing.sizes(n)) if n else None
        for n in (needed.if_real, needed.if_absent)
    )
    return DecidingSample(if_real=if_real, if_absent=if_absent, max_n=sizing.max_n)
