"""Real worker processes, signals and imports."""

import _thread
import os
import signal
import subprocess
import sys
from pathlib import Path
from threading import Timer

import pytest

from replicheck.project.pool import spread

posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends signals")

ROWS = "id,ro,no,rr,nr\n" + "".join(f"r{i},0.5,50,{i / 100 - 0.1:.2f},100\n" for i in range(30))
# The command, and then the names of the modules that it loaded.
LAUNCH = """\
import atexit, sys
atexit.register(lambda: print(*sys.modules))
from replicheck.cli.app import main
main()
"""


def start(*arguments):
    command = [sys.executable, "-c", LAUNCH, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, **pipes, text=True, start_new_session=True)


def loaded(*arguments):
    return set(start(*arguments).communicate()[0].splitlines()[-1].split())


@posix_only
def test_a_killed_worker_is_retried_and_costs_only_its_own_task(tmp_path):
    kill, mark = "__import__('os').kill(__import__('os').getpid(), 9)", str(tmp_path / "died")
    once = f"3 if __import__('os').path.exists({mark!r}) else (open({mark!r}, 'w'), {kill})"
    threads = "__import__('os').environ['OMP_NUM_THREADS']"
    results = {}
    spread(eval, [kill, "1 + 1", once, threads], 2, results.__setitem__)
    assert results == {kill: None, "1 + 1": 2, once: 3, threads: "1"}


@posix_only
def test_ctrl_c_then_other_jobs_gives_the_same_files(pooled):
    pooled.table(ROWS)
    process = start("run", "t.yaml", "--format", "json", "--jobs", "2")
    next(line for line in process.stdout if line.startswith("[2/30]"))
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[1].splitlines() == [
        "Stopped, and the overview is not up to date. Run again to go on from here."
    ]
    assert process.returncode == 130
    resumed = pooled.run("t.yaml", "--jobs", "2")
    assert resumed.status == 0
    assert "/30]" not in resumed.out
    pooled.run("t.yaml", "--jobs", "1", "-o", "whole")
    assert pooled.files() == pooled.files("whole")


def test_ctrl_c_does_not_wait_for_the_task_under_way(tmp_path):
    # Unlike a signal on POSIX, this wakes no waiting thread, as on Windows.
    Timer(0.5, _thread.interrupt_main).start()
    mark = tmp_path / "finished"
    with pytest.raises(KeyboardInterrupt):
        spread(eval, [f"__import__('time').sleep(30), open({str(mark)!r}, 'w')"], 1, print)
    assert not mark.exists()


def test_an_unchanged_run_loads_nothing_heavy_and_writes_nothing(pooled):
    pooled.pair("s/a.yaml")
    start("run", "s").communicate()
    before = {path: path.stat().st_ino for path in Path("reports").iterdir()}
    assert len(before) == 6
    assert not loaded("run", "s") & {"numpy", "scipy", "matplotlib", "jinja2"}
    assert {path: path.stat().st_ino for path in Path("reports").iterdir()} == before


def test_check_stays_light(pooled):
    pooled.pair("a.yaml")
    pooled.table(ROWS)
    assert not loaded("check", "a.yaml") & {"scipy", "pandas", "replicheck.project.build"}
    assert "scipy" not in loaded("check", "t.yaml")
