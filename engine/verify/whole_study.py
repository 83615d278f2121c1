"""A stored study of several outcomes: each is recomputed alone, and then what joins them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import asin, atanh, isclose, isfinite, log, sqrt
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field
from scipy import stats

from ..result.whole import ControlPart, ControlResult, ControlTest, WholeResult
from ..stored import read_json
from .conclusion import CONCLUSIONS
from .findings import Chapter, Finding, equal, holds, number
from .grounds import interval_findings
from .numerics.layouts import Row
from .numerics.samples import Sample
from .random_sites import over_sites, site_findings
from .reading import DESIGNS, read_study, row_of
from .recompute import DRAWS, recompute
from .record import Record
from .study_numbers import study_findings

_ANALYSED: dict[str, Callable[[float], float]] = {
    "counts": lambda proportion: 2 * asin(sqrt(proportion)),
    "correlation": atanh,
    "correlations": atanh,
    "ratios": log,
}


class WholeRecord(WholeResult):
    outcomes: dict[str, Record] = Field(min_length=1)  # type: ignore[assignment]


class _Shape(BaseModel):
    outcomes: Any = None


def read_record(path: Path, remedy: str) -> Record | WholeRecord:
    if read_json(path, _Shape, "result", remedy).outcomes is None:
        return read_json(path, Record, "result", remedy, later_keys=True)
    return read_json(path, WholeRecord, "result", remedy, later_keys=True)


def recompute_whole(record: Record | WholeRecord, draws: int = DRAWS) -> Iterator[Chapter]:
    if isinstance(record, Record):
        if chapters := list(recompute(record, draws)):
            chapters[0].findings.extend(_fair_tests(record, a_control_failed=False))
        yield from chapters
        return
    findings = list(_corrected_levels(record))
    for outcome in record.outcomes.values():
        findings += _fair_tests(outcome, bool(record.failed_controls))
    yield Chapter("The whole study", findings)
    for name, outcome in record.outcomes.items():
        for chapter in recompute(outcome, draws):
            yield replace(chapter, title=f"Outcome '{name}': {chapter.title}") if name else chapter
    for name, control in record.controls.items():
        yield Chapter(f"Control '{name}'", list(_control(record, control)))


def _corrected_levels(record: WholeRecord) -> Iterator[Finding]:
    shares = len(record.hypotheses) if record.correction == "bonferroni" else 1
    for name, outcome in record.outcomes.items():
        yield holds(f"α of '{name}'", isclose(outcome.alpha, record.alpha / shares))
        yield holds(f"α of the original of '{name}'", outcome.original_alpha == record.alpha)


def _fair_tests(outcome: Record, a_control_failed: bool) -> Iterator[Finding]:
    yield equal("a control failed", outcome, "control_failed", a_control_failed)
    for entry in outcome.hypotheses:
        if grounds := entry.grounds:
            is_unfair = a_control_failed and CONCLUSIONS[grounds.line] == "not_replicated"
            yield equal(f"{entry.name} had no fair test", grounds, "no_fair_test", is_unfair)


def _control(whole: WholeRecord, control: ControlResult) -> Iterator[Finding]:
    if control.new is None or control.design not in DESIGNS:
        return
    first = next(iter(whole.outcomes.values()))
    own = {"design": control.design, "groups": list(control.new.groups)}
    record = first.model_copy(update=own | {"original": control.new, "new": control.new})
    sample = read_study(record, control.new)
    yield from study_findings(record, "new", control.new, sample)
    shown = []
    for part in control.parts:
        row, study = _row(record, part), sample
        if part.sites:
            yield from site_findings(record, [part.sites], sample)
            study = over_sites(record, [part.sites], sample)
        shown.append(study.shows(row, whole.interval_alpha))
        if part.new:
            yield equal(f"{part.text}: shown", part.new, "shown", shown[-1], minor=False)
            yield from _test(whole, part.text, part.new, row, study)
    yield equal("passed", control, "passed", all(shown), minor=False)


def _row(record: Record, part: ControlPart) -> Row:
    """A bound on one proportion, correlation or ratio is tested on the scale of the analysis."""
    if record.original.given:
        return Row(np.ones(1))  # its one comparison, as a log odds ratio
    bound, weight = part.bound, sum(part.weights.values())
    if len(part.weights) == 1:
        bound = weight * _ANALYSED.get(record.design, float)(bound / weight)
    return row_of(record, part.weights, part.kind == "d", bound)


def _test(
    whole: WholeRecord, of: str, stored: ControlTest, row: Row, study: Sample
) -> Iterator[Finding]:
    se, df = study.test(row)
    yield number(f"{of}, df", stored, "df", df if isfinite(df) else None)
    if not row.is_d:
        t = (float(row.weights @ study.means) - row.bound) / se
        p = stats.t.sf(t, df) if whole.first.sides == 1 else 2 * stats.t.sf(abs(t), df)
        yield number(f"{of}, statistic", stored, "statistic", t if row.weights.max() > 0 else -t, 1)
        yield number(f"{of}, p", stored, "p_value", float(p), 1e-3)
    if stored.in_sds and study.has_sd:
        ends = study.size_interval(row, whole.interval_alpha)
        yield from interval_findings(of, stored.size, ends, float)
