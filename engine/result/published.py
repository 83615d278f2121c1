"""A published result, and what it was turned into."""

from typing import Literal

from .part import Part, Size


class PublishedResult(Part):
    """`effect` is what the text was read as, with the sign that it has in the analysis."""

    text: str
    # What was printed, in words, and the number that the effect comes from.
    measure: str
    source: str
    read_as: Literal["two_groups", "one_group", "correlation", "estimate", "ratio"]
    symbol: str
    effect: float
    # Of an estimate, or of a ratio's log.
    se: float | None
    # The test, with its printed sign. `df` is null for a z.
    t: float
    df: Size | None
    # Null where only the df are known.
    n: Size | None


class OwnTestResult(Part):
    """An interval reaches asinh(c/unit), atanh(c/unit) or c·unit either side, by its `link`.

    c is the critical t on `df`, or the critical z where that is null. Without a link, the unit
    is each comparison's own standard error.
    """

    df: Size | None
    link: Literal["t", "z", "estimate"] | None
    unit: float
