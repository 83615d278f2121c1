"""Finding where a condition starts to hold."""

from collections.abc import Callable, Iterable


def first_true(holds: Callable[[int], bool], fails_at: int, holds_at: int) -> int:
    """By bisection, the integer nearest to `fails_at` at which the condition holds."""
    while abs(holds_at - fails_at) > 1:
        middle = (fails_at + holds_at) // 2
        fails_at, holds_at = (fails_at, middle) if holds(middle) else (middle, holds_at)
    return holds_at


def first_crossing(holds: Callable[[int], bool], below: int, grid: Iterable[int]) -> int | None:
    """The first integer above `below` at which the condition holds; it may fail again later."""
    for point in grid:
        if holds(point):
            return first_true(holds, below, point)
        below = point
    return None
