"""Far tails against exact ones: python benchmarks/tails.py [--designs N] [--seed N]"""

import sys
from math import log

import numpy as np
from scipy import stats
from scipy.optimize import brentq

import replicheck
from designs import count_and_seed
from replicheck.stats.model import Design, Study
from replicheck.stats.predictive.simulation import Claim, Simulation
from replicheck.stats.predictive.tails import Tail

COMPARISONS = ("g0 > g1", "g0 = g1", "d(g0, g1) > 0.2", "0 < g0 - g1 < 2")


def simulation(h_rf: str, means: np.ndarray, sizes: np.ndarray, exact: bool = False) -> Simulation:
    """The original has the first of `sizes` in every group, and the new study the second."""
    ones = np.ones(len(means))
    rows = replicheck.parse_hypothesis(h_rf, [f"g{j}" for j in range(len(means))]).rows
    claim = Claim(rows, Study.of_groups(sizes[0] * ones, means, ones), seed=1)
    claim.limits = claim.limits if exact else None
    return Simulation(claim, Design.of_groups(sizes[1] * ones))


def relative_error(rng: np.random.Generator) -> tuple[float, float]:
    """For a random design and p: the estimate's error as a share of p, and in its own SEs."""
    sizes, p = np.exp(rng.uniform(1.2, 6, 2)).round(), 10 ** rng.uniform(-9, -3)
    if rng.uniform() < 0.4:
        h_rf, means = str(rng.choice(COMPARISONS)), np.array([rng.uniform(0.2, 0.5), 0, 0])
        exact = simulation(h_rf, means, sizes, exact=True).predicted().chance_above
    else:
        groups = int(rng.integers(3, 17))
        h_rf, means = " > ".join(f"g{j}" for j in range(groups)), np.zeros(groups)
        # With equal means, the chances of 1, 2, ... active rows in a chain (Barlow et al., 1972).
        weights = (np.poly(-np.arange(1, groups)) / np.prod(np.arange(1.0, groups + 1)))[1:]
        active, inflation = np.arange(1, groups), 1 + sizes[1] / sizes[0]

        def exact(f_bar: float) -> float:
            return weights @ stats.f.sf(f_bar / inflation / active, active, groups * (sizes[1] - 1))

    p = min(p, exact(0) / 2)
    observed = brentq(lambda f_bar: log(exact(f_bar) / p + 1e-300), 0, 1e8)
    misfit = simulation(h_rf, means, sizes).predicted().misfit
    value, se = Tail(misfit, observed, int(rng.integers(10**6))).probability()
    return value / p - 1, (value - p) / se


def main() -> int:
    options = count_and_seed(__doc__)
    rng = np.random.default_rng(options.seed)
    errors, z = np.array([relative_error(rng) for _ in range(options.designs)]).T
    print(f"Errors as shares of p: mean {errors.mean():.3f}, largest {np.abs(errors).max():.3f}")
    print(f"z-scores: mean {z.mean():.2f}, spread {z.std():.2f}")
    return int(np.abs(errors).max() > 0.1)


if __name__ == "__main__":
    sys.exit(main())
