"""Any study as the t of one contrast, and that t as a correlation."""

from dataclasses import replace
from math import isfinite, sqrt

import numpy as np

from ...arrays import Floats
from ...errors import refuse
from ...notes import Note
from ...published.converted import LARGEST_FISHER_Z, fisher_z_of
from ...published.figures import Rounded
from ...stats.model import Box, Population
from ...text import suggest
from ..contrast import Contrast
from ..evidence import Evidence, Reduced
from ..forms.correlation import of_fisher_z
from ..kinds import CORRELATION
from ..published import OwnTest


def as_printed(study: Evidence) -> Evidence:
    """A study of one value, or of two groups, as r. It keeps its sign."""
    if study.kind == CORRELATION:
        return study
    return _as_r(study, study.axis, 0.0)


def along(study: Evidence, contrast: Contrast, role: str) -> Evidence:
    """A study with names of its own as r, which is positive where the contrast holds."""
    for name in contrast.lacking(study.names):
        noun = study.kind.design.noun
        raise refuse(f"the {role} has no {noun} '{name}'", suggest(name, study.names, f"{noun}s"))
    weights = contrast.over(study.names)
    return _as_r(study, weights, _offset(study, contrast)).standing_for(contrast)


def _offset(study: Evidence, contrast: Contrast) -> float:
    """The bound on the scale of the analysis. For an effect it can only be no effect."""
    scale, total = study.kind.scale, sum(contrast.weights)
    if contrast.is_difference:
        return 0.0
    if not scale.allows(contrast.bound / total):
        message = f"'{contrast.text}' lies outside the range of {study.kind.words.given_as}"
        raise refuse(message, scale.advice)
    offset = total * scale.analysed(contrast.bound / total)
    if offset and not study.study.design.has_groups:
        hint = f"Compare it with {scale.shown(0):g}, or give both studies as estimates."
        raise refuse(f"'{contrast.text}' sets a minimum, which a published test does not", hint)
    return offset


def _as_r(evidence: Evidence, weights: Floats, offset: float) -> Evidence:
    study = evidence.study.for_claim(weights[None])
    design = study.design
    df = design.df if isfinite(design.df) else evidence.total_n - 2
    if design.sharing and design.sharing.claimed is not None:
        # The test has the df of its smallest group, but r is of the people in all its groups.
        used = np.isin(design.sharing.group, design.sharing.group[design.sharing.claimed])
        df = float(design.group_df[used].sum()) / design.sharing.conditions
    if df <= 1:
        raise refuse("this sample is too small to compare as r", "Check its n.")
    se = study.scale * float(design.spread(weights[None])[0])
    value = float(weights @ study.centre) - offset
    # Counts tie, or go the other way, by their proportions and not by their correction.
    plain = float(weights @ study.unadjusted) - offset
    if abs(plain) <= study.tie_tolerance(weights[None])[0] or plain * value < 0:
        value = 0.0
    box = evidence.rounding or Box(study.centre, study.centre)
    low, high = (float(weights @ (box.corner(side * weights) - study.centre)) for side in (-1, 1))
    t = Rounded(value, value + low, value + high).times(1 / se)
    z = t.through(lambda x: fisher_z_of(x, df))
    if abs(z.value) > LARGEST_FISHER_Z:
        raise refuse("this effect is too large to compare as r", "Check the SDs or the SE.")
    found = of_fisher_z(evidence.form, z, df + 2)
    sites, left_out = {}, dict(evidence.left_out)
    for name, site in evidence.sites.items():
        if site.total_n - len(site.names) > 1:
            sites[name] = _as_r(site, weights, offset)
        else:
            left_out[name] = "it has too few participants to give r"
    test_df = evidence.own_test.df if evidence.own_test else design.df
    note = Note.of(
        "reduced_to_r",
        t=t.value,
        test_df=test_df if isfinite(test_df) else None,
        df=df,
        r=np.tanh(z.value),
    )
    return replace(
        found,
        rounding=found.rounding if evidence.rounding else None,
        notes=(*evidence.notes, note),
        source=evidence.source,
        sites=sites,
        left_out=left_out,
        published=evidence.published,
        anonymous=evidence.anonymous,
        own_test=OwnTest(test_df, "t", sqrt(df)),
        reduced=Reduced(evidence, weights, offset),
    )


def population_as_r(population: Population, study: Evidence) -> Population:
    """Of a population that is in the terms which `study` had before it was reduced."""
    assert study.reduced
    weights = study.reduced.weights
    source = study.reduced.study.study.for_claim(weights[None])
    se = population.scale * float(source.design.spread(weights[None])[0])
    t = (float(weights @ population.centre) - study.reduced.offset) / se
    return Population(np.array([fisher_z_of(t, float(study.n[0]) - 2)]), 1.0)
