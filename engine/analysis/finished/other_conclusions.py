"""Whether the conclusion would survive other assumptions."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...result.checks import OtherConclusions
from ...result.hypotheses import HypothesisResult
from ...stats.inference.bootstrap import Bootstrap, calls_for_resampling
from ...stats.inference.effects import Batch
from ...stats.inference.key_parts import KeyParts
from ...stats.inference.rule import RULE, apply_rule
from ...studies.evidence import Evidence
from ...verdicts import Conclusion
from ..comparisons import key_parts_of
from .concluding import conclude

# The box is searched along the overall contrast and this many rows, those nearest to being shown.
_MOST_ROWS = 4


def other_conclusions(
    entry: HypothesisResult, key: KeyParts, original: Evidence, new: Evidence, seed: int
) -> OtherConclusions:
    assert entry.sensitivity
    study, alpha, others = new.study, key.standards.alpha, OtherConclusions()
    rejects = entry.decides
    if rounding := entry.sensitivity.rounding:
        # A rejection that unequal variances set aside is not brought back by rounding.
        answers = {p < alpha and not entry.set_aside for p in rounding.p_range}
        possible = _within_rounding(key, rejects, answers, original, new) - {entry.conclusion}
        others.rounding = [c for c in dict.fromkeys(RULE.values()) if c in possible]
    own_variances = entry.sensitivity.unequal_variances
    if own_variances and study.design.equal_variances and new.has_raw_units:
        separate = replace(new, study=study.with_equal_variances(False))
        both_reject = rejects and own_variances.p_value < alpha
        others.unequal_variances = conclude(key, separate, both_reject)
    scores = [new.raw.scores[name] for name in new.raw.scores and new.names]
    if scores and not new.sites and calls_for_resampling(scores):
        resampled = Bootstrap.of_scores(scores, study, alpha, seed)
        others.resampling = apply_rule(key, resampled, rejects).conclusion
    return others


def _within_rounding(
    key: KeyParts, rejects: bool, answers: set[bool], original: Evidence, new: Evidence
) -> set[Conclusion]:
    """The conclusions at the extremes of both studies, and at each answer that the check gave."""
    possible = {conclude(key, new, answer) for answer in answers - {rejects}}
    centres, study = _extremes(key, new), new.observed
    for before in _extremes(key, original):
        moved = key_parts_of(key.claim, _moved(original, before), key.standards)
        if study.printed:
            possible |= {conclude(moved, _moved(new, c), rejects) for c in centres}
        else:
            shares = apply_rule(moved, Batch(study.design, centres.T, study.sds), rejects).shares()
            possible |= {conclusion for conclusion, share in shares.items() if share}
    return possible


def _extremes(key: KeyParts, evidence: Evidence) -> Floats:
    """The corners of the rounding box that most favour, and most hurt, the claim and its parts."""
    study, box, rows = evidence.study, evidence.rounding, key.claim
    if box is None:
        return study.centre[None]
    z = study.slack(rows) / (study.scale * study.design.spread(rows.A))
    closest = np.argsort(np.minimum(np.abs(z), np.abs(z - 2)), kind="stable")[:_MOST_ROWS]
    signs = np.unique(np.sign(np.vstack([key.overall.A, rows.A[closest]])), axis=0)
    signs = np.vstack([signs, -signs])
    # Just inside, since a value on the edge could as well have been rounded the other way.
    shifts: Floats = 0.999999 * np.abs(signs) * (box.corner(signs) - study.centre)
    return study.centre + shifts


def _moved(evidence: Evidence, centre: Floats) -> Evidence:
    return replace(evidence, study=replace(evidence.study, centre=centre))
