import pytest
from browsing import User
from web import serving

from replicheck.resources import examples
from replicheck.web.app import create_app
from replicheck.web.files.workspace import Workspace
from replicheck.web.reports import Reports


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

    def for_spec(spec):
        client = create_app(Workspace(spec, uploads), Reports(), 80, "secret").test_client()
        client.environ_base["HTTP_X_SECRET"] = "secret"
        return client

    return for_spec


@pytest.fixture
def client(client_for):
    return client_for(None)


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    (spec := tmp_path_factory.mktemp("served") / "mine.yaml").touch()
    with serving(spec, "--port", 0) as (address, _):
        yield address, spec


@pytest.fixture
def user(page, saved_by):
    return User(page, saved_by)


@pytest.fixture
def start(user, served):
    """Opens the page on a spec with the given text, and gives that spec's path."""

    def with_text(text):
        address, spec = served
        spec.write_text(text, encoding="utf-8")
        user.visit(address)
        return spec

    return with_text
