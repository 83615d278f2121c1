"""A locked plan keeps its size, whatever a later version would work out."""

from ..analysis.planned.sample_size import LockedSize
from ..analysis.prepare import Replication
from ..analysis.whole_study.prepare_whole import WholeStudy
from ..text import name_key
from .decisions import Decisions, decide
from .deviations import planned_without_search
from .lock_file import WholeLock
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


def locked_sizes(lock: WholeLock | None, study: WholeStudy) -> dict[str, LockedSize]:
    """By outcome. They share one sample, so it is empty unless every one keeps its size."""
    if lock is None or len(lock.plan.outcomes) != len(study.outcomes):
        return {}
    sizes = {
        name: size
        for name, replication in study.outcomes.items()
        if (size := _locked_size(lock.of_outcome(name, study), replication))
    }
    return sizes if len(sizes) == len(study.outcomes) else {}


def _locked_size(plan: LockedPlan | None, replication: Replication) -> LockedSize | None:
    """None if the spec gives a size or a new study, or has changed what the size rests on."""
    if plan is None or plan.size_chosen or replication.chosen_n or replication.new:
        return None
    before = plan.decisions
    now = decide(replication, planned_without_search(plan, replication))
    if _grounds(now) != _grounds(before) or replication.spec.variances != plan.variances:
        return None
    if before.planned_n is None:
        return LockedSize(None)
    return LockedSize([before.planned_n[name_key(name)] for name in replication.original.names])


def _grounds(decisions: Decisions) -> list[object]:
    settings = [decisions.settings.get(key) for key in _SETTINGS]
    if any(not locked.R for locked in decisions.hypotheses.values()):
        settings.append(decisions.equivalence_margin)
    # What a hypothesis is called has no bearing on its size.
    hypotheses = {locked.model_dump_json() for locked in decisions.hypotheses.values()}
    return [decisions.model_dump(include=_SET_THE_SIZE), hypotheses, *settings]
