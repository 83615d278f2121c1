"""Columns of codes taken together. A code counts from 0, and is -1 in a row that has none."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...arrays import Indices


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
