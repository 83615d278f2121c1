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
from .rules import describe_rules, disclosure_of, in_words, layout

_NONE = "none"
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

_DEFAULTS = {"sides": 2}

# A decision by name, as a value to compare and as text to show.
_Statement = tuple[str, tuple[Any, str]]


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
    """The changes, except that a file must name its columns whether or not the plan did."""
    rules = now.decisions.data
    if replication.new is not None:
        excused = layout(rules, registered.decisions.data, replication)
        rules = {key: value for key, value in rules.items() if key not in excused}
    decisions = now.decisions.model_copy(update={"data": rules})
    now = now.model_copy(update={"decisions": decisions})
    return changes(registered, now, disclosure_of(replication))


def planned_without_search(
    registered: LockedPlan | None, replication: Replication
) -> dict[str, int] | None:
    """The planned size, as far as it can be told with no simulation."""
    replication = replication.as_given
    if replication.chosen_n:
        return replication.per_group(replication.chosen_n)
    locked = registered.decisions.planned_n if registered else None
    # Once the data are in, the size that was planned is a matter of record.
    if registered is None or locked is None or replication.new is not None:
        return locked
    n = min(locked.values())
    if registered.size_chosen or n > replication.sizing.largest:
        return None
    return replication.per_group(replication.sizing.sizes(n))


def changes(before: LockedPlan, after: LockedPlan, disclosure: Disclosure) -> list[Deviation]:
    # The only hypothesis needs no name to be recognised, so naming it changes nothing.
    names = [list(plan.decisions.hypotheses) for plan in (before, after)]
    renamed = {names[0][0]: names[1][0]} if len(names[0]) == len(names[1]) == 1 else {}
    old, new = (
        dict(_statements(before, renamed, disclosure)),
        dict(_statements(after, {}, disclosure)),
    )
    if before.printed or after.printed:
        old, new = _as_printed(before, old), _as_printed(after, new)
    if (words := dict(_words(before, renamed))) or before.covers_words:
        old |= words
        new |= dict(_words(after, {}))
    return differences(old, new)


def differences(
    old: dict[str, tuple[Any, str]], new: dict[str, tuple[Any, str]]
) -> list[Deviation]:
    """Between two sets of decisions, each with a value to compare and a text to show."""
    absent = (None, _NONE)
    return [
        Deviation(what=what, registered=old.get(what, absent)[1], now=new.get(what, absent)[1])
        for what in old | new
        if old.get(what, absent)[0] != new.get(what, absent)[0]
    ]


def _as_printed(
    plan: LockedPlan, statements: dict[str, tuple[Any, str]]
) -> dict[str, tuple[Any, str]]:
    """With one statement for the original, whose means may only be worked back from a result."""
    decisions = plan.decisions
    own = {what: entry for what, entry in statements.items() if what.startswith("Original: ")}
    value = (decisions.design, {what: entry[0] for what, entry in own.items()}, decisions.turned)
    text = plan.printed or "; ".join(entry[1] for entry in own.values())
    rest = {what: entry for what, entry in statements.items() if what not in (*own, "Design")}
    return {"Original": (value, text)} | rest


def _in_the_data(registered: LockedPlan, replication: Replication) -> Iterator[Deviation]:
    new, decisions = replication.new, registered.decisions
    if new is None:
        return
    yield from _of_sites(decisions, new)
    yield from _of_sampling(decisions, new)
    if new.source and not new.source.knows_n:
        return
    design = decisions.kind.design
    has_the_groups = sorted(map(name_key, new.names)) == decisions.groups and len(new.names) > 1
    # The log odds of a mixed model each have the size of the whole sample.
    if decisions.planned_n and (not has_the_groups or (new.raw.mixed and not new.kind.has_groups)):
        total = design.total(decisions.planned_n.values())
        if new.total_n < total:
            now = f"{fmt.plain(new.total_n)}, fewer than planned"
            if new.published and not new.published.converted.sample.n:
                now += ", as far as its df tell"
            yield Deviation(what="Sample size", registered=fmt.plain(total), now=now)
        return
    sizes = design.by_group({name_key(name): n for name, n in zip(new.names, new.n, strict=True)})
    labels = {name_key(name): label for name, label in replication.original.labels.items()}
    for name, planned in design.by_group(decisions.planned_n or {}).items():
        if sizes.get(name, planned) < planned:
            separate = design.separate_samples
            what = (
                f"Sample size of the group “{labels.get(name_key(name), name)}”"
                if separate
                else "Sample size"
            )
            now = f"{fmt.plain(sizes[name])}, fewer than planned"
            yield Deviation(what=what, registered=fmt.plain(planned), now=now)
            if not separate:
                break


def _of_sampling(decisions: Decisions, new: Evidence) -> Iterator[Deviation]:
    """A size that was planned for a mixed model promises that model."""
    modelled = [unit.name for unit in new.raw.mixed.units] if new.raw.mixed else []
    for key in ("cluster", "stimulus"):
        name = PLURALS[key]
        is_ignored = new.source and new.source.flow and name not in modelled
        if is_ignored and f"plan.{key}" in decisions.settings and key not in decisions.data:
            yield Deviation(what=name.capitalize(), registered="planned for", now="not modelled")


def _of_sites(decisions: Decisions, new: Evidence) -> Iterator[Deviation]:
    if not (sites := decisions.settings.get("plan.sites")):
        return
    if not new.has_random_sites:
        now = "fixed" if new.sites else "no sites"
        yield Deviation(what="Whether sites are random or fixed", registered="random", now=now)
    count = sites.get("count") or min((decisions.planned_n or {"": 0}).values()) // sites["n"]
    if 0 < len(new.sites) < count:
        now = f"{len(new.sites)}, fewer than planned"
        yield Deviation(what="Number of sites", registered=str(count), now=now)


def _words(plan: LockedPlan, renamed: dict[str, str]) -> Iterator[_Statement]:
    if outcome := plan.decisions.outcome:
        yield "Outcome in words", (outcome, outcome)
    for name, claim in plan.decisions.claims.items():
        yield f"Claim of “{renamed.get(name, name)}” in words", (claim, claim)


def _statements(
    plan: LockedPlan, renamed: dict[str, str], disclosure: Disclosure
) -> Iterator[_Statement]:
    decisions = plan.decisions
    groups, kind, is_means = decisions.groups, decisions.kind, decisions.kind.has_sd

    def shown(value: float) -> str:
        return fmt.plain(round(kind.scale.shown(value), 8) if kind.scale.name else value)

    yield "Design", (decisions.design, decisions.design)
    if shared := sorted(map(sorted, kind.design.shared)):
        yield "Measured on the same people", (shared, "; ".join(map(fmt.series, shared)))
    if decisions.df:
        yield "Original: df", (decisions.df, fmt.plain(decisions.df))
    for j, name in enumerate(groups):
        group, row = decisions.original[name], decisions.covariance[j]
        text = f"n = {fmt.plain(group.n)}, {'M' if is_means else 'value'} = {shown(group.mean)}"
        if group.proportion is not None:
            text = f"n = {fmt.plain(group.n)}, proportion = {group.proportion:.6g}"
        if not kind.scale.name:
            text += f", SD = {fmt.plain(group.sd)}" if is_means else f", SE = {row[j] ** 0.5:.6g}"
        yield f"Original: {name}", ((group, row[j]), text)
        for other, value in zip(groups[j + 1 :], row[j + 1 :], strict=True):
            if value:
                yield f"Original: covariance of {name} and {other}", (value, fmt.plain(value))
    contrast = (decisions.contrast, decisions.contrast_bound)
    for name, locked in decisions.hypotheses.items():
        matrices = locked.model_dump(exclude={"h_a_means", "h_a_sd"})
        wording, name = plan.wording.get(name, "as locked"), renamed.get(name, name)
        yield f"Hypothesis “{name}”", ((groups, matrices, contrast), wording)
        means = zip(groups, locked.h_a_means, strict=True)
        text = ", ".join(f"{group} = {shown(float(f'{mean:.6g}'))}" for group, mean in means)
        text += f"; SD = {locked.h_a_sd:.6g}" if is_means else ""
        yield f"Alternative for “{name}”", ((locked.h_a_means, locked.h_a_sd), text)
    yield "α", (decisions.alpha, fmt.level(decisions.alpha))
    yield "Target power", (decisions.target_power, fmt.level(decisions.target_power))
    if sizes := decisions.planned_n:
        yield (
            "Planned sample size",
            (sizes, ", ".join(f"{g} = {sizes[g]:,}" for g in sorted(sizes))),
        )
    yield "Seed", (decisions.seed, str(decisions.seed))
    if decisions.exclusions:
        yield "Exclusions", (decisions.exclusions, " ".join(decisions.exclusions))
    for what, value, text in describe_rules(decisions.data, disclosure):
        yield what, (value, text)
    if margin := decisions.equivalence_margin:
        yield "Equivalence margin", (margin, fmt.plain(margin))
    for key, setting in (_DEFAULTS | decisions.settings | {"variances": plan.variances}).items():
        yield _SETTINGS.get(key, key), (setting, in_words(setting))
