"""Remarks that travel with a result: assumptions made, and cautions."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Note:
    """`code` is stable, for programs; `text` is whole sentences, for readers."""

    code: str
    text: str
