"""Writing a changed tree back into a spec's text, with its comments.

The outcome is read back and compared with the tree, so unusual YAML can cost its comments but
never a value.
"""

import io
import json
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import LiteralScalarString, SingleQuotedScalarString
from ruamel.yaml.scanner import RoundTripScanner

from ..errors import InputError, refuse
from ..spec.composer import AsTyped
from ..spec.document import Document
from .trees import Tree

_ON_ONE_LINE = {"n", "mean", "sd", "se", "ci", "label", "value"}
# A list of texts with fewer characters stands on one line.
_SHORT = 30


class _AllText(VersionedResolver):
    """Knows no numbers or booleans, so 0.80 and `no` stay as they were typed."""

    @property
    def versioned_resolver(self) -> dict[str, Any]:
        known = super().versioned_resolver
        return {first: known[first] for first in ("", "<")}


class _Scanner(AsTyped, RoundTripScanner):
    """Reads what a spec may hold."""


def rewrite(document: Document, tree: Tree) -> tuple[str, bool]:
    """The text of `tree`, and whether the document's comments were kept."""
    assert document.source
    text, yaml = document.source.text, YAML()
    if _same(document.tree or {}, tree):
        return text, True
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _AllText, True, 2**20
    yaml.Scanner = _Scanner
    yaml.indent(sequence=4, offset=2)
    for base in (text, ""):
        with suppress(InputError, YAMLError):
            root = yaml.load(base)
            written = io.StringIO()
            # A text of comments alone has no node to hold them.
            written.write(f"{base}\n".lstrip() if root is None else "")
            yaml.dump(_merged(root, document.tree, tree), written)
            if _same(Document.from_text(written.getvalue(), "").tree, tree):
                return written.getvalue(), base == text
    raise refuse("this edit cannot be written as YAML", "Remove any unusual characters.")


def _same(one: Any, other: Any) -> bool:
    # Unlike ==, this heeds the order of the groups.
    return json.dumps(one) == json.dumps(other)


def _merged(node: Any, old: Any, new: Any) -> Any:
    """`node`, which holds `old`, changed as little as it takes to hold `new`."""
    if node is not None and _same(old, new):
        return node
    if isinstance(new, list):
        items = CommentedSeq(_merged(None, None, item) for item in new)
        if all(isinstance(item, str) and len(item) < _SHORT and "\n" not in item for item in new):
            items.fa.set_flow_style()
        return items
    if not isinstance(new, dict):
        return new and _scalar(new)
    if not (isinstance(node, CommentedMap) and node):
        node, old = CommentedMap(), {}
        if new.keys() <= _ON_ONE_LINE and not any(isinstance(v, dict) for v in new.values()):
            node.fa.set_flow_style()
    # A new key in the place of one that has gone is that key renamed, and takes its comments.
    renamed = {now: was for was, now in zip(old, new, strict=False) if was not in new}
    for key, value in new.items():
        was = key if key in old else renamed.get(key, key)
        node[_scalar(key)] = _merged(node.get(was), old.get(was), value)
        node.move_to_end(key)
    for key in old.keys() - new.keys():
        node.pop(key, None)
    return node


def _scalar(text: str) -> Any:
    if "\n" in text:
        return LiteralScalarString(text)
    # Inside brackets YAML 1.2 leaves these bare, but specs are read as YAML 1.1.
    return SingleQuotedScalarString(text) if ":" in text or "?" in text else text
