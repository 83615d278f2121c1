"""The conclusion for one hypothesis, and the grounds that a reader is given for it."""

from dataclasses import dataclass

from ...result.conclusions import DecidingSample, Grounds
from ...result.hypotheses import HypothesisResult
from ...stats.inference.key_parts import KeyParts
from ...stats.inference.rule import Ruling, conclude
from ...stats.inference.t_tests import Observed
from ...stats.planning.claim_power import deciding_size
from ...studies.evidence import Evidence
from ..key_parts import has_random_effects, special_test
from ..prepare import Question, Replication
from .headline_effects import headline_effects
from .significance import significance


@dataclass(frozen=True, eq=False)
class Judge:
    """Applies the rule to any study of a claim: the new one, one of its sites, or a variant."""

    key: KeyParts
    equivalence_margin: float | None

    def finding(self, new: Evidence, rejects: bool) -> Ruling:
        test = special_test(new, self.key.claim)
        return conclude(self.key, new.study, rejects, self.equivalence_margin, test)


def mark_key_parts(entry: HypothesisResult, key: KeyParts) -> None:
    for constraint, origin in zip(entry.constraints, key.origins, strict=True):
        constraint.key_part = origin is not None
        constraint.only_direction = origin is not None and origin.is_direction


def add_conclusion(
    entry: HypothesisResult,
    judge: Judge,
    replication: Replication,
    question: Question,
    new: Evidence,
) -> None:
    key, found = judge.key, judge.finding(new, entry.rejects)
    observed = Observed.of(new.study, special_test(new, key.claim))
    as_typed = observed.shows(key.claim, key.alpha)[:, 0] & ~key.claim.equality
    shown = list(found.equivalent) or as_typed.tolist()
    directions = observed.shows(key.claim_directions, key.alpha)[:, 0].tolist()
    for row, (constraint, origin) in enumerate(zip(entry.constraints, key.origins, strict=True)):
        if origin is not None:
            part = found.parts[origin.part]
            constraint.shown, constraint.smaller = part.shown, part.smaller
        elif found.equivalent or constraint.relation != "=":
            constraint.shown = shown[row]
        if constraint.relation != "=":
            constraint.direction_shown = directions[row]
    entry.conclusion = found.conclusion
    entry.grounds = Grounds(
        line=found.line,
        key_parts=key.k,
        original_showed=key.original_showed,
        claims_an_effect=bool(key.open_ended.any()),
        overall_shown=found.overall_shown,
        whole_claim_shown=all(shown),
        opposed=[row for row in _opposed(key, observed) if not shown[row]],
        random_effects=any(has_random_effects(new, weights) for weights in key.claim.A),
        effects=headline_effects(question.hypothesis, key, entry, replication.original, new),
    )
    for effect in entry.grounds.effects:
        effect.test = significance(effect, question.hypothesis, new, key.alpha)


def _opposed(key: KeyParts, new: Observed) -> list[int]:
    rows = key.claim_directions if key.open_ended.any() else key.claim
    below, above = (new.shows(side, key.alpha)[:, 0] for side in (rows.mirrored(), rows))
    return [row for row, outside in enumerate(below | (above & rows.equality)) if outside]


def deciding_sample(key: KeyParts, replication: Replication) -> DecidingSample:
    spec, sizing = replication.spec, replication.sizing
    found = deciding_size(key, sizing, spec.target_power, spec.seed)
    if_real, if_absent = (
        replication.per_group(sizing.sizes(n)) if n else None
        for n in (found.if_real, found.if_absent)
    )
    return DecidingSample(if_real=if_real, if_absent=if_absent, max_n=sizing.max_n)
