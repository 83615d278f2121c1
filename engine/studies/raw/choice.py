"""The analysis that a file's keys ask for."""

from dataclasses import replace

import numpy as np

from ...data.steps.participants import Participants, read_participants
from ...data.steps.summarising import summarise
from ...data.table.table import Wanted
from ...errors import refuse
from ...notes import Note
from ...spec.analyses import PER_PERSON
from ...spec.sources import RawData
from ..evidence import Evidence
from ..fitted import FromRows
from ..forms.form import Context
from ..forms.from_cells import from_cells, renaming
from .adjusted import adjusted_means
from .expectations import require_event, require_new_study, require_same_question
from .pearson import correlation
from .predictors import regression
from .site_samples import scores_by_cell, shape
from .terms import wanted_terms
from .within import repeated_measures


def analysed(form: str, source: RawData, context: Context) -> Evidence:
    source.require_consistent()
    require_same_question(source, context.original)
    if source.correlate:
        wanted = [Wanted(name, ("correlate",), numeric=True) for name in source.correlate]
        people = read_participants(
            source, context.locate, context.names if source.group else None, wanted
        )
        people = replace(people, notes=(*people.notes, *renaming(source, people.provenance)))
        return correlation(form, people, source)
    if source.outcome is None and not source.conditions:
        raise refuse("'outcome' is missing", "Add it, with the column to analyse.", "outcome")
    if source.event and isinstance(source.outcome, dict):
        hint = "Give 'outcome' the one column that holds the answer."
        raise refuse("'event' cannot be counted in a weighted sum", hint, "event")
    names = None if source.predictors else context.names
    further, per_row = wanted_terms(source), []
    if source.sampled:
        require_new_study(source, context)
        per_row = [*(Wanted(name, (key,)) for key, name in source.sampled.items()), *further]
        further = []
    people = read_participants(source, context.locate, names, further, source.event, per_row)
    require_event(people, source, context.original)
    people = replace(people, notes=(*people.notes, *renaming(source, people.provenance)))
    if source.predictors:
        study = regression(form, people, source, context)
    elif source.sampled:
        # Imported late, so that other files do not wait for the optimiser.
        from .mixed import mixed_model

        averaged = _by_group(form, people, source.model_copy(update={"covariates": []}), context)
        study = mixed_model(averaged, people, source, context)
    else:
        study = _by_group(form, people, source, context)
    for key in ("stimulus", "cluster"):
        if getattr(source, key) and key not in source.sampled:
            study = study.noting(Note.of("sampling_ignored", key=key))
    if source.event:
        event = people.provenance.disclosure.events(source.event)
        note = Note.of("event_counted", event=event, as_shares=study.kind.has_sd)
        study = study.noting(note)
    return study


def _by_group(form: str, people: Participants, source: RawData, context: Context) -> Evidence:
    if people.within and source.covariates:
        message = "repeated measures cannot be adjusted for covariates"
        raise refuse(message, PER_PERSON, "covariates")
    if people.within:
        key = "within" if source.within else "conditions"
        return repeated_measures(form, people, key, context.is_new)
    if source.covariates:
        return adjusted_means(form, people, source, context)
    # People with several trials each have a share of events, and shares are compared as means.
    is_counts = bool(source.event) and bool(np.isin(people.outcome, (0, 1)).all())
    study = from_cells(form, summarise(people), context, is_counts)
    if is_counts:
        return study
    scores = scores_by_cell(people, study)
    return replace(study, raw=FromRows(scores, shape(people.provenance.outcome, scores)))
