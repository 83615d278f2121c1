"""The rules for the new study's file: as they are locked, and which of them are decisions."""

from collections.abc import Mapping
from typing import Any

from ..analysis.prepare import Replication
from ..data.disclosure import Disclosure
from ..spec import formulas
from ..spec.sources import ACROSS_SITES, FEWEST_RANDOM_SITES, Condition, DataRules, Grouped, Sited
from ..studies.forms.by_site import TableForm
from ..studies.forms.raw_file import RawFile
from ..text import level_key, name_key
from .coverage import as_typed
from .statements import RULE_NAMES, Rules

# What a file needs in order to be read at all.
_LAYOUT = (
    "outcome", "group", "table", "within", "conditions", "not_missing", "event", "correlate",
)  # fmt: skip
_MAY_BE_NONE = ("participant", "weight", "stimulus", "cluster")
# They cannot be known when the plan is made.
FILE_KEYS = ("file", "sheet", "encoding", "decimal", "confirmed")


def rules_in_force(replication: Replication) -> Rules:
    """The rules applied to the new study's rows or, where there are none, those planned."""
    new, data = replication.spec.new, replication.spec.plan.data
    if isinstance(new, RawFile):
        data = (new.under(data) if data else new).data
    rules = plain_rules(data, folded=True)
    if isinstance(new, TableForm):
        source = new.table
        # A summary table has its own layout, but it can still drop or swap results.
        table, planned = plain_rules(source, folded=True), rules.get("rename", {})
        if "where" in table:
            rules["where"] = rules.get("where", {}) | table["where"]
        if "where_any" in table:
            rules["where_any"] = table["where_any"]
        rename = table.get("rename", {})
        recoded = any(planned.get(level, name) != name for level, name in rename.items())
        if recoded or _regroups(rename, replication):
            rules["rename"] = rename
        rules |= {key: table[key] for key in ACROSS_SITES if key in table}
        columns = {key: getattr(source, key, None) for key in ("n", "mean", "sd", "site")}
        rules["table"] = {key: name_key(name) for key, name in columns.items() if name}
        rules["table"] |= as_typed(
            source, {*RULE_NAMES, *columns, *FILE_KEYS, "where", "where_any"}
        )
        rules["table"]["rename"] = rename
        if isinstance(source, Grouped):
            rules["table"]["group"] = list(map(name_key, source.group))
    return rules


def left_open(now: Rules, registered: Rules, replication: Replication) -> Rules:
    """The rules that only say how to read the file, and on which the plan was silent.

    They are no deviation.
    """
    keys = list(_LAYOUT)
    # A predictor beyond the original's is adjusted for, and that is a decision.
    if len(now.get("predictors", ())) <= len(replication.original.names):
        keys.append("predictors")
    # These answer a question about the file with what the plan implied.
    keys += [key for key in _MAY_BE_NONE if now.get(key) in ("none", ["none"])]
    # The plan asked for the model, and the file only says where its column is.
    keys += [key for key in ("stimulus", "cluster") if getattr(replication.spec.plan, key)]
    new = replication.new
    is_random = replication.spec.plan.sites or (new and len(new.sites) >= FEWEST_RANDOM_SITES)
    by_default = "random" if is_random else "fixed"
    # Where no sites were planned, `deviations` compares them with the plan's one study.
    if now.get("across_sites") == by_default or "site" not in registered:
        keys.append("across_sites")
    if replication.spec.plan.sites or registered.keys() & ACROSS_SITES:
        keys.append("site")
    # With one row for each person and condition, the participant column averages nothing.
    flow = new.file.source.flow if new and new.file.source else ()
    if "within" in now and new and flow and flow[-1].rows == new.n.sum():
        keys.append("participant")
    if not _regroups(now.get("rename", {}), replication):
        keys.append("rename")
    return {key: now[key] for key in keys if key in now and key not in registered}


def plain_rules(rules: Sited | None, folded: bool = False) -> Rules:
    """The rules as plain data. With `folded`, spellings of the same name or level become one."""
    if rules is None:
        return {}
    name, level = (name_key, level_key) if folded else (str, str)

    def levels(typed: list[str]) -> list[str]:
        return sorted(set(map(level, typed)))

    def rule(typed: list[str] | Condition) -> Any:
        if isinstance(typed, list):
            return levels(typed)
        parts = spelt(as_typed(typed, ["listed", "excluded"]))
        parts |= {k: levels(x) for k, x in (("is", typed.listed), ("not", typed.excluded)) if x}
        return parts["is"] if list(parts) == ["is"] else parts

    def where(typed: Mapping[str, list[str] | Condition]) -> Rules:
        return {name(column): rule(one) for column, one in typed.items()}

    def spelt(value: Any) -> Any:
        if isinstance(value, dict):
            return {name(key): spelt(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(spelt, value))
        return name(value) if isinstance(value, str) else value

    plain: Rules = {
        "where": where(rules.where),
        "where_any": list(map(where, rules.where_any)),
        "rename": {level(old): name(new) for old, new in rules.rename.items()},
        "across_sites": rules.across_sites,
        "moderator": list(map(name, rules.moderator)),
    }
    if isinstance(rules, DataRules):
        weights = {rules.outcome: 1} if isinstance(rules.outcome, str) else rules.outcome or {}
        outcome = {name(column): weight for column, weight in weights.items()}
        missing = rules.missing
        plain |= spelt(as_typed(rules, {*plain, *FILE_KEYS}))
        plain |= {
            "outcome": next(iter(outcome)) if list(outcome.values()) == [1] else outcome,
            "group": list(map(name, rules.group)),
            "site": rules.site and name(rules.site),
            "missing": rule(missing) if isinstance(missing, list) else where(missing),
            "compute": {
                name(column): formulas.spelt(formulas.parse(text), name)
                for column, text in rules.compute.items()
            },
        }
        if folded:
            plain |= _in_one_order(plain)
    return {key: value for key, value in plain.items() if value not in (None, "", [], {})}


def _in_one_order(rules: Rules) -> Rules:
    """Sorted lists and folded numbers, in the rules where neither changes the analysis."""
    ordered: Rules = {
        key: sorted(rules.get(key, ())) for key in ("event", "categories", "covariates")
    }
    ordered["recode"] = {
        columns: {level_key(old): level_key(new) for old, new in answers.items()}
        for columns, answers in rules.get("recode", {}).items()
    }
    ordered["scores"] = {
        name: how | {key: sorted(how[key]) for key in how.keys() & {"mean", "sum", "reverse"}}
        for name, how in rules.get("scores", {}).items()
    }
    return ordered


def _regroups(rename: dict[str, str], replication: Replication) -> bool:
    """Whether it moves rows between groups or pools levels, beyond giving codes their names."""
    groups = set(map(level_key, replication.original.names))
    # A cell of a factorial design is named by its levels, which can be swapped just as well.
    groups |= {part for group in groups for part in group.split("_")}
    moved = any(old in groups and old != level_key(new) for old, new in rename.items())
    return moved or len(set(rename.values())) < len(rename)


def disclosure_of(replication: Replication) -> Disclosure:
    """What the new study's file shows to be private."""
    new = replication.new
    return new.file.source.disclosure if new and new.file.source else Disclosure()
