"""Writing summary.csv and the overview, unless they already say what there is to say."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import Problem
from ..report.output import write_outputs
from ..report.render import Page, Renderer
from .cache import Cache, digest, written
from .members import Project
from .names import OVERVIEW, SUMMARY, printable
from .outcome import Outcome
from .summary import summary_csv
from .worker import Settings


def write_index(
    project: Project, outcomes: Sequence[Outcome], settings: Settings, cache: Cache, basis: str
) -> tuple[list[Path], list[Problem]]:
    """The files that are now current, and why any other is not."""
    tables = [
        {"spec": printable(spec.name), "file": Path(table.file).name, "rows": len(table.rows)}
        | {"title": table.title, "skipped": table.skipped, "notes": table.notes}
        for spec, table in project.tables.items()
    ]
    content = project.title, tables, [outcome.listed() for outcome in outcomes]
    names = [f"{SUMMARY}.csv", *(f"{OVERVIEW}.{suffix}" for suffix in settings.formats)]
    wanted, key = [settings.output / name for name in names], digest(basis, content)
    if (earlier := cache.get(OVERVIEW, key)) and cache.intact(earlier, ["csv", *settings.formats]):
        return wanted, []

    from .overview import overview

    data, renderer = overview(*content), Renderer(settings.templates)

    def rendered(suffix: str) -> bytes:
        page = Page(renderer, f"project/{'print' if suffix == 'pdf' else 'overview'}.html", data)
        return summary_csv(data) if suffix == "csv" else page.content(suffix)

    published = write_outputs(wanted, rendered)
    cache.put(OVERVIEW, {"key": key, "files": written(published.paths, settings.output)})
    return published.paths, published.problems
