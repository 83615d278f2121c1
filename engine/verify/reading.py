"""From a stored result to arrays, for each design that is recomputed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import exp, inf, pi, sin, tanh

import numpy as np

from ..arrays import Floats
from ..result.hypotheses import HypothesisResult
from ..result.studies import Descriptives, StudyResult, Withheld
from .numerics.layouts import Cells, Layout, Row, multiple_of
from .numerics.samples import Sample
from .record import Record

_Groups = Mapping[str, Descriptives]


def _proportion(angle: float) -> float:
    return sin(min(max(angle, 0), pi) / 2) ** 2


# Each with the way from its values to those that readers see.
DESIGNS: dict[str, Callable[[float], float]] = {
    "means": float,
    "repeated": float,
    "counts": _proportion,
    "estimates": float,
    "ratios": exp,
    "correlation": tanh,
    "correlations": tanh,
}
_WITH_SD = ("means", "repeated")
_WITH_GROUPS = (*_WITH_SD, "counts", "correlations")


def shown_as(record: Record, weights: Floats) -> Callable[[float], float]:
    if np.count_nonzero(weights) > 1:
        return float  # Cohen's h or q, or a difference of logs
    return DESIGNS[record.design]


def in_matrix_order(hypothesis: HypothesisResult) -> list[int]:
    """For each row of the matrices, the position of the constraint that shows it to readers."""
    shown = hypothesis.constraints
    return sorted(range(len(shown)), key=lambda position: shown[position].relation == "=")


def weights_of(record: Record, named: Mapping[str, float]) -> Floats:
    return np.array([named.get(name, 0.0) for name in record.groups])


def row_of(record: Record, named: Mapping[str, float], is_d: bool, bound: float = 0.0) -> Row:
    return Row(weights_of(record, named), bound, is_d, multiple_of(list(named.values())))


def site_tables(study: StudyResult) -> dict[str, _Groups]:
    """Each site's groups. For values that are withheld, the whole study's stand in."""
    whole = study.combined or study.groups
    return {
        site: {
            name: Descriptives(n=x.n, mean=whole[name].mean, sd=whole[name].sd)
            if isinstance(x, Withheld)
            else x
            for name, x in groups.items()
        }
        for site, groups in (study.sites or {}).items()
    }


def read_study(record: Record, study: StudyResult) -> Sample:
    sites, tables = {}, site_tables(study)
    for name, own in tables.items():
        if design := study.site_designs.get(name):
            sites[name] = _with_covariance(record, study, own, design.covariance, design.df)
        else:
            sites[name] = pool(record.groups, [own])
    groups = study.combined or study.groups
    if study.covariance is None:
        sample = pool(record.groups, list(tables.values()) or [groups])
        if study.withheld_sites:
            stored = pool(record.groups, [groups])
            variances = np.array([stored.variances, sample.layout.dfs])
            sample = replace(sample, means=stored.means, variances=variances[0], groups=variances)
    else:
        sample = _with_covariance(record, study, groups, study.covariance, study.df)
    if people := study.of_participants:
        terms = None if study.df_terms is None else np.array(study.df_terms)
        layout = replace(sample.layout, cells=None, knows_sds=True, df_terms=terms)
        within = _with_covariance(record, study, groups, people.covariance, people.df)
        sample = replace(sample, layout=layout, participants_only=within)
    pools = record.variances == "pooled" or not study.has_raw_units
    return replace(
        sample,
        pools_variances=pools,
        sites={name: replace(site, pools_variances=pools) for name, site in sites.items()},
        own_test=study.own_test,
        values_are_effects=not (sample.has_groups and study.has_raw_units),
    )


def _with_covariance(
    record: Record,
    study: StudyResult,
    named: _Groups,
    covariance: list[list[float]],
    df: float | None,
) -> Sample:
    groups = [named[name] for name in record.groups]
    n, means = np.array([(group.n, group.mean) for group in groups], dtype=float).T
    layout, variance = Layout(np.array(covariance), residual_df=df or inf), 1.0
    total_n = n.sum() if record.design in _WITH_GROUPS else n.max()
    dfs = np.array([group.n - 1 if group.df is None else group.df for group in groups], dtype=float)
    if record.design in _WITH_SD:
        variance = float(np.average([(group.sd or 0) ** 2 for group in groups], weights=dfs))
    if record.design == "repeated":
        sizes = np.array([group.effective_n or group.n for group in groups], dtype=float)
        places = [study.places[name] for name in record.groups]
        cells = Cells([p.group for p in places], [p.condition for p in places], sizes, dfs)
        layout, total_n = replace(layout, cells=cells), cells.by_group(n)[:, 0].sum()
    uncorrected = None
    if record.design == "counts":
        uncorrected = 2 * np.arcsin(np.sqrt([group.proportion or 0 for group in groups]))
    return Sample(
        means,
        layout,
        np.full(len(means), variance),
        float(total_n),
        has_sd=record.design in _WITH_SD,
        has_groups=record.design in _WITH_GROUPS,
        uncorrected=uncorrected,
        groups=np.array([[(group.sd or 0) ** 2 for group in groups], dfs]),
    )


def pool(names: list[str], sites: Sequence[_Groups]) -> Sample:
    """Every group gets the site weights N_s/N, and variances are pooled within cells."""
    cells = [[(site[g].n, site[g].mean, site[g].sd) for g in names] for site in sites]
    n, means, sds = np.array(cells, dtype=float).transpose(2, 0, 1)
    share = n.sum(axis=1, keepdims=True) / n.sum()
    dfs = (n - 1).sum(axis=0)
    variances = ((n - 1) * sds**2).sum(axis=0) / np.maximum(dfs, 1)
    return Sample(
        (share * means).sum(axis=0),
        Layout(np.diag((share**2 / n).sum(axis=0)), dfs),
        variances,
        float(n.sum()),
        groups=np.array([variances, dfs]),
    )


def planned_layout(record: Record, original: Layout, sizes: Mapping[str, float]) -> Layout:
    n = weights_of(record, sizes)
    if record.design == "means":
        return Layout.of_sizes(n)
    if record.design == "counts":
        return Layout(np.diag(1 / (n + 1 / 2)))
    if record.design in ("correlation", "correlations"):
        return Layout(np.diag(1 / (n - 3)))
    if original.cells:
        cells = replace(original.cells, n=n, dfs=n - 1)
        df = float((cells.by_group(n)[:, 0] - 1).sum())
        return Layout(original.covariance * original.cells.n / n, None, df, cells)
    original_n = record.original.groups[record.groups[0]].n
    return Layout(original.covariance * original_n / n[0], None, original.df + n[0] - original_n)


def with_sampling(record: Record, layout: Layout, sizes: Mapping[str, float], sd: float) -> Layout:
    """A planned layout with the variance that its clusters and stimuli add."""
    if not (record.plan and (planned := record.plan.sampling)):
        return layout
    n, size = weights_of(record, sizes), planned.cluster_size
    groups = layout.cells.groups if layout.cells else record.groups
    covariance = layout.covariance + np.equal.outer(groups, groups) * planned.icc * (size - 1) / n
    dfs = [layout.df]
    if size > 1:
        dfs.append(sum(np.ceil(x / size) - 1 for x in dict(zip(groups, n, strict=True)).values()))
    if planned.stimuli:
        covariance += np.eye(len(n)) * (planned.stimulus_sd / sd) ** 2 / planned.stimuli
        dfs.append(len(n) * (planned.stimuli - 1))
    return Layout(covariance, residual_df=min(dfs), knows_sds=True)


def as_predicted(layout: Layout, original: Layout) -> Layout:
    """The original predicts how repeated measures covary, as it predicts their SD."""
    if layout.cells and original.cells:
        return replace(layout, covariance=original.covariance * original.cells.n / layout.cells.n)
    return layout
