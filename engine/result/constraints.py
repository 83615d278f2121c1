"""Each constraint on its own: its estimate in both studies, and its p_rep."""

from typing import Literal

from .part import Interval, Part

Status = Literal["shown", "direction_shown", "minimum_broken", "broken", "tie", "unshown", "holds"]


class Measured(Part):
    """A constraint's left side in one study, with its 1 − α interval."""

    estimate: float
    low: float
    high: float
    holds: bool
    tie: bool
    interval_includes_bound: bool


class ConstraintResult(Part):
    """`label relation bound`, with the groups on the left and values as readers know them."""

    text: str
    label: str
    kind: Literal["raw", "d"]
    weights: dict[str, float]
    relation: Literal[">", "<", "="]
    bound: float
    original: Measured
    new: Measured | None
    # Whether a replication has to show it and, if so, whether only without its minimum.
    key_part: bool | None = None
    only_direction: bool | None = None
    # In the new study, as far as it is asked for. An equality is shown by an equivalence test.
    shown: bool | None = None
    direction_shown: bool | None = None
    smaller: bool | None = None

    @property
    def sign(self) -> int:
        return {">": 1, "<": -1, "=": 0}[self.relation]

    @property
    def is_broken(self) -> bool:
        return self.new is not None and not self.new.holds

    @property
    def is_lacking(self) -> bool:
        """Whether the new study had to show it, and did not."""
        return bool(self.key_part) and not self.shown

    @property
    def is_excused(self) -> bool:
        """Whether it need only hold, as the original did not show it."""
        return self.key_part is False and self.relation != "="

    @property
    def status(self) -> Status:
        """In the new study."""
        if self.shown and not self.only_direction:
            return "shown"
        if self.direction_shown:
            return "minimum_broken" if self.is_broken else "direction_shown"
        if self.is_broken:
            return "broken"
        if self.new and self.new.tie:
            return "tie"
        return "holds" if self.key_part is None else "unshown"


class ForecastResult(Part):
    """`effect` is the original's standardised distance from the constraint's bound."""

    text: str
    z: float
    p_pos: float
    p_same: float
    p_same_new_size: float
    true_same_ci95: Interval
    p_close: float
    effect: float
    effect_se: float


class Forecasts(Part):
    joint: float | None
    constraints: list[ForecastResult]

    @property
    def lists_joint(self) -> bool:
        """Whether the whole claim has a forecast beside those of its parts."""
        return self.joint is not None and len(self.constraints) > 1
