"""How an analysis departs from its lock."""

from collections.abc import Iterator
from typing import Any

from .. import formatting as fmt
from ..analysis.prepare import Replication
from ..data.disclosure import Disclosure
from ..result.lock_status import Deviation
from ..spec.analyses import PLURALS
from ..studies.evidence import Evidence
from ..text import name_key
from .decisions import Decisions
from .locked_plan import LockedPlan
from .rules import disclosure_of, left_open
from .statements import Statement, Statements, describe_rules, describe_some, differences, in_words

_SETTINGS = {
    "registration.stopping": "Stopping rule",
    "registration.missing_data": "Missing data",
    "correction": "Correction for several hypotheses",
    "sides": "Sides of the tests",
    "variances": "Variances of the groups",
    "plan.basis": "Basis of the sample size",
    "plan.smallest_effect": "Smallest effect of interest",
    "plan.sites": "Planned sites",
    "plan.cluster": "Planned clusters",
    "plan.stimulus": "Planned stimuli",
    "plan.attrition": "Expected attrition",
}


def deviations(
    registered: LockedPlan, replication: Replication, planned_n: dict[str, int] | None
) -> list[Deviation]:
    """Every departure of the spec and its data from the lock."""
    now = LockedPlan.of(replication, planned_n)
    every = [*departures(registered, now, replication), *_in_the_data(registered, replication)]
    # What shows in the spec and in the data too is listed once.
    return list({deviation.what: deviation for deviation in every}.values())


def departures(
    registered: LockedPlan, now: LockedPlan, replication: Replication
) -> list[Deviation]:
    """The changes to the spec, apart from rules for the file that the plan left open."""
    rules, disclosure = now.decisions.data, disclosure_of(replication)
    keys = left_open(rules, registered.decisions.data, replication) if replication.new else {}
    excused = describe_some(keys, rules, disclosure)
    return [x for x in changes(registered, now, disclosure) if x.what not in excused]


def changes(before: LockedPlan, after: LockedPlan, disclosure: Disclosure) -> list[Deviation]:
    # The only hypothesis needs no name to be recognised, so naming it changes nothing.
    names = [list(plan.decisions.hypotheses) for plan in (before, after)]
    renamed = {names[0][0]: names[1][0]} if len(names[0]) == len(names[1]) == 1 else {}
    old, new = _describe(before, renamed, disclosure), _describe(after, {}, disclosure)
    if before.printed or after.printed:
        old, new = _as_printed(before, old), _as_printed(after, new)
    if (words := _words(before, renamed)) or before.covers_words:
        old, new = old | words, new | _words(after, {})
    return differences(old, new)


def _as_printed(plan: LockedPlan, stated: Statements) -> Statements:
    """With one statement for the original, whose means may only be worked back from a result."""
    own = {what: x for what, x in stated.items() if what.startswith("Original: ")}
    text = plan.printed or "; ".join(x.text for x in own.values())
    rest = {what: x for what, x in stated.items() if what not in (*own, "Design")}
    return {"Original": Statement((plan.decisions.design, own, plan.decisions.turned), text)} | rest


def _in_the_data(registered: LockedPlan, replication: Replication) -> Iterator[Deviation]:
    new, decisions = replication.new, registered.decisions
    if new is None:
        return
    yield from _of_sites(registered, new)
    yield from _of_sampling(decisions, new)
    if new.file.source and not new.file.source.knows_n:
        return
    design = decisions.kind.design
    has_the_groups = sorted(map(name_key, new.names)) == decisions.groups and len(new.names) > 1
    # The log odds of a mixed model each have the size of the whole sample.
    if decisions.planned_n and (not has_the_groups or (new.file.mixed and not new.kind.has_groups)):
        total = design.total(decisions.planned_n.values())
        if new.total_n < total:
            now = f"{fmt.plain(new.total_n)}, fewer than planned"
            if new.published and not new.published.converted.sample.n:
                now += ", as far as its df tell"
            yield Deviation(what="Sample size", registered=fmt.plain(total), now=now)
        return
    sizes = design.by_group({name_key(name): n for name, n in zip(new.names, new.n, strict=True)})
    labels = {name_key(name): label for name, label in replication.original.naming.labels.items()}
    for name, planned in design.by_group(decisions.planned_n or {}).items():
        if sizes.get(name, planned) < planned:
            what, now = "Sample size", f"{fmt.plain(sizes[name])}, fewer than planned"
            if design.separate_samples:
                what += f" of the group “{labels.get(name_key(name), name)}”"
            yield Deviation(what=what, registered=fmt.plain(planned), now=now)
            if not design.separate_samples:
                break


def _of_sampling(decisions: Decisions, new: Evidence) -> Iterator[Deviation]:
    """A size that was planned for a mixed model promises that model, and enough of its units."""
    modelled = {unit.name: unit for unit in new.file.mixed.units} if new.file.mixed else {}
    for key in ("cluster", "stimulus"):
        name, planned = PLURALS[key], decisions.settings.get(f"plan.{key}")
        if planned and (unit := modelled.get(name)):
            if key == "cluster":
                people = decisions.kind.design.total((decisions.planned_n or {"": 0}).values())
                count = int(people // planned["size"])
            else:
                # Stimuli with slopes serve in several conditions.
                count = planned["per_condition"] * (1 if unit.terms[1:] else len(decisions.groups))
            yield from _too_few(name, unit.count, count)
        elif planned and new.file.source and new.file.source.flow and key not in decisions.data:
            yield Deviation(what=name.capitalize(), registered="planned for", now="not modelled")


def _too_few(units: str, count: int, planned: int) -> Iterator[Deviation]:
    if 0 < count < planned:
        now = f"{count}, fewer than planned"
        yield Deviation(what=f"Number of {units}", registered=str(planned), now=now)


def _of_sites(plan: LockedPlan, new: Evidence) -> Iterator[Deviation]:
    what, decisions = "Whether sites are random or fixed", plan.decisions
    if new.has_random_sites and plan.across_sites == "fixed":
        yield Deviation(what=what, registered="fixed", now="random")
    if not (sites := decisions.settings.get("plan.sites")):
        return
    if not new.has_random_sites:
        yield Deviation(what=what, registered="random", now="fixed" if new.sites else "no sites")
    count = sites.get("count") or min((decisions.planned_n or {"": 0}).values()) // sites["n"]
    yield from _too_few("sites", len(new.sites), count)


def _words(plan: LockedPlan, renamed: dict[str, str]) -> Statements:
    words = {"Outcome in words": plan.decisions.outcome}
    for name, claim in plan.decisions.claims.items():
        words[f"Claim of “{renamed.get(name, name)}” in words"] = claim
    return {what: Statement(text, text) for what, text in words.items() if text}


def _describe(plan: LockedPlan, renamed: dict[str, str], disclosure: Disclosure) -> Statements:
    decisions = plan.decisions
    groups, kind = decisions.groups, decisions.kind
    stated = {"Design": Statement(decisions.design, decisions.design)}

    def state(what: str, value: Any, text: str) -> None:
        stated[what] = Statement(value, text)

    def shown(value: float) -> str:
        return fmt.plain(round(kind.scale.shown(value), 8) if kind.scale.name else value)

    if shared := sorted(map(sorted, kind.design.shared)):
        state("Measured on the same people", shared, "; ".join(map(fmt.series, shared)))
    if decisions.df:
        state("Original: df", decisions.df, fmt.plain(decisions.df))
    for j, name in enumerate(groups):
        group, row = decisions.original[name], decisions.covariance[j]
        text = f"{'M' if kind.has_sd else 'value'} = {shown(group.mean)}"
        if group.proportion is not None:
            text = f"proportion = {group.proportion:.6g}"
        if not kind.scale.name:
            text += (
                f", SD = {fmt.plain(group.sd)}" if kind.has_sd else f", SE = {row[j] ** 0.5:.6g}"
            )
        state(f"Original: {name}", (group, row[j]), f"n = {fmt.plain(group.n)}, {text}")
        for other, value in zip(groups[j + 1 :], row[j + 1 :], strict=True):
            if value:
                state(f"Original: covariance of {name} and {other}", value, fmt.plain(value))
    contrast = (decisions.contrast, decisions.contrast_bound)
    for name, locked in decisions.hypotheses.items():
        matrices = locked.model_dump(exclude={"h_a_means", "h_a_sd"})
        wording, name = plan.wording.get(name, "as locked"), renamed.get(name, name)
        state(f"Hypothesis “{name}”", (groups, matrices, contrast), wording)
        means = zip(groups, locked.h_a_means, strict=True)
        text = ", ".join(f"{group} = {shown(float(f'{mean:.6g}'))}" for group, mean in means)
        text += f"; SD = {locked.h_a_sd:.6g}" if kind.has_sd else ""
        state(f"Alternative for “{name}”", (locked.h_a_means, locked.h_a_sd), text)
    state("α", decisions.alpha, fmt.level(decisions.alpha))
    state("Target power", decisions.target_power, fmt.level(decisions.target_power))
    if sizes := decisions.planned_n:
        state("Planned sample size", sizes, ", ".join(f"{g} = {sizes[g]:,}" for g in sorted(sizes)))
    state("Seed", decisions.seed, str(decisions.seed))
    if decisions.exclusions:
        state("Exclusions", decisions.exclusions, " ".join(decisions.exclusions))
    stated |= describe_rules(decisions.data, disclosure)
    if margin := decisions.equivalence_margin:
        state("Equivalence margin", margin, fmt.plain(margin))
    for key, setting in (
        {"sides": plan.sides} | decisions.settings | {"variances": plan.variances}
    ).items():
        state(_SETTINGS.get(key, key), setting, in_words(setting))
    return stated
