"""Two groups' counts compared in the ways that papers report."""

from .part import Interval, Part


class TwoProportions(Part):
    """The first group's proportion against the second's, in one study."""

    difference: float
    h: float
    odds_ratio: float
    odds_ratio_ci95: Interval
    # Whether half a case was added to each cell of the odds ratio, as one was empty.
    corrected: bool


class CountedPair(Part):
    first: str
    second: str
    original: TwoProportions
    new: TwoProportions | None
