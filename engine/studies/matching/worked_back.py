"""A published test as the standardised effect that it is in the claim's design."""

from dataclasses import replace
from math import sqrt, tanh

import numpy as np

from ...errors import Answer, InputError, Problem, refuse
from ...formatting import plain
from ...notes import Note
from ...published.converted import Converted, ReadAs
from ...published.design_words import BETWEEN, PAIRED
from ...published.figures import Rounded
from ...published.implied import printed_d
from ...text import listing, name_key
from ..contrast import Contrast
from ..evidence import Evidence
from ..forms.statistic import from_published
from .same_design import refuse_misfit_d

# More df than this are lost to missing data or to covariates, and not to cells.
_MOST_CELLS = 12


def in_cells(study: Evidence, claim: Contrast) -> Evidence:
    """Separate groups in SDs, whose test of the claim is the printed one: d = t·√Σ(c²/n).

    The cells are equal unless `n` gives their sizes. Its value is the claim's comparison or, of
    two groups, the first minus the second, and has the printed sign.
    """
    assert study.published
    published, result = study.published, study.published.converted
    refuse_misfit_d(study, claim)
    require_sizes(study, claim)
    sizes: dict[str, float] = dict(zip(published.names, result.sample.groups, strict=True))
    sizes = {name: n for name, n in sizes.items() if name_key(name) in claim.terms}
    if not sizes:
        _ask_about_other_cells(result, claim)
        total = result.sample.n or result.residual_df + len(claim.used)
        sizes = dict.fromkeys(claim.used, total / len(claim.used))
    if min(sizes.values()) <= 1:
        raise refuse("this sample is too small for the claim's groups", "Check n and the df.")
    # Even Welch's test has the df of its smallest group.
    if result.df < min(sizes.values()) - 1:
        message = f"the test has {plain(result.df)} df, too few for groups of this size"
        raise refuse(message, "Check n. It counts the people in this test.", "n")
    n, cells = np.array(list(sizes.values())), Contrast.of_pair(tuple(sizes)[:2])
    if not claim.is_pair:
        cells = claim
    d = _t(result).times(sqrt((cells.over(list(sizes)) ** 2 / n).sum()) / cells.multiple)
    if result.df % 1 and (own := printed_d(result)) and not own.rounded.size().overlaps(d.size()):
        note = Note.of("welch_d_differs", printed=str(own), d=abs(d.value))
        result = replace(result, misfits=(*result.misfits, note))
    result = _reread(result, ReadAs.TWO_GROUPS, d, BETWEEN)
    return from_published(replace(published, converted=result, cells=cells), sizes)


def _ask_about_other_cells(result: Converted, claim: Contrast) -> None:
    """A main effect is of all of a model's cells, and a simple effect of only some."""
    n, df, named = result.sample.n, result.sample.df, len(claim.used)
    if not (n and df) or df % 1 or not named < n - df <= _MOST_CELLS:
        return
    cells = round(n - df)
    answers = tuple(
        Answer(label, ("n",), dict.fromkeys(claim.used, str(round(n / share))))
        for label, share in (
            (f"All of them, in {named} equal groups", named),
            (f"Only {named} of {cells} equal groups", cells),
        )
    )
    message = f"{plain(n)} participants and {plain(df)} df point to a study of {cells} groups"
    hint = "The size of the effect depends on how many people this test compared."
    raise InputError(Problem(message, hint, ("n",), answers=answers))


def in_one_group(study: Evidence) -> Evidence:
    """A paired or one-sample test as dz = t/√n, with its printed sign."""
    assert study.published
    result = study.published.converted
    if result.shape == ReadAs.ONE_GROUP:
        return study
    sample = result.sample.as_one_group()
    n = sample.n or 0
    result = replace(result, df=n - 1, sample=sample)
    result = _reread(result, ReadAs.ONE_GROUP, _t(result).times(1 / sqrt(n)), PAIRED)
    return from_published(replace(study.published, converted=result))


def without_its_design(study: Evidence) -> Evidence:
    """A paired or one-sample test as the r that it is read as without a design."""
    published = study.published
    if not published or published.converted.shape != ReadAs.ONE_GROUP:
        return study
    result = published.converted
    result = replace(result, shape=ReadAs.CORRELATION, effect=result.fisher_z.through(tanh))
    return from_published(replace(published, converted=result))


def require_sizes(study: Evidence, claim: Contrast) -> None:
    names = study.published.names if study.published else ()
    if names and (lacking := claim.lacking(names)):
        hint = f"Its n names: {listing(names)}."
        raise refuse(f"the claim's '{lacking[0]}' has no n in this study", hint, "n")


def _t(result: Converted) -> Rounded:
    t = result.t_range
    return t.times(result.t / t.value) if t.value else t


def _reread(result: Converted, shape: ReadAs, effect: Rounded, design: str) -> Converted:
    sample = replace(result.sample, design=result.sample.design or design)
    return replace(result, shape=shape, effect=effect, se=None, sample=sample, is_reread=True)
