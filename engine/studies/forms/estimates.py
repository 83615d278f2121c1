"""`estimates`: any estimates with their covariance."""

from dataclasses import astuple
from itertools import combinations
from typing import Annotated

import numpy as np
from pydantic import Field

from ...arrays import Floats
from ...errors import Problems, refuse, within
from ...notes import Note
from ...published.estimate import is_lopsided, on_its_scale, se_from_interval, t_over_z
from ...published.printed import Reported
from ...spec.scalars import Count, Number
from ...stats.model import Box, Study
from ...text import name_key, suggest
from ..evidence import Evidence
from ..kinds import ESTIMATES, RATIOS
from ..printed_result import OwnTest
from .estimated import Estimated, EstimateScale
from .form import Context, Form, Named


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
        return _from_estimates(self)


def _from_estimates(spec: Estimates) -> Evidence:
    estimates, names = spec.estimates, list(spec.estimates)
    if spec.n is None:
        raise refuse("'n' is missing", "Give the study's sample size beside estimates.", "n")
    if spec.covariance is not None and spec.estimate_correlations is not None:
        raise refuse("the covariance is already given", "Keep one.", "estimate_correlations")
    key = "estimate_correlations" if spec.covariance is None else "covariance"
    pairs = getattr(spec, key)
    if pairs is None and len(names) > 1:
        raise refuse(
            "several estimates need their covariance",
            "Give 'estimate_correlations', or else 'covariance'. It is 0 for estimates from "
            "independent samples.",
            "estimates",
            in_yaml=f"Write it like estimate_correlations: {{{names[0]}: {{{names[1]}: 0.3}}}}.",
        )
    terms = _terms(spec)
    errors = np.array([_se(estimates[name], terms[name]) for name in names])
    products = np.outer(errors, errors)
    with within(key):
        correlations, absent = _correlations(
            pairs or {}, names, products if key == "covariance" else np.ones_like(products)
        )
    notes = []
    if absent:
        notes.append(Note.of("covariance_assumed_zero", pairs=absent))
    is_ratio = terms[names[0]].measure.ratio
    if is_ratio:
        notes.append(Note.of("on_log_scale", has_se=any(x.se for x in estimates.values())))
    if from_ci := [name for name in names if estimates[name].ci]:
        notes.append(Note.of("se_from_ci", estimates=from_ci, ratio=is_ratio))
    if lopsided := [terms[name] for name in from_ci if is_lopsided(terms[name])]:
        notes += [Note.of("interval_lopsided", estimate=str(term)) for term in lopsided]
    # Estimates have their own units, so each has its own precision.
    values, low, high = np.array([astuple(on_its_scale(term)) for term in terms.values()]).T
    return Evidence(
        form=spec.key,
        kind=RATIOS if is_ratio else ESTIMATES,
        names=tuple(names),
        n=np.full(len(names), float(spec.n)),
        study=Study.of_estimates(values, correlations * products),
        labels={name: estimate.label for name, estimate in estimates.items() if estimate.label},
        rounding=Box(low, high),
        notes=tuple(notes),
        own_test=None if is_ratio else _t_test(spec.n, errors, bool(from_ci)),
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


def _se(estimate: Estimated, term: Reported) -> float:
    return estimate.se or se_from_interval(term).value


def _correlations(
    pairs: dict[str, dict[str, float]], names: list[str], units: Floats
) -> tuple[Floats, list[str]]:
    """The correlation matrix, and the pairs that were not given."""
    position = {name_key(name): i for i, name in enumerate(names)}
    matrix = np.full_like(units, np.nan)
    problems = Problems()
    for first, row in pairs.items():
        for second, value in row.items():
            unknown = [p for p in ((first,), (first, second)) if name_key(p[-1]) not in position]
            for path in unknown:
                hint = suggest(path[-1], names, "estimates")
                problems.add(f"unknown estimate '{path[-1]}'", hint, *path, on_key=True)
            if unknown:
                continue
            i, j = position[name_key(first)], position[name_key(second)]
            correlation = value / units[i, j]
            # A printed variance and a printed SE are rounded separately.
            if i == j and abs(correlation - 1) > 0.1:
                hint = "An estimate's own variance is its se squared. Correct or remove it."
                problems.add("this does not agree with the estimate's se", hint, first, second)
            elif i != j and not np.isnan(matrix[i, j]) and matrix[i, j] != correlation:
                hint = "Give each pair once."
                problems.add("this pair is also given with another value", hint, first, second)
            matrix[i, j] = matrix[j, i] = correlation
    problems.raise_any()
    absent = [
        f"{names[i]} with {names[j]}"
        for i, j in combinations(range(len(names)), 2)
        if np.isnan(matrix[i, j])
    ]
    matrix = np.nan_to_num(matrix)
    np.fill_diagonal(matrix, 1)
    if np.abs(matrix).max() > 1 or np.linalg.eigvalsh(matrix)[0] < 1e-8:
        raise refuse(
            "the covariance is not positive definite, so no real estimates can have it",
            "Check the signs and the SEs: each correlation lies between -1 and 1, and they "
            "must fit together. Leave out an estimate that follows from the others.",
        )
    return matrix, absent
