"""The fit of a mixed model with its df, beside lmerTest and glmer, in processor time.

python benchmarks/mixed_speed.py [--slopes]     needs Rscript with lmerTest

InstEval has random intercepts, as in lme4's manual, or with --slopes those of `service` too.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from mixed_studies import Rows, with_stimuli

from replicheck.stats.mixed.equations import Unit
from replicheck.stats.mixed.fit import MixedFit
from replicheck.stats.mixed.reml import fit_linear

LIMIT = 0.5
PAIR = np.array([[1.0, -1]])
_IN_R = """
suppressMessages(library(lmerTest))
given <- commandArgs(TRUE)
d <- read.csv(given[1])
model <- as.formula(given[2])
fitter <- if (given[3] == "True") function(...) glmer(..., family = binomial) else lmer
fit <- function() coef(summary(fitter(model, d)))
invisible(summary(lmer(Reaction ~ Days + (1 | Subject), sleepstudy)))
times <- replicate(as.integer(given[4]), sum(system.time(found <<- fit())[1:2]))
cat(median(times), found["x", 1:3])
"""


def _r(script: str, *arguments: object) -> str:
    command = ["Rscript", "-e", script.strip().replace("\n", ";"), *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _intercepts_only(rows: Rows) -> MixedFit:
    ones, first = np.ones((len(rows.cell), 1)), np.zeros(1, dtype=np.intp)
    units = [Unit(level, ones, first) for level in rows.units.values()]
    return fit_linear(rows.outcome, np.eye(2)[rows.cell], units)


def compare(name: str, rows: Rows, folder: Path, slopes: bool = True) -> bool:
    repeats, times = 3 if len(rows.cell) < 5000 else 1, []
    for _ in range(repeats):
        start = time.process_time()
        fit = rows.fit(PAIR) if slopes else _intercepts_only(rows)
        df = fit.df(PAIR[0])
        times.append(time.process_time() - start)
    file = folder / "rows.csv"
    pd.DataFrame({"y": rows.outcome, "x": 0.5 - rows.cell, **rows.units}).to_csv(file, index=False)
    random = " + ".join(f"({'1 + x ||' if slopes else '1 |'} {unit})" for unit in rows.units)
    theirs, b, se, their_df = map(
        float, _r(_IN_R, file, f"y ~ x + {random}", rows.is_binary, repeats).split()
    )
    ours, own_se = float(np.median(times)), np.sqrt(PAIR[0] @ fit.covariance @ PAIR[0])
    gaps = f"b {PAIR[0] @ fit.values / b - 1:+.2%}, SE {own_se / se - 1:+.2%}"
    gaps += "" if rows.is_binary else f", df {df / their_df - 1:+.2%}"
    print(
        f"{name:24} {ours:6.2f} s against {theirs:6.2f} s: {ours / theirs:.2f}; {gaps}", flush=True
    )
    return ours / theirs <= LIMIT


def main() -> int:
    rng, held = np.random.default_rng(1), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for people, stimuli in ((50, 20), (200, 50)):
            for is_binary in (False, True):
                means = np.array([0.5, 0])
                rows = with_stimuli(rng, means, people, stimuli, True, None, 0, is_binary)
                title = f"{len(rows.cell):,} rows" + ", logistic" * is_binary
                held.append(compare(title, rows, folder))
        _r("write.csv(lme4::InstEval, commandArgs(TRUE))", folder / "ratings.csv")
        ratings = pd.read_csv(folder / "ratings.csv")
        units = {column: pd.factorize(ratings[column])[0] for column in ("s", "d")}
        rows = Rows(1.0 * ratings.y.to_numpy(), ratings.service.to_numpy(), units)
        held.append(compare("InstEval", rows, folder, slopes="--slopes" in sys.argv))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Most memory: {peak / 2 ** (20 if sys.platform == 'darwin' else 10):.0f} MB")
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
