"""`$column` in the values of a parsed spec, and the cells that take its place."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from string import Template
from typing import Any

from ...errors import KeyPath, Problem, Problems


class _Text(Template):
    idpattern = r"[^\W\d]\w*"
    braceidpattern = r"[^{}]*[^{}\s][^{}]*"


@dataclass(frozen=True, slots=True)
class Use:
    """A column named in the value at `path`. It is `whole` if the value holds nothing else."""

    column: str
    path: KeyPath
    span: tuple[int, int]
    whole: bool


def find_uses(tree: Any) -> list[Use]:
    uses, problems = [], Problems()
    for path, text in texts_in(tree):
        for match in _Text.pattern.finditer(text):
            if column := match["named"] or match["braced"]:
                uses.append(Use(column, path, match.span(), match[0] == text))
            elif not match["escaped"]:
                hint = 'Write $column, "${column name}", or $$ for a dollar sign.'
                problems.collected.append(
                    Problem("this $ names no column", hint, path, match.span())
                )
    problems.raise_any()
    return uses


def fill(tree: Any, cells: Mapping[str, str]) -> Any:
    """A value that ends up blank is absent, and so is a list that holds only such values."""
    if isinstance(tree, dict):
        return {key: fill(value, cells) for key, value in tree.items()}
    if isinstance(tree, list) and tree:
        filled = ((item, fill(item, cells)) for item in tree)
        return [new for old, new in filled if new is not None or old is None] or None
    if isinstance(tree, str):
        text = _Text(tree).substitute(cells)
        return text if text.strip() else None
    return tree


def texts_in(tree: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(tree, str):
        yield path, tree.strip()
    elif isinstance(tree, dict | list):
        for step, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from texts_in(value, (*path, step))
