"""What the other criteria share: their level, and how one says that it has no answer."""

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


class Undefined(Exception):
    """A method has no answer for these studies. The message is one sentence for the reader."""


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
