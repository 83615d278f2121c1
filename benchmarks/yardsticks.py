"""The two units in which every time is given, measured in the same run as the product."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from statistics import median

import numpy as np
from scipy.optimize import nnls

DRAWS = 10_000
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(
    work: Callable[[], object], repeats: int = 5, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median time of `work`."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return median(times)


def seconds_and_megabytes(command: list[object]) -> tuple[float, float]:
    """A command's time, and the most memory that it or any one of its processes held."""
    # A process starts with its parent's peak, so a small one stands in between.
    between = [sys.executable, "-c", _MEASURE, *map(str, command)]
    taken, peak = subprocess.run(between, check=True, stdout=subprocess.PIPE).stdout.split()
    return float(taken), float(peak) / 2 ** (20 if sys.platform == "darwin" else 10)


def published_procedure(seed: int = 0) -> tuple[float, float]:
    """p and power for Fischer as the paper describes it: raw data sets, and one solve for each."""
    rng = np.random.default_rng(seed)
    means, variance, df = np.array([0.36, -0.19, -0.18]), np.mean([1.08**2, 0.53**2, 0.81**2]), 81
    new_n = np.array([48, 47, 45])
    cone = (np.array([[1, -1, 0], [1, 0, -1]]) / np.sqrt(new_n)).T

    def f_bars(mu: np.ndarray, sigma: np.ndarray) -> np.ndarray:
        data = [rng.normal(mu[:, [j]], sigma[:, None], (DRAWS, n)) for j, n in enumerate(new_n)]
        scaled = np.column_stack([group.mean(axis=1) for group in data]) * np.sqrt(new_n)
        within = sum(group.var(axis=1) * n for group, n in zip(data, new_n, strict=True))
        misfit = [np.square(cone @ nnls(cone, -row)[0]).sum() for row in scaled]
        return np.array(misfit) / (within / (new_n.sum() - 3))

    sigma = np.sqrt(df * variance / rng.chisquare(df, DRAWS))
    null = f_bars(rng.normal(means, sigma[:, None] / np.sqrt(28)), sigma)
    flat = f_bars(np.full((DRAWS, 3), means.mean()), np.full(DRAWS, np.sqrt(variance)))
    return float(np.mean(null >= 3.375942)), float(np.mean(flat > np.quantile(null, 0.95)))


@cache
def baseline_seconds() -> float:
    """B: one call of the published procedure."""
    return seconds(published_procedure, 7)


@cache
def import_seconds() -> float:
    """I: starting Python and importing NumPy and scipy.stats."""
    command = [sys.executable, "-c", "import numpy, scipy.stats"]
    return seconds(lambda: subprocess.run(command, check=True), 7)
