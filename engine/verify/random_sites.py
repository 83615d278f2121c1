"""Each site's effect, their random-effects mean, and the study that those means make."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import exp, inf, sqrt

import numpy as np
from scipy import stats
from scipy.optimize import minimize_scalar
from scipy.special import gammaln

from ..arrays import Floats
from ..result.part import Part
from ..result.sites import Heterogeneity
from ..result.studies import AsGiven
from .findings import Finding, arithmetic, holds, number
from .numerics.layouts import Layout, Row, cancels
from .numerics.samples import Sample
from .reading import planned_layout, row_of, weights_of
from .record import Record


def site_findings(record: Record, entries: list[Heterogeneity], new: Sample) -> Iterator[Finding]:
    """`new` is the study with its sites, before they are pooled."""
    assert record.new
    for entry in entries:
        of, row = entry.comparison, row_of(record, entry.weights, True)
        listed = holds(f"{of}: every site has an effect", entry.sites.keys() == new.sites.keys())
        yield listed.of(entry, "weights")
        for name in sorted(new.sites.keys() & entry.sites.keys() - set(record.new.withheld_sites)):
            effect, (y, v) = entry.sites[name], _site_effect(entry, row, new.sites[name])
            yield number(f"{of} at {name}", effect, "estimate", y, sqrt(v))
            yield number(f"{of} at {name}, variance", effect, "variance", v)
            half = float(stats.norm.isf(0.025)) * sqrt(v)
            yield from _ends(f"{of} at {name}, interval", effect, "ci95", y, half)
        if len(entry.sites) > 1:
            yield from _summary(entry)


def over_sites(record: Record, entries: list[Heterogeneity], new: Sample) -> Sample:
    """The study whose comparisons are the stored random-effects means, each checked above."""
    rows, nulls = (
        [row_of(record, entry.weights, True) for entry in entries],
        [entry.null for entry in entries],
    )
    W = np.array([row.weights for row in rows])
    units = [
        new.unit(row)[0] if _is_size(entry, new) else 1.0
        for entry, row in zip(entries, rows, strict=True)
    ]
    means, errors = np.array([(e.random_estimate, e.random_se) for e in entries], float).T * units
    sampling = {name: W @ site.as_given.covariance @ W.T for name, site in new.sites.items()}
    between = _correlations_of_means(entries, sampling) * np.outer(errors, errors) / new.sd**2
    inverse = np.linalg.pinv(W, 1e-10)
    rest = np.eye(len(new.means)) - inverse @ W
    covariance = inverse @ between @ inverse.T + rest @ new.as_given.covariance @ rest.T
    return replace(
        new,
        means=rest @ new.means + inverse @ (means + nulls),
        layout=Layout(covariance, residual_df=len(new.sites) - 1, knows_sds=True),
        variances=np.full(len(new.means), new.sd**2),
        given=None,
        uncorrected=None,
        own_test=None,
        participants_only=new,
    )


def planned_over_sites(
    record: Record, original: Sample, rows: list[Row], sizes: Mapping[str, float]
) -> Layout:
    """Equal sites, each of whose effects has the variance v + τ²."""
    assert record.plan and record.plan.sites
    sites = record.plan.sites
    (count, at_each), tau = sites.divide(sizes), sites.tau
    if given := record.original.given:
        variance = 1 / _weight_of_log_odds(given, at_each, tau) / count
        return Layout(np.array([[variance]]), residual_df=count - 1, knows_sds=True)
    layout = planned_layout(record, original.layout, at_each)
    dfs = weights_of(record, at_each) - 1
    own = None if original.groups is None else np.array([original.groups[0], dfs])
    site = replace(original, layout=layout, given=None, groups=own, own_test=None)
    factors = []
    for row in rows:
        (unit, people), v = site.unit(row), site.size(replace(row, bound=0.0))[1]
        v = v if cancels(row.weights) else (site.test(row)[0] / unit) ** 2
        total = (v + tau**2) * (1 + 1 / people)
        factors.append(total * (unit / original.sd / layout.spread(row.weights)) ** 2)
    return Layout(layout.covariance * max(factors) / count, residual_df=count - 1, knows_sds=True)


def _weight_of_log_odds(counts: AsGiven, sizes: Mapping[str, float], tau: float) -> float:
    """The mean of 1/(v + τ²) over the tables that sites give about the original's rates."""
    names = [name for name, weight in counts.weights.items() if weight]
    pair, n = [counts.study.groups[name] for name in names], [sizes[name] for name in names]
    cells = np.array([x.n * np.array([x.proportion or 0, 1 - (x.proportion or 0)]) for x in pair])
    cells += (cells.min() < 1e-9) / 2
    # Evenly spaced quantiles of a site's true effect, and of each group's count given that.
    shares = stats.qmc.Sobol(3, seed=0).random(2**16).T
    odds = (
        cells[:, :1] / cells[:, 1:] * np.exp(np.outer([1, -1], stats.norm.ppf(shares[0]) * tau / 2))
    )
    events = stats.binom.ppf(shares[1:], np.c_[n], odds / (1 + odds))
    tables = np.vstack([events, np.c_[n] - events])
    tables += (tables.min(axis=0) == 0) / 2
    return float(np.mean(1 / ((1 / tables).sum(axis=0) + tau**2)))


def _is_size(entry: Heterogeneity, sample: Sample) -> bool:
    return sample.has_groups and entry.as_size


def _site_effect(entry: Heterogeneity, row: Row, site: Sample) -> tuple[float, float]:
    value = float(row.weights @ site.means)
    if not _is_size(entry, site):
        return value - entry.null, site.test(replace(row, is_d=False))[0] ** 2
    pooled = replace(site, pools_variances=True)
    (se, _), (unit, people) = pooled.test(row), pooled.unit(row)
    if people == inf:
        return value / unit, (se / unit) ** 2
    cells = site.as_given.cells
    named = cells.by_group(row.weights).any(axis=1) if cells else row.weights != 0
    df = max(people - named.sum(), 2)
    g = value / unit * exp(gammaln(df / 2) - gammaln((df - 1) / 2)) * sqrt(2 / df)
    return g, (se / unit) ** 2 + g**2 / (2 * people)


def _summary(entry: Heterogeneity) -> Iterator[Finding]:
    y, v = np.array([(site.estimate, site.variance) for site in entry.sites.values()]).T
    of, df, tau2 = entry.comparison, len(y) - 1, entry.tau2 or 0.0
    # The likelihood is flat at its top, so it is its height that is compared.
    gap = _deviance(y, v, tau2) - _least_deviance(y, v)
    yield holds(f"{of}: τ² maximises the restricted likelihood", gap < 1e-8).of(entry, "tau2")
    yield number(f"{of}: τ", entry, "tau", sqrt(tau2))
    allowed = (entry.allowed_tau or sqrt(tau2)) ** 2
    w = 1 / (v + allowed)
    surplus = 1 / ((w / w.sum()) ** 2).sum() - min(1 + df / 2, 8)
    is_least = abs(surplus) < 1e-6 and allowed >= tau2 if entry.allowed_tau else surplus > -1e-6
    yield holds(f"{of}: no few sites outweigh the rest", is_least).of(entry, "allowed_tau")
    mean = float(np.average(y, weights=w))
    se = sqrt(max(w @ (y - mean) ** 2 / df, 1) / w.sum())
    yield number(f"{of}: mean of the sites", entry, "random_estimate", mean, se)
    yield number(f"{of}: its SE", entry, "random_se", se)
    yield number(f"{of}: its p", entry, "random_p", 2 * stats.t.sf(abs(mean) / se, df), 1e-6)
    critical = float(stats.t.isf(0.025, df))
    yield from _ends(f"{of}: its interval", entry, "random_ci95", mean, critical * se)
    half = critical * sqrt(se**2 + allowed)
    yield from _ends(f"{of}: prediction interval", entry, "prediction_interval", mean, half)
    w = 1 / v
    typical = df * w.sum() / (w.sum() ** 2 - w @ w)
    yield number(f"{of}: I²", entry, "i2_percent", 100 * tau2 / (tau2 + typical), 1e4)
    q = float(w @ (y - np.average(y, weights=w)) ** 2)
    yield number(f"{of}: Q", entry, "q_statistic", q, 1 + q)
    yield number(f"{of}: p of Q", entry, "q_p", stats.chi2.sf(q, df), 1)


def _ends(quantity: str, part: Part, name: str, centre: float, half: float) -> Iterator[Finding]:
    for stored, side in zip(getattr(part, name) or (), (-1, 1), strict=False):
        yield arithmetic(quantity, stored, centre + side * half, half).of(part, name)


def _deviance(y: Floats, v: Floats, tau2: float) -> float:
    w = 1 / (v + tau2)
    return float(np.log(w.sum()) - np.log(w).sum() + w @ (y - np.average(y, weights=w)) ** 2)


def _least_deviance(y: Floats, v: Floats) -> float:
    grid = np.append(0, np.geomspace(v.min() / 1000, 10 * (np.ptp(y) ** 2 + v.max()), 300))
    best = int(np.argmin([_deviance(y, v, tau2) for tau2 in grid]))
    low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    search = minimize_scalar(lambda x: _deviance(y, v, low + x * (high - low)), bounds=(0, 1))
    return min(float(search.fun), _deviance(y, v, grid[best]))


def _correlations_of_means(entries: list[Heterogeneity], sampling: dict[str, Floats]) -> Floats:
    """One pair at a time, by the moments of docs/method.md, with no eigenvalue below 0.02."""
    y, v = np.array(
        [[(e.sites[site].estimate, e.sites[site].variance) for site in sampling] for e in entries]
    ).transpose(2, 0, 1)
    tau2 = np.array([entry.allowed_tau or entry.tau for entry in entries], dtype=float) ** 2
    shares = 1 / (v + tau2[:, None])
    shares /= shares.sum(axis=1, keepdims=True)
    residuals = (y - (shares * y).sum(axis=1, keepdims=True)) / np.sqrt(1 - shares)
    within = np.array([_standardised(matrix) for matrix in sampling.values()])
    covariance = np.empty((len(y), len(y)))
    for i, j in np.ndindex(covariance.shape):
        by_chance, weights = within[:, i, j] * np.sqrt(v[i] * v[j]), shares[i] * shares[j]
        largest = sqrt(tau2[i] * tau2[j])
        true = np.average(residuals[i] * residuals[j] - by_chance, weights=weights)
        true = largest if i == j else min(max(true, -largest), largest)
        covariance[i, j] = weights @ (by_chance + true)
    values, vectors = np.linalg.eigh(_standardised(covariance))
    return _standardised(vectors @ np.diag(np.maximum(values, 0.02)) @ vectors.T)


def _standardised(covariance: Floats) -> Floats:
    correlations: Floats = covariance / np.sqrt(np.outer(*[np.diag(covariance)] * 2))
    return correlations
