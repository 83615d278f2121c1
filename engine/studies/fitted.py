"""What is kept of a file beside its study: its source, the fitted model, and its shapes."""

from dataclasses import dataclass, field
from typing import Literal

from ..arrays import Floats
from ..data.cells import Provenance
from ..formatting import plain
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
class RandomTerm:
    """Random effects with one variance. `codes` has each slope's value by condition."""

    role: Literal["intercept", "comparison", "sum", "others"]
    codes: dict[str, dict[str, float]]
    variance: float


@dataclass(frozen=True, slots=True)
class RandomUnit:
    # participants, stimuli or clusters
    name: str
    column: str
    count: int
    terms: list[RandomTerm]


@dataclass(frozen=True, slots=True)
class MixedModel:
    is_logistic: bool
    # In lme4's syntax.
    formula: str
    rows: int
    covariates: list[str]
    units: list[RandomUnit]
    residual_variance: float | None
    # Of a logistic fit: each condition's events, and its rows.
    events: dict[str, tuple[int, int]]
    # The factor by which its standard errors were widened, if it has few clusters.
    widened_by: float = 1.0

    @property
    def codes(self) -> dict[str, dict[str, float]]:
        terms = (term for unit in self.units for term in unit.terms)
        return {name: codes for term in terms for name, codes in term.codes.items()}

    @property
    def shares_a_variance(self) -> bool:
        return any(len(term.codes) > 1 for unit in self.units for term in unit.terms)

    @property
    def counted_units(self) -> list[str]:
        return [f"{plain(unit.count)} {unit.name}" for unit in self.units]

    @property
    def units_with_slopes(self) -> list[str]:
        return [unit.name for unit in self.units if any(term.codes for term in unit.terms)]


@dataclass(frozen=True, slots=True)
class Histograms:
    """How one measure is spread, by group or condition. A single sample has no name."""

    measure: str
    groups: dict[str, Bins]


@dataclass(frozen=True, eq=False)
class OfFile:
    """What only a file gives. For a typed study it is empty."""

    source: Provenance | None = None
    # Sites that could not be used, each with the reason.
    left_out: dict[str, str] = field(default_factory=dict)
    # Of a table of effects, the group that is higher where they are positive.
    higher: str | None = None
    # Each participant's outcome by group, where the file gave means. They are never stored.
    scores: dict[str, Floats] = field(default_factory=dict)
    shapes: tuple[Histograms, ...] = ()
    model: FittedModel | None = None
    mixed: MixedModel | None = None
