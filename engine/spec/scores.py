"""A score in a spec: the mean or sum of a scale's items."""

from typing import Self

from pydantic import Field, model_validator

from ..errors import refuse
from .scalars import Count, Number, Texts
from .section import Section


class Score(Section):
    """Items are columns, or ranges of them such as Q1..Q9."""

    mean: Texts = Field([], title="Items to average")
    sum: Texts = Field([], title="Items to add up", description="In place of items to average.")
    reverse: Texts = Field(
        [], title="Reversed items", description="Those that are worded the other way round."
    )
    range: list[Number] = Field([], title="Lowest and highest answer")
    min_items: Count | None = Field(
        None,
        title="Fewest answered items",
        description="How many must be answered; all by default.",
    )

    @property
    def kind(self) -> str:
        return "mean" if self.mean else "sum"

    @property
    def items(self) -> list[str]:
        return self.mean or self.sum

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if not (self.mean or self.sum):
            hint = "List them under 'mean' or 'sum'. Q1..Q9 stands for a run of columns."
            raise refuse("this score has no items", hint)
        if self.mean and self.sum:
            raise refuse("a score is either a mean or a sum", "Keep one of the two.")
        if self.range and (len(self.range) != 2 or self.range[0] >= self.range[1]):
            hint = "Give the lowest and then the highest possible answer, such as 1 and 5."
            raise refuse("this is not a range", hint, "range")
        if self.reverse and not self.range:
            raise refuse(
                "items cannot be reversed without their range",
                "Give the lowest and highest possible answer under 'range'.",
                "reverse",
                in_yaml="Write it like range: [1, 5].",
            )
        return self
