"""The sceptical p-value (Held 2020; Held, Micheloud & Pawel 2022)."""

import math

from scipy.special import ndtr

from .comparison import Undefined
from .effects import Estimate

GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


def sceptical_p(original: Estimate, new: Estimate) -> float:
    """The one-sided p-value with the golden recalibration. Success is p <= .025."""
    largest = max(abs(original.z), abs(new.z))
    if largest == 0:
        raise Undefined("Both effects are exactly zero.")
    # The sceptical z scales with both z values, so their squares need not underflow.
    z_o, z_r = original.z / largest, new.z / largest
    # √(R² + 4(c - 1)P), as a sum of squares so that rounding cannot make it negative.
    root = math.hypot(z_o**2 - z_r**2, 2 * z_o * z_r * original.se / new.se)
    signed = largest * z_o * z_r * math.sqrt(2 * GOLDEN_RATIO / (z_o**2 + z_r**2 + root))
    return float(ndtr(-signed))
