"""What a reader must know of a study's sites, beside its conclusion."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logit

from ...arrays import Floats
from ...notes import Note
from ...studies.evidence import Evidence
from ...studies.kinds import COUNTS
from ..comparisons import Comparison
from ..site_effects import OverSites


def site_caveats(study: OverSites, tail: float) -> Iterator[Note]:
    """Where the descriptives tell another story than the study that is judged."""
    new = study.given
    if len(new.sites) < 2 or new.form == "effects":
        return
    for comparison in study.compared:
        plain, is_on_its_scale = _over_everyone(comparison, new)
        effect = comparison.effect(study.judged).beyond(comparison.null(new))
        low, high = effect.interval(2 * tail).ends
        is_reversed = plain * effect.estimate < 0 and effect.p < 2 * tail
        if is_reversed or (is_on_its_scale and (plain < low or plain > high)):
            yield Note.of(
                "sites_unbalanced",
                comparison=comparison.label(new),
                is_reversed=is_reversed,
                is_random=new.has_random_sites,
            )


def _over_everyone(comparison: Comparison, new: Evidence) -> tuple[float, bool]:
    """The comparison with sites ignored, or NaN, and whether more than its sign can be compared."""
    given, weights, null = new, comparison.weights, comparison.null(new)
    if new.unconverted and not new.kind.has_groups:
        given, null = new.unconverted.study, weights[0] * new.unconverted.offset
        weights = weights[0] * new.unconverted.weights
    if not given.kind.has_groups:
        return np.nan, False
    named = weights != 0
    totals = _totals(given)[named]
    claim, has_odds = new.naming.contrast, np.all((totals > 0) & (totals < 1))
    if claim and given.kind == COUNTS and new.names == ("OR",) and has_odds:
        return float(weights[named] @ logit(totals)) / claim.multiple, True
    values = list(map(given.kind.scale.analysed, totals))
    return float(weights[named] @ values - null), given is new


def _totals(study: Evidence) -> Floats:
    """Each group's mean or proportion over all sites."""
    scale, sites = study.kind.scale, study.sites.values()
    values = [list(map(scale.shown, site.study.unadjusted)) for site in sites]
    totals: Floats = np.average(values, axis=0, weights=[site.n for site in sites])
    return totals
