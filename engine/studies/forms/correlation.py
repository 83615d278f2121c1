"""`correlation`: r and n."""

from collections.abc import Sequence
from decimal import Decimal
from math import atanh

import numpy as np
from pydantic import Field

from ...arrays import Floats
from ...errors import refuse
from ...published.figures import Rounded
from ...spec import scalars
from ...spec.section import Section
from ...stats.model import Design, Study
from ..evidence import Evidence, Naming, rounding_box
from ..kinds import CORRELATION, CORRELATIONS
from .form import Context, Form


class Correlated(Section):
    """A correlation, called r in hypotheses."""

    r: scalars.Correlation = Field(title="Correlation (r)")
    n: scalars.PairCount = Field(title="Participants")


class Correlation(Form):
    key = "correlation"

    correlation: Correlated = Field(
        title="A correlation", description="Its r and the number of participants."
    )

    def evidence(self, context: Context) -> Evidence:
        return of_fisher_z(self.key, fisher_z(self.correlation.r), self.correlation.n)


def fisher_z(r: Decimal) -> Rounded:
    return Rounded.of(r).within(-1, 1).through(atanh)


def of_fisher_z(form: str, z: Rounded, n: float) -> Evidence:
    study = Study.of_estimates([z.value], [[1 / (n - CORRELATION.scale.lost)]])
    naming, box = Naming(anonymous=True), rounding_box([z])
    return Evidence(form, CORRELATION, ("r",), np.array([n]), study, naming, rounding=box)


def in_groups(form: str, names: Sequence[str], n: Floats, z: Floats) -> Evidence:
    """Independent groups' Fisher's z, from a row per site. Sites weigh the same in every group."""
    if len(names) < 2:
        hint = "For one correlation, use 'correlation', or 'correlate' without 'group'."
        raise refuse("there is only one group", hint)
    precision = n - CORRELATIONS.scale.lost
    weights = precision.sum(axis=1, keepdims=True) / precision.sum()
    design = Design.of_known_variance(1 / (weights**2 / precision).sum(axis=0))
    study = Study((weights * z).sum(axis=0), design, np.ones(len(names)))
    return Evidence(form, CORRELATIONS, tuple(names), n.sum(axis=0), study)
