"""How a whole study stands to its lock: its outcomes' answers, and its controls', as one."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

from .. import formatting as fmt
from ..analysis.whole_study.prepare_whole import WholeStudy
from ..data.disclosure import Disclosure
from ..errors import InputError
from ..result.lock_status import Amendment, Deviation, LockResult, RegisteredAnalysis, RuleInWords
from ..result.whole import WholeResult
from ..spec.outcomes import in_words
from ..studies.forms.raw_file import RawFile
from ..text import name_key
from .deviations import changes, differences, planned_without_search
from .lock_file import LockedControl, PlannedSizes, WholeLock, WholePlan, locked_controls
from .locked_plan import with_locked_test
from .plan_status import compare_with_plan
from .reanalysis import registered_analysis
from .registered_rule import other_wordings
from .rules import Rules, describe_rules, layout, plain_rules

Listed = TypeVar("Listed", Deviation, RuleInWords)


def with_locked_tests(study: WholeStudy, lock: WholeLock | None) -> WholeStudy:
    outcomes = {
        name: with_locked_test(replication, lock.of_outcome(name, study) if lock else None)
        for name, replication in study.outcomes.items()
    }
    return replace(study, outcomes=outcomes)


def sizes_without_search(study: WholeStudy, lock: WholeLock | None) -> PlannedSizes:
    return {
        name: planned_without_search(lock.of_outcome(name, study) if lock else None, replication)
        for name, replication in study.outcomes.items()
    }


def add_registration(whole: WholeResult, study: WholeStudy, lock: WholeLock | None) -> None:
    """Give every outcome its rules for the data, and the study's fingerprint and lock."""
    for name, control in study.controls.items():
        rules = plain_rules(control.rules)
        whole.controls[name].data_rules = _in_words(rules, _disclosure(study, name))
    planned_n = {name: result.plan.n for name, result in whole.outcomes.items() if result.plan}
    # A finished study has only its lock's fingerprint: a new one would prove nothing.
    fingerprint = WholePlan.of(study, planned_n).fingerprint if planned_n else None
    status = compare_with_lock(study, lock, planned_n or None) if lock else None
    if status and (status.as_registered or not whole.is_plan):
        fingerprint = status.fingerprint
    for name, result in whole.outcomes.items():
        rules = plain_rules(study.outcomes[name].as_given.spec.plan.data)
        result.registration.data_rules = _in_words(rules, _disclosure(study, name))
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
    own = {
        name: compare_with_plan(replication, plan, planned_n[name])
        for name, replication in study.outcomes.items()
        if (plan := lock.of_outcome(name, study))
    }
    departing = {name: status.deviations for name, status in own.items()}
    choices = {name: status.open_choices for name, status in own.items()}
    controls = locked_controls(study)
    of_controls, open_in_controls = _compare_controls(lock.plan.controls, controls, study)
    deviations = [
        *_added_or_dropped(lock.plan, list(map(name_key, study.outcomes)), list(controls)),
        *_once(departing, of_controls),
    ]
    summed = [x for x in study.controls.values() if x.new and not isinstance(x.spec.new, RawFile)]
    flags = {
        key: any(getattr(status, key) for status in own.values())
        for key in ("outcome_unregistered", "words_unlocked", "conclusion_unlocked", "rule_changed")
    }
    plans = [*lock.earlier, lock.plan]
    sizes = [plan.decisions.planned_n for plan in lock.plan.outcomes.values()]
    return LockResult(
        fingerprint=lock.plan.fingerprint,
        as_registered=not deviations,
        deviations=deviations,
        data_seen=any(plan.data_seen for plan in plans),
        planned_n=max(filter(None, sizes), key=len, default=None),
        rules_unchecked=any(status.rules_unchecked for status in own.values())
        or any(control.spec.plan.data for control in summed),
        open_choices=_once(choices, open_in_controls),
        amendments=[
            Amendment(replaced=old.fingerprint, changes=amended(old, later, study))
            for old, later in pairwise(plans)
        ],
        **flags,
    )


def amended(before: WholePlan, after: WholePlan, study: WholeStudy) -> list[Deviation]:
    of_outcomes = {
        name: changes(old, plan, _disclosure(study, name))
        or list(other_wordings(old, plan).values())
        for name, plan in after.outcomes.items()
        if (old := before.outcome(name, len(after.outcomes)))
    }
    return with_the_controls(before, after, of_outcomes, study)


def with_the_controls(
    before: WholePlan,
    after: WholePlan,
    of_outcomes: Mapping[str, list[Deviation]],
    study: WholeStudy,
) -> list[Deviation]:
    """All changes from one plan to another, given those within the outcomes that both have."""
    of_controls = _compare_controls(before.controls, after.controls, study)[0]
    listed = _added_or_dropped(before, list(after.outcomes), list(after.controls))
    return [*listed, *_once(of_outcomes, of_controls)]


def _as_registered(
    name: str, whole: WholeResult, study: WholeStudy, lock: WholeLock
) -> list[RegisteredAnalysis] | None:
    plan, replication = lock.of_outcome(name, study), study.outcomes[name].as_given
    if plan is None or replication.new is None:
        return None
    entries = registered_analysis(plan, replication, replication.new)
    # Only a control that was registered as it stands can set a registered conclusion aside.
    changed = _compare_controls(lock.plan.controls, locked_controls(study), study)[0]
    failed = [own for own, control in whole.controls.items() if control.passed is False]
    if any(changed.get(name_key(own)) == [] for own in failed):
        for entry in entries:
            if entry.conclusion == "not_replicated":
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


def _compare_controls(
    before: Mapping[str, LockedControl], after: Mapping[str, LockedControl], study: WholeStudy
) -> tuple[dict[str, list[Deviation]], dict[str, list[RuleInWords]]]:
    """Of those in both: the changes, and what a file had to settle as the plan was silent."""
    changed, settled = {}, {}
    for name in (name for name in after if name in before):
        old, now, disclosure = before[name], after[name], _disclosure(study, name)
        excused = layout(now.data, old.data, study.first) if study.first.new else {}
        rules = {key: value for key, value in now.data.items() if key not in excused}
        changed[name] = differences(
            _statements(old, old.data, disclosure), _statements(now, rules, disclosure)
        )
        settled[name] = _in_words(excused, disclosure)
    return changed, settled


def _statements(
    control: LockedControl, rules: Rules, disclosure: Disclosure
) -> dict[str, tuple[Any, str]]:
    stated: dict[str, tuple[Any, str]] = {
        "Outcome in words": (control.outcome, control.outcome),
        "Claim": (control.claim, control.wording),
    }
    if control.expected_d:
        stated["Expected d"] = control.expected_d, fmt.plain(control.expected_d)
    return stated | {what: (value, text) for what, value, text in describe_rules(rules, disclosure)}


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


def _in_words(rules: Rules, disclosure: Disclosure) -> list[RuleInWords]:
    described = describe_rules(rules, disclosure)
    return [RuleInWords(what=what, rule=text) for what, _, text in described]


def _disclosure(study: WholeStudy, name: str) -> Disclosure:
    """What the file of this outcome or control shows to be private; for one that is gone, any's."""
    studies = {name_key(own): x.new for own, x in study.controls.items()}
    studies |= {name_key(own): x.as_given.new for own, x in study.outcomes.items()}
    sources = (x.source for x in (studies.get(name_key(name)), *studies.values()) if x)
    return next((source.disclosure for source in sources if source), Disclosure())
