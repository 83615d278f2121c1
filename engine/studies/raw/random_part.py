"""A mixed model's participants, stimuli and clusters: checked, and described for the report."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Indices
from ...data.steps.averaging import Observations
from ...errors import refuse
from ...formatting import counted
from ...spec.analyses import PLURALS
from ...spec.sources import RawData
from ...stats.mixed.equations import Unit
from ...stats.mixed.structure import Term, random_terms, unit_of
from ..fitted import RandomTerm, RandomUnit

# Below these, the error rates have not been measured: stimuli per condition, and clusters in all.
_FEW_STIMULI, _FEW_CLUSTERS = 8, 10
_FEWEST = 3


@dataclass(frozen=True, eq=False)
class SampledUnit:
    # The key of `data` that names its column.
    key: str
    column: str
    terms: list[Term]
    unit: Unit
    is_few: bool

    @property
    def plural(self) -> str:
        return PLURALS[self.key]


def sampled_units(
    source: RawData, rows: Observations, cell: Indices, names: Sequence[str], claimed: Floats
) -> list[SampledUnit]:
    """Those with several rows. One with a single row each is part of the residual."""
    levels = {"participant": (":".join(source.identifiers) or "participant", rows.person)}
    for key, column in source.sampled.items():
        levels[key] = column, np.unique(rows.levels[column].of_row, return_inverse=True)[1]
    sampled = []
    for key, (column, level) in levels.items():
        per_cell = np.bincount(np.unique(level * len(names) + cell) % len(names))
        terms = random_terms(level, cell, claimed)
        if key != "participant":
            _require_support(
                key, column, level, rows.person, dict(zip(names, per_cell, strict=True))
            )
            if not terms:
                hint = f"Then it needs no model of its own. Check the column, or set '{key}: none'."
                raise refuse(f"every value of '{column}' stands in one row only", hint, key)
        if terms:
            unit = unit_of(level, cell, terms)
            is_few = key == "stimulus" and per_cell.min() < _FEW_STIMULI
            is_few |= key == "cluster" and unit.levels < _FEW_CLUSTERS
            sampled.append(SampledUnit(key, column, terms, unit, bool(is_few)))
    return sampled


def _require_support(
    key: str, column: str, level: Indices, person: Indices, per_cell: dict[str, int]
) -> None:
    ignore = f"With '{key}: none' the conclusion is about these {PLURALS[key]} only."
    if (count := int(level.max()) + 1) < _FEWEST:
        message = f"'{column}' has {counted(count, 'value')}, too few to tell how they vary"
        raise refuse(
            message, f"A mixed model needs {_FEWEST}, and better 10 or more. {ignore}", key
        )
    for name, count in per_cell.items():
        if count < 2:
            message = f"{name} has only one {key}, so their effects cannot be told apart"
            raise refuse(message, f"Each condition needs several. {ignore}", key)
    pairs = len(np.unique(person * (level.max() + 1) + level))
    if key == "cluster" and pairs > person.max() + 1:
        raise refuse(
            f"one participant is in two clusters of '{column}'",
            "If people are numbered anew in each, add that column to 'participant'. If each "
            "person meets several, name it under 'stimulus'.",
            key,
        )


def _slope_names(sampled: Sequence[SampledUnit]) -> dict[bytes, str]:
    """x for the claim's comparisons and z for the others, numbered if there are several."""
    names = {}
    for letter, roles in (("x", ("comparison", "sum")), ("z", ("others",))):
        terms = (term for one in sampled for term in one.terms if term.role in roles)
        columns = dict.fromkeys(_key(codes) for term in terms for codes in term.codes.T)
        for number, column in enumerate(columns, 1):
            names[column] = letter + str(number) * (len(columns) > 1)
    return names


def _key(codes: Floats) -> bytes:
    return bytes((codes.round(9) + 0.0).tobytes())


def formula(source: RawData, sampled: Sequence[SampledUnit], names: Sequence[str]) -> str:
    """In lme4's syntax. `condition` is a factor of the study's groups or cells."""
    slopes = _slope_names(sampled)
    parts = ["0 + condition" if len(names) > 1 else "1", *map(_in_r, source.covariates)]
    for one in sampled:
        varying = (term for term in one.terms if term.role != "intercept")
        own = [slopes[_key(codes)] for term in varying for codes in term.codes.T]
        is_person = one.key == "participant" and source.identifiers
        columns = ":".join(map(_in_r, source.identifiers if is_person else [one.column]))
        intercept = "1" if one.terms[0].role == "intercept" else "0"
        parts.append(f"({' + '.join([intercept, *own])} {'||' if own else '|'} {columns})")
    outcome = _in_r(source.outcome) if isinstance(source.outcome, str) else "outcome"
    return f"{'event' if source.event else outcome} ~ {' + '.join(parts)}"


def _in_r(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z][\w.]*", name) else f"`{name}`"


def describe_units(
    sampled: Sequence[SampledUnit], variances: Floats, names: Sequence[str]
) -> list[RandomUnit]:
    slopes, remaining = _slope_names(sampled), iter(variances.tolist())

    def described(term: Term) -> RandomTerm:
        columns = () if term.role == "intercept" else term.codes.T
        codes = {
            slopes[_key(column)]: dict(zip(names, (column.round(9) + 0.0).tolist(), strict=True))
            for column in columns
        }
        return RandomTerm(term.role, codes, next(remaining))

    return [
        RandomUnit(one.plural, one.column, one.unit.levels, list(map(described, one.terms)))
        for one in sampled
    ]
