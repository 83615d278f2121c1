"""How often does a clean file meet any other question than that about codes?

python benchmarks/clean_files.py [--samples 300] [--seed N]
"""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from questions import CLEAN, Rng, options

from replicheck.data.steps.participants import read_participants
from replicheck.data.summary_table import read_summaries
from replicheck.errors import InputError
from replicheck.spec.sources import RawData, SummaryTable

# A file's columns, and what the spec says about it besides the outcome y and the group g.
File = tuple[dict[str, Iterable[Any]], dict[str, Any]]


def groups(rng: Rng, n: int) -> list[str]:
    names = ["a", "b"] * (n // 2)
    return [names, sorted(names), rng.permutation(names).tolist()][rng.integers(3)]


def one_column(kind: str, order: Callable[[Any], Any] = list) -> Callable[[Rng], File]:
    def file(rng: Rng) -> File:
        n = rng.choice([24, 60, 300])
        return {"g": groups(rng, n), "y": order(f"{x:g}" for x in CLEAN[kind](rng, n))}, {}

    return file


def yes_or_no(rng: Rng) -> File:
    n = rng.choice([40, 300, 3000])
    return {"g": groups(rng, n), "y": rng.binomial(1, rng.uniform(0.1, 0.9), n)}, {}


def long_seconds(rng: Rng) -> File:
    """A page timer, as Qualtrics writes it: three decimals at most, and some long waits."""
    times = np.round(rng.uniform(3, 60) * rng.lognormal(0, 1.2, 24), 3)
    return {"g": groups(rng, 24), "y": [f"{x:.10g}" for x in times]}, {}


def thirds(rng: Rng) -> File:
    """Means of three whole amounts, cut to three decimals, and often whole."""
    means = CLEAN["money"](rng, 36).reshape(12, 3).mean(axis=1)
    return {"g": groups(rng, 12), "y": [f"{round(x, 3):.10g}" for x in means]}, {}


def sessions(rng: Rng) -> File:
    columns = {"participant": range(48), "session_id": np.arange(48) // rng.integers(4, 9)}
    return columns | {"g": groups(rng, 48), "y": CLEAN["1 to 7"](rng, 48)}, {}


def dropouts(rng: Rng) -> File:
    """As R writes it, with NA for those who left before they were assigned."""
    arms = rng.choice(["CBT", "TAU", "NA"], 120, p=[0.48, 0.48, 0.04])
    return {"g": arms, "y": CLEAN["1 to 7"](rng, 120)}, {}


def opposites(rng: Rng) -> File:
    """A rule that excludes what did not occur, beside its opposite."""
    word, absent = rng.choice([("valid", "invalid"), ("female", "male"), ("sure", "unsure")])
    x = rng.choice([word, "other"], 40)
    columns = {"g": groups(rng, 40), "y": CLEAN["1 to 7"](rng, 40), "x": x}
    return columns, {"where": {"x": {"not": str(absent)}}}


def summaries(sites: int, names: str, sizes: tuple[int, ...]) -> Callable[[Rng], File]:
    def file(rng: Rng) -> File:
        n = rng.choice(sizes, sites).repeat(len(names)) if sites > 1 else np.array(sizes)
        columns: dict[str, Iterable[Any]] = {
            "s": np.arange(sites).repeat(len(names)),
            "g": list(names) * sites,
            "n": n,
            "mean": np.round(rng.normal(4, n**-0.5), 2),
            "sd": np.round(rng.uniform(0.8, 1.2, len(n)), 2),
        }
        return columns, {"site": "s"} if sites > 1 else {}

    return file


FILES: dict[str, Callable[[Rng], File]] = {
    "ratings without IDs": one_column("1 to 5"),
    "sorted sums without IDs": one_column("sum of 10 items", sorted),
    "yes or no without IDs": yes_or_no,
    "times in ms": one_column("times in ms"),
    "times in seconds": one_column("times in seconds"),
    "page timers": long_seconds,
    "means of amounts": thirds,
    "people tested in sessions": sessions,
    "a few rows without a group": dropouts,
    "a rule that names an opposite": opposites,
    "a control group as large as two others": summaries(1, "abc", (50, 50, 100)),
    "3 sites of round sizes": summaries(3, "ab", (50, 100, 150, 200)),
    "20 sites of round sizes": summaries(20, "ab", (40, 50, 60, 80, 100, 120)),
    "20 sites of any size": summaries(20, "ab", tuple(range(30, 150))),
    "20 sites of one group": summaries(20, "a", tuple(range(30, 150))),
}


def question_for(file: File, folder: Path) -> str | None:
    columns, keys = file
    rows = [columns, *zip(*columns.values(), strict=True)]
    (folder / "clean.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    keys = {"file": "clean.csv", "group": "g"} | keys
    try:
        if "y" in columns:
            read_participants(RawData.read(keys | {"outcome": "y"}), folder.joinpath, None)
        else:
            read_summaries(SummaryTable.read(keys), folder.joinpath, None)
    except InputError as error:
        return error.problems[0].message
    return None


def main() -> None:
    samples, rng = options(__doc__, 300)
    with tempfile.TemporaryDirectory() as folder:
        for label, make in FILES.items():
            asked = [x for _ in range(samples) if (x := question_for(make(rng), Path(folder)))]
            print(f"{label:40}{100 * len(asked) / samples:7.2f}%", *asked[:1])


if __name__ == "__main__":
    main()
