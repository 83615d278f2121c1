"""What differs on Windows: paths, letter case, encodings and open files. See .ci/windows."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import FISCHER

windows_only = pytest.mark.skipif(os.name != "nt", reason="it needs Windows")

PLAN = "original: {correlation: {r: 0.5, n: 50}}\nh_rf: same order\nplan: {n: 80}\n"
PAIR = PLAN + "new: {correlation: {r: -0.3, n: 100}}\n"
FROM_FILE = "original: {groups: {a: {n: 30, mean: 1, sd: 1}, b: {n: 30, mean: 0, sd: 1}}}\n"
FROM_FILE += 'h_rf: a > b\nnew:\n  data: {outcome: y, group: g, file: "%s"}\n'
ROWS = "g,y\na,1\na,2\na,4\nb,1\nb,3\nb,4\n"


def start(*arguments, before=""):
    command = [sys.executable, "-c", f"{before}from replicheck.cli.app import main; main()"]
    command += arguments
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, **pipes, env=os.environ | {"PYTHONIOENCODING": "cp1252"})


def size(name):
    return json.loads(Path("reports", name).read_text("utf-8"))["new"]["total_n"]


def test_redirected_output_is_utf_8():
    schema = start("schema").communicate()[0].decode("utf-8")
    assert "properties" in json.loads(schema)
    assert not schema.isascii() and "\\u" not in schema


def test_a_closed_pipe_ends_quietly(command):
    Path("s.yaml").write_text(FISCHER)
    # The line that tells of progress is written by another thread.
    impatient = "from replicheck.cli import status; status.PATIENCE = 0; "
    with start("check", "s.yaml", before=impatient) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_brackets_in_a_name_are_no_pattern(command):
    for name in ("plan[1].yaml", "plan1.yaml"):
        Path(name).write_text(PLAN)
    assert command("lock", "plan[1].yaml").status == 0
    assert [path.name for path in Path().glob("*.json")] == ["plan[1].lock.json"]


@windows_only
def test_a_star_stands_for_files_as_in_a_shell(command):
    for name in ("a[1].yaml", "b.yaml"):
        Path(name).write_text(PLAN)
    assert command("check", "*.yaml").out.count(": valid") == 2
    assert command("check", "a[1]*").out.count(": valid") == 1


@windows_only
@pytest.mark.parametrize("name", ["con.yaml", "NUL", "aux/s.yaml", "what?.yaml", "s.yaml:x"])
def test_a_name_that_windows_does_not_allow(command, name):
    ran = command("init", name)
    assert (ran.status, "allows no file of this name" in ran.err) == (1, True)


@windows_only
@pytest.mark.parametrize("arguments", ["run nul.yaml", "run s.yaml -o con", "init --from nul.csv"])
def test_a_device_elsewhere_is_refused(command, arguments):
    Path("s.yaml").write_text(PAIR)
    assert command(*arguments.split()).status == 1


@windows_only
def test_a_spec_is_itself_in_any_letter_case(command):
    Path("sub").mkdir()
    Path("sub/other.yaml").write_text(PAIR)
    for name in ("sub/other.yaml", "SUB/Other.yaml"):
        assert command("run", name, "--format", "json").status == 0


@windows_only
@pytest.mark.parametrize("may_read", [0, 1])
def test_a_report_that_another_program_holds_is_not_called_edited(command, may_read):
    import _winapi

    Path("s.yaml").write_text(PAIR)
    command("run", "s.yaml", "--format", "json")
    held = _winapi.CreateFile(
        r"reports\s.json", _winapi.GENERIC_READ, may_read, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    ran = command("run", "s.yaml", "--format", "json")
    _winapi.CloseHandle(held)
    assert (ran.status, "other program" in ran.err, "edited" in ran.err) == (1, True, False)


def test_a_path_as_windows_copies_it(command):
    Path("trials.csv").write_text(ROWS)
    Path("s.yaml").write_text(FROM_FILE % Path("trials.csv").resolve())
    assert (command("run", "s.yaml", "--format", "json").status, size("s.json")) == (0, 6)


# A run that presses Ctrl-C in its own console, as soon as its first worker has started.
INTERRUPTED = """
import ctypes, multiprocessing, threading, time
from replicheck.cli.app import main
def press():
    while not multiprocessing.active_children():
        time.sleep(0.01)
    time.sleep(0.3)
    ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
threading.Thread(target=press, daemon=True).start()
main()
"""


@windows_only
def test_ctrl_c_while_workers_start(command):
    Path("s").mkdir()
    Path("s/a.yaml").write_text(PAIR)
    ran = subprocess.run(
        [sys.executable, "-c", INTERRUPTED, "run", "s"],
        capture_output=True,
        text=True,
        creationflags=subprocess.CREATE_NO_WINDOW,
    )
    assert (ran.returncode, ran.stderr.split(",")[0], ran.stderr.count("\n")) == (130, "Stopped", 1)
