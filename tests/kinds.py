"""An invented replication of each kind of study, for tests that have to hold for all of them."""

import numpy as np
import pandas as pd

from support import groups


def people(rng, n, effect):
    """Everyone has a group, a site, three conditions, a covariate and a yes or no."""
    treated, own, age = np.arange(n) % 2, rng.normal(size=n), rng.normal(size=n)
    columns = {
        "group": np.where(treated, "a", "b"),
        "lab": np.where(np.arange(n) % 6 < 2, "north", "south"),
        "age": age,
        "dose": treated + rng.normal(size=n) / 2,
        "yes": (rng.random(n) < 0.3 + 0.4 * effect * treated).astype(int),
    }
    for step, name in enumerate(("early", "middle", "late")):
        columns[name] = own + age + rng.normal(size=n) + effect * (step / 2 + step * treated / 2)
    return pd.DataFrame(columns).round(3)


def counts(**events):
    return {"groups": {name: {"n": n, "events": x} for name, (x, n) in events.items()}}


def within(n, r, *means):
    named = dict(zip(("late", "middle", "early"), ((n, m, 1.5) for m in means), strict=True))
    return groups(**named) | {"within": {"correlation": r}}


STEPS = {name: name for name in ("early", "middle", "late")}
# The keys of `data`, and the claim.
RAW = {
    "event": ({"outcome": "yes", "event": 1, "group": "group"}, "a > b"),
    "within": ({"conditions": STEPS}, "late > middle > early"),
    "mixed": ({"conditions": STEPS, "group": "group"}, "a_late - a_early > b_late - b_early"),
    "ancova": ({"outcome": "late", "group": "group", "covariates": ["age"]}, "d(a, b) > 0.1"),
    "regression": ({"outcome": "late", "predictors": ["dose", "age"]}, "dose > 0 & age > 0.2"),
    "logistic": ({"outcome": "yes", "event": 1, "predictors": ["dose"]}, "dose > 0"),
    "correlate": ({"correlate": ["dose", "late"]}, "r > 0"),
    "correlate by group": ({"correlate": ["age", "late"], "group": "group"}, "same order"),
}
TYPED = {
    "counts": (counts(a=(20, 31), b=(8, 30)), counts(a=(0, 20), b=(1, 60)), "a > b & a > 0.3"),
    "correlations": (
        {"groups": {"a": {"r": 0.67, "n": 50}, "b": {"r": 0.32, "n": 50}}},
        {"groups": {"a": {"r": 0.38, "n": 90}, "b": {"r": 0.44, "n": 70}}},
        "a > b & a > 0.2",
    ),
    "typed within": (within(30, 0.6, 2, 1, 0), within(12, 0.3, 1, 1.2, 1.3), "same order"),
    "F": (
        {"statistic": "F(1, 97) = 7.86"},
        {"statistic": {"test": "F(1, 141) = 0.27", "direction": "opposite"}},
        "same order",
    ),
    "paired": (
        {"statistic": {"test": "t(29) = 3.1", "design": "paired"}},
        {"statistic": {"test": "t(79) = 0.9", "design": "paired"}},
        "same order",
    ),
    "ratio": (
        {"statistic": {"test": "OR = 2.1, 95% CI [1.3, 3.4]", "n": 200}},
        {"statistic": {"test": "OR = 0.9, 95% CI [0.6, 1.35]", "n": 400}},
        "same order",
    ),
    "two kinds": (
        {"statistic": "t(57.3) = 2.9"},
        groups(a=(80, 0.1, 1), b=(80, 0.2, 1.1)),
        "a > b",
    ),
}
KINDS = [*TYPED, *RAW, *(f"{name} at sites" for name in RAW)]


def spec_of(kind, folder, seed=1, effect=0.0, n=60):
    """Its files are written to `folder`. `effect` is the new study's share of the original's."""
    spec = {"plan": {"n": 20, "max_n": 20}}
    if kind in TYPED:
        return spec | dict(zip(("original", "new", "h_rf"), TYPED[kind], strict=True))
    name, at_sites, _ = kind.partition(" at sites")
    (rules, claim), rng = RAW[name], np.random.default_rng(seed)
    for study, rows in (("original", people(rng, 120, 1)), ("new", people(rng, n, effect))):
        rows.to_csv(folder / f"{study}.csv", index=False)
        spec[study] = {"data": {"file": str(folder / f"{study}.csv")}}
    spec["original"]["data"] |= rules
    spec["plan"]["data"] = rules | ({"site": "lab"} if at_sites else {})
    return spec | {"h_rf": claim}
