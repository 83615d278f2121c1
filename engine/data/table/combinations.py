"""Columns of codes taken together. A code counts from 0, and is -1 in a row that has none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Floats, Indices


@dataclass(frozen=True, slots=True)
class Partition:
    """Rows sorted into named parts. `of_row` is each one's index in `names`, or -1."""

    names: Sequence[str]
    of_row: Indices


def combined(parts: Sequence[Indices]) -> Indices:
    """A code for each combination of these codes, in order of appearance. -1 counts as one."""
    whole = np.zeros(len(parts[0]), dtype=np.intp)
    for part in parts:
        whole = pd.factorize(whole * (part.max(initial=0) + 2) + part + 1)[0]
    return whole


def first_places(codes: Indices) -> Indices:
    """Where each code first stands, of codes that count up in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def distinct_in(part: Indices, codes: Indices) -> Indices:
    """How many different codes each part has, not counting -1."""
    rows = (codes >= 0) & (part >= 0)
    width = codes.max(initial=0) + 1
    pairs = pd.unique(part[rows] * width + codes[rows])
    return np.bincount(pairs // width, minlength=part.max(initial=0) + 1)


def tally(codes: Indices, size: int = 0) -> Indices:
    """How often each code occurs, not counting -1, for at least `size` codes."""
    return np.bincount(codes + 1, minlength=size + 1)[1:]


def centred(values: Floats, cell: Indices, size: int) -> tuple[Floats, Floats]:
    """The mean of each of `size` cells, or 0 if it is empty, and each value's deviation from it."""
    # Measured from one of its own values, a constant cell deviates by exactly 0.
    origin = np.zeros(size)
    origin[cell] = values
    deviations = values - origin.take(cell)
    shift = np.bincount(cell, deviations, size) / np.maximum(np.bincount(cell, minlength=size), 1)
    return origin + shift, deviations - shift.take(cell)
