"""Whole results for orders that are not in layers, warm, in units of B."""

from functools import partial

import numpy as np

import designs
import replicheck
from yardsticks import baseline_seconds, seconds

# Groups, and the most B that a whole result may take.
LIMITS = {16: 15, 32: 50, 64: 200}
SHAPES = ("tree", "grid", "umbrella", "chain with a contrast")


def pairs(shape: str, groups: int) -> list[tuple[int, int]]:
    """The higher and the lower group of each constraint."""
    if shape == "tree":
        return [((j - 1) // 2, j) for j in range(1, groups)]
    if shape == "grid":
        width = 4 if groups < 32 else 8
        across = [(j, j + 1) for j in range(groups) if (j + 1) % width]
        return across + [(j, j + width) for j in range(groups - width)]
    peak = groups // 2 if shape == "umbrella" else 0
    return [(j + 1, j) if j < peak else (j, j + 1) for j in range(groups - 1)]


def spec(rng: np.random.Generator, shape: str, groups: int) -> designs.Spec:
    """Small steps, which leave the check inconclusive: the dearest result, as it holds a plan."""
    above, step = pairs(shape, groups), rng.uniform(0.1, 0.2)
    means = np.zeros(groups)
    for _ in range(groups):
        for high, low in above:
            means[high] = max(means[high], means[low] + step)
    h_rf = [f"g{high} > g{low}" for high, low in above]
    if shape == "chain with a contrast":
        h_rf.append(f"g0 - g{groups // 2} > g{groups // 2 + 1} - g{groups - 1}")
    new = means + rng.normal(0, 0.2, groups)
    return {
        "original": {"groups": designs.summaries(rng, means, 25)},
        "new": {"groups": designs.summaries(rng, new, 35)},
        "h_rf": h_rf,
    }


def grid_of_minimum_effects(rng: np.random.Generator, groups: int) -> designs.Spec:
    """Bounds on d around loops, which only the general solver can take."""
    h_rf = [f"d(g{high}, g{low}) > 0.02" for high, low in pairs("grid", groups)]
    return spec(rng, "grid", groups) | {"h_rf": h_rf}


def within(rng: np.random.Generator, conditions: int) -> designs.Spec:
    """A chain of correlated conditions, which isotonic regression cannot solve."""
    steps = 0.15 * np.arange(conditions)

    def study(means: np.ndarray, n: int) -> designs.Spec:
        cells = {
            f"c{j}": {"n": n, "mean": mean, "sd": rng.uniform(0.8, 1.2)}
            for j, mean in enumerate(means.tolist())
        }
        return {"groups": cells, "within": {"correlation": 0.5}}

    return {
        "original": study(steps, 100),
        "new": study(steps + rng.normal(0, 0.1, conditions), 120),
        "h_rf": " < ".join(f"c{j}" for j in range(conditions)),
    }


def measure(seed: int) -> list[tuple[str, float, float]]:
    rng, rows = np.random.default_rng(seed), []
    replicheck.run(spec(rng, "grid", 8))
    for groups, limit in LIMITS.items():
        for shape in SHAPES:
            taken = seconds(partial(replicheck.run, spec(rng, shape, groups)), 1)
            label = f"whole result, {groups} groups, {shape} (B)"
            rows.append((label, taken / baseline_seconds(), limit))
    taken = seconds(partial(replicheck.run, grid_of_minimum_effects(rng, 16)), 1)
    label = "whole result, 16 groups, grid of minimum effects (B)"
    rows.append((label, taken / baseline_seconds(), LIMITS[16]))
    few, many = (seconds(partial(replicheck.run, within(rng, k)), 1) for k in (6, 60))
    rows.append(("whole result, 60 within-person conditions over 6", many / few, 20))
    return rows
