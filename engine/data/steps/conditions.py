"""Groups and the conditions that each person meets, and what their cells are called."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import refuse
from ...spec.sources import RawData
from ...text import level_key, listing, name_key, suggest
from ..table.combinations import Partition
from .grouping import find_groups
from .selection import Selection


@dataclass(frozen=True, slots=True)
class Cells:
    """`names[g][w]` is what the claim calls condition w of group g.

    `within` gives each row's condition if a column holds it, and is None otherwise.
    """

    groups: Partition
    within: Partition | None
    names: list[list[str]]


def find_cells(source: RawData, selection: Selection, known: Sequence[str] | None) -> Cells:
    if source.conditions:
        return _by_columns(source, selection, known)
    if source.within:
        return _by_rows(source, selection, known)
    groups = find_groups(source, selection, known)
    return Cells(groups, None, [[name] for name in groups.names])


def _by_rows(source: RawData, selection: Selection, known: Sequence[str] | None) -> Cells:
    def partition(columns: list[str], names: Sequence[str] | None, of: Selection) -> Partition:
        return find_groups(source.model_copy(update={"group": columns}), of, names)

    cells = partition(source.between + source.within, known, selection)
    if not cells.names:
        raise refuse("no row has a condition", "Check the name of the column.", "within")
    unnoted = replace(selection, notes=[])
    groups, within = (partition(x, None, unnoted) for x in (source.between, source.within))
    triples = np.stack([groups.of_row, within.of_row, cells.of_row])[:, cells.of_row >= 0]
    shape = len(groups.names), len(within.names), len(cells.names)
    met = np.zeros(shape, dtype=bool)
    met[tuple(triples[:, (triples >= 0).all(axis=0)])] = True
    for name, occurs in zip(cells.names, met.sum(axis=(0, 1)), strict=True):
        if not occurs:
            hint = "Check that 'where' keeps its rows, and that 'rename' maps a level to it."
            raise refuse(f"{selection.table.file} has no rows for '{name}'", hint, "within")
    if (met.sum(axis=2) != 1).any() or met.sum() != len(cells.names):
        raise refuse(
            "every group must meet every condition, each under a name of its own",
            f"The cells are {listing(cells.names)}. Rename levels, not whole cells.",
            "within",
        )
    return Cells(groups, within, [[cells.names[i] for i in row] for row in met.argmax(axis=2)])


def _by_columns(source: RawData, selection: Selection, known: Sequence[str] | None) -> Cells:
    conditions, known_groups = list(source.conditions), None
    if known and source.group:
        ending = f"_{name_key(conditions[0])}"
        known_groups = [x[: -len(ending)] for x in known if name_key(x).endswith(ending)] or None
    groups = find_groups(source, selection, known_groups)
    prefixes = [f"{name}_" for name in groups.names] if source.group else [""]
    names = [[prefix + condition for condition in conditions] for prefix in prefixes]
    if known:
        spelt = {level_key(name): name for name in known}
        for name in (name for row in names for name in row if level_key(name) not in spelt):
            message, hint = f"'{name}' is not one of the groups", suggest(name, known, "groups")
            raise refuse(
                message, hint, "conditions", discreet="a condition is not one of the groups"
            )
        names = [[spelt.pop(level_key(name)) for name in row] for row in names]
        for name in spelt.values():
            raise refuse(f"no column is named for '{name}'", "Add it here.", "conditions")
    return Cells(groups, None, names)
