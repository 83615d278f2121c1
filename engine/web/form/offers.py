"""The sample sizes and remedies of a plan, each with the changes that apply it."""

from collections.abc import Iterator

from ...report.wording.plan_text import advice
from ...report.wording.plan_words import BASIS_NAMES, amount
from ...result.hypotheses import HypothesisResult
from ...result.plans import Remedy
from ...result.replication import ReplicationResult
from ...spec.document import Document
from ...spec.plan import Basis
from ...stored import Json
from ..trees import packed

_FOLD = "Ways to give the check enough power too"
_ABOUT_REMEDIES = (
    "No size gives the check enough power to reject. Showing the claim does not need that, so "
    "apply one of these only if it is true to the original."
)


def offers(result: ReplicationResult) -> list[Json]:
    if result.plan is None:
        return []
    found = [*_sizes(result)]
    remedies = [
        _remedy(remedy, entry, result)
        for entry in result.hypotheses
        for remedy in (entry.plan.remedies if entry.plan else [])
    ]
    if remedies:
        found += [one | {"fold": _FOLD} for one in ({"text": _ABOUT_REMEDIES}, *remedies)]
    for words in advice(result, "press “Amend the lock” in the last step."):
        about_text = {"path": ("registration",)} if "'registration'" in words else {}
        found.append({"text": words, "names_keys": True} | about_text)
    return [{"path": ("plan", "n")} | offer for offer in found]


def _sizes(result: ReplicationResult) -> Iterator[Json]:
    assert result.plan
    for basis, name in BASIS_NAMES.items():
        sizes = [entry.sizes[basis].n for entry in result.hypotheses if basis in entry.sizes]
        if not (reached := [size for size in sizes if size]):
            continue
        sample = result.kind.design.sample(max(reached, key=lambda size: sum(size.values())))
        yield {
            "text": f"{name}{_assumed(basis, result)}: {sample}",
            "action": "Use",
            "in_use": basis == result.plan.basis,
            "changes": [
                {"path": ("plan", "n"), "value": None},
                {"path": ("plan", "basis"), "value": basis},
            ],
        }


def _assumed(basis: Basis, result: ReplicationResult) -> str:
    [first, *others] = result.hypotheses
    if others or basis == "predictive" or basis not in first.assumed_effects:
        return ""
    return f", {amount(first.assumed_effects[basis], first.key_constraints[0], result)}"


def _remedy(remedy: Remedy, entry: HypothesisResult, result: ReplicationResult) -> Json:
    what = f"If the original claimed {remedy.claim}"
    if remedy.kind == "reversed":
        what = "Against a reversed pattern"
    named = f" of {entry.name}" if len(result.hypotheses) > 1 else ""
    return {
        "text": f"{what}, the check{named} needs {result.kind.design.sample(remedy.n)}",
        "action": "Apply",
        "changes": [
            {"path": one.path, "value": packed(Document.from_mapping({"": one.value}).tree[""])}
            for one in remedy.changes
        ],
    }
