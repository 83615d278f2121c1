"""What every way of giving a study has in common."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import ClassVar, Literal, Self, SupportsFloat, TypeVar

from pydantic import AfterValidator, Field, model_validator

from ... import limits
from ...errors import refuse
from ...spec.document import Locate
from ...spec.scalars import NotEmpty, Number, Text
from ...spec.section import Cosmetic, Section, distinct_names
from ...spec.sources import DataRules
from ..evidence import Evidence

S = TypeVar("S", bound=Sized)


@dataclass(frozen=True, slots=True)
class Context:
    """What a reader knows beyond its own section."""

    locate: Locate
    # The names that the other study gives, if they are known yet.
    names: Sequence[str] | None = None
    # The original, when it is the new study that is read.
    original: Evidence | None = None
    # The constraints that a new study or a control is to test. None for an original.
    claims: Sequence[str] | None = None

    @property
    def is_new(self) -> bool:
        return self.claims is not None


class Form(Section):
    """A study section of a spec. The section that holds `key` is of this form."""

    key: ClassVar[str]
    # The mapping whose keys name its groups or estimates, if they are typed in the spec.
    names_at: ClassVar[tuple[str, ...]] = ()
    where_n_goes: ClassVar[str] = "For groups, give each its n, or give total_n."

    label: Cosmetic[Text | None] = Field(None, title="Cite as")
    range: Cosmetic[list[Number] | None] = Field(
        None, title="Response scale", description="Its lowest and highest score, such as 1 and 7."
    )
    units: Cosmetic[Literal["same", "different"] | None] = Field(
        None, title="Units", description="Of the new study: whether they are the original's."
    )

    @model_validator(mode="after")
    def _two_ends(self) -> Self:
        if self.range is not None and (len(self.range) != 2 or self.range[0] >= self.range[1]):
            raise refuse("a range is two numbers, the lower one first", "Such as [1, 7].", "range")
        return self

    def evidence(self, context: Context) -> Evidence:
        """The study. Its problems have paths from this section on."""
        raise NotImplementedError

    def group_names(self) -> list[str] | None:
        """The groups that the other study's file should hold."""
        return None

    def under(self, planned: DataRules) -> Self:
        """The section once it has inherited the rules of `plan.data`."""
        return self


def check_interval(ci: Sequence[SupportsFloat] | None) -> None:
    if ci is not None and (len(ci) != 2 or float(ci[0]) >= float(ci[1])):
        raise refuse(
            "an interval is two numbers, the lower one first",
            "Give both ends, with points for decimals.",
            "ci",
            in_yaml="Write ci: [0.12, 0.58].",
        )


def few_enough(named: S) -> S:
    if len(named) > limits.GROUPS:
        message = f"there are {len(named):,} groups, and at most {limits.GROUPS} are supported"
        raise refuse(message, "Keep the groups that the claim is about.")
    return named


Named = (NotEmpty, AfterValidator(few_enough), AfterValidator(distinct_names))
