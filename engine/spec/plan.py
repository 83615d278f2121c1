"""The `plan` section."""

from math import ceil
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from ..errors import refuse
from ..text import suggest
from .scalars import Count, Loss, Positive, Spread
from .section import Section, mapping_or
from .sources import DataRules

Basis = Literal[
    "original",
    "three_quarters",
    "half",
    "safeguard",
    "predictive",
    "smallest_effect",
    "equivalence",
    "telescopes",
    "check",
]


def _known_basis(value: object) -> str:
    name = "_".join(str(value).lower().replace("-", " ").split())
    if name not in get_args(Basis):
        raise refuse(f"unknown basis '{value}'", suggest(name, get_args(Basis), "bases"))
    return name


class SmallestEffect(Section):
    """An effect size in one unit."""

    d: Positive | None = Field(None, title="Cohen's d")
    dz: Positive | None = Field(None, title="dz", description="In SDs of the differences.")
    r: Positive | None = Field(None, title="Correlation")
    h: Positive | None = Field(None, title="Cohen's h", description="For proportions.")
    ratio: Positive | None = Field(None, title="Odds, risk or hazard ratio")
    estimate: Positive | None = Field(None, title="In the estimate's own units")

    @model_validator(mode="after")
    def _one_unit(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise refuse("the smallest effect takes one number", "Give one unit, such as d.")
        return self

    @property
    def typed(self) -> tuple[str, float]:
        """The unit and the number."""
        return self.model_dump(exclude_none=True).popitem()


_WithUnit = mapping_or(SmallestEffect, Positive)


class SitesPlan(Section):
    """Random sites of one size. Of `count` and `n`, the one that is left out is worked out."""

    tau: Spread = Field(
        title="SD of the effect between sites (τ)",
        description="In d, in Fisher's z for r, or in log odds for counts. 0.2 is a common guess.",
    )
    count: Count | None = Field(
        None, title="Number of sites", description="Leave it blank to have it worked out."
    )
    n: Count | None = Field(
        None,
        title="Size per group at each site",
        description="Leave it blank to have it worked out.",
    )

    @model_validator(mode="after")
    def _has_one_size(self) -> Self:
        if self.count is None and self.n is None:
            hint = "Give 'count' to get the size of each site, or 'n' to get their number."
            raise refuse("sites need their number or their size", hint)
        return self


class PlannedClusters(Section):
    size: Count = Field(title="People per cluster", description="On average, after attrition.")
    icc: Loss = Field(
        title="Intraclass correlation",
        description="How alike the people of a cluster are. For school classes, often 0.1 to 0.2.",
    )


class PlannedStimuli(Section):
    per_condition: Count = Field(title="Stimuli per condition")
    sd: Positive = Field(
        title="SD between stimuli", description="Of their true means, in the outcome's units."
    )


class PlanSpec(Section):
    n: Annotated[dict[str, int] | int, mapping_or(dict[str, Count], Count)] | None = Field(
        None,
        title="Planned size",
        description="Type your own, or leave it blank to have it worked out.",
    )
    basis: Annotated[Basis, BeforeValidator(_known_basis)] | None = Field(
        None, title="Basis of the size", description="What the size rests on, if you give none."
    )
    smallest_effect: Annotated[SmallestEffect | float, _WithUnit] | None = Field(
        None,
        title="Smallest effect of interest",
        description="The smallest that would matter, such as a d of 0.3 or an r of 0.1.",
    )
    attrition: Loss = Field(
        0,
        title="Expected attrition",
        description="The share of recruits not analysed: 15% is 0.15.",
    )
    allocation: dict[str, Positive] | None = Field(
        None, title="Allocation", description="Relative group sizes."
    )
    max_n: Count = Field(
        10_000, title="Largest size", description="The largest group size to consider."
    )
    sites: SitesPlan | None = Field(
        None, title="Several sites", description="For a study that several labs will run."
    )
    cluster: PlannedClusters | None = Field(
        None,
        title="Clusters",
        description="If whole classes, teams or couples are assigned to a condition.",
    )
    stimulus: PlannedStimuli | None = Field(
        None,
        title="Stimuli",
        description="If each condition has its own sample of words, faces or items.",
    )
    data: DataRules | None = Field(
        None,
        title="Rules for the data",
        description="Register the outcome, the groups and who is left out.",
    )

    def to_recruit(self, n: float) -> int:
        """How many it takes for `n` to remain after attrition."""
        return ceil(n / (1 - self.attrition) - 1e-9)
