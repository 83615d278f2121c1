"""A hypothesis as constraints and as matrices."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..arrays import Flags, Floats, Indices

Relation = Literal[">", "<", "="]
Kind = Literal["raw", "d"]


@dataclass(frozen=True, slots=True)
class Constraint:
    """`coefficients · μ  relation  constant`, with the coefficients left side minus right side.

    A constraint of kind d compares two groups, and its constant is in their pooled SD.
    """

    text: str
    coefficients: tuple[float, ...]
    relation: Relation
    constant: float
    kind: Kind = "raw"
    # True when the groups all stood on the right, as in 0.2 < a - b.
    mirrored: bool = False
    # The groups' columns in the order in which they were typed.
    columns: tuple[int, ...] = ()
    # True when the constant is the original's own value, from `same means`.
    follows_original: bool = False
    # Which of the hypothesis's texts it came from, and where in that text.
    part: int = 0
    span: tuple[int, int] | None = None

    @property
    def sign(self) -> int:
        """The factor that turns it into a row of R or S."""
        return -1 if self.relation == "<" else 1

    @property
    def typed_weights(self) -> list[float]:
        """The weights that are not zero, in the order in which they were typed."""
        columns = self.columns or range(len(self.coefficients))
        return [self.coefficients[column] for column in columns if self.coefficients[column]]

    def oriented(self) -> Constraint:
        """As a reader would say it, with the groups on the left."""
        if not self.mirrored:
            return self
        opposite: dict[Relation, Relation] = {"<": ">", ">": "<", "=": "="}
        return replace(
            self,
            coefficients=tuple(0.0 - weight for weight in self.coefficients),
            relation=opposite[self.relation],
            constant=0.0 - self.constant,
            mirrored=False,
        )


@dataclass(frozen=True, eq=False)
class Rows:
    """`A μ ≥ b`, with = where `equality`, and `b` in pair-pooled SDs where `standardised`."""

    groups: tuple[str, ...]
    A: Floats
    b: Floats
    equality: Flags
    standardised: Flags
    # Each row's `typed_multiple`, where the order in which it was typed is known.
    typed_multiples: Floats | None = None

    @cached_property
    def multiples(self) -> Floats:
        """How many times its comparison each row is: 2 for a + b > c + d, and 1 for a > b."""
        if self.typed_multiples is not None:
            return self.typed_multiples
        sums: Floats = np.maximum(self.A.clip(min=0).sum(axis=1), -self.A.clip(max=0).sum(axis=1))
        return sums

    @cached_property
    def levels(self) -> Flags:
        """The rows whose weights do not cancel."""
        return np.array([is_level(row) for row in self.A.tolist()], dtype=bool)

    def select(self, which: Flags | Indices | list[int]) -> Rows:
        flags = self.equality[which], self.standardised[which]
        return Rows(self.groups, self.A[which], self.b[which], *flags, self.multiples[which])

    def mirrored(self) -> Rows:
        """The other side of each row's bound."""
        return replace(self, A=-self.A, b=-self.b)

    def as_equalities(self) -> Rows:
        return replace(self, equality=np.ones_like(self.equality))

    def bounds(self, pair_sds: Floats | float) -> Floats:
        """The constants in raw units."""
        return np.where(self.standardised, self.b * pair_sds, self.b)

    def canonical(self, group_order: Sequence[int]) -> Rows:
        """The same rows whatever their order, scaling or repetition as typed.

        The columns stay in place; `group_order` only decides signs and sorting.
        """
        ordered = self.A[:, group_order]
        leading = ordered[np.arange(len(ordered)), (ordered != 0).argmax(axis=1)]
        scale = np.abs(self.A).max(axis=1) * np.where(self.equality, np.sign(leading), 1)
        A, b = self.A / scale[:, None] + 0.0, self.b / scale + 0.0
        rows = Rows(self.groups, A, b, self.equality, self.standardised & (b != 0))
        keys = {
            (rows.equality[i], rows.standardised[i], *settled([*A[i, group_order], b[i]])): i
            for i in range(len(A))
        }
        return rows.select([keys[key] for key in sorted(keys)])

    def to_dict(self) -> dict[str, Any]:
        kinds = np.where(self.standardised, "d", "raw")
        equal = self.equality
        return {
            "R": self.A[~equal].tolist(),
            "r": self.b[~equal].tolist(),
            "S": self.A[equal].tolist(),
            "s": self.b[equal].tolist(),
            "R_kind": kinds[~equal].tolist(),
            "S_kind": kinds[equal].tolist(),
        }


@dataclass(frozen=True)
class Hypothesis:
    """H_RF = {R μ ≥ r, S μ = s}. The columns of R and S follow `groups`."""

    groups: tuple[str, ...]
    constraints: tuple[Constraint, ...]

    @cached_property
    def rows(self) -> Rows:
        """A row per constraint, in the same order."""
        signs = np.array([c.sign for c in self.constraints])
        return Rows(
            self.groups,
            np.array([c.coefficients for c in self.constraints]) * signs[:, None] + 0.0,
            np.array([c.constant for c in self.constraints]) * signs + 0.0,
            np.array([c.relation == "=" for c in self.constraints]),
            np.array([c.kind == "d" for c in self.constraints]),
            np.array([typed_multiple(c.typed_weights) for c in self.constraints]),
        )

    @property
    def R(self) -> Floats:
        return self.rows.A[~self.rows.equality]

    @property
    def r(self) -> Floats:
        return self.rows.b[~self.rows.equality]

    @property
    def S(self) -> Floats:
        return self.rows.A[self.rows.equality]

    @property
    def s(self) -> Floats:
        return self.rows.b[self.rows.equality]

    @property
    def R_kind(self) -> list[Kind]:
        return [c.kind for c in self.constraints if c.relation != "="]

    @property
    def S_kind(self) -> list[Kind]:
        return [c.kind for c in self.constraints if c.relation == "="]


def first_difference(weights: Sequence[float]) -> Sequence[float] | None:
    """Of a difference of differences, the weights of the first; otherwise None.

    The order of typing tells the two apart: a − b > c − d has the signs + − − +, where the main
    effect a + b > c + d has + + − −.
    """
    if is_level(weights):
        return None
    for end in range(2, len(weights) - 1):
        if not is_level(weights[:end]) and weights[end] * weights[0] < 0:
            return weights[:end]
    return None


def typed_multiple(weights: Sequence[float]) -> float:
    """What weights are divided by, so that they compare averages and not sums.

    >>> typed_multiple([1, 1, -1, -1]), typed_multiple([1, -1, -1, 1]), typed_multiple([2, -1, -1])
    (2, 1, 2)
    """
    if first := first_difference(weights):
        return typed_multiple(first)
    return max(sum(w for w in weights if w > 0), -sum(w for w in weights if w < 0))


def is_level(weights: Iterable[float]) -> bool:
    """Whether the weights do not cancel, so that adding a constant to every mean would matter."""
    weights = list(weights)
    return bool(abs(sum(weights)) > 1e-9 * max(map(abs, weights)))


def is_pair(weights: Iterable[float]) -> bool:
    """Whether the weights compare one value with one other."""
    used = [weight for weight in weights if weight]
    return len(used) == 2 and not is_level(used)


def settled(values: Sequence[float]) -> list[float]:
    """Values to 12 significant digits, so that rounding noise cannot tell equal ones apart."""
    return [float(f"{value:.12g}") + 0.0 for value in values]
