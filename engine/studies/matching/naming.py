"""A published original in the names that its claim uses.

This depends on the claim and not on the new study, so a plan reads its original just as the
finished report does.
"""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError
from ...hypothesis.matrices import Constraint
from ...hypothesis.parse import names_in, parse
from ...hypothesis.syntax import spell
from ...notes import Note
from ...published.designs import ONE_SAMPLE
from ...published.measures import measure_named
from ...text import name_key
from ..contrast import Contrast
from ..evidence import Evidence
from ..kinds import CORRELATION
from .conversion import as_printed


def named(original: Evidence, claims: Sequence[Sequence[str]], new_has_units: bool) -> Evidence:
    """`claims` holds each hypothesis's texts. Their own mistakes are left for their reader."""
    own = original.published.names if original.published else ()
    try:
        used = names_in([text for texts in claims for text in texts])
        keys = set(map(name_key, used))
        if keys == {"r"} and "r" not in map(name_key, own):
            return as_printed(original)
        if not used:
            return _by_its_sign(original, own)
        if not own and keys <= set(map(name_key, original.names)):
            return original
        names = own or tuple(used)
        constraints = parse(claims[0], names).constraints
    except InputError:
        if own and len(original.names) == 1:
            # The reader then lists these as the names that the claim may use.
            return replace(original, contrast=Contrast(own, (0.0,) * len(own), 0.0, ""))
        return original
    claim = Contrast.of(constraints[0], names)
    if len(original.names) == 2 and (own or (len(names) == 2 and claim.is_pair)):
        return _as_two_groups(original, names, constraints)
    if len(names) == 1 and len(original.names) == 1 and original.kind != CORRELATION:
        if original.kind.own_units:
            return original.renamed(names)
        if not claim.bound:
            return _supporting(original.renamed(names), claim.weights[0], claim)
    if claim.bound and (claim.is_difference or not (new_has_units or _tests_it(original, claim))):
        # Its reader refuses the claim, since it is not this contrast.
        claim = replace(claim, bound=0.0)
    return _standing_for(as_printed(original) if len(original.names) == 2 else original, claim)


def against_a_value(original: Evidence, new: Evidence, claims: Sequence[Sequence[str]]) -> bool:
    """Whether a new one-sample t is the test of a claim in raw units, such as score > 50."""
    if not (original.has_raw_units and len(original.names) == 1):
        return False
    try:
        constraints = [c for texts in claims for c in parse(texts, original.names).constraints]
    except InputError:
        return False
    return any(c.constant and _tests_it(new, Contrast.of(c, original.names)) for c in constraints)


def _by_its_sign(original: Evidence, own: tuple[str, ...]) -> Evidence:
    """What `same order` means for a result with an n for each of two groups."""
    if len(own) != 2 or len(original.names) == 2 or not original.value:
        return original
    sign = 1.0 if original.value > 0 else -1.0
    higher, lower = map(spell, own[:: int(sign)])
    return _standing_for(original, Contrast(own, (sign, -sign), 0.0, f"{higher} > {lower}"))


def _as_two_groups(
    original: Evidence, names: tuple[str, ...], constraints: Sequence[Constraint]
) -> Evidence:
    assert original.published
    claim = Contrast.of(constraints[0], names)
    says_which = len(constraints) == 1 and constraints[0].relation != "=" and claim.bound >= 0
    if original.published.names and (original.published.has_direction or not says_which):
        return original
    if not says_which:
        return original.renamed(names).noting(Note.of("sign_by_order", names=names))
    return _supporting(original.renamed(names), claim.weights[0], claim)


def _standing_for(original: Evidence, claim: Contrast) -> Evidence:
    """With one value, which is positive where the claim holds."""
    original = original.standing_for(claim)
    published = original.published
    if published and len(published.names) == 2 and published.has_direction and claim.is_pair:
        return original if claim.weights[0] > 0 else original.turned()
    return _supporting(original, 1.0, claim)


def _supporting(original: Evidence, sign: float, claim: Contrast) -> Evidence:
    original = original.noting(Note.of("taken_to_support", claim=claim.text))
    return original if original.value * sign >= 0 else original.turned()


def _tests_it(study: Evidence, claim: Contrast) -> bool:
    """Whether the bound can be the test value of a one-sample t, as in score > 50."""
    design = study.published.converted.sample.design if study.published else None
    return design == ONE_SAMPLE and measure_named(claim.names[0]) is None
