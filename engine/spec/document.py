"""A spec as it was typed, able to point at the place that a problem concerns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from .. import limits
from ..errors import InputError, KeyPath, Location, Problem, refuse
from ..stored import file_error, own_text
from .composer import Composer, too_large

# From the name of a file in a spec to its path. It is the one gate to a spec's data.
Locate = Callable[[str], Path]

# A line that ends a constraint, followed by one that could either start or continue one.
_FOLDED_SIGN = re.compile(r"[<>=≤≥][^\n&]*[\w)`][ \t]*\n\s*[-+−–][^\n&]*[<>=≤≥]")


@dataclass(frozen=True)
class Document:
    """`tree` holds dicts, lists and strings, and None for an empty value."""

    tree: Any
    path: Path | None = None
    source: Composer | None = None
    # Finds its data files, if they are not simply beside `path`.
    finder: Locate | None = None

    @classmethod
    def read(cls, path: Path) -> Document:
        return replace(cls.from_text(read_text(path), str(path)), path=path)

    @classmethod
    def from_text(cls, text: str, file: str) -> Document:
        if len(text) > limits.SPEC_BYTES:
            raise too_large(file)
        # Text pasted from a web page or a word processor is indented with no-break spaces.
        source = Composer(_unix(text).replace("\xa0", " "), file)
        return cls(source.tree, source=source)

    @classmethod
    def from_mapping(cls, mapping: Mapping[Any, Any]) -> Document:
        return cls(_as_text(mapping, 0))

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "replication"

    @property
    def has_table(self) -> bool:
        """Whether `for_each` makes it stand for many replications."""
        return isinstance(self.tree, dict) and bool(self.tree.get("for_each"))

    def locate(self, file: str) -> Path:
        """The path of a file that the spec names."""
        if self.finder:
            return self.finder(file)
        return (self.path.parent if self.path else Path()) / file.replace("\\", "/")

    @contextmanager
    def located(self) -> Iterator[None]:
        """Problems raised inside get their position in this spec, and come out in that order."""
        try:
            yield
        except InputError as error:
            problems = map(self._place, error.problems)
            raise InputError(*sorted(problems, key=_position)) from None

    def refuse_ambiguous_folding(self, path: KeyPath) -> None:
        """YAML joins the lines of a hypothesis, so a leading sign would turn into a subtraction."""
        node = self._find(path)[1]
        if self.source and isinstance(node, ScalarNode) and node.style != "|":
            typed = self.source.text[node.start_mark.index : node.end_mark.index]
            if _FOLDED_SIGN.search(typed, typed.find("\n") if node.style == ">" else 0):
                hint = "End the line with &, or start the hypothesis with | to keep lines apart."
                raise refuse("YAML joins these lines into one constraint", hint, *path)

    def _find(self, path: KeyPath) -> tuple[Node | None, Node | None, bool]:
        """The key and value nodes nearest to `path`, and whether they are at `path` itself."""
        key, node = None, self.source.root if self.source else None
        for step in path:
            if self.source and isinstance(node, MappingNode) and step in self.source.entries(node):
                key, node = self.source.entries(node)[str(step)]
            elif isinstance(node, SequenceNode) and step in range(len(node.value)):
                key, node = None, node.value[int(step)]
            elif not (isinstance(node, ScalarNode) and step == 0):
                return key, node, False
        return key, node, True

    def _place(self, problem: Problem) -> Problem:
        if problem.location or not self.source:
            return problem
        key, node, exact = self._find(problem.path)
        if node is self.source.root and not exact:
            return replace(problem, location=Location(self.source.file, 1, 1))
        if key and (problem.on_key or not (exact and isinstance(node, ScalarNode) and node.value)):
            node = key
        elif isinstance(node, ScalarNode) and problem.span:
            start, end = _source_span(self.source.text, node, problem.span)
            return replace(problem, location=self.source.at(start, end))
        start, end = (node.start_mark.index, node.end_mark.index) if node else (0, 0)
        return replace(problem, location=self.source.at(start, end))


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return spec_text(file.read(limits.SPEC_BYTES + 1), str(path))
    except OSError as error:
        hint = "Check the name, or write a starter spec with: replicate init"
        raise file_error(path, f"cannot read this spec: {error.strerror}", hint) from None


def spec_text(raw: bytes, file: str) -> str:
    if len(raw) > limits.SPEC_BYTES:
        raise too_large(file)
    return _unix(own_text(raw, file))


def _unix(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def _position(problem: Problem) -> tuple[str, int, int]:
    place = problem.location or Location("")
    return place.file, place.line or 0, place.column or 0


def _source_span(text: str, node: ScalarNode, span: tuple[int, int]) -> tuple[int, int]:
    """Where characters of a value stand in the file, past quotes, indentation and folding."""
    value, index, end = node.value.strip(), node.start_mark.index, node.end_mark.index
    if node.style in ("|", ">"):
        index = text.find("\n", index)
    positions = []
    for offset, character in enumerate(value[: span[1]]):
        if not character.isspace():
            index = text.find(character, index, end) + 1
            if not index:
                break
            if offset >= span[0]:
                positions.append(index)
    # After for_each has filled in its cells, the offsets are no longer those of the file.
    if not positions or "$" in value:
        return node.start_mark.index, end
    return positions[0] - 1, positions[-1]


def _as_text(value: Any, depth: int) -> Any:
    """Python values in the form that YAML gives, so that both take the same route."""
    if depth > limits.NESTING:
        raise refuse(f"the spec is nested more than {limits.NESTING} deep")
    if value is None or hasattr(value, "columns"):
        return value
    if isinstance(value, Mapping):
        tree = {str(key).strip(): _as_text(item, depth + 1) for key, item in value.items()}
        if len(tree) < len(value):
            raise refuse("two keys are the same once written as text", f"Check {list(value)}.")
        return tree
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | PathLike):
        return [_as_text(item, depth + 1) for item in value]
    return str(value) if str(value).strip() else None
