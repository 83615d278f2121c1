"""The original's direction, which the one-sided criteria test in."""

import math

from .comparison import Undefined
from .effects import Effect


def direction(original: Effect) -> float:
    """+1 or -1."""
    value = original.estimate.value
    if value == 0:
        raise Undefined("The original effect is exactly zero, so it has no direction.")
    return math.copysign(1, value)
