"""Filling the templates, and turning the page into each format."""

from __future__ import annotations

import base64
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from ..errors import InputError, Location, Problem
from ..resources import packaged
from ..stored import Json, file_error, to_json
from .files.output import Content, formats_to_write, path_of
from .formats.zips import zipped

if TYPE_CHECKING:
    from jinja2 import Environment

    from ..result.part import Part
    from ..result.replication import ReplicationResult
    from ..result.whole import WholeResult
    from .figures.canvas import Drawing


class Renderer:
    """Files in `templates` take the place of the packaged ones of the same name."""

    def __init__(self, templates: Path | None = None) -> None:
        if templates is not None and not templates.is_dir():
            raise file_error(templates, "there is no such folder of templates", "Check the name.")
        self.templates = templates

    @property
    def folders(self) -> list[Path]:
        return [*([self.templates] if self.templates else []), packaged("templates")]

    def report(self, result: WholeResult | ReplicationResult, overview: str | None = None) -> Page:
        from ..result.whole import WholeResult

        whole = WholeResult.of(result)
        return Page(
            self, "prereg.html" if whole.is_plan else "report.html", whole, overview=overview
        )

    def fill(self, template: str, **context: Any) -> str:
        try:
            return self._environment.get_template(template).render(context)
        except Exception as error:
            # Jinja puts template lines into the traceback. A user's template can raise anything.
            folder = str(self.templates)
            frames = traceback.extract_tb(error.__traceback__)
            own = [f for f in frames if self.templates and Path(f.filename).is_relative_to(folder)]
            if not own:
                raise
            where = Location(own[-1].filename, own[-1].lineno)
            hint = "Correct the template, or remove it to use the packaged one."
            raise InputError(
                Problem(f"this template fails: {error}", hint, location=where)
            ) from None

    @cached_property
    def _environment(self) -> Environment:
        from jinja2 import FileSystemLoader, StrictUndefined

        from ..templating import compiled_templates
        from .helpers import FILTERS, GLOBALS, ResultEnvironment

        environment = ResultEnvironment(
            loader=FileSystemLoader(self.folders),
            autoescape=True,
            undefined=StrictUndefined,
            lstrip_blocks=True,
            bytecode_cache=compiled_templates(),
        )
        environment.filters.update(FILTERS)
        environment.filters["worded"] = lambda note: note.worded_by(self.templates)
        environment.globals.update(GLOBALS)
        return environment


@dataclass(frozen=True)
class Page:
    """One template with its data, known to it as `whole`. A study's first outcome is `result`."""

    renderer: Renderer
    template: str
    data: Part | Json
    # Where Markdown finds the figures' files, and the page's way back to its project's overview.
    figure_folder: str | None = None
    overview: str | None = None
    _drawings: dict[str, Drawing] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def html(self) -> str:
        return self._fill("html", lambda name: _data_url("svg+xml", self._drawings[name].svg))

    def beside(self, stem: Path, formats: Sequence[str]) -> Page:
        """The page as it is written to `stem` in those formats."""
        if "figures" not in formats_to_write(stem, formats):
            return self
        return replace(self, figure_folder=path_of(stem, "figures").name)

    def output(self, suffix: str) -> Content:
        return self._figures() if suffix == "figures" else self.content(suffix)

    def content(self, suffix: str) -> bytes:
        """As a single file, which for the figures is a zip."""
        if suffix == "figures":
            return zipped(self._figures())
        if suffix == "json":
            return to_json(self.data if isinstance(self.data, dict) else self.data.to_dict())
        if suffix == "pdf":
            from .formats.pdf import to_pdf

            return to_pdf(self.html)
        if suffix == "docx":
            from .formats.word.body import to_docx

            return to_docx(
                self._fill(suffix, lambda name: _data_url("png", self._drawings[name].png))
            )
        if suffix == "md":
            from .formats.markdown import to_markdown

            if self.figure_folder is None:
                return to_markdown(self._fill(suffix, None)).encode()
            # LaTeX cannot read SVG.
            text = self._fill(suffix, lambda name: quote(f"{self.figure_folder}/{name}.png"))
            return to_markdown(text).encode()
        if suffix == "bib":
            from .wording.bibliography import to_bibtex

            return to_bibtex(self._fill(suffix, lambda name: name)).encode()
        return self.html.encode()

    def _figures(self) -> dict[str, bytes]:
        self._fill("figures", lambda name: name)
        files: dict[str, bytes] = {}
        for name, drawing in self._drawings.items():
            files |= {f"{name}.svg": drawing.svg, f"{name}.png": drawing.png}
        return files

    def _fill(self, suffix: str, source: Callable[[str], str] | None) -> str:
        """`source` gives the address of a figure's image from its name. None leaves them out."""
        drawn: Counter[str] = Counter()

        def draw(figure: str, *args: Any) -> str:
            # Matplotlib loads only once a page wants a figure.
            module, function = figure.split(".")
            drawn[function] += 1
            name = function if drawn[function] == 1 else f"{function}-{drawn[function]}"
            build = getattr(import_module(f".figures.{module}", __package__), function)
            self._drawings.setdefault(name, build(*args))
            return source(name) if source else ""

        return self.renderer.fill(
            self.template,
            result=getattr(self.data, "first", self.data),
            whole=self.data,
            suffix=suffix,
            overview=self.overview,
            with_figures=source is not None,
            draw=draw,
        )


def _data_url(kind: str, image: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
