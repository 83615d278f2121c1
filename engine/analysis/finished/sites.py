"""A multi-site study site by site, and how much its sites differ."""

from dataclasses import asdict

from ... import progress
from ...result.sites import Heterogeneity, SiteEffect, SiteResult, UntestedSite
from ...stats.companions.effects import Effect
from ...stats.companions.pooling import random_effects
from ...stats.sites import holm
from ...studies.evidence import Evidence
from ..checks import claim_of, describe_check, run_check
from ..claims import why_inapplicable
from ..compared import comparisons
from ..descriptives import count
from ..prepare import Question, Replication
from .conclusions import Judge


def site_checks(
    replication: Replication, question: Question, judge: Judge, new: Evidence
) -> list[SiteResult | UntestedSite]:
    spec, population = replication.spec, question.alternative.population
    claim = claim_of(replication, question)
    checks, failed = {}, dict(new.left_out)
    for name, site in new.sites.items():
        progress.report("Testing each site")
        obstacles = (why_inapplicable(c, site, "site") for c in question.hypothesis.constraints)
        if obstacle := next(filter(None, obstacles), None):
            failed[name] = obstacle[0]
            continue
        checks[name] = run_check(claim, population, site.study, spec.alpha, spec.target_power).check
    adjusted = holm([c.p.value for c in checks.values()], [c.p.is_bound for c in checks.values()])
    tested = [
        SiteResult(
            site=name,
            n=count(new.sites[name].total_n),
            **dict(describe_check(check)),
            p_holm=p,
            p_holm_is_bound=is_bound,
            error=None,
        )
        for (name, check), (p, is_bound) in zip(checks.items(), adjusted, strict=True)
    ]
    for entry in tested:
        entry.conclusion = judge.finding(new.sites[entry.site], entry.rejects).conclusion
    return [
        *tested,
        *(UntestedSite(site=name, verdict=None, error=why) for name, why in failed.items()),
    ]


def heterogeneity(question: Question, original: Evidence, new: Evidence) -> list[Heterogeneity]:
    """Per comparison: the effect at each site, and their random-effects summary if there is one."""
    entries = []
    for compared in comparisons(question.hypothesis, original):
        first = compared.effect(original)
        effects = {name: compared.effect(site) for name, site in new.sites.items()}
        usable = {name: effect for name, effect in effects.items() if not effect.flaw}
        undefined, pooled = None, {}
        if first.flaw:
            undefined = f"The original {first.flaw}."
        elif len(usable) < 2:
            undefined = "Fewer than two sites give this effect."
        else:
            summary = random_effects(first.estimate, [e.estimate for e in usable.values()])
            pooled = asdict(summary) | {"tau": summary.tau2**0.5}
        entries.append(
            Heterogeneity(
                comparison=compared.label,
                kind=compared.kind,
                original=None if first.flaw else _effect(first),
                sites={name: _effect(effect) for name, effect in usable.items()},
                undefined=undefined,
                **pooled,
            )
        )
    return entries


def _effect(effect: Effect) -> SiteEffect:
    found = effect.estimate
    return SiteEffect(estimate=found.value, variance=found.variance, ci95=effect.interval())
