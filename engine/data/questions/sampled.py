"""Columns that are named and shaped like stimuli, clusters or sites, and that a spec leaves out."""

import re
from collections.abc import Iterator

import numpy as np

from ...arrays import Indices
from ...spec.sources import RawData
from ...text import letters, name_key
from ..cells import Overlooked
from ..table.combinations import combined
from ..table.headings import SITES
from ..table.table import Table

# A lab that ran only one condition can still be a cluster.
_WORDS = {
    "site": SITES,
    "cluster": "cluster|class|classroom|school|teacher|team|dyad|couple|pair|family|household"
    f"|therapist|clinic|hospital|village|{SITES}",
    "stimulus": "stimulus|stimuli|stim|item|word|target|targetword|face|image|img|picture|photo"
    "|sentence|vignette|scenario|video|clip|headline",
}
_NAMED_LIKE = {
    key: re.compile(f"({words})(id|no|nr|num|number|code|name|file|index)?")
    for key, words in _WORDS.items()
}
# Fewer values are more likely the levels of a factor than a sample.
_FEWEST = {"site": 2, "cluster": 4, "stimulus": 4}


def is_named_like_a_sample(name: str) -> bool:
    return any(pattern.fullmatch(letters(name)) for pattern in _NAMED_LIKE.values())


def overlooked_columns(
    table: Table, source: RawData, rows: Indices, person: Indices
) -> Iterator[Overlooked]:
    """`rows` are the analysed rows of the table, and `person` is each one's."""
    used = [*source.group, *source.within, *source.covariates, *source.confirmed]
    used += [*source.identifiers[-1:], *source.sampled.values(), source.site or ""]
    # The key none answers for every column.
    answered = {"site": source.site, "cluster": source.cluster, "stimulus": source.stimulus}
    for key, pattern in _NAMED_LIKE.items():
        for name, column in table.columns.items():
            is_open = not answered[key] and name_key(name) not in map(name_key, used)
            if not (is_open and pattern.fullmatch(letters(name))):
                continue
            level = column.identities()[rows]
            values, pairs = np.unique(level), len(np.unique(combined([person, level])))
            varies_in_people = pairs > len(np.unique(person))
            is_shared = pairs >= 1.5 * len(values) and len(values) >= _FEWEST[key]
            if is_shared and varies_in_people == (key == "stimulus"):
                yield Overlooked(key, name, len(values))
