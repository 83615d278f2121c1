"""The sections of a spec that point at a table: `data`, `summaries` and `for_each`."""

from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from ..errors import KeyPath, refuse
from ..text import level_key, name_key
from .analyses import Analysis
from .formulas import OVER_PERSON, Formulas, parse
from .scalars import Codes, NotEmpty, Number, Positive, Text, Texts
from .scores import Score
from .section import Cosmetic, Section, distinct_names, mapping_or


def _to_file(value: object) -> Any:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list) and value and all(isinstance(name, str) for name in value):
        return [name.strip() for name in value]
    if not hasattr(value, "columns"):
        hint = "Write it like study.csv, data/*.csv or [lab1.csv, lab2.csv]."
        raise refuse("expected the name of a file here", hint)
    return value


def _known_encoding(name: str) -> str:
    with suppress(LookupError, ValueError):
        if "a.b".encode(name).decode(name, "surrogateescape"):
            return name
    raise refuse(f"'{name}' is not an encoding", "Give one such as cp1252, mac_roman or cp932.")


def _one_outcome(value: object) -> object:
    if isinstance(value, list):
        raise refuse(
            "'outcome' takes one column, or columns with weights",
            "For a column per condition use 'conditions'. To average items use 'scores', and name "
            "that score here.",
            in_yaml="Write conditions: {name: column}, or scores: {name: {mean: [a, b]}}.",
        )
    return value


# Paths relative to the spec or, from Python, a pandas DataFrame.
File = Annotated[
    Any,
    PlainValidator(_to_file),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}),
]
_Distinct = AfterValidator(distinct_names)

AcrossSites = Literal["random", "fixed"]
# With fewer, too little is known of how sites differ, so by default they are fixed.
FEWEST_RANDOM_SITES = 5
# The keys that say what is done with the sites' effects.
ACROSS_SITES = ("across_sites", "moderator")


class Condition(Section):
    """Keeps rows whose value meets every part. `min` and `max` are included."""

    listed: Annotated[Texts, NotEmpty] | None = Field(None, alias="is", title="Is one of")
    excluded: Codes | None = Field(None, alias="not", title="Is not")
    min: Number | None = Field(None, title="At least")
    max: Number | None = Field(None, title="At most")
    starts_with: Annotated[Texts, NotEmpty] | None = Field(None, title="Starts with")
    within_sd: Positive | None = Field(None, title="Within this many SDs of the mean")
    per: Texts = Field([], title="With a mean and SD for each")
    removes: Literal["participant", "row"] | None = Field(
        None, title="It removes", description="Needed only if the file leaves it open."
    )
    reason: Cosmetic[Text | None] = Field(
        None, title="Reason", description="For the report, such as: failed the attention check."
    )

    @property
    def compares_numbers(self) -> bool:
        return (self.min, self.max, self.within_sd) != (None, None, None)

    @model_validator(mode="after")
    def _keeps_something(self) -> Self:
        if self.per and self.within_sd is None:
            raise refuse("'per' belongs to 'within_sd'", "Add that, or remove this.", "per")
        if self.excluded is None and not (self.listed or self.starts_with or self.compares_numbers):
            raise refuse("this rule is empty", "Give is, not, min, max, starts_with or within_sd.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise refuse("min is above max", "Swap the two.", "min")
        return self


def as_condition(rule: list[str] | Condition) -> Condition:
    return Condition.model_construct(listed=rule) if isinstance(rule, list) else rule


def plain_rule(rule: list[str] | Condition) -> Any:
    """The list or mapping that the spec gave."""
    return rule if isinstance(rule, list) else rule.model_dump(by_alias=True, exclude_defaults=True)


Rule = Annotated[list[str] | Condition, mapping_or(Condition, Texts)]
Outcome = Annotated[
    str | dict[str, float],
    mapping_or(dict[str, Number], Text),
    BeforeValidator(_one_outcome),
    NotEmpty,
]
# An answer that is given no value is missing.
Recoded = Annotated[Text, BeforeValidator(lambda value: "" if value in (None, "~") else value)]


class TableFile(Section):
    file: File = Field(title="File", description="The table, or several with the same columns.")
    sheet: Text | None = Field(None, title="Sheet", description="The sheet of a workbook.")
    encoding: Annotated[Text, AfterValidator(_known_encoding)] | None = Field(
        None, title="Encoding", description="For text that is not UTF-8, such as cp1252."
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, title="Decimal mark", description="Needed only if the file leaves it open."
    )


class Filtered(Section):
    where: dict[str, Rule] = Field(
        {}, title="Who is kept", description="A row must meet every rule."
    )
    where_any: list[Annotated[dict[str, Rule], NotEmpty]] = Field(
        [],
        title="Rules that differ by condition",
        description="A row must also meet one of these sets of rules in full.",
    )
    confirmed: Cosmetic[Texts] = Field(
        [], title="Confirmed as right", description="What was asked about, and is right as it is."
    )

    @model_validator(mode="after")
    def _sds_stand_apart(self) -> Self:
        for index, rules in enumerate(self.where_any):
            for name, rule in rules.items():
                if isinstance(rule, Condition) and rule.within_sd:
                    hint = "Move it to 'where'. For a mean per condition, add 'per'."
                    raise refuse("'within_sd' cannot be in a set", hint, "where_any", index, name)
                if isinstance(rule, Condition) and rule.removes:
                    hint = "Move this rule to 'where'."
                    raise refuse("'removes' cannot be in a set", hint, "where_any", index, name)
        return self


class Sited(Filtered):
    """The keys of a table whose rows may come from several sites."""

    site: Text | None = Field(
        None, title="Site column", description="For a study run in several labs or places."
    )
    across_sites: AcrossSites | None = Field(
        None,
        title="Sites are random or fixed",
        description="Random: conclude about labs like these. Fixed: about these labs only. "
        "If left open, five sites or more are random.",
    )
    moderator: Annotated[Texts, _Distinct] = Field(
        [],
        title="Moderators",
        description="Columns that describe a site, such as online or in the lab.",
    )
    rename: dict[str, Text] = Field(
        {},
        title="Which group is each value?",
        description="For values in the file that are not the groups' names.",
    )


class Grouped(Sited):
    group: Texts = Field([], title="Group column")


class DataRules(Analysis, Grouped):
    """How raw rows become groups. `plan.data` registers this before a file exists."""

    outcome: Outcome | None = Field(None, title="Outcome column")
    missing: Annotated[list[str] | dict[str, list[str]], mapping_or(dict[str, Codes], Codes)] = (
        Field(
            [],
            title="Missing codes",
            description="Codes that mean no answer, in all or some columns.",
        )
    )
    not_missing: Codes = Field(
        [], title="Real values", description="Values such as 99 that only look like missing codes."
    )
    recode: dict[str, Annotated[dict[str, Recoded], NotEmpty, _Distinct]] = Field(
        {}, title="Recode answers", description="For a column or range, each answer's value."
    )
    scores: Annotated[dict[str, Score], _Distinct] = Field(
        {}, title="Scale scores", description="Means or sums of items, usable as columns."
    )
    compute: Formulas = Field(
        {}, title="Computed columns", description="Formulas, such as -1000 / rt or left(image, 1)."
    )
    participant: Texts = Field(
        [],
        title="Participant column",
        description="It identifies people who have several rows; none says that nobody has.",
    )
    aggregate: Literal["mean", "median"] = Field(
        "mean", title="Average of a person's rows", description="How their rows are combined."
    )
    within: Texts = Field(
        [], title="Within-person conditions", description="Columns of conditions that all meet."
    )
    conditions: Annotated[dict[str, Text], _Distinct] = Field(
        {}, title="A column per condition", description="Each condition's name and its column."
    )
    weight: Text | None = Field(
        None, title="Frequencies", description="The column that says how many people a row is."
    )

    @property
    def between(self) -> list[str]:
        """The columns of `group` that do not vary within a person."""
        return [x for x in self.group if name_key(x) not in map(name_key, self.within)]

    @property
    def missing_codes(self) -> list[str]:
        """Those that hold for every column."""
        return self.missing if isinstance(self.missing, list) else []

    @property
    def missing_keys(self) -> set[str]:
        return set(map(level_key, self.missing_codes))

    @property
    def derived(self) -> dict[str, str]:
        """The names of the scores and formulas, by their keys."""
        return {name_key(name): name for name in (*self.scores, *self.compute)}

    @property
    def needs_participants(self) -> KeyPath:
        """The path of a key that means nothing without `participant`, if there is one."""
        if self.within:
            return ("within",)
        if "stimulus" in self.sampled:
            return ("stimulus",)
        names = (name for name, text in self.compute.items() if parse(text).calls(OVER_PERSON))
        return next((("compute", name) for name in names), ())

    @property
    def identifiers(self) -> list[str]:
        """The columns of `participant`, if it names any."""
        return [] if [name.lower() for name in self.participant] == ["none"] else self.participant

    @property
    def frequencies(self) -> str | None:
        """The column of `weight`, if it names one."""
        return None if str(self.weight).lower() == "none" else self.weight

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self.require_consistent()
        return self

    def require_consistent(self) -> None:
        """Also for a file's rules once they have been joined with the plan's."""
        self.require_one_analysis()
        if self.conditions and (self.outcome or self.within):
            other = "outcome" if self.outcome else "within"
            hint = f"'conditions' names the columns of the outcome itself. Remove '{other}'."
            raise refuse(f"'conditions' and '{other}' exclude each other", hint, "conditions")
        for name in self.compute:
            if name_key(name) in map(name_key, self.scores):
                raise refuse(f"'{name}' is a score too", "Rename one of the two.", "compute", name)
        if len(self.conditions) == 1:
            raise refuse("there is only one condition", "Use 'outcome' instead.", "conditions")
        if self.sampled and (self.frequencies or self.aggregate != "mean"):
            key = "weight" if self.frequencies else "aggregate"
            message = "a mixed model takes each row as one answer of one person"
            raise refuse(message, f"Remove '{key}', or '{self.first_sampled}'.", key)
        if len(set(map(name_key, self.sampled.values()))) < len(self.sampled):
            raise refuse("one column is both stimulus and cluster", "Keep one.", "cluster")
        for key, column in self.sampled.items():
            if [name_key(column)] == list(map(name_key, self.identifiers)):
                raise refuse(f"one column is both participant and {key}", "Check the two.", key)
        if self.frequencies and self.identifiers:
            hint = "A row is either several people, or one of a person's trials."
            raise refuse("'weight' and 'participant' exclude each other", hint, "weight")


class RawData(DataRules, TableFile):
    """A table with a row per participant, or per trial."""


class GroupColumns(Section):
    """Where one group's statistics stand in a table that has the groups side by side."""

    n: Text = Field(title="Column of n")
    mean: Text = Field(title="Column of means")
    sd: Text = Field(title="Column of SDs")


class SummaryTable(Grouped, TableFile):
    """A table with a row per group, per site and group, or per site."""

    group: Texts = Field(["group"], title="Group column")
    n: Text = Field("n", title="Column of n")
    mean: Text = Field("mean", title="Column of means")
    sd: Text = Field("sd", title="Column of SDs")
    groups: Annotated[dict[str, GroupColumns], _Distinct] = Field(
        {}, title="Groups side by side", description="Each group's columns, if a row is a site."
    )

    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        for key in sorted(self.model_fields_set & {"group", "n", "mean", "sd"}):
            if self.groups:
                raise refuse(f"'groups' and '{key}' exclude each other", f"Remove '{key}'.", key)
        return self


class EffectTable(Sited, TableFile):
    """A table with one effect per site, or per earlier replication."""

    estimate: Text = Field(title="Column of effects")
    kind: Literal["d", "r", "fisher_z", "ratio", "log_ratio", "estimate"] = Field(
        title="Kind of effect",
        description="Choose d for Hedges' g too.",
    )
    variance: Text | None = Field(
        None, title="Column of variances", description="For a ratio, those of its log."
    )
    se: Text | None = Field(
        None, title="Column of standard errors", description="In place of the variances."
    )
    n: Text | None = Field(
        None, title="Column of sample sizes", description="Each row's participants, if known."
    )
    higher: Text | None = Field(
        None, title="Higher group", description="The group that is higher if an effect is positive."
    )

    @model_validator(mode="after")
    def _one_precision(self) -> Self:
        if self.variance and self.se:
            raise refuse("variance and se are both given", "Keep one.", "se")
        if not (self.variance or self.se or (self.n and self.kind in ("r", "fisher_z"))):
            hint = "Name the column of the effects' variances, or that of their 'se'."
            raise refuse("'variance' is missing", hint, "variance")
        return self


class ForEach(Filtered, TableFile):
    """One replication per row of a table, with $column standing for the row's cells."""

    id: Texts = Field(
        [], title="Name columns", description="The columns that name each replication."
    )
    keep: Texts = Field(
        [], title="Further columns", description="Columns to show in the overview and summary.csv."
    )
    by: Texts = Field(
        [],
        title="Columns to sum up by",
        description="Columns, such as field or year, for whose values the overview gives rates.",
    )
