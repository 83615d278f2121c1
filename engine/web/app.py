"""The Flask application: the page, its files, and how failures are answered."""

from flask import Flask, Response, render_template, send_from_directory
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from .. import limits
from ..errors import InputError, Problem
from ..progress import Cancelled
from ..resources import packaged
from ..stored import Json
from .draft_api import create_api
from .file_api import create_file_api
from .files.workspace import Workspace
from .form.feedback import describe
from .guards import FRAME_POLICY, guard
from .reports import DOWNLOADS, Reports

# Stated here because Python takes these from the Windows registry, where .js is often plain text.
_TYPES = {"js": "text/javascript", "css": "text/css"}
_FAILURES = {
    413: Problem(
        "this is too large",
        f"A spec can have {limits.SPEC_BYTES // 2**20} MB, and a data file "
        f"{limits.DATA_BYTES // 2**20} MB.",
    ),
    500: Problem(
        "replicheck failed, which is a fault of its own",
        "Please report it, with the spec and the details printed in the terminal.",
    ),
}


def create_app(workspace: Workspace, reports: Reports, port: int, secret: str) -> Flask:
    folder = packaged("templates") / "web"
    app = Flask(__name__, static_folder=None, template_folder=folder)
    # JSON can take six bytes for a character.
    app.config["MAX_CONTENT_LENGTH"] = 8 * limits.SPEC_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    guard(app, port, secret)
    app.register_blueprint(create_api(workspace, reports))
    app.register_blueprint(create_file_api(workspace))

    @app.get("/")
    def page() -> str:
        return render_template("index.html", formats=DOWNLOADS)

    @app.get("/frame")
    def frame() -> Response:
        empty = '<!DOCTYPE html><html lang="en"><title>Report</title></html>'
        return Response(empty, headers={"Content-Security-Policy": FRAME_POLICY})

    @app.get("/palette.css")
    def palette() -> Response:
        return send_from_directory(folder.parent, "palette.css", mimetype=_TYPES["css"])

    @app.get("/static/<path:name>.<any(js, css):suffix>")
    def static_file(name: str, suffix: str) -> Response:
        return send_from_directory(folder, f"{name}.{suffix}", mimetype=_TYPES[suffix])

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> tuple[Json, int]:
        return _refusal(422, *error.problems)

    @app.errorhandler(ValidationError)
    def bad_request(_: ValidationError) -> tuple[Json, int]:
        return _refusal(400, Problem("the request was not understood", "Reload the page."))

    @app.errorhandler(Cancelled)
    def cancelled(_: Cancelled) -> tuple[Json, int]:
        return _refusal(409, Problem("a newer edit has taken the place of this one"))

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> tuple[Json, int]:
        status = error.code or 500
        return _refusal(status, _FAILURES.get(status, Problem(error.description or error.name)))

    return app


def _refusal(status: int, *problems: Problem) -> tuple[Json, int]:
    return {"problems": describe(problems)}, status
