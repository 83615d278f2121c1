"""Whether the conclusion would survive other assumptions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...result.checks import OtherConclusions
from ...result.hypotheses import HypothesisResult
from ...stats.inference.bootstrap import Bootstrap, calls_for_resampling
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
    scores = [new.file.scores[name] for name in new.file.scores and new.names]
    if scores and not new.sites and calls_for_resampling(scores):
        resampled = Bootstrap.of_scores(scores, study, alpha, seed)
        others.resampling = apply_rule(key, resampled, rejects).conclusion
    return others


def _within_rounding(
    key: KeyParts, rejects: bool, answers: set[bool], original: Evidence, new: Evidence
) -> set[Conclusion]:
    """The conclusions at the extremes of both studies, and at each answer that the check gave."""
    possible = {conclude(key, new, answer) for answer in answers - {rejects}}
    after = _extremes(key, new).T
    for moved, before in _key_parts_within_rounding(key, original):
        # A column for each pair of an original and a new study.
        originals = replace(original.observed, centres=before.repeat(after.shape[1], axis=1))
        news = replace(new.observed, centres=np.tile(after, before.shape[1]))
        pairs = replace(moved, effects=originals.distances(moved.directions))
        shares = apply_rule(pairs, news, rejects).shares()
        possible |= {conclusion for conclusion, share in shares.items() if share}
    return possible


def _key_parts_within_rounding(
    key: KeyParts, original: Evidence
) -> Iterator[tuple[KeyParts, Floats]]:
    """The key parts that the original's extremes give, each with a column per such extreme."""
    centres = _extremes(key, original).T
    moved, tail = replace(original.observed, centres=centres), key.standards.original_tail
    # Originals that show the same rows and directions have the same key parts.
    shown = np.vstack([moved.shows(rows, tail) for rows in (key.claim, key.claim_directions)])
    for pattern in np.unique(shown.T, axis=0):
        alike = centres.compress((pattern == shown.T).all(axis=1), axis=1)
        one = replace(original, study=replace(original.study, centre=alike[:, 0]))
        yield key_parts_of(key.claim, one, key.standards), alike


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
