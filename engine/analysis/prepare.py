"""From a spec to a replication that is known to be testable. Nothing is simulated here."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from .. import limits
from ..errors import InputError, Problem, Problems, refuse, within
from ..hypothesis.matrices import Hypothesis
from ..hypothesis.parse import Pattern, parse
from ..spec.claims import Claims, HypothesisSpec
from ..spec.document import Document, Locate
from ..spec.model import Spec
from ..stats.model import Sizing
from .alternatives import Alternative, read_alternative
from .claims import read_claim
from .evidence import Evidence, T
from .sizing import read_sizing
from .studies import read_both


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
        if document.has_table:
            hint = "Use replicate run or replicate check, which take it row by row."
            raise refuse("this spec stands for many replications", hint, "for_each")
        try:
            spec = Spec.of(document)
        except InputError as error:
            raise InputError(
                *error.problems, *_beyond_the_schema(document, error, locate)
            ) from None
        return _prepare(document, spec, locate)


def _prepare(document: Document, spec: Spec, locate: Locate) -> Replication:
    problems = Problems()
    original, new = read_both(spec, locate, problems)
    if original is None:
        raise InputError(*problems.found, *_in_wording(document))
    questions = []
    for typed in spec.hypotheses():
        with problems.collect():
            for index in range(len(typed.constraints)):
                document.refuse_ambiguous_folding((*typed.path, index))
            questions.append(ask(typed, original, new))
    with problems.collect("plan"):
        sizing, chosen_n = read_sizing(spec.plan, original)
    problems.raise_any()
    return Replication(document.name, spec, original, new, questions, sizing, chosen_n, locate)


def _beyond_the_schema(document: Document, error: InputError, locate: Locate) -> list[Problem]:
    """The problems in the sections that the schema did accept."""
    if not isinstance(document.tree, dict):
        return []
    faulty = {problem.path[0] for problem in error.problems if problem.path}
    faulty |= {"new"} if "plan" in faulty else set()
    sound = {key: value for key, value in document.tree.items() if key not in faulty}
    # With h_a set aside, its default could raise a problem that the spec does not have.
    if not sound.get("original") or "h_a" in faulty:
        return _in_wording(document)
    try:
        _prepare(document, Spec.read({"h_rf": "same means"} | sound), locate)
    except InputError as further:
        return [p for p in further.problems if "h_rf" in sound or p.path[:1] != ("h_rf",)]
    return []


def _in_wording(document: Document) -> list[Problem]:
    """The problems in H_RF that show from the names alone, when the original cannot be read."""
    original = document.tree.get("original")
    groups = isinstance(original, dict) and (original.get("groups") or original.get("estimates"))
    if not isinstance(groups, dict) or len(groups) > limits.GROUPS:
        return []
    any_order = Pattern(range(1, len(groups) + 1), [0] * len(groups), by_sign=True)
    problems = Problems()
    with suppress(InputError):  # the schema has reported these
        for typed in Claims.read({"h_rf": document.tree.get("h_rf")}).hypotheses():
            with problems.collect(*typed.path):
                parse(typed.constraints, list(groups), any_order)
    return problems.found


def ask(typed: HypothesisSpec, original: Evidence, new: Evidence | None) -> Question:
    with within(*typed.path):
        hypothesis = read_claim(typed.constraints, original, new)
    with within(*typed.h_a_path):
        return Question(typed, hypothesis, read_alternative(typed.h_a, hypothesis.rows, original))
