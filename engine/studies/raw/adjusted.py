"""`covariates`: group means adjusted by analysis of covariance."""

import numpy as np

from ...arrays import Indices
from ...data.steps.participants import Participants
from ...errors import refuse
from ...formatting import series
from ...notes import Note
from ...spec.sources import RawData
from ...stats.fixed_sites import pool
from ...stats.model import Design, Study
from ...stats.regression import least_squares, p_of_unequal_slopes
from ..evidence import Evidence, require_computable
from ..fitted import FittedModel, OfFile
from ..forms.by_site import from_file
from ..forms.form import Context, few_enough
from ..forms.raw_file import RawFile
from ..kinds import MEANS
from .site_samples import fit_by_site, histograms, in_the_study, scores_by_cell
from .terms import independent_columns, model_terms, slopes

# Parallel slopes are doubted only on clear evidence, as the test is run on every study.
_UNEQUAL_SLOPES = 0.01


def adjusted_means(people: Participants, source: RawData, context: Context) -> Evidence:
    if len(few_enough(people.groups)) < 2:
        hint = "Add 'group'. For the columns' own effects, list them under 'predictors'."
        raise refuse("covariates adjust the means of two groups or more", hint, "covariates")
    # Effects must be in the SD that the original's are in. One from an ANCOVA's SE is residual.
    residual = context.original is not None and context.original.sds_from_errors

    def fitted(sites: list[Indices]) -> Evidence:
        return _fitted(people, source, sites, residual)

    evidence = fit_by_site(people, fitted, context.is_new)
    categories = [name for name in source.covariates if name not in people.numbers]
    notes = [Note.of("adjusted", by=source.covariates, categories=categories, residual=residual)]
    if evidence.sites:
        notes.append(Note.of("sites_pooled", sites=len(evidence.sites), has_sd=True))
    if (p := _p_of_slopes(people, source, in_the_study(people, evidence))) < _UNEQUAL_SLOPES:
        notes.append(Note.of("slopes_differ", by=source.covariates, p=p))
    shapes = histograms(people.provenance.outcome, scores_by_cell(people, evidence))
    return from_file(evidence.with_shapes(shapes), people, *notes)


def _fitted(
    people: Participants, source: RawData, sites: list[Indices], residual: bool
) -> Evidence:
    """Each group at each site has its own level, and all have the same slopes."""
    names, rows = tuple(people.groups), np.concatenate(sites)
    cell = np.concatenate([i * len(names) + people.group[own] for i, own in enumerate(sites)])
    n = np.bincount(cell, minlength=len(sites) * len(names)).reshape(len(sites), -1).astype(float)
    if lacking := [name for name, size in zip(names, n.min(axis=0), strict=True) if not size]:
        raise refuse(f"it has no data for {series(lacking, 'or')}", "Check group and where.")
    terms, outcome = model_terms(source, people, rows), people.outcome[rows]
    others = " and the groups" if len(sites) == 1 else ", the groups and the sites"
    fit = least_squares(outcome, cell, independent_columns(terms, cell, others))
    if fit is None or fit.residual_sd is None:
        hint = "Check that the outcome varies, and that no covariate is a copy of it."
        raise refuse("the covariates leave nothing of the outcome unexplained", hint, "covariates")

    means = np.bincount(cell, outcome) / n.ravel()
    squares = np.bincount(cell, (outcome - means[cell]) ** 2).reshape(n.shape)
    plain = pool(n, means.reshape(n.shape), np.sqrt(squares / np.maximum(n - 1, 1)))
    sds = np.full(len(names), fit.residual_sd) if residual else plain.sds
    variance = np.average(sds**2, weights=plain.design.group_df)
    # A group's adjusted mean is that of its levels, with the sites' weights.
    weights = np.kron(n.sum(axis=1) / n.sum(), np.eye(len(names)))
    covariance = weights @ fit.covariance[: n.size, : n.size] @ weights.T
    design = Design(covariance / variance, fit.df, plain.design.group_df)
    study = Study(weights @ fit.values[: n.size], design, sds)
    require_computable(study)
    unadjusted = dict(zip(names, plain.centre.tolist(), strict=True))
    model = FittedModel(
        "ancova",
        slopes(fit, terms),
        None,
        fit.residual_sd,
        fit.r_squared,
        None,
        unadjusted,
        source.covariates,
    )
    return Evidence(RawFile.key, MEANS, names, n.sum(axis=0), study, file=OfFile(model=model))


def _p_of_slopes(people: Participants, source: RawData, rows: Indices) -> float:
    groups, terms = people.group[rows], model_terms(source, people, rows)
    if not terms:
        return 1.0
    cell = np.unique(people.site[rows] * len(people.groups) + groups, return_inverse=True)[1]
    columns = np.column_stack([term.values for term in terms])
    return p_of_unequal_slopes(people.outcome[rows], cell, groups, columns)
