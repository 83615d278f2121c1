"""Reading and changing a spec's tree of text by key path."""

from typing import Any

Tree = dict[str, Any]

# Where a key goes when it is added. Keys that are already there never move.
_ORDER = (
    *("format", "file", "sheet", "title", "authors", "outcome", "group", "original", "new"),
    *("claim", "constraints", "h_rf", "h_a", "alpha", "target_power", "plan"),
    *("n", "mean", "sd", "se", "ci", "label", "groups", "data", "rename"),
)


def get(tree: Any, *path: str | int) -> Any:
    """The value at `path`, or None. As in the schema, one text counts as a list of one."""
    for step in path:
        if isinstance(tree, dict):
            tree = tree.get(step)
        elif isinstance(tree, list) and isinstance(step, int):
            tree = tree[step] if step < len(tree) else None
        elif step != 0:
            return None
    return tree


def put(tree: Any, path: tuple[str, ...], value: Any) -> Tree:
    """A copy with `value` at `path`, or without that key if `value` is None."""
    key, copy = path[0], dict(tree) if isinstance(tree, dict) else {}
    if value is None and get(copy, *path) is None:
        return copy
    if len(path) > 1:
        value = put(copy.get(key), path[1:], value)
    if value is None:
        del copy[key]
    elif key in copy:
        copy[key] = value
    else:
        earlier, items = _ORDER[: _ORDER.index(key)], list(copy.items())
        at = max((i + 1 for i, name in enumerate(copy) if name in earlier), default=0)
        copy = dict([*items[:at], (key, value), *items[at:]])
    return copy
