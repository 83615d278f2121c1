"""Reports for the page, by the route that `replicate run` takes."""

from pathlib import Path
from threading import Lock

from .. import progress
from ..formatting import series
from ..pipeline import compute, output_path
from ..report.render import Renderer
from ..report.wording.plan_words import planned_size
from ..resources import examples
from ..result.whole import WholeResult
from ..spec.document import Document
from ..stored import Json
from ..verdicts import CONCLUSION_NAMES
from .draft_locks import lock_status
from .form.offers import offers

# Each format's name and use, in the order of the menu.
DOWNLOADS = {
    "docx": ("Word", "to edit into a manuscript"),
    "pdf": ("PDF", "to read and share"),
    "figures": ("Figures", "a zip of SVG and PNG"),
    "html": ("HTML", "one web page"),
    "md": ("Markdown", "text to reuse"),
    "bib": ("BibTeX", "the references"),
    "json": ("JSON", "every number, unrounded"),
}


class Reports:
    def __init__(self) -> None:
        self._renderer = Renderer()
        self._warming = Lock()

    def warm_up(self) -> None:
        """Run an example, which loads the libraries and compiles the templates."""
        with self._warming:
            self._renderer.report(compute(Document.read(examples()["fischer"]))).content("html")

    def show(self, document: Document) -> Json:
        result = self._compute(document)
        progress.report("Drawing the report")
        return {
            "html": self._renderer.report(result).html,
            "summary": _summary(result),
            "lock_status": lock_status(result),
            "offers": offers(result),
        }

    def file(self, document: Document, suffix: str) -> tuple[bytes, str]:
        """The content, and the end of its name. It is computed afresh, so it cannot be stale."""
        result = self._compute(document)
        progress.report("Writing the file")
        ending = "".join(output_path(result, Path("report"), suffix).suffixes)
        ending += ".zip" if suffix == "figures" else ""
        return self._renderer.report(result).content(suffix), ending

    def _compute(self, document: Document) -> WholeResult:
        # Two threads that import Matplotlib at once can each find it half loaded.
        with self._warming:
            pass
        return compute(document)


def _summary(result: WholeResult) -> str:
    parts = [
        CONCLUSION_NAMES[one.entry.conclusion] + f" ({one.name})" * result.has_several
        for one in result.hypotheses
        if one.entry.conclusion
    ]
    summary = f"Conclusion: {'; '.join(parts)}." if parts else f"Plan: {planned_size(result)}."
    if failed := [control.outcome for control in result.failed_controls]:
        summary = f"Failed control: {series(failed)}. {summary}"
    if left_out := result.site_problems:
        summary += f" Sites left out: {series(left_out)}."
    return summary
