"""A stored conclusion, and the grounds that the report gives for it, against the rule."""

from collections.abc import Callable, Iterator
from math import inf

from pydantic import BaseModel
from scipy import stats

from ..result.checks import CheckResult
from ..result.conclusions import ComparisonResult, Grounds, Significance
from ..result.hypotheses import HypothesisResult
from .conclusion import CONCLUSIONS, Rule
from .findings import Finding, equal, holds, number
from .numerics.intervals import Interval
from .numerics.layouts import Row, multiple_of
from .numerics.samples import Sample
from .reading import in_matrix_order, shown_as, weights_of
from .record import Record


def conclusion(record: Record, test: CheckResult, rule: Rule, new: Sample | None) -> Finding:
    """Check the conclusion of the study or of one site, taking its verdict as stored."""
    if new is None or record.version == "0.1.0":
        return equal("conclusion", test, "conclusion", None)
    if not record.has_present_rule:
        return holds("there is a conclusion", test.conclusion is not None)
    line = rule.line(new, test.decides)
    is_unfair = record.control_failed and CONCLUSIONS[line] == "not_replicated"
    expected = "undecided" if is_unfair else CONCLUSIONS[line]
    return equal("conclusion", test, "conclusion", expected, minor=False)


def grounds_findings(
    record: Record, stored: HypothesisResult, rule: Rule, new: Sample | None
) -> Iterator[Finding]:
    if not record.has_present_rule:
        return
    rows = dict(zip(in_matrix_order(stored), rule.rows, strict=False))
    for index, position in enumerate(rows):
        constraint = stored.constraints[position]
        for name, value in _marks(index, rule, new).items():
            yield equal(f"{constraint.text}: {name}", constraint, name, value)
    yield holds("the conclusion has its grounds", (stored.grounds is None) == (new is None))
    if stored.grounds and new:
        own = stored.sensitivity and stored.sensitivity.unequal_variances
        is_set_aside = own and own.p_value >= record.alpha and record.variances != "pooled"
        yield equal(
            "the check is set aside", stored, "set_aside", bool(stored.rejects and is_set_aside)
        )
        yield from _grounds(stored.grounds, stored.decides, rule, new)
        yield from _extent(stored.grounds, rows, rule, new)
        for effect in stored.grounds.effects:
            yield from _effect(record, effect, rows, rule, new)


def interval_findings(
    quantity: str, part: BaseModel, interval: Interval, shown: Callable[[float], float]
) -> Iterator[Finding]:
    """The part's `estimate`, `low` and `high`."""
    values = list(map(shown, interval))
    # Both routes find the ends by searching, to about a millionth of the width.
    unit = 100 * (values[2] - values[1]) + abs(values[0])
    for name, value in zip(("estimate", "low", "high"), values, strict=True):
        yield number(f"{quantity}, {name}", part, name, value, unit)


def _marks(index: int, rule: Rule, new: Sample | None) -> dict[str, bool | None]:
    row, part = rule.rows[index], rule.key_part_of.get(index)
    marks: dict[str, bool | None] = dict.fromkeys(("shown", "direction_shown", "smaller"))
    marks["key_part"] = part is not None
    marks["only_direction"] = part is not None and part.bound != row.bound
    if new and index >= len(rule.inequalities):
        marks["shown"] = rule.is_equivalent(row, new)
    elif new:
        marks["shown"] = new.shows(part or row, rule.interval_alpha)
        marks["direction_shown"] = new.shows(rule.direction(row), rule.interval_alpha)
        marks["smaller"] = any(rule.falls_short(part, new).values()) if part else None
    return marks


def _grounds(stored: Grounds, rejects: bool, rule: Rule, new: Sample) -> Iterator[Finding]:
    expected = {
        "line": rule.line(new, rejects),
        "key_parts": len(rule.key_parts),
        "original_showed": bool(rule.shown_by_original),
        "claims_an_effect": any(map(rule.is_open_ended, rule.key_parts)),
        "overall_shown": rule.shows_overall(new),
        "random_effects": bool(new.participants_only and new.sites),
        "fixed_sites": len(new.sites) > 1 and new.participants_only is None,
    }
    for name, value in expected.items():
        yield equal(f"grounds: {name}", stored, name, value)


def _extent(stored: Grounds, rows: dict[int, Row], rule: Rule, new: Sample) -> Iterator[Finding]:
    """Which constraints are shown as typed, and which the new study is significantly against."""
    shown, opposed = [], []
    for index, (position, row) in enumerate(rows.items()):
        if index >= len(rule.inequalities):
            shown.append(bool(rule.is_equivalent(row, new)))
            outside = [row, row.mirrored()]
        else:
            shown.append(new.shows(row, rule.interval_alpha))
            outside = [(rule.direction(row) if stored.claims_an_effect else row).mirrored()]
        if not shown[-1] and any(new.shows(side, rule.interval_alpha) for side in outside):
            opposed.append(position)
    yield equal("grounds: whole_claim_shown", stored, "whole_claim_shown", all(shown))
    yield equal("grounds: opposed", stored, "opposed", sorted(opposed))


def _effect(
    record: Record,
    stored: ComparisonResult,
    rows: dict[int, Row],
    rule: Rule,
    new: Sample,
) -> Iterator[Finding]:
    weights = weights_of(record, stored.weights)
    if not weights.any():
        return
    is_d = any(rows[i].is_d for i in stored.constraints[:1] if i in rows)
    multiple = multiple_of([*stored.weights.values()]) if stored.constraints else 1.0
    row = Row(weights, 0.0, is_d, multiple)
    as_size = new.has_groups and (is_d or not any(stored.bounds))
    in_sds = as_size and new.has_sd
    yield equal(f"effect {stored.label} is in SDs", stored, "in_sds", in_sds)
    studies = {"original": (rule.original, rule.original_alpha), "new": (new, rule.interval_alpha)}
    for which, (study, alpha) in studies.items():
        ends = (study.size_interval if as_size else study.interval)(row, alpha)
        quantity, part = f"{which} effect {stored.label}", getattr(stored, which)
        for finding in interval_findings(quantity, part, ends, shown_as(record, weights)):
            yield finding.of(stored, "weights")
    if stored.test:
        claimed = [rows[i].weights for i in stored.constraints if i in rows]
        sign = float(claimed[0] @ weights) if claimed else 1.0
        yield from _test(record, f"test of {stored.label}", stored.test, row, sign, new)
    positions = list(rows)
    asked = (rule.key_part_of.get(positions.index(i)) for i in stored.constraints if i in rows)
    if part := next(filter(None, asked), None):
        short = rule.falls_short(part, new)
        for test in stored.shortfalls:
            quantity = f"{stored.label} is below the {test.reference}"
            expected = short.get(test.reference)
            yield equal(quantity, test, "significant", expected).of(test, "reference")


def _test(
    record: Record, of: str, stored: Significance, row: Row, sign: float, new: Sample
) -> Iterator[Finding]:
    """The t or z that the paragraph for a paper prints. `sign` is that of the claimed side."""
    p = 2 * float(stats.t.sf(abs(stored.statistic), stored.df or inf))
    yield number(f"{of}, p", stored, "p_value", p, p + 1e-200)
    if stored.one_sided_p is not None:
        one_sided = p / 2 if sign * stored.statistic > 0 else 1 - p / 2
        yield number(f"{of}, one-sided p", stored, "one_sided_p", one_sided, one_sided + 1e-200)
    yield equal(f"{of}, significant", stored, "significant", stored.reported_p < record.alpha)
    is_against_zero = stored.null == shown_as(record, row.weights)(0)
    if new.own_test or record.design == "correlation" or not is_against_zero:
        return
    se, df = new.test(row)
    t = float(row.weights @ new.means) / se
    yield number(f"{of}, statistic", stored, "statistic", t, 1 + abs(t))
    yield number(f"{of}, df", stored, "df", None if df == inf else df)
