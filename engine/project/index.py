"""Writing summary.csv and the overview, unless they already say what there is to say."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

from ..errors import InputError
from ..report.files.output import Content, Written, write_document, write_output
from ..report.render import Page, Renderer
from .cache import Cache, digest, written
from .members import Project
from .names import OVERVIEW, SUMMARY, printable
from .spreadsheet import summary_csv
from .standing import Standing
from .worker import Settings


def write_index(
    project: Project, standings: Sequence[Standing], settings: Settings, cache: Cache, basis: str
) -> Written:
    tables = [
        {"spec": printable(spec.name), "file": PureWindowsPath(table.file).name}
        | {"rows": len(table.rows), "title": table.title}
        | {"skipped": table.skipped, "notes": table.notes}
        for spec, table in project.tables.items()
    ]
    content = project.title, tables, [standing.listed() for standing in standings]
    key, formats = digest(basis, content), ["csv", *settings.formats]
    if (earlier := cache.get(OVERVIEW, key)) and cache.intact(earlier, formats):
        return Written([settings.output / earlier["files"][x]["name"] for x in formats])

    from .overview import overview

    data, renderer = overview(*content), Renderer(settings.templates)

    stem, summary = settings.output / OVERVIEW, settings.output / SUMMARY
    on_screen = Page(renderer, "project/overview.html", data).beside(stem, settings.formats)

    def rendered(suffix: str) -> Content:
        page = Page(renderer, "project/print.html", data) if suffix == "pdf" else on_screen
        return page.output(suffix)

    published = write_document(stem, settings.formats, rendered, project.owner)
    try:
        write_output(summary, summary_csv(data), project.owner)
        published.paths.append(summary)
    except InputError as error:
        published.problems.extend(error.problems)
    cache.put(OVERVIEW, {"key": key, "files": written(published.paths, settings.output)})
    return published
