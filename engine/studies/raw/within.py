"""`within`, or `conditions` that each person fills: repeated measures."""

import numpy as np

from ...arrays import Indices
from ...data.steps.participants import Participants
from ...errors import refuse, within
from ...notes import Note
from ...stats.repeated_measures import Moments
from ..designs import Place
from ..evidence import Evidence
from ..forms.by_site import by_site, from_file
from ..forms.form import few_enough
from ..forms.raw_file import RawFile
from ..forms.repeated import from_moments
from .site_samples import histograms, rows_by_site, scores_by_cell


def repeated_measures(people: Participants, key: str, is_new: bool) -> Evidence:
    """`key` is the one that named the conditions."""
    if len(people.within) < 2:
        raise refuse("there is only one condition", f"Check 'where', or remove '{key}'.", key)
    places = {
        name: Place(group if len(people.groups) > 1 else "", condition)
        for group, names in zip(people.groups, people.cells, strict=True)
        for condition, name in zip(people.within, names, strict=True)
    }

    def moments(rows: Indices) -> Moments:
        groups = [rows[people.group[rows] == index] for index in range(len(people.groups))]
        for name, members in zip(people.groups, groups, strict=True):
            if not len(members):
                message = f"nobody in {name} has an outcome in every condition"
                raise refuse(message, "Check 'group' and 'where'.")
        return Moments.of_scores([people.outcomes[members] for members in groups])

    def alone(rows: Indices) -> Evidence:
        with within(key):
            observed = moments(rows)
            return from_moments(RawFile.key, few_enough(places), observed.n, observed)

    def together(sites: list[Indices]) -> Evidence:
        each = list(map(moments, sites))
        n = np.sum([site.n for site in each], axis=0)
        whole = from_moments(RawFile.key, places, n, Moments.over_sites(each))
        return whole.noting(Note.of("sites_pooled", sites=len(sites), has_sd=True))

    observed = by_site(rows_by_site(people), alone, together, is_new)
    shapes = histograms(people.provenance.outcome, scores_by_cell(people, observed))
    return from_file(observed.with_shapes(shapes), people)
