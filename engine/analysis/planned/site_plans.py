"""A plan's sites: how many of what size, and how its power depends on their differences."""

from __future__ import annotations

from dataclasses import replace
from math import ceil
from typing import TYPE_CHECKING

from ...result.plans import PlannedSites, StudyPlan
from ...stats.planning.site_sizing import SiteSizing
from ..prepare import Question, Replication

if TYPE_CHECKING:
    from .sample_size import Assumptions

# The values of τ at which power is given, as multiples of the planned one.
_MULTIPLES = (0, 0.5, 1, 1.5, 2)
# What stands in for a planned τ of 0, as a share of the original's effect.
_SHARE_OF_EFFECT = 0.25


def sized_for(replication: Replication, question: Question) -> Replication:
    """With designs in which τ is that of this hypothesis's comparisons."""
    if not isinstance(sizing := replication.sizing, SiteSizing):
        return replication
    return replace(replication, sizing=replace(sizing, claim=question.hypothesis.rows))


def planned_sites(
    replication: Replication, assumed: list[Assumptions], plan: StudyPlan
) -> PlannedSites:
    """`assumed` has an entry per hypothesis."""
    sizing, spec = replication.sizing, replication.spec.plan
    assert isinstance(sizing, SiteSizing) and spec.sites
    sites = PlannedSites(tau=sizing.tau, count=sizing.count, n=None, has_count=bool(sizing.count))
    if spec.sites.n:
        sites.n = replication.per_group(sizing.one_site.sizes(spec.sites.n))
    if plan.n:
        sites.count = count = sizing.sites(min(plan.n.values()))
        sites.n = {name: ceil(n / count) for name, n in plan.n.items()}
        if spec.attrition:
            sites.recruit = {name: spec.to_recruit(n) for name, n in sites.n.items()}
    elif sizing.count:
        pairs = zip(replication.questions, assumed, strict=True)
        counts = [_fewest(sized_for(replication, q), assumptions, plan) for q, assumptions in pairs]
        sites.fewest = max(counts) if all(counts) and max(counts) > sizing.count else None
    return sites


def _fewest(replication: Replication, assumptions: Assumptions, plan: StudyPlan) -> int:
    """The sites that a hypothesis needs if each has the largest size; 0 if there are none."""
    sizing, truth = replication.sizing, assumptions.truths.get(plan.stated_basis)
    assert isinstance(sizing, SiteSizing)
    if truth is None:
        return sizing.fewest
    largest = replace(sizing, count=None, per_site=sizing.one_site.largest)
    n = assumptions.power.smallest_n(largest, truth, replication.spec.target_power)
    return largest.sites(n or 0)


def power_by_tau(
    replication: Replication, assumptions: Assumptions, plan: StudyPlan
) -> list[tuple[float, float]]:
    """On the plan's stated basis. `replication` is `sized_for` the hypothesis."""
    sizing, power = replication.sizing, assumptions.power
    truth = assumptions.truths.get(plan.stated_basis)
    if not (isinstance(sizing, SiteSizing) and plan.n and truth):
        return []
    effect = abs(power.key.effects.size).max()
    step = sizing.tau or float(f"{_SHARE_OF_EFFECT * effect:.1g}")
    taus = [round(multiple * step, 12) for multiple in _MULTIPLES]
    designs = (replace(sizing, tau=tau).design(list(plan.n.values())) for tau in taus)
    return [(tau, power.at(design, truth)) for tau, design in zip(taus, designs, strict=True)]
