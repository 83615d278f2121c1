"""Whether the parts of a result fit each other. Nothing here is simulated."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

import numpy as np

from ..arrays import Floats
from ..result.checks import CheckResult
from ..result.hypotheses import HypothesisResult
from .findings import Finding, arithmetic, equal, holds, number
from .numerics.layouts import Constraints
from .numerics.observed import shortfall, tie_allowance, violated
from .numerics.samples import Sample
from .numerics.tolerances import POWER_SE, compare_f_bar, promised_p_se
from .record import Record


def hypothesis_findings(
    record: Record, stored: HypothesisResult, constraints: Constraints, original: Sample
) -> Iterator[Finding]:
    broken = violated(constraints, original) & ~constraints.is_equality
    yield holds("original satisfies the inequalities", not broken.any())
    own = compare_f_bar("original's F-bar", stored.original_f_bar, constraints, original)
    yield replace(own, minor=True).of(stored, "original_f_bar")
    if (expected := _alternative(stored, constraints, original)) is not None:
        errors = original.sd * np.sqrt(np.diag(original.layout.covariance))
        for name, mean, error in zip(record.groups, expected, errors, strict=True):
            unit = 100 * error + abs(mean) * 1e-3
            yield arithmetic(f"H_a: {name}", stored.h_a.means[name], mean, unit).of(
                stored.h_a, "kind", "means"
            )
    if record.new:
        sizes = {name: group.n for name, group in record.new.groups.items()}
        yield holds("n is the new study's", stored.n == sizes).of(stored, "n")
    elif record.plan and record.plan.n:
        yield holds("n is the study's planned n", stored.n == record.plan.n).of(record.plan, "n")
    if plan := stored.plan:
        if plan.n is not None and plan.n == plan.smallest_n:
            yield number("plan's power", plan, "power", plan.smallest_n_power).of(plan, "n")
        elif plan.n is not None:
            yield holds("plan's n is the hypothesis's", plan.n == stored.n).of(plan, "n")
            yield number("plan's power", plan, "power", stored.power)
        if plan.smallest_n_power is not None:
            # A ceiling exactly at the target counts as reaching it.
            reaches = plan.smallest_n_power >= record.target_power - 5 * POWER_SE
            yield holds("smallest n reaches the target", reaches)


def sites_finding(
    record: Record, stored: HypothesisResult, rows: Constraints, new: Sample
) -> Finding:
    """Each site has a test, unless one of the claim's d's has no SD there or it was left out."""
    assert record.new is not None
    expected = [(site, False) for site in record.new.sites_left_out]
    for name, site in new.sites.items():
        has_sd = all(site.pair(weights)[0] for weights in rows.weights[rows.is_d])
        if name in record.new.withheld_sites:
            has_sd = name in (entry.site for entry in stored.tested_sites)
        expected.append((name, has_sd))
    listed = [(site.site, site.verdict is not None) for site in stored.sites or []]
    finding = holds("each site is listed once, with its test", sorted(listed) == sorted(expected))
    for entry in stored.sites or []:
        finding = finding.of(entry, "site", "verdict")
    return finding


def rule_findings(test: CheckResult, alpha: float) -> Iterator[Finding]:
    """p, α₀ and c come from the same draws, so some relations between them are exact."""
    c = inf if test.critical_value is None else test.critical_value
    if not test.alpha0_is_bound and abs(test.alpha0 - alpha) > 1e-4:
        yield holds(
            "critical value is 0 just if alpha0 <= alpha", (c == 0) == (test.alpha0 < alpha)
        )
    if test.p_value is None:
        return
    # At its most points the engine may fall a little short of the promise.
    allowed = 2 * promised_p_se(test.p_value)
    yield holds("SE of p is within the method's accuracy", (test.p_value_se or 0) <= allowed)
    f_bar = inf if test.f_bar is None else test.f_bar
    # Only right at the threshold can the two be a draw apart.
    is_close = (
        abs(test.p_value - alpha) <= 1e-4 and abs(f_bar - c) <= 1e-3 + 3 * test.critical_value_se
    )
    if not test.p_value_is_bound and not is_close:
        rejects = test.p_value < alpha
        yield holds("p < alpha just if F-bar > critical value", rejects == (f_bar > c))


def verdict(record: Record, test: CheckResult) -> Finding:
    """The verdict that the stored numbers imply."""
    powerful = test.power >= record.target_power
    if test.p_value is None:
        plan = test.plan if isinstance(test, HypothesisResult) else None
        implied = "planned" if powerful or (plan and plan.smallest_n) else "unsuitable"
    elif test.f_bar == 0:
        implied = "confirmed"
    elif test.p_value < record.alpha:
        implied = "rejected" if powerful else "rejected_low_power"
    else:
        implied = "not_rejected" if powerful else "inconclusive"
    return equal("verdict", test, "verdict", implied, minor=False)


def holm(p_values: list[float]) -> list[float]:
    adjusted, highest = {}, 0.0
    for rank, p in enumerate(sorted(p_values)):
        adjusted[p] = highest = max(highest, min(1.0, (len(p_values) - rank) * p))
    return [adjusted[p] for p in p_values]


def _alternative(stored: HypothesisResult, rows: Constraints, original: Sample) -> Floats | None:
    """The means that H_a's kind implies; None for an H_a that the author typed."""
    kind, sd, layout = stored.h_a.kind, stored.h_a.sd or 1.0, original.layout
    if kind not in ("equal", "boundary", "reversed"):
        return None
    means = np.zeros_like(original.means)
    if original.has_groups:
        means += np.average(original.means, weights=1 / np.diag(layout.covariance))
    equal = Sample(means, layout, np.full(len(means), sd**2))
    has_room = (shortfall(rows, equal) < -tie_allowance(rows, equal))[~rows.is_equality]
    if has_room.size and has_room.all() and not violated(rows, equal).any():
        means = _edge(rows, original, replace(equal, means=original.means))
    return 2 * means - original.means if kind == "reversed" else means


def _edge(rows: Constraints, original: Sample, under_h_a: Sample) -> Floats:
    """The original, moved onto all the rows or, if they clash, onto the nearest inequality."""
    root = np.linalg.cholesky(original.layout.covariance)
    lengths = np.linalg.norm(rows.weights @ root, axis=1)
    normals, missed = rows.weights @ root / lengths[:, None], shortfall(rows, under_h_a) / lengths
    step = np.linalg.lstsq(normals, missed, 1e-11)[0]
    if not np.allclose(normals @ step, missed, 0, 1e-7 * np.abs(missed).max()):
        distances = np.abs(shortfall(rows, replace(original, uncorrected=None))) / lengths
        held = rows.is_equality.copy()
        held[np.where(held, inf, distances).argmin()] = True
        step = np.linalg.lstsq(normals[held], missed[held], 1e-11)[0]
    moved: Floats = original.means + root @ step
    return moved
