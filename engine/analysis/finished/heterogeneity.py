"""How much a comparison's effect differs between sites, and with what."""

from collections.abc import Mapping
from math import inf, sqrt

import numpy as np

from ...arrays import Floats
from ...data.cells import SiteValue
from ...formatting import plain
from ...result.sites import Heterogeneity, Moderation, ModeratorLevel, SiteEffect
from ...stats.inference.flaws import flaw_of
from ...stats.inference.t_tests import two_sided_p
from ...stats.meta_analysis import Pooled, cochran_q, i_squared, random_effects
from ...studies.evidence import Evidence
from ...studies.fitted import Coefficient
from ...studies.kinds import ESTIMATES
from ..claim_reading import weights_as_typed
from ..descriptives import count
from ..site_effects import OverSites, SiteEffects

_ALPHA = 0.05


def heterogeneity(
    effects: SiteEffects, study: OverSites, original: Evidence | None
) -> Heterogeneity:
    """Of one of the study's comparisons. A control has no original."""
    new, comparison = study.given, effects.comparison
    named, constraint = original or new, comparison.constraint
    is_raw = new.kind.has_sd and not effects.as_size
    is_directional = constraint.relation != "=" and len(comparison.rows) == 1
    entry = Heterogeneity(
        comparison=comparison.label(named),
        kind=ESTIMATES.effect if is_raw else comparison.kind(named),
        weights=weights_as_typed(constraint, named.names),
        direction=constraint.sign if is_directional else 0,
        as_size=effects.as_size,
        null=effects.null,
        is_odds_ratio=new.names == ("OR",),
        original=_of_study(effects, original) if original else None,
        sites={
            site: _described(Pooled(y, sqrt(v), inf), count(new.sites[site].total_n))
            for site, y, v in zip(effects.sites, effects.y, effects.v, strict=True)
        },
        all_sites=_of_study(effects, study.judged),
        undefined="One site alone gives this effect." if len(new.sites) < 2 else None,
    )
    if entry.undefined:
        return entry
    fit, mean = effects.fit, effects.fit.mean
    entry.random_estimate, entry.random_se, entry.random_p = mean.estimate, mean.se, mean.p_value
    entry.random_ci95 = mean.interval(_ALPHA)
    if new.has_random_sites:
        entry.prediction_interval = mean.interval(_ALPHA, fit.allowed_tau2)
    if fit.allowed_tau2 > fit.tau2:
        entry.allowed_tau = sqrt(fit.allowed_tau2)
    entry.tau2, entry.tau = fit.tau2, sqrt(fit.tau2)
    entry.i2_percent = i_squared(effects.v, fit.tau2)
    entry.q_statistic, entry.q_p = cochran_q(effects.y, effects.v)
    if before := entry.original:
        # Mathur and VanderWeele (2020).
        z = (before.estimate - mean.estimate) / sqrt(
            before.variance + mean.se**2 + fit.allowed_tau2
        )
        entry.p_orig = two_sided_p(z, inf)
    columns = new.file.source.moderators if new.file.source else {}
    entry.moderators = [moderation(name, values, effects) for name, values in columns.items()]
    return entry


def moderation(column: str, values: Mapping[str, SiteValue], effects: SiteEffects) -> Moderation:
    """The meta-regression on one column. All its levels share one τ²."""
    known = [index for index, site in enumerate(effects.sites) if site in values]
    x = np.array([values[effects.sites[index]] for index in known])
    levels, level, counts = np.unique(x, return_inverse=True, return_counts=True)
    entry = Moderation(column=column, sites=len(known))
    is_numeric = x.dtype.kind == "f"
    if len(levels) < 2:
        entry.undefined = "It does not differ between the sites."
        return entry
    # Numbers are scaled to run from 0 to 1, so that two of them are the same as two categories.
    X: Floats = np.eye(len(levels))[level]
    if is_numeric:
        share = (x - x.min()) / np.ptp(x)
        X = np.column_stack([1 - share, share])
    if len(known) <= X.shape[1]:
        entry.undefined = "There are too few sites for its values."
        return entry
    fit, each = random_effects(effects.y[known], effects.v[known], X), np.eye(X.shape[1])
    entry.f_statistic, entry.p_value = fit.f_test(np.diff(each, axis=0))
    entry.df, entry.tau = (len(each) - 1, int(fit.df)), sqrt(fit.tau2)
    if is_numeric:
        slope = fit.combined(np.array([-1, 1]) / np.ptp(x))
        entry.slope = Coefficient(slope.estimate, slope.se, slope.interval(_ALPHA), slope.p_value)
    if len(levels) == len(each):
        for value, weights, sites in zip(levels.tolist(), each, counts.tolist(), strict=True):
            name = plain(value) if is_numeric else value
            effect = _described(fit.combined(weights))
            entry.levels[name] = ModeratorLevel(**dict(effect), sites=sites)
    return entry


def _described(effect: Pooled, n: float | None = None) -> SiteEffect:
    ends = effect.interval(_ALPHA)
    return SiteEffect(estimate=effect.estimate, variance=effect.se**2, ci95=ends, n=n)


def _of_study(effects: SiteEffects, study: Evidence) -> SiteEffect | None:
    """With the interval that the rest of the report gives it."""
    effect = effects.comparison.effect(study).beyond(effects.null)
    if flaw_of(effect):
        return None
    if effects.as_size:
        ends, variance = effect.size_interval(_ALPHA), effect.size_variance
    else:
        ends, variance = effect.interval(_ALPHA), effect.se**2
    return SiteEffect(estimate=ends.estimate, variance=variance, ci95=(ends.low, ends.high))
