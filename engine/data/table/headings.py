"""What summary tables usually call their columns."""

import re

from ...text import letters

_USUAL = {
    "group": "(group|condition|cell)s?(name)?|name|cond|treatment|arm",
    "n": "n|size|samplesize|count|validn|participants",
    "mean": "m|means?|average|avg",
    "sd": "s|sd|stdev|std|stddev|stddeviation|standarddeviation",
}


def heading_role(heading: str) -> str | None:
    """Whether a column with this heading would hold the group, n, mean or sd."""
    key = letters(heading)
    return next((role for role, words in _USUAL.items() if re.fullmatch(words, key)), None)
