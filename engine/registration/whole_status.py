"""How a whole study stands to its lock: the deviations of all its outcomes and controls."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from .. import formatting as fmt
from ..analysis.prepare import Replication
from ..analysis.whole_study.control_tests import ControlStandards
from ..analysis.whole_study.prepare_whole import WholeStudy
from ..data.disclosure import Disclosure
from ..errors import InputError
from ..result.lock_status import Amendment, Deviation, LockResult, RegisteredAnalysis, RuleInWords
from ..result.whole import WholeResult
from ..spec.outcomes import in_words
from ..spec.sources import ACROSS_SITES
from ..studies.forms.raw_file import RawFile
from ..text import name_key
from .decisions import words_of
from .deviations import changes
from .lock_file import (
    LockedControl,
    PlannedSizes,
    WholeLock,
    WholePlan,
    locked_controls,
    locked_plans,
)
from .locked_plan import RULE, with_locked_sites, with_locked_test
from .locked_size import sizes_without_search
from .plan_status import compare_with_plan
from .reanalysis import control_standards, passes_as_registered, registered_analysis
from .registered_rule import other_wordings
from .rules import left_open, plain_rules
from .statements import (
    RULE_NAMES,
    Statement,
    Statements,
    as_listed,
    describe_rules,
    describe_some,
    differences,
)

Listed = TypeVar("Listed", Deviation, RuleInWords)


def with_locked_tests(study: WholeStudy, lock: WholeLock | None) -> WholeStudy:
    plans = locked_plans(lock, study)
    locked = {name: with_locked_test(study.outcomes[name], plan) for name, plan in plans.items()}
    controls = study.controls
    if first := next(iter(plans.values()), None):
        controls = {name: with_locked_sites(x, first) for name, x in controls.items()}
    return replace(study, outcomes=study.outcomes | locked, controls=controls)


def add_registration(whole: WholeResult, study: WholeStudy, lock: WholeLock | None) -> None:
    """Give every outcome its rules for the data, and the study's fingerprint and lock."""
    for name, control in study.controls.items():
        rules = plain_rules(control.rules)
        whole.controls[name].data_rules = as_listed(describe_rules(rules, _disclosure(study, name)))
    planned_n = {name: result.plan.n for name, result in whole.outcomes.items() if result.plan}
    # A finished study has only its lock's fingerprint: a new one would prove nothing.
    fingerprint = WholePlan.of(study, planned_n).fingerprint if planned_n else None
    status = compare_with_lock(study, lock, planned_n or None) if lock else None
    if status and (status.as_registered or not whole.is_plan):
        fingerprint = status.fingerprint
    for name, result in whole.outcomes.items():
        rules = plain_rules(study.outcomes[name].as_given.spec.plan.data)
        result.registration.data_rules = as_listed(describe_rules(rules, _disclosure(study, name)))
        result.registration.fingerprint = fingerprint
        result.registration.lock = own = status.model_copy() if status else None
        if lock and own and own.deviations and result.new:
            try:
                own.registered_analysis = _as_registered(name, whole, study, lock)
            except InputError as error:
                own.registered_analysis_error = error.problems[0].published


def compare_with_lock(
    study: WholeStudy, lock: WholeLock, planned_n: PlannedSizes | None = None
) -> LockResult:
    """All that can be said with no simulation, of a study `with_locked_tests`."""
    planned_n = planned_n or sizes_without_search(study, lock)
    plans, controls = locked_plans(lock, study), locked_controls(study)
    departing, choices = {}, {}
    for name, plan in plans.items():
        compared = compare_with_plan(study.outcomes[name], plan, planned_n[name])
        departing[name], choices[name] = compared
    deviations = all_changes(lock.plan, study.outcomes, controls, departing, study)
    in_controls = {
        name: as_listed(_left_open(lock.plan.controls[name], control, name, study))
        for name, control in controls.items()
        if name in lock.plan.controls
    }
    summed = [x for x in study.controls.values() if x.new and not isinstance(x.spec.new, RawFile)]
    history = [*lock.earlier, lock.plan]
    sizes = [plan.decisions.planned_n for plan in lock.plan.outcomes.values()]
    given = {name: study.outcomes[name].as_given for name in plans}
    return LockResult(
        fingerprint=lock.plan.fingerprint,
        as_registered=not deviations,
        deviations=deviations,
        data_seen=any(plan.data_seen for plan in history),
        planned_n=max(filter(None, sizes), key=len, default=None),
        rules_unchecked=any(map(_lacks_its_rows, given.values()))
        or any(control.spec.plan.data for control in summed),
        outcome_unregistered=any(
            choice.what == RULE_NAMES["outcome"] for own in choices.values() for choice in own
        ),
        open_choices=_once(choices, in_controls),
        words_unlocked=any(words_of(given[x]) for x in plans if not plans[x].covers_words),
        conclusion_unlocked=not all(plan.covers_conclusion for plan in plans.values()),
        rule_changed=any(plan.covers_conclusion and plan.rule != RULE for plan in plans.values()),
        amendments=[_amendment(old, later, study) for old, later in pairwise(history)],
    )


def _lacks_its_rows(replication: Replication) -> bool:
    """Whether rules were planned for raw rows, and the new study is given as summaries."""
    planned, new = replication.spec.plan.data, replication.new
    if planned is None or new is None or isinstance(replication.spec.new, RawFile):
        return False
    # What is done with sites' effects applies to a table just as well.
    return bool(planned.model_fields_set - set(ACROSS_SITES if new.sites else ()))


def _amendment(before: WholePlan, after: WholePlan, study: WholeStudy) -> Amendment:
    of_outcomes = {
        name: changes(old, after.outcomes[name], _disclosure(study, name))
        or list(other_wordings(old, after.outcomes[name]).values())
        for name, old in before.plans_for(after.outcomes).items()
    }
    listed = all_changes(before, after.outcomes, after.controls, of_outcomes, study)
    return Amendment(replaced=before.fingerprint, changes=listed)


def all_changes(
    before: WholePlan,
    outcomes: Collection[str],
    controls: Mapping[str, LockedControl],
    of_outcomes: Mapping[str, list[Deviation]],
    study: WholeStudy,
) -> list[Deviation]:
    """From a plan to these outcomes and controls, given the changes within each outcome."""
    listed = _added_or_dropped(before, list(map(name_key, outcomes)), list(controls))
    return [*listed, *_once(of_outcomes, _control_changes(before, controls, study))]


def _as_registered(
    name: str, whole: WholeResult, study: WholeStudy, lock: WholeLock
) -> list[RegisteredAnalysis] | None:
    plan, replication = locked_plans(lock, study).get(name), study.outcomes[name].as_given
    if plan is None or replication.new is None:
        return None
    entries = registered_analysis(plan, replication, replication.new)
    changed = _control_changes(lock.plan, locked_controls(study), study)
    passed = {name_key(own): control.passed for own, control in whole.controls.items()}
    if control_standards(plan) != ControlStandards.of(study):
        changed = {}
    # The registered controls set a registered conclusion aside, whatever has become of them.
    at_stake = [entry for entry in entries if entry.conclusion == "not_replicated"]
    if at_stake and not all(
        passed[own] if changed.get(own) == [] else passes_as_registered(own, control, plan, study)
        for own, control in lock.plan.controls.items()
    ):
        for entry in at_stake:
            entry.conclusion = "undecided"
    return entries


def _added_or_dropped(
    before: WholePlan, outcomes: list[str], controls: list[str]
) -> Iterator[Deviation]:
    is_one = len(before.outcomes) == len(outcomes) == 1
    for what, old, now in (
        ("Outcomes", list(before.outcomes), list(before.outcomes) if is_one else outcomes),
        ("Controls", list(before.controls), controls),
    ):
        if set(old) != set(now):
            listed = (fmt.series(in_words(x) or "one, unnamed" for x in own) for own in (old, now))
            registered, current = (text or "none" for text in listed)
            yield Deviation(what=what, registered=registered, now=current)


def _control_changes(
    before: WholePlan, after: Mapping[str, LockedControl], study: WholeStudy
) -> dict[str, list[Deviation]]:
    """By the name of each control that both have."""
    changed = {}
    for name, now in after.items():
        if old := before.controls.get(name):
            disclosure, excused = _disclosure(study, name), _left_open(old, now, name, study)
            every = differences(_describe(old, disclosure), _describe(now, disclosure))
            changed[name] = [change for change in every if change.what not in excused]
    return changed


def _left_open(old: LockedControl, now: LockedControl, name: str, study: WholeStudy) -> Statements:
    keys = left_open(now.data, old.data, study.first) if study.first.new else {}
    return describe_some(keys, now.data, _disclosure(study, name))


def _describe(control: LockedControl, disclosure: Disclosure) -> Statements:
    stated = {
        "Outcome in words": Statement(control.outcome, control.outcome),
        "Claim": Statement(control.claim, control.wording),
    }
    if control.expected_d:
        stated["Expected d"] = Statement(control.expected_d, fmt.plain(control.expected_d))
    return stated | describe_rules(control.data, disclosure)


def _once(
    of_outcomes: Mapping[str, list[Listed]], of_controls: Mapping[str, list[Listed]]
) -> list[Listed]:
    """What holds for every outcome is said once, and anything else with its outcome's name."""
    lists = list(of_outcomes.values())
    shared = [item for item in lists[0] if all(item in own for own in lists)] if lists else []
    listed = list(shared)
    for named in (of_outcomes, of_controls):
        for name, own in named.items():
            for item in (item for item in own if item not in shared):
                listed.append(item.model_copy(update={"what": f"{item.what} ({in_words(name)})"}))
    return listed


def _disclosure(study: WholeStudy, name: str) -> Disclosure:
    """What is private in the file of this outcome or control or, if it has none, in another."""
    studies = {name_key(own): x.new for own, x in study.controls.items()}
    studies |= {name_key(own): x.as_given.new for own, x in study.outcomes.items()}
    sources = (x.file.source for x in (studies.get(name_key(name)), *studies.values()) if x)
    return next((source.disclosure for source in sources if source), Disclosure())
