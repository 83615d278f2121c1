"""Choices that reading the new study's file takes, and that the plan never covered.

They are no deviation. But they decide the result, and were made with the data in sight.
"""

from ..analysis.prepare import Replication
from ..result.lock_status import RuleInWords
from ..spec.sources import ACROSS_SITES
from ..studies.forms.by_site import TableForm
from .coverage import as_typed
from .rules import Rules, describe_rules, disclosure_of, layout, rules_in_force

# Keys of a summary table that say where it is, or that are deviations unless they were planned.
_NOT_LAYOUT = ("file", "sheet", "encoding", "decimal", "site", "where", "where_any")


def open_choices(registered: Rules, replication: Replication) -> dict[str, list[RuleInWords]]:
    """In words, by the key of `data` that makes them."""
    typed = replication.spec.new
    if replication.new is None or typed is None or replication.new.source is None:
        return {}
    rules = layout(rules_in_force(replication), registered, replication)
    # It is excused only where it says what the default does.
    rules.pop("across_sites", None)
    if isinstance(typed, TableForm):
        chosen = as_typed(typed.table, (*_NOT_LAYOUT, *ACROSS_SITES))
        if "rename" in registered:
            chosen.pop("rename", None)
        if not chosen:
            # A table whose columns have the usual names can be read in only one way.
            rules.pop("table", None)
    disclosure = disclosure_of(replication)
    choices = {
        key: [
            RuleInWords(what=what, rule=text)
            for what, _, text in describe_rules({key: value}, disclosure)
        ]
        for key, value in rules.items()
    }
    # Where the spec names no sheet, only one has the columns.
    if sheet := getattr(typed, typed.key).sheet:
        choices["sheet"] = [RuleInWords(what="Sheet", rule=sheet)]
    return choices
