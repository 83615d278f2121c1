"""Figure 2 of the first paper: p is uniform up to α₀ when the replication hypothesis is true."""

from math import sqrt

import numpy as np
from scipy.optimize import isotonic_regression

from ..api import power, prior_predictive_check, run
from ..arrays import Floats
from ..stored import Json
from . import as_printed
from .examples import distribution, study

# The printed variance, read as an SD.
SD = as_printed.UNIFORMITY_VARIANCE_AS_PRINTED
CHECKED = 60

_N = as_printed.UNIFORMITY_N
_H_RF = as_printed.H_RF[2]
_ORIGINAL = study(as_printed.UNIFORMITY_MEANS, _N, SD)
_BINS_TO_ALPHA0 = 20
_LEVELS = (0.01, 0.05, 0.10, 0.25, 0.40)


def uniformity(rng: np.random.Generator) -> Json:
    spec = {"original": {"groups": _ORIGINAL}, "h_rf": _H_RF, "plan": {"n": _N}}
    (hypothesis,) = run(spec).to_dict()["hypotheses"]
    p = p_values(*new_studies(rng, as_printed.UNIFORMITY_STUDIES))
    # With an edge at α₀, no bin is only partly filled.
    width = hypothesis["alpha0"] / _BINS_TO_ALPHA0
    counts, edges = np.histogram(p[p < 1], np.arange(0, 1 + width, width))
    return {
        "means": list(as_printed.UNIFORMITY_MEANS),
        "sd": SD,
        "n": _N,
        "studies": p.size,
        "checked": CHECKED,
        "quoted": {
            "alpha0": as_printed.UNIFORMITY_ALPHA0.beside(hypothesis["alpha0"]),
            "at_zero": as_printed.UNIFORMITY_AT_ZERO.beside(1 - hypothesis["alpha0"]),
        },
        "p": {
            "edges": edges.tolist(),
            "shares": (counts / p.size).tolist(),
            "at_one": float(np.mean(p == 1)),
            "rejections": [{"alpha": a, "share": float(np.mean(p < a))} for a in _LEVELS],
        },
        "distribution": distribution(hypothesis),
    }


def misprinted_variance(example: Json) -> Json:
    sd = sqrt(as_printed.UNIFORMITY_VARIANCE_AS_PRINTED)
    rule = power(study(as_printed.UNIFORMITY_MEANS, _N, sd), _N, _H_RF)
    return {
        "as_printed": {"sd": sd, **as_printed.UNIFORMITY_ALPHA0.beside(rule.alpha0)},
        "corrected": {"sd": SD, **example["quoted"]["alpha0"]},
    }


def new_studies(rng: np.random.Generator, count: int) -> tuple[Floats, Floats]:
    """Means and pooled SDs of studies from populations that the original's posterior gives.

    They are drawn without the engine. Its own draws would give a uniform p even if they were wrong.
    """
    groups = len(as_printed.UNIFORMITY_MEANS)
    df = groups * (_N - 1)
    sigma = SD * np.sqrt(df / rng.chisquare(df, count))
    error = sigma[:, None] / sqrt(_N)
    true_means = rng.normal(as_printed.UNIFORMITY_MEANS, error)
    return rng.normal(true_means, error), sigma * np.sqrt(rng.chisquare(df, count) / df)


def p_values(means: Floats, sds: Floats) -> Floats:
    """The p of every study.

    A check of each would take half an hour. But p depends on a study only through F̄, so studies
    spread over the range of F̄ are checked, and the rest interpolated.
    """
    violating = np.flatnonzero((np.diff(means) < 0).any(axis=1))
    nearest = np.array([isotonic_regression(row).x for row in means[violating]])
    roots = np.linalg.norm(means[violating] - nearest, axis=1) * sqrt(_N) / sds[violating]
    # Squaring puts more of the ranks in the tail, where p decides the test and its curve bends.
    ranks = np.linspace(1, 0, CHECKED) ** 2 * (len(roots) - 1)
    chosen = np.argsort(-roots)[ranks.round().astype(int)]
    checks = [
        prior_predictive_check(_ORIGINAL, study(means[i], _N, float(sds[i])), _H_RF)
        for i in violating[chosen]
    ]
    p = np.ones(len(means))
    p[violating] = np.interp(roots, roots[chosen], [check.p_value for check in checks])
    return p
