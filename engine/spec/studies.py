"""The ways in which a spec can give a study."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from .. import limits
from ..errors import Problems, refuse
from .scalars import Correlation, Count, NotEmpty, Number, PairCount, Positive, Spread, Text, Typed
from .section import Section, distinct_names
from .sources import RawData, SummaryTable

FORMS = ("groups", "statistic", "data", "summaries", "correlation", "estimates")
_BELONGS_WITH = {
    "total_n": "groups",
    "n": "estimates",
    "covariance": "estimates",
    "estimate_correlations": "estimates",
}


def few_enough(named: Any) -> Any:
    if len(named) > limits.GROUPS:
        message = f"there are {len(named):,} groups, and at most {limits.GROUPS} are supported"
        raise refuse(message, "Keep the groups that the claim is about.")
    return named


Named = (NotEmpty, AfterValidator(few_enough), AfterValidator(distinct_names))


class Group(Section):
    """One group's summary, with one of sd, se and ci."""

    n: Count | None = None
    mean: Typed
    sd: Spread | None = None
    se: Spread | None = Field(None, description="The standard error of the mean.")
    ci: list[Number] | None = Field(None, description="The mean's 95% interval: [low, high].")
    label: Text | None = None

    @model_validator(mode="after")
    def _one_spread(self) -> Self:
        given = [key for key in ("sd", "se", "ci") if getattr(self, key) is not None]
        if len(given) > 1:
            raise refuse(f"{given[0]} and {given[1]} are both given", "Keep one.", given[1])
        if not given and self.n != 1:
            raise refuse("'sd' is missing", "Give the group's sd, se or ci.", "sd")
        if self.ci is not None and (len(self.ci) != 2 or self.ci[0] >= self.ci[1]):
            hint = "Write ci: [0.12, 0.58], with points for decimals."
            raise refuse("an interval is two numbers, the lower one first", hint, "ci")
        return self


class Statistic(Section):
    """Two groups known only from a published t, F or d."""

    test: Text = Field(description="t(116) = 2.04, 'F(1, 116) = 4.15' or d = 0.38")
    n: Annotated[dict[str, Count], *Named]
    higher: Text | None = Field(None, description="The group with the higher mean.")


class Correlated(Section):
    """A correlation, called r in hypotheses."""

    r: Correlation
    n: PairCount


class Estimated(Section):
    value: Typed
    se: Positive
    label: Text | None = None


class StudySpec(Section):
    """A study, as one of groups, statistic, data, summaries, correlation and estimates."""

    label: Text | None = Field(None, description="How the report cites the study.")
    groups: Annotated[dict[str, Group], *Named] | None = None
    total_n: Count | None = Field(None, description="Split evenly over the groups that lack n.")
    statistic: Statistic | None = None
    data: RawData | None = None
    summaries: SummaryTable | None = None
    correlation: Correlated | None = None
    estimates: Annotated[dict[str, Estimated], *Named] | None = None
    n: Count | None = Field(None, description="The sample size behind the estimates.")
    covariance: dict[str, dict[str, Number]] | None = None
    estimate_correlations: dict[str, dict[str, Number]] | None = None

    @property
    def form(self) -> str:
        return next(form for form in FORMS if getattr(self, form) is not None)

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        given = [form for form in FORMS if getattr(self, form) is not None]
        if not given:
            raise refuse("this study has no results", f"Give one of: {', '.join(FORMS)}.")
        problems = Problems()
        for form in given[1:]:
            problems.add(f"the study is already given as {given[0]}", "Keep one of the two.", form)
        for key, form in _BELONGS_WITH.items():
            if getattr(self, key) is not None and form not in given:
                hint = "For groups, give each its n, or give total_n." if key == "n" else ""
                problems.add(f"'{key}' belongs with {form}", hint or "Remove it.", key, on_key=True)
        problems.raise_any()
        return self
