"""`summaries`: a file with a row per group."""

from pydantic import Field

from ...errors import within
from ...spec.sources import SummaryTable
from ..evidence import Evidence
from .by_site import TableForm, random_or_fixed
from .form import Context
from .from_cells import from_cells


class SummaryFile(TableForm):
    key = "summaries"

    summaries: SummaryTable = Field(
        title="A file of means",
        description="A table with the n, mean and SD of each group or site.",
    )

    def evidence(self, context: Context) -> Evidence:
        from ...data.summary_table import read_summaries

        with within(self.key):
            summary = read_summaries(self.summaries, context.locate, context.names)
            study = from_cells(self.key, summary, context)
            return random_or_fixed(study, self.summaries, context)
