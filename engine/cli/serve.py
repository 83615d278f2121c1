"""`replicate serve`."""

import errno
import logging
import os
import signal
import socket
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

import typer
from werkzeug.serving import make_server

from ..errors import InputError, refuse
from ..web.app import create_app
from ..web.files.uploads import upload_folder
from ..web.files.workspace import Workspace
from ..web.guards import ADDRESS, stored_secret
from ..web.reports import Reports
from .console import say

# The browser keeps drafts by address, and an open tab looks for the server where it last was.
USUAL_PORTS = range(8737, 8747)


def serve_page(spec: Path | None, port: int | None, open_browser: bool) -> None:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with (
        _until_stopped(),
        upload_folder() as folder,
        _listen_on_usual_port() if port is None else _listen(port) as listener,
    ):
        port, reports = listener.getsockname()[1], Reports()
        secret = stored_secret(Path(typer.get_app_dir("replicheck")) / "page-secret")
        app = create_app(Workspace(spec, folder), reports, port, secret)
        server = make_server(ADDRESS, port, app, threaded=True, fd=listener.fileno())
        Thread(target=reports.warm_up, daemon=True).start()
        address = f"http://{ADDRESS}:{port}/?secret={secret}"
        say(f"The page is at {address}")
        say("Leave this window open while you use it. Press Ctrl-C to stop.")
        if open_browser:
            Thread(
                target=webbrowser.open, args=[_for_browser(address, folder)], daemon=True
            ).start()
        server.serve_forever()
    # The uploads are gone and all output is flushed. An orderly shutdown would abort the process
    # if an analysis were still inside a C++ library.
    os._exit(0)


def _for_browser(address: str, private: Path) -> str:
    """On Linux every account can read a command line, so the browser gets a file that leads on."""
    if sys.platform != "linux":
        return address
    file = private / "open.html"
    file.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', encoding="ascii")
    return file.as_uri()


@contextmanager
def _until_stopped() -> Iterator[None]:
    """Closing the terminal or ending the process must remove the uploads, as Ctrl-C does."""
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    endings = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {ending: signal.signal(ending, signal.default_int_handler) for ending in endings}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for ending, handler in before.items():
            signal.signal(ending, handler)


def _listen_on_usual_port() -> socket.socket:
    for port in USUAL_PORTS:
        with suppress(InputError):
            return _listen(port)
    return _listen(0)


def _listen(port: int) -> socket.socket:
    """Werkzeug would print its own message and exit if it could not bind."""
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        why = "is already in use" if error.errno == errno.EADDRINUSE else "cannot be used"
        hint = "Choose another with --port, or leave --port out to get a free one."
        raise refuse(f"port {port} {why}", hint) from None
