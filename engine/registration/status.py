"""What a result says about its registration."""

from itertools import pairwise

from ..analysis.prepare import Replication
from ..errors import InputError
from ..result.lock import Amendment, LockResult, RuleInWords
from ..result.replication import ReplicationResult
from ..studies.forms.raw_file import RawFile
from .decisions import decide, words_of
from .deviations import changes, deviations, planned_without_search
from .judges import concluded_otherwise, other_parts, other_wordings
from .lock import RULE, Lock, LockedPlan, with_locked_test
from .named_later import without_its_names
from .open_choices import open_choices
from .reanalysis import registered_analysis
from .rules import describe_rules, disclosure_of, plain_rules


def add_registration(
    result: ReplicationResult, replication: Replication, lock: Lock | None
) -> None:
    replication = replication.as_given
    registration, rules = result.registration, plain_rules(replication.spec.plan.data)
    registration.data_rules = [
        RuleInWords(what=what, rule=text)
        for what, _, text in describe_rules(rules, disclosure_of(replication))
    ]
    # A finished study has only its lock's fingerprint: a new one would prove nothing.
    if result.plan:
        registration.fingerprint = decide(replication, result.plan.n).fingerprint
    if lock is None:
        return
    planned_n = result.plan.n if result.plan else planned_without_search(lock.plan, replication)
    registration.lock = found = compare_with_lock(replication, lock, planned_n)
    if replication.new or found.as_registered:
        registration.fingerprint = lock.plan.fingerprint
    if replication.new and found.deviations:
        try:
            found.registered_analysis = registered_analysis(lock.plan, replication, replication.new)
        except InputError as error:
            found.registered_analysis_error = error.problems[0].published


def compare_with_lock(
    replication: Replication, lock: Lock, planned_n: dict[str, int] | None
) -> LockResult:
    """All that can be said with no simulation."""
    replication = with_locked_test(replication, lock).as_given
    registered, named = lock.plan.decisions, {}
    if nameless := without_its_names(registered, replication):
        claim = replication.questions[0].hypothesis.constraints[0].text
        named["h_rf"] = [RuleInWords(what="The comparison that the original tested", rule=claim)]
        replication, planned_n = nameless, planned_without_search(lock.plan, nameless)
    found = deviations(lock.plan, replication, planned_n)
    found = found or concluded_otherwise(lock.plan, replication)
    if not found and (reworded := other_parts(lock.plan, replication)):
        named["h_rf"] = [RuleInWords(what=change.what, rule=change.now) for change in reworded]
    from_rows = isinstance(replication.spec.new, RawFile)
    choices = named | open_choices(registered.data, replication)
    return LockResult(
        fingerprint=lock.plan.fingerprint,
        as_registered=not found,
        deviations=found,
        data_seen=any(plan.data_seen for plan in (*lock.earlier, lock.plan)),
        planned_n=registered.planned_n,
        rules_unchecked=bool(replication.spec.plan.data and replication.new and not from_rows),
        outcome_unregistered="outcome" in choices,
        open_choices=[choice for listed in choices.values() for choice in listed],
        words_unlocked=not lock.plan.covers_words and bool(words_of(replication)),
        conclusion_unlocked=not lock.plan.covers_conclusion,
        rule_changed=lock.plan.covers_conclusion and lock.plan.rule != RULE,
        amendments=[
            _amendment(old, later, replication)
            for old, later in pairwise([*lock.earlier, lock.plan])
        ],
    )


def _amendment(old: LockedPlan, later: LockedPlan, replication: Replication) -> Amendment:
    found = changes(old, later, disclosure_of(replication))
    found = found or list(other_wordings(old, later).values())
    return Amendment(replaced=old.fingerprint, changes=found)
