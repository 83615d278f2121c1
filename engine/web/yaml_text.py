"""Writing a changed tree back into a spec's text, leaving the rest as it was typed.

Changes are spliced in at the positions of PyYAML's nodes. The outcome is always read back and
compared with the tree, so unusual YAML can cost its layout but never a value.
"""

import json
import textwrap
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from ..errors import InputError, refuse
from ..spec.document import Document
from .trees import Tree

Splice = tuple[int, int, str]

_ON_ONE_LINE = {"n", "mean", "sd", "se", "ci", "label", "value"}
_TAG = "tag:yaml.org,2002:"


def rewrite(document: Document, tree: Tree) -> tuple[str, bool]:
    """The text of `tree`, and whether the document's comments and layout were kept."""
    assert document.source
    text, root = document.source.text, document.source.root
    if _same(document.tree or {}, tree):
        return text, True
    text += "\n" if text and not text.endswith("\n") else ""
    if root is None:
        spliced = text + _dump(tree)
    else:
        spliced = _spliced(text, list(_mapping(text, root, document.tree, tree)))
    if _holds(spliced, tree):
        return spliced, True
    if _holds(afresh := _dump(tree), tree):
        return afresh, False
    raise refuse("this edit cannot be written as YAML", "Remove any unusual characters.")


def _same(one: Any, other: Any) -> bool:
    # Unlike ==, this heeds the order of the groups.
    return json.dumps(one) == json.dumps(other)


def _holds(text: str, tree: Tree) -> bool:
    try:
        return _same(Document.from_text(text, "").tree or {}, tree)
    except InputError:
        return False


def _spliced(text: str, splices: list[Splice]) -> str:
    pieces, done = [], 0
    for start, end, replacement in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done:start], replacement]
        done = end
    return "".join(pieces) + text[done:]


def _is_block(node: Node, old: Any) -> bool:
    """Whether each of the mapping's keys stands on a line of its own, with none merged in."""
    if not isinstance(node, MappingNode) or node.flow_style:
        return False
    return [key.value.strip() for key, _ in node.value] == list(old)


def _mapping(text: str, node: Node, old: Tree, new: Tree) -> Iterator[Splice]:
    if not _is_block(node, old):
        return
    before, after = list(old), list(new)
    indent = " " * node.value[0][0].start_mark.column
    starts = [text.rfind("\n", 0, key.start_mark.index) + 1 for key, _ in node.value]
    ends = [text.find("\n", _end(text, value)) + 1 for _, value in node.value]
    for _, i, i_end, j, j_end in SequenceMatcher(None, before, after, False).get_opcodes():
        while i < i_end and j < j_end:
            was, now = old[before[i]], new[after[j]]
            key, value = node.value[i]
            if before[i] != after[j]:
                if not (isinstance(was, dict) and isinstance(now, dict) and was.keys() & now):
                    break
                renamed = _dump({after[j]: None}).rpartition(":")[0]
                yield key.start_mark.index, key.end_mark.index, renamed
            yield from _value(text, key, value, was, now)
            i, j = i + 1, j + 1
        yield from ((starts[gone], ends[gone], "") for gone in range(i, i_end))
        if j < j_end:
            at = ends[i - 1] if i else starts[0]
            yield at, at, textwrap.indent(_dump({k: new[k] for k in after[j:j_end]}), indent)


def _value(text: str, key: Node, node: Node, old: Any, new: Any) -> Iterator[Splice]:
    if _same(old, new):
        return
    if new and isinstance(new, dict) and _is_block(node, old):
        yield from _mapping(text, node, old, new)
        return
    start, end = node.start_mark.index, _end(text, node)
    typed = _dump({"k": new}).removeprefix("k").removesuffix("\n")
    if "\n" not in typed and start < end and node.start_mark.line == key.start_mark.line:
        yield start, end, typed.removeprefix(": ")
        return
    # A comment after the old value would become part of a new one that has several lines.
    line_end = text.find("\n", end)
    first, newline, rest = typed.partition("\n")
    rest = textwrap.indent(rest, " " * key.start_mark.column)
    yield key.end_mark.index, line_end, first + text[end:line_end] + newline + rest


def _end(text: str, node: Node) -> int:
    """Where the value ends. PyYAML's mark for a block lies beyond the comments after it."""
    if isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        last = node.value[-1]
        return _end(text, last[1] if isinstance(node, MappingNode) else last)
    return len(text[: node.end_mark.index].rstrip())


def _dump(tree: Tree) -> str:
    root = _node(tree)
    assert isinstance(root, MappingNode)
    root.flow_style = False
    # The base dumper knows no numbers or booleans, so it quotes only where the syntax needs it.
    text: str = yaml.serialize(root, Dumper=yaml.BaseDumper, allow_unicode=True, width=2**20)
    return text.removesuffix("...\n") if tree else ""


def _node(value: Any) -> Node:
    if isinstance(value, dict):
        pairs = [(_node(key), _node(item)) for key, item in value.items()]
        nested = any(isinstance(item, dict) for item in value.values())
        return MappingNode(
            f"{_TAG}map", pairs, flow_style=value.keys() <= _ON_ONE_LINE and not nested
        )
    if isinstance(value, list):
        return SequenceNode(f"{_TAG}seq", [_node(item) for item in value], flow_style=True)
    style = "'" if value in (None, "<<") else "|" if "\n" in value else None
    return ScalarNode(f"{_TAG}str", value or "", style=style)
