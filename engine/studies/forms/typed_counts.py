"""Groups given as how many had an event, and of how many."""

from collections.abc import Sequence
from decimal import Decimal
from math import ceil, floor
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from ...arrays import Floats
from ...errors import Problems, refuse
from ...notes import Note
from ...published.figures import half_unit
from ...spec.scalars import OrPercent, Typed
from ...stats.counts import corrected_arcsine, of_counts
from ...stats.model import Box
from ..evidence import Evidence
from ..kinds import COUNTS, kind_named

# Under this size the normal model's error rates were not found to hold.
_FEWEST = 15


def _whole(events: Decimal) -> Decimal:
    if events < 0 or events != int(events):
        hint = "Give how many people it happened to. For a share of them use 'proportion'."
        raise refuse(f"{events} is not a possible count", hint)
    return events


def _share(proportion: Decimal) -> Decimal:
    if not 0 <= proportion <= 1:
        hint = "Give a value from 0 to 1, such as 0.39, or write 39%. For a count use 'events'."
        raise refuse(f"{proportion} is not a possible proportion", hint)
    return proportion


Events = Annotated[Typed, AfterValidator(_whole)]
Proportion = Annotated[Typed, OrPercent, AfterValidator(_share)]


def from_proportions(form: str, names: Sequence[str], n: Floats, proportions: Floats) -> Evidence:
    small = [name for name, size in zip(names, n, strict=True) if size < _FEWEST]
    notes = (Note.of("small_counts", groups=small, fewest=_FEWEST),) if small else ()
    kind = kind_named(COUNTS.name, len(names))
    return Evidence(form, kind, tuple(names), n, of_counts(n, proportions), notes=notes)


def read_counts(
    sizes: dict[str, int], events: dict[str, Decimal], typed: dict[str, Decimal]
) -> tuple[Floats, Box | None, list[Note]]:
    """Each group's proportion, from its `events` or its `typed` one, and what rounding hides."""
    problems = Problems()
    for name, count in events.items():
        if count > sizes[name]:
            message = f"{count} events are more than the {sizes[name]} people in this group"
            hint = "Each person counts once. For several trials each, give means and SDs."
            problems.add(message, hint, name, "events")
    problems.raise_any()
    # A proportion that is typed as 0 or 1 is no cruder than one with two decimals.
    half = half_unit(p if 0 < p < 1 else Decimal("0.00") for p in typed.values()) if typed else 0
    ranges, recovered, impossible = [], {}, []
    for name, n in sizes.items():
        if name in events:
            ranges.append(np.full(3, int(events[name]) / n))
            continue
        p = float(typed[name])
        least, most = max(ceil((p - half) * n - 1e-9), 0), min(floor((p + half) * n + 1e-9), n)
        if least == most:
            recovered[name] = least
            ranges.append(np.full(3, least / n))
        elif least < most:
            ranges.append(np.array([least / n, p, most / n]))
        else:
            impossible.append(name)
            ranges.append(np.array([p - half, p, p + half]).clip(0, 1))
    notes = [Note.of("events_recovered", events=recovered)] if recovered else []
    notes += [Note.of("proportion_impossible", groups=impossible)] if impossible else []
    low, proportions, high = np.array(ranges).T
    if (low == high).all():
        return proportions, None, notes
    total = np.array(list(sizes.values()), dtype=float)
    return proportions, Box(corrected_arcsine(total, low), corrected_arcsine(total, high)), notes
