"""How one replication stands to its registered plan: its deviations, and its open choices.

An open choice is one that the plan never covered. It is no deviation. But it decides the result,
and was made with the data in sight.
"""

from dataclasses import replace

from ..analysis.prepare import Replication, ask
from ..errors import InputError
from ..result.lock_status import Deviation, RuleInWords
from ..spec.sources import ACROSS_SITES
from ..studies.forms.by_site import TableForm
from ..studies.forms.form import Context
from ..studies.sizing import read_sizing
from ..text import name_key
from .coverage import as_typed
from .decisions import Decisions
from .deviations import deviations
from .locked_plan import LockedPlan
from .locked_size import planned_without_search
from .registered_rule import concluded_otherwise, other_parts
from .rules import FILE_KEYS, disclosure_of, left_open, rules_in_force
from .statements import Rules, as_listed, describe_some

# Keys of a summary table that say where it is, or that are deviations unless they were planned.
_NOT_LAYOUT = (*FILE_KEYS, "site", "where", "where_any")


def compare_with_plan(
    replication: Replication, plan: LockedPlan, planned_n: dict[str, int] | None
) -> tuple[list[Deviation], list[RuleInWords]]:
    """The deviations and the open choices, which take no simulation."""
    replication, choices = replication.as_given, []
    if nameless := _without_names(plan.decisions, replication):
        claim = replication.questions[0].hypothesis.constraints[0].text
        choices = [RuleInWords(what="The comparison that the original tested", rule=claim)]
        replication, planned_n = nameless, planned_without_search(plan, nameless)
    departures = deviations(plan, replication, planned_n) or concluded_otherwise(plan, replication)
    if not departures and (reworded := other_parts(plan, replication)):
        choices = [RuleInWords(what=change.what, rule=change.now) for change in reworded]
    return departures, choices + _choices_in_file(plan.decisions.data, replication)


def _choices_in_file(registered: Rules, replication: Replication) -> list[RuleInWords]:
    typed, rules = replication.spec.new, rules_in_force(replication)
    if replication.new is None or typed is None or replication.new.file.source is None:
        return []
    # `across_sites` is left open only where it says what the plan implied.
    keys = left_open(rules, registered, replication).keys() - {"across_sites"}
    if isinstance(typed, TableForm):
        chosen = as_typed(typed.table, (*_NOT_LAYOUT, *ACROSS_SITES))
        if not chosen.keys() - (registered.keys() & {"rename"}):
            # A table whose columns have the usual names can be read in only one way.
            keys.discard("table")
    choices = as_listed(describe_some(keys, rules, disclosure_of(replication)))
    # Where the spec names no sheet, only one has the columns.
    if sheet := getattr(typed, typed.key).sheet:
        choices.append(RuleInWords(what="Sheet", rule=sheet))
    return choices


def _without_names(registered: Decisions, replication: Replication) -> Replication | None:
    """The replication with `same order` as its claim, if its claim only names the comparison.

    A plan about a published result could not know the names of the new study's groups.
    """
    original, (question, *others) = replication.original, replication.questions
    constraint, *more = question.hypothesis.constraints
    is_a_direction = not (others or more or constraint.constant or constraint.relation == "=")
    has_names = original.naming.contrast is not None or not original.naming.anonymous
    if not (original.published and replication.new and has_names and is_a_direction):
        return None
    plain = replication.spec.original.evidence(Context(replication.document.locate))
    was_nameless = registered.groups == sorted(map(name_key, plain.names))
    if original.published.names or registered.contrast or not was_nameless:
        return None
    try:
        asked = ask(replace(question.spec, constraints=["same order"]), plain, None)
        sizing, chosen_n = read_sizing(replication.spec.plan, plain)
    except InputError:
        return None
    return replace(
        replication,
        original=plain,
        questions=[asked],
        sizing=sizing,
        chosen_n=chosen_n,
        alike=False,
    )
