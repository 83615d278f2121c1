"""What the page's scripts ask about files: opening them, looking inside, and saving a study."""

import shutil
import uuid
from dataclasses import asdict
from pathlib import Path

from flask import Blueprint, Response, abort, request

from .. import limits
from ..data.table.preview import describe
from ..errors import InputError, within
from ..spec.document import spec_text
from ..spec.patterns import expand
from ..spec.sources import TableFile
from ..stored import Json
from .files.archive import is_study, pack, unpack
from .files.workspace import Draft, Workspace
from .form import feedback
from .form.layout import layout

# The paper's first example leads.
_FIRST_EXAMPLE = "fischer"


class Previewed(Draft):
    """`path` is that of the section that names the file."""

    path: tuple[str, ...] = ()
    file: str
    sheet: str | None = None
    encoding: str | None = None


class Saved(Draft):
    with_data: bool


def create_file_api(workspace: Workspace) -> Blueprint:
    api = Blueprint("file_api", __name__, url_prefix="/api")
    run = uuid.uuid4().hex

    @api.get("/status")
    def status() -> Json:
        """`run` tells this start of the server from any other."""
        return {"run": run, "layout": layout()["stamp"], "given": given()}

    def given() -> Json | None:
        if (spec := workspace.sources.get(workspace.given)) is None:
            return None
        origin = {"source": workspace.given, "file": spec.path.name}
        try:
            return origin | spec.read() | {"stamp": spec.stamp()}
        except InputError as error:
            return origin | {"unreadable": feedback.describe(error.problems)[0]["message"]}

    @api.get("/start")
    def start() -> Json:
        names = sorted(workspace.examples, key=lambda name: name != _FIRST_EXAMPLE)
        examples = [{"source": name, "title": workspace.examples[name].title} for name in names]
        return status() | {"layout": layout(), "examples": examples}

    @api.get("/sources/<key>")
    def source(key: str) -> Json:
        origin = workspace.sources.get(key) or abort(404, "this spec is no longer being served")
        return origin.read() | {"source": key, "is_example": key in workspace.examples}

    @api.get("/room")
    def room() -> Json:
        return abort(413) if request.args.get("bytes", 0, int) > limits.DATA_BYTES else {}

    @api.put("/upload")
    def upload() -> Json:
        request.max_content_length = limits.DATA_BYTES
        key = workspace.uploads.add(request.args["name"], request.stream)
        path = workspace.uploads.find(key)
        assert path
        spec = workspace.sources.get(request.args.get("source", ""))
        return {"id": key, "on_disk": spec and spec.name_of(path), "is_study": is_study(path)}

    @api.put("/study")
    def open_study() -> Json:
        name = request.args["name"]
        if name.lower().endswith(".zip"):
            request.max_content_length = limits.DATA_BYTES
            with workspace.scratch_file() as file:
                shutil.copyfileobj(request.stream, file)
                draft = unpack(file, name, workspace.uploads)
        else:
            draft = Draft(text=spec_text(request.get_data(), name), name=Path(name).stem)
        lacking = [name for name in draft.named_files if name not in draft.uploads]
        return draft.model_dump() | {"lacking": lacking}

    @api.post("/preview")
    def preview() -> Json:
        asked = Previewed.model_validate(request.json)
        locate = workspace.document(asked).locate
        try:
            with within(*asked.path):
                table = TableFile.read(asked.model_dump(include=set(TableFile.model_fields)))
                name = next(iter(expand(asked.file, locate(asked.file))), asked.file)
                return asdict(describe(locate(name), table.sheet, table.encoding, name))
        except InputError as error:
            return {"problems": feedback.describe(error.problems)}

    @api.post("/download/study")
    def download_study() -> Response:
        asked = Saved.model_validate(request.json)
        content = pack(asked, workspace.document(asked) if asked.with_data else None)
        return Response(content, mimetype="application/zip")

    @api.post("/download/yaml")
    def download_spec() -> Json:
        draft = Draft.model_validate(request.json)
        reminders = workspace.reminders(draft)
        comments = "".join(f"# {line}\n" for line in reminders if line not in draft.text)
        return {"text": comments + draft.text, "reminders": reminders}

    return api
