"""The chance that a control passes, in the planned sample with its sites or clusters."""

from dataclasses import replace

import numpy as np

from ...result.plans import StudyPlan
from ...result.whole import WholeResult
from ...spec.sources import DataRules
from ...stats.inference.effects import Observed
from ...stats.inference.key_parts import Standards, key_parts
from ...stats.model import Sizing, Study
from ...stats.planning.bases import truths
from ...stats.planning.claim_power import ClaimPower
from ...stats.planning.mixed_sizing import MixedSizing
from ...stats.planning.site_sizing import SiteSizing
from ...stats.repeated_measures import Moments
from ...text import name_key
from ..whole_study.controls import Control


def sampling_of(rules: DataRules, plan: StudyPlan | None) -> set[str]:
    """Which of site, cluster and stimulus its analysis will allow for."""
    sampled = set(rules.sampled)
    if plan and plan.sites and rules.across_sites != "fixed":
        sampled.add("site")
    if plan and plan.sampling:
        planned = {"cluster": plan.sampling.cluster_size > 1, "stimulus": plan.sampling.stimuli}
        sampled |= {key for key in planned if planned[key] and getattr(rules, key) is None}
    return sampled


def is_paired(control: Control, whole: WholeResult) -> bool:
    """Whether it compares conditions that everyone meets, in one group."""
    rules, rows = control.rules, control.claim.rows
    if rules.group or rows.levels.all() or _group_sizes(control, whole):
        return False
    designs = [result.as_sampled.kind.design for result in whole.outcomes.values()]
    return bool(rules.within or rules.conditions) or not any(x.separate_samples for x in designs)


def control_power(control: Control, whole: WholeResult, standards: Standards) -> float | None:
    """With equal SDs. For conditions that everyone meets, d is that of each person's difference.

    None with stimuli, whose planned SD is in the units of another outcome.
    """
    plan, expect, rows = whole.first.plan, control.spec.expect, control.claim.rows
    sampled, width = sampling_of(control.rules, plan), len(rows.groups)
    if not (expect and plan and whole.planned_n) or "stimulus" in sampled:
        return None
    if sizes := _group_sizes(control, whole):
        study = Study.of_groups(np.array(sizes, dtype=float), rows.A[0], np.ones(width))
    elif is_paired(control, whole):
        total = np.array([float(sum(whole.planned_n.values()))])
        sizes = [int(total[0])] * width
        study = Moments(total, total - 1, rows.A, (1 + np.eye(width)[None]) / 2).study()
    else:
        return None
    size = Observed.of(study).effects(rows).one(0).size
    study = replace(study, centre=study.centre * expect.d / size)
    pooled = whole.first.variances == "pooled"
    sizing = Sizing(study, np.array(sizes) / min(sizes), max(sizes), equal_variances=pooled)
    if "site" in sampled and (sites := plan.sites):
        sizing = SiteSizing(
            **vars(sizing), tau=sites.tau, count=sites.count, per_site=0, fewest=2, claim=rows
        )
    elif "cluster" in sampled and (own := plan.sampling):
        sizing = MixedSizing(**vars(sizing), cluster_size=own.cluster_size, icc=own.icc)
    key, design = key_parts(rows, Observed.of(study), standards), sizing.design(sizes)
    return ClaimPower(key, whole.first.seed).at(design, truths(key, design)["original"])


def _group_sizes(control: Control, whole: WholeResult) -> list[int] | None:
    """None unless all that its claim names are groups of the plan."""
    planned = {name_key(name): int(n) for name, n in (whole.planned_n or {}).items()}
    names = list(map(name_key, control.claim.groups))
    return [planned[name] for name in names] if planned.keys() >= set(names) else None
