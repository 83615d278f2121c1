"""The predictors and covariates of a model, as columns of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ... import limits
from ...arrays import Floats, Indices
from ...data.steps.participants import Participants
from ...data.table.combinations import Partition
from ...data.table.table import Wanted
from ...errors import refuse
from ...formatting import counted
from ...spec.analyses import factors
from ...spec.sources import RawData
from ...stats.inference.t_tests import t_interval, two_sided_p
from ...stats.regression import Fit, first_dependent
from ..fitted import Coefficient


@dataclass(frozen=True, slots=True)
class Regressor:
    """A column of a model, which comes from `name` under the spec's `key`."""

    name: str
    key: str
    values: Floats
    # Whether it marks one level of a column of categories.
    is_level: bool = False


def wanted_terms(source: RawData) -> list[Wanted]:
    """A covariate may hold categories. A predictor needs numbers, which give its effect a sign."""
    named = dict.fromkeys(source.covariates, "covariates")
    named |= {name: "predictors" for term in source.predictors for name in factors(term)}
    return [Wanted(name, (key,), numeric=key == "predictors") for name, key in named.items()]


def model_terms(source: RawData, people: Participants, rows: Indices) -> list[Regressor]:
    """The predictors in their order, and then the covariates."""
    terms = []
    for predictor in source.predictors:
        columns = [people.numbers[name][rows] for name in factors(predictor)]
        terms.append(Regressor(predictor, "predictors", np.prod(columns, axis=0)))
        if np.abs(terms[-1].values).max(initial=0) > limits.LARGEST_NUMBER:
            raise refuse(f"'{predictor}' is too large", "Use larger units.", "predictors")
    return terms + covariate_terms(source.covariates, people.numbers, people.levels, rows)


def covariate_terms(
    names: Sequence[str],
    numbers: Mapping[str, Floats],
    kinds: Mapping[str, Partition],
    rows: Indices,
) -> list[Regressor]:
    terms = []
    for name in names:
        if name in numbers:
            # One that varies in the study may still be the same for all at one site.
            if np.ptp(numbers[name][rows]) or not np.ptp(numbers[name]):
                terms.append(Regressor(name, "covariates", numbers[name][rows]))
            continue
        of_row = kinds[name].of_row[rows]
        if len(levels := np.unique(of_row)) > limits.GROUPS:
            hint = "If it holds numbers, list the text that means no answer under 'missing'."
            raise refuse(f"'{name}' has {len(levels):,} different values", hint, "covariates")
        terms += [Regressor(name, "covariates", 1.0 * (of_row == x), True) for x in levels[1:]]
    return terms


def independent_columns(terms: Sequence[Regressor], strata: Indices, others: str) -> Floats:
    """The terms side by side, if each can have a coefficient. `others` names the strata."""
    coefficients = len(terms) + len(np.unique(strata))
    if len(strata) <= coefficients:
        people = counted(len(strata), "participant")
        message = f"a model with {coefficients} coefficients cannot be fitted to {people}"
        raise refuse(message, "It needs more people than coefficients. Use fewer columns.")
    columns = np.array([term.values for term in terms]).reshape(len(terms), len(strata)).T
    if (index := first_dependent(strata, columns)) is None:
        return columns
    term = terms[index]
    if not np.ptp(term.values):
        raise refuse(f"'{term.name}' is the same for everyone", "Leave it out.", term.key)
    raise refuse(
        f"'{term.name}' follows exactly from the columns before it{others}",
        "Their effects cannot be told apart. Leave one of them out.",
        term.key,
    )


def coefficient(fit: Fit, weights: Floats) -> Coefficient:
    """Of a weighted sum of the fit's values."""
    value, se = float(weights @ fit.values), float(weights @ fit.covariance @ weights) ** 0.5
    interval = t_interval(value, se, fit.df, 0.05)
    return Coefficient(value, se, interval.ends, two_sided_p(value / se, fit.df))


def slopes(fit: Fit, terms: Sequence[Regressor]) -> dict[str, Coefficient]:
    picks = np.eye(len(fit.values))[len(fit.values) - len(terms) :]
    pairs = zip(terms, picks, strict=True)
    return {term.name: coefficient(fit, pick) for term, pick in pairs if not term.is_level}
