"""Which site each row belongs to."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note
from ...spec.sources import Grouped
from ...text import letters
from ..questions.totals import TOTAL, totals_question
from ..table.numbers import is_number
from .grouping import Partition, ask_about_na, is_absent, strays
from .selection import Selection

# A group may be called Combined, but hardly a site.
_POOLED = re.compile(
    rf"{TOTAL.pattern}|(all|pooled|combined|total|whole|full|overall)( (sample|labs|data|studies))?"
)


def find_sites(source: Grouped, selection: Selection) -> Partition:
    """Without a `site` column, all rows are at one site that has no name."""
    if not source.site:
        return Partition([""], np.zeros(len(selection.rows), dtype=np.intp))
    column = selection.table.columns[source.site]
    ask_about_na(source, selection, source.site, "site")
    of_row, codes = pd.factorize(column.codes[selection.rows])
    names: dict[str, tuple[int, str]] = {}
    indices = []
    for index, code in enumerate(codes):
        level = column.levels[code]
        if is_absent(level, selection.named, set()):
            indices.append(-1)
            continue
        if _POOLED.fullmatch(level.keys[0]) and level.keys[0] not in selection.named:
            row = int(selection.rows[np.argmax(of_row == index)])
            raise InputError(totals_question(selection.table, row, source, source.site))
        indices.append(names.setdefault(level.keys[0], (len(names), level.shown))[0])
    sites = Partition([name for _, name in names.values()], np.array(indices).take(of_row))
    # What only a person or two typed may be their own name, so documents give its row instead.
    shown, few = list(sites.names), strays(source, selection, sites)
    for count, index in enumerate(few, 1):
        line = selection.table.line(selection.rows[np.argmax(sites.of_row == index)])
        shown[index] = f"unnamed {count} (row {line})"
    selection.notes.extend(_lookalikes(sites.names, shown))
    return Partition(shown, sites.of_row)


def _lookalikes(sites: Sequence[str], shown: Sequence[str]) -> Iterator[Note]:
    """The spec does not list the sites, so nothing else would catch a slip in one."""
    seen: dict[str, str] = {}
    for site, name in zip(sites, shown, strict=True):
        if (first := seen.setdefault(letters(site), name)) != name and not is_number(site):
            yield Note.of("similar_sites", first=first, second=name)
