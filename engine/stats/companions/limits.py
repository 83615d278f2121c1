"""What the other criteria can be computed from, and how one says that it has no answer."""

import math
from collections.abc import Callable
from dataclasses import astuple
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..inference.effects import Effect

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

D = TypeVar("D", bound="DataclassInstance")

# These methods keep their published level, whatever the spec's.
ALPHA = 0.05

# Past these sizes rounding error would start to show in the results.
LARGEST_D = 1e6
LARGEST_N = 1e11
_LARGEST_Z = 1e12
_LARGEST_SE = 1e150

NOT_FINITE = "has a missing or infinite summary statistic"
NO_SPREAD = "has no variation within its groups"
TOO_MANY = "has too many observations to compute with"
TOO_LARGE = "has an effect too large, relative to its spread, to compute with"


class Undefined(Exception):
    """A method has no answer for these studies. The message is one sentence for the reader."""


def flaw_of(effect: Effect) -> str | None:
    """Why nothing can be computed from it, worded to follow "The study"."""
    if not all(map(math.isfinite, (effect.estimate, effect.se, effect.unit))):
        return NOT_FINITE
    if min(effect.se, effect.unit) <= 0:
        return NO_SPREAD
    if not 1 / _LARGEST_SE < effect.size_se < _LARGEST_SE:
        return "has a standard error too extreme to compute with"
    if math.isfinite(effect.people):
        if effect.people < 3:
            return "has too few participants"
        if effect.people > LARGEST_N:
            return TOO_MANY
        if abs(effect.size) > LARGEST_D:
            return TOO_LARGE
    return TOO_LARGE if abs(effect.estimate) > _LARGEST_Z * effect.se else None


def direction(original: Effect) -> float:
    """+1 or −1: the side on which the one-sided criteria test."""
    if original.reported_size == 0:
        raise Undefined("The original effect is exactly zero, so it has no direction.")
    return math.copysign(1, original.reported_size)


def computed(compute: Callable[[], D]) -> D:
    """A method's answer, which is undefined unless all its numbers are finite."""
    try:
        with np.errstate(all="raise", under="ignore"):
            answer = compute()
        if np.isfinite(np.hstack(astuple(answer))).all():
            return answer
    except (OverflowError, FloatingPointError):
        pass
    raise Undefined("The studies' numbers are too extreme to compute this reliably.")
