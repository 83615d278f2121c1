"""What the parts of a result share. A field that format 1 lacked needs a default."""

from math import isfinite
from typing import Any

from pydantic import BaseModel, ConfigDict, SerializerFunctionWrapHandler, model_serializer

# A number of participants: whole, except for the back-calculated n of a correlation.
Size = int | float
Sizes = dict[str, int]
Interval = tuple[float, float]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    def to_dict(self) -> dict[str, Any]:
        """What the JSON file holds."""
        return self.model_dump(mode="json")


class Sparse(Part):
    """A part whose fields do not all apply. Those that were never given stay out of the JSON."""

    @model_serializer(mode="wrap")
    def _given(self, handler: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in handler(self).items() if key in self.model_fields_set}


def finite(value: float) -> float | None:
    """JSON has no infinity, so infinite df, F̄ and critical values are written as null."""
    return value if isfinite(value) else None
