"""The analysis that a file's keys ask for, refused if it is not the original's."""

from dataclasses import replace

import numpy as np

from ...data.steps.participants import Participants, read_participants, summarise
from ...data.table.table import Wanted
from ...errors import refuse
from ...notes import Note
from ...spec.analyses import PER_PERSON
from ...spec.sources import RawData
from ..evidence import Evidence
from ..forms.form import Context
from ..forms.from_cells import from_cells
from ..forms.raw_file import RawFile
from ..kinds import CORRELATIONS
from .adjusted import adjusted_means
from .pearson import correlation
from .predictors import regression
from .site_samples import histograms, scores_by_cell
from .terms import wanted_terms
from .within import repeated_measures


def analysed(source: RawData, context: Context) -> Evidence:
    source.require_consistent()
    _require_same_question(source, context.original)
    if source.correlate:
        wanted = [Wanted(name, ("correlate",), numeric=True) for name in source.correlate]
        people = read_participants(
            source,
            context.locate,
            context.names if source.group else None,
            wanted,
            others=context.other_groups,
        )
        return correlation(people, source)
    if source.event and isinstance(source.outcome, dict):
        hint = "Give 'outcome' the one column that holds the answer."
        raise refuse("'event' cannot be counted in a weighted sum", hint, "event")
    names = None if source.predictors else context.names
    further, per_row = wanted_terms(source), []
    if source.sampled:
        _require_new_study(source, context)
        per_row = [*(Wanted(name, (key,)) for key, name in source.sampled.items()), *further]
        further = []
    people = read_participants(
        source, context.locate, names, further, source.event, per_row, context.other_groups
    )
    _require_event(people, source, context.original)
    if source.predictors:
        study = regression(people, source, context)
    elif source.sampled:
        # Imported late, so that other files do not wait for the optimiser.
        from .mixed import mixed_model

        averaged = _by_group(people, source.model_copy(update={"covariates": []}), context)
        study = mixed_model(averaged, people, source, context)
    else:
        study = _by_group(people, source, context)
    for key in ("stimulus", "cluster"):
        if getattr(source, key) and key not in source.sampled:
            study = study.noting(Note.of("sampling_ignored", key=key))
    if source.event:
        event = people.provenance.disclosure.events(source.event)
        note = Note.of("event_counted", event=event, as_shares=study.kind.has_sd)
        study = study.noting(note)
    return study


def _by_group(people: Participants, source: RawData, context: Context) -> Evidence:
    if people.within and source.covariates:
        message = "repeated measures cannot be adjusted for covariates"
        raise refuse(message, PER_PERSON, "covariates")
    if people.within:
        key = "within" if source.within else "conditions"
        return repeated_measures(people, key, context.is_new)
    if source.covariates:
        return adjusted_means(people, source, context)
    # People with several trials each have a share of events, and shares are compared as means.
    is_counts = bool(source.event) and bool(np.isin(people.outcome, (0, 1)).all())
    study = from_cells(RawFile.key, summarise(people), context, is_counts)
    if is_counts:
        return study
    scores = scores_by_cell(people, study)
    shapes = histograms(people.provenance.outcome, scores)
    return replace(study, file=replace(study.file, scores=scores, shapes=shapes))


def _require_same_question(source: RawData, original: Evidence | None) -> None:
    if original is None or original.published:
        return
    has_parts = source.group or source.within or source.conditions or source.predictors
    if original.kind.words.symbol and not (has_parts or source.correlate):
        hint = "Name the two columns under 'correlate', in place of 'outcome'."
        raise refuse("the original is a correlation, and this would be one mean", hint, "correlate")
    correlates_in_groups = source.correlate and source.group
    if original.kind == CORRELATIONS and not (source.predictors or correlates_in_groups):
        hint = "Name the two columns under 'correlate', and the column of groups under 'group'."
        key = "group" if source.correlate else "correlate"
        raise refuse("the original compares the correlations of groups", hint, key)
    if original.kind.has_sd and len(original.names) == 1 and (source.within or source.conditions):
        d_z = f"dz = {original.value / original.study.scale:.3f}"
        raise refuse(
            "the original is one score per person, and this file has conditions",
            "If that score is a difference, make 'outcome' two columns weighted 1 and -1. Or give "
            f"the original as 'statistic', with “{d_z}, N = {original.total_n:.0f}”.",
            "within" if source.within else "conditions",
        )


def _require_event(people: Participants, source: RawData, original: Evidence | None) -> None:
    """An outcome of two codes would pass for a measurement, and either code could be the event."""
    if source.event or original is None or original.kind.words.symbol:
        return
    of_events = original.kind.scale.name and (original.kind.has_groups or source.predictors)
    if of_events and len(np.unique(people.outcomes)) == 2:
        raise refuse(
            f"the original is given as {original.kind.words.given_as}, and this outcome has two "
            "values",
            "Name the one that counts with 'event'.",
            "event",
        )


def _require_new_study(source: RawData, context: Context) -> None:
    if not context.is_new:
        raise refuse(
            "only the new study can be fitted with a mixed model",
            "Without this key the original's rows are averaged, which gives its effect the same "
            "size. Or give the estimate and SE of its own model under 'estimates'.",
            source.first_sampled,
        )
