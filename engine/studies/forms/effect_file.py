"""`effects`: a file with an effect per site, as meta-analyses publish them."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from ... import limits
from ...errors import refuse, within
from ...notes import Note
from ...spec.sources import EffectTable
from ...stats.model import Design, Study
from ..evidence import Evidence, Naming
from ..fitted import OfFile
from ..kinds import CORRELATION, ESTIMATES, ONE_MEAN, RATIOS
from .by_site import TableForm, from_file, random_or_fixed
from .form import Context

if TYPE_CHECKING:
    from ...data.effect_table import TabledEffect

_KINDS = {
    "d": ONE_MEAN,
    "r": CORRELATION,
    "fisher_z": CORRELATION,
    "ratio": RATIOS,
    "log_ratio": RATIOS,
    "estimate": ESTIMATES,
}
# Beyond this ratio between two variances, rounding error would show in their pooling.
_LARGEST_VARIANCE_RATIO = 1e12


class EffectFile(TableForm):
    key = "effects"

    effects: EffectTable = Field(
        title="A file of effect sizes",
        description="A table with the effect of each site or replication, and its variance.",
    )

    def evidence(self, context: Context) -> Evidence:
        """A study of one value, which has no name until it is set beside the original."""
        from ...data.effect_table import read_effects
        from ...stats.meta_analysis import fixed_effect

        with within(self.key):
            table = read_effects(self.effects, context.locate)
            sites = {
                name: self._site(effect, context.original) for name, effect in table.sites.items()
            }
            effects = [table.sites[name] for name in sorted(sites)]
            y, v = np.array([(effect.value, effect.variance) for effect in effects]).T
            if v.max() > _LARGEST_VARIANCE_RATIO * v.min():
                hint = "Check that all rows are in the same units."
                raise refuse("the effects' variances are too far apart to pool", hint)
            mean, n = fixed_effect(y, v), sum(site.total_n for site in sites.values())
            whole = self._study(mean.estimate, mean.se**2, n)
            whole = replace(whole, sites=sites, file=OfFile(higher=self.effects.higher))
            return random_or_fixed(from_file(whole, table, self._note()), self.effects, context)

    def _site(self, effect: TabledEffect, original: Evidence | None) -> Evidence:
        """Without an n, one that would give such a variance stands in. It is never shown."""
        of_one_person = 4.0
        if original and original.kind.own_units:
            of_one_person = original.standard_errors[0] ** 2 * original.n[0]
        n = effect.n or min(max(of_one_person / effect.variance, 4), limits.SAMPLE_SIZE / 1000)
        return self._study(effect.value, effect.variance, n)

    def _study(self, value: float, variance: float, n: float) -> Evidence:
        kind = _KINDS[self.effects.kind]
        design = replace(Design.of_estimates([[variance]]), has_groups=kind.has_groups)
        return Evidence(
            self.key,
            kind,
            (kind.words.symbol or "effect",),
            np.array([n]),
            Study(np.array([value]), design, np.ones(1)),
            Naming(anonymous=True),
        )

    def _note(self) -> Note:
        source = self.effects
        by_n = bool(source.n) if source.kind == "r" else not (source.variance or source.se)
        return Note.of("effects_read", kind=source.kind, by_n=by_n)
