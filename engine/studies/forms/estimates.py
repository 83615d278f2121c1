"""`estimates`: any estimates with their covariance."""

import re
from dataclasses import replace
from math import inf
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from ...arrays import Floats
from ...errors import Answer, InputError, Problem, Problems, refuse, within
from ...notes import Note
from ...published.estimate import is_lopsided, on_its_scale, se_from_interval, t_over_z
from ...published.figures import Rounded
from ...published.measures import SLOPE, measure_named
from ...published.printed import PrintedInterval, Reported
from ...spec.scalars import Count, Number, Positive, Text, Typed
from ...spec.section import Cosmetic, Section
from ...stats.model import Study
from ..evidence import Evidence, Naming, rounding_box
from ..kinds import ESTIMATES, RATIOS
from ..printed_result import OwnTest
from .form import Context, Form, Named, absent_pairs, check_interval, typed_pairs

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


class Estimates(Form):
    key = "estimates"
    names_at = ("estimates",)

    estimates: Annotated[dict[str, Estimated], *Named] = Field(
        title="Model estimates",
        description="Regression coefficients or odds ratios, each with its SE or interval.",
    )
    n: Count | None = Field(
        None, title="Participants", description="The sample size behind the estimates."
    )
    scale: EstimateScale | None = Field(
        None, title="Scale", description="Ratio for odds, risk or hazard ratios."
    )
    covariance: dict[str, dict[str, Number]] | None = Field(
        None,
        title="Covariances",
        description="Between the estimates, in place of their correlations.",
    )
    estimate_correlations: dict[str, dict[str, Number]] | None = Field(
        None,
        title="Correlations between the estimates",
        description="Needed for several estimates from one sample.",
    )

    def evidence(self, context: Context) -> Evidence:
        estimates, names = self.estimates, list(self.estimates)
        if self.n is None:
            raise refuse("'n' is missing", "Give the study's sample size beside estimates.", "n")
        if self.covariance is not None and self.estimate_correlations is not None:
            raise refuse("the covariance is already given", "Keep one.", "estimate_correlations")
        key = "estimate_correlations" if self.covariance is None else "covariance"
        pairs = getattr(self, key)
        if pairs is None and len(names) > 1:
            raise refuse(
                "several estimates need their covariance",
                "Give 'estimate_correlations', or else 'covariance'. It is 0 for estimates from "
                "independent samples.",
                "estimates",
                in_yaml=f"Write it like {key}: {{{names[0]}: {{{names[1]}: 0.3}}}}.",
            )
        terms = _terms(self)
        errors = np.array([estimates[x].se or se_from_interval(terms[x]).value for x in names])
        products = np.outer(errors, errors)
        with within(key):
            units = products if key == "covariance" else np.ones_like(products)
            correlations, absent = _correlations(pairs or {}, names, units)
        notes = []
        if absent:
            notes.append(Note.of("covariance_assumed_zero", pairs=absent))
        is_ratio = terms[names[0]].measure.ratio
        if is_ratio:
            notes.append(Note.of("on_log_scale", has_se=any(x.se for x in estimates.values())))
        if from_ci := [name for name in names if estimates[name].ci]:
            notes.append(Note.of("se_from_ci", estimates=from_ci, ratio=is_ratio))
        lopsided = (terms[name] for name in from_ci if is_lopsided(terms[name]))
        notes += [Note.of("interval_lopsided", estimate=str(term)) for term in lopsided]
        # Estimates have their own units, so each has its own precision.
        values = list(map(on_its_scale, terms.values()))
        return Evidence(
            form=self.key,
            kind=RATIOS if is_ratio else ESTIMATES,
            names=tuple(names),
            n=np.full(len(names), float(self.n)),
            study=Study.of_estimates([x.value for x in values], correlations * products),
            naming=Naming({name: one.label for name, one in estimates.items() if one.label}),
            rounding=rounding_box(values),
            notes=tuple(notes),
            own_test=None if is_ratio else _t_test(self.n, errors, bool(from_ci)),
        )


def _t_test(n: int, errors: Floats, from_intervals: bool) -> OwnTest | None:
    """On n − 2 df. An estimate that has an interval is significant just when that excludes 0."""
    if n < 3:
        raise refuse("this sample is too small to give an estimate", "n counts participants.", "n")
    if not from_intervals:
        return OwnTest(n - 2)
    if len(errors) > 1:
        return None
    return OwnTest(n - 2, "estimate", float(errors[0]) / t_over_z(95, n - 2))


def _terms(spec: Estimates) -> dict[str, Reported]:
    problems, terms = Problems(), {}
    for name, estimate in spec.estimates.items():
        with problems.collect("estimates", name):
            terms[name] = estimate.as_term(name, spec.scale)
    problems.raise_any()
    if len({term.measure.ratio for term in terms.values()}) > 1:
        hint = "Give the ratios as their logarithms, or give every estimate as a ratio."
        raise refuse("some of these estimates are ratios and some are not", hint, "estimates")
    return terms


def _correlations(
    pairs: dict[str, dict[str, float]], names: list[str], units: Floats
) -> tuple[Floats, list[str]]:
    """The correlation matrix, and the pairs that were not given."""
    matrix, problems = np.full_like(units, np.nan), Problems()
    for i, j, value, path in typed_pairs(pairs, names, "estimate", problems):
        correlation = value / units[i, j]
        # A printed variance and a printed SE are rounded separately.
        if i == j and abs(correlation - 1) > 0.1:
            hint = "An estimate's own variance is its se squared. Correct or remove it."
            problems.add("this does not agree with the estimate's se", hint, *path)
        elif i != j and not np.isnan(matrix[i, j]) and matrix[i, j] != correlation:
            problems.add(
                "this pair is also given with another value", "Give each pair once.", *path
            )
        matrix[i, j] = matrix[j, i] = correlation
    problems.raise_any()
    absent, matrix = absent_pairs(matrix, names), np.nan_to_num(matrix)
    np.fill_diagonal(matrix, 1)
    if np.abs(matrix).max() > 1 or np.linalg.eigvalsh(matrix)[0] < 1e-8:
        raise refuse(
            "the covariance is not positive definite, so no real estimates can have it",
            "Check the signs and the SEs: each correlation lies between -1 and 1, and they "
            "must fit together. Leave out an estimate that follows from the others.",
        )
    return matrix, absent
