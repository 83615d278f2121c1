"""Invented studies at several sites."""

import re

import pandas as pd

import replicheck
from replicheck.report.render import Renderer
from replicheck.result.whole import WholeResult
from replicheck.verify.recompute import recompute
from replicheck.verify.record import Record
from replicheck.verify.unchecked import not_checked
from support import groups

ORIGINAL = groups(a=(50, 5.6, 1), b=(50, 5, 1), c=(50, 4.4, 1))
TWO = groups(a=(50, 5.6, 1), b=(50, 5, 1))
# A site's place and year, then n, M and SD of a, b and c.
LABS = {
    "Aarhus": ("lab", 2014, (40, 5.5, 1.0), (42, 5.0, 1.1), (38, 4.6, 0.9)),
    "Bogotá": ("web", 2015, (120, 5.1, 1.2), (110, 5.2, 1.0), (115, 4.5, 1.1)),
    "Cork": ("lab", 2015, (25, 6.1, 0.8), (22, 5.2, 0.9), (27, 5.3, 1.0)),
    "Delhi": ("web", 2017, (64, 4.9, 1.4), (70, 4.4, 1.3), (66, 3.5, 1.2)),
    "Essen": ("lab", 2018, (33, 5.8, 1.0), (35, 5.0, 1.0), (30, 4.8, 1.1)),
    "Fez": ("web", 2020, (90, 5.3, 0.9), (85, 5.0, 1.0), (80, 4.3, 0.9)),
    "Graz": ("lab", 2021, (18, 5.9, 1.1), (20, 5.1, 1.2), (19, 4.9, 1.0)),
}


def summaries(names="ab", sites=7, **keys):
    """The section of a new study at the first so many sites."""
    rows = [
        (site, place, year, name, *cell)
        for site, (place, year, *cells) in list(LABS.items())[:sites]
        for name, cell in zip(names, cells, strict=False)
    ]
    table = pd.DataFrame(rows, columns=["lab", "place", "year", "group", "n", "mean", "sd"])
    return {"summaries": {"file": table, "site": "lab", **keys}}


def run(new, h_rf="a > b", original=TWO, **more):
    return replicheck.run({"original": original, "new": new, "h_rf": h_rf, **more})


def text_of(result):
    """The report or plan as one line of plain text."""
    markdown = Renderer().report(WholeResult.of(result.to_dict())).content("md").decode()
    return " ".join(re.sub(r"[*\\]", "", markdown).split())


def verified(result):
    record = Record.model_validate(result.to_dict())
    chapters = list(recompute(record, 2**14))
    assert not [words for words in not_checked(record, chapters) if "these fields" in words]
    assert [x for chapter in chapters for x in chapter.disagreements] == []
    return True
