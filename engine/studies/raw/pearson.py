"""`correlate`: Pearson's r of two columns, in the whole sample or in each group."""

from math import atanh

import numpy as np

from ...arrays import Indices
from ...data.steps.participants import Participants
from ...errors import refuse, within
from ...formatting import counted
from ...notes import Note
from ...spec.sources import RawData
from ...stats.model import Study
from ..evidence import Evidence
from ..forms.by_site import from_file
from ..forms.correlation import in_groups
from ..forms.raw_file import RawFile
from ..kinds import CORRELATION
from .site_samples import fit_by_site, histograms, in_the_study


def correlation(people: Participants, source: RawData) -> Evidence:
    columns = source.correlate
    lost = CORRELATION.scale.lost

    def fisher_z(rows: Indices) -> float:
        if len(rows) <= lost:
            message = (
                f"a correlation needs 4 people or more, and it has {counted(len(rows), 'row')}"
            )
            raise refuse(message, "Check 'where' and 'missing'.", "correlate")
        for name in columns:
            if not np.ptp(people.numbers[name][rows]):
                raise refuse(f"'{name}' is the same for everyone", "Check 'where'.", "correlate")
        r = float(np.corrcoef([people.numbers[name][rows] for name in columns]).flat[1])
        if abs(r) > 1 - 1e-12:
            hint = "Check that they are two different measures."
            raise refuse("one column follows exactly from the other", hint, "correlate")
        return atanh(r)

    def combined(sites: list[Indices]) -> Evidence:
        if source.group:
            cells = [[x[people.group[x] == g] for g in range(len(people.groups))] for x in sites]
            sizes, values = (
                np.array([list(map(f, row)) for row in cells], dtype=float) for f in (len, fisher_z)
            )
            with within("group"):
                return in_groups(RawFile.key, people.groups, sizes, values)
        # Each site's z weighs n − 3, the inverse of its variance.
        z, n = list(map(fisher_z, sites)), np.array([len(rows) for rows in sites], dtype=float)
        study = Study.of_estimates([np.average(z, weights=n - lost)], [[1 / (n - lost).sum()]])
        return Evidence(RawFile.key, CORRELATION, ("r",), n.sum(keepdims=True), study)

    evidence = fit_by_site(people, combined)
    rows = in_the_study(people, evidence)
    shapes = tuple(one for x in columns for one in histograms(x, {"": people.numbers[x][rows]}))
    note = Note.of("correlated", columns=columns, sites=len(evidence.sites), by=source.group)
    return from_file(evidence.with_shapes(shapes), people, note)
