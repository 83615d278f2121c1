"""From a spec to a replication that is known to be testable. Nothing is simulated here."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .. import limits
from ..errors import Problems, refuse, within
from ..hypothesis.matrices import Hypothesis
from ..spec.document import Document
from ..spec.model import HypothesisSpec, PlanSpec, Spec
from ..stats.model import Sizing
from .alternatives import Alternative, read_alternative
from .claims import read_claim
from .evidence import Evidence, T, per_group
from .from_files import Locate
from .studies import read_both
from .typed_estimates import FISHER_LOST


@dataclass(frozen=True, eq=False)
class Question:
    """One hypothesis with its alternative."""

    spec: HypothesisSpec
    hypothesis: Hypothesis
    alternative: Alternative


@dataclass(frozen=True, eq=False)
class Replication:
    name: str
    spec: Spec
    original: Evidence
    new: Evidence | None
    questions: list[Question]
    sizing: Sizing
    # plan.n for each group, if the spec gives it.
    chosen_n: list[int] | None
    locate: Locate

    def per_group(self, values: Iterable[T]) -> dict[str, T]:
        return dict(zip(self.original.names, values, strict=True))


def prepare(document: Document, locate: Locate | None = None) -> Replication:
    """Check everything in the spec, and raise all its problems at once with their positions."""
    locate = locate or document.locate
    with document.located():
        if isinstance(document.tree, dict) and document.tree.get("for_each"):
            hint = "Use replicate run or replicate check, which take it row by row."
            raise refuse("this spec stands for many replications", hint, "for_each")
        spec = Spec.of(document)
        problems = Problems()
        original, new = read_both(spec, locate, problems)
        questions = []
        if original is not None:
            for typed in spec.hypotheses():
                with problems.collect():
                    for index in range(len(typed.constraints)):
                        document.refuse_ambiguous_folding((*typed.path, index))
                    questions.append(ask(typed, original, new))
            with problems.collect("plan"):
                sizing, chosen_n = _sizing(spec.plan, original)
        problems.raise_any()
        assert original is not None
    return Replication(document.name, spec, original, new, questions, sizing, chosen_n, locate)


def ask(typed: HypothesisSpec, original: Evidence, new: Evidence | None) -> Question:
    with within(*typed.path):
        hypothesis = read_claim(typed.constraints, original, new)
    with within(*typed.h_a_path):
        return Question(typed, hypothesis, read_alternative(typed.h_a, hypothesis.rows, original))


def _sizing(plan: PlanSpec, original: Evidence) -> tuple[Sizing, list[int] | None]:
    names, is_means = original.names, original.kind == "means"
    with within("n"):
        per_name = dict.fromkeys(names, plan.n) if isinstance(plan.n, int) else plan.n
        chosen = None if per_name is None else per_group(per_name, names, "n")
    with within("allocation"):
        weights = np.array(chosen or np.ones(len(names)), dtype=float)
        if plan.allocation is not None:
            weights = np.array(per_group(plan.allocation, names, "weight"))
    if not is_means and np.ptp(weights):
        key = "n" if plan.allocation is None else "allocation"
        raise refuse("estimates all come from one sample", "Give one n, and no allocation.", key)
    sizing = Sizing(
        original.study,
        weights / weights.min(),
        plan.max_n,
        None if is_means else float(original.n[0]),
        FISHER_LOST if original.kind == "correlation" else 0,
    )
    if chosen and min(chosen) < sizing.smallest:
        raise refuse("this sample is too small to plan", f"Give {sizing.smallest} or more.", "n")
    if isinstance(plan.n, int) and np.ptp(weights):
        hint = "Give n per group, as in n: {a: 40, b: 80}, or leave n out to have it worked out."
        raise refuse("one n for every group contradicts the unequal allocation", hint, "n")
    needed = sizing.smallest * float(sizing.allocation.max())
    if needed > min(plan.max_n, limits.SAMPLE_SIZE) and not chosen:
        key = "max_n" if "max_n" in plan.model_fields_set else "allocation"
        hint = "Raise max_n, or make the allocation more even."
        raise refuse(f"the smallest possible study needs a group of {needed:,.0f}", hint, key)
    return sizing, chosen
