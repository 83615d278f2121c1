"""The verdicts that are possible within the rounding of the typed means."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from ...arrays import Floats
from ...hypothesis.matrices import Rows
from ...verdicts import Verdict
from ..model import Box, Population, Study
from ..numerics.sobol import FEWEST, enough
from ..solvers.projection import SLIGHTEST, Projection, f_bar, nearest
from .check import Check, p_value, power
from .simulation import Simulation

_EVERY_CORNER_UP_TO = 12
_MOST_DRAWS = 2**16
_MOST_EQUALITIES = 4
# A smaller F̄ may be a tie.
_CLEARLY_POSITIVE = 1e-6


def f_bar_range(rows: Rows, study: Study, box: Box) -> tuple[float, float]:
    """The least and the greatest F̄ over the box."""
    used = (rows.A != 0).any(axis=0)
    projection = Projection(rows, study.design.covariance)
    bounds = study.bounds(rows)
    if rows.standardised.any() and np.isinf(f_bar(rows, study)):
        return np.inf, np.inf

    # F̄ is convex, so it is greatest at a corner.
    if used.sum() <= _EVERY_CORNER_UP_TO:
        signs = np.array(list(product(*([-1, 1] if u else [1] for u in used))), dtype=float)
    else:
        signs = np.vstack([-rows.A, rows.A[rows.equality]])
        for centre in (study.centre, *(box.corner(s) for s in signs[:8])):
            signs = np.vstack([signs, _gradient(projection, rows, bounds, study, centre)])
    corners = box.corner(signs)
    at_corners = projection.distances((rows.A @ corners.T - bounds[:, None]) / study.scale)
    greatest = f_bar(rows, replace(study, centre=corners[at_corners.argmax()]))
    if not (at_corners.all() and study.violations(rows).any()):
        return 0.0, greatest
    # It is least at a corner too, if it rises from there into the box along every edge.
    best = at_corners.argmin()
    slopes = _gradient(projection, rows, bounds, study, corners[best])
    rises = np.where(signs[best] > 0, -slopes, slopes) >= -1e-12 * np.abs(slopes).max()
    if at_corners[best] > _CLEARLY_POSITIVE and rises[used].all():
        return float(at_corners[best]), greatest
    if _meets(rows, bounds, study, box):
        return 0.0, greatest
    return _least(projection, rows, bounds, study, box), greatest


def possible_checks(
    typed: Check,
    simulation: Simulation,
    alternative: Callable[[Study], Population],
    original_box: Box | None,
    f_bars: tuple[float, float],
) -> list[Check]:
    """The checks that the extremes of the rounding allow, beside that of the `typed` means.

    The new study has the least or the greatest of `f_bars`, and the original is at the least or the
    most favourable corner of its box.
    """
    checks, most = [], enough(_MOST_DRAWS, typed.alpha)
    for centre in _extreme_centres(typed, simulation, original_box):
        null = simulation.predicted(centre)
        moved = replace(simulation.claim.original, centre=centre)
        under_h_a = simulation.from_population(alternative(moved))
        # Only power's side of the target matters here, which a few draws can often tell.
        rule = power(
            null.extend_to(most), under_h_a, typed.alpha, None, enough(FEWEST, typed.alpha)
        )
        if rule.power.near(typed.target_power):
            rule = power(null, under_h_a, typed.alpha, typed.target_power, most)
        for observed in _extreme_f_bars(f_bars):
            p = p_value(null, observed, typed.alpha, most)
            checks.append(replace(typed, f_bar=observed, p=p, rule=rule))
    return checks


def other_verdicts(typed: Check, checks: list[Check]) -> list[Verdict]:
    return sorted({c.verdict for c in checks} - {typed.verdict})


def _extreme_f_bars(f_bars: tuple[float, float]) -> set[float]:
    least, greatest = f_bars
    # p jumps as F̄ leaves zero, so the slightest violation is an extreme of its own.
    return {least, greatest, min(greatest, SLIGHTEST)} if least == 0 else {least, greatest}


def _extreme_centres(typed: Check, simulation: Simulation, box: Box | None) -> list[Floats]:
    claim = simulation.claim
    rows, original = claim.rows, claim.original
    if box is None:
        return [original.centre]
    direction = simulation.rising_direction(typed.rule.critical_value)
    directions = [direction if direction.any() else -rows.A[0]]
    # Under an equality or a range the tail grows both ways, and is thinnest inside the box.
    directions += list(rows.A[rows.equality][:_MOST_EQUALITIES])
    centres = [box.corner(sign * direction) for direction in directions for sign in (1, -1)]
    if rows.equality.any() or len(claim.independent) < len(rows.b):
        inside = nearest(rows, original)
        centres.append(original.centre if inside is None else inside.clip(box.low, box.high))
    return centres


def _meets(rows: Rows, bounds: Floats, study: Study, box: Box) -> bool:
    """Whether some means in the box satisfy the hypothesis, a tie included."""
    identity = np.eye(len(study.centre))
    margin = study.tie_tolerance(identity)
    both = Rows(
        rows.groups,
        np.vstack([rows.A, identity, -identity]),
        np.concatenate([bounds, box.low - margin, -box.high - margin]),
        np.concatenate([rows.equality, np.zeros(2 * len(identity), dtype=bool)]),
        np.zeros(len(bounds) + 2 * len(identity), dtype=bool),
    )
    widths = box.high - box.low + margin
    return Projection(both, np.diag(widths**2)).shift(study.slack(both)) is not None


def _gradient(
    projection: Projection, rows: Rows, bounds: Floats, study: Study, centre: Floats
) -> Floats:
    shift = projection.shift((rows.A @ centre - bounds) / study.scale)
    assert shift is not None  # the bounds do not depend on the means, and F̄ was finite
    gradient: Floats = -2 * np.linalg.solve(study.design.covariance, shift) / study.scale
    return gradient


def _least(projection: Projection, rows: Rows, bounds: Floats, study: Study, box: Box) -> float:
    """The least F̄ inside a box that holds no means which satisfy the hypothesis."""
    from scipy.optimize import minimize

    widths = box.high - box.low
    start = f_bar(rows, study)

    def misfit(position: Floats) -> tuple[float, Floats]:
        centre = box.low + position * widths
        gradient = _gradient(projection, rows, bounds, study, centre)
        value = float(gradient @ study.design.covariance @ gradient) * study.scale**2 / 4
        return value / start, gradient * widths / start

    middle = np.full(len(widths), 0.5)
    best = minimize(misfit, middle, jac=True, method="L-BFGS-B", bounds=[(0, 1)] * len(widths))
    return max(float(best.fun) * start, SLIGHTEST)
