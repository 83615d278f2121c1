"""Values that stand apart from all the rest of their column, going by the numbers alone.

benchmarks/questions.py measures how often they are asked about, with and without cause.
"""

import re

import numpy as np

from ...arrays import Floats, Indices

# What people type for no answer: 9, 99, 77, 98, 999.9 and the like, with either sign.
_CODE = re.compile(r"-?(9+(\.9+)?|9+[78]|77+|88+)|-66|-1")
# The highest point of a rating scale is no more than this, and mostly one of these.
TOP_RATING, _USUAL_TOPS = 11, (5, 7, 9, 10)
# The tail is judged by this many of the outermost other values.
_TAIL = 12
# The surprise, or −ln of the chance, from which a usual code and any other value is asked about.
_OF_A_CODE, _OF_ANY = 10, 20


def is_usual_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.10g}"))


def standing_apart(values: Floats) -> tuple[list[float], list[float]]:
    """The values to ask about, and those only to mention. They lie past a gap, at either end."""
    distinct, counts = np.unique(values, return_counts=True)
    sure: set[float] = set()
    odd: set[float] = set()
    # Each end is judged without the codes of the other, from the outside inwards.
    for side in (1, -1, 1):
        kept = ~np.isin(distinct, list(sure))
        points, times = distinct[kept][::-side], counts[kept][::-side]
        for cut in range(1, min(4, len(points) - 1)):
            beyond = points[:cut].tolist()
            are_codes = all(map(is_usual_code, beyond))
            # Two other values are a contrast or a yes and no, beside which only a code is odd.
            if len(points) - cut < (2 if are_codes and beyond != [-1] else 3):
                break
            if times[:cut].sum() <= 0.4 * len(values) and times[cut:].sum() >= 3:
                gap = _Gap(beyond[-1], int(times[cut - 1]), points[cut:], times[cut:])
                # Several values that are no codes count only by how surprising they are.
                is_plain = are_codes or cut == 1
                if gap.is_too_wide() if is_plain else gap.surprise() > _OF_ANY:
                    sure.update(beyond)
                elif is_plain and gap.is_odd():
                    odd.update(beyond)
    return sorted(sure), sorted(odd - sure)


class _Gap:
    """Between a `value` that occurs so many `times`, and the `rest`, nearest first."""

    def __init__(self, value: float, times: int, rest: Floats, counts: Indices) -> None:
        self.value, self.times, self.rest, self.counts = value, times, rest, counts
        self.low, self.high = sorted((float(rest[0]), float(rest[-1])))
        self.n, self.width = int(counts.sum()), abs(value - float(rest[0]))
        self.step = min(float(np.abs(np.diff(rest[:_TAIL])).min()), 1)
        self.is_code = is_usual_code(value)
        self.among_ratings = max(-self.low, self.high) <= TOP_RATING and not value % 1

    def is_too_wide(self) -> bool:
        """Whether to ask about the value."""
        if self.value <= 0 <= self.low and not self.value % 1 and self._is_under_a_floor():
            return True
        if self.among_ratings and self._is_past_ratings():
            return True
        if self.among_ratings and abs(self.value) <= TOP_RATING:
            return False
        return self._is_far_code() or self.surprise() > (_OF_A_CODE if self.is_code else _OF_ANY)

    def is_odd(self) -> bool:
        """Whether to mention a value that is not asked about."""
        if self.is_code and self.width >= 2 and (self.among_ratings or self.value < 0 <= self.low):
            return self.value != -1 or self.low >= 0
        is_far = self.n >= 10 and self.width > 3 * (self.high - self.low)
        return is_far or self.surprise() > (3 if self.is_code else _OF_A_CODE)

    def surprise(self) -> float:
        """How unlikely the tail of the rest is to reach the value so often.

        If k values exceed a point by T in all, an exponential tail leaves a gap of g after them
        with chance (1 + g / T)^−k. Times and amounts have long upper tails, taken in logs.
        """
        step, is_above = self.step, self.value > self.high
        # Amounts such as 0, 20, 50 and 100 go in steps of 10.
        nearest = np.append(self.rest[:_TAIL], self.value)
        if not (nearest % 1).any() and np.abs(nearest).max() < 1e15:
            step = float(np.gcd.reduce(nearest.astype(np.int64)))
        if self.width < max((self.high - self.low) / (4 if is_above else 20), 2 * step):
            return 0
        tail = self.rest[:_TAIL].repeat(np.minimum(self.counts[:_TAIL], _TAIL))[:_TAIL]
        # Each value stands for all that would be rounded to it.
        half = step / 2 if is_above else -step / 2
        places = np.array([self.value - half, tail[-1], *(tail + half)])
        places = np.log(places - min(self.low, 0) + step) if is_above else -places
        gap, excess = places[0] - places[2], (places[2:] - places[1]).sum()
        return float(len(tail) * np.log1p(min(self.times, 3) * gap / excess))

    def _is_far_code(self) -> bool:
        """Whether it is a usual code, at least as far from the rest as they are wide.

        This needs no tail, and so serves small samples. One 99 among 50 to 70 is a high score.
        """
        is_far = self.width >= self.high - self.low and not 0 < self.value < 1.5 * self.high
        is_unlike = self.times > 1 or abs(self.value) >= 3 * self.high or 6 * self.low >= self.high
        return self.is_code and abs(self.value) > 9 and is_far and is_unlike

    def _is_under_a_floor(self) -> bool:
        """Whether it is 0 or less where the rest, such as times or ratings, cannot go so low."""
        if self.is_code and self.value <= -9:
            has_a_top = self.among_ratings or 95 <= self.high <= 100
            if self.value < -9 or has_a_top or self.counts[self.rest < 9].sum() >= 10:
                return True
        mean = np.average(self.rest, weights=self.counts)
        sd = np.average((self.rest - mean) ** 2, weights=self.counts) ** 0.5
        if self.value == 0:
            # A missed trial's time, far under times that are measured finely.
            fast, usual = np.quantile(self.rest.repeat(self.counts), [0.05, 0.5])
            return bool(self.n >= 20 and fast >= max(100 * self.step, usual / 5))
        if self.width < (2 if self.low else 3) or not (self.is_code or self.among_ratings):
            return False
        if not self.among_ratings:
            return bool(self.low >= 100 or (self.low >= 10 and self.width > 2 * sd))
        is_filled = self.high in _USUAL_TOPS and self.counts[[0, -1]].sum() >= self.high / 2
        is_a_scale = self.n >= 18 and (is_filled or (self.rest % 1).any())
        is_far = self.n >= 10 and mean - self.value >= 4.5 * sd
        return self._piles_up(8) or bool(self.low >= 1 and (is_a_scale or is_far))

    def _is_past_ratings(self) -> bool:
        """Whether it lies beyond a rating scale. Unlike counts, ratings pile up at an end."""
        if self.n < 10 or self.width < 2:
            return False
        if abs(self.value) == 9 and self.low == -self.high >= -3:
            return True
        if self.low < 0:
            return False
        if self.value >= 4 * max(self.high, 3) and (self.low >= 1 or self._piles_up(3)):
            is_like_a_code = self.is_code or not self.value % 11 or self.value >= 12 * self.high
            return is_like_a_code or self._piles_up(8)
        if self.value == 9 and self.low >= 1 and self.high <= 5:
            return bool(self.counts[self.rest >= self.high - 1].sum() >= min(self.n / 3, 8))
        is_a_scale = (self.high in (4, 5, 7) and self.low >= 1) or self.width >= 5
        return (
            self.value in (8, 9) and is_a_scale and self._piles_up(5 if 2 < self.width < 5 else 8)
        )

    def _piles_up(self, least: int) -> bool:
        """Whether the nearest of the rest occurs so often that it may be the end of a scale."""
        return bool(self.counts[0] >= max(least, self.n / 20))
