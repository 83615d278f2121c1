"""The `registration` section: the author's own text."""

from typing import Annotated

from pydantic import Field

from .scalars import Text, Texts
from .section import Cosmetic, Section, mapping_or

Prose = Annotated[list[str] | dict[str, str], mapping_or(dict[str, Text], Texts)]


class Registration(Section):
    """The author's own text, under the headings of the Replication Recipe."""

    effect: Cosmetic[Prose] = Field(
        [], title="The effect", description="What it is, and why it matters."
    )
    question: Cosmetic[Prose] = Field(
        [],
        title="Research question",
        description="For the design table: one for all, or one per outcome or hypothesis.",
    )
    theory: Cosmetic[Prose] = Field(
        [],
        title="Theory that could be shown wrong",
        description="For the design table: one for all, or one per outcome or hypothesis.",
    )
    design: Cosmetic[Prose] = Field(
        [], title="Design", description="Materials, setting and blinding."
    )
    differences: Cosmetic[Prose] = Field(
        [],
        title="Differences from the original",
        description="How the replication differs from the original.",
    )
    exclusions: Prose = Field(
        [], title="Exclusions in words", description="Who will be left out of the analysis."
    )
    stopping: Prose = Field([], title="Stopping rule", description="When data collection will end.")
    missing_data: Prose = Field(
        [], title="Missing data", description="What will be done about missing data."
    )
    date: Cosmetic[Text | None] = Field(None, title="Date", description="The date of the plan.")
    links: Cosmetic[Prose] = Field(
        [], title="Links", description="Where the materials, data and registration are."
    )
    limitations: Cosmetic[Prose] = Field(
        [], title="Limitations", description="What this replication cannot show."
    )
