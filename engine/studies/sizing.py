"""The sample sizes that the spec's `plan` allows, and the one that it chooses."""

from collections.abc import Mapping

import numpy as np

from .. import limits
from ..errors import refuse, within
from ..spec.plan import PlanSpec
from ..spec.sources import FEWEST_RANDOM_SITES
from ..stats.model import Sizing
from ..text import name_key
from .evidence import Evidence, T, per_group
from .smallest_effect import in_the_originals_unit, require_unit


def read_sizing(plan: PlanSpec, original: Evidence) -> tuple[Sizing, list[int] | None]:
    names, kind = original.names, original.kind
    with within("n"):
        per_name = dict.fromkeys(names, plan.n) if isinstance(plan.n, int) else plan.n
        chosen = None if per_name is None else _per_value(per_name, original, "n")
    with within("allocation"):
        weights = np.array(chosen or np.ones(len(names)), dtype=float)
        if plan.allocation is not None:
            weights = np.array(_per_value(plan.allocation, original, "weight"))
    if not kind.design.separate_samples and np.ptp(weights):
        key = "n" if plan.allocation is None else "allocation"
        raise refuse("estimates all come from one sample", "Give one n, and no allocation.", key)
    sizing = Sizing(
        original.study,
        weights / weights.min(),
        plan.max_n,
        None if kind.has_groups else float(original.n[0]),
        kind.scale.lost,
    )
    if plan.cluster or plan.stimulus:
        sizing = _with_sampling(sizing, plan, original)
    if chosen and min(chosen) < sizing.smallest:
        raise refuse("this sample is too small to plan", f"Give {sizing.smallest} or more.", "n")
    if isinstance(plan.n, int) and np.ptp(weights):
        hint = "Give an n for each group, or leave n out to have it worked out."
        raise refuse("one n for every group contradicts the unequal allocation", hint, "n")
    needed = sizing.smallest * float(sizing.allocation.max())
    if needed > plan.max_n and not chosen:
        key = "max_n" if "max_n" in plan.model_fields_set else "allocation"
        hint = "Raise max_n, or make the allocation more even."
        raise refuse(f"the smallest possible study needs a group of {needed:,.0f}", hint, key)
    require_unit(plan, original)
    smallest_effect(plan, original)
    return _at_sites(plan, sizing) if plan.sites else (sizing, chosen)


def _at_sites(plan: PlanSpec, one_site: Sizing) -> tuple[Sizing, list[int] | None]:
    from ..stats.planning.site_sizing import SiteSizing

    assert plan.sites
    sites, across = plan.sites, plan.data and plan.data.across_sites
    fewest = 2 if across == "random" else FEWEST_RANDOM_SITES
    if plan.n is not None:
        raise refuse("with sites, the size is that of each", "Give it as their own 'n'.", "n")
    if across == "fixed":
        hint = "Fixed sites are planned as one study. Remove this, or make them random."
        raise refuse("this plans for random sites, and the data's are fixed", hint, "sites")
    if sites.count and not fewest <= sites.count <= limits.PLANNED_SITES:
        hint = "Fewer are fixed, and planned as one study, unless 'across_sites' makes them random."
        message = f"random sites are planned for {fewest} to {limits.PLANNED_SITES:,} sites"
        raise refuse(message, hint, "sites", "count")
    if sites.n and sites.n < (least := max(one_site.smallest, limits.SMALLEST_SITE)):
        hint = f"Give {least} or more."
        raise refuse("these sites are too small to plan", hint, "sites", "n")
    sizing = SiteSizing(
        **vars(one_site), tau=sites.tau, count=sites.count, per_site=sites.n or 0, fewest=fewest
    )
    return sizing, sizing.sizes(sites.count * sites.n) if sites.count and sites.n else None


def _with_sampling(sizing: Sizing, plan: PlanSpec, original: Evidence) -> Sizing:
    from ..stats.planning.mixed_sizing import MixedSizing

    cluster, stimulus = plan.cluster, plan.stimulus
    key = "cluster" if cluster else "stimulus"
    if plan.sites:
        raise refuse(f"'{key}' and 'sites' exclude each other", "Keep one.", key)
    if not can_plan("cluster", original):
        hint = "Give the original's groups, or its t, F or d with the groups in the claim."
        raise refuse(f"'{key}' plans a comparison of groups or conditions", hint, key)
    if stimulus and not can_plan("stimulus", original):
        message = "the SD of the stimuli is in the outcome's units, and the original has none"
        raise refuse(message, "Give the original's means and SDs.", "stimulus", "sd")
    if stimulus and stimulus.per_condition < 2:
        message = "with one stimulus per condition, their effects cannot be told apart"
        raise refuse(message, "Use 8 or more.", "stimulus", "per_condition")
    return MixedSizing(
        **vars(sizing),
        cluster_size=cluster.size if cluster else 1,
        icc=cluster.icc if cluster else 0.0,
        stimuli=stimulus.per_condition if stimulus else None,
        stimulus_sd=stimulus.sd if stimulus else 0.0,
    )


def _per_value(given: Mapping[str, T], original: Evidence, what: str) -> list[T]:
    """Repeated measures may give it for each group, in place of each of that group's cells."""
    places = original.kind.design.places
    if not places:
        return per_group(given, original.names, what)
    groups = [places[name].group for name in original.names]
    if set(map(name_key, given)) == set(map(name_key, groups)):
        return per_group(given, groups, what)
    values = per_group(given, original.names, what)
    if len(set(zip(groups, values, strict=True))) > len(set(groups)):
        raise refuse("the same people meet a group's conditions", f"Give them all one {what}.")
    return values


def smallest_effect(plan: PlanSpec, original: Evidence) -> float | None:
    """`plan.smallest_effect` in SDs for groups, and on the scale of the analysis otherwise."""
    typed, scale = in_the_originals_unit(plan, original), original.kind.scale
    if typed is None and plan.basis == "smallest_effect":
        hint = "Add 'smallest_effect': the smallest d, r or estimate that would matter."
        raise refuse("this basis needs the smallest effect of interest", hint, "basis")
    if typed is None or original.kind.has_groups:
        return typed
    if not scale.allows(typed):
        raise refuse(f"{typed:g} is not a possible effect", scale.advice, "smallest_effect")
    if not scale.analysed(typed):
        hint = "Give the smallest effect that would matter."
        raise refuse(f"{typed:g} means no effect", hint, "smallest_effect")
    return abs(scale.analysed(typed))


def can_plan(key: str, original: Evidence) -> bool:
    """Whether the original gives what `plan.stimulus` or `plan.cluster` needs."""
    if key == "stimulus":
        return original.kind.has_sd and original.has_raw_units
    return original.kind.has_groups
