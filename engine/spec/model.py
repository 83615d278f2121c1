"""The spec as a whole. These models also give the JSON Schema."""

from typing import Annotated

from pydantic import BeforeValidator, Field, WithJsonSchema

from ..errors import refuse
from ..version import FORMAT
from .claims import Claims
from .document import Document
from .scalars import Alpha, Count, Positive, Power, Seed, Text, Texts
from .section import Section, mapping_or
from .sources import DataRules, ForEach
from .studies import StudySpec

DEFAULT_SEED = 1


Prose = Annotated[list[str] | dict[str, str], mapping_or(dict[str, Text], Texts)]


class Registration(Section):
    """The author's own text, under the headings of the Replication Recipe."""

    effect: Prose = Field([], description="The effect, and why it matters.")
    design: Prose = Field([], description="Materials, setting and blinding.")
    differences: Prose = Field([], description="How the replication differs from the original.")
    exclusions: Prose = Field([], description="Who will be left out of the analysis.")
    links: Prose = Field([], description="Where the materials, data and registration are.")
    limitations: Prose = []


class PlanSpec(Section):
    n: Annotated[dict[str, int] | int, mapping_or(dict[str, Count], Count)] | None = Field(
        None, description="The planned size of every group, or of each."
    )
    allocation: dict[str, Positive] | None = Field(None, description="Relative group sizes.")
    max_n: Count = Field(10_000, description="The largest group size to consider.")
    data: DataRules | None = None


def _known_format(value: object) -> int:
    if value != str(FORMAT):
        hint = f"This version reads format {FORMAT}. A later format needs a later replicheck."
        raise refuse(f"unknown format '{value}'", hint)
    return FORMAT


class Spec(Claims):
    """A replication: the original, its claim and, once it is run, the new study."""

    format: Annotated[int, BeforeValidator(_known_format), WithJsonSchema({"const": FORMAT})] = (
        FORMAT
    )
    title: Text | None = None
    authors: Texts = []
    outcome: Text | None = Field(None, description="What was measured, for labels.")
    original: StudySpec
    new: StudySpec | None = Field(None, description="Leave out to plan and pre-register.")
    alpha: Alpha = 0.05
    target_power: Power = 0.8
    seed: Seed = DEFAULT_SEED
    equivalence_margin: Positive | None = Field(None, description="As d, or as Fisher's z.")
    registration: Registration = Field(default_factory=Registration)
    plan: PlanSpec = Field(default_factory=PlanSpec)
    for_each: ForEach | None = None

    @classmethod
    def of(cls, document: Document) -> "Spec":
        if not isinstance(document.tree, dict):
            hint = "A spec needs original and h_rf. Write a starter with: replicate init"
            raise refuse("this is not a spec" if document.tree else "the spec is empty", hint)
        return cls.read(document.tree)
