"""One of a study's typed `estimates`, and whether it is a ratio."""

import re
from dataclasses import replace
from math import inf
from typing import Literal, Self

from pydantic import Field, model_validator

from ...errors import Answer, InputError, Problem, refuse, within
from ...published.estimate import is_lopsided, se_from_interval
from ...published.figures import Rounded
from ...published.measures import SLOPE, measure_named
from ...published.printed import PrintedInterval, Reported
from ...spec.scalars import Positive, Text, Typed
from ...spec.section import Cosmetic, Section
from .form import check_interval

EstimateScale = Literal["ratio", "linear"]

_SCALES = (
    Answer("It is an odds, risk or hazard ratio", ("scale",), "ratio"),
    Answer("It is a coefficient, a difference or a logarithm", ("scale",), "linear"),
)


class Estimated(Section):
    """An estimate, with one of se and ci."""

    value: Typed = Field(title="Estimate")
    se: Positive | None = Field(None, title="SE", description="For a ratio, that of its log.")
    ci: list[Typed] | None = Field(None, title="95% interval", description="Its low and high end.")
    scale: EstimateScale | None = Field(None, title="Scale")
    label: Cosmetic[Text | None] = Field(None, title="Label")

    @model_validator(mode="after")
    def _one_precision(self) -> Self:
        if self.se and self.ci is not None:
            raise refuse("se and ci are both given", "Keep one.", "ci")
        if not self.se and self.ci is None:
            raise refuse("'se' is missing", "Give the estimate's 'se' or 'ci'.", "se")
        check_interval(self.ci)
        return self

    def as_term(self, name: str, of_study: EstimateScale | None) -> Reported:
        """`of_study` is the scale that stands beside all the estimates."""
        scale = self.scale or of_study
        ends = list(map(Rounded.of, self.ci or ()))
        interval = PrintedInterval(ends[0], ends[1], 95) if ends else None
        linear = Reported(replace(SLOPE, symbol=name), self.value, interval=interval)
        ratio = replace(linear, measure=replace(linear.measure, ratio=True, limits=(0, inf)))
        if scale is None and (_is_called_a_ratio(name) or _is_called_a_ratio(self.label or "")):
            message = f"'{name}' is named like a ratio, which is tested against 1 and not 0"
            raise InputError(Problem(message, answers=_SCALES))
        if scale == "ratio" and float(self.value) <= 0:
            raise refuse("a ratio is above 0", "For its logarithm, leave scale out.", "value")
        term = ratio if scale == "ratio" else linear
        if interval:
            with within("ci"):
                se_from_interval(term)
            centred_as_ratio = interval.low.value > 0 and not is_lopsided(ratio, 0)
            if scale is None and centred_as_ratio and is_lopsided(linear, 0):
                message = "this interval is symmetric on the log scale, as a ratio's is"
                raise InputError(Problem(message, answers=_SCALES))
        return term


def _is_called_a_ratio(name: str) -> bool:
    """Such as OR, odds ratio or OR_treated, but not log OR."""
    if measure := measure_named(name):
        return measure.ratio
    words = re.findall(r"[^\W_]+", name)
    is_log = any(word.lower() in ("log", "ln") for word in words)
    spelt_out = re.search(r"(odds|risk|hazard)[\s_]ratio", name, re.IGNORECASE)
    return not is_log and bool(spelt_out or {"OR", "RR", "HR"} & set(words))
