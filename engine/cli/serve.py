"""`replicate serve`."""

import errno
import logging
import signal
import socket
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from werkzeug.serving import make_server

from ..errors import refuse
from ..web.app import create_app
from ..web.guards import ADDRESS
from ..web.reports import Reports
from ..web.workspace import Workspace
from .console import say


def serve_page(spec: Path | None, port: int | None, open_browser: bool) -> None:
    # Closing the terminal or ending the process must remove the uploads, as Ctrl-C does.
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with (
        suppress(KeyboardInterrupt),
        TemporaryDirectory(prefix="replicheck-", ignore_cleanup_errors=True) as folder,
        _listen(port or 0) as listener,
    ):
        port, reports = listener.getsockname()[1], Reports()
        app = create_app(Workspace(spec, Path(folder)), reports, port)
        server = make_server(ADDRESS, port, app, threaded=True, fd=listener.fileno())
        Thread(target=reports.warm_up, daemon=True).start()
        address = f"http://{ADDRESS}:{port}/"
        say(f"The page is at {address}")
        say("Leave this window open while you use it. Press Ctrl-C to stop.")
        if open_browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


def _listen(port: int) -> socket.socket:
    """Werkzeug would print its own message and exit if it could not bind."""
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        why = "is already in use" if error.errno == errno.EADDRINUSE else "cannot be used"
        hint = "Choose another with --port, or leave --port out to get a free one."
        raise refuse(f"port {port} {why}", hint) from None
