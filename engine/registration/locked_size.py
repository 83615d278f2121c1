"""A locked plan keeps its size, whatever a later version would work out."""

from ..analysis.planned.sample_size import LockedSize
from ..analysis.prepare import Replication
from ..analysis.whole_study.analyse_whole import planned_sizes
from ..analysis.whole_study.prepare_whole import WholeStudy
from ..text import name_key
from .decisions import Decisions, decide
from .lock_file import PlannedSizes, WholeLock, locked_plans
from .locked_plan import LockedPlan

_SET_THE_SIZE = {"design", "original", "covariance", "planned_n", "alpha", "target_power"}
_SETTINGS = (
    "plan.basis",
    "plan.smallest_effect",
    "plan.sites",
    "plan.cluster",
    "plan.stimulus",
    "sides",
)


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


def sizes_without_search(study: WholeStudy, lock: WholeLock | None) -> PlannedSizes:
    plans = locked_plans(lock, study)
    return {name: planned_without_search(plans.get(name), x) for name, x in study.outcomes.items()}


def sizes_to_lock(study: WholeStudy, existing: WholeLock | None, amend: bool) -> PlannedSizes:
    if study.first.chosen_n or study.first.new is not None:
        return sizes_without_search(study, existing)
    locked = locked_sizes(existing, study)
    # An amendment is the chance to give a size to a plan that was locked without one.
    if not locked or (amend and not all(size.sizes for size in locked.values())):
        return planned_sizes(study)
    return {
        name: study.outcomes[name].per_group(size.sizes) if size.sizes else None
        for name, size in locked.items()
    }


def locked_sizes(lock: WholeLock | None, study: WholeStudy) -> dict[str, LockedSize]:
    """By outcome. They share one sample, so it is empty unless every one keeps its size."""
    sizes = {
        name: size
        for name, plan in locked_plans(lock, study).items()
        if (size := _locked_size(plan, study.outcomes[name].as_given))
    }
    return sizes if lock and len(sizes) == len(study.outcomes) == len(lock.plan.outcomes) else {}


def _locked_size(plan: LockedPlan, replication: Replication) -> LockedSize | None:
    """None if the spec gives a size or a new study, or has changed what the size rests on."""
    if plan.size_chosen or replication.chosen_n or replication.new:
        return None
    before = plan.decisions
    now = decide(replication, planned_without_search(plan, replication))
    if _determinants(now) != _determinants(before) or replication.spec.variances != plan.variances:
        return None
    if before.planned_n is None:
        return LockedSize(None)
    return LockedSize([before.planned_n[name_key(name)] for name in replication.original.names])


def _determinants(decisions: Decisions) -> list[object]:
    """The decisions that the size depends on."""
    settings = [decisions.settings.get(key) for key in _SETTINGS]
    if any(not locked.R for locked in decisions.hypotheses.values()):
        settings.append(decisions.equivalence_margin)
    # What a hypothesis is called has no bearing on its size.
    hypotheses = {locked.model_dump_json() for locked in decisions.hypotheses.values()}
    return [decisions.model_dump(include=_SET_THE_SIZE), hypotheses, *settings]
