"""Keys that a file lacks, going by the original. Without them it would answer another question."""

import numpy as np

from ...data.steps.participants import Participants
from ...errors import refuse
from ...spec.sources import RawData
from ..evidence import Evidence
from ..forms.form import Context
from ..kinds import CORRELATIONS


def require_same_question(source: RawData, original: Evidence | None) -> None:
    if original is None or original.published:
        return
    has_parts = source.group or source.within or source.conditions or source.predictors
    if original.kind.words.symbol and not (has_parts or source.correlate):
        hint = "Name the two columns under 'correlate', in place of 'outcome'."
        raise refuse("the original is a correlation, and this would be one mean", hint, "correlate")
    if (
        original.kind == CORRELATIONS
        and not source.predictors
        and not (source.correlate and source.group)
    ):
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


def require_event(people: Participants, source: RawData, original: Evidence | None) -> None:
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


def require_new_study(source: RawData, context: Context) -> None:
    if context.claims is None:
        raise refuse(
            "only the new study can be fitted with a mixed model",
            "Without this key the original's rows are averaged, which gives its effect the same "
            "size. Or give the estimate and SE of its own model under 'estimates'.",
            source.first_sampled,
        )
