"""Do repeated measures and counts keep their error rates?

python benchmarks/design_errors.py [--designs 80] [--seed N]
"""

import argparse
import secrets
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from math import sqrt

import numpy as np
from scipy.stats import binom

from replicheck.hypothesis.matrices import Rows
from replicheck.stats.counts import corrected_arcsine, of_counts
from replicheck.stats.inference.effects import Batch
from replicheck.stats.model import Design, Study
from replicheck.stats.predictive.check import power
from replicheck.stats.predictive.simulation import Claim, Simulation
from replicheck.stats.repeated_measures import Moments
from replicheck.stats.solvers.projection import f_bar

ALPHA = 0.05
# The most that a true replication of repeated measures may be rejected, in units of α.
LIMIT = 1.3
# All but the first put their bounds at the original's own values, where rejection is likeliest.
CLAIMS = ("true order", "differences", "one group's differences", "same differences", "same means")
# Unlike groups have unrelated covariances.
EQUAL, UNEQUAL = "unlike groups of one size", "unlike groups of any size"
DESIGNS = ("within", "mixed", EQUAL, UNEQUAL)
CONDITIONS = (4, 2, 10, 3)
# The check pools its variance, and decides only if it also rejects without that.
POOLED = "one difference score"
_DRAWS = 2**13


def _critical_value(rows: Rows, original: Study, design: Design) -> float:
    predicted = Simulation(Claim(rows, original, 1), design).predicted()
    return power(predicted, predicted, ALPHA, None, _DRAWS).critical_value


def _rejects(
    rows: Rows, original: Study, news: list[Study], view: Callable[[Design, np.ndarray], Design]
) -> np.ndarray:
    """`view` gives a design as the check takes it."""
    original, *news = (replace(s, design=view(s.design, rows.A)) for s in (original, *news))
    critical = _critical_value(rows, original, news[0].design)
    return np.array([f_bar(rows, new) > critical for new in news])


def _covariance(rng: np.random.Generator, conditions: int) -> np.ndarray:
    """SDs that differ by up to three times, and correlations of any size."""
    loadings = rng.normal(size=(conditions, conditions + 2)) + rng.uniform(0, 1.5)
    loadings /= np.linalg.norm(loadings, axis=1, keepdims=True)
    loadings *= 3 ** rng.uniform(0, 1, (conditions, 1))
    return loadings @ loadings.T


def _weights(claim: str, groups: int, conditions: int) -> np.ndarray:
    """Each step from one condition to the next or, with groups, how they differ in each step."""
    if claim == "same means":
        return np.eye(groups * conditions)
    between = np.diff(np.eye(groups), axis=0)
    if groups == 1 or claim == "one group's differences":
        between = np.eye(groups)[:1]
    return np.kron(between, np.diff(np.eye(conditions), axis=0))


@dataclass(frozen=True, eq=False)
class Case:
    """A population, a claim about it, and each group's size in the original and the new study."""

    design: str
    claim: str
    A: np.ndarray
    # The Cholesky root of each group's covariance.
    roots: np.ndarray
    sizes: np.ndarray

    @classmethod
    def drawn(cls, rng: np.random.Generator, design: str, claim: str, conditions: int) -> "Case":
        groups = 1 if design == "within" else rng.integers(2, 4)
        covariances = [_covariance(rng, conditions)] * groups
        sizes = rng.choice([20, 20, 30, 60], (2, groups))
        if design in (EQUAL, UNEQUAL):
            covariances = [_covariance(rng, conditions) for _ in range(groups)]
        if design == EQUAL:
            sizes[:] = sizes[:, :1]
        A = _weights(claim, groups, conditions)
        return cls(design, claim, A, np.linalg.cholesky(covariances), sizes)

    @property
    def kind(self) -> tuple[str, str]:
        study = self.study(np.random.default_rng(0), self.sizes[0], np.zeros(self.A.shape[1]))
        is_pooled = study.design.cells.is_one_difference_score(self.A)
        return self.design, POOLED if is_pooled else self.claim

    def study(self, rng: np.random.Generator, n: np.ndarray, means: np.ndarray) -> Study:
        people = zip(n, means.reshape(len(n), -1), self.roots, strict=True)
        scores = [mean + rng.normal(size=(size, len(root))) @ root.T for size, mean, root in people]
        return Moments.of_scores(scores).study()

    def rate(self, rng: np.random.Generator, originals: int, each: int) -> tuple[float, float]:
        """Of rejection, with its standard error, in units of α. Studies are drawn by the person."""
        A, (before, after) = self.A, self.sizes
        # Each true difference is two of the original's standard errors.
        large = self.study(rng, before * 100, np.zeros(A.shape[1]))
        truth = np.linalg.lstsq(A, 20 * large.scale * large.design.spread(A))[0]
        names, rates = tuple(f"c{j}" for j in range(A.shape[1])), []
        equal = np.full(len(A), self.claim.startswith("same"))
        while len(rates) < originals:
            original = self.study(rng, before, truth)
            bounds = A @ original.centre * (self.claim != "true order")
            rows = Rows(names, A, bounds, equal, np.zeros(len(A), dtype=bool))
            if original.violations(rows).any():
                continue
            news = [self.study(rng, after, truth) for _ in range(each)]
            decides = _rejects(rows, original, news, Design.for_claim)
            if original.design.cells.is_one_difference_score(A):
                decides &= _rejects(rows, original, news, Design.unpooled)
            rates.append(decides.mean() / ALPHA)
        return float(np.mean(rates)), float(np.std(rates, ddof=1) / sqrt(originals))


def repeated_measures(designs: int, seed: int) -> dict[tuple[str, str], np.ndarray]:
    """For each design and claim, a row per random case: its rate and error, in units of α."""
    kinds, found = list(product(DESIGNS, CLAIMS)), defaultdict(list)
    for index in range(designs):
        rng, kind = np.random.default_rng([seed, index]), kinds[index % len(kinds)]
        case = Case.drawn(rng, *kind, CONDITIONS[index // len(kinds) % len(CONDITIONS)])
        rate = case.rate(rng, 200, 4)
        if rate[0] > 1:
            # Measured afresh, since the highest of many rough rates is mostly the luckiest.
            rate = case.rate(rng, 1200, 4)
        found[case.kind].append(rate)
    return {kind: np.array(found[kind]) for kind in sorted(found)}


def lopsided(seed: int) -> dict[tuple[str, str], np.ndarray]:
    """Where pooling hurts most, which random cases seldom hit: the smaller group varies more."""
    roots, A = np.array([3 * np.eye(2), np.eye(2)]), _weights("differences", 2, 2)
    found = {}
    for n in (20, 30, 60):
        sizes = np.array([[20, n]] * 2)
        case = Case(f"SDs 3 and 1 in 20 and {n} people", "differences", A, roots, sizes)
        found[case.kind] = np.array([case.rate(np.random.default_rng(seed), 2000, 6)])
    return found


def passes(rates: np.ndarray) -> bool:
    """Neither one case nor their mean lies above the limit by more than simulation error."""
    mean, error = rates[:, 0].mean(), np.linalg.norm(rates[:, 1]) / len(rates)
    return bool(mean - 2 * error < LIMIT and (rates[:, 0] - 3 * rates[:, 1] < LIMIT).all())


def false_showing(n: tuple[int, int], proportion: float) -> float:
    """The exact chance of showing a > b in two groups of counts with one true proportion."""
    sizes = np.array(n, dtype=float)
    events = np.indices((n[0] + 1, n[1] + 1)).reshape(2, -1)
    centres = corrected_arcsine(sizes[:, None], events / sizes[:, None])
    batch = Batch(of_counts(sizes, np.zeros(2)).design, centres, np.ones_like(centres))
    no = np.array([False])
    shown = batch.shows(Rows(("a", "b"), np.array([[1.0, -1.0]]), np.zeros(1), no, no), ALPHA / 2)[
        0
    ]
    return float(binom.pmf(events, sizes[:, None], proportion).prod(axis=0) @ shown)


def false_rejection(n: tuple[int, int], proportions: tuple[float, float]) -> float:
    """The exact chance that the original has a > b and the check rejects it in a like study."""
    sizes, no = np.array(n, dtype=float), np.array([False])
    rows = Rows(("a", "b"), np.array([[1.0, -1.0]]), np.zeros(1), no, no)
    events = np.indices((n[0] + 1, n[1] + 1)).reshape(2, -1).T
    chances = binom.pmf(events, sizes, proportions).prod(axis=1)
    studies = [of_counts(sizes, own / sizes) for own in events[chances > 1e-9]]
    chances, f_bars = chances[chances > 1e-9], np.array([f_bar(rows, x) for x in studies])
    total = 0.0
    for original, chance, own in zip(studies, chances, f_bars, strict=True):
        if own == 0:
            critical = _critical_value(rows, original, original.design)
            total += chance * chances[f_bars > critical].sum()
    return total


COUNT_SIZES = ((15, 15), (15, 45), (45, 15), (20, 20), (30, 60), (50, 50), (100, 100))
COUNT_PROPORTIONS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 0.95)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--designs", type=int, default=80)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    cases = list(product(COUNT_SIZES, COUNT_PROPORTIONS))
    shown = max(false_showing(n, p) for n, p in cases)
    rejected = max(false_rejection(n, (p, p)) for n, p in cases)
    print(f"Counts, the worst of {len(cases)} designs without an effect, by enumeration:")
    print(f"  a > b is shown {shown:.4f} of the time (nominal {ALPHA / 2}),")
    print(f"  and holds in the original but is rejected {rejected:.4f} of the time.\n", flush=True)
    print(f"Repeated measures: {options.designs} designs, seed {options.seed}.")
    print(f"Deciding rejections of a true replication, in units of alpha (at most {LIMIT}):\n")
    print(f"{'':60}{'mean':>6}{'largest':>9}{'its SE':>8}")
    found = repeated_measures(options.designs, options.seed) | lopsided(options.seed)
    for kind, rates in found.items():
        worst, verdict = rates[rates[:, 0].argmax()], "ok" if passes(rates) else "MISS"
        name, mean = ": ".join(kind), rates[:, 0].mean()
        print(f"{name:60}{mean:6.2f}{worst[0]:9.2f}{worst[1]:8.2f}  {verdict}")
    return 0 if all(map(passes, found.values())) else 1


if __name__ == "__main__":
    sys.exit(main())
