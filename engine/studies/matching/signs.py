"""Which way a published new result goes. That is never assumed."""

import numpy as np

from ...errors import InputError, refuse
from ...notes import Note
from ..evidence import Evidence

_WITH_SIGNS = "Give both results with their signs, as t, d or r."
_SAY = "Add 'direction': same if it goes the way that the original did, and opposite if not."


def directed(new: Evidence, original: Evidence) -> Evidence:
    """`new` with its sign on the original's axis. Both have one value, or the same two groups."""
    published = new.published
    factor = _factor(new, original)
    if published and (published.direction or not published.has_direction):
        word = published.direction or published.unsigned
        if word is None:
            raise _needs_direction(f"{published.converted.lead} has no sign", new)
        if not original.value:
            raise refuse("the original has no direction for the new study to share", _WITH_SIGNS)
        sign = np.sign(original.value) * (1 if word == "same" else -1)
        overrides = published.has_direction and (factor or 1) * new.value * sign < 0
        facts = {"word": word, "overrides": overrides, "said": bool(published.direction)}
        new = new.noting(Note.of("sign_from_direction", lead=published.converted.lead, **facts))
        return new if new.value * sign >= 0 else new.turned()
    if not (published and (published.unsigned or published.says_higher)):
        if original.published and not original.published.has_direction:
            raise _needs_direction(
                f"the original's {original.published.converted.lead} has no sign", new
            )
        if factor is None:
            raise _needs_direction("this sign could be of either group minus the other", new)
    if factor is None:
        factor = _first_weight(original)
    unsigned = original.published is not None and not original.published.has_direction
    if not _by_names(new, original) and (unsigned or original.contrast or len(original.names) > 1):
        new = new.noting(Note.of("sign_as_printed", agrees=new.value * factor * original.value > 0))
    return new if factor > 0 else new.turned()


def against_print(study: Evidence) -> bool:
    """Whether its value has the other sign than the published result that it comes from."""
    return study.published is not None and study.published.converted.t * study.value < 0


def _factor(new: Evidence, original: Evidence) -> float | None:
    """What takes the new value to the original's axis, or None if that can be read in two ways."""
    if _by_names(new, original):
        if len(original.names) == 2:
            return 1.0
        assert original.contrast and new.published
        return float(original.contrast.over(new.published.names)[0])
    if original.published:
        # Whatever turned the original's printed sign turns this one's too.
        return -1.0 if against_print(original) else 1.0
    if original.stands_alone or len(_own_names(original)) == 1:
        return _first_weight(original)
    # The first group minus the others, and what the claim expects, must be the same thing.
    if _first_weight(original) > 0 and original.value > 0:
        return 1.0
    return None


def _by_names(new: Evidence, original: Evidence) -> bool:
    if not new.published or len(new.published.names) != 2:
        return False
    if original.contrast:
        return original.contrast.is_pair and not original.contrast.lacking(new.published.names)
    return len(original.names) == 2 and not original.anonymous


def _own_names(original: Evidence) -> tuple[str, ...]:
    return original.reduced.study.names if original.reduced else original.names


def _first_weight(original: Evidence) -> float:
    if original.stands_alone or original.reduced is None:
        return 1.0
    weights = original.reduced.weights
    return float(np.sign(weights[weights != 0][0]))


def _needs_direction(cause: str, new: Evidence) -> InputError:
    message = f"{cause}, so the new study must say its direction: same or opposite"
    if new.published is None:
        return refuse(message, "Give the new study as a 'statistic', which takes a 'direction'.")
    return refuse(message, _SAY, "direction")
