"""Error rates and power over random sites, and the time that a large multi-site result takes.

python benchmarks/sites.py [errors] [plans] [speed]
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.special import expit, gammaln, logit

import replicheck
from replicheck.hypothesis.parse import parse
from replicheck.stats.inference.effects import Batch, Observed
from replicheck.stats.inference.key_parts import Standards, key_parts
from replicheck.stats.inference.rule import apply_rule
from replicheck.stats.meta_analysis import random_effects
from replicheck.stats.model import Design, Study
from yardsticks import published_procedure, seconds

ALPHA, STUDIES, ORIGINALS = 0.05, 4000, 200
CLAIM = parse(["a > b"], ["a", "b"]).rows
# Each site's size per group, for a number of sites.
SIZES = {
    "10 to 250": lambda rng, shape: np.exp(rng.uniform(np.log(10), np.log(250), shape)).round(),
    "one of 1,000": lambda rng, shape: beside_large(rng, shape, 1),
    "two of 1,000": lambda rng, shape: beside_large(rng, shape, 2),
}


def beside_large(rng, shape, large):
    return np.where(np.arange(shape[1]) < large, 1000, rng.integers(20, 81, shape))


def hedges(rng, n, effects):
    """g and its variance, for two groups of `n`."""
    df = 2 * n - 2
    d = rng.normal(effects, np.sqrt(2 / n)) / np.sqrt(rng.chisquare(df) / df)
    g = d * np.exp(gammaln(df / 2) - gammaln((df - 1) / 2)) * np.sqrt(2 / df)
    return g, 2 / n + g**2 / (4 * n)


def log_odds(rng, n, effects, base):
    events = rng.binomial(n.astype(int), expit([logit(base) + effects, logit(base) + 0 * effects]))
    cells = np.array([events, n - events], dtype=float)
    cells += (cells == 0).any(axis=(0, 1)) / 2
    odds = np.log(cells[0] / cells[1])
    return odds[0] - odds[1], (1 / cells).sum(axis=(0, 1))


def pooled(y, v):
    return [random_effects(*study).mean for study in zip(y, v, strict=True)]


def shown(means):
    return np.mean([mean.estimate > 0 and mean.p_value < ALPHA for mean in means])


def smaller(rng, means, effect, n):
    """Each original is drawn from a population whose effect is the sites' mean."""
    design = Design.of_groups([n, n]).with_random_effects(np.eye(2) / 2, means[0].df)
    flags = []
    for part in np.array_split(np.array([(x.estimate, x.se) for x in means]), ORIGINALS):
        sds = np.sqrt(rng.chisquare(n - 1, 2) / (n - 1))
        original = Study.of_groups([n, n], [rng.normal(effect, np.sqrt(2 / n)), 0], sds)
        key = key_parts(CLAIM, Observed.of(original), Standards(ALPHA))
        centres = np.outer([1, 0], part[:, 0])
        batch = Batch(design, centres, np.ones((2, 1)), error_ratios=part[:, 1])
        flags += apply_rule(key, batch, False).smaller[0].tolist()
    return np.mean(flags)


def errors(rng):
    print("sizes          sites  tau   no effect: shown   equal effects: smaller (n = 50, 400)")
    for name, sizes in SIZES.items():
        for sites in (5, 10, 40):
            for tau in (0, 0.15, 0.3):
                n = sizes(rng, (STUDIES, sites))
                none, equal = (
                    pooled(*hedges(rng, n, rng.normal(effect, tau, n.shape))) for effect in (0, 0.5)
                )
                rates = [smaller(rng, equal, 0.5, size) for size in (50, 400)]
                print(f"{name:14} {sites:5}  {tau:4}  {shown(none):.3f}  {np.round(rates, 3)}")


def plans(rng):
    print("plan.sites                    sites  per group  stated  simulated")
    means = {"a": {"n": 50, "mean": 0.5, "sd": 1}, "b": {"n": 50, "mean": 0, "sd": 1}}
    counts = {"a": {"n": 100, "events": 60}, "b": {"n": 100, "events": 40}}
    cases = [
        (means, {"tau": tau, "n": n}) for tau, n in ((0, 20), (0.2, 60), (0.4, 15), (0.3, 200))
    ]
    cases += [(means, {"tau": tau, "count": k}) for tau, k in ((0, 5), (0.15, 6), (0.3, 20))]
    for groups, sites in [*cases, (counts, {"tau": 0.3, "n": 30})]:
        plan = {"sites": sites, "basis": "three_quarters"}
        result = replicheck.run({"original": {"groups": groups}, "h_rf": "a > b", "plan": plan})
        stored = result.to_dict()
        planned, stated = stored["plan"]["sites"], stored["hypotheses"][0]["powers"]
        n = np.full((STUDIES, planned["count"]), float(planned["n"]["a"]))
        if groups is means:
            effects = hedges(rng, n, rng.normal(0.375, sites["tau"], n.shape))
        else:
            effects = log_odds(rng, n, rng.normal(1.5 * logit(0.6), sites["tau"], n.shape), 0.42)
        powers = f"{stated['three_quarters']:.3f}   {shown(pooled(*effects)):.3f}"
        print(f"{sites!s:29} {planned['count']:5}  {n[0, 0]:9.0f}  {powers}")


def speed(rng):
    site, group = rng.integers(75, size=7000), rng.integers(2, size=7000)
    outcome = rng.normal(group * rng.normal(0.4, 0.3, 75)[site])
    table = pd.DataFrame({"lab": site, "arm": np.array(["b", "a"])[group], "y": outcome})
    groups = {"a": {"n": 50, "mean": 0.5, "sd": 1}, "b": {"n": 50, "mean": 0, "sd": 1}}
    data = {"file": table, "outcome": "y", "group": "arm", "site": "lab", "participant": "none"}
    spec = {"original": {"groups": groups}, "new": {"data": data}, "h_rf": "a > b"}

    whole = seconds(lambda: replicheck.run(spec), clock=time.process_time)
    b = seconds(published_procedure, clock=time.process_time)
    print(f"7,000 people at 75 sites: {whole / b:.2f} B")


if __name__ == "__main__":
    for part in (errors, plans, speed):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part(np.random.default_rng(1))
