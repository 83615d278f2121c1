"""Whole commands, from a cold start, in units of I or B."""

import subprocess
import sys
import tempfile
from math import inf
from pathlib import Path

import numpy as np
import yaml

import designs
from replicheck.resources import examples
from yardsticks import baseline_seconds, import_seconds, seconds

REPLICATE = Path(sys.executable).with_name("replicate")


def measure(seed: int) -> list[tuple[str, float, float]]:
    with tempfile.TemporaryDirectory() as folder:

        def taken(*arguments: object, repeats: int = 5) -> float:
            command = [REPLICATE, *map(str, arguments)]
            return seconds(
                lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True),
                repeats,
            )

        large = Path(folder) / "large.yaml"
        large.write_text(yaml.safe_dump(designs.spec(np.random.default_rng(seed), "blocks", 16)))
        fischer, unit = examples()["fischer"], import_seconds()
        rows = [
            ("--help (I)", taken("--help") / unit, 0.4),
            ("check, Fischer (I)", taken("check", fischer) / unit, 0.7),
            ("check, 16 groups in blocks (I)", taken("check", large) / unit, 0.7),
        ]
        # A folder each, since a run also refreshes the formats that it finds there.
        for suffix, limit in (("json", 1.1), ("html", 2.2), ("docx", 2.5), ("pdf", 3.5)):
            ratio = taken("run", fischer, "--format", suffix, "-o", suffix) / unit
            rows.append((f"run, Fischer to {suffix} (I)", ratio, limit))
        ratio = taken("run", examples()["statistic"], "-o", "one") / unit
        rows.append(("run, one comparison to html (I)", ratio, 1.6))
        once = {
            "run, 16 groups in blocks, to html and pdf": ("run", large, "--format", "html,pdf"),
            "run, a plan to pdf": ("run", examples()["plan"], "--format", "pdf"),
            "verify, Fischer": ("verify", "json/fischer.json"),
        }
        rows += [(f"{label} (I)", taken(*x, repeats=1) / unit, inf) for label, x in once.items()]
        return [*rows, ("reproduce (B)", taken("reproduce", repeats=1) / baseline_seconds(), 100)]
