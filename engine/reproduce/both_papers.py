"""Both papers recomputed into one result, from which every format is rendered."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..stored import Json
from ..version import FORMAT, GENERATOR, VERSION
from .as_printed import EXAMPLE_DRAWS
from .comparison import STANDARD_ERRORS
from .examples import worked_examples
from .p_rep_accuracy import misprinted_formula, p_rep_accuracy
from .power_table import misprinted_alternative, power_table
from .uniformity import misprinted_variance, uniformity

_SEED = 1


def reproduce() -> Json:
    table, accuracy = power_table(), p_rep_accuracy()
    uniform, examples = uniformity(np.random.default_rng(_SEED)), worked_examples()
    first = [table["quoted"], uniform, examples]
    return {
        "format": FORMAT,
        "generator": GENERATOR,
        "version": VERSION,
        "title": "The two papers, recomputed",
        "seed": _SEED,
        **_tally([table["blocks"], first, accuracy]),
        "quoted": {"prior_predictive": _tally(first), "p_rep": _tally(accuracy)},
        "allowance": {"standard_errors": STANDARD_ERRORS, "example_draws": EXAMPLE_DRAWS},
        "table_3": table,
        "uniformity": uniform,
        "examples": examples,
        "p_rep": accuracy,
        "misprints": {
            "alternative": misprinted_alternative(table),
            "variance": misprinted_variance(uniform),
            "formula": misprinted_formula(accuracy),
        },
    }


def _tally(part: Any) -> Json:
    agreements = list(_agreements(part))
    return {"count": len(agreements), "agreeing": sum(agreements), "agrees": all(agreements)}


def _agreements(part: Any) -> Iterator[bool]:
    """The outcome of every comparison, however deep, so that the summary can miss none."""
    if isinstance(part, dict) and "agrees" in part:
        yield part["agrees"]
    elif isinstance(part, dict | list):
        for value in part.values() if isinstance(part, dict) else part:
            yield from _agreements(value)
