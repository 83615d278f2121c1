"""Starting and stopping `replicate serve`."""

import os
import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from web import serving

from replicheck.cli.serve import serve_page
from replicheck.errors import InputError


def test_a_busy_port_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as ours, pytest.raises(InputError, match="in use"):
        serve_page(None, ours.getsockname()[1], open_browser=False)


def test_a_missing_spec_is_explained(tmp_path):
    with pytest.raises(InputError, match="cannot read this spec"):
        serve_page(tmp_path / "none.yaml", None, open_browser=False)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_uploads_are_removed_at_the_end(tmp_path, ending):
    with serving(env=os.environ | {"TMPDIR": str(tmp_path)}) as (address, process):
        assert urlsplit(address).hostname == "127.0.0.1"
        connection = HTTPConnection(urlsplit(address).netloc)
        connection.request("PUT", "/api/upload?name=a.csv", b"x\n1\n")
        assert connection.getresponse().status == 200
        connection.close()
        assert list(tmp_path.glob("replicheck-*/*.csv"))
        process.send_signal(ending)
        assert process.wait() == 0
    assert not list(tmp_path.glob("replicheck-*"))
