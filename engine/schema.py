"""The spec as a whole. These models also give the JSON Schema."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from .errors import refuse
from .spec.claims import Claims
from .spec.plan import PlanSpec
from .spec.prose import Registration
from .spec.scalars import Alpha, Positive, Power, Seed, Text, Texts
from .spec.section import Cosmetic, Section
from .spec.sources import ForEach
from .studies.forms.registry import StudySection
from .version import FORMAT

DEFAULT_SEED = 1


def _known_format(value: object) -> int:
    if value != str(FORMAT):
        hint = f"This version reads format {FORMAT}. A later format needs a later replicheck."
        raise refuse(f"unknown format '{value}'", hint)
    return FORMAT


_Format = Annotated[int, BeforeValidator(_known_format), WithJsonSchema({"const": FORMAT})]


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
    registration: Registration = Field(default_factory=Registration, title="Pre-registration text")
    plan: PlanSpec = Field(default_factory=PlanSpec, title="Plan")
    for_each: ForEach | None = Field(None, title="One replication per row")


class Spec(Setup, Claims):
    """A replication: the original, its claim and, once it is run, the new study."""
