"""Keeping other web sites and other accounts away from a server that can read the user's data."""

import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from flask import Flask, Response, abort, request

ADDRESS = "127.0.0.1"
_USE_THE_ADDRESS = "open the whole address that is printed in the window where replicheck runs"

_LOCKED_DOWN = "default-src 'none'; base-uri 'none'; form-action 'none'; "
_PAGE_POLICY = _LOCKED_DOWN + (
    "script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; frame-src 'self'; "
    "frame-ancestors 'none'"
)
# A report carries its own styles and figures, and never a script.
FRAME_POLICY = _LOCKED_DOWN + "style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


def stored_secret(file: Path) -> str:
    """The secret in `file`, which is made if need be. Only its owner can read a file made here.

    Where nothing can be stored, the secret lasts for this start only.
    """
    with suppress(OSError, UnicodeError):
        if re.fullmatch("[0-9a-f]{48}", secret := file.read_text(encoding="ascii")):
            file.chmod(0o600)
            return secret
    secret = secrets.token_hex(24)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as fresh:
            fresh.write(secret.encode())
        Path(fresh.name).replace(file)
    return secret


def guard(app: Flask, port: int, secret: str) -> None:
    """The page's own files hold nothing of the user's. All other requests need the secret.

    It comes in a header, because a cookie would also be sent to every other port.
    """
    # Browsers leave the default port out.
    hosts = {name + ("" if port == 80 else f":{port}") for name in (ADDRESS, "localhost")}

    @app.before_request
    def only_from_the_page() -> None:
        host = request.headers.get("Host", "").lower()
        # The file that `replicate serve` opens to lead to the page counts as another site.
        is_from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("same-site", "cross-site")
        if (
            host not in hosts
            or request.headers.get("Origin", f"http://{host}") != f"http://{host}"
            or (is_from_elsewhere and request.endpoint != "page")
        ):
            abort(403, _USE_THE_ADDRESS)
        shown = request.headers.get("X-Secret", "").encode()
        if request.blueprint and not secrets.compare_digest(shown, secret.encode()):
            abort(403, _USE_THE_ADDRESS)

    @app.after_request
    def with_policy(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _PAGE_POLICY)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        return response
