"""A study as the result records it."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from ..data.disclosure import FEWEST_PEOPLE
from ..hypothesis.parse import names_in
from ..result.part import Size
from ..result.studies import (
    AsGiven,
    Descriptives,
    GroupResult,
    StandsFor,
    StoredDesign,
    StudyResult,
    Withheld,
)
from ..stats.counts import of_counts, proportions_of
from ..stats.model import Design, Study
from ..stats.repeated_measures import correlations
from ..studies.contrast import Contrast
from ..studies.evidence import Evidence, Unconverted
from ..studies.kinds import CORRELATIONS
from ..text import name_key
from .comparisons import Comparison
from .published_entry import describe_own_test, describe_published
from .site_effects import OverSites


def describe(evidence: Evidence, label: str | None) -> StudyResult:
    study, kind = evidence.study, evidence.kind
    shown = _as_shown(evidence)
    contrast = evidence.naming.contrast
    return StudyResult(
        label=label,
        form=evidence.form,
        groups=_groups(shown),
        combined={} if shown is evidence else _groups(evidence),
        total_n=count(evidence.total_n),
        pooled_sd=study.scale if kind.has_sd else None,
        df=_df(study.design),
        covariance=None if study.design.pools_groups else study.design.covariance.tolist(),
        source=evidence.file.source,
        sites={name: _at_site(evidence, site) for name, site in evidence.sites.items()} or None,
        sites_left_out=evidence.file.left_out,
        notes=list(evidence.notes),
        site_designs={
            name: _stored(design)
            for name, site in evidence.sites.items()
            if not (design := site.study.design).pools_groups
        },
        places=dict(kind.design.places),
        correlations=_correlations(evidence),
        model=evidence.file.model,
        mixed=evidence.file.mixed,
        of_participants=_stored(people) if (people := study.design.participants_only) else None,
        df_terms=None if (terms := study.design.df_terms) is None else terms.tolist(),
        shapes=list(evidence.file.shapes),
        published=describe_published(evidence),
        given=_as_given(evidence.unconverted, contrast) if evidence.unconverted else None,
        stands_for=_stands_for(contrast) if evidence.published else None,
        own_test=describe_own_test(evidence),
    )


def _at_site(evidence: Evidence, site: Evidence) -> dict[str, Descriptives | Withheld]:
    """If one group is withheld, all are: the site's effect would lead from one to the other."""
    is_raw = bool(evidence.file.source and evidence.file.source.flow)
    if is_raw and site.kind.has_sd and site.n.min() < FEWEST_PEOPLE:
        return {name: Withheld(n=x.n, mean=None, sd=None) for name, x in _values(site).items()}
    return dict(_values(site))


def _as_shown(evidence: Evidence) -> Evidence:
    """The groups of all sites as one sample, or else the estimates over random sites."""
    names, n, sites = evidence.names, evidence.n, evidence.sites
    if not evidence.kind.has_groups:
        each = [Comparison.of_value(index, len(names)) for index in range(len(names))]
        return OverSites(evidence, each).judged
    # Adjusted means, correlations, and means worked back from effects belong to no sample.
    if (
        not sites
        or evidence.file.model
        or not evidence.has_raw_units
        or evidence.kind == CORRELATIONS
    ):
        return evidence
    studies = [sites[site].study for site in sorted(sites)]
    sizes = np.array([sites[site].n for site in sorted(sites)])
    if not evidence.kind.has_sd:
        events = (sizes * [proportions_of(study) for study in studies]).sum(axis=0)
        return replace(evidence, study=of_counts(n, events / n), sites={})
    means, sds = np.array([(study.centre, study.sds) for study in studies]).transpose(1, 0, 2)
    mean = np.average(means, axis=0, weights=sizes)
    squares = ((sizes - 1) * sds**2 + sizes * (means - mean) ** 2).sum(axis=0)
    return replace(evidence, study=Study.of_groups(n, mean, np.sqrt(squares / (n - 1))), sites={})


def _groups(evidence: Evidence) -> dict[str, GroupResult]:
    study, kind = evidence.study, evidence.kind
    groups = {}
    for (name, own), weights in zip(
        _values(evidence).items(), np.eye(len(study.centre)), strict=True
    ):
        interval = evidence.observed.effect(weights).interval(0.05)
        ci95 = (interval.low, interval.high)
        group = groups[name] = GroupResult(
            **own.to_dict(), label=evidence.naming.labels.get(name), ci95=ci95
        )
        shown = kind.scale.shown
        as_typed = shown(group.mean), (shown(interval.low), shown(interval.high))
        if group.proportion is not None:
            # A corrected interval can stop just short of a proportion of 0 or 1.
            ends = group.proportion, *as_typed[1]
            group.proportion_ci95 = min(ends), max(ends)
        elif kind.words.symbol or kind == CORRELATIONS:
            group.r, group.r_ci95 = as_typed
        elif kind.own_units and kind.scale.name:
            group.ratio, group.ratio_ci95 = as_typed
    return groups


def _as_given(unconverted: Unconverted, contrast: Contrast | None) -> AsGiven:
    # Its notes and its source stand with the study that it became.
    study = replace(unconverted.study, notes=(), file=replace(unconverted.study.file, source=None))
    weights = dict(zip(study.names, unconverted.weights.tolist(), strict=True))
    return AsGiven(
        design=study.kind.name,
        study=describe(study, None),
        weights=_as_typed(weights, contrast) if contrast else weights,
        offset=unconverted.offset,
    )


def _stands_for(contrast: Contrast | None) -> StandsFor | None:
    if contrast is None:
        return None
    weights = dict(zip(contrast.used, contrast.over(contrast.used).tolist(), strict=True))
    return StandsFor(weights=_as_typed(weights, contrast), bound=contrast.bound)


def _as_typed(weights: dict[str, float], contrast: Contrast) -> dict[str, float]:
    """In the claim's own order, as a constraint's are."""
    typed = list(map(name_key, names_in([contrast.text])))
    order = sorted(weights, key=lambda name: [*typed, name_key(name)].index(name_key(name)))
    return {name: weights[name] for name in order}


def count(n: float) -> float:
    """An integer, except for the back-calculated n of a correlation."""
    return int(n) if n == int(n) else float(n)


def _stored(design: Design) -> StoredDesign:
    return StoredDesign(covariance=design.covariance.tolist(), df=_df(design))


def _df(design: Design) -> Size | None:
    return count(design.df) if np.isfinite(design.df) else None


def _correlations(evidence: Evidence) -> dict[str, dict[str, float]]:
    """Of each two conditions, pooled over the groups."""
    places, design = evidence.kind.design.places, evidence.study.design.of_participants
    by_pair: dict[str, dict[str, float]] = {}
    if design.cells:
        matrix = correlations(design.pooled().covariance)
        for i, j in combinations(np.flatnonzero(design.cells.group == 0).tolist(), 2):
            first, second = (places[evidence.names[cell]].condition for cell in (i, j))
            by_pair.setdefault(first, {})[second] = float(matrix[i, j])
    return by_pair


def _values(evidence: Evidence) -> dict[str, Descriptives]:
    study, variances = evidence.study, np.diag(evidence.study.design.covariance)
    by_name = {}
    for j, name in enumerate(evidence.names):
        own = by_name[name] = Descriptives(n=count(evidence.n[j]), mean=study.centre[j], sd=None)
        if evidence.kind.has_sd:
            own.sd = float(study.sds[j])
        else:
            own.se = float(variances[j] ** 0.5)
        if study.adjustment is not None:
            own.proportion, own.events = float(proportions_of(study)[j]), _events(evidence, j)
        design = study.design.of_participants
        if (evidence.sites or evidence.file.mixed) and (design.pools_groups or design.cells):
            n = design.cells.n[j] if design.cells else 1 / design.covariance[j, j]
            own.effective_n = float(n)
        if own.effective_n or (evidence.sites and evidence.kind.has_sd):
            own.df = count(design.group_df[j])
    return by_name


def _events(evidence: Evidence, group: int) -> int | None:
    """None where a typed proportion is no whole number of people."""
    parts = evidence.sites.values() or [evidence]
    events = sum(part.n[group] * proportions_of(part.study)[group] for part in parts)
    return round(events) if abs(events - round(events)) < 1e-4 else None
