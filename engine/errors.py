"""Problems with a user's input: where, what, and how to fix it.

A stage names the place by its key path, relative to the part of the spec that it was given.
`within` prefixes paths on the way up, and the spec's `Document` turns them into positions.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

KeyPath = tuple[str | int, ...]
# The start and end of some characters in a value.
Span = tuple[int, int]

# The folders of a path that starts at a root, a drive, a home or a parent folder.
_FOLDERS = re.compile(r"""(?<![^\s'"(])(?:[A-Za-z]:|~|\.\.)?[\\/](?!\s)(?:[^\n:]*[\\/])?""")


@dataclass(frozen=True, slots=True)
class Location:
    """A place in a file, counted from 1. `text` is the line there; `width` is what to mark.

    `pattern` is what the spec calls the file, if its own name may be a participant's.
    """

    file: str
    line: int | None = None
    column: int | None = None
    text: str = ""
    width: int = 1
    pattern: str = ""

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    def excerpt(self) -> list[str]:
        """The offending text with a row of carets under it."""
        if not self.text.strip() or self.column is None:
            return []
        start = self.column - 1
        first = max(start - 60, len(self.text) - len(self.text.lstrip()))
        first = min(first, start)
        shown = "".join(c if c.isprintable() else " " for c in self.text[first : first + 140])
        width = max(1, min(self.width, len(shown.rstrip()) - (start - first)))
        return ["    " + shown.rstrip(), "    " + " " * (start - first) + "^" * width]


@dataclass(frozen=True, slots=True)
class Answer:
    """One reading of a file that leaves something open, and how a spec chooses it.

    The key at `path` is set to `value`: text, or lists and mappings of it. The value is whole,
    so it includes whatever the key held already.
    """

    label: str
    path: KeyPath
    value: Any = field(hash=False)

    def __str__(self) -> str:
        key = f"{self.path[-1]}: " if self.path else ""
        return f"{self.label}:\n    {key}{in_flow(self.value)}"


def in_flow(value: Any) -> str:
    """Text, or lists and mappings of it, as one line of YAML."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{in_flow(k)}: {in_flow(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(in_flow, value))}]"
    plain = re.fullmatch(r"-?[\w.][\w./ -]*(?<! )", value) and value != "null"
    return str(value) if plain else json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True, slots=True)
class Problem:
    """One mistake. `span` narrows it to characters of the value; `on_key` marks the key.

    All of it is for the person at the terminal. Files, which get shared, hold only `published`.
    """

    message: str
    hint: str = ""
    path: KeyPath = ()
    span: Span | None = None
    on_key: bool = False
    location: Location | None = None
    # The rest of the fix, which would only mislead someone who is filling in a form.
    in_yaml: str = ""
    # The message in other words, if it quotes a cell of a data file.
    discreet: str = ""
    # If this is a question about a file, the readings to choose from.
    answers: tuple[Answer, ...] = ()

    def under(self, *path: str | int) -> Problem:
        """The same problem, seen from the part of the spec that holds `path`."""
        answers = tuple(replace(answer, path=path + answer.path) for answer in self.answers)
        return replace(self, path=path + self.path, answers=answers)

    @property
    def published(self) -> str:
        return _FOLDERS.sub("", self.discreet or self.message)

    @property
    def advice(self) -> str:
        return "\n".join([f"{self.hint} {self.in_yaml}".strip(), *map(str, self.answers)]).strip()

    def __str__(self) -> str:
        where = str(self.location or ".".join(map(str, self.path)))
        head = f"{where}: {self.message}" if where else self.message
        excerpt = self.location.excerpt() if self.location else []
        return "\n".join(line for line in (head, *excerpt, self.advice) if line)


class InputError(ValueError):
    """Something that the user can put right. Any other exception is a bug."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.problems))


def refuse(
    message: str, hint: str = "", *path: str | int, discreet: str = "", in_yaml: str = ""
) -> InputError:
    """An error with one problem, about the value at `path`."""
    return InputError(Problem(message, hint, path, discreet=discreet, in_yaml=in_yaml))


def mistake(message: str, hint: str, span: Span | None) -> InputError:
    """An error with one problem, about some characters of a text."""
    return InputError(Problem(message, hint, span=span))


@contextmanager
def within(*path: str | int) -> Iterator[None]:
    """Problems raised inside concern the part of the spec at `path`."""
    try:
        yield
    except InputError as error:
        raise InputError(*(p.under(*path) for p in error.problems)) from None


class Problems:
    """Collects problems, so that one run reports them all."""

    def __init__(self) -> None:
        self.collected: list[Problem] = []

    def add(self, message: str, hint: str = "", *path: str | int, on_key: bool = False) -> None:
        self.collected.append(Problem(message, hint, path, on_key=on_key))

    @contextmanager
    def collect(self, *path: str | int) -> Iterator[None]:
        """Like `within`, but keeps the problems and carries on."""
        try:
            with within(*path):
                yield
        except InputError as error:
            self.collected.extend(error.problems)

    def raise_any(self) -> None:
        if self.collected:
            raise InputError(*dict.fromkeys(self.collected))
