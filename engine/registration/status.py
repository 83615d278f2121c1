"""What a result says about its registration."""

from dataclasses import asdict
from itertools import pairwise

from ..analysis.descriptives import Json
from ..analysis.evidence import Evidence
from ..analysis.outcomes import check_fields, run_check
from ..analysis.prepare import Replication
from ..analysis.studies import read_new
from ..errors import InputError, refuse
from ..spec.document import Document
from ..spec.sources import DataRules, RawData
from ..stats.simulation import Claim
from ..text import name_key
from .decisions import Decisions, decide, plain_rules, rules_in_force
from .deviations import changes, describe_rules, deviations
from .lock import Lock


def registration_fields(replication: Replication, lock: Lock | None, plan: Json | None) -> Json:
    """`plan` is the result's own, and is None once there are new data."""
    planned_n = plan["n"] if plan else None
    decisions = decide(replication, planned_n)
    typed = plain_rules(rules_in_force(replication))
    return {
        # A finished study has only its lock's fingerprint: a new one would prove nothing.
        "fingerprint": decisions.fingerprint if plan else lock and lock.plan.fingerprint,
        "data_rules": [{"what": what, "rule": text} for what, _, text in describe_rules(typed)],
        "lock": lock and _lock_fields(replication, lock, planned_n, decisions),
    }


def _lock_fields(
    replication: Replication, lock: Lock, planned_n: dict[str, int] | None, now: Decisions
) -> Json:
    found = deviations(lock.plan, replication, planned_n)
    registered = lock.plan.decisions
    fields: Json = {
        "fingerprint": lock.plan.fingerprint,
        "as_registered": not found,
        "deviations": [asdict(deviation) for deviation in found],
        "data_seen": lock.plan.data_seen,
        "planned_n": registered.planned_n,
        # Registered rules for raw rows cannot be checked against typed summaries.
        "rules_unchecked": bool(
            registered.data and replication.new and replication.new.form != "data"
        ),
        "amendments": [
            {"replaced": old.fingerprint, "changes": [asdict(c) for c in changes(old, new)]}
            for old, new in pairwise([*lock.earlier, lock.plan])
        ],
        "registered_analysis": None,
        "registered_analysis_error": None,
    }
    if found and replication.new:
        try:
            new = _as_registered(replication, replication.new, registered, now)
            fields["registered_analysis"] = _analyse(registered, new)
        except InputError as error:
            fields["registered_analysis_error"] = error.problems[0].message
    return fields


def _as_registered(
    replication: Replication, new: Evidence, registered: Decisions, now: Decisions
) -> Evidence:
    """The new study as the registered rules would have read it."""
    if (registered.groups, registered.design) != (now.groups, now.design):
        raise refuse("the study no longer has the registered groups")
    typed = replication.spec.new
    if typed and registered.data != now.data and (source := typed.data or typed.summaries):
        rules = DataRules.read(Document.from_mapping(registered.data).tree)
        keys = {"where"}
        if isinstance(source, RawData):
            in_force = DataRules.read(Document.from_mapping(now.data).tree)
            # A file cannot be read without its columns, so unregistered ones stay as they are.
            keys |= {"missing"} | rules.model_fields_set
            source = source.model_copy(update=dict(in_force))
        source = source.model_copy(update={key: getattr(rules, key) for key in keys})
        typed = typed.model_copy(update={typed.form: source})
        new = read_new(typed, replication.original, replication.locate)
    return new.in_order_of(sorted(new.names, key=name_key))


def _analyse(registered: Decisions, new: Evidence) -> list[Json]:
    original, alpha = registered.original_study(), registered.alpha
    entries = []
    for name, locked in registered.hypotheses.items():
        claim = Claim(locked.rows(registered.groups), original, registered.seed)
        found = run_check(claim, locked.population, new.study, alpha, registered.target_power)
        entries.append(
            {"name": name, "alpha": alpha, "target_power": registered.target_power}
            | check_fields(found.check)
        )
    return entries
