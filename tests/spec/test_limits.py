"""Each limit just under and just over, in a process whose time and memory are capped."""

import subprocess
import sys

import pytest

from replicheck import limits
from support import FISCHER

resource = pytest.importorskip("resource", reason="this system cannot cap a process")


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


def check(folder, text):
    (folder / "s.yaml").write_text(text, encoding="utf-8")
    command = [
        sys.executable,
        "-c",
        "from replicheck.cli.app import main; main()",
        "check",
        "s.yaml",
    ]
    return subprocess.run(command, cwd=folder, preexec_fn=cap, capture_output=True, text=True)


def spec(groups, claim):
    lines = "".join(f"    g{i}: {{n: 20, mean: {-i}, sd: 1}}\n" for i in range(groups))
    return f"original:\n  groups:\n{lines}h_rf: {claim}\n"


def blocks(extra):
    upper, lower = (", ".join(f"g{i}" for i in range(start, start + 16)) for start in (0, 16))
    return spec(32, f"({upper}) > ({lower})" + " & g0 > g1" * extra)


def aliases(extra):
    text = "x" * (limits.SPEC_BYTES // 8 - 100)
    return FISCHER + f"authors: [&a {text}{', *a' * (7 + extra)}]\n"


CASES = {
    "at most 64 are": lambda extra: spec(limits.GROUPS + extra, "same order"),
    "more than 256 constraints": blocks,
    "nested more than 32": lambda extra: spec(
        2, f"{'(' * (32 + extra)}g0{')' * (32 + extra)} > g1"
    ),
    "larger than 1 MB": lambda extra: (FISCHER + "#").ljust(limits.SPEC_BYTES + extra, "#"),
    "is larger than 1 MB": aliases,
    "possible sample size": lambda extra: FISCHER.replace("48", str(limits.SAMPLE_SIZE + extra)),
    "at most 64 hypotheses": lambda extra: spec(
        2, "".join(f"\n  h{i}: g0 > g1" for i in range(limits.HYPOTHESES + extra))
    ),
    "longer than 100,000": lambda extra: spec(2, "g0 >".ljust(99_998 + extra) + "g1"),
}


@pytest.mark.parametrize("message", CASES)
def test_just_under_and_just_over(tmp_path, message):
    under, over = (check(tmp_path, CASES[message](extra)) for extra in (0, 1))
    assert (under.returncode, under.stderr) == (0, "")
    assert over.returncode == 1
    assert message in over.stderr


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 31))
MERGES = "m0: &m0 {a: 1}\n" + "".join(
    f"m{i}: &m{i} {{<<: [*m{i - 1}, *m{i - 1}]}}\n" for i in range(1, 200)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param(LAUGHS, "larger than 1 MB", id="aliases of aliases"),
        pytest.param(MERGES, "unknown key", id="merges of merges"),
        pytest.param("title: " + "[" * 100_000, "nested more than 32", id="brackets"),
        pytest.param(
            spec(2, " > ".join(["(g0, g1)", "(1, 2)"] * 4000)), "more than 256", id="chain"
        ),
        pytest.param(spec(2, "g0 > " + "1e99*" * 5000 + "g1"), "too large", id="products"),
        pytest.param(spec(10_000, "same order"), "at most 64", id="groups"),
    ],
)
def test_far_over_is_refused_within_the_caps(tmp_path, text, message):
    ran = check(tmp_path, text)
    assert ran.returncode == 1
    assert message in ran.stderr
    assert "Traceback" not in ran.stderr


def test_a_data_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.DATA_BYTES + 1)
    ran = check(tmp_path, "original: {data: {file: big.csv, outcome: y}}\nh_rf: all > 0\n")
    assert ran.returncode == 1
    assert "500 MB" in ran.stderr
