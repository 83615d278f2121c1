"""What a result says about its registration."""

from dataclasses import asdict
from itertools import pairwise

from ..analysis.prepare import Replication
from ..errors import InputError
from ..stored import Json
from .decisions import decide
from .deviations import changes, deviations, planned_without_search
from .lock import Lock
from .reanalysis import registered_analysis
from .rules import describe_rules, plain_rules


def registration_fields(replication: Replication, lock: Lock | None, plan: Json | None) -> Json:
    """`plan` is the result's own, and is None once there are new data."""
    rules = describe_rules(plain_rules(replication.spec.plan.data))
    fields: Json = {"data_rules": [{"what": what, "rule": text} for what, _, text in rules]}
    if plan:
        fields["fingerprint"] = decide(replication, plan["n"]).fingerprint
    else:
        # A finished study has only its lock's fingerprint: a new one would prove nothing.
        fields["fingerprint"] = lock and lock.plan.fingerprint
    return fields | {"lock": lock and _lock_fields(replication, lock, plan)}


def _lock_fields(replication: Replication, lock: Lock, plan: Json | None) -> Json:
    planned_n = plan["n"] if plan else planned_without_search(lock.plan, replication)
    found = deviations(lock.plan, replication, planned_n)
    registered, new = lock.plan.decisions, replication.new
    from_rows = new is not None and new.form == "data"
    fields: Json = {
        "fingerprint": lock.plan.fingerprint,
        "as_registered": not found,
        "deviations": [asdict(deviation) for deviation in found],
        "data_seen": lock.plan.data_seen,
        "planned_n": registered.planned_n,
        # Registered rules for raw rows cannot be checked against summaries.
        "rules_unchecked": bool(replication.spec.plan.data and new and not from_rows),
        "outcome_unregistered": from_rows and "outcome" not in registered.data,
        "amendments": [
            {"replaced": old.fingerprint, "changes": [asdict(c) for c in changes(old, later)]}
            for old, later in pairwise([*lock.earlier, lock.plan])
        ],
        "registered_analysis": None,
        "registered_analysis_error": None,
    }
    if found and new:
        try:
            fields["registered_analysis"] = registered_analysis(registered, replication, new)
        except InputError as error:
            fields["registered_analysis_error"] = error.problems[0].message
    return fields
