"""`stimulus` and `cluster`: a study from a mixed model of its rows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ... import limits
from ...arrays import Floats, Indices
from ...data.steps.participants import Participants
from ...errors import InputError, refuse
from ...formatting import series
from ...hypothesis.parse import Pattern, parse
from ...notes import Note
from ...spec.sources import RawData
from ...stats.mixed.equations import Unit, entries_needed
from ...stats.mixed.fit import MixedFit, NoMaximum
from ...stats.mixed.logistic import fit_logistic, with_few_clusters
from ...stats.mixed.reml import fit_linear
from ...stats.model import Design, Study
from ...stats.regression import Fit, logistic
from ...text import name_key
from ..evidence import Evidence
from ..fitted import MixedModel
from ..forms.form import Context
from ..kinds import RATIOS
from .random_part import describe_units, formula, sampled_units
from .terms import covariate_terms, independent_columns

# Log odds shrink by √(1 + 0.346 σ²) when a random intercept is ignored (Zeger et al., 1988).
_ATTENUATION = 0.346


def mixed_model(
    averaged: Evidence, people: Participants, source: RawData, context: Context
) -> Evidence:
    """`averaged` is the study of each person's mean. It keeps the names and SDs."""
    rows, names = people.observations, averaged.names
    assert rows is not None
    original, as_typed = context.original, source
    if original and original.kind.has_sd and averaged.kind.has_sd and not original.published:
        # The original compared mean shares of events, with which no odds ratio can be compared.
        source = source.model_copy(update={"event": []})
    position = {name_key(name): index for index, name in enumerate(names)}
    cells = np.array([[position[name_key(name)] for name in row] for row in people.cells])
    cell = cells[rows.group, rows.condition]
    claimed = _comparisons(names, context)
    sampled = sampled_units(source, rows, cell, names, claimed)
    units = [one.unit for one in sampled]
    if entries_needed(units) > limits.MIXED_MODEL_ENTRIES:
        counts = series(f"{one.unit.levels:,} {one.plural}" for one in sampled)
        hint = "Keep only the claim's conditions with 'where', or fit it in R and give 'estimates'."
        raise refuse(f"a mixed model of {counts} is too large", hint, source.first_sampled)

    terms = covariate_terms(source.covariates, rows.numbers, rows.levels, np.arange(len(cell)))
    columns = independent_columns(terms, cell, " and the conditions")
    columns = (columns - columns.mean(axis=0)) / columns.std(axis=0)
    fixed = np.hstack([np.eye(len(names))[cell], columns])
    events = _counted_events(rows.outcome, cell, names) if source.event else {}
    fit = _fitted(source, rows.outcome, cell, fixed, units)
    described = describe_units(sampled, fit.variances, names)

    k, scale = len(names), 1.0 if source.event else averaged.study.scale
    tested = np.pad(claimed if len(claimed) else np.eye(k), ((0, 0), (0, len(terms))))
    of_participants, widened_by = averaged.study.design, 1.0
    if source.event:
        # The covariance of the log odds if only people were sampled, from which an r is made.
        ignored = sum(unit.terms[0].variance for unit in described if unit.name != "participants")
        own = [one.unit for one in sampled if one.key == "participant"]
        if own:
            covariance = _fitted(source, rows.outcome, cell, fixed, own).covariance
        else:
            covariance = _plain_logistic(rows.outcome, cell, fixed).covariance
        of_participants = Design.of_estimates(covariance[:k, :k] * (1 + _ATTENUATION * ignored))
        if column := source.sampled.get("cluster"):
            met = pd.crosstab(rows.levels[column].of_row, cell).to_numpy() > 0
            fit, widened_by = with_few_clusters(fit, tested, met)
    # The check has one df for all its comparisons, and takes the lowest.
    df = min(map(fit.df, tested))
    design = replace(
        of_participants.with_random_effects(fit.covariance[:k, :k] / scale**2, max(df, 1)),
        df_terms=fit.covariance_errors[:, :k, :k] / scale**2 if np.isfinite(df) else None,
    )
    model = MixedModel(
        is_logistic=bool(source.event),
        formula=formula(as_typed, sampled, names),
        rows=len(cell),
        covariates=list(source.covariates),
        units=described,
        residual_variance=fit.residual_variance,
        events=events,
        widened_by=widened_by,
    )
    notes = [note for note in averaged.notes if note.code not in ("rows_averaged", "small_counts")]
    notes.append(Note.of("mixed_model", model=model))
    if few := [one for one in sampled if one.is_few]:
        counts = series(f"{one.unit.levels} {one.plural}" for one in few)
        notes.append(Note.of("few_sampled", counts=counts))
    # Those who lack a condition are in the model, though not in the SDs.
    sizes = np.empty(k)
    sizes[cells] = np.bincount(rows.group[np.unique(rows.person, return_index=True)[1]])[:, None]
    return replace(
        averaged,
        kind=RATIOS if source.event else averaged.kind,
        n=np.full(k, rows.person.max() + 1.0) if source.event else sizes,
        study=Study(fit.values[:k], design, np.ones(k) if source.event else averaged.study.sds),
        notes=tuple(notes),
        file=replace(averaged.file, scores={}, mixed=model),
    )


def _comparisons(names: Sequence[str], context: Context) -> Floats:
    """The weights of every claim that is in the study's names. Other stages report the rest."""
    original, pattern = context.original, Pattern(range(1, len(names) + 1), [0] * len(names), True)
    if original and list(map(name_key, original.names)) == list(map(name_key, names)):
        pattern = Pattern(original.study.centre.tolist(), [0] * len(names), True)
    weights = [np.zeros((0, len(names)))]
    for text in context.claims or ():
        with suppress(InputError):
            weights.append(parse([text], list(names), pattern).rows.A)
    stacked: Floats = np.vstack(weights)
    stacked /= np.abs(stacked).max(axis=1, keepdims=True)
    return stacked


def _counted_events(
    events: Floats, cell: Indices, names: Sequence[str]
) -> dict[str, tuple[int, int]]:
    """Each condition's events and rows. Its odds must be finite."""
    as_shares = "To compare shares instead, 'recode' the outcome to 0 and 1 and remove 'event'."
    if len(names) == 1:
        raise refuse("a logistic mixed model compares two conditions or more", as_shares, "event")
    counts = {
        name: (int(events[cell == j].sum()), int((cell == j).sum())) for j, name in enumerate(names)
    }
    for name, (count, rows) in counts.items():
        if count in (0, rows):
            message = f"the event {'always' if count else 'never'} occurs in {name}"
            raise refuse(f"{message}, so its odds ratio is infinite", as_shares, "event")
    return counts


def _fitted(
    source: RawData, outcome: Floats, cell: Indices, fixed: Floats, units: list[Unit]
) -> MixedFit:
    try:
        if not source.event:
            return fit_linear(outcome, fixed, units)
        return fit_logistic(outcome, fixed, units, _plain_logistic(outcome, cell, fixed).values)
    except NoMaximum as failure:
        cause = "the data say too little about its variances"
        if failure.unbounded:
            cause = "the outcome hardly varies within a participant, stimulus or cluster"
        hint = "Check that 'outcome' is measured in each row, and not copied to several."
        message = f"the mixed model does not converge: {cause}"
        raise refuse(message, hint, source.first_sampled) from None


def _plain_logistic(events: Floats, cell: Indices, fixed: Floats) -> Fit:
    if plain := logistic(events, cell, fixed[:, cell.max() + 1 :]):
        return plain
    message = "the covariates separate the events from the rest, so an odds ratio is infinite"
    raise refuse(message, "Use fewer covariates.", "covariates")
