"""Whether the conclusion would survive other assumptions."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...result.checks import OtherConclusions, Sensitivity
from ...result.hypotheses import HypothesisResult
from ...stats.inference.bootstrap import Bootstrap, calls_for_resampling, welch
from ...stats.inference.key_parts import KeyParts
from ...stats.inference.rule import RULE, apply_rule, conclude
from ...stats.inference.t_tests import Batch
from ...studies.evidence import Evidence
from ...verdicts import Conclusion
from ..key_parts import key_parts_of
from .conclusions import Judge

# The box is searched along the overall contrast and this many rows, those nearest to being shown.
_MOST_ROWS = 4


def other_conclusions(
    entry: HypothesisResult, judge: Judge, original: Evidence, new: Evidence, seed: int
) -> OtherConclusions:
    assert entry.sensitivity is not None
    key, margin, study = judge.key, judge.equivalence_margin, new.study
    found = OtherConclusions()
    if entry.sensitivity.rounding:
        possible = _within_rounding(entry.sensitivity, entry.rejects, judge, original, new)
        found.rounding = [
            c for c in dict.fromkeys(RULE.values()) if c in possible - {entry.conclusion}
        ]
    own_variances = entry.sensitivity.unequal_variances
    rejects = own_variances.p_value < key.alpha if own_variances else entry.rejects
    has_own_sds = new.has_raw_units and study.design.pools_groups and study.sds.all()
    if has_own_sds and len(new.names) > 1 and not new.sites:
        found.unequal_variances = conclude(key, study, rejects, margin, welch(study)).conclusion
    elif own_variances:
        own = new.with_own_covariances(key.claim.A) if study.design.sharing else study
        unpooled = replace(new, study=own)
        found.unequal_variances = judge.finding(unpooled, rejects).conclusion
    scores = [new.scores[name] for name in new.scores and new.names]
    if scores and not new.sites and calls_for_resampling(scores):
        test = Bootstrap(scores, study, key.alpha, seed)
        found.resampling = conclude(key, study, entry.rejects, margin, test).conclusion
    return found


def _within_rounding(
    sensitivity: Sensitivity, rejects: bool, judge: Judge, original: Evidence, new: Evidence
) -> set[Conclusion]:
    """The conclusions at the extremes of both studies, and at each answer that the check gave."""
    assert sensitivity.rounding is not None
    key, p_range = judge.key, sensitivity.rounding.p_range
    answers = {p < key.alpha for p in p_range}
    possible = {judge.finding(new, answer).conclusion for answer in answers - {rejects}}
    centres = _extremes(key, new)
    for before in _extremes(key, original):
        moved = key_parts_of(key.claim, _moved(original, before), key.alpha)
        if new.sites or new.own_test:
            varied = replace(judge, key=moved)
            possible |= {varied.finding(_moved(new, c), rejects).conclusion for c in centres}
        else:
            sds = np.tile(new.study.sds[:, None], len(centres))
            batch = Batch(new.study.design, centres.T, sds)
            shares = apply_rule(moved, batch, rejects, judge.equivalence_margin).shares()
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
    """The study with other means. Its sites all move alike."""
    shift = centre - evidence.study.centre
    sites = {name: _moved(s, s.study.centre + shift) for name, s in evidence.sites.items()}
    return replace(evidence, study=replace(evidence.study, centre=centre), sites=sites)
