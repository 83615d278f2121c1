"""From a spec to a replication that is known to be testable. Nothing is simulated here."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from .. import limits
from ..errors import InputError, Problem, Problems, refuse, within
from ..hypothesis.matrices import Hypothesis
from ..hypothesis.parse import Pattern, parse
from ..schema import Setup, Spec
from ..spec.claims import Claims, HypothesisSpec
from ..spec.document import Document
from ..spec.outcomes import Overlay
from ..stats.model import Sizing
from ..studies.evidence import Evidence, T
from ..studies.forms.form import Form
from ..studies.forms.registry import typed_names
from ..studies.forms.statistic import with_whole_answers
from ..studies.matching.comparing import on_one_scale
from ..studies.matching.pairing import Studies, read_both
from ..studies.matching.units import require_same_units
from ..studies.sizing import read_sizing, smallest_effect
from ..studies.smallest_effect import require_unit
from .alternatives import Alternative, read_alternative
from .claim_reading import read_claim
from .one_scale import (
    converted_alternative,
    converted_hypothesis,
    has_one_odds_ratio,
    one_contrast,
    planned_as_odds,
    sized_as_odds,
)

if TYPE_CHECKING:
    from ..stats.inference.key_parts import KeyParts


# The keys of a plan that mean nothing once the groups have become one effect.
_OF_THE_GROUPS = ("n", "allocation", "sites", "cluster", "stimulus")


@dataclass(frozen=True, eq=False)
class Question:
    """One hypothesis with its alternative."""

    spec: HypothesisSpec
    hypothesis: Hypothesis
    alternative: Alternative


@dataclass(frozen=True, eq=False)
class Replication:
    document: Document
    spec: Spec
    original: Evidence
    new: Evidence | None
    questions: list[Question]
    sizing: Sizing
    # plan.n for each group, if the spec gives it.
    chosen_n: list[int] | None
    # False while the new study is of another kind than the original, and so in its own terms.
    alike: bool = True
    # Where studies of different kinds are put on one scale: the replication before that, in which
    # the original is as a plan has it and the new study is in its own terms.
    unconverted: "Replication | None" = None
    control_failed: bool = False

    @property
    def name(self) -> str:
        return self.document.name

    @property
    def as_given(self) -> "Replication":
        return self.unconverted or self

    @property
    def uncorrected_alpha(self) -> float | None:
        return self.document.uncorrected_alpha if isinstance(self.document, Overlay) else None

    @property
    def other_groups(self) -> tuple[str, ...]:
        return _other_groups(self.document)

    @property
    def has_one_odds_ratio(self) -> bool:
        hypotheses = [question.hypothesis for question in self.questions]
        return has_one_odds_ratio(hypotheses, self.original, self.spec.plan)

    @cached_property
    def key_parts(self) -> "dict[Question, KeyParts]":
        # Imported late, so that validating a spec does not wait for SciPy.
        from ..stats.inference.key_parts import Standards
        from .comparisons import key_parts_of

        spec, original = self.spec, self.original
        smallest = smallest_effect(spec.plan, original)
        standards = Standards(
            spec.alpha,
            spec.equivalence_margin,
            smallest,
            spec.sides,
            self.control_failed,
            self.uncorrected_alpha,
        )
        return {q: key_parts_of(q.hypothesis.rows, original, standards) for q in self.questions}

    def with_pooled_variances(self) -> "Replication":
        """With both studies, and the designs to plan, tested as `variances: pooled` asks."""
        given = self.as_given
        pooled = replace(
            given,
            spec=given.spec.model_copy(update={"variances": "pooled"}),
            original=given.original.with_equal_variances(),
            new=given.new.with_equal_variances() if given.new else None,
            sizing=replace(given.sizing, equal_variances=True),
        )
        return on_the_claims_scale(pooled) if self.unconverted else pooled

    def per_group(self, values: Iterable[T]) -> dict[str, T]:
        """Of sizes. A plan counts those of its groups, whatever its effect was converted to."""
        names = (self if self.new else self.as_given).original.names
        return dict(zip(names, values, strict=True))


@dataclass
class Validation:
    """How far a spec gets. Each stage runs on whatever the earlier ones left sound."""

    problems: tuple[Problem, ...] = ()
    # The original's, or as typed if it cannot be read.
    names: list[str] = field(default_factory=list)
    original: Evidence | None = None
    new: Evidence | None = None
    # In place of `new`, a study of another kind than the original.
    unlike: Evidence | None = None
    # The hypotheses that can be tested.
    questions: list[Question] = field(default_factory=list)
    # Only if there is no problem.
    replication: Replication | None = None


def _other_groups(document: Document) -> tuple[str, ...]:
    return document.other_groups if isinstance(document, Overlay) else ()


def prepare(document: Document, as_printed: bool = False) -> Replication:
    """Check everything in the spec, and raise all its problems at once with their positions.

    With `as_printed`, a published original is not turned into the d or dz of its design.
    """
    validation = validate(document, as_printed)
    if validation.replication is None:
        raise InputError(*validation.problems)
    return validation.replication


def validate(document: Document, as_printed: bool = False) -> Validation:
    validation = Validation()
    try:
        with document.located():
            _run_stages(document, validation, as_printed)
    except InputError as error:
        validation.problems = tuple(with_whole_answers(p, document.tree) for p in error.problems)
    return validation


def _run_stages(document: Document, validation: Validation, as_printed: bool) -> None:
    problems = Problems()
    setup, claims = _read_sections(document, problems)
    validation.names = typed_names(document.tree.get("original"))
    studies = Studies()
    if setup:
        texts = [typed.constraints for typed in claims.hypotheses()] if claims else []
        forms = setup.original, setup.new
        others = _other_groups(document)
        studies = read_both(
            forms, texts, setup.plan.data, document.locate, problems, others, as_printed
        )
        validation.original, validation.new, validation.unlike = (
            studies.original,
            studies.new,
            studies.unlike,
        )
    original = validation.original
    if setup and original:
        validation.names = list(original.names)
        with problems.collect("plan"):
            # With a new study of another kind, the smallest effect is of the scale that both get.
            later = {"smallest_effect": None, "basis": None} if studies.unlike else {}
            sizing = read_sizing(setup.plan.model_copy(update=later), original)
    # With h_a set aside, its default could raise a problem that the spec does not have.
    h_a_is_sound = not any(problem.path[:1] == ("h_a",) for problem in problems.collected)
    for typed in claims.hypotheses() if claims else ():
        with problems.collect():
            for index in range(len(typed.constraints)):
                document.refuse_ambiguous_folding((*typed.path, index))
            if original and h_a_is_sound:
                validation.questions.append(ask(typed, original, validation.new))
            else:
                _check_wording(typed, validation.names)
    problems.raise_any()
    assert isinstance(setup, Spec) and original
    for question in validation.questions:
        if setup.new and studies.new:
            forms = setup.original, setup.new
            require_same_units(question.hypothesis.rows, (original, studies.new), forms)
    plan = Replication(document, setup, original, None, validation.questions, *sizing)
    validation.replication = _with_new(plan, studies)


def with_new_form(replication: Replication, form: Form) -> Replication:
    """The same claims, with the new study given in another way."""
    given, problems = replication.as_given, Problems()
    spec, texts = given.spec, [question.spec.constraints for question in given.questions]
    forms = spec.original, form
    studies = read_both(
        forms, texts, spec.plan.data, given.document.locate, problems, given.other_groups
    )
    problems.raise_any()
    return _with_new(given, studies)


def _with_new(replication: Replication, studies: Studies) -> Replication:
    new = studies.new or studies.unlike
    given = replace(replication, new=new, alike=True)
    if given.spec.variances == "pooled":
        given = given.with_pooled_variances()
    has_random_sites = new.has_random_sites if new else given.spec.plan.sites
    if studies.unlike or (has_random_sites and given.has_one_odds_ratio):
        given = on_the_claims_scale(replace(given, alike=new is None))
    return given


def on_the_claims_scale(given: Replication) -> Replication:
    """`given` has its new study in terms of its own, or is a plan of counts at random sites."""
    claim = one_contrast([(q.spec.path, q.hypothesis) for q in given.questions], given.original)
    if given.new:
        studies = on_one_scale(given.original, given.new, claim)
    else:
        studies = planned_as_odds(given.original, claim)
    new = given.new and studies.new
    compared = replace(given, original=studies.original, new=new, alike=True, unconverted=given)
    with within("plan"):
        require_unit(given.spec.plan, studies.original, studies.new)
        smallest_effect(given.spec.plan, studies.original)
    if studies.conversion is None:
        return compared
    hypothesis = converted_hypothesis(claim, studies.original)
    questions = [
        Question(q.spec, hypothesis, converted_alternative(q.alternative, hypothesis, studies))
        for q in given.questions
    ]
    if new is None:
        sizing = sized_as_odds(given.sizing, studies.original)
        return replace(compared, questions=questions, sizing=sizing)
    plan = given.spec.plan.model_copy(update=dict.fromkeys(_OF_THE_GROUPS))
    with within("plan"):
        sizing, _ = read_sizing(plan, studies.original)
    sizing = replace(sizing, equal_variances=given.sizing.equal_variances)
    return replace(compared, questions=questions, sizing=sizing, chosen_n=None)


def _read_sections(document: Document, problems: Problems) -> tuple[Setup | None, Claims | None]:
    """The whole spec or, if the schema refuses it, the sections that it does accept."""
    if document.has_table:
        hint = "Use replicate run or replicate check, which take it row by row."
        raise refuse("this spec stands for many replications", hint, "for_each")
    if not isinstance(tree := document.tree, dict):
        hint = "A spec needs original and h_rf. Write a starter with: replicate init"
        raise refuse("this is not a spec" if tree else "the spec is empty", hint)
    with problems.collect():
        spec = Spec.read(tree)
        return spec, spec
    faulty = {problem.path[0] for problem in problems.collected if problem.path}
    faulty |= {"new"} if "plan" in faulty else set()
    sound = {key: value for key, value in tree.items() if key not in faulty}
    setup = claims = None
    # Each fails only if it lacks a section, which is already among the problems.
    with suppress(InputError):
        setup = Setup.read({key: sound[key] for key in sound.keys() & Setup.model_fields})
    with suppress(InputError):
        claims = Claims.read({key: sound[key] for key in sound.keys() & Claims.model_fields})
    return setup, claims


def _check_wording(typed: HypothesisSpec, names: list[str]) -> None:
    """What shows from the names alone."""
    if 0 < len(names) <= limits.GROUPS:
        any_order = Pattern(range(1, len(names) + 1), [0] * len(names), by_sign=True)
        with within(*typed.path):
            parse(typed.constraints, names, any_order)


def ask(typed: HypothesisSpec, original: Evidence, new: Evidence | None) -> Question:
    with within(*typed.path):
        hypothesis = read_claim(typed.constraints, original, new)
    original = replace(original, study=original.study.for_claim(hypothesis.rows.A))
    with within(*typed.h_a_path):
        return Question(typed, hypothesis, read_alternative(typed.h_a, hypothesis.rows, original))
