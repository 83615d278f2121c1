"""Which values lie apart as codes for no answer do, going by the numbers alone.

benchmarks/questions.py measures how often these rules ask, with and without cause.
"""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats

_NINES = [99, 999, 9999, 99999, 999999, 9999999, 99.9, 999.9, 99.99, 999.99]
_STEMS = [int(digit * size) for digit in "78" for size in range(2, 8)]
_POSITIVE = [9, 97, 98, 997, 998, 9997, 9998, *_NINES, *_STEMS]
USUAL_CODES = np.array([*_POSITIVE, *(-code for code in _POSITIVE), -66], dtype=float)
# The highest point of a rating scale is no more than this.
TOP_RATING = 11

# Each value that lies apart, and whether that is clearly more than the tail of the others.
Suspects = Iterator[tuple[float, bool]]


def far_codes(values: Floats) -> tuple[list[float], list[float]]:
    """The values to ask about, and those only to mention."""
    if np.count_nonzero(~np.isin(values, USUAL_CODES)) < 3:
        return [], []
    rules = (_usual_codes, _far_above_ratings, _just_above_ratings, _below_zero)
    found = [suspect for rule in rules for suspect in rule(values)]
    sure = {code for code, clear in found if clear}
    return sorted(sure), sorted({code for code, _ in found} - sure)


def _usual_codes(values: Floats) -> Suspects:
    usual = np.isin(values, USUAL_CODES)
    rest = values[~usual]
    low, high = rest.min(), rest.max()
    for code in np.unique(values[usual]).tolist():
        # 99 among scores of 60 to 75 is a high score.
        far = max(code - high, low - code) >= max(high - low, 1) and not 0 < code < 1.5 * high
        if far or code <= -9 < 0 <= low:
            yield code, _is_out_of_reach(code, rest, list(values[usual]).count(code) > 1)


def _is_out_of_reach(code: float, rest: Floats, repeated: bool) -> bool:
    """Whether no tail of counts, sliders or differences is likely to end at this usual code."""
    low, high = rest.min(), rest.max()
    if code == 9:
        # Counts thin out towards their highest value, and mostly start at 0.
        upper = np.count_nonzero(rest >= high - 1)
        are_ratings = low >= 1 and high <= 5 and (repeated or upper >= min(len(rest) / 3, 8))
        return len(rest) >= 10 and bool(are_ratings or low == -high or _piles_at(high, rest, 8))
    if code == -9:
        # Differences that often come near 0 would have other negative values.
        floored = np.count_nonzero(rest < 9) >= 10
        return repeated or bool(floored or high <= TOP_RATING or 95 <= high <= 100)
    if code < 0:
        return repeated or -code in _NINES or bool(-code >= 3 * high)
    if code in _NINES:
        # Ages and sums start well above 0.
        return repeated or bool(code >= 3 * high or 6 * low >= high)
    return bool(code >= (3 if repeated else 5) * high)


def _piles_at(end: float, values: Floats, least: int) -> bool:
    """Whether `end` is much used, as the end of a scale is and the tip of a tail is not."""
    return bool(np.count_nonzero(values == end) >= max(least, len(values) / 20))


def _far_above_ratings(values: Floats) -> Suspects:
    """Any whole number well past the top of a rating scale."""
    ratings = values[(values >= 0) & (values <= TOP_RATING)]
    beyond = np.unique(values[values > TOP_RATING])
    if len(ratings) < max(10, 0.7 * len(values)) or (beyond % 1).any():
        return
    top = ratings.max()
    if (ratings.min() >= 1 or _piles_at(top, ratings, 3)) and (beyond >= 4 * top).all():
        # Long tails reach far, but they do not favour 55 or 66, nor stop at a wall first.
        walled = _piles_at(top, ratings, 8)
        yield from ((x, walled or x >= 12 * top or x % 11 == 0) for x in beyond.tolist())


def _just_above_ratings(values: Floats) -> Suspects:
    """An 8 or 9 that follows a much used 4, 5 or 7 after a gap."""
    lower, codes = values[(values >= 0) & (values < 8)], np.intersect1d(values, [8, 9])
    if not len(codes) or len(lower) < max(20, 0.7 * len(values)):
        return
    if not np.isin(lower, range(1, 8)).all() or ((values > 9) & (values < 50)).any():
        return
    top, gap = lower.max(), codes[0] - lower.max()
    if top in (4, 5, 7) and gap > 1 and np.count_nonzero(lower == top) > 2:
        yield from ((x, _piles_at(top, lower, 8 if gap == 2 else 5)) for x in codes.tolist())


def _below_zero(values: Floats) -> Suspects:
    """One or two negative whole numbers, under ratings or scores that stop short of them."""
    codes, rest = np.unique(values[values < 0]), values[values >= 0]
    if not 0 < len(codes) <= 2 or (codes % 1).any() or len(rest) < 0.7 * len(values):
        return
    # Beside one or two other values, they are a contrast, such as -1 and 1.
    if len(np.unique(rest)) < 3:
        return
    low, high, gap = rest.min(), rest.max(), rest.min() - codes[-1]
    if set(codes) <= {-1, -9} and (low >= 100 or (low >= 10 and gap > 2 * rest.std())):
        yield from ((code, True) for code in codes.tolist())
    elif len(rest) >= 10 and high <= TOP_RATING and gap >= (2 if low else 3):
        yield from ((code, _stop_short(rest, codes)) for code in codes.tolist())
    elif len(rest) >= 20 and set(codes) == {-1} and (high == 10 or 50 <= high <= 100):
        # Just under a slider's 0, a -1 could as well be a small loss.
        yield -1.0, False


def _stop_short(ratings: Floats, codes: Floats) -> bool:
    """Differences thin out at both ends. Ratings stop at a wall, or at a usual last point."""
    low, high = ratings.min(), ratings.max()
    if _piles_at(low, ratings, 8):
        return True
    if low < 1 or len(codes) > 1:
        return False
    at_ends = np.count_nonzero((ratings == 1) | (ratings == high))
    fill_a_scale = high in (5, 7, 9, 10) and at_ends >= (3 if high < 9 else 6)
    are_means = 2 * np.count_nonzero(ratings % 1) > len(ratings)
    far = ratings.mean() - codes[0] >= 4.5 * ratings.std()
    return bool(far or (len(ratings) >= 18 and (fill_a_scale or are_means)))
