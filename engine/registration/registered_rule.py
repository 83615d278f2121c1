"""The rule of the conclusion as it was registered.

A lock's matrices leave out rows that follow from the others. Those change no p-value, but they can
be key parts, so the rule is rebuilt from the hypothesis as it was typed.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..analysis.claim_reading import read_constraints
from ..analysis.comparisons import key_parts_of
from ..analysis.finished.concluding import conclude
from ..analysis.prepare import Replication
from ..errors import InputError
from ..hypothesis.matrices import settled
from ..result.lock_status import Deviation
from ..spec.document import Document
from ..spec.plan import PlanSpec
from ..stats.inference.key_parts import KeyParts, Standards
from ..studies.contrast import Contrast
from ..studies.evidence import Evidence
from ..studies.matching.signs import against_print
from ..studies.sizing import smallest_effect
from ..studies.smallest_effect import unit_of
from ..text import name_key
from .canonical_rows import reduced
from .decisions import decide
from .locked_plan import LockedPlan


def registered_original(plan: LockedPlan, replication: Replication) -> Evidence:
    """The original as the lock holds it, in the lock's order. Its groups must be the same."""
    registered = plan.decisions
    original = replication.original.in_order_of(sorted(replication.original.names, key=name_key))
    anonymous = replication.original.naming.anonymous
    original = replace(original, naming=replace(original.naming, anonymous=anonymous))
    now = decide(replication, None)
    if (now.original, now.covariance) != (registered.original, registered.covariance):
        n = np.array([registered.original[name].n for name in registered.groups])
        study = registered.original_study()
        original = replace(original, n=n, study=study, sites={}, own_test=None, rounding=None)
    original = with_registered_test(plan, original)
    if original.published is None:
        return original
    turned = registered.turned
    if original.published.names:
        turned = against_print(replication.original.in_order_of(original.names))
    converted = replace(original.published.converted, t=original.value * (-1) ** turned)
    contrast = None
    if terms := registered.contrast:
        text = next(iter(plan.wording.values()))
        contrast = Contrast(tuple(terms), tuple(terms.values()), registered.contrast_bound, text)
    published = replace(original.published, converted=converted)
    naming = replace(original.naming, contrast=contrast)
    return replace(original, published=published, naming=naming)


def with_registered_test(plan: LockedPlan, evidence: Evidence) -> Evidence:
    return replace(evidence, study=evidence.study.with_equal_variances(plan.variances == "pooled"))


def registered_standards(plan: LockedPlan, original: Evidence) -> Standards:
    registered, smallest = plan.decisions, None
    if typed := registered.settings.get("plan.smallest_effect"):
        if not isinstance(typed, dict):
            given = original.unconverted.study if original.unconverted else original
            typed = {unit_of(given): typed}
        section = PlanSpec.read(Document.from_mapping({"smallest_effect": typed}).tree)
        smallest = smallest_effect(section, original)
    return Standards(
        registered.alpha,
        registered.equivalence_margin,
        smallest,
        plan.sides,
        uncorrected_alpha=registered.uncorrected_alpha,
    )


def registered_parts(plan: LockedPlan, name: str, replication: Replication) -> KeyParts:
    """The key parts of a registered hypothesis, with the groups in the lock's order."""
    registered, original = plan.decisions, registered_original(plan, replication)
    rows = registered.hypotheses[name].rows(registered.groups)
    with suppress(InputError, KeyError):
        rows = read_constraints([plan.wording[name]], original, None).rows
    return key_parts_of(rows, original, registered_standards(plan, original))


def other_parts(registered: LockedPlan, replication: Replication) -> list[Deviation]:
    """The hypotheses that are worded so that a replication has other parts to show."""

    def parts(key: KeyParts) -> list[list[float]]:
        if not key.k:
            return []
        rows = reduced(key.parts, key.original)
        return list(map(settled, np.column_stack([rows.A, rows.b]).tolist()))

    return _judged_otherwise(registered, replication, parts)


def concluded_otherwise(registered: LockedPlan, replication: Replication) -> list[Deviation]:
    """The hypotheses that are worded so that the new study gets another conclusion."""
    if replication.new is None:
        return []
    new = replication.new.in_order_of(sorted(replication.new.names, key=name_key))

    def conclusion(key: KeyParts) -> str:
        return conclude(key, new, rejects=False)

    return _judged_otherwise(registered, replication, conclusion)


def _judged_otherwise(
    registered: LockedPlan, replication: Replication, outcome: Callable[[KeyParts], object]
) -> list[Deviation]:
    """The reworded hypotheses whose `outcome` differs. The decisions must be the registered."""
    # Studies of different kinds have one comparison, which has only one wording.
    if not replication.alike or not registered.covers_conclusion:
        return []
    now = LockedPlan.of(replication, None)
    return [
        deviation
        for (before, after), deviation in other_wordings(registered, now).items()
        if outcome(registered_parts(registered, before, replication))
        != outcome(registered_parts(now, after, replication))
    ]


def other_wordings(first: LockedPlan, second: LockedPlan) -> dict[tuple[str, str], Deviation]:
    """The reworded hypotheses of two plans with equal decisions, by their name in each."""
    # Only a single hypothesis can have been renamed, so the names pair up in their order.
    names = zip(sorted(first.wording), sorted(second.wording), strict=False)
    return {
        (before, after): Deviation(
            what=f"The parts of “{after}” that have to be shown",
            registered=first.wording[before],
            now=second.wording[after],
        )
        for before, after in names
        if first.wording[before] != second.wording[after]
    }
