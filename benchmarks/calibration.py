"""Is the check calibrated, and are its standard errors honest, over random designs?

python benchmarks/calibration.py [--designs 200] [--seed N]
"""

import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from math import hypot, inf, isfinite, sqrt
from pathlib import Path
from typing import Any

import numpy as np
from other_designs import MAKERS
from scipy.special import ndtri

import replicheck
from designs import count_and_seed
from replicheck.verify.numerics.distance import distances
from replicheck.verify.recompute import Oracle
from replicheck.verify.record import Record

Spec = dict[str, Any]
Scores = dict[str, list[float]]

KINDS = (
    "chain",
    "blocks",
    "d",
    "d range",
    "equalities",
    "contrasts",
    "one group",
    "correlation",
    "estimates",
    "sites",
    "plan",
    *MAKERS,
)
_DRAWS = 2**17
# With fewer draws than this on either side, a share is too far from normal for a z-score.
_FEWEST = 30


def random_spec(rng: np.random.Generator, kind: str, folder: Path) -> Spec:
    """A valid spec with a vague original, so that few of its probabilities are near 0 or 1."""
    if kind in MAKERS:
        spec = MAKERS[kind](rng)
    elif kind == "correlation":
        spec = _correlation(rng)
    elif kind == "estimates":
        spec = _estimates(rng)
    else:
        spec = _means(rng, kind, folder)
    alpha = float(rng.choice([0.01, 0.05, 0.05, 0.1, 0.2]))
    return spec | {"alpha": alpha, "seed": int(rng.integers(1, 2**31))}


def _correlation(rng: np.random.Generator) -> Spec:
    r = rng.uniform(0.1, 0.6)
    return {
        "original": {"correlation": {"r": r, "n": int(rng.integers(10, 100))}},
        "new": {"correlation": {"r": rng.uniform(-0.2, r / 2), "n": int(rng.integers(10, 300))}},
        "h_rf": f"r > {rng.uniform(0, r - 0.01):.3f}",
    }


def _estimates(rng: np.random.Generator) -> Spec:
    names = [f"b{j}" for j in range(rng.integers(2, 5))]
    values = np.cumsum(rng.uniform(0.02, 0.3, len(names)))

    def study(values: np.ndarray, n: int) -> Spec:
        r = np.corrcoef(rng.normal(size=(len(names), len(names) + 4)))
        return {
            "n": n,
            "estimates": {
                name: {"value": float(value), "se": rng.uniform(0.6, 1.4) / sqrt(n)}
                for name, value in zip(names, values, strict=True)
            },
            "estimate_correlations": {
                a: {b: float(r[i, j]) for j, b in enumerate(names[:i])}
                for i, a in enumerate(names)
                if i
            },
        }

    return {
        "original": study(values, int(rng.integers(40, 200))),
        "new": study(rng.normal(0, 0.1, len(names)), int(rng.integers(40, 400))),
        "h_rf": "0 < " + " < ".join(names),
    }


def _means(rng: np.random.Generator, kind: str, folder: Path) -> Spec:
    size = 1 if kind == "one group" else int(rng.integers(*(4, 7) if kind == "blocks" else (2, 6)))
    names, unit = [f"g{j}" for j in range(size)], 10 ** rng.uniform(-3, 3)
    means = np.cumsum(rng.uniform(0.15, 0.8, size))

    def groups(means: np.ndarray, most: int) -> Spec:
        return {
            name: {
                "n": int(rng.integers(3, most)),
                "mean": float(mean * unit),
                "sd": rng.uniform(0.7, 1.3) * unit,
            }
            for name, mean in zip(names, means, strict=True)
        }

    def replication(most: int) -> Spec:
        return groups(means * rng.uniform(-0.3, 0.4) + rng.normal(0, 0.2, size), most)

    original = groups(means, 40)
    spec = {"original": {"groups": original}, "h_rf": _claim(rng, kind, original, unit)}
    if kind == "contrasts":
        # Equal means may satisfy arbitrary contrasts, and then there is no default.
        spec["h_a"] = {"means": {name: rng.normal(0, 0.5) * unit for name in names}}
    if kind == "plan":
        return spec | {"plan": {"n": {name: int(rng.integers(3, 40)) for name in names}}}
    if kind != "sites":
        return spec | {"new": {"groups": replication(40)}}
    lines = ["site,group,n,mean,sd"]
    for site in range(rng.integers(2, 4)):
        for name, cell in replication(15).items():
            lines.append(f"s{site},{name},{cell['n']},{cell['mean']:.9f},{cell['sd']:.9f}")
    path = folder / f"sites-{rng.integers(2**31)}.csv"
    path.write_text("\n".join(lines), encoding="utf-8")
    columns = {key: key for key in lines[0].split(",")}
    return spec | {"new": {"summaries": {"file": str(path), **columns}}}


def _claim(rng: np.random.Generator, kind: str, original: Spec, unit: float) -> str:
    """A hypothesis that the original, whose means rise, satisfies."""
    names = list(original)

    def least_d(low: str, high: str) -> float:
        pair = original[low], original[high]
        return (pair[1]["mean"] - pair[0]["mean"]) / max(group["sd"] for group in pair)

    if kind == "one group":
        return f"g0 > {original['g0']['mean'] * rng.uniform(0, 0.9):.6g}"
    if kind == "blocks":
        return f"({', '.join(names[:2])}) < ({', '.join(names[2:])})"
    if kind == "equalities":
        return " < ".join(names).replace("<", "=", int(rng.integers(1, 3)))
    if kind == "contrasts":
        rows = []
        for _ in range(rng.integers(1, 5)):
            weights = rng.choice([-2, -1, 1, 2, 3], len(names))
            value = weights @ [group["mean"] for group in original.values()]
            terms = " ".join(f"{w:+}*{name}" for w, name in zip(weights, names, strict=True))
            rows.append(f"{terms} > {value - unit * rng.uniform(0.1, 1.5):.6g}")
        return " & ".join(rows)
    if kind == "d range":
        # With three groups, the two sides contradict each other in some draws.
        widest = (original[names[-1]]["mean"] - original["g0"]["mean"]) / (0.7 * unit)
        rows = [f"d({b}, {a}) > {0.9 * least_d(a, b):.3f}" for a, b in pairwise(names)]
        return " & ".join([*rows, f"d({names[-1]}, g0) < {widest + 0.001:.3f}"])
    if kind == "d" or (kind in ("sites", "plan") and rng.random() < 0.5):
        return " & ".join(
            f"d({name}, g0) > {rng.uniform(0, 0.9) * least_d('g0', name):.3f}" for name in names[1:]
        )
    return " < ".join(names)


def raw_f_bars(oracle: Oracle, studies: int) -> np.ndarray:
    """F̄ of new studies under H₀, each summarised from its participants' own scores."""
    rng, original, rows = oracle.rng, oracle.original, oracle.constraints
    sigma = np.ones((studies, 1))
    if original.layout.dfs is not None:
        df = original.layout.dfs.sum()
        sigma = original.sd * np.sqrt(df / rng.chisquare(df, (studies, 1)))

    def noise(covariance: np.ndarray) -> np.ndarray:
        return rng.multivariate_normal(np.zeros(len(covariance)), covariance, studies)

    truth = original.means + sigma * noise(original.layout.covariance)
    if oracle.layout.dfs is not None:
        means, variances = _summarise_scores(oracle, truth, sigma)
    else:
        means = truth + sigma * noise(oracle.layout.covariance)
        variances = sigma**2 * np.ones_like(truth)
        if isfinite(df := oracle.layout.df):
            variances *= rng.chisquare(df, (studies, 1)) / df
    dfs = oracle.layout.dfs
    sd = np.sqrt(np.average(variances, axis=1, weights=dfs))[:, None]
    missed = (rows.bounds(variances, dfs) - means @ rows.weights.T) / sd
    normals = rows.weights @ np.linalg.cholesky(oracle.layout.covariance)
    return distances(normals, missed, rows.is_equality)


def _summarise_scores(
    oracle: Oracle, truth: np.ndarray, sigma: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    names, new = oracle.record.groups, oracle.record.new
    sizes = np.array([[oracle.hypothesis.n[name] for name in names]], dtype=int)
    if new and new.sites:
        sizes = np.array([[site[g].n for g in names] for site in new.sites.values()], dtype=int)
    means, squares = np.zeros_like(truth), np.zeros_like(truth)
    for (site, j), n in np.ndenumerate(sizes):
        scores = truth[:, [j]] + sigma * oracle.rng.standard_normal((len(truth), n))
        means[:, j] += scores.mean(axis=1) * sizes[site].sum() / sizes.sum()
        squares[:, j] += n * scores.var(axis=1)
    return means, squares / np.maximum((sizes - 1).sum(axis=0), 1)


def rejection_score(oracle: Oracle, studies: int) -> float | None:
    """How many standard errors the rejection rate under H₀ lies from min(α, α₀)."""
    stored = oracle.hypothesis
    expected = min(oracle.record.alpha, stored.alpha0)
    # With an infinite critical value nothing is ever rejected.
    if stored.critical_value is None or expected * studies < _FEWEST:
        return None
    # Repeated measures are drawn person by person in design_errors.py.
    if oracle.layout.cells:
        return None
    rate = float(np.mean(raw_f_bars(oracle, studies) > stored.critical_value))
    return (rate - expected) / hypot(_binomial_se(expected, studies), stored.alpha0_se)


def independent_answers(oracle: Oracle, draws: int) -> dict[str, tuple[float, float]]:
    """Each quantity with its standard error, where that error is about normal."""
    null, alternative = oracle.simulate(oracle.layout, draws)
    stored, alpha = oracle.hypothesis, oracle.record.alpha
    answers = {}

    def add(name: str, share: float, size: int, more: float = 0.0) -> None:
        if min(share, 1 - share) * min(size, 2**15) >= _FEWEST:
            answers[name] = share, hypot(_binomial_se(share, size), more)

    add("alpha0", null.above(0), null.size)
    if stored.p_value is not None:
        add("p_value", null.at_least(inf if stored.f_bar is None else stored.f_bar), null.size)
    # Woodruff (1952): a quantile's error from that of its tail share.
    step = 2 * _binomial_se(alpha, null.size)
    low, c, high = (null.exceeded_by(alpha + k * step) for k in (1, 0, -1))
    from_c = (alternative.above(low) - alternative.above(high)) / 4
    add("power", alternative.above(c), alternative.size, from_c)
    if low > 0 and isfinite(high):
        answers["critical_value"] = c, (high - low) / 4
    return answers


def _binomial_se(share: float, draws: int) -> float:
    return sqrt(share * (1 - share) / draws)


def _with_another_seed(spec: Spec) -> Spec:
    settings = {"alpha": spec["alpha"], "h_a": spec.get("h_a", "equal"), "seed": spec["seed"] + 1}
    if "new" in spec:
        found = replicheck.prior_predictive_check(
            spec["original"], spec["new"], spec["h_rf"], **settings
        )
    else:
        found = replicheck.power(spec["original"], spec["plan"]["n"], spec["h_rf"], **settings)
    return {name: getattr(found, name) for name in found.__dataclass_fields__}


def score_design(spec: Spec, rng: np.random.Generator, draws: int) -> dict[str, float]:
    # The search for a sample size is not under test here, so it is kept short.
    result = replicheck.run(spec | {"plan": spec.get("plan", {}) | {"max_n": 8}}).to_dict()
    record, stored = Record.model_validate(result), result["hypotheses"][0]
    oracle, again = Oracle(record, record.hypotheses[0], rng), _with_another_seed(spec)
    scores = {}
    if (z := rejection_score(oracle, draws // 4)) is not None:
        scores["rejection rate against min(alpha, alpha0)"] = z
    for name, (value, se) in independent_answers(oracle, draws).items():
        own, own_se = stored[name], stored[f"{name}_se"]
        scores[f"{name} against the independent route"] = (own - value) / hypot(own_se, se)
        # The independent route's larger error would hide a stated one that is too small.
        if both := hypot(own_se, again[f"{name}_se"]):
            scores[f"{name} against another seed"] = (own - again[name]) / both
    return scores


@dataclass(frozen=True)
class Summary:
    name: str
    scores: np.ndarray

    @property
    def coverage(self) -> float:
        return float(np.mean(np.abs(self.scores) < 1.96))

    @property
    def spread(self) -> float:
        return sqrt(np.mean(self.scores**2))

    @property
    def passes(self) -> bool:
        """Each limit is four standard errors, or as rare, for standard normal scores."""
        count = len(self.scores)
        return bool(
            abs(self.scores.mean()) < 4 / sqrt(count)
            and self.spread < 1 + 4 / sqrt(2 * count)
            and self.coverage > 0.95 - 4 * _binomial_se(0.95, count) - 1 / count
            and np.abs(self.scores).max() < -ndtri(3e-5 / count)
        )


def calibrate(designs: int, seed: int, draws: int = _DRAWS) -> list[Summary]:
    scores: Scores = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for index in range(designs):
            rng = np.random.default_rng([seed, index])
            spec = random_spec(rng, KINDS[index % len(KINDS)], Path(folder))
            for name, z in score_design(spec, rng, draws).items():
                scores[name].append(z)
    return [Summary(name, np.array(found)) for name, found in sorted(scores.items())]


def main() -> int:
    options = count_and_seed(__doc__)
    print(f"{options.designs} designs, seed {options.seed}", flush=True)
    print("Honest errors give z-scores with mean 0, spread at most 1 and 95% within 1.96.\n")
    print(f"{'':46}{'count':>6}{'mean':>7}{'spread':>8}{'within':>8}{'largest':>9}")
    summaries = calibrate(options.designs, options.seed)
    for s in summaries:
        print(
            f"{s.name:46}{len(s.scores):6}{s.scores.mean():7.2f}{s.spread:8.2f}{s.coverage:8.1%}"
            f"{np.abs(s.scores).max():9.2f}  {'ok' if s.passes else 'MISS'}"
        )
    return 0 if all(s.passes for s in summaries) else 1


if __name__ == "__main__":
    sys.exit(main())
