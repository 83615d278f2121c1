import os
import sys
from dataclasses import dataclass

import pytest

# The tests run in several processes, which would otherwise fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `replicate` with the given arguments, in an empty folder."""
    from replicheck.cli.app import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["replicate", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run
