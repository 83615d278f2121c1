"""The spec as a whole. These models also give the JSON Schema."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from .. import limits
from ..errors import KeyPath, refuse
from ..version import FORMAT
from .document import Document
from .scalars import Alpha, Count, NotEmpty, Number, Positive, Power, Seed, Text, Texts
from .section import Section, distinct_names, either
from .sources import DataRules, ForEach
from .studies import StudySpec

DEFAULT_SEED = 1


def _by_shape(mapping: Any, other: Any) -> Any:
    return either(mapping | other, lambda value: mapping if isinstance(value, dict) else other)


class TypedAlternative(Section):
    """The population in which replication should be rejected."""

    means: Annotated[dict[str, float] | list[str], _by_shape(dict[str, Number], Texts)] = ["equal"]
    sd: Positive | None = Field(None, description="The original's pooled SD if left out.")


Alternative = Annotated[TypedAlternative | list[str], _by_shape(TypedAlternative, Texts), NotEmpty]


class Described(Section):
    """A hypothesis with its claim in words, or an alternative of its own."""

    constraints: Annotated[Texts, NotEmpty]
    claim: Text | None = None
    h_a: Alternative | None = None


def _few_enough(named: dict[str, Any]) -> dict[str, Any]:
    if len(named) > limits.HYPOTHESES:
        message = f"at most {limits.HYPOTHESES} hypotheses are supported in one spec"
        raise refuse(message, "Spread them over several specs.")
    return distinct_names(named)


_One = Annotated[Described | list[str], _by_shape(Described, Texts)]
_Several = Annotated[dict[str, _One], AfterValidator(_few_enough)]


def _hypothesis_shape(value: object) -> Any:
    if not isinstance(value, dict):
        return Texts
    return Described if value.keys() & Described.model_fields.keys() else _Several


Hypotheses = Annotated[
    Described | list[str] | dict[str, Described | list[str]],
    either(Texts | Described | _Several, _hypothesis_shape),
    NotEmpty,
]
Prose = Annotated[list[str] | dict[str, str], _by_shape(dict[str, Text], Texts)]


class Registration(Section):
    """The author's own text, under the headings of the Replication Recipe."""

    effect: Prose = Field([], description="The effect, and why it matters.")
    design: Prose = Field([], description="Materials, setting and blinding.")
    differences: Prose = Field([], description="How the replication differs from the original.")
    exclusions: Prose = Field([], description="Who will be left out of the analysis.")
    links: Prose = Field([], description="Where the materials, data and registration are.")
    limitations: Prose = []


class PlanSpec(Section):
    n: Annotated[dict[str, int] | int, _by_shape(dict[str, Count], Count)] | None = Field(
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


class Spec(Section):
    """A replication: the original, its claim and, once it is run, the new study."""

    format: Annotated[int, BeforeValidator(_known_format), WithJsonSchema({"const": FORMAT})] = (
        FORMAT
    )
    title: Text | None = None
    authors: Texts = []
    outcome: Text | None = Field(None, description="What was measured, for labels.")
    original: StudySpec
    new: StudySpec | None = Field(None, description="Leave out to plan and pre-register.")
    h_rf: Hypotheses = Field(description="The original's claim, such as low > (high, ego).")
    h_a: Alternative = Field(["equal"], description="equal, reversed, equalities or means.")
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

    def hypotheses(self) -> list["HypothesisSpec"]:
        """Every form of h_rf, in one shape."""
        named = self.h_rf if isinstance(self.h_rf, dict) else {"main": self.h_rf}
        found = []
        for name, entry in named.items():
            path: KeyPath = ("h_rf", name) if named is self.h_rf else ("h_rf",)
            if not isinstance(entry, Described):
                found.append(HypothesisSpec(name, None, entry, path, self.h_a, ("h_a",)))
                continue
            h_a, h_a_path = (entry.h_a, (*path, "h_a")) if entry.h_a else (self.h_a, ("h_a",))
            path = (*path, "constraints")
            found.append(HypothesisSpec(name, entry.claim, entry.constraints, path, h_a, h_a_path))
        return found


@dataclass(frozen=True, slots=True)
class HypothesisSpec:
    """One hypothesis and its alternative, with where each stands in the spec."""

    name: str
    claim: str | None
    constraints: list[str]
    path: KeyPath
    h_a: TypedAlternative | list[str]
    h_a_path: KeyPath
