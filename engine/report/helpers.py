"""The filters and functions that templates can use."""

from collections.abc import Callable
from math import inf
from typing import Any

from jinja2 import Environment

from .. import formatting as fmt
from ..result.checks import CheckResult, UnequalVariances
from ..result.companions import CRITERIA
from ..result.constraints import ConstraintResult, Measured
from ..result.lock_status import LOCK_STATUS_NAMES
from ..result.part import Part
from ..result.replication import ReplicationResult
from ..stored import Json
from ..verdicts import CONCLUSION_NAMES, VERDICT_NAMES
from .wording import (
    bibliography,
    control_words,
    effect_words,
    labels,
    method,
    phrases,
    plan_terms,
    plan_words,
    raw_files,
    selections,
    words,
)

_MOST_ROWS_KEPT_TOGETHER = 6


class ResultEnvironment(Environment):
    """A template can read a part of the result as the JSON object that it stands for."""

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, Part) and attribute in ("get", "items", "keys", "values"):
            obj = dict(obj)
        return super().getattr(obj, attribute)


def _p_of(entry: CheckResult | UnequalVariances, alpha: float) -> str:
    assert entry.p_value is not None
    return fmt.p_value(entry.p_value, alpha, bool(entry.p_value_is_bound))


def _statistic(value: float | None) -> str:
    """F̄ or a critical value, where null stands for infinity. Only zero is shown as zero."""
    if value is not None and value < 0.001:
        return "< 0.001" if value else "0"
    return fmt.number(inf if value is None else value, beside=0)


def _as_extreme(entry: CheckResult) -> str:
    """Its p as a share of the predicted studies. "Under 0.1%" is a bound already."""
    assert entry.p_value is not None
    is_bound = entry.p_value_is_bound and entry.p_value >= 0.001
    return f"{'at most ' if is_bound else ''}{fmt.percent(entry.p_value)}"


def _estimate(
    measured: Measured, constraint: ConstraintResult, result: ReplicationResult
) -> tuple[str, str]:
    """A constraint's estimate and interval, rounded so as to show their side of the bound."""
    bound, scale = constraint.bound, result.kind.scale.of(constraint.weights.values())
    values = (bound if measured.tie else measured.estimate, measured.low, measured.high)
    estimate, low, high = (
        scale.text(value, measured.high - measured.low, bound) for value in values
    )
    return estimate, f"[{low}, {high}]"


def _beside_quoted(value: float, quoted: Json) -> str:
    """Our value or its allowance, with more decimals than a paper prints."""
    return fmt.proportion(value, 5 if 0 < value < 1e-4 else 3 if quoted["decimals"] < 3 else 4)


FILTERS: dict[str, Callable[..., Any]] = (
    fmt.FILTERS
    | control_words.FILTERS
    | method.FILTERS
    | plan_terms.FILTERS
    | plan_words.FILTERS
    | phrases.FILTERS
    | raw_files.FILTERS
    | selections.FILTERS
    | {
        "is_short": lambda count, each: count * each <= _MOST_ROWS_KEPT_TOGETHER,
        "is_largest": lambda cell, table: abs(cell["difference"]) == table["largest_difference"],
        "beside_quoted": _beside_quoted,
        "whole_percent": lambda share: f"{fmt.plain(round(100 * share, 0))}%",
        # Unlike the check's p, that of a test is never exactly 1.
        "test_p": lambda p, alpha: fmt.p_value(min(p, 0.9999), alpha),
        "coefficient": lambda value: fmt.plain(float(f"{value:.4g}")),
        "spelt": lambda count: phrases.spelt_out(count, "").partition(" ")[0],
        "cited_works": bibliography.cited_in,
        "labelled": labels.labelled,
        "p_of": _p_of,
        "statistic": _statistic,
        "estimate": _estimate,
        "as_extreme": _as_extreme,
        "verdict_name": VERDICT_NAMES.__getitem__,
        "conclusion_name": CONCLUSION_NAMES.__getitem__,
        "confidence": lambda alpha: f"{100 * (1 - float(fmt.level(alpha))):.6g}%",
        "part_words": effect_words.part,
        "few": effect_words.few,
        "standardiser": effect_words.standardiser,
        "effect_size": effect_words.size,
        "symbols": words.symbols,
        "group_name": words.group,
        "tabled": words.tabled,
        "alternative_words": words.alternative,
        "brief_alternative": words.brief_alternative,
        "values": words.values,
        "correlation": words.correlation,
        "bayes_factor": words.bayes_factor,
        "evidence": words.evidence,
        "bayes_answer": words.bayes_answer,
    }
)
GLOBALS: dict[str, Any] = {
    "basis_sources": plan_words.BASIS_SOURCES,
    "cite": bibliography.cite,
    "criteria": CRITERIA,
    "lock_names": LOCK_STATUS_NAMES,
    "recipe_headings": plan_words.RECIPE_HEADINGS,
}
