"""Finding where a costly function of an integer reaches zero."""

from collections.abc import Callable, Iterable
from math import ceil, floor

Gap = Callable[[int], float]

# Half a percent is finer than a simulation can resolve.
FINE = 0.005


def crossing(gap: Gap, fails: int, holds: int, within: float = FINE) -> int:
    """The integer nearest to `fails` with gap ≥ 0, given gap(fails) < 0 ≤ gap(holds).

    This is false position with the Illinois rule. It stops at neighbours, or `within` that share
    of the integer.
    """
    below, above, last = gap(fails), gap(holds), None
    while abs(holds - fails) > (step := max(1, int(min(fails, holds) * within))):
        guess = fails + (holds - fails) * below / (below - above)
        low, high = sorted((fails, holds))
        point = min(max(ceil(guess) if holds > fails else floor(guess), low + step), high - step)
        point = max(point, low + 1)
        if (value := gap(point)) >= 0:
            below /= 2 if last == "holds" else 1
            holds, above, last = point, max(value, 1e-9), "holds"
        else:
            above /= 2 if last == "fails" else 1
            fails, below, last = point, value, "fails"
    return holds


def first_crossing(gap: Gap, grid: Iterable[int], within: float = FINE) -> int | None:
    """The first integer with gap ≥ 0, or None if no point of the ascending `grid` has it.

    The grid is tried in order, because the gap may rise and fall again. The crossing is then sought
    between the last point that failed and the first that held.
    """
    before = None
    for point in grid:
        if gap(point) >= 0:
            return point if before is None else crossing(gap, before, point, within)
        before = point
    return None
