"""Remarks that travel with a result: assumptions made, and cautions.

Code gives a note's facts. Its sentences stand in `templates/notes/<code>.txt`. Whatever follows
`{{ advice }}` there is for the author, and stays out of the Results paragraph.
"""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from .formatting import FILTERS
from .resources import packaged

if TYPE_CHECKING:
    from jinja2 import Environment

_ADVICE = "\0"


class Note(BaseModel):
    """`code` is stable, for programs; `text` is whole sentences, for readers."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    code: str
    text: str
    # The end of the text, if that is for the author alone.
    advice: str = Field("", exclude_if=lambda advice: not advice)
    # They are not stored, so a note that was read from a file keeps its text.
    _facts: dict[str, Any] | None = PrivateAttr(None)

    @classmethod
    def of(cls, code: str, **facts: Any) -> "Note":
        marked = _worded(code, facts | {"advice": _ADVICE}, _environment(None))
        finding, _, advice = (part.strip() for part in marked.partition(_ADVICE))
        note = cls(code=code, text=f"{finding} {advice}".strip(), advice=advice)
        note._facts = facts
        return note

    @property
    def finding(self) -> str:
        """The text without its advice to the author."""
        return self.text.removesuffix(self.advice).strip()

    def worded_by(self, templates: Path | None) -> str:
        """The text, as a user's own folder of templates would put it."""
        if templates is None or self._facts is None:
            return self.text
        return _worded(self.code, self._facts, _environment(templates))


def _worded(code: str, facts: dict[str, Any], environment: "Environment") -> str:
    text = environment.get_template(f"notes/{code}.txt").render(facts)
    return re.sub(r"\s*\n\s*", " ", text).strip()


@cache
def _environment(templates: Path | None) -> "Environment":
    """Notes are plain text. The page that shows one escapes it."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    from .templating import compiled_templates

    loader = FileSystemLoader([*filter(None, [templates]), packaged("templates")])
    environment = Environment(
        loader=loader, undefined=StrictUndefined, bytecode_cache=compiled_templates()
    )
    environment.globals["advice"] = ""
    environment.filters.update(FILTERS)
    return environment
