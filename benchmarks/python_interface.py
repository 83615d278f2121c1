"""The engine through the Python functions, warm, in units of B."""

import json
import sys
from collections.abc import Callable
from functools import partial
from math import inf

import numpy as np
import pandas as pd
import yaml

import designs
import replicheck
from replicheck.resources import examples
from yardsticks import baseline_seconds, seconds, seconds_and_megabytes

# Shape, groups, n, and the most B that p and power may take.
CHECKS = [
    ("chain", 2, 5, 0.25),
    ("chain", 3, 1_000_000, 0.25),
    ("chain", 4, 40, 0.25),
    ("blocks", 4, 40, 0.25),
    ("equalities", 4, 40, 0.25),
    ("d", 4, 40, 0.25),
    ("chain", 12, 40, 8),
    ("blocks", 8, 40, 8),
    ("blocks", 16, 40, 8),
    ("tangled", 12, 40, inf),
    ("d", 12, 40, inf),
    ("chain", 64, 40, 100),
    ("equalities", 64, 40, inf),
    ("pairs", 64, 40, inf),
]
ONE_CHECK = """
import json, sys, replicheck
spec = json.loads(sys.argv[1])
replicheck.prior_predictive_check(spec["original"], spec["new"], spec["h_rf"])
"""


def check(spec: designs.Spec, **settings: int) -> object:
    return replicheck.prior_predictive_check(
        spec["original"], spec["new"], spec["h_rf"], **settings
    )


def correlation(rng: np.random.Generator) -> designs.Spec:
    """A rejection, which has the most sensitivity to work out."""
    ranges = {"original": (0.4, 0.5, 60, 120), "new": (0, 0.1, 200, 400)}
    return {
        study: {"correlation": {"r": round(rng.uniform(low, high), 2), "n": int(rng.integers(*n))}}
        for study, (low, high, *n) in ranges.items()
    } | {"h_rf": "r > 0.2"}


def inconclusive(rng: np.random.Generator) -> designs.Spec:
    """A weak original and a slight reversal, so that the result holds a plan and its remedies."""
    return {
        "original": {"groups": designs.summaries(rng, rng.uniform([0.3, 0], [0.4, 0]), 20)},
        "new": {"groups": designs.summaries(rng, rng.uniform([-0.05, 0], [-0.01, 0]), 50)},
        "h_rf": "g0 > g1",
    }


def with_sites(rng: np.random.Generator, sites: int) -> designs.Spec:
    spec = designs.spec(rng, "chain", 2)
    rows = [
        {"site": f"site {site}", "group": name, **cell}
        for site in range(sites)
        for name, cell in designs.summaries(rng, rng.normal([0.1, 0], 0.2), 40).items()
    ]
    return spec | {"new": {"summaries": {"file": pd.DataFrame(rows), "site": "site"}}}


def measure(seed: int) -> list[tuple[str, float, float]]:
    rng, unit = np.random.default_rng(seed), baseline_seconds()
    fischer, monin = (
        yaml.safe_load(examples()[x].read_text("utf-8")) for x in ("fischer", "monin")
    )
    fischer["h_rf"] = fischer["h_rf"]["constraints"]
    replicheck.run(with_sites(rng, 2))
    alone = seconds(partial(check, fischer))
    unused = iter(rng.integers(2, 10**9, 5).tolist())
    rows = [
        ("check, Fischer (B)", alone / unit, 0.25),
        (
            "the same with a new seed each time (B)",
            seconds(lambda: check(fischer, seed=next(unused))) / unit,
            0.25,
        ),
    ]
    for shape, groups, n, limit in CHECKS:
        specs = [designs.spec(rng, shape, groups, n) for _ in range(5 if groups < 20 else 1)]
        pending = iter(specs)
        taken = seconds(lambda pending=pending: check(next(pending)), len(specs))
        rows.append((f"check, {groups} groups, {shape}, n ≈ {n:,} (B)", taken / unit, limit))
    spec = json.dumps(designs.spec(rng, "chain", 64))
    megabytes = seconds_and_megabytes([sys.executable, "-c", ONE_CHECK, spec])[1]
    rows.append(("peak memory, 64 groups, chain (MB)", megabytes, 1000))

    def whole(spec: designs.Spec, repeats: int = 3) -> float:
        return seconds(partial(replicheck.run, spec), repeats) / unit

    def fresh(make: Callable[[np.random.Generator], designs.Spec]) -> float:
        specs = iter([make(rng) for _ in range(25)])
        return seconds(lambda: replicheck.run(next(specs)), 25) / unit

    rows += [
        ("whole result, a correlation (B)", fresh(correlation), 0.03),
        ("whole result, two groups, inconclusive (B)", fresh(inconclusive), 0.1),
        ("whole result, Fischer (B)", whole(fischer, 15), 0.13),
        ("plan, Monin (B)", whole(monin | {"new": None}), 3),
        ("whole plan with remedies, Fischer (B)", whole(fischer | {"new": None}), 1.5),
        (
            "whole plan, one comparison (B)",
            whole(designs.spec(rng, "chain", 2) | {"new": None}),
            inf,
        ),
        (
            "plan, 12 groups, chain (B)",
            whole(designs.spec(rng, "chain", 12) | {"new": None}, 1),
            inf,
        ),
        ("whole result, 64 groups, chain (B)", whole(designs.spec(rng, "chain", 64), 1), inf),
    ]
    return rows + [
        (f"whole result, {k} sites (B)", whole(with_sites(rng, k), 1), inf) for k in (1, 30, 200)
    ]
