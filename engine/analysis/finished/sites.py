"""A multi-site study site by site, and how much its sites differ."""

from dataclasses import asdict

from ... import progress
from ...result.sites import Heterogeneity, SiteEffect, SiteResult, UntestedSite
from ...stats.companions.effects import Estimate
from ...stats.companions.limits import flaw_of
from ...stats.companions.pooling import random_effects
from ...stats.inference.effects import Effect
from ...stats.sites import holm
from ...studies.evidence import Evidence
from ..checks import check_of, describe_check
from ..claims import why_inapplicable
from ..comparisons import comparisons
from ..descriptives import count
from ..prepare import Question, Replication
from .conclusions import conclude


def site_checks(
    replication: Replication, question: Question, new: Evidence
) -> list[SiteResult | UntestedSite]:
    key = replication.key_parts[question]
    checks, failed = {}, dict(new.left_out)
    for name, site in new.sites.items():
        progress.report("Testing each site")
        obstacles = (why_inapplicable(c, site, "site") for c in question.hypothesis.constraints)
        if obstacle := next(filter(None, obstacles), None):
            failed[name] = obstacle[0]
            continue
        checks[name] = describe_check(check_of(replication, question, site.study))
    adjusted = holm(
        [c.p_value or 0 for c in checks.values()],
        [bool(c.p_value_is_bound) for c in checks.values()],
    )
    tested = [
        SiteResult(
            site=name,
            n=count(new.sites[name].total_n),
            **dict(check),
            p_holm=p,
            p_holm_is_bound=is_bound,
            error=None,
        )
        for (name, check), (p, is_bound) in zip(checks.items(), adjusted, strict=True)
    ]
    for entry in tested:
        entry.conclusion = conclude(key, new.sites[entry.site], entry.decides).conclusion
    return [
        *tested,
        *(UntestedSite(site=name, verdict=None, error=why) for name, why in failed.items()),
    ]


def heterogeneity(question: Question, original: Evidence, new: Evidence) -> list[Heterogeneity]:
    """Per comparison: the effect at each site, and their random-effects summary if there is one."""
    entries = []
    for compared in comparisons(question.hypothesis):
        first = compared.from_null(original, original)
        effects = {name: compared.from_null(site, original) for name, site in new.sites.items()}
        usable = {name: effect for name, effect in effects.items() if not flaw_of(effect)}
        undefined, pooled = None, {}
        if flaw_of(first):
            undefined = f"The original {flaw_of(first)}."
        elif len(usable) < 2:
            undefined = "Fewer than two sites give this effect."
        else:
            summary = random_effects(_estimate(first), list(map(_estimate, usable.values())))
            pooled = asdict(summary) | {"tau": summary.tau2**0.5}
        entries.append(
            Heterogeneity(
                comparison=compared.label(original),
                kind=compared.kind(original),
                original=None if flaw_of(first) else _effect(first),
                sites={name: _effect(effect) for name, effect in usable.items()},
                undefined=undefined,
                **pooled,
            )
        )
    return entries


def _estimate(effect: Effect) -> Estimate:
    return Estimate(effect.size, effect.size_variance)


def _effect(effect: Effect) -> SiteEffect:
    ends = effect.size_interval(0.05)
    return SiteEffect(
        estimate=effect.size, variance=effect.size_variance, ci95=(ends.low, ends.high)
    )
