"""Combining sites into one study, and adjusting for many tests."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .model import Study


def pool(n: Floats, means: Floats, sds: Floats) -> Study:
    """One study from arrays with a row per site and a column per group.

    Every group gets the same site weights, so unbalanced sites cannot reverse an effect.
    """
    weights = n.sum(axis=1) / n.sum()
    df = (n - 1).sum(axis=0)
    variances = ((n - 1) * sds**2).sum(axis=0) / np.maximum(df, 1)
    return Study.of_groups(1 / (weights**2 @ (1 / n)), weights @ means, np.sqrt(variances), df)


def holm(p_values: Sequence[float], is_bound: Sequence[bool]) -> list[tuple[float, bool]]:
    """Holm's (1979) adjustment, which holds however the tests depend on each other.

    An adjusted p can be carried over from a smaller raw one, and is a bound if that one is.
    """
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    bounds = set(adjusted[np.flatnonzero(is_bound)].tolist()) - {1}
    return [(p, p in bounds) for p in adjusted.tolist()]
