"""A multi-site study site by site, and how much its sites differ."""

from dataclasses import asdict

from ..stats.companions.effects import Effect
from ..stats.companions.pooling import random_effects
from ..stats.simulation import Claim
from ..stats.sites import holm
from ..stored import Json
from .claims import why_inapplicable
from .companions import comparisons
from .descriptives import count
from .evidence import Evidence
from .outcomes import check_fields, run_check
from .prepare import Question, Replication


def site_checks(
    replication: Replication, question: Question, claim: Claim, new: Evidence
) -> list[Json]:
    """An entry per site. One that could not be tested has an `error` and no verdict."""
    spec, population = replication.spec, question.alternative.population
    tested: list[Json] = []
    failed = dict(new.left_out)
    for name, site in new.sites.items():
        obstacles = (why_inapplicable(c, site, "site") for c in question.hypothesis.constraints)
        if obstacle := next(filter(None, obstacles), None):
            failed[name] = obstacle[0]
            continue
        found = run_check(claim, population, site.study, spec.alpha, spec.target_power).check
        tested.append({"site": name, "n": count(site.n.sum())} | check_fields(found))
    adjusted = holm([e["p_value"] for e in tested], [e["p_value_is_bound"] for e in tested])
    for entry, (p, is_bound) in zip(tested, adjusted, strict=True):
        entry |= {"p_holm": p, "p_holm_is_bound": is_bound, "error": None}
    return tested + [{"site": name, "verdict": None, "error": why} for name, why in failed.items()]


def heterogeneity(question: Question, original: Evidence, new: Evidence) -> list[Json]:
    """Per comparison: the effect at each site, and their random-effects summary if there is one."""
    entries = []
    for compared in comparisons(question.hypothesis, original):
        first = compared.effect(original)
        effects = {name: compared.effect(site) for name, site in new.sites.items()}
        usable = {name: effect for name, effect in effects.items() if not effect.flaw}
        entry: Json = {
            "comparison": compared.label,
            "kind": compared.kind,
            "original": None if first.flaw else _effect(first),
            "sites": {name: _effect(effect) for name, effect in usable.items()},
            "undefined": None,
        }
        if first.flaw:
            entry["undefined"] = f"The original {first.flaw}."
        elif len(usable) < 2:
            entry["undefined"] = "Fewer than two sites give this effect."
        else:
            entry |= asdict(random_effects(first.estimate, [e.estimate for e in usable.values()]))
            entry["tau"] = entry["tau2"] ** 0.5
        entries.append(entry)
    return entries


def _effect(effect: Effect) -> Json:
    found = effect.estimate
    return {"estimate": found.value, "variance": found.variance, "ci95": effect.interval()}
