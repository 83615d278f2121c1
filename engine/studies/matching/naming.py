"""A published original in the names that its claim uses.

This depends on the claim and not on the new study, so a plan reads its original just as the
finished report does.
"""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError
from ...hypothesis.matrices import Constraint
from ...hypothesis.parse import names_in, parse
from ...notes import Note
from ...published.converted import ReadAs
from ...published.design_words import BETWEEN, ONE_SAMPLE, PAIRED
from ...published.measures import measure_named
from ...text import name_key
from ..contrast import Contrast
from ..evidence import Evidence
from ..kinds import CORRELATION
from .conversion import printed_as_r
from .same_design import design_for
from .signs import orient_original
from .worked_back import in_cells, in_one_group, without_its_design


def named(
    original: Evidence, claims: Sequence[Sequence[str]], new_has_units: bool, as_printed: bool
) -> Evidence:
    """`claims` holds each hypothesis's texts. Their own mistakes are left for their reader.

    With `as_printed`, a test stays the r or the estimate that it is by itself, whatever its design.
    """
    own = original.published.names if original.published else ()
    if as_printed:
        original = without_its_design(original)
    try:
        used = names_in([text for texts in claims for text in texts])
        keys = set(map(name_key, used))
        if keys == {"r"} and "r" not in map(name_key, own):
            return printed_as_r(original)
        if not own and keys <= set(map(name_key, original.names)):
            return original
        names = own or tuple(used)
        constraints = parse(claims[0], names).constraints if used else _by_its_sign(original, own)
    except InputError:
        if own and len(original.names) == 1:
            # The reader then lists these as the names that the claim may use.
            contrast = Contrast(own, (0.0,) * len(own), 0.0, "")
            return replace(original, naming=replace(original.naming, contrast=contrast))
        return original
    if not constraints:
        return original
    claim = Contrast.of(constraints[0], names)
    if not as_printed:
        original = _in_its_design(original, claim, keys, _is_only(claim, claims))
    if len(original.names) > 2:
        return orient_original(original, claim)
    if len(original.names) == 2 and (own or (len(names) == 2 and claim.is_pair)):
        return _as_two_groups(original, original.names if own else names, claim, constraints)
    if len(names) == 1 and len(original.names) == 1 and original.kind != CORRELATION:
        if original.kind.own_units:
            return original.renamed(names)
        if not claim.bound:
            return orient_original(original.renamed(names), claim, claim.weights[0])
    if claim.bound and (
        claim.is_difference or not (new_has_units or _is_test_value(original, claim))
    ):
        # Its reader refuses the claim, since it is not this contrast.
        claim = replace(claim, bound=0.0)
    one_value = printed_as_r(original) if len(original.names) == 2 else original
    return orient_original(one_value.standing_for(claim), claim)


def against_a_value(original: Evidence, new: Evidence, claims: Sequence[Sequence[str]]) -> bool:
    """Whether a new one-sample t is the test of a claim in raw units, such as score > 50."""
    if not (original.has_raw_units and len(original.names) == 1):
        return False
    constraints = _constraints(claims, original.names)
    return any(
        c.constant and _is_test_value(new, Contrast.of(c, original.names)) for c in constraints
    )


def _in_its_design(original: Evidence, claim: Contrast, keys: set[str], only: bool) -> Evidence:
    """As the claim's cells or as one group's dz, if its design is known and gives that."""
    published, design = original.published, design_for(original, claim)
    if not (published and published.has_t) or not keys <= claim.terms.keys():
        return original
    if design == PAIRED and (len(claim.used) > 1 or not original.kind.own_units):
        return in_one_group(original)
    if claim.is_pair and published.converted.shape == ReadAs.TWO_GROUPS:
        return original
    # More cells than two are worked back from one comparison, and can tell of no other.
    if design == BETWEEN and claim.is_difference and (claim.is_pair or only):
        return in_cells(original, claim)
    return original


def _is_only(claim: Contrast, claims: Sequence[Sequence[str]]) -> bool:
    """Whether every hypothesis is the direction of this one comparison."""
    constraints = _constraints(claims, claim.names)
    return bool(constraints and not claim.bound) and all(
        c.relation != "=" and Contrast.of(c, claim.names).same_as(claim) for c in constraints
    )


def _constraints(claims: Sequence[Sequence[str]], names: Sequence[str]) -> list[Constraint]:
    """Those of every hypothesis, or none if one cannot be read."""
    try:
        return [c for texts in claims for c in parse(texts, names).constraints]
    except InputError:
        return []


def _by_its_sign(original: Evidence, own: tuple[str, ...]) -> Sequence[Constraint]:
    """What `same order` means for a result with an n for each of two groups."""
    if len(own) != 2 or len(original.names) == 2 or not original.value:
        return ()
    return parse(Contrast.of_pair(own if original.value > 0 else own[::-1]).text, own).constraints


def _as_two_groups(
    original: Evidence, names: tuple[str, ...], claim: Contrast, constraints: Sequence[Constraint]
) -> Evidence:
    assert original.published
    published, original = original.published, original.renamed(names)
    says_which = len(constraints) == 1 and constraints[0].relation != "=" and claim.bound >= 0
    if published.higher or (published.names and published.converted.signed):
        return orient_original(original, Contrast.of_pair(names))
    if says_which and claim.is_pair:
        return orient_original(original, claim, claim.over(names)[0])
    return original if published.names else original.noting(Note.of("sign_by_order", names=names))


def _is_test_value(study: Evidence, claim: Contrast) -> bool:
    """Whether the bound can be the test value of a one-sample t, as in score > 50."""
    design = study.published.converted.sample.design if study.published else None
    return design == ONE_SAMPLE and measure_named(claim.names[0]) is None
