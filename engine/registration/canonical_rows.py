"""A hypothesis's rows in a form that every way of stating it shares."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..hypothesis.matrices import Rows
from ..stats.model import Study
from ..stats.solvers.projection import Projection

_NOISE = 1e-11
# A row follows from the others if they leave it no violation of this many standard errors.
_IMPLIED = 1e-3


def reduced(rows: Rows, original: Study) -> Rows:
    """Equalities in reduced row echelon form, and only those inequalities that add something.

    d constraints stay as they are: their bounds differ between data sets, so none is implied.
    """
    order = range(len(rows.groups))
    rows = _eliminated(rows.canonical(order)).canonical(order)
    keep = np.ones(len(rows.b), dtype=bool)
    if np.linalg.matrix_rank(rows.A) < len(rows.b):
        for index in np.flatnonzero(~rows.equality & ~rows.standardised):
            keep[index] = False
            others = np.flatnonzero(keep & ~rows.standardised)
            keep[index] = _can_fail(rows.select(np.append(index, others)), original)
    return rows.select(keep)


def _eliminated(rows: Rows) -> Rows:
    table = np.column_stack([rows.A, rows.b])
    unused = rows.equality & ~rows.standardised
    for column in range(rows.A.shape[1]):
        sizes = np.abs(table[:, column]) * unused
        if sizes.any():
            pivot = int(sizes.argmax())
            unused[pivot] = False
            factors = table[:, column] / table[pivot, column] * ~rows.standardised
            factors[pivot] = 0
            table = _difference(table, np.outer(factors, table[pivot]))
    return replace(rows, A=table[:, :-1], b=table[:, -1]).select(
        np.count_nonzero(table[:, :-1], axis=1) > 0
    )


def _difference(first: Floats, second: Floats) -> Floats:
    return np.where(np.abs(first - second) <= _NOISE * np.abs(first), 0.0, first - second)


def _can_fail(rows: Rows, original: Study) -> bool:
    """Whether some means break the first row and meet the others."""
    sign = np.where(np.arange(len(rows.b)) == 0, -1, 1)
    opposed = replace(rows, A=rows.A * sign[:, None], b=rows.b * sign)
    slack = original.slack(opposed) / original.scale
    slack[0] -= _IMPLIED * original.design.spread(rows.A[:1])[0]
    return Projection(opposed, original.design.covariance).shift(slack) is not None
