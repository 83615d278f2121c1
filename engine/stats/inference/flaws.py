"""Why nothing can be computed from an effect."""

import math

from .effects import Effect

# Past these sizes rounding error would start to show in the results.
LARGEST_D = 1e6
LARGEST_N = 1e11
_LARGEST_Z = 1e12
_LARGEST_SE = 1e150

NOT_FINITE = "has a missing or infinite summary statistic"
NO_SPREAD = "has no variation within its groups"
TOO_MANY = "has too many observations to compute with"
TOO_LARGE = "has an effect too large, relative to its spread, to compute with"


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
