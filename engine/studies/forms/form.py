"""What every way of giving a study has in common."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import combinations
from math import isnan
from typing import ClassVar, Literal, Self, SupportsFloat, TypeVar

from pydantic import AfterValidator, Field, model_validator

from ... import limits
from ...arrays import Floats
from ...errors import KeyPath, Problems, refuse
from ...spec.document import Locate
from ...spec.scalars import NotEmpty, Number, Text
from ...spec.section import Cosmetic, Section, distinct_names
from ...spec.sources import DataRules
from ...text import name_key, suggest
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
    # The groups of the study's other outcomes, whose rows in a file are passed over.
    other_groups: Sequence[str] = ()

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

    def inherited(self, planned: DataRules) -> set[str]:
        """The keys of `plan.data` that its file takes over, as it does not set them itself."""
        return set()

    def under(self, planned: DataRules) -> Self:
        """The section once it has inherited those rules."""
        if not (rules := {key: getattr(planned, key) for key in self.inherited(planned)}):
            return self
        return self.model_copy(update={self.key: getattr(self, self.key).model_copy(update=rules)})


def check_interval(ci: Sequence[SupportsFloat] | None) -> None:
    if ci is not None and (len(ci) != 2 or float(ci[0]) >= float(ci[1])):
        raise refuse(
            "an interval is two numbers, the lower one first",
            "Give both ends, with points for decimals.",
            "ci",
            in_yaml="Write ci: [0.12, 0.58].",
        )


def typed_pairs(
    pairs: Mapping[str, Mapping[str, SupportsFloat]],
    names: Sequence[str],
    noun: str,
    problems: Problems,
) -> Iterator[tuple[int, int, float, KeyPath]]:
    """Each entry's row, column, value and path. An unknown name adds to `problems`."""
    position = {name_key(name): i for i, name in enumerate(names)}
    for first, second in ((a, b) for a in pairs for b in pairs[a]):
        unknown = [p for p in ((first,), (first, second)) if name_key(p[-1]) not in position]
        for path in unknown:
            hint = suggest(path[-1], names, f"{noun}s")
            problems.add(f"unknown {noun} '{path[-1]}'", hint, *path, on_key=True)
        if not unknown:
            i, j = position[name_key(first)], position[name_key(second)]
            yield i, j, float(pairs[first][second]), (first, second)


def absent_pairs(matrix: Floats, names: Sequence[str]) -> list[str]:
    pairs = combinations(enumerate(names), 2)
    return [f"{a} with {b}" for (i, a), (j, b) in pairs if isnan(matrix[i, j])]


def few_enough(named: S) -> S:
    if len(named) > limits.GROUPS:
        message = f"there are {len(named):,} groups, and at most {limits.GROUPS} are supported"
        raise refuse(message, "Keep the groups that the claim is about.")
    return named


Named = (NotEmpty, AfterValidator(few_enough), AfterValidator(distinct_names))
