"""The sections of a spec that point at a table: `data`, `summaries` and `for_each`."""

from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, WithJsonSchema, model_validator

from ..errors import refuse
from .scalars import Codes, NotEmpty, Number, Text, Texts
from .section import Section, mapping_or


def _to_file(value: object) -> Any:
    if isinstance(value, str):
        return value.strip()
    if not hasattr(value, "columns"):
        raise refuse("expected the name of one file here", "Write it like data/study.csv.")
    return value


# A path relative to the spec or, from Python, a pandas DataFrame.
File = Annotated[Any, PlainValidator(_to_file), WithJsonSchema({"type": "string"})]


class Condition(Section):
    """Keeps rows whose value is none of `not` and lies from `min` to `max`, ends included."""

    excluded: Codes | None = Field(None, alias="not")
    min: Number | None = None
    max: Number | None = None

    @model_validator(mode="after")
    def _keeps_something(self) -> Self:
        if self.excluded is None and self.min is None and self.max is None:
            raise refuse("this rule is empty", "Give not, min or max.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise refuse("min is above max", "Swap the two.", "min")
        return self


Rule = Annotated[list[str] | Condition, mapping_or(Condition, Texts)]
Outcome = Annotated[str | dict[str, float], mapping_or(dict[str, Number], Text), NotEmpty]


class TableFile(Section):
    file: File = Field(description="The table, relative to the spec.")
    sheet: Text | None = Field(None, description="The sheet of a workbook.")


class Filtered(Section):
    where: dict[str, Rule] = Field({}, description="Keep the rows that meet every rule.")


class Grouped(Filtered):
    group: Texts = Field([], description="The column or columns that hold the group.")
    site: Text | None = Field(None, description="The column that holds the site.")
    rename: dict[str, Text] = Field({}, description="Levels in the file, to group names.")


class DataRules(Grouped):
    """How raw rows become groups. `plan.data` registers this before a file exists."""

    outcome: Outcome | None = Field(None, description="A column, or columns with weights.")
    missing: Codes = Field([], description="Codes that stand for a missing value.")


class RawData(DataRules, TableFile):
    """A table with a row per participant."""


class SummaryTable(Grouped, TableFile):
    """A table with a row per group, or per site and group."""

    group: Texts = Field(["group"], description="The column or columns that hold the group.")
    n: Text = "n"
    mean: Text = "mean"
    sd: Text = "sd"


class ForEach(Filtered, TableFile):
    """One replication per row of a table, with $column standing for the row's cells."""

    id: Texts = Field([], description="The columns that name each replication.")
