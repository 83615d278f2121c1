"""A study as the effect of one comparison, on each of the scales that two studies can meet on.

Every function takes a study in its own terms and gives it in those of the scale. Sites go along.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import isfinite, sqrt

import numpy as np

from ...arrays import Floats
from ...errors import InputError, refuse
from ...notes import Note
from ...published.converted import LARGEST_FISHER_Z, fisher_z_of
from ...published.figures import Rounded
from ...stats.counts import cells_of
from ...stats.model import Box, Design, Study
from ...text import name_key, suggest
from ..contrast import Contrast
from ..evidence import Evidence, Unconverted, rounding_box
from ..forms.correlation import of_fisher_z
from ..kinds import CORRELATION, ONE_MEAN, StudyKind
from ..printed_result import OwnTest

Conversion = Callable[[Evidence], Evidence]
# Of one site or of the whole study, given a comparison's weights and its offset.
_OfPart = Callable[[Evidence, Floats, float], Evidence]


def in_named_cells(study: Evidence, claim: Contrast) -> Evidence:
    """Separate groups, without those that the claim does not name."""

    def only_named(part: Evidence, weights: Floats, offset: float) -> Evidence:
        cut = part.in_order_of(claim.used)
        if part.study.design.pools_groups:
            design = replace(cut.study.design, df=float(cut.study.design.group_df.sum()))
            cut = replace(cut, study=replace(cut.study, design=design))
        return replace(cut, sites={}, notes=())

    if len(claim.used) == len(study.names):
        return study
    cut = _converted(study, claim, only_named)
    return replace(cut, sites={name: replace(x, unconverted=None) for name, x in cut.sites.items()})


def as_dz(study: Evidence, claim: Contrast) -> Evidence:
    """One group of people as the score that the claim gives each of them."""

    def scores(part: Evidence, weights: Floats, offset: float) -> Evidence:
        t, se, df = _test(part, weights, offset)
        first = int(np.flatnonzero(weights)[0])
        layout = part.study.design.of_participants
        n = layout.cells.n[first] if layout.cells else 1 / layout.covariance[first, first]
        design = Design.of_groups([n], [df])
        widening = _widening(part, weights)
        if part.file.mixed:
            design = Design.of_groups([n]).with_random_effects(design.covariance * widening**2, df)
        means, sds = np.array([t.value * se]), np.array([se * sqrt(n) / widening])
        box = rounding_box([t.times(se)])
        values = Study(means, design, sds)
        return Evidence(part.form, ONE_MEAN, ("effect",), part.n[[first]], values, rounding=box)

    return _converted(study, claim, scores).standing_for(claim)


def as_log_ratio(study: Evidence, claim: Contrast, kind: StudyKind, of_odds: bool) -> Evidence:
    """Counts as the log of their odds ratio or risk ratio, with its usual standard error."""

    def log_ratio(part: Evidence, weights: Floats, offset: float) -> Evidence:
        if part.file.mixed:
            # A logistic model's values are log odds already.
            effect = part.observed.effect(weights / claim.multiple)
            values = Study.of_estimates([effect.estimate], [[effect.se**2]], effect.df)
            return Evidence(part.form, kind, ("OR",), np.array([part.total_n]), values)
        used = np.flatnonzero(weights)
        (events, others), corrected = cells_of(part.study, used)
        below = others if of_odds else events + others
        variances = 1 / events + (1 if of_odds else -1) / below
        weights = weights[used] / claim.multiple
        values = Study.of_estimates([weights @ np.log(events / below)], [[weights**2 @ variances]])
        size = np.array([part.total_n])
        note = Note.of("reduced_to_ratio", of_odds=of_odds, corrected=corrected)
        return Evidence(part.form, kind, ("OR" if of_odds else "RR",), size, values, notes=(note,))

    return _converted(study, claim, log_ratio).standing_for(claim)


def as_r(study: Evidence, claim: Contrast, as_printed: bool = False) -> Evidence:
    """A study with names of its own as r, which is positive where the claim holds.

    A mixed model's r is that of its participants or, `as_printed`, the one that its own t gives.
    """
    convert = partial(_r_of_its_test, as_printed=as_printed and bool(study.file.mixed))
    return _converted(study, claim, convert).standing_for(claim)


def printed_as_r(study: Evidence) -> Evidence:
    """A study of one value, or of two groups, as r. It keeps its sign."""
    if study.kind == CORRELATION:
        return study
    return _with_sites(study, study.axis, 0.0, _r_of_its_test)


def require_names(study: Evidence, names: Sequence[str], role: str) -> None:
    known, noun = set(map(name_key, study.names)), study.kind.design.noun
    for name in names:
        if name_key(name) not in known:
            hint = suggest(name, study.names, f"{noun}s")
            raise refuse(f"the {role} has no {noun} '{name}'", hint)


def _converted(study: Evidence, claim: Contrast, conversion: _OfPart) -> Evidence:
    return _with_sites(study, claim.over(study.names), _offset(study, claim), conversion)


def _with_sites(study: Evidence, weights: Floats, offset: float, convert: _OfPart) -> Evidence:
    result, file = convert(study, weights, offset), study.file
    sites, left_out = {}, dict(file.left_out)
    for name, site in study.sites.items():
        try:
            sites[name] = _with_sites(site, weights, offset, convert)
        except InputError as error:
            left_out[name] = error.problems[0].published
    return replace(
        result,
        rounding=result.rounding if study.rounding else None,
        notes=(*study.notes, *result.notes),
        file=replace(result.file, source=file.source, left_out=left_out, mixed=file.mixed),
        sites=sites,
        published=study.published,
        naming=replace(result.naming, anonymous=study.naming.anonymous),
        unconverted=Unconverted(study, weights, offset),
    )


def _offset(study: Evidence, contrast: Contrast) -> float:
    """The bound on the scale of the analysis. For an effect it can only be no effect."""
    scale = study.kind.scale
    if contrast.is_difference:
        return 0.0
    if not scale.allows(contrast.level):
        message = f"'{contrast.text}' lies outside the range of {study.kind.words.given_as}"
        raise refuse(message, scale.advice)
    offset = sum(contrast.weights) * scale.analysed(contrast.level)
    if offset and not study.study.design.has_groups:
        hint = f"Compare it with {scale.shown(0):g}, or give both studies as estimates."
        raise refuse(f"'{contrast.text}' sets a minimum, which a published test does not", hint)
    return offset


def _test(evidence: Evidence, weights: Floats, offset: float) -> tuple[Rounded, float, float]:
    """The comparison's t with what rounding hides, its standard error and its df."""
    study, effect = evidence.study, evidence.observed.effect(weights).beyond(offset)
    # Counts tie, or go the other way, by their proportions and not by their correction.
    value, plain = effect.estimate, effect.estimate - effect.correction
    if abs(plain) <= study.tie_tolerance(weights[None])[0] or plain * value < 0:
        value = 0.0
    box = evidence.rounding or Box(study.centre, study.centre)
    low, high = (float(weights @ (box.corner(side * weights) - study.centre)) for side in (-1, 1))
    se = abs(effect.estimate / effect.t) if effect.t else effect.se
    return Rounded(value, value + low, value + high).times(1 / se), se, effect.df


def _widening(evidence: Evidence, weights: Floats) -> float:
    """How much stimuli and clusters widen a standard error. They leave an effect's size alone."""
    design, rows = evidence.study.design, weights[None]
    return float(design.spread(rows)[0] / design.of_participants.spread(rows)[0])


def _r_of_its_test(
    evidence: Evidence, weights: Floats, offset: float, as_printed: bool = False
) -> Evidence:
    design, widening = evidence.study.design.of_participants, _widening(evidence, weights)
    df = design.df if isfinite(design.df) else evidence.total_n - 2
    # r is of the people in the groups that the comparison names.
    if layout := design.cells:
        df = float(layout.per_group(design.group_df)[np.unique(layout.group[weights != 0])].sum())
    elif evidence.kind.design.separate_samples and not isfinite(design.df):
        df -= float(evidence.n[weights == 0].sum())
    elif design.pools_groups and not weights.all():
        df = float(design.group_df[weights != 0].sum())
    if evidence.published:
        df = evidence.published.converted.residual_df
    t, _, test_df = _test(evidence, weights, offset)
    if as_printed:
        # As in `Sample.residual_df`, df that count more than the people give way to N − 2.
        widening, df = 1.0, test_df if test_df <= evidence.total_n - 1 else evidence.total_n - 2
    if df <= 1:
        raise refuse("this sample is too small to compare as r", "Check its n.")
    widened = t.times(widening)
    z = widened.through(lambda x: fisher_z_of(x, df))
    if abs(z.value) > LARGEST_FISHER_Z:
        raise refuse("this effect is too large to compare as r", "Check the SDs or the SE.")
    note = Note.of(
        "reduced_to_r",
        t=t.value,
        test_df=test_df if isfinite(test_df) else None,
        widened_t=widened.value if evidence.file.mixed and not as_printed else None,
        df=df,
        r=np.tanh(z.value),
    )
    result = of_fisher_z(evidence.form, z, df + 2)
    if evidence.file.mixed:
        plain = result.study.design
        design = plain.with_random_effects(plain.covariance * widening**2, test_df)
        result = replace(result, study=replace(result.study, design=design))
    return replace(result, notes=(note,), own_test=OwnTest(test_df, "t", sqrt(df) / widening))
