"""The sample sizes and remedies of a plan, each with the changes that apply it."""

from collections.abc import Iterator

from ...report.wording.plan_terms import justified_by
from ...report.wording.plan_text import advice
from ...report.wording.plan_words import BASIS_NAMES, amount, sample
from ...result.plans import Remedy
from ...result.whole import Numbered, WholeResult
from ...spec.document import Document
from ...spec.plan import Basis
from ...stored import Json
from ..trees import packed

_FOLD = "Ways to give the check enough power too"
_ABOUT_REMEDIES = (
    "No size gives the check enough power to reject. Showing the claim does not need that, so "
    "apply one of these only if it is true to the original."
)


def offers(whole: WholeResult) -> list[Json]:
    if not whole.is_plan:
        return []
    offered = [*_sizes(whole)]
    remedies = [
        _remedy(remedy, one, whole)
        for one in whole.hypotheses
        for remedy in (one.entry.plan.remedies if one.entry.plan else [])
    ]
    if remedies:
        offered += [one | {"fold": _FOLD} for one in ({"text": _ABOUT_REMEDIES}, *remedies)]
    for words in advice(whole, "press “Amend the lock” in the last step."):
        about_text = {"path": ("registration",)} if "'registration'" in words else {}
        offered.append({"text": words, "names_keys": True} | about_text)
    return [{"path": ("plan", "n")} | offer for offer in offered]


def _sizes(whole: WholeResult) -> Iterator[Json]:
    plan = justified_by(whole).result.plan
    assert plan
    for basis, name in BASIS_NAMES.items():
        sizes = [(x.entry.sizes.get(basis), x.result) for x in whole.hypotheses]
        if not (
            reached := [(size.n, result.as_sampled) for size, result in sizes if size and size.n]
        ):
            continue
        largest = max(reached, key=lambda one: one[1].kind.design.total(one[0].values()))
        yield {
            "text": f"{name}{_assumed(basis, whole)}: {sample(*largest)}",
            "action": "Use",
            "in_use": basis == plan.basis,
            "changes": [
                {"path": ("plan", "n"), "value": None},
                {"path": ("plan", "basis"), "value": basis},
            ],
        }


def _assumed(basis: Basis, whole: WholeResult) -> str:
    result, first = whole.first, whole.first.hypotheses[0]
    if whole.has_several or basis == "predictive" or basis not in first.assumed_effects:
        return ""
    return f", {amount(first.assumed_effects[basis], first.key_constraints[0], result)}"


def _remedy(remedy: Remedy, one: Numbered, whole: WholeResult) -> Json:
    # An outcome's claim stands under its own name.
    under = ("outcomes", one.outcome) if one.outcome else ()
    what = f"If the original claimed {remedy.claim}"
    if remedy.kind == "reversed":
        what = "Against a reversed pattern"
    named = f" of {one.name}" if whole.has_several else ""
    return {
        "text": f"{what}, the check{named} needs {sample(remedy.n, one.result)}",
        "action": "Apply",
        "changes": [
            {
                "path": (*under, *change.path),
                "value": packed(Document.from_mapping({"": change.value}).tree[""]),
            }
            for change in remedy.changes
        ],
    }
