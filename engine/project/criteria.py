"""Whether each replication criterion is met, and how often two of them agree."""

from collections.abc import Callable, Sequence
from math import log
from typing import Any

Json = dict[str, Any]
Answers = dict[str, bool]

_CHECK = "prior_predictive"


def _moderate(log_bf: float) -> bool:
    return log_bf >= log(3)


# The questions that a report answers with yes or no: the key in `companions`, and what passes.
_COMPANIONS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "vote": ("vote_significant_same_direction", bool),
    "interval": ("original_in_replication_ci", bool),
    "difference": ("replication_in_prediction_interval", bool),
    "equivalence": ("equivalent", bool),
    "telescopes": ("telescope_p_one_sided", lambda p: p >= 0.05),
    "bf_replication": ("log_bf_replication", _moderate),
    "bf_updating": ("log_bf_updating_shared_effect", _moderate),
    "bf_one_sided": ("log_bf_jzs_replication_one_sided", _moderate),
    "sceptical": ("sceptical_p_golden_one_sided", lambda p: p <= 0.025),
}


def answers(hypothesis: Json) -> Answers:
    """The criteria that are defined for all its comparisons, and whether all of those pass."""
    compared = [entry for entry in hypothesis["companions"] if entry["kind"] != "anova"]
    if not compared or _claims_likeness(hypothesis["constraints"], compared[0]["kind"]):
        return {}
    found = {}
    for name, (key, passes) in _COMPANIONS.items():
        values = [entry.get(key) for entry in compared]
        if None not in values:
            found[name] = all(map(passes, values))
    return found and {_CHECK: not hypothesis["verdict"].startswith("rejected")} | found


def _claims_likeness(constraints: list[Json], kind: str) -> bool:
    """An equality, a range or an upper limit, for which finding an effect is no success."""
    directions = set()
    for constraint in constraints:
        sign, weights = {">": 1, "<": -1, "=": 0}[constraint["relation"]], constraint["weights"]
        # A mean's effect is its distance from the bound; any other's is its distance from zero.
        from_zero = kind in ("correlation", "estimate") or abs(sum(weights.values())) < 1e-9
        if sign == 0 or (from_zero and sign * constraint["bound"] < 0):
            return True
        scale = sign * max(map(abs, weights.values()))
        directions.add(frozenset((name, round(w / scale, 9)) for name, w in weights.items()))
    return any(frozenset((name, -w) for name, w in one) in directions for one in directions)


def agreement(hypotheses: Sequence[Answers]) -> Json:
    judged = [found for found in hypotheses if found]
    names = [name for name in (_CHECK, *_COMPANIONS) if any(name in found for found in judged)]
    return {
        "count": len(judged),
        "left_out": len(hypotheses) - len(judged),
        "all_met": sum(all(found.values()) for found in judged),
        "none_met": sum(not any(found.values()) for found in judged),
        "split": sum(len(set(found.values())) > 1 for found in judged),
        "criteria": [
            {
                "name": name,
                "met": _tally([found[name] for found in judged if name in found]),
                "agrees_with": {
                    other: _tally([x[name] == x[other] for x in judged if name in x and other in x])
                    for other in names
                },
            }
            for name in names
        ],
    }


def _tally(cases: list[bool]) -> Json:
    count = sum(cases)
    return {"count": count, "of": len(cases), "share": count / len(cases) if cases else None}
