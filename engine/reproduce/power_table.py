"""Table 3 of the first paper, what its text says about it, and the misprint in Table 2."""

from statistics import fmean

from ..api import power, sample_size
from ..stored import Json
from . import as_printed
from .examples import named, study

# Rounding and three binomial standard errors make .02 for 10,000 draws. Each published cell also
# rests on a simulated critical value, whose error passes into power.
TOLERANCE = 0.04
# Table 2's smallest original pattern, reversed. It has the f = .10 that the table states.
H_A = as_printed.H_A_AS_PRINTED | {2: as_printed.ORIGINAL_MEANS[0.10][::-1]}

Means = tuple[float, ...]


def power_table() -> Json:
    blocks = [_block(h_rf, h_a, H_A[h_a]) for h_rf, h_a in as_printed.TABLE_3_BLOCKS]
    on_the_edge = [
        cell["ours"]
        for block in blocks
        for row in block["rows"]
        for cell in row["cells"]
        if block["h_a"] == 1 and row["f"] <= as_printed.MEDIUM_F
    ]
    return {
        "source": as_printed.TABLE_3_SOURCE,
        "draws": as_printed.TABLE_3_DRAWS,
        "tolerance": TOLERANCE,
        **_agreement(blocks),
        "blocks": blocks,
        "quoted": {
            "on_the_edge": as_printed.POWER_ON_THE_EDGE.beside(max(on_the_edge)),
            **{f"ceiling_{k}": q.beside(_ceiling(k)) for k, q in as_printed.CEILINGS.items()},
        },
    }


def misprinted_alternative(table: Json) -> Json:
    """The half of Table 3 that depends on the second alternative, under both readings of it."""
    corrected = [block for block in table["blocks"] if block["h_a"] == 2]
    printed = [_block(block["h_rf"], 2, as_printed.H_A_AS_PRINTED[2]) for block in corrected]
    return {
        reading: {
            "means": blocks[0]["h_a_means"],
            **_agreement(blocks),
            "published": [cell["published"] for cell in _cells(blocks)],
            "differences": [cell["difference"] for cell in _cells(blocks)],
        }
        for reading, blocks in (("as_printed", printed), ("corrected", corrected))
    }


def _block(h_rf: int, h_a: int, means: Means) -> Json:
    column = as_printed.TABLE_3_BLOCKS.index((h_rf, h_a))
    rows = []
    for (f, n), printed in as_printed.TABLE_3.items():
        original = study(as_printed.ORIGINAL_MEANS[f], n, 1.0)
        cells = [
            _cell(original, new_n, h_rf, means, value)
            for new_n, value in zip(as_printed.NEW_SIZES, printed[column], strict=True)
        ]
        rows.append({"f": f, "original_n": n, "cells": cells})
    return {"h_rf": h_rf, "h_a": h_a, "h_a_means": list(means), "rows": rows}


def _cell(original: Json, new_n: int, h_rf: int, means: Means, printed: float) -> Json:
    ours = power(original, new_n, as_printed.H_RF[h_rf], h_a={"means": named(means)})
    difference = ours.power - printed
    return {
        "new_n": new_n,
        "published": printed,
        "ours": ours.power,
        "se": ours.power_se,
        "difference": difference,
        "agrees": abs(difference) <= TOLERANCE,
    }


def _cells(blocks: list[Json]) -> list[Json]:
    return [cell for block in blocks for row in block["rows"] for cell in row["cells"]]


def _agreement(blocks: list[Json]) -> Json:
    cells = _cells(blocks)
    gaps = [abs(cell["difference"]) for cell in cells]
    return {
        "count": len(cells),
        "agreeing": sum(cell["agrees"] for cell in cells),
        "agrees": all(cell["agrees"] for cell in cells),
        "largest_difference": max(gaps),
        "mean_difference": fmean(gaps),
        "largest_se": max(cell["se"] for cell in cells),
    }


def _ceiling(h_rf: int) -> float:
    """Where power against equal means levels off, for the table's most precise original."""
    f, n = max(as_printed.TABLE_3)
    search = sample_size(study(as_printed.ORIGINAL_MEANS[f], n, 1.0), as_printed.H_RF[h_rf])
    return search.peak_power
