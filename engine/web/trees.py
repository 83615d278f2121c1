"""A spec's tree of text: reading and changing it by key path, and sending it to the page."""

from collections.abc import Iterator
from typing import Any

from ..errors import KeyPath
from ..studies.forms.registry import FORMS

Tree = dict[str, Any]

STUDIES = ("original", "new")


def get(tree: Any, *path: str | int) -> Any:
    """The value at `path`, or None. As in the schema, one text counts as a list of one."""
    for step in path:
        if isinstance(step, int):
            items = tree if isinstance(tree, list) else [tree]
            tree = items[step] if step < len(items) else None
        else:
            tree = tree.get(step) if isinstance(tree, dict) else None
    return tree


def put(tree: Any, path: KeyPath, value: Any) -> Any:
    """A copy with `value` at `path`, which must exist."""
    return tree | {path[0]: put(tree[path[0]], path[1:], value)} if path else value


def packed(node: Any) -> Any:
    """Mappings as pairs, because JavaScript would reorder groups that are called 2 and 1."""
    if isinstance(node, dict):
        return {"pairs": [[key, packed(value)] for key, value in node.items()]}
    return [packed(item) for item in node] if isinstance(node, list) else node


def unpacked(node: Any) -> Any:
    match node:
        case {"pairs": list(pairs)} if all(_is_pair(pair) for pair in pairs):
            return {key: unpacked(value) for key, value in pairs}
        case list():
            return [unpacked(item) for item in node]
        case str() | None:
            return node
    raise ValueError("this is not a spec's tree")


def _is_pair(pair: Any) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str)


def studies(tree: Any) -> Iterator[KeyPath]:
    """Each place where a study can be given."""
    yield from ((study,) for study in STUDIES)
    for key in ("outcomes", "controls"):
        named = get(tree, key)
        for name in named if isinstance(named, dict) else ():
            yield from ((key, name, study) for study in STUDIES)


def file_keys(tree: Any) -> Iterator[tuple[KeyPath, list[str]]]:
    """Each key that names data files, with those names."""
    for study in studies(tree):
        for form in FORMS:
            named = get(tree, *study, form, "file")
            names = named if isinstance(named, list) else [named]
            if all(isinstance(name, str) for name in names):
                yield (*study, form, "file"), [name.strip() for name in names]


def named_files(tree: Any) -> list[str]:
    return list(dict.fromkeys(name for _, names in file_keys(tree) for name in names))
