"""What a plan says of its clusters, stimuli and sites."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

from ...notes import Note
from ...result.plans import StudyPlan
from ...spec.analyses import PLURALS
from ...spec.sources import DataRules
from ...stats.numerics.integer_search import first_crossing
from ...stats.planning.mixed_sizing import MixedSizing
from ...studies.sizing import can_plan
from ..prepare import Replication
from .sample_size import RequiredSizes

_DOUBLINGS = 10


def sampling_notes(
    replication: Replication, needs: RequiredSizes, plan: StudyPlan
) -> Iterator[Note]:
    """The number of clusters, and whether the stimuli leave the target within reach."""
    sizing, spec = replication.sizing, replication.spec
    for key in spec.plan.data.sampled if spec.plan.data else ():
        if not getattr(spec.plan, key):
            facts = {"plural": PLURALS[key], "can_be_planned": can_plan(key, replication.original)}
            yield Note.of("sampling_not_planned", key=key, **facts)
    rules = spec.plan.data or DataRules()
    if (rules.site or rules.across_sites) and rules.across_sites != "fixed" and not spec.plan.sites:
        is_chosen, as_odds = bool(rules.across_sites), replication.has_one_odds_ratio
        yield Note.of("sites_not_planned", is_chosen=is_chosen, as_odds=as_odds)
    if not isinstance(sizing, MixedSizing):
        return
    if plan.n and (cluster := spec.plan.cluster):
        groups = replication.original.kind.design.by_group(plan.n)
        counts = {name: ceil(n / cluster.size) for name, n in groups.items()}
        yield Note.of(
            "clusters_planned", size=cluster.size, counts=counts, total=sum(counts.values())
        )
    if stimulus := spec.plan.stimulus:
        power, basis = needs.assumptions.power, plan.stated_basis
        if (truth := needs.assumptions.truths.get(basis)) is None or needs.n[basis]:
            return

        def ceiling(stimuli: int) -> float:
            design = replace(sizing, stimuli=stimuli).design(sizing.sizes(sizing.largest))
            return power.at(design, truth)

        target, planned = spec.target_power, stimulus.per_condition
        counts_to_try = (planned * 2**step for step in range(_DOUBLINGS))
        yield Note.of(
            "stimuli_limit_power",
            ceiling=ceiling(planned),
            target=target,
            planned=planned,
            needed=first_crossing(lambda count: ceiling(count) - target, counts_to_try),
        )
