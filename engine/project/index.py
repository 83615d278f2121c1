"""Writing summary.csv and the overview, unless they already say what there is to say."""

from collections.abc import Sequence
from itertools import chain
from pathlib import PureWindowsPath

from ..errors import InputError
from ..report.files.output import Content, Written, write_document, write_output
from ..report.render import Page, Renderer
from .cache import Cache, Record, digest, output_files
from .member_status import MemberStatus
from .members import Project
from .names import OVERVIEW, SUMMARY, printable
from .summaries import TableSummary
from .worker import Settings


def write_index(
    project: Project, statuses: Sequence[MemberStatus], settings: Settings, cache: Cache, basis: str
) -> Written:
    tables = [
        TableSummary(
            spec=printable(spec.name),
            file=PureWindowsPath(table.file).name,
            rows=len(table.rows),
            title=table.title,
            skipped=table.skipped,
            notes=table.notes,
        )
        for spec, table in project.tables.items()
    ]
    replications = [(status.listing(i), status.summary) for i, status in enumerate(statuses, 1)]
    parts = chain(tables, *replications)
    key = digest(basis, project.title, [part.model_dump_json() for part in parts if part])
    formats = ["csv", *settings.formats]
    if (earlier := cache.get(OVERVIEW, key)) and cache.intact(earlier, formats):
        return Written([settings.output / earlier.files[suffix].name for suffix in formats])

    # These load SciPy, which a run in which nothing changed does without.
    from .overview.assemble import assemble
    from .overview.summary_csv import summary_csv

    data, renderer = assemble(project.title, tables, replications), Renderer(settings.templates)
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
    cache.put(OVERVIEW, Record(key=key, files=output_files(published.paths, settings.output)))
    return published
