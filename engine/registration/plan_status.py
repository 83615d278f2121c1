"""How one replication stands to its registered plan."""

from ..analysis.prepare import Replication
from ..result.lock_status import LockResult, RuleInWords
from ..spec.sources import ACROSS_SITES
from ..studies.forms.raw_file import RawFile
from .decisions import words_of
from .deviations import deviations, planned_without_search
from .locked_plan import RULE, LockedPlan
from .named_later import without_its_names
from .open_choices import open_choices
from .registered_rule import concluded_otherwise, other_parts


def compare_with_plan(
    replication: Replication, plan: LockedPlan, planned_n: dict[str, int] | None
) -> LockResult:
    """All that can be said with no simulation."""
    replication = replication.as_given
    registered, named = plan.decisions, {}
    if nameless := without_its_names(registered, replication):
        claim = replication.questions[0].hypothesis.constraints[0].text
        named["h_rf"] = [RuleInWords(what="The comparison that the original tested", rule=claim)]
        replication, planned_n = nameless, planned_without_search(plan, nameless)
    departures = deviations(plan, replication, planned_n)
    departures = departures or concluded_otherwise(plan, replication)
    if not departures and (reworded := other_parts(plan, replication)):
        named["h_rf"] = [RuleInWords(what=change.what, rule=change.now) for change in reworded]
    from_rows = isinstance(replication.spec.new, RawFile)
    choices = named | open_choices(registered.data, replication)
    return LockResult(
        fingerprint=plan.fingerprint,
        as_registered=not departures,
        deviations=departures,
        data_seen=plan.data_seen,
        planned_n=registered.planned_n,
        rules_unchecked=_has_rules_for_rows(replication) and not from_rows,
        outcome_unregistered="outcome" in choices,
        open_choices=[choice for listed in choices.values() for choice in listed],
        words_unlocked=not plan.covers_words and bool(words_of(replication)),
        conclusion_unlocked=not plan.covers_conclusion,
        rule_changed=plan.covers_conclusion and plan.rule != RULE,
        amendments=[],
    )


def _has_rules_for_rows(replication: Replication) -> bool:
    """Of a finished study. What is done with sites' effects applies to a table just as well."""
    planned, new = replication.spec.plan.data, replication.new
    if planned is None or new is None:
        return False
    return bool(planned.model_fields_set - set(ACROSS_SITES if new.sites else ()))
