"""What a reader must know of a study's sites, beside its conclusion."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...notes import Note
from ...studies.evidence import Evidence
from ..comparisons import Comparison


def site_caveats(
    compared: list[Comparison], new: Evidence, pooled: Evidence, tail: float
) -> Iterator[Note]:
    """`pooled` is the study as the conclusion takes it. Only what it shows is put in doubt."""
    if len(new.sites) < 2:
        return
    given = new.unconverted.study if new.unconverted else new
    for comparison in compared:
        effect, label = comparison.from_null(pooled, new), comparison.label(new)
        if effect.p >= 2 * tail:
            continue
        weights, null = comparison.weights, comparison.null(new)
        if new.unconverted:
            weights, null = new.unconverted.weights, new.unconverted.offset
        if given.kind.has_groups and _totals_disagree(given, weights, null):
            yield Note.of("sites_unbalanced", comparison=label)


def _totals_disagree(study: Evidence, weights: Floats, null: float) -> bool:
    """Simpson's paradox. Counts are added up as proportions."""
    scale, sites = study.kind.scale, study.sites.values()
    values = [list(map(scale.shown, site.study.unadjusted)) for site in sites]
    totals = np.average(values, axis=0, weights=[site.n for site in sites])
    plain = weights @ list(map(scale.analysed, totals)) - null
    return bool(plain * (weights @ study.study.centre - null) < 0)
