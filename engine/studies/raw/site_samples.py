"""What the analyses share: who is at each site, and what the whole study records of its file."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Indices
from ...data.steps.participants import Participants
from ...stats.histograms import binned
from ..evidence import Evidence
from ..fitted import Histograms
from ..forms.by_site import by_site


def rows_by_site(people: Participants) -> dict[str, Indices]:
    """The positions of each site's participants."""
    if list(people.sites) == [""]:
        return {"": np.arange(len(people.site))}
    order = np.argsort(people.site, kind="stable")
    sites, starts = np.unique(people.site[order], return_index=True)
    parts = np.split(order, starts[1:])
    return {people.sites[site]: rows for site, rows in zip(sites, parts, strict=False)}


def fit_by_site(
    people: Participants, fit: Callable[[list[Indices]], Evidence], two_each: bool = False
) -> Evidence:
    """`fit` takes the participants of some sites: each site alone, and then all that it could."""
    return by_site(rows_by_site(people), lambda rows: fit([rows]), fit, two_each)


def in_the_study(people: Participants, evidence: Evidence) -> Indices:
    """The positions of all but those whose site was left out."""
    left_out = [i for i, site in enumerate(people.sites) if site in evidence.file.left_out]
    return np.flatnonzero(~np.isin(people.site, left_out))


def scores_by_cell(people: Participants, evidence: Evidence) -> dict[str, Floats]:
    rows = in_the_study(people, evidence)
    groups, outcomes = people.group[rows], people.outcomes[rows]
    return {
        name: outcomes[groups == group, condition]
        for group, names in enumerate(people.cells)
        for condition, name in enumerate(names)
    }


def histograms(measure: str | None, groups: dict[str, Floats]) -> tuple[Histograms, ...]:
    """Those of one measure, unless its groups are too small to show."""
    bins = binned(groups)
    return (Histograms(measure or "", bins),) if bins else ()
