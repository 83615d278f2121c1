"""How often is the conclusion wrong, over random designs?

python benchmarks/error_rates.py [--designs 200] [--seed N]
"""

import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from math import isfinite, sqrt

import numpy as np
from scipy.special import ndtri

from designs import count_and_seed
from replicheck.hypothesis.matrices import Rows
from replicheck.hypothesis.parse import parse
from replicheck.stats.inference.effects import Batch, Observed
from replicheck.stats.inference.key_parts import Standards, key_parts
from replicheck.stats.inference.rule import RULE
from replicheck.stats.model import Design, Population, Study
from replicheck.stats.planning.conclusion_rates import PlannedStudy
from replicheck.stats.predictive.check import power
from replicheck.stats.predictive.simulation import Claim, Simulation

KINDS = (
    "chain",
    "blocks",
    "d",
    "minimum",
    "equality",
    "one group",
    "correlation",
    "estimates",
    "counts",
    "within",
    "unequal variances",
    "unequal variances, two groups",
)
REPLICATED = "no effect: replicated"
PARTLY = "no effect: replicated or partly"
ESTIMATE = "the original's estimate is true: not replicated"
POSTERIOR = "the posterior is true: rejected, or below the original"
FIXED = "one fixed population: not replicated"
# The most that each rate may be, in units of α.
LIMITS = {REPLICATED: 0.5, PARTLY: 1.0, ESTIMATE: 1.0, POSTERIOR: 1.5, FIXED: 1.5}


@dataclass(frozen=True)
class Scenario:
    """A claim, a population that satisfies it, and the designs of two studies."""

    rows: Rows
    truth: np.ndarray
    before: Design
    after: Design
    alpha: float
    # Each group's true SD, as a column.
    sds: np.ndarray


def random_scenario(rng: np.random.Generator, kind: str) -> Scenario:
    size = int(rng.integers(4, 7) if kind == "blocks" else rng.integers(2, 6))
    if kind in ("one group", "correlation"):
        size = 1
    elif kind.endswith("two groups"):
        size = 2
    names, truth = [f"g{j}" for j in range(size)], np.cumsum(rng.uniform(0.3, 0.8, size))
    text = " < ".join(names)
    if kind == "blocks":
        text = f"({', '.join(names[:2])}) < ({', '.join(names[2:])})"
    elif kind == "d":
        text = " & ".join(f"d({name}, g0) > {rng.uniform(0, 0.25):.2f}" for name in names[1:])
    elif kind == "minimum":
        text = " & ".join(f"{b} > {a} + {rng.uniform(0, 0.25):.2f}" for a, b in pairwise(names))
    elif kind == "equality":
        names, truth, text = ["e", *names], np.append(truth[0], truth), f"e = {text}"
    elif kind in ("one group", "correlation", "estimates"):
        text = f"0 < {text}"
    correlations = np.atleast_2d(np.corrcoef(rng.normal(size=(size, size + 6))))

    def design(most: int) -> Design:
        n = rng.integers(12, most, len(names))
        if kind == "correlation":
            return Design.of_estimates([[1 / (n[0] - 3)]])
        if kind == "estimates":
            return Design.of_estimates(correlations / n[0], n[0] - size - 1)
        if kind == "within":
            return Design(correlations / n[0], n[0] - 1, np.ones(size))
        return Design.of_known_variance(n) if kind == "counts" else Design.of_groups(n)

    alpha = float(rng.choice([0.01, 0.05, 0.05, 0.1]))
    after = design(int(rng.choice([40, 150, 1000])))
    sds = np.ones(len(names))
    if kind.startswith("unequal"):
        sds = 3 ** rng.choice([-0.5, 0, 0.5], size)
    return Scenario(parse(text, names).rows, truth, design(80), after, alpha, sds[:, None])


def sd_ratios(rng: np.random.Generator, df: float, count: int) -> np.ndarray:
    return np.sqrt(rng.chisquare(df, count) / df) if isfinite(df) else np.ones(count)


def errors(rng: np.random.Generator, design: Design, count: int) -> np.ndarray:
    return rng.multivariate_normal(np.zeros(len(design.covariance)), design.covariance, count).T


def studies(
    rng: np.random.Generator, design: Design, truth: np.ndarray, sigma: np.ndarray
) -> Batch:
    """By plain simulation. `sigma` has a column per study, and `truth` that or one for all."""
    count = sigma.shape[1]
    if design.pools_groups:
        sds = np.array([sd_ratios(rng, df, count) for df in design.group_df])
    else:
        sds = np.tile(sd_ratios(rng, design.df, count), (len(truth), 1))
    return Batch(design, truth + sigma * errors(rng, design, count), sigma * sds)


def an_original(rng: np.random.Generator, scenario: Scenario) -> Study:
    """A study of the population that satisfies the claim, as every spec's original must."""
    rows = scenario.rows
    while True:
        drawn = studies(rng, scenario.before, scenario.truth[:, None], scenario.sds)
        study = Study(drawn.centres[:, 0], scenario.before, drawn.sds[:, 0])
        if not (study.violations(rows) & ~rows.equality).any():
            return study


def critical_value(original: Study, scenario: Scenario) -> float:
    """The F̄ above which the check decides: it rejects with one SD, and with each group's own."""
    simulation = Simulation(Claim(scenario.rows, original, seed=1), scenario.after)
    nil = simulation.from_population(Population(0 * original.centre, original.scale))
    predicted = [simulation.predicted()]
    if original.design.pools_groups and len(original.centre) > 1:
        predicted.append(simulation.predicted_with_own_variances())
    return max(power(one, nil, scenario.alpha, None, 2**15).critical_value for one in predicted)


def replication_of(original: Study, scenario: Scenario) -> PlannedStudy:
    key = key_parts(scenario.rows, Observed.of(original), Standards(scenario.alpha))
    return PlannedStudy(key, scenario.after, critical_value(original, scenario))


def rates(
    rng: np.random.Generator, scenario: Scenario, count: int, originals: int
) -> dict[str, float]:
    def shares(planned: PlannedStudy, truth: np.ndarray, sigma: np.ndarray) -> dict[str, float]:
        return planned.rulings(studies(rng, scenario.after, truth, sigma)).shares()

    original, sds = an_original(rng, scenario), np.tile(scenario.sds, count)
    planned, truth = replication_of(original, scenario), scenario.truth[:, None]
    null = shares(planned, 0 * truth, sds)
    own_sds = original.sds[:, None] if np.ptp(scenario.sds) else np.array([[original.scale]])
    estimate = shares(planned, original.centre[:, None], np.tile(own_sds, count))
    sigma = own_sds / sd_ratios(rng, scenario.before.df, count)
    posterior = original.centre[:, None] + sigma * errors(rng, scenario.before, count)
    # Small telescopes stay out of this rate: the posterior has effects that are truly that small.
    ruled = planned.rulings(studies(rng, scenario.after, posterior, sigma))
    line = np.array(list(RULE))[ruled.lines]
    departs = (line == "rejected") | ((line == "smaller") & ruled.short_of["original"].any(axis=0))
    fixed = [
        shares(replication_of(an_original(rng, scenario), scenario), truth, sds[:, :500])
        for _ in range(originals)
    ]
    replicated = null["replicated"] + null["replicated_smaller"]
    return {
        REPLICATED: replicated,
        PARTLY: replicated + null["partly_replicated"],
        ESTIMATE: estimate["not_replicated"],
        POSTERIOR: float(departs.mean()),
        FIXED: float(np.mean([found["not_replicated"] for found in fixed])),
    }


@dataclass(frozen=True)
class Summary:
    """One error rate in each design, in units of that design's α."""

    name: str
    rates: np.ndarray
    # The standard error of each rate if it were at its limit.
    errors: np.ndarray

    @property
    def passes(self) -> bool:
        """No design exceeds the limit by more than chance does once in 30,000 runs."""
        excess = self.rates - LIMITS[self.name]
        if self.name == FIXED:
            # A design has too few originals to be judged alone.
            return bool(excess.mean() < 4 * excess.std() / sqrt(len(excess)))
        return bool((excess < -ndtri(3e-5 / len(excess)) * self.errors).all())


def measure(designs: int, seed: int, count: int = 2**16, originals: int = 20) -> list[Summary]:
    found, alphas = defaultdict(list), np.zeros(designs)
    for index in range(designs):
        rng = np.random.default_rng([seed, index])
        scenario = random_scenario(rng, KINDS[index % len(KINDS)])
        alphas[index] = scenario.alpha
        for name, rate in rates(rng, scenario, count, originals).items():
            found[name].append(rate / scenario.alpha)
    return [
        Summary(name, np.array(found[name]), np.sqrt(limit / alphas / count))
        for name, limit in LIMITS.items()
    ]


def main() -> int:
    options = count_and_seed(__doc__)
    print(f"{options.designs} designs, seed {options.seed}. Rates are in units of α.\n", flush=True)
    print(f"{'':56}{'limit':>6}{'mean':>7}{'largest':>9}")
    summaries = measure(options.designs, options.seed)
    for s in summaries:
        largest = "" if s.name == FIXED else f"{s.rates.max():.2f}"
        verdict = "ok" if s.passes else "MISS"
        print(f"{s.name:56}{LIMITS[s.name]:6.2f}{s.rates.mean():7.2f}{largest:>9}  {verdict}")
    return 0 if all(s.passes for s in summaries) else 1


if __name__ == "__main__":
    sys.exit(main())
