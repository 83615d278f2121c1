"""What the method section has to say of each kind of study, and the rows of its tables."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ... import formatting as fmt
from ...result.hypotheses import HypothesisResult
from ...result.replication import ReplicationResult
from ...result.whole import WholeResult
from ...studies.kinds import COUNTS, StudyKind

_MOST_COLUMNS = 8

Prediction = Literal["repeated", "counts", "means", "estimates"]


@dataclass(frozen=True)
class MatrixRow:
    name: str
    weights: dict[str, float]
    relation: str
    constant: float
    in_sds: bool


@dataclass(frozen=True)
class Matrix:
    """The rows of all an outcome's hypotheses."""

    result: ReplicationResult
    rows: list[MatrixRow]

    @property
    def is_wide(self) -> bool:
        """Whether there are too many groups to give each a column."""
        return len(self.result.groups) > _MOST_COLUMNS

    @property
    def has_sds(self) -> bool:
        return any(row.in_sds for row in self.rows)

    @property
    def has_note(self) -> bool:
        return self.is_wide or self.has_sds or bool(self.result.kind.scale.name)


@dataclass(frozen=True)
class Quantity:
    name: str
    value: str
    error: str


def prediction(kind: StudyKind) -> Prediction:
    """How an original of this kind predicts new studies."""
    if kind.design.repeated:
        return "repeated"
    if kind.name == COUNTS.name:
        return "counts"
    return "means" if kind.has_sd else "estimates"


def predictors(kind: StudyKind) -> str:
    """The values that predict new studies, and their scale."""
    scale, words = kind.scale, kind.words
    if scale.lost:
        values = words.many if kind.has_groups else words.one
        return f"{values}, on {scale.name} scale with variance 1/(n − {scale.lost}),"
    return f"{words.many}, on {scale.name} scale," if scale.name else words.many


def matrix(result: ReplicationResult, whole: WholeResult) -> Matrix:
    rows = []
    for entry in result.hypotheses:
        m, title = entry.matrices, f"{whole.numbered(entry).title}: " * whole.has_several
        blocks = (("R", "≥", m.R, m.r, m.R_kind), ("S", "=", m.S, m.s, m.S_kind))
        for letter, relation, weights, constants, kinds in blocks:
            for index, (row, constant) in enumerate(zip(weights, constants, strict=True)):
                named = dict(zip(result.groups, row, strict=True))
                in_sds = result.kind.has_sd and kinds[index] == "d"
                name = f"{title}{letter}{index + 1}"
                rows.append(MatrixRow(name, named, relation, constant, in_sds))
    return Matrix(result, rows)


def quantities(entry: HypothesisResult, result: ReplicationResult) -> list[Quantity]:
    """The check's numbers before rounding, each with its simulation error."""
    shares = [
        ("p", entry.p_value, entry.p_value_se, entry.p_value_is_bound, result.alpha),
        ("Power, γ", entry.power, entry.power_se, False, None),
        ("α₀", entry.alpha0, entry.alpha0_se, entry.alpha0_is_bound, None),
    ]
    listed = []
    for name, value, se, is_bound, beside in shares:
        if value is None:
            continue
        text = fmt.unrounded(value, beside)
        if is_bound:
            listed.append(Quantity(name, f"≤ {text}", "upper bound"))
        else:
            listed.append(Quantity(name, text, fmt.unrounded(se) if se else "exact"))
    critical = "∞" if entry.critical_value is None else fmt.number(entry.critical_value, 1, 4)
    error = fmt.number(entry.critical_value_se, 1, 4) if entry.draws else "exact"
    return [*listed, Quantity("Critical value", critical, error)]


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function for function in (prediction, predictors, matrix, quantities)
}
