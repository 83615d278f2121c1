"""`correlation`: r and n."""

from math import atanh

import numpy as np
from pydantic import Field

from ...published.figures import Rounded
from ...spec import scalars
from ...spec.section import Section
from ...stats.model import Box, Study
from ..evidence import Evidence
from ..kinds import CORRELATION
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
        r = Rounded.of(self.correlation.r).within(-1, 1)
        return of_fisher_z(self.key, r.through(atanh), self.correlation.n)


def of_fisher_z(form: str, z: Rounded, n: float) -> Evidence:
    study = Study.of_estimates([z.value], [[1 / (n - CORRELATION.scale.lost)]])
    box = Box(np.array([z.low]), np.array([z.high]))
    return Evidence(form, CORRELATION, ("r",), np.array([n]), study, rounding=box, anonymous=True)
