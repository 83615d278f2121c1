"""`data`: a file with a row per participant."""

from pydantic import Field

from ...errors import within
from ...spec.sources import DataRules, RawData
from ..evidence import Evidence
from .by_site import random_or_fixed
from .form import Context, Form
from .repeated import require_same_people


class RawFile(Form):
    key = "data"

    data: RawData = Field(
        title="A data file",
        description="CSV, Excel, SPSS and others, with a row per participant or trial.",
    )

    def inherited(self, planned: DataRules) -> set[str]:
        return planned.model_fields_set - self.data.model_fields_set

    def evidence(self, context: Context) -> Evidence:
        from ..raw.choice import analysed

        with within(self.key):
            study = analysed(self.data, context)
            require_same_people(study, context.original)
            return random_or_fixed(study, self.data, context)
