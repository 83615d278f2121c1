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
    # What a command prints must not depend on how busy the machine is.
    monkeypatch.setattr("replicheck.cli.status.PATIENCE", float("inf"))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["replicate", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def pango():
    """Skips a test of PDF files where they cannot be written."""
    from replicheck.errors import InputError
    from replicheck.report.formats.pdf import to_pdf

    try:
        to_pdf("")
    except InputError:
        pytest.skip("the Pango library is missing")


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, downloads):
    """A test that uses it runs in each browser. `-k chromium` picks one."""
    # benchmarks/web.py, which starts the browser in the same way.
    import web

    if web.BROWSERS[request.param] is None:
        pytest.skip(f"there is no {request.param} on the PATH")
    with web.launched(request.param, downloads_path=downloads) as launched:
        yield launched


@pytest.fixture
def page(browser):
    """Any script error, or anything that the content security policy blocks, fails the test."""
    page, faults = browser.new_context(viewport={"width": 1280, "height": 800}).new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    page.context.close()
    assert not faults


@pytest.fixture
def saved_by(page, downloads, tmp_path):
    """Calls `action`, and gives the path of the file that it makes the browser save."""

    def wait_for(action):
        if page.context.browser.browser_type.name == "chromium":
            with page.expect_download() as started:
                action()
            started.value.save_as(path := tmp_path / started.value.suggested_filename)
            return path
        # Playwright is not told of a file that a script saves in Firefox.
        before = set(downloads.iterdir())
        action()
        for _ in range(600):
            page.wait_for_timeout(50)
            new = list(set(downloads.iterdir()) - before)
            if len(new) == 1 and new[0].suffix != ".part" and new[0].stat().st_size:
                return new[0].replace(tmp_path / new[0].name)
        pytest.fail("nothing was saved")

    return wait_for
