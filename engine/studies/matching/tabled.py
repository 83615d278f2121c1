"""A table of effects in the original's terms. It is of one comparison, and is never converted."""

from dataclasses import replace

import numpy as np

from ...errors import Answer, InputError, Problem, refuse, within
from ...notes import Note
from ...published.design_words import PAIRED
from ...stats.model import Design, Study
from ...text import name_key, suggest
from ..contrast import Contrast
from ..evidence import Evidence
from ..kinds import CORRELATION, COUNTS, MEANS, RATIOS
from .conversion import Conversion, as_dz, as_log_ratio, as_r, in_named_cells, printed_as_r
from .same_design import design_for


def is_bare_table(study: Evidence) -> bool:
    """Whether it is a table of effects that has not yet been set beside the original."""
    return study.form == "effects" and study.naming.anonymous


def table_in_terms_of(original: Evidence, table: Evidence) -> Evidence | None:
    """None unless the original is itself one such effect, or the two groups of a d."""
    if original.kind.name != table.kind.name or original.naming.contrast:
        return None
    if len(original.names) == 1:
        if table.file.higher:
            raise refuse("there are no groups to be higher", "Remove it.", "effects", "higher")
        return table.renamed(original.names)
    if len(original.names) > 2 or not original.kind.has_groups or original.naming.anonymous:
        return None
    pair = Contrast.of_pair(original.names)
    with within("effects"):
        return _in_cells(_signed(table, pair, is_plain=original.value >= 0), pair)


def original_on_its_scale(
    original: Evidence, table: Evidence, claim: Contrast
) -> Conversion | None:
    """What takes the original to the table's scale; None if it is there already."""
    kind = table.kind
    if kind == CORRELATION:
        has_names = not (original.naming.contrast or original.naming.anonymous)
        return (lambda study: as_r(study, claim)) if has_names else printed_as_r
    if original.kind.name == kind.name and original.naming.contrast:
        return None
    if kind.has_sd and original.kind.has_sd and design_for(original, claim) == PAIRED:
        return lambda study: as_dz(study, claim)
    if kind.has_sd and original.kind.name == MEANS.name and not original.naming.anonymous:
        return lambda study: in_named_cells(study, claim)
    if kind == RATIOS and original.kind.name == COUNTS.name and claim.is_difference:
        return lambda study: as_log_ratio(study, claim, RATIOS, of_odds=True)
    raise refuse(
        "the original cannot be put on the scale of these effects",
        "Give it as the same kind of effect under 'statistic' or 'estimates', and name its groups "
        "in the claim. Any original can be compared with effects of the kind r.",
        "kind",
    )


def orient_table(table: Evidence, before: Evidence, claim: Contrast) -> Evidence:
    """`before` is the original on the table's scale."""
    if len(before.names) == 1 and not before.naming.contrast:
        return table.renamed(before.names)
    # The left side minus the right, and the claim's direction, are one reading only with a >.
    signed = _signed(table, claim, is_plain=claim.first_weight > 0)
    if len(before.names) == 1:
        return signed.renamed(before.names).labelled(before.naming.labels)
    return _in_cells(signed, claim).in_order_of(before.names)


def _signed(table: Evidence, claim: Contrast, is_plain: bool) -> Evidence:
    """With effects that are positive where the claim holds."""
    if table.file.higher:
        if (weight := claim.terms.get(name_key(table.file.higher))) is None:
            hint = suggest(table.file.higher, claim.used, "names")
            raise refuse(f"the comparison has no '{table.file.higher}'", hint, "higher")
        return table if weight > 0 else table.turned()
    if len(claim.used) == 1:
        return table if claim.first_weight > 0 else table.turned()
    # Effects that seem to go against the claim may only take the groups in the other order.
    if is_plain and table.value >= 0:
        return table.noting(Note.of("effects_signed", claim=claim.text))
    sides = {claim.terms[name_key(name)] > 0: name for name in claim.used}
    answers = tuple(Answer(f"{name} is higher", ("higher",), name) for name in sides.values())
    message = "a positive effect in this table could mean that either group is higher"
    raise InputError(Problem(message, "Which is it?", answers=answers))


def _in_cells(study: Evidence, claim: Contrast) -> Evidence:
    """Equal groups with an SD of 1, whose comparison has the study's value and variance."""
    weights = claim.over(claim.used) / claim.multiple
    share = 1 / (weights @ weights)
    covariance = study.study.design.covariance[0, 0] * share * np.eye(len(weights))
    design = Design(covariance, np.inf, np.ones(len(weights)))
    return replace(
        study,
        kind=MEANS,
        names=claim.used,
        n=np.full(len(weights), study.total_n / len(weights)),
        study=Study(study.value * share * weights, design, np.ones(len(weights))),
        sites={name: _in_cells(site, claim) for name, site in study.sites.items()},
        naming=replace(study.naming, anonymous=False),
    )
