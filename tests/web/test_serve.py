"""Starting and stopping `replicate serve`."""

import os
import signal
import socket
import sys
import tempfile
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from web import serving

from replicheck.cli import serve
from replicheck.cli.serve import serve_page
from replicheck.errors import InputError
from replicheck.web.files.uploads import upload_folder
from replicheck.web.guards import stored_secret


def upload(address):
    connection, secret = HTTPConnection(urlsplit(address).netloc), address.rpartition("=")[2]
    connection.request("PUT", "/api/upload?name=a.csv", b"x\n1\n", {"X-Secret": secret})
    assert connection.getresponse().status == 200
    connection.close()


def test_a_busy_port_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as ours, pytest.raises(InputError, match="in use"):
        serve_page(None, ours.getsockname()[1], open_browser=False)


def test_a_missing_spec_is_explained(tmp_path):
    with pytest.raises(InputError, match="cannot read this spec"):
        serve_page(tmp_path / "none.yaml", None, open_browser=False)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_uploads_are_removed_at_the_end(tmp_path, ending):
    with serving("--port", 0, TMPDIR=str(tmp_path)) as (address, process):
        assert urlsplit(address).hostname == "127.0.0.1"
        upload(address)
        assert list(tmp_path.glob("replicheck-*/*.csv"))
        process.send_signal(ending)
        assert process.wait() == 0
    assert not list(tmp_path.glob("replicheck-*"))


def test_the_next_start_removes_uploads_only_once_their_server_is_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with serving("--port", 0, TMPDIR=str(tmp_path)) as (address, process):
        upload(address)
        (uploaded,) = tmp_path.glob("replicheck-*/*.csv")
        with upload_folder():
            assert uploaded.exists()
        process.kill()
        process.wait()
    assert uploaded.exists()
    with upload_folder():
        assert not uploaded.parent.exists()
    assert not list(tmp_path.glob("replicheck-*"))


def test_a_restart_gets_the_same_port(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        with socket.create_server(("127.0.0.1", 0)) as free:
            ports = [taken.getsockname()[1], free.getsockname()[1]]
        monkeypatch.setattr(serve, "USUAL_PORTS", ports)
        for _ in range(2):
            with serve._listen_on_usual_port() as listener:
                assert listener.getsockname()[1] == ports[1]


def test_the_secret_lasts_and_only_its_owner_can_read_it(tmp_path):
    secret = stored_secret(file := tmp_path / "settings" / "secret")
    assert stored_secret(file) == secret
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    file.write_text("")
    assert stored_secret(file) not in ("", secret)
    assert len(stored_secret(file / "cannot be made")) == len(secret)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows command lines to all")
def test_the_browser_is_led_to_the_page_without_the_secret_in_its_command(user, served, tmp_path):
    address, spec = served
    spec.write_text("title: Private")
    user.page.goto(address.partition("?")[0])
    expect(user.page.locator("body")).to_contain_text("Open the whole address")
    opened = serve._for_browser(address, tmp_path)
    assert address.rpartition("=")[2] not in opened
    user.visit(opened)
    expect(user.title).to_have_value("Private")
    user.visit(address.partition("?")[0])
    expect(user.title).to_have_value("Private")
