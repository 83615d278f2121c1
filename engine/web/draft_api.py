"""What the page asks about a draft. Each request carries all that its answer depends on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Any

from flask import Blueprint, Response, request
from pydantic import AfterValidator, BaseModel

from ..errors import InputError, refuse
from ..progress import Progress
from ..report.files.output import FORMATS
from ..spec.document import Document
from ..stored import Json
from .draft_locks import lock_draft
from .files.workspace import Draft, Workspace
from .form import feedback
from .form.paste import Pasted, paste
from .reports import Reports
from .trees import packed, unpacked
from .turns import Turns
from .yaml_text import rewrite


class Edited(BaseModel):
    base: str
    tree: Annotated[dict[str, Any], AfterValidator(unpacked)]


class Turn(BaseModel):
    """A tab numbers its edits, so that a later one can overtake the work for an earlier one."""

    tab: str
    number: int


class Revision(Draft, Turn):
    """A draft as it stood after a numbered edit."""


class LockAsked(Revision):
    amend: bool


def create_api(workspace: Workspace, reports: Reports) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")
    checks, analyses = Turns(), Turns()

    @contextmanager
    def analysing(asked: Revision) -> Iterator[Document]:
        with analyses.take(asked.tab, asked.number), workspace.with_lock(asked) as document:
            yield document

    @api.post("/read")
    def read() -> Json:
        tree = Draft.model_validate(request.json).document().tree
        if not isinstance(tree, dict | None):
            raise refuse("this is not a spec", "A spec has lines such as title: and original:.")
        return {"tree": packed(tree or {})}

    @api.post("/write")
    def write() -> Json:
        asked = Edited.model_validate(request.json)
        text, kept = rewrite(Document.from_text(asked.base, "spec"), asked.tree)
        return {"text": text, "comments_kept": kept}

    @api.post("/paste")
    def paste_cells() -> Json:
        rows, note = paste(Pasted.model_validate(request.json))
        return {"rows": [asdict(row) for row in rows], "note": note}

    @api.post("/check")
    def check() -> Json:
        asked = Revision.model_validate(request.json)
        analyses.overtake(asked.tab, asked.number)
        with checks.take(asked.tab, asked.number):
            return feedback.check(workspace.document(asked))

    @api.post("/report")
    def report() -> Json:
        try:
            with analysing(Revision.model_validate(request.json)) as document:
                return reports.show(document) | {"problems": []}
        except InputError as error:
            return {"problems": feedback.describe(error.problems)}

    @api.post("/lock")
    def lock() -> Json:
        asked = LockAsked.model_validate(request.json)
        with analysing(asked) as document:
            return lock_draft(document, asked.amend)

    @api.post(f"/download/<any({','.join(FORMATS)}):suffix>")
    def download_report(suffix: str) -> Response:
        with analysing(Revision.model_validate(request.json)) as document:
            content, ending = reports.file(document, suffix)
        return Response(content, mimetype="application/octet-stream", headers={"X-Ending": ending})

    @api.post("/cancel")
    def cancel() -> Json:
        asked = Turn.model_validate(request.json)
        for turns in (checks, analyses):
            turns.overtake(asked.tab, asked.number)
        return {}

    @api.get("/progress/<tab>")
    def progress(tab: str) -> Json:
        return asdict(analyses.progress(tab) or checks.progress(tab) or Progress("Waiting"))

    return api
