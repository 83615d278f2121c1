"""Reading a million rows, scoring and averaging: in B, and against a tenth of the rows."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import replicheck
from replicheck.data.steps.participants import read_participants, summarise
from replicheck.spec.sources import RawData
from yardsticks import baseline_seconds

ROWS = 1_000_000
REPEATS = 3
# Label, columns beside the group and the outcome, separator and decimal mark.
LAYOUTS = [
    ("narrow, comma", 0, ",", "."),
    ("narrow, semicolon", 0, ";", ","),
    ("wide, comma", 18, ",", "."),
    ("wide, semicolon", 18, ";", ","),
]


def measure(seed: int) -> list[tuple[str, float, float]]:
    """Each measurement as (label, measured ratio, limit)."""
    rng = np.random.default_rng(seed)
    results = []
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large.csv"), Path(folder, "small.csv")
        for label, extra, separator, mark in LAYOUTS:
            frame = _frame(rng, extra)
            for path, rows in ((large, ROWS), (small, ROWS // 10)):
                frame.head(rows).to_csv(path, index=False, sep=separator, decimal=mark)
            read, read_tenth = partial(_summarise, large), partial(_summarise, small)
            ours, run, run_tenth = _seconds(
                read, partial(_analyse, large), partial(_analyse, small)
            )
            results += [
                (f"CSV ({label}): a million rows, in B", ours / baseline_seconds(), 8.0),
                (f"CSV ({label}): analysis of 10 times the rows", run / run_tenth, 10.0),
                (
                    f"CSV ({label}): memory for 10 times the rows",
                    _peak(read) / _peak(read_tenth),
                    10.0,
                ),
            ]
        results += _steps(rng, large, small)
    return results


def _steps(rng: np.random.Generator, large: Path, small: Path) -> list[tuple[str, float, float]]:
    answers = ["Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree"]
    people = ROWS // 10
    survey = pd.DataFrame({f"Q{i}": rng.choice(answers, people) for i in range(1, 31)})
    survey["ResponseId"] = [f"R_{i:015}" for i in range(people)]
    scoring = {
        "recode": {"Q1..Q30": dict(zip(answers, "12345", strict=True))},
        "scores": {"scale": {"mean": "Q1..Q30", "reverse": "Q1..Q7", "range": ["1", "5"]}},
        "outcome": "scale",
    }
    trials = pd.DataFrame(
        {
            "subject": np.arange(ROWS) // 200,
            "trial": np.arange(ROWS) % 200,
            "condition": rng.choice(["congruent", "incongruent"], ROWS),
            "correct": rng.binomial(1, 0.95, ROWS),
            "rt": rng.lognormal(6.3, 0.3, ROWS).round(1),
        }
    )
    averaging = {"outcome": "rt", "participant": "subject", "within": "condition"}
    results = []
    for label, frame, rules in (
        ("Scoring 30 items for 100,000 people", survey, scoring),
        ("Averaging a million trials", trials, averaging | {"where": {"correct": "1"}}),
    ):
        frame.to_csv(large, index=False)
        frame.head(len(frame) // 10).to_csv(small, index=False)
        sources = [RawData.read({"file": str(path), **rules}) for path in (large, small)]
        whole, tenth = _seconds(*(partial(read_participants, x, Path, None) for x in sources))
        results += [
            (f"{label}, in B", whole / baseline_seconds(), 15.0),
            # In proportion is 10. The rest allows for a large table outgrowing the caches.
            (f"{label}: 10 times the rows", whole / tenth, 13.0),
        ]
    return [*results, _formulas(rng, trials, large)]


def _formulas(
    rng: np.random.Generator, trials: pd.DataFrame, path: Path
) -> tuple[str, float, float]:
    keys = {name: rng.choice(["f", "j"], ROWS) for name in ("response", "answer")}
    images = [f"{race}{number:02}.png" for race in "bw" for number in range(50)]
    trials.assign(**keys, image=rng.choice(images, ROWS)).to_csv(path, index=False)
    compute = {
        "speed": "-1000 / rt",
        "right": "response = answer",
        "face": "left(image, 1)",
        "accuracy": 'person_mean(right, condition = "congruent")',
        "slowness": "if(right and rt > 200, log(rt), 0)",
    }
    rules = {"file": str(path), "outcome": "rt", "participant": "subject", "within": "condition"}
    # Formulas that only name the columns have them read, and compute nothing.
    named = {f"{name} as read": name for name in (*keys, "image")}
    sources = [RawData.read(rules | {"compute": x}) for x in (named | compute, named)]
    computed, read = _seconds(*(partial(read_participants, x, Path, None) for x in sources))
    return "Five formulas on a million rows add, in B", (computed - read) / baseline_seconds(), 3.0


def _frame(rng: np.random.Generator, extra: int) -> pd.DataFrame:
    columns = {
        "group": rng.choice(["control", "low", "high"], ROWS),
        "score": rng.normal(5, 2, ROWS).round(4),
    }
    for i in range(extra):
        columns[f"q{i}"] = rng.integers(1, 8, ROWS) if i % 2 else rng.random(ROWS).round(2)
    return pd.DataFrame(columns)


def _summarise(path: Path) -> None:
    source = RawData.read({"file": path.name, "outcome": "score", "group": "group"})
    summarise(read_participants(source, path.parent.joinpath, None))


def _analyse(path: Path) -> None:
    original = {"control": 4, "low": 5, "high": 6}
    groups = {name: {"n": 40, "mean": mean, "sd": 2} for name, mean in original.items()}
    new = {"data": {"file": path, "outcome": "score", "group": "group"}}
    replicheck.prior_predictive_check(groups, new, "high > low > control")


def _seconds(*calls: Callable[[], object]) -> list[float]:
    """The best time of each call. Taking turns exposes them to the same load."""
    best = [float("inf")] * len(calls)
    for _ in range(REPEATS):
        for index, call in enumerate(calls):
            start = time.perf_counter()
            call()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def _peak(call: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
