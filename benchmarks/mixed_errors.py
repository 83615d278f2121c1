"""Do mixed models keep their error rates, and planned sizes their power?

python benchmarks/mixed_errors.py [--studies 2000] [--seed N] [--only START]
"""

import argparse
import secrets
import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from mixed_studies import Rows, in_clusters, with_stimuli
from scipy.special import stdtrit

import replicheck
from replicheck.stats.mixed.logistic import with_few_clusters

ALPHA = 0.05
# The most that an absent effect may be shown, in units of α/2, beyond two simulation errors.
LIMIT = 1.3
PAIR, INTERACTION = np.array([[1.0, -1]]), np.array([[1.0, -1, -1, 1]])
CHAIN = np.array([[1.0, -1, 0], [0, 1, -1]])
Draw = Callable[[np.random.Generator], Rows]


def _unequal(rng: np.random.Generator, means: np.ndarray, clusters: int, **rest: bool) -> Rows:
    return in_clusters(rng, means, rng.integers(5, 46, clusters), 0.15, **rest)


def designs() -> Iterator[tuple[str, np.ndarray, Draw]]:
    """The first comparison is zero in each. A chain's second is large, which is the worst case."""
    stimuli = partial(with_stimuli, people=24, stimuli=8)
    # People and stimuli differ most in the main effects, or in the chain's first step.
    factorial = np.array([[0.3, 0.3, -0.3, -0.3], [0.2, -0.2, 0.2, -0.2], [0.1, -0.1, -0.1, 0.1]])
    steps = np.array([[0.4, 0, 0], [0, 0.1, 0], [0, 0, 0.1]])
    main_effects, chain = np.array([0.8, 0.5, 0.3, 0]), np.array([2.0, 2, 0])
    for layout, crossed in (("nested", False), ("crossed", True)):
        draw = partial(stimuli, crossed=crossed)
        yield f"Stimuli {layout}", PAIR, partial(draw, means=np.zeros(2))
        yield (
            f"Stimuli {layout}, 2 × 2",
            INTERACTION,
            partial(draw, means=main_effects, slopes=factorial),
        )
        yield f"Stimuli {layout}, chain", CHAIN, partial(draw, means=chain, slopes=steps)
        yield f"Logistic, stimuli {layout}", PAIR, partial(draw, means=np.ones(2), is_binary=True)
    yield "Clusters, 10", PAIR, partial(_unequal, means=np.zeros(2), clusters=10)
    yield "Clusters, 12, 2 × 2", INTERACTION, partial(_unequal, means=main_effects, clusters=12)
    yield "Clusters, 12, chain", CHAIN, partial(_unequal, means=chain, clusters=12)
    for count in (10, 30, 20):
        draw = partial(_unequal, means=np.zeros(2), clusters=count, is_binary=True)
        yield f"Logistic, {count} clusters", PAIR, draw


def statistics(rows: Rows, comparisons: np.ndarray) -> tuple[float, float]:
    """The first comparison's t, and its critical value."""
    fit, weights = rows.fit(comparisons), comparisons[0]
    if rows.is_binary and "cluster" in rows.units:
        met = pd.crosstab(rows.units["cluster"], rows.cell).to_numpy() > 0
        fit = with_few_clusters(fit, comparisons, met)[0]
    t = weights @ fit.values / np.sqrt(weights @ fit.covariance @ weights)
    return t, stdtrit(fit.df(weights), 1 - ALPHA / 2)


def error_rates(seed: int, studies: int, only: str) -> bool:
    """“Replicated” needs every comparison shown, so its rate is at most that of the first.

    With no effect the two tails are alike, and both are counted to halve the simulation's variance.
    """
    holds = True
    for index, (name, comparisons, draw) in enumerate(designs()):
        if not name.startswith(only):
            continue
        rng = np.random.default_rng([seed, index])
        t, critical = np.array([statistics(draw(rng), comparisons) for _ in range(studies)]).T
        beyond = np.mean(np.abs(t) > critical)
        rate, error = beyond / ALPHA, np.sqrt(beyond * (1 - beyond) / studies) / ALPHA
        holds &= rate - 2 * error <= LIMIT
        print(f"{name:28} {rate:.2f} ± {error:.2f} × α/2", flush=True)
    return holds


def _planned(original: dict, plan: dict) -> tuple[int, float]:
    spec = {"original": original, "h_rf": "a > b", "plan": plan | {"basis": "original"}}
    result = replicheck.run(spec).to_dict()
    return result["plan"]["n"]["a"], result["hypotheses"][0]["powers"]["original"]


def _groups(difference: float, sd: float) -> dict:
    return {"groups": {x: {"n": 200, "mean": difference * (x == "a"), "sd": sd} for x in "ab"}}


def planned_powers(rng: np.random.Generator, studies: int) -> None:
    def report(name: str, n: int, stated: float, draw: Draw) -> None:
        t, critical = np.array([statistics(draw(rng), PAIR) for _ in range(studies)]).T
        power = np.mean(t > critical)
        error = np.sqrt(power * (1 - power) / studies)
        print(
            f"{name}: n = {n}, stated {stated:.3f}, simulated {power:.3f} ± {error:.3f}", flush=True
        )

    for size, icc, effect in ((25, 0.15, 0.6), (4, 0.3, 0.5)):
        original = _groups(effect, (1 - icc) ** -0.5)
        n, stated = _planned(original, {"cluster": {"size": size, "icc": icc}})
        sizes = np.full(2 * n // size, size)
        draw = partial(in_clusters, means=np.array([effect, 0]), sizes=sizes, icc=icc)
        report(f"Clusters of {size}", n, stated, draw)
    for count, effect in ((16, 0.53), (40, 0.36)):
        # The variances of a person's mean in one condition, as `with_stimuli` draws it.
        shared, own = 0.7**2, 0.25**2 + 1 / count
        original = _groups(effect, (shared + own) ** 0.5)
        original["within"] = {"correlation": shared / (shared + own)}
        n, stated = _planned(original, {"stimulus": {"per_condition": count, "sd": 0.45}})
        layout = {"people": n, "stimuli": count, "crossed": False, "missing": 0}
        report(
            f"{count} stimuli",
            n,
            stated,
            partial(with_stimuli, means=np.array([effect, 0]), **layout),
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--only", default="", help="the start of some designs' names, or: power")
    options = parser.parse_args()
    print(f"Seed {options.seed}")
    holds = error_rates(options.seed, options.studies, options.only)
    if options.only in ("", "power"):
        planned_powers(np.random.default_rng(options.seed), options.studies)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
