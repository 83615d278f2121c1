"""The filters and functions that templates can use."""

from collections.abc import Callable
from math import inf
from typing import Any

from jinja2 import Environment

from .. import formatting as fmt
from ..result.checks import CheckResult, UnequalVariances
from ..result.companions import CRITERIA, Companion, OfComparison
from ..result.constraints import ConstraintResult, Measured
from ..result.lock_status import LOCK_STATUS_NAMES
from ..result.part import Interval, Part
from ..studies.scales import IDENTITY, Scale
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
    words,
)

_MOST_PLOTTED = 14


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


def _estimate(measured: Measured, bound: float, scale: Scale = IDENTITY) -> tuple[str, str]:
    """A constraint's estimate and interval, rounded so as to show their side of the bound."""
    values = (bound if measured.tie else measured.estimate, measured.low, measured.high)
    estimate, low, high = (
        scale.text(value, measured.high - measured.low, bound) for value in values
    )
    return estimate, f"[{low}, {high}]"


def _effect(value: float, entry: OfComparison) -> str:
    """A value on a comparison's scale, as readers know it."""
    return entry.scale.text(entry.scale.shown(value), entry.spread, None)


def _interval(ends: Interval, entry: OfComparison) -> str:
    return f"[{_effect(ends[0], entry)}, {_effect(ends[1], entry)}]"


def _worth_plotting(constraints: list[ConstraintResult]) -> dict[int, ConstraintResult]:
    """All of them by number or, if that is too many for one figure, the violated ones first."""
    numbered = list(enumerate(constraints, 1))
    if len(numbered) > _MOST_PLOTTED:
        numbered.sort(key=lambda item: (item[1].new or item[1].original).holds)
    return dict(numbered[:_MOST_PLOTTED])


def _undefined_reasons(companions: list[Companion]) -> list[str]:
    """Each reason once. Equivalence without a margin is not shown at all."""
    reasons = (
        why for c in companions for name, why in c.undefined.items() if name != "equivalence"
    )
    return list(dict.fromkeys(reasons))


FILTERS: dict[str, Callable[..., Any]] = (
    fmt.FILTERS
    | control_words.FILTERS
    | method.FILTERS
    | plan_terms.FILTERS
    | plan_words.FILTERS
    | phrases.FILTERS
    | raw_files.FILTERS
    | {
        "complement": lambda share: 1 - share,
        "coefficient": lambda value: fmt.plain(float(f"{value:.4g}")),
        "spelt": lambda count: phrases.spelt_out(count, "").partition(" ")[0],
        "sentence": lambda text: text[:1].upper() + text[1:],
        "cited_works": bibliography.cited_in,
        "labelled": labels.labelled,
        "undefined_reasons": _undefined_reasons,
        "p_of": _p_of,
        "statistic": _statistic,
        "estimate": _estimate,
        "effect": _effect,
        "interval": _interval,
        "worth_plotting": _worth_plotting,
        "verdict_name": VERDICT_NAMES.__getitem__,
        "conclusion_name": CONCLUSION_NAMES.__getitem__,
        "confidence": lambda alpha: f"{100 * (1 - float(fmt.level(alpha))):.6g}%",
        "part_words": effect_words.part,
        "effect_size": effect_words.size,
        "symbols": words.symbols,
        "group_name": words.group,
        "tabled": words.tabled,
        "alternative_words": words.alternative,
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
