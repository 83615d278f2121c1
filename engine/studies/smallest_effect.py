"""`plan.smallest_effect`, in the unit that the studies are compared in."""

from math import sqrt

from ..errors import Answer, InputError, Problem, refuse
from ..formatting import plain
from ..published.converted import ReadAs
from ..published.design_words import BETWEEN, ONE_SAMPLE
from ..published.implied import design_of
from ..spec.plan import PlanSpec, SmallestEffect
from .evidence import Evidence
from .kinds import CORRELATION, COUNTS, RATIOS

_KEY = "smallest_effect"
_UNITS = {CORRELATION.name: "r", COUNTS.name: "h", RATIOS.name: "ratio"}
_IN_WORDS = {"d": "a d", "dz": "a dz", "r": "an r", "h": "Cohen's h", "ratio": "a ratio"}


def in_the_originals_unit(plan: PlanSpec, original: Evidence) -> float | None:
    """As readers know it: a d, dz, h, r, ratio or estimate. Problems have paths from `plan` on."""
    typed, own = plan.smallest_effect, unit_of(original)
    if not isinstance(typed, SmallestEffect):
        return typed
    unit, size = typed.typed
    if unit == own or (unit == "d" and own == "dz" and not _is_paired(original)):
        return size
    if unit not in _units(original):
        units = " or ".join(_units(original))
        message = f"the studies are compared in {own}, which {unit} cannot be turned into"
        raise refuse(message, f"Give it as {units}. A test gives a d only with its 'design'.", _KEY)
    # Of two equal groups (Cohen, 1988, equation 2.2.6).
    if unit == "d":
        return size / sqrt(size**2 + 4)
    if size >= 1:
        raise refuse(f"{size:g} is not a possible correlation", "Give a value below 1.", _KEY)
    return 2 * size / sqrt(1 - size**2)


def require_unit(plan: PlanSpec, original: Evidence, new: Evidence | None = None) -> None:
    """A bare number will do only for studies that are compared in the unit that they came in."""
    is_converted = _is_converted(original) or (new is not None and _changed_unit(new))
    if isinstance(size := plan.smallest_effect, float) and is_converted:
        answers = tuple(
            Answer(f"It is {_IN_WORDS.get(unit, 'an estimate')}", (_KEY,), {unit: plain(size)})
            for unit in _units(original)
        )
        message = "the smallest effect needs its unit, as the studies' results are converted"
        raise InputError(Problem(message, path=(_KEY,), answers=answers))


def unit_of(original: Evidence) -> str:
    """The key of `SmallestEffect` in which the study's effects are measured."""
    kind = original.kind
    if kind.has_sd:
        return "d" if kind.design.separate_samples else "dz"
    return _UNITS.get(kind.name, "estimate")


def _units(original: Evidence) -> list[str]:
    """Its own unit and, for separate groups, the other of d and r."""
    own = unit_of(original)
    given = original.unconverted.study if original.unconverted else original
    is_between = given.kind.has_sd and given.kind.has_d and len(given.names) > 1
    if given.published:
        is_between = design_of(given.published.converted) == BETWEEN
    return ["d", "r"] if is_between and own in ("d", "r") else [own]


def _is_paired(original: Evidence) -> bool:
    """A d of paired scores has several meanings, and that of one sample has one."""
    if original.published:
        return original.published.converted.sample.design != ONE_SAMPLE
    return original.kind.design.repeated


def _changed_unit(study: Evidence) -> bool:
    return study.unconverted is not None and unit_of(study) != unit_of(study.unconverted.study)


def _is_converted(original: Evidence) -> bool:
    if original.unconverted:
        return _changed_unit(original)
    if original.published is None:
        return False
    result = original.published.converted
    is_r = result.shape == ReadAs.CORRELATION
    return result.is_reread or (is_r and not result.lead.measure.is_correlation)
