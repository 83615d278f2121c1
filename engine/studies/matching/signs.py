"""Which way a published result goes. That is never assumed."""

import numpy as np

from ...errors import Answer, InputError, Problem, refuse
from ...formatting import plain
from ...notes import Note
from ...text import listing, name_key, suggest
from ..contrast import Contrast
from ..evidence import Evidence

_DIRECTIONS = (
    Answer("It went the way that the original did", ("direction",), "same"),
    Answer("It went the opposite way", ("direction",), "opposite"),
)


def orient_original(original: Evidence, claim: Contrast, sign: float = 1.0) -> Evidence:
    """The original, turned so that its value has `sign` if it found what the claim says.

    A printed sign is that of the claim's first name minus the rest, unless `n` names two groups.
    """
    published = original.published
    if (support := _support_by_names(original, claim)) is not None:
        return _with_sign(original, support * sign)
    printed = published.converted.t if published else original.value
    if (published is None or published.converted.signed) and printed * claim.first_weight < 0:
        raise _contradicts(original, claim)
    return _with_sign(original.noting(Note.of("taken_to_support", claim=claim.text)), sign)


def orient_new(new: Evidence, claim: Contrast, sign: float = 1.0) -> Evidence:
    """A new result, turned so that its value has `sign` if it went the way of the claim."""
    published = new.published
    if published and published.way:
        return _with_stated_direction(new, sign)
    if (support := _support_by_names(new, claim)) is not None:
        return _with_sign(new, support * sign)
    if published and not published.converted.signed:
        raise _needs_direction(f"{published.converted.lead} has no sign", new)
    if published is None and len(claim.terms) > 1:
        raise refuse(
            f"the new study is one correlation, and the claim compares {listing(claim.used)}",
            "Give it with the same names: for a correlation in each group, add 'group'. If it is "
            "the r of this very comparison, give it as a 'statistic' with its 'direction'.",
        )
    if len(claim.terms) > 1:
        raise _needs_direction("this sign could be of either group minus the other", new)
    return new if claim.first_weight * sign > 0 else new.turned()


def directed(new: Evidence, original: Evidence) -> Evidence:
    """`new` with its sign on the original's axis. Both have one value, or the same two groups."""
    published, sign = new.published, float(np.sign(original.value))
    if published and published.way:
        if not sign:
            hint = "Give both results with their signs, as t, d or r."
            raise refuse("the original has no direction for the new study to share", hint)
        return _with_stated_direction(new, sign)
    if original.naming.contrast:
        return orient_new(new, original.naming.contrast)
    if len(original.names) == 2 and not original.naming.anonymous:
        return orient_new(new, Contrast.of_pair(original.names))
    if published and not published.has_direction:
        raise _needs_direction(f"{published.converted.lead} has no sign", new)
    first = original.published
    if first and not (published and (published.unsigned or published.higher)):
        if not first.has_direction:
            raise _needs_direction(f"the original's {first.converted.lead} has no sign", new)
        if against_print(original):
            raise _needs_direction("the original's printed sign is turned round", new)
    return new


def against_print(study: Evidence) -> bool:
    """Whether its value has the other sign than the published result that it comes from."""
    return study.published is not None and study.published.converted.t * study.value < 0


def _with_sign(study: Evidence, sign: float) -> Evidence:
    return study if study.value * sign >= 0 else study.turned()


def _support_by_names(study: Evidence, claim: Contrast) -> float | None:
    """1 if `higher`, or a sign of two named groups, agrees with the claim, and −1 if not."""
    published = study.published
    if published is None:
        return None
    if higher := published.higher:
        sides = _sides(claim)
        for name, side in sides.items():
            if name_key(name) == name_key(higher):
                return side
        raise refuse(f"the claim has no '{higher}'", suggest(higher, sides, "names"), "higher")
    if len(published.names) == 2 and published.converted.signed and claim.is_pair:
        return float(np.sign(published.converted.t * claim.over(published.names)[0]))
    return None


def _sides(claim: Contrast) -> dict[str, float]:
    """1 for each name on its higher side, and −1 for the others. A number counts as a name."""
    sides = {name: float(np.sign(claim.terms[name_key(name)])) for name in claim.used}
    if len(set(sides.values())) == 1:
        sides[plain(claim.level)] = -claim.first_weight
    return sides


def _with_stated_direction(new: Evidence, sign: float) -> Evidence:
    """`sign` is that of the original's value."""
    assert new.published
    published, lead = new.published, new.published.converted.lead
    said = bool(published.direction)
    if published.converted.printed.is_against_prediction and not said:
        return _with_sign(new.noting(Note.of("sign_from_p")), -sign)
    sign *= 1 if published.way == "same" else -1
    overrides = published.converted.signed and new.value * sign < 0
    facts = {"word": published.way, "overrides": overrides, "said": said}
    return _with_sign(new.noting(Note.of("sign_from_direction", lead=lead, **facts)), sign)


def _contradicts(original: Evidence, claim: Contrast) -> InputError:
    if original.published is None:
        hint = "Check the sign. If the groups were coded the other way round, reverse it."
        return refuse(f"the sign of this result goes against '{claim.text}'", hint)
    sides = _sides(claim)
    higher, lower = max(sides, key=sides.__getitem__), min(sides, key=sides.__getitem__)
    lead = original.published.converted.lead
    answers = (
        Answer(f"It found {claim.text}", ("higher",), higher),
        Answer("It found the reverse", ("higher",), lower),
    )
    message = f"as it is printed, {lead} goes against '{claim.text}'"
    hint = "Papers compare groups in either order. What did the original find?"
    return InputError(Problem(message, hint, answers=answers))


def _needs_direction(cause: str, new: Evidence) -> InputError:
    message = f"{cause}, so the new study must say its direction: same or opposite"
    if new.published is None:
        return refuse(message, "Give the new study as a 'statistic', which takes a 'direction'.")
    return InputError(Problem(message, path=("direction",), answers=_DIRECTIONS))
