"""The keys of `data` that choose its analysis."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from .. import limits
from ..errors import refuse
from ..text import name_key
from .scalars import Codes, Text, Texts
from .section import Section, distinct_names

_MOST_FACTORS = 4
# What a study can sample, by the key of `data` that names its column.
PLURALS = {
    "participant": "participants",
    "stimulus": "stimuli",
    "cluster": "clusters",
    "site": "sites",
}


def factors(predictor: str) -> list[str]:
    """The columns of a product such as resort*ses, or the one column."""
    return [name.strip() for name in re.split("[*×]", predictor)]


def _terms(predictors: list[str]) -> list[str]:
    if len(predictors) > limits.GROUPS:
        raise refuse(f"at most {limits.GROUPS} predictors are supported", "Use fewer.")
    seen = set()
    for predictor in predictors:
        names = tuple(sorted(map(name_key, factors(predictor))))
        if not all(names) or len(names) > _MOST_FACTORS:
            hint = f"Write a column, or a product of up to {_MOST_FACTORS}, as in [a, b, a*b]."
            raise refuse(f"cannot read the predictor '{predictor}'", hint)
        if names in seen:
            raise refuse(f"the predictor '{predictor}' is given twice", "Keep one.")
        seen.add(names)
    return ["*".join(factors(predictor)) for predictor in predictors]


def _two_columns(columns: list[str]) -> list[str]:
    if columns and (len(columns) != 2 or name_key(columns[0]) == name_key(columns[1])):
        raise refuse("a correlation is between two different columns", "Write them as [x, y].")
    return columns


def _one_column(value: object) -> object:
    if isinstance(value, list):
        raise refuse(
            "expected one column here",
            "If they are numbered within another column, as classes within schools, make a column "
            "under 'compute' that tells them apart, such as 1000 * school + class, and name that.",
        )
    return value


_OneColumn = Annotated[Text, BeforeValidator(_one_column)]


class Analysis(Section):
    """Without any of these, the study is the outcome's means."""

    event: Codes = Field(
        [], title="Answer that counts", description="For a yes or no outcome, such as Yes."
    )
    covariates: Annotated[Texts, AfterValidator(distinct_names)] = Field(
        [], title="Covariates", description="Columns to adjust for, as in an ANCOVA."
    )
    categories: Annotated[Texts, AfterValidator(distinct_names)] = Field(
        [],
        title="Categories",
        description="Covariates whose numbers only name kinds, such as regions.",
    )
    predictors: Annotated[Texts, AfterValidator(_terms)] = Field(
        [], title="Predictors", description="Columns and products such as a*b, for a regression."
    )
    correlate: Annotated[Texts, AfterValidator(_two_columns)] = Field(
        [], title="Correlate", description="Two columns, whose correlation is the result."
    )
    stimulus: _OneColumn | None = Field(
        None,
        title="Stimulus column",
        description="The words, faces or items, if they are a sample of many that could have "
        "been used. Type none to conclude about these only.",
    )
    cluster: _OneColumn | None = Field(
        None,
        title="Cluster column",
        description="The classes, teams or couples that people belong to. Type none to ignore "
        "them.",
    )

    @property
    def sampled(self) -> dict[str, str]:
        """The columns of `stimulus` and `cluster` by key. Either asks for a mixed model."""
        typed = {"stimulus": self.stimulus, "cluster": self.cluster}
        return {key: name for key, name in typed.items() if name and name.lower() != "none"}

    @property
    def first_sampled(self) -> str:
        """The key at which a problem of the mixed model is shown."""
        return next(iter(self.sampled))

    def require_one_analysis(self) -> None:
        """Refuse keys that ask for different analyses, among all those of `data`."""
        pairs = [(key, *why) for key in self.sampled for why in _NOT_IN_A_MIXED_MODEL.items()]
        if not self.sampled:
            pairs.append(("covariates", "within", PER_PERSON))
        pairs += [(key, other, hint) for key, others, hint in _EXCLUSIVE for other in others]
        for key, other, hint in pairs:
            if getattr(self, key) and getattr(self, other):
                raise refuse(f"'{key}' and '{other}' exclude each other", hint, key)
        for name in self.categories:
            if name_key(name) not in map(name_key, self.covariates):
                hint = "List it under 'covariates' as well, or remove it here."
                raise refuse(f"'{name}' is not a covariate", hint, "categories")
        if self.event and self.covariates and not (self.predictors or self.sampled):
            hint = "For a logistic regression, 'recode' the group and list it under 'predictors'."
            raise refuse("counts cannot be adjusted for covariates", hint, "covariates")


PER_PERSON = "Analyse one score per person, such as an 'outcome' of two columns weighted 1 and -1."
# A key, those that it cannot stand with, and what to do instead.
_EXCLUSIVE = (
    ("correlate", ("predictors", "covariates"), "To adjust for columns, use 'predictors' alone."),
    ("correlate", ("outcome", "event"), "'correlate' names both of its columns itself."),
    ("correlate", ("within", "conditions"), "Correlations can be compared only between groups."),
    ("predictors", ("group",), "Give the groups numbers with 'recode', and add that column."),
    ("predictors", ("within", "conditions"), PER_PERSON),
)
_ELSEWHERE = "A mixed model here compares conditions. Fit this one in R, and give its 'estimates'."
_NOT_IN_A_MIXED_MODEL = {
    "predictors": _ELSEWHERE,
    "correlate": _ELSEWHERE,
    "site": "Name the sites under 'cluster' or, if that is taken, under 'covariates'. If each "
    "numbers its own people, add that column to 'participant' too.",
}
