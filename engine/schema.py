"""The spec as a whole. These models also give the JSON Schema."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    model_validator,
)

from . import limits
from .errors import refuse
from .spec.claims import Alternative, Claims, Hypotheses
from .spec.outcomes import Correction
from .spec.plan import PlanSpec, SmallestEffect
from .spec.prose import Registration
from .spec.scalars import Alpha, NotEmpty, Positive, Power, Seed, Text, Texts
from .spec.section import Cosmetic, Section, distinct_names, mapping_or, refuse_unknown
from .spec.sources import DataRules, ForEach
from .studies.forms.registry import StudySection
from .version import FORMAT

DEFAULT_SEED = 1


def _known_format(value: object) -> int:
    if value != str(FORMAT):
        hint = f"This version reads format {FORMAT}. A later format needs a later replicheck."
        raise refuse(f"unknown format '{value}'", hint)
    return FORMAT


_Format = Annotated[int, BeforeValidator(_known_format), WithJsonSchema({"const": FORMAT})]


def _known_sides(value: object) -> int:
    if value not in ("1", "2"):
        raise refuse(f"a test has 1 side or 2, not '{value}'", "Give 1 or 2.")
    return int(str(value))


def _few_enough(named: dict[str, Any]) -> dict[str, Any]:
    if len(named) > limits.OUTCOMES:
        raise refuse(f"at most {limits.OUTCOMES} are supported", "Spread them over several specs.")
    return distinct_names(named)


_Sides = Annotated[Literal[2, 1], BeforeValidator(_known_sides)]
_Named = (NotEmpty, AfterValidator(_few_enough))


class Setup(Section):
    """All of a spec but its claims, which can be checked on its own."""

    format: Cosmetic[_Format] = Field(
        FORMAT, title="Format", description="The version of the spec's layout."
    )
    title: Cosmetic[Text | None] = Field(None, title="Title")
    authors: Cosmetic[Texts] = Field([], title="Authors")
    outcome: Text | None = Field(
        None, title="What was measured", description="It labels tables and figures."
    )
    original: StudySection = Field(title="Original study")
    new: StudySection | None = Field(
        None, title="New study", description="Leave out to plan and pre-register."
    )
    alpha: Alpha = Field(0.05, title="Significance level, α")
    target_power: Power = Field(0.8, title="Target power")
    seed: Seed = Field(
        DEFAULT_SEED, title="Seed", description="Another seed gives other simulated studies."
    )
    equivalence_margin: Positive | None = Field(
        None,
        title="Equivalence margin",
        description="The largest difference that counts as none, as d or Fisher's z.",
    )
    variances: Literal["separate", "pooled"] = Field(
        "separate",
        title="Variances of the groups",
        description="Separate gives Welch's test, and pooled the classical t test or ANOVA.",
    )
    sides: _Sides = Field(
        2,
        title="Sides of the tests",
        description="With 1, the new study shows a claim by a one-sided test.",
    )
    correction: Correction = Field(
        "none",
        title="Correction for several hypotheses",
        description="Bonferroni divides α over the hypotheses, in the tests and in the plan.",
    )
    registration: Registration = Field(default_factory=Registration, title="Pre-registration text")
    plan: PlanSpec = Field(default_factory=PlanSpec, title="Plan")
    for_each: ForEach | None = Field(None, title="One replication per row")

    @model_validator(mode="after")
    def _leaves_an_interval(self) -> Self:
        if self.alpha / self.sides >= 0.5:
            raise refuse("a one-sided test needs an α below 0.5", "Give one such as 0.05.", "alpha")
        return self


class Spec(Setup, Claims):
    """A replication: the original, its claim and, once it is run, the new study."""


class _Measure(Section):
    outcome: Text | None = Field(
        None, title="What was measured", description="Its name is used if this is left out."
    )
    data: DataRules | None = Field(
        None,
        title="Its rules for the data",
        description="Such as its outcome column. They are added to the plan's rules.",
    )
    new: StudySection | None = Field(
        None, title="Its own new results", description="If they are not in the shared data file."
    )


class OutcomeSpec(_Measure):
    """A replication of its own, laid over what the spec shares."""

    original: StudySection | None = Field(None, title="Original study")
    h_rf: Hypotheses | None = Field(
        None, title="Claim", description="What the original found, such as letter > diary."
    )
    h_a: Alternative | None = Field(None, title="Alternative")
    smallest_effect: (
        Annotated[SmallestEffect | float, mapping_or(SmallestEffect, Positive)] | None
    ) = Field(None, title="Smallest effect of interest")
    equivalence_margin: Positive | None = Field(None, title="Equivalence margin")


class Expected(Section):
    d: Positive = Field(title="Expected d", description="It gives the plan this test's power.")


class ControlSpec(_Measure):
    """An outcome-neutral test, such as a manipulation check. It has no original."""

    claim: Annotated[Texts, NotEmpty] = Field(
        title="What it has to show", description="Such as letter > diary, or all < 6."
    )
    expect: Expected | None = Field(None, title="Expected effect")


class WholeSpec(Spec):
    """A study: one replication, or several `outcomes` from one sample, and its `controls`."""

    model_config = ConfigDict(title="Spec")

    outcomes: Annotated[dict[str, OutcomeSpec], *_Named] | None = Field(
        None,
        title="Several outcomes",
        description="Each has its own original and claim. They share one sample and one report.",
    )
    controls: Annotated[dict[str, ControlSpec], *_Named] | None = Field(
        None,
        title="Manipulation checks and other controls",
        description="If one fails, no claim is called “not replicated”.",
    )

    @classmethod
    def for_editors(cls) -> dict[str, Any]:
        """The JSON Schema, in which `outcomes` can hold what a spec must otherwise have."""
        schema = cls.model_json_schema()
        needed = {"required": schema.pop("required")}
        return schema | {"if": {"required": ["outcomes"]}, "else": needed}


def _with_keys_of(section: type[Section]) -> AfterValidator:
    def check(typed: dict[str, Any]) -> dict[str, Any]:
        refuse_unknown(typed, list(section.model_fields))
        return typed

    return AfterValidator(check)


class Parts(Section):
    """How a spec divides into replications. Each one's values are read with what it shares."""

    alpha: Alpha = Setup.model_fields["alpha"].default
    correction: Correction = "none"
    outcomes: Annotated[
        dict[str, Annotated[dict[str, Any], _with_keys_of(OutcomeSpec)]], *_Named
    ] = {}
    controls: Annotated[
        dict[str, Annotated[dict[str, Any], _with_keys_of(ControlSpec)]], *_Named
    ] = {}


class ControlOnItsOwn(Section):
    """A control with what it shares."""

    outcome: Text
    claim: Annotated[Texts, NotEmpty]
    expect: Expected | None = None
    plan: PlanSpec = Field(default_factory=PlanSpec)
    new: StudySection | None = None
