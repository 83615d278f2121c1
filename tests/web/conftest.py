import pytest

# benchmarks/web.py, which starts the server and the browser in the same way.
import web

from replicheck.resources import examples
from replicheck.web.app import create_app
from replicheck.web.reports import Reports
from replicheck.web.workspace import Workspace


@pytest.fixture
def fischer():
    return examples()["fischer"].read_text(encoding="utf-8")


@pytest.fixture
def uploads(tmp_path):
    (folder := tmp_path / "uploads").mkdir()
    return folder


@pytest.fixture
def client_for(uploads):
    """Flask's test client calls itself localhost on port 80, and opens no socket."""
    return lambda spec: create_app(Workspace(spec, uploads), Reports(), 80).test_client()


@pytest.fixture
def client(client_for):
    return client_for(None)


@pytest.fixture(scope="module")
def browser():
    if web.CHROMIUM is None:
        pytest.skip("there is no chromium on the PATH")
    with web.chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """Any script error, or anything that the content security policy blocks, fails the test."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    page.close()
    assert not faults
