"""The result of a whole study: each outcome's own, at one size, and its controls."""

from collections.abc import Mapping
from dataclasses import replace

from ...result.plans import StudyPlan
from ...result.whole import WholeResult
from ..analyse import analyse
from ..planned.sample_size import LockedSize, RequiredSizes, study_plan
from .control_tests import ControlStandards, planned_control, tested_control
from .prepare_whole import WholeStudy, common_sizes


def analyse_whole(study: WholeStudy, locked: Mapping[str, LockedSize]) -> WholeResult:
    """`locked` has the size that a lock holds for every outcome, or for none."""
    plans = _plans(study, locked) if study.first.new is None else {}
    test = ControlStandards.of(study)
    controls = {name: tested_control(x, test) for name, x in study.controls.items() if x.new}
    failed = not all(control.passed for control in controls.values())
    outcomes = {
        name: analyse(replace(x, control_failed=True) if failed else x, plans.get(name))
        for name, x in study.outcomes.items()
    }
    whole = WholeResult.around(outcomes, alpha=study.alpha, correction=study.correction)
    whole.controls = controls or {
        name: planned_control(x, whole) for name, x in study.controls.items()
    }
    return whole


def planned_sizes(study: WholeStudy) -> dict[str, dict[str, int] | None]:
    """The sizes alone, for a plan that has no lock."""
    return {name: plan.n for name, (plan, _) in _plans(study, {}).items()}


def _plans(
    study: WholeStudy, locked: Mapping[str, LockedSize]
) -> dict[str, tuple[StudyPlan, list[RequiredSizes]]]:
    outcomes = study.outcomes
    needs = {name: [RequiredSizes.of(x, q) for q in x.questions] for name, x in outcomes.items()}
    common = None
    if len(outcomes) > 1:
        alone = {name: study_plan(x, needs[name]).n for name, x in outcomes.items()}
        common = common_sizes(outcomes, alone)
    return {
        name: (study_plan(x, needs[name], locked.get(name), (common or {}).get(name)), needs[name])
        for name, x in outcomes.items()
    }
