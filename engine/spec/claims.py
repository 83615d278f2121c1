"""The forms of `h_rf` and `h_a` in a spec."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from .. import limits
from ..errors import KeyPath, refuse
from .scalars import NotEmpty, Number, Positive, Text, Texts
from .section import Section, distinct_names, either, mapping_or


class TypedAlternative(Section):
    """The population in which replication should be rejected."""

    means: Annotated[dict[str, float] | list[str], mapping_or(dict[str, Number], Texts)] = Field(
        ["equal"], title="True values"
    )
    sd: Positive | None = Field(
        None, title="True SD", description="The original's pooled SD if left out."
    )


Alternative = Annotated[TypedAlternative | list[str], mapping_or(TypedAlternative, Texts), NotEmpty]


class Described(Section):
    """A hypothesis with its claim in words, or an alternative of its own."""

    constraints: Annotated[Texts, NotEmpty] = Field(title="Comparisons")
    claim: Text | None = Field(None, title="The claim in words")
    h_a: Alternative | None = Field(
        None,
        title="This claim's own alternative",
        description="It takes the place of the general one.",
    )


def _few_enough(named: dict[str, Any]) -> dict[str, Any]:
    if len(named) > limits.HYPOTHESES:
        message = f"at most {limits.HYPOTHESES} hypotheses are supported in one spec"
        raise refuse(message, "Spread them over several specs.")
    return distinct_names(named)


_One = Annotated[Described | list[str], mapping_or(Described, Texts)]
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


@dataclass(frozen=True, slots=True)
class HypothesisSpec:
    """One hypothesis and its alternative, with where each stands in the spec."""

    name: str
    claim: str | None
    constraints: list[str]
    path: KeyPath
    h_a: TypedAlternative | list[str]
    h_a_path: KeyPath


class Claims(Section):
    h_rf: Hypotheses = Field(
        title="Claim", description="What the original found, such as low > (high, ego)."
    )
    h_a: Alternative = Field(
        ["equal"],
        title="Alternative",
        description="The truth under which the check should reject replication.",
    )

    def hypotheses(self) -> list[HypothesisSpec]:
        """Every form of h_rf, in one shape."""
        named = self.h_rf if isinstance(self.h_rf, dict) else {"main": self.h_rf}
        specs = []
        for name, entry in named.items():
            path: KeyPath = ("h_rf", name) if named is self.h_rf else ("h_rf",)
            # A default alternative stands nowhere, so its problems go to the hypothesis.
            h_a, h_a_path = self.h_a, ("h_a",) if "h_a" in self.model_fields_set else path
            if not isinstance(entry, Described):
                specs.append(HypothesisSpec(name, None, entry, path, h_a, h_a_path))
                continue
            if entry.h_a:
                h_a, h_a_path = entry.h_a, (*path, "h_a")
            path = (*path, "constraints")
            specs.append(HypothesisSpec(name, entry.claim, entry.constraints, path, h_a, h_a_path))
        return specs
