"""Whether the constraints that a reader is shown are those that were tested."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from ..arrays import Floats
from ..result.constraints import ConstraintResult, Measured
from ..result.hypotheses import HypothesisResult
from .displayed_formulas import Unreadable, read_constraints
from .findings import Finding, equal, holds
from .grounds import interval_findings
from .numerics.layouts import Constraints
from .numerics.observed import shortfall, tie_allowance, violated
from .numerics.samples import Sample
from .reading import in_matrix_order, row_of, shown_as, weights_of
from .record import Record

# A weight per group and then a constant, and whether their sum is = 0 and not ≥ 0.
_Statement = tuple[Floats, bool]


def constraint_findings(
    record: Record,
    stored: HypothesisResult,
    rows: Constraints,
    original: Sample,
    new: Sample | None,
) -> Iterator[Finding]:
    shown = [stored.constraints[position] for position in in_matrix_order(stored)]
    agree = len(shown) == len(rows.weights) and all(
        _is_row(record, constraint, rows, i) for i, constraint in enumerate(shown)
    )
    finding = holds("matrices match the constraints", agree)
    finding = finding.of(stored.matrices, "R", "r", "S", "s", "R_kind", "S_kind")
    for constraint in shown:
        finding = finding.of(constraint, "kind", "weights", "relation", "bound")
    yield finding
    if not agree:
        return
    with suppress(Unreadable):
        is_tested = _says(record, stored.h_rf, shown)
        yield holds("the displayed hypothesis is the one tested", is_tested).of(stored, "h_rf")
    for i, constraint in enumerate(shown):
        with suppress(Unreadable):
            is_tested = _says(record, [constraint.text], [constraint])
            yield holds(f"{constraint.text} is what was tested", is_tested).of(constraint, "text")
        yield holds(f"{constraint.text} is measured", (constraint.new is None) == (new is None))
        for which, sample in (("original", original), ("new", new)):
            if sample and (measured := getattr(constraint, which)):
                quantity = f"{which}: {constraint.label}"
                if record.has_present_rule:
                    yield from _measured(record, quantity, constraint, measured, sample)
                tied = np.abs(shortfall(rows, sample)) <= tie_allowance(rows, sample)
                yield equal(f"{quantity}, tie", measured, "tie", bool(tied[i]))
                yield equal(f"{quantity}, holds", measured, "holds", not violated(rows, sample)[i])


def _measured(
    record: Record, quantity: str, constraint: ConstraintResult, stored: Measured, sample: Sample
) -> Iterator[Finding]:
    row = row_of(record, constraint.weights, constraint.kind == "d")
    as_d = row.is_d or (_has_a_statistic(record) and not constraint.bound)
    alpha = record.original_alpha if stored is constraint.original else record.interval_alpha
    recomputed = (sample.size_interval if as_d else sample.interval)(row, alpha)
    yield from interval_findings(quantity, stored, recomputed, shown_as(record, row.weights))
    includes = stored.low <= constraint.bound <= stored.high
    yield equal(f"{quantity}, includes its bound", stored, "interval_includes_bound", includes)


def _has_a_statistic(record: Record) -> bool:
    """Whether either study lacks raw units, in which case both are shown in SDs."""
    return not all(study.has_raw_units for study in (record.original, record.new) if study)


def _statement(record: Record, constraint: ConstraintResult) -> _Statement:
    values = np.append(weights_of(record, constraint.weights), -constraint.bound)
    return -values if constraint.relation == "<" else values, constraint.relation == "="


def _is_row(record: Record, constraint: ConstraintResult, rows: Constraints, i: int) -> bool:
    """Whether the displayed constraint is row `i` of the matrices that were tested."""
    if not _has_a_statistic(record) and rows.is_d[i] != (constraint.kind == "d"):
        return False
    weights, bound = rows.weights[i], rows.constants[i]
    if np.count_nonzero(weights) == 1:
        bound = weights.sum() * shown_as(record, weights)(weights.sum() * bound)
    return _alike((np.append(weights, -bound), rows.is_equality[i]), _statement(record, constraint))


def _says(record: Record, texts: Sequence[str], constraints: Sequence[ConstraintResult]) -> bool:
    """Whether `texts`, read again independently, state exactly these constraints."""
    said = [one for text in texts for one in read_constraints(text, record.groups)]
    tested = [_statement(record, constraint) for constraint in constraints]
    matches = np.array([[_alike(first, second) for first in said] for second in tested])
    return bool(matches.any(axis=0).all() and matches.any(axis=1).all())


def _alike(first: _Statement, second: _Statement) -> bool:
    """Whether two statements are the same but for a positive factor, or any for equalities."""
    if first[1] != second[1] or not (first[0][:-1].any() and second[0][:-1].any()):
        return False
    one, other = (values / np.abs(values[:-1]).max() for values, _ in (first, second))
    # A bound on another scale is stored to twelve decimals.
    return any(
        np.allclose(one, sign * other, 1e-9, 1e-11) for sign in ([1, -1] if first[1] else [1])
    )
