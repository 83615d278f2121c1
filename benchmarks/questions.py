"""How often does a clean file meet a question, and how often does a code for no answer?

python benchmarks/questions.py [--samples 2000] [--seed N]
"""

import argparse
import secrets
from collections.abc import Callable

import numpy as np

from replicheck.arrays import Floats
from replicheck.data.questions.outlying import standing_apart

Rng = np.random.Generator
Draw = Callable[[Rng, int], Floats]
SIZES = (12, 24, 60, 300)


def ratings(low: int, high: int, items: int = 1, digits: int = 2, times: int = 1) -> Draw:
    """The mean of correlated items, anywhere from near the floor to near the ceiling."""

    def draw(rng: Rng, n: int) -> Floats:
        centre, spread = rng.uniform(0.2, 0.8), rng.uniform(0.15, 0.3)
        latent = 0.8 * rng.normal(size=(n, 1)) + 0.6 * rng.normal(size=(n, items))
        answers = np.clip(np.round(low + (high - low) * (centre + spread * latent)), low, high)
        return np.round(answers.mean(axis=1) * times, digits)

    return draw


def counts(rng: Rng, n: int) -> Floats:
    mean, shape = np.exp(rng.uniform(-0.7, 3)), rng.uniform(0.4, 4)
    return rng.negative_binomial(shape, shape / (shape + mean), n).astype(float)


def skewed(median: tuple[float, float], sigma: tuple[float, float], digits: int = 0) -> Draw:
    return lambda rng, n: np.round(
        rng.uniform(*median) * rng.lognormal(0, rng.uniform(*sigma), n), digits
    )


def changes(high: int) -> Draw:
    def draw(rng: Rng, n: int) -> Floats:
        before = ratings(1, high)(rng, n)
        change = high * rng.normal(rng.uniform(-0.1, 0.3), rng.uniform(0.08, 0.25), n)
        return np.clip(np.round(before + change), 1, high) - before

    return draw


def slider(rng: Rng, n: int) -> Floats:
    return np.round(100 * rng.beta(rng.uniform(0.4, 5), rng.uniform(0.4, 5), n))


def money(rng: Rng, n: int) -> Floats:
    """Amounts that people name, which are round."""
    amounts = skewed((2, 60), (0.5, 1.3))(rng, n) * (rng.random(n) > rng.uniform(0, 0.4))
    step = np.select([amounts > 40, amounts > 8], [10, 5], 1)
    return np.round(amounts / step) * step


CLEAN: dict[str, Draw] = {
    "1 to 5": ratings(1, 5),
    "1 to 7": ratings(1, 7),
    "1 to 9": ratings(1, 9),
    "0 to 4": ratings(0, 4),
    "0 to 10": ratings(0, 10),
    "-3 to 3": ratings(-3, 3),
    "-5 to 5": ratings(-5, 5),
    "mean of 4 items": ratings(1, 7, items=4),
    "mean of 3 items, 1 to 9": ratings(1, 9, items=3),
    "sum of 10 items": ratings(1, 5, items=10, times=10),
    "sum of 20 items": ratings(1, 5, items=20, times=20),
    "sum of 3 items from 0": ratings(0, 3, items=3, times=3),
    "slider": slider,
    "slider around 0": lambda rng, n: 2 * slider(rng, n) - 100 + rng.integers(0, 2, n),
    "percent correct": lambda rng, n: np.round(2.5 * rng.binomial(40, rng.beta(8, 2, n)), 1),
    "ages of students": lambda rng, n: 18 + skewed((1, 4), (0.5, 1))(rng, n).clip(0, 65),
    "ages of adults": lambda rng, n: 18 + np.round(rng.gamma(2.5, 7, n)).clip(0, 75),
    "Poisson counts": lambda rng, n: rng.poisson(rng.uniform(0.5, 8), n).astype(float),
    "long-tailed counts": counts,
    "counts from 1": lambda rng, n: 1 + counts(rng, n),
    "lognormal counts": skewed((1, 10), (0.5, 1.3)),
    "change in 1 to 5": changes(5),
    "change in 1 to 7": changes(7),
    "change in a slider": changes(100),
    "change in a sum": lambda rng, n: np.round(rng.normal(rng.uniform(0, 8), rng.uniform(1, 5), n)),
    "change in ms": lambda rng, n: np.round(rng.uniform(20, 150) + 35 * rng.standard_t(5, n)),
    "money": money,
    "gift out of 10": lambda rng, n: rng.choice(11, n, p=np.divide(_GIFTS, 100)).astype(float),
    "times in ms": lambda rng, n: 200 + skewed((150, 700), (0.2, 0.7))(rng, n),
    "times in seconds": skewed((0.5, 12), (0.3, 0.9), digits=3),
    "whole seconds": skewed((3, 200), (0.3, 0.9)),
}
_GIFTS = (32, 7, 10, 11, 10, 22, 2, 1, 1, 1, 3)
# The codes that are put into each kind of clean sample.
CODED = {
    "1 to 5": (9, 8, 99, 88, 55, 999, -1, -9, -99),
    "1 to 7": (9, 99, 77, 98, 999, -1, -2, -9, -99),
    "1 to 9": (99, -1, -9),
    "0 to 4": (9, 99, -1, -9),
    "0 to 10": (99, 88, 999, -1, -9, -99),
    "-3 to 3": (9, 99, -9, -99),
    "mean of 4 items": (99, -1, -9),
    "sum of 10 items": (99, 999, -1, -9),
    "slider": (999, -1, -9, -99),
    "ages of students": (99, 999, -1, -9),
    "long-tailed counts": (999, -9, -99),
    "money": (9999, -99),
    "times in ms": (9999, -1, -999),
}


def share_asked(kind: str, n: int, samples: int, rng: Rng, code: int | None = None) -> float:
    """The share of samples that are asked about; with a `code`, it is 1 to 3 of the values."""
    asked = 0
    for _ in range(samples):
        values = CLEAN[kind](rng, n)
        if code is None:
            asked += bool(standing_apart(values)[0])
        else:
            values[: rng.integers(1, min(3, n // 12) + 1)] = code
            asked += code in standing_apart(values)[0]
    return asked / samples


def options(description: str | None, samples: int) -> tuple[int, Rng]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--samples", type=int, default=samples)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    given = parser.parse_args()
    print(f"Seed {given.seed}. Percent of samples that are asked about.")
    return given.samples, np.random.default_rng(given.seed)


def main() -> None:
    samples, rng = options(__doc__, 2000)
    print(f"{'n':30}", *(f"{n:8}" for n in SIZES))
    clean = {x: [share_asked(x, n, samples, rng) for n in SIZES] for x in CLEAN}
    coded = {
        f"{code} in {x}": [share_asked(x, n, samples // 20, rng, code) for n in SIZES]
        for x, codes in CODED.items()
        for code in codes
    }
    for title, rows in (("all clean", clean), ("all codes", coded)):
        for label, shares in (rows | {title: np.mean(list(rows.values()), axis=0)}).items():
            print(f"{label:30}", *(f"{100 * share:8.3f}" for share in shares))


if __name__ == "__main__":
    main()
