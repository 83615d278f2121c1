"""Paths and reference cases shared by the tests."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"

needs_shared_data = pytest.mark.skipif(
    not SHARED_DATA.is_dir(), reason="other people's data files are not part of the project"
)


def reference(name):
    """The contents of tests/reference/<name>.json."""
    return json.loads((ROOT / "tests" / "reference" / f"{name}.json").read_text(encoding="utf-8"))


def groups(**summaries):
    """A study section from name=(n, mean, sd)."""
    keys = ("n", "mean", "sd")
    return {"groups": {g: dict(zip(keys, row, strict=True)) for g, row in summaries.items()}}


FISCHER = """\
title: Fischer
original:
  groups:
    low:  {n: 28, mean: 0.36, sd: 1.08}
    high: {n: 28, mean: -0.19, sd: 0.53}
    ego:  {n: 28, mean: -0.18, sd: 0.81}
new:
  groups:
    low:  {n: 48, mean: -0.07, sd: 0.45}
    high: {n: 47, mean: -0.05, sd: 0.47}
    ego:  {n: 45, mean: 0.13, sd: 0.64}
h_rf: low > (high, ego)
"""
