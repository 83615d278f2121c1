"""`predictors`: the coefficients of a least squares or logistic regression."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from ...arrays import Floats, Indices
from ...data.steps.participants import Participants
from ...errors import refuse
from ...formatting import counted
from ...notes import Note
from ...spec.analyses import factors
from ...spec.sources import RawData
from ...stats.model import Study
from ...stats.regression import Fit, least_squares, logistic
from ...text import letters, name_key, suggest
from ..evidence import Evidence
from ..fitted import FittedModel, OfFile
from ..forms.by_site import from_file
from ..forms.form import Context
from ..forms.raw_file import RawFile
from ..kinds import ESTIMATES
from .site_samples import fit_by_site, histograms, in_the_study
from .terms import coefficient, independent_columns, model_terms, slopes

# With fewer events than this per coefficient, logistic estimates come out too large.
_EVENTS_PER_TERM = 10


def regression(people: Participants, source: RawData, context: Context) -> Evidence:
    """Predictors that the other study does not name are only adjusted for."""
    original, kind = context.original, ESTIMATES
    is_typed = original is not None and original.kind.own_units and not original.published
    picked = _picked(source.predictors, context.names or (), is_typed)
    # Log odds are the logs of odds ratios, so an original that is given as those is of one kind.
    if source.event and original and original.kind.own_units:
        kind = original.kind

    def fitted(sites: list[Indices]) -> Evidence:
        rows = np.concatenate(sites)
        site = np.arange(len(sites)).repeat([len(own) for own in sites])
        terms, outcome = model_terms(source, people, rows), people.outcome[rows]
        columns = independent_columns(terms, site, " and the sites" * (len(sites) > 1))
        fit = (_logistic if source.event else _least_squares)(outcome, site, columns)
        intercept = None
        if len(sites) == 1 and not any(term.is_level for term in terms):
            intercept = coefficient(fit, np.append(1, -columns.mean(axis=0)))
        model = FittedModel(
            "logistic" if source.event else "least_squares",
            slopes(fit, terms),
            intercept,
            fit.residual_sd,
            fit.r_squared,
            int(outcome.sum()) if source.event else None,
            columns=[*source.predictors, *source.covariates],
        )
        at = [len(sites) + index for index in picked.values()]
        study = Study.of_estimates(fit.values[at], fit.covariance[np.ix_(at, at)], fit.df)
        notes = []
        if source.event and (rarer := _rarer(outcome)) < _EVENTS_PER_TERM * len(terms):
            notes.append(Note.of("few_events", rarer=rarer, terms=len(terms)))
        n = np.full(len(at), float(len(rows)))
        return Evidence(
            RawFile.key,
            kind,
            tuple(picked),
            n,
            study,
            notes=tuple(notes),
            file=OfFile(model=model),
        )

    evidence = fit_by_site(people, fitted)
    if not source.event:
        outcomes = {"": people.outcome[in_the_study(people, evidence)]}
        evidence = evidence.with_shapes(histograms(people.provenance.outcome, outcomes))
    note = Note.of(
        "regression",
        predictors=source.predictors,
        covariates=source.covariates,
        logistic=bool(source.event),
        products=any(len(factors(term)) > 1 for term in source.predictors),
        sites=len(evidence.sites),
        averaged=bool(source.identifiers),
    )
    return from_file(evidence, people, note)


def _picked(predictors: Sequence[str], names: Sequence[str], required: bool) -> dict[str, int]:
    """The position of each estimate's predictor. a*b is also b*a, a:b, a_b and a x b."""
    position = {
        letters(joint.join(order)): index
        for index, predictor in enumerate(predictors)
        for order in permutations(factors(predictor))
        for joint in ("", "x")
    }
    position |= {name_key(predictor): index for index, predictor in enumerate(predictors)}
    indices = {name: position.get(name_key(name), position.get(letters(name))) for name in names}
    picked = {name: index for name, index in indices.items() if index is not None}
    if not (picked or required):
        return {predictor: index for index, predictor in enumerate(predictors)}
    for name, index in indices.items():
        if index is None or list(picked.values()).count(index) > 1:
            message = f"the other study's estimate '{name}' has no predictor of its own"
            raise refuse(message, suggest(name, predictors, "predictors"), "predictors")
    return picked


def _least_squares(outcome: Floats, site: Indices, columns: Floats) -> Fit:
    if (fit := least_squares(outcome, site, columns)) is None:
        hint = "Check that the outcome varies, and that no predictor is a copy of it."
        raise refuse("the predictors leave nothing of the outcome unexplained", hint, "predictors")
    return fit


def _logistic(events: Floats, site: Indices, columns: Floats) -> Fit:
    if not np.isin(events, (0, 1)).all():
        hint = "Keep one row per person, or 'recode' the outcome to 0 and 1 and remove 'event'."
        raise refuse("a logistic regression needs one yes or no per person", hint, "event")
    if (rarer := _rarer(events)) <= columns.shape[1]:
        raise refuse(
            f"the rarer outcome has {counted(rarer, 'case')}, too few for this logistic regression",
            "It needs more cases than predictors, and about ten times as many to be trusted.",
            "predictors",
        )
    if (fit := logistic(events, site, columns)) is None:
        raise refuse(
            "the predictors separate the events from the rest, so an odds ratio is infinite",
            "In some part of the sample everyone has the event, or nobody. Use fewer predictors, "
            "or compare the groups' counts with 'group' and 'event', which allows a count of 0.",
            "predictors",
        )
    return fit


def _rarer(events: Floats) -> int:
    return int(min(events.sum(), len(events) - events.sum()))
