"""A study's derived numbers against those that they come from."""

from collections.abc import Iterator
from math import asin, inf, sqrt

import numpy as np

from ..result.studies import Descriptives, GroupResult, StudyResult
from .findings import Finding, arithmetic, holds, number
from .numerics.layouts import Row
from .numerics.samples import Sample
from .reading import shown_as, site_tables
from .record import Record

# What a design calls a value as readers see it.
_SHOWN = {"correlation": "r", "correlations": "r", "ratios": "ratio", "counts": "proportion"}


def study_findings(
    record: Record, which: str, stored: StudyResult, sample: Sample
) -> Iterator[Finding]:
    layout = sample.layout
    scale = np.sqrt(np.outer(np.diag(layout.covariance), np.diag(layout.covariance)))
    is_symmetric = np.allclose(layout.covariance / scale, layout.covariance.T / scale)
    yield holds(f"{which}: covariance is symmetric", is_symmetric)
    yield number(f"{which}: pooled SD", stored, "pooled_sd", sample.sd if sample.has_sd else None)
    yield number(f"{which}: total n", stored, "total_n", _total_n(stored, sample))
    if layout.dfs is not None:
        yield number(f"{which}: df", stored, "df", layout.df)
    for j, name in enumerate(record.groups):
        group, of = (stored.combined or stored.groups)[name], f"{which}: {name},"
        yield from _group(record, of, group, sample, j)
        at_sites = [site[name] for site in site_tables(stored).values()]
        if at_sites and layout.dfs is not None:
            yield from _pooled(of, group, at_sites, sample, j)
        if stored.combined and at_sites and sample.has_groups and not stored.withheld_sites:
            yield from _own(of, stored.groups[name], at_sites)


def _total_n(stored: StudyResult, sample: Sample) -> float:
    """The n of a correlation that comes from a test is that test's df + 2."""
    if stored.given:
        return stored.given.study.total_n
    return (stored.published and stored.published.n) or sample.total_n


def _group(
    record: Record, of: str, group: GroupResult, sample: Sample, j: int
) -> Iterator[Finding]:
    weights = np.eye(len(sample.means))[j]
    se, (_, *ends) = sample.se(weights), sample.interval(Row(weights), 0.05)
    if record.has_present_rule or not sample.has_sd:
        yield from _ends(f"{of} interval", group, "ci95", ends, se)
    if not sample.has_sd:
        yield number(f"{of} SE", group, "se", se)
    shown = shown_as(record, weights)
    if name := _SHOWN.get(record.design):
        value, ends = shown(sample.observed[j]), list(map(shown, ends))
        if record.design == "counts":
            ends = [min(value, ends[0]), max(value, ends[1])]
        else:
            yield number(f"{of} {name}", group, name, value, 1 + abs(value))
        yield from _ends(f"{of} interval of {name}", group, f"{name}_ci95", ends, 1 + abs(ends[1]))
    if name == "r" and not sample.sites:
        yield number(
            f"{of} n", group, "n", 3 + 1 / (sample.participants_only or sample).se(weights) ** 2
        )
    if record.design == "counts":
        # 2·arcsin √((x + 3/8)/(n + 3/4)), with variance 1/(n + ½).
        n, proportion = 1 / se**2 - 1 / 2, group.proportion or 0
        corrected = 2 * asin(sqrt((n * proportion + 3 / 8) / (n + 3 / 4)))
        yield number(f"{of} arcsine", group, "mean", corrected)
        if not sample.sites:
            yield number(f"{of} n", group, "n", n)
        if not sample.sites and group.events is not None:
            yield number(f"{of} events", group, "events", n * proportion, 1e4)


def _ends(
    quantity: str, group: GroupResult, name: str, ends: list[float], unit: float
) -> Iterator[Finding]:
    for stored, end in zip(getattr(group, name) or (inf, inf), ends, strict=True):
        yield arithmetic(quantity, stored, end, unit).of(group, name)


def _pooled(
    of: str, group: GroupResult, at_sites: list[Descriptives], sample: Sample, j: int
) -> Iterator[Finding]:
    n = sum(site.n for site in at_sites)
    yield number(f"{of} n", group, "n", n)
    yield number(f"{of} mean", group, "mean", sample.means[j], sample.sd)
    yield number(f"{of} SD", group, "sd", sample.variances[j] ** 0.5)
    yield number(f"{of} effective n", group, "effective_n", 1 / sample.layout.covariance[j, j])
    yield number(f"{of} df", group, "df", n - len(at_sites))


def _own(of: str, group: GroupResult, at_sites: list[Descriptives]) -> Iterator[Finding]:
    """The plain statistics of all sites' participants."""
    n = sum(site.n for site in at_sites)
    yield number(f"{of} n of the sample", group, "n", n)
    if group.sd is None:
        events = sum(site.n * (site.proportion or 0) for site in at_sites)
        yield number(f"{of} proportion of the sample", group, "proportion", events / n, 1)
        return
    mean = sum(site.n * site.mean for site in at_sites) / n
    squares = sum((x.n - 1) * (x.sd or 0) ** 2 + x.n * (x.mean - mean) ** 2 for x in at_sites)
    yield number(f"{of} mean of the sample", group, "mean", mean, group.sd)
    yield number(f"{of} SD of the sample", group, "sd", sqrt(squares / (n - 1)))
