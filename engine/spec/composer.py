"""YAML text to a tree of text, with the mistakes that YAML itself would let through."""

import re
from collections.abc import Callable
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from .. import limits
from ..errors import InputError, Location, Problem

Entries = dict[str, tuple[Node, Node]]

_PLAIN_TAG = re.compile(r"tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)")
_NUMBER_SIGN = re.compile(r"(?<![0-9]) #[0-9]")
_QUOTE = "Put the whole value in single quotes"
_BARS = re.compile(r"\|[^|#\n]+\|")
# A full path of Windows, or a table's path, with backslashes that are not doubled.
_WINDOWS_PATH = re.compile(
    r'"([a-z]:|\\)(\\[^\\"\n]+)+"'
    r'|"[^\\"\n]+(\\(?!u[0-9a-f]{4}|x[0-9a-f]{2})[^\\"\n]+)+\.([ct]sv|txt|xlsx?|sav|json)"',
    re.IGNORECASE,
)


class AsTyped:
    """For a YAML scanner, to read two things as people mean them.

    |b - c| < 0.5 needs no quotes: YAML allows no second bar after the one that opens a block.
    In a path in double quotes, as "Copy as path" gives it, a backslash is no escape.
    """

    def fetch_double(self: Any) -> None:
        reader = getattr(self, "reader", self)
        if path := _WINDOWS_PATH.match(reader.buffer, reader.pointer):
            before, after = reader.buffer[: path.start()], reader.buffer[path.end() :]
            reader.buffer = before + path[0].replace("\\", "/") + after
        self.fetch_flow_scalar(style='"')

    def fetch_literal(self: Any) -> None:
        if self._at_bars():
            self.fetch_plain()
        else:
            self.fetch_block_scalar(style="|")

    def check_plain(self: Any) -> bool:
        return bool(super().check_plain() or self._at_bars())  # type: ignore[misc]

    def _at_bars(self: Any) -> bool:
        # PyYAML's scanner is its own reader, and ruamel's has one.
        reader = getattr(self, "reader", self)
        return bool(_BARS.match(reader.buffer, reader.pointer))


class _Loader(AsTyped, yaml.BaseLoader):
    """Stops at the nesting limit, long before Python's stack would."""

    depth = 0

    def compose_node(self, parent: Node | None, index: Any) -> Node:
        self.depth += 1
        if self.depth > limits.NESTING + 1:
            problem = f"it is nested more than {limits.NESTING} deep"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        tag = getattr(self.peek_event(), "tag", None)  # type: ignore[no-untyped-call]
        node = super().compose_node(parent, index)
        # A lone ! would otherwise vanish, and turn "! failed" into "failed".
        node.tag = tag or node.tag
        if isinstance(node, ScalarNode):
            node.value = joined_surrogates(node.value)
        self.depth -= 1
        return node


def joined_surrogates(text: str) -> str:
    """JSON writes an emoji as two escapes. One by itself becomes the sign for a lost character."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def too_large(file: str) -> InputError:
    hint = "Keep raw data in a file of its own, and name that file under data."
    return InputError(Problem("the spec is larger than 1 MB", hint, location=Location(file)))


class Composer:
    """`tree` holds dicts, lists and strings, and None for an empty value."""

    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self._problems: list[Problem] = []
        self._done: dict[int, tuple[Any, int]] = {}
        self._entries: dict[int, Entries] = {}
        self._open: set[int] = set()
        self.root = self._compose()
        self.tree = self._convert(self.root)[0] if self.root else None
        if self._problems:
            raise InputError(*dict.fromkeys(self._problems))

    def at(self, start: int, end: int | None = None) -> Location:
        line_start = self.text.rfind("\n", 0, start) + 1
        line = self.text[line_start:].partition("\n")[0]
        number = self.text.count("\n", 0, start) + 1
        return Location(self.file, number, start - line_start + 1, line, (end or start) - start)

    def entries(self, node: MappingNode) -> Entries:
        """The mapping's key and value nodes by key, with << merged in."""
        return self._entries[id(node)]

    def _compose(self) -> Node | None:
        try:
            root: Node | None = yaml.compose(self.text, _Loader)
        except yaml.reader.ReaderError as error:
            hint = "Remove it, or save the file as plain text (UTF-8)."
            where = self.at(error.position)
            problem = Problem("this character cannot be part of a spec", hint, location=where)
        except yaml.MarkedYAMLError as error:
            index = error.problem_mark.index if error.problem_mark else 0
            hint = self._syntax_hint(index)
            opened = error.context_mark.index if error.context_mark else None
            if opened is not None and self.text[opened : opened + 1] in tuple("{['\""):
                where = self.at(opened)
                hint = f"Check that the {self.text[opened]} in line {where.line} is closed. {hint}"
            message = f"this is not valid YAML: {error.problem}"
            problem = Problem(message, hint, location=self.at(min(index, len(self.text.rstrip()))))
        else:
            return root
        raise InputError(problem)

    def _syntax_hint(self, index: int) -> str:
        rest = self.text[index:].partition("\n")[0].strip(" ")
        if rest.startswith("\t"):
            return "Use spaces, not tabs."
        if rest.startswith("```"):
            return "Remove the ``` lines, which belong to the page that the spec was copied from."
        if rest.startswith(tuple("`*@%")):
            quoted = rest.replace("'", "''")
            return f"{_QUOTE}: '{quoted}'"
        if rest.startswith(":"):
            return f"{_QUOTE} if it holds a colon. Otherwise check this line's indentation."
        return "Check the indentation, the brackets and the quotes here."

    def _report(self, node: Node, message: str, hint: str, start: int | None = None) -> None:
        if len(self._problems) < 100:
            where = self.at(node.start_mark.index if start is None else start, node.end_mark.index)
            self._problems.append(Problem(message, hint, location=where))

    def _convert(self, node: Node) -> tuple[Any, int]:
        """The node's value, and its size with aliases expanded."""
        if id(node) in self._open or len(self._open) > limits.NESTING:
            self._report(node, "this alias contains itself", "Write the value out.")
            return None, 0
        if id(node) not in self._done:
            if not _PLAIN_TAG.fullmatch(node.tag):
                hint = f"{_QUOTE}. To exclude a value, write {{not: value}}."
                self._report(node, "YAML reads a value that starts with ! as a tag", hint)
            converters: dict[type, Callable[[Any], tuple[Any, int]]] = {
                ScalarNode: self._scalar,
                SequenceNode: self._sequence,
                MappingNode: self._mapping,
            }
            self._open.add(id(node))
            self._done[id(node)] = converters[type(node)](node)
            self._open.remove(id(node))
        if self._done[id(node)][1] > limits.SPEC_BYTES:
            raise too_large(self.file)
        return self._done[id(node)]

    def _scalar(self, node: ScalarNode) -> tuple[str | None, int]:
        if not node.style and node.value and _NUMBER_SIGN.match(self.text, node.end_mark.index):
            hint = f"{_QUOTE}. If a comment is meant, put a space after the #."
            self._report(node, "YAML ends this text at the #, and drops the rest", hint)
        return node.value if node.value.strip() else None, len(node.value) + 1

    def _sequence(self, node: SequenceNode) -> tuple[list[Any], int]:
        for item, following in zip(node.value, node.value[1:], strict=False):
            unquoted = isinstance(item, ScalarNode) and not item.style
            if node.flow_style and unquoted and item.value.count("(") > item.value.count(")"):
                self._split(item, following)
        items = [self._convert(item) for item in node.value]
        return [value for value, _ in items], 1 + sum(size for _, size in items)

    def _mapping(self, node: MappingNode) -> tuple[dict[str, Any], int]:
        own: Entries = {}
        merged: Entries = {}
        previous = None
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                self._report(key, "a key must be a plain name", f"{_QUOTE} if it is text.")
            elif key.value == "<<" and not key.style:
                merged = self._merged(value) | merged
            elif node.flow_style and previous and self._lacks_colon(key, value):
                self._split(previous, key)
            elif (name := key.value.strip()) in own:
                line = own[name][0].start_mark.line + 1
                hint = f"It is also in line {line}. Keep one of them."
                self._report(key, f"the key '{name}' is repeated", hint)
            else:
                own[name] = key, value
            previous = value if value.value else None
        entries = self._entries[id(node)] = merged | own
        items = {name: self._convert(value) for name, (_, value) in entries.items()}
        size = 1 + sum(len(name) + size for name, (_, size) in items.items())
        return {name: value for name, (value, _) in items.items()}, size

    def _merged(self, node: Node) -> Entries:
        merged: Entries = {}
        for source in node.value if isinstance(node, SequenceNode) else [node]:
            if isinstance(self._convert(source)[0], dict):
                merged = self._entries[id(source)] | merged
            else:
                self._report(source, "<< needs key: value pairs", "Point it at a mapping.")
        return merged

    def _lacks_colon(self, key: ScalarNode, value: Node) -> bool:
        return not value.value and ":" not in self.text[key.start_mark.index : value.end_mark.index]

    def _split(self, before: Node, after: Node) -> None:
        """A comma inside { } or [ ] that the user meant as part of the value."""
        typed = self.text[before.start_mark.index : after.end_mark.index]
        if re.fullmatch(r"[-+−]?[0-9]*,[0-9]+", typed):
            message = f"'{typed}' has a comma, which YAML reads as the end of the number"
            hint = "Use a point for decimals and no thousands separator, as in 0.36 or 1200."
        elif isinstance(before, ScalarNode):
            message = "inside { } or [ ], YAML splits this text at its comma"
            hint = f"{_QUOTE}, as in 'a > (b, c)'. A key needs a colon and a value."
        else:
            message, hint = "this key has no value", "Write it as key: value."
        self._report(after, message, hint, before.start_mark.index)
