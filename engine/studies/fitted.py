"""What is kept of a raw file beside its study: the model that was fitted, and its shapes."""

from dataclasses import dataclass, field
from typing import Literal

from ..stats.histograms import Bins


@dataclass(frozen=True, slots=True)
class Coefficient:
    """With its 95% interval and two-sided p."""

    estimate: float
    se: float
    ci95: tuple[float, float]
    p: float


@dataclass(frozen=True, slots=True)
class FittedModel:
    """Columns of categories have no coefficients here, as a rare level would show a person."""

    method: Literal["ancova", "least_squares", "logistic"]
    coefficients: dict[str, Coefficient]
    # None where each group or site has its own.
    intercept: Coefficient | None
    # These two are None for a logistic fit, and `events` for any other.
    residual_sd: float | None
    r_squared: float | None
    events: int | None = None
    # For ANCOVA, each group's mean before it was adjusted.
    unadjusted: dict[str, float] = field(default_factory=dict)
    # Its predictors and covariates.
    columns: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Histograms:
    """How one measure is spread, by group or condition. A single sample has no name."""

    measure: str
    groups: dict[str, Bins]
