"""The one comparison that a published result is of, in the names that the claim uses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..formatting import plain, weighted_sum
from ..hypothesis.matrices import (
    Constraint,
    first_difference,
    is_level,
    is_pair,
    settled,
    typed_multiple,
)
from ..hypothesis.syntax import spell
from ..text import name_key


@dataclass(frozen=True, slots=True)
class Contrast:
    """The claim `weights · values > bound`, with its largest weight 1 and its bound as typed."""

    names: tuple[str, ...]
    weights: tuple[float, ...]
    bound: float
    text: str
    # The weights that are not zero, in the order in which they were typed.
    typed: tuple[float, ...] = ()

    @classmethod
    def of(cls, constraint: Constraint, names: Sequence[str]) -> Contrast:
        unit = constraint.sign * max(map(abs, constraint.coefficients))
        *weights, bound = settled(
            [x / unit for x in (*constraint.coefficients, constraint.constant)]
        )
        typed = tuple(weight / unit for weight in constraint.typed_weights)
        return cls(tuple(names), tuple(weights), bound, constraint.text, typed)

    @classmethod
    def of_pair(cls, names: Sequence[str]) -> Contrast:
        """The first of two names is higher."""
        return cls(tuple(names), (1.0, -1.0), 0.0, " > ".join(map(spell, names)))

    @property
    def used(self) -> tuple[str, ...]:
        """The names that have a weight."""
        return tuple(name for name, weight in zip(self.names, self.weights, strict=True) if weight)

    @property
    def first_weight(self) -> float:
        """1 if the name that was typed first is on the higher side, and otherwise −1."""
        return float(np.sign(self._typed[0]))

    @property
    def multiple(self) -> float:
        """What the weights are divided by, so that they compare averages."""
        return typed_multiple(self._typed)

    @property
    def level(self) -> float:
        """The number that a claim such as a > 4 compares with."""
        return self.bound / sum(self.weights) + 0.0

    @property
    def _typed(self) -> tuple[float, ...]:
        return self.typed or tuple(self.terms.values())

    @property
    def terms(self) -> dict[str, float]:
        """The weights that are not zero, by `name_key`."""
        return {name_key(name): w for name, w in zip(self.names, self.weights, strict=True) if w}

    @property
    def is_difference(self) -> bool:
        """Whether it compares values with each other, and not with a number."""
        return not is_level(self.weights)

    @property
    def is_below(self) -> bool:
        """Whether it claims that one value lies below a number, as b < 0 does."""
        return list(self.terms.values()) == [-1]

    @property
    def is_pair(self) -> bool:
        return is_pair(self.weights)

    @property
    def is_interaction(self) -> bool:
        return first_difference(self._typed) is not None

    @property
    def in_words(self) -> str:
        """Such as "the contrast a − b"."""
        terms = [(name, w) for name, w in zip(self.names, self.weights, strict=True) if w]
        if len(terms) == 2:
            terms.sort(key=lambda term: term[1] < 0)
        if self.bound:
            terms.append((plain(abs(self.bound)), -1.0 if self.bound > 0 else 1.0))
        return f"the contrast {weighted_sum(terms, 4)}"

    def of_its_effect(self) -> Constraint:
        """The claim about one value that is positive where it holds.

        Mirrored, a negative coefficient or a mean below its bound is shown with its own sign.
        """
        return Constraint(self.text, (1.0,), ">", 0.0, columns=(0,), mirrored=self.is_below)

    def same_as(self, other: Contrast) -> bool:
        return (self.terms, self.bound) == (other.terms, other.bound)

    def over(self, names: Sequence[str]) -> Floats:
        """A weight for each of `names`."""
        return np.array([self.terms.get(name_key(name), 0.0) for name in names])

    def lacking(self, names: Sequence[str]) -> list[str]:
        """The names that it needs and that are not among `names`."""
        absent = self.terms.keys() - set(map(name_key, names))
        return [name for name in self.names if name_key(name) in absent]
