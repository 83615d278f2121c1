"""One replication from spec to files: the route that every interface takes."""

import json
from collections.abc import Sequence
from pathlib import Path

from .analysis.analyse import analyse
from .analysis.prepare import prepare
from .registration.lock import read_lock
from .registration.status import registration_fields
from .report.output import Published, write_outputs
from .report.render import Renderer
from .spec.document import Document, Locate
from .stored import Json


def compute(document: Document, locate: Locate | None = None) -> Json:
    """The result of a spec, compared with the lock beside it if there is one."""
    replication = prepare(document, locate)
    lock = read_lock(document.path)
    result = analyse(replication)
    result["registration"] |= registration_fields(replication, lock, result["plan"])
    # Every format is rendered from exactly what a reader of the JSON file gets.
    plain: Json = json.loads(json.dumps(result, allow_nan=False))
    return plain


def output_path(result: Json, stem: Path, suffix: str) -> Path:
    plan = ".prereg" if result["new"] is None else ""
    return stem.with_name(f"{stem.name}{plan}.{suffix}")


def publish(result: Json, stem: Path, formats: Sequence[str], renderer: Renderer) -> Published:
    """Write `stem`.html and so on, or `stem`.prereg.html for a plan."""
    paths = (output_path(result, stem, suffix) for suffix in formats)
    return write_outputs(paths, renderer.report(result).content)


def site_problems(result: Json) -> list[tuple[str, str]]:
    """Each site that could not be analysed, with the reason. They make a run's status 1."""
    found = dict(result["original"]["sites_left_out"])
    for hypothesis in result["hypotheses"]:
        found |= {s["site"]: s["error"] for s in hypothesis["sites"] or [] if s["error"]}
    return list(found.items())
