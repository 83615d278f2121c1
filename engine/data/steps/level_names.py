"""From the levels in a file to the names of groups."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from ...errors import Problems, refuse
from ...text import level_key
from ..table.columns import Level
from ..table.numbers import is_number


class Namer:
    """Names the group of each combination of levels."""

    def __init__(self, rename: Mapping[str, str], known: Sequence[str]) -> None:
        self.rename: dict[str, str] = {}
        problems = Problems()
        for level, name in rename.items():
            if self.rename.setdefault(level_key(level), name) != name:
                message = f"'{level}' is renamed twice"
                problems.add(message, "Keep one of the two.", "rename", level, on_key=True)
            if not name:
                problems.add("this new name is empty", "Give the group's name.", "rename", level)
        problems.raise_any()
        self.known = {level_key(name): name for name in known}
        parts = {level_key(part) for name in (*known, *rename) for part in name.split("_")}
        self.spelt = {*self.rename, *self.known, *(parts & {"na", "n/a", "nan", "null"})}
        self.used: set[str] = set()
        self._parts: dict[str, list[str]] = {}

    def name(self, levels: Sequence[Level]) -> str:
        parts = [self._renamed(level.keys) or level.shown for level in levels]
        name = "_".join(parts)
        part_keys = [level_key(part) for part in parts]
        if (other := self._parts.setdefault(level_key(name), part_keys)) != part_keys:
            raise refuse(
                f"the levels ({', '.join(other)}) and ({', '.join(parts)}) both give '{name}'",
                "Use 'rename' to give the levels names without an underscore.",
                "group",
                discreet="two combinations of levels give the same name",
            )
        if len(levels) == 1 and self._renamed(levels[0].keys):
            return name
        forms = [(key, *level.keys) for key, level in zip(part_keys, levels, strict=True)]
        spellings = ["_".join(keys) for keys in product(*map(dict.fromkeys, forms))]
        matches = (self.known[key] for key in spellings if key in self.known)
        if renamed := self._renamed(spellings):
            return renamed
        # Once a level is renamed, its old name no longer counts.
        return name if any(self._renamed(level.keys) for level in levels) else next(matches, name)

    def _renamed(self, keys: Sequence[str]) -> str | None:
        renamed = [key for key in keys if key in self.rename]
        self.used.update(renamed)
        if len({level_key(self.rename[key]) for key in renamed}) > 1:
            message = (
                f"'{renamed[0]}' and '{renamed[1]}' are the same level but get different names"
            )
            raise refuse(message, "Keep one of the two.", "rename")
        return self.rename[renamed[0]] if renamed else None


def twin_of(name: str, others: Iterable[str]) -> str | None:
    """A name that differs only as a slip would. A+ and A- are two names."""

    def bare(text: str) -> str:
        return level_key(unicodedata.normalize("NFKC", text)).strip(".,;:")

    return next((x for x in others if bare(x) == bare(name) and not is_number(x)), None)
