"""How a study's participants relate to its values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .. import formatting as fmt
from ..arrays import Floats
from ..stats.cell_layout import CellLayout
from ..text import name_key


@dataclass(frozen=True, slots=True)
class Place:
    """Of a cell of repeated measures. Without groups, `group` is empty."""

    group: str
    condition: str


@dataclass(frozen=True, slots=True)
class StudyDesign:
    # Whether there are several groups of participants, or all values come from one sample.
    separate_samples: bool
    # Whether a value is an effect in itself, to be compared with zero and not with the others.
    against_zero: bool
    # What a value belongs to.
    noun: str
    # For repeated measures, where each cell stands.
    places: Mapping[str, Place] = field(default_factory=dict, hash=False)

    @property
    def repeated(self) -> bool:
        return bool(self.places)

    @property
    def shared(self) -> set[frozenset[str]]:
        """The sets of cells that have the same participants."""
        return {
            frozenset(name_key(name) for name, at in self.places.items() if at.group == group)
            for group in {place.group for place in self.places.values()}
        }

    def cell_layout(self, names: Sequence[str], n: Floats) -> CellLayout | None:
        if not self.places:
            return None
        labels = np.array([(self.places[x].group, self.places[x].condition) for x in names])
        group, condition = (np.unique(own, return_inverse=True)[1] for own in labels.T)
        return CellLayout(group, condition, n)

    def by_group(self, n: Mapping[str, float]) -> Mapping[str, float]:
        """The size of each group, from the number behind each value."""
        groups = {name_key(name): place.group for name, place in self.places.items()}
        return {groups.get(name_key(name), name): size for name, size in n.items()}

    def total(self, n: Iterable[float]) -> float:
        """The number of participants, from the number behind each value."""
        if not self.separate_samples:
            return max(n)
        conditions = {place.condition for place in self.places.values()}
        return sum(n) / len(conditions) if conditions else sum(n)

    def sample(self, n: Mapping[str, float], labels: Mapping[str, str] | None = None) -> str:
        """Such as "27 per group (81 in all)"."""
        total = fmt.plain(self.total(n.values()))
        # Half of an odd total is no group's size.
        if not self.separate_samples or any(size % 1 for size in n.values()):
            return f"{total} participants"
        n = self.by_group(n)
        if len(set(n.values())) == 1:
            return f"{fmt.plain(max(n.values()))} per group ({total} in all)"
        called = {name_key(name): f"“{label}”" for name, label in (labels or {}).items()}
        each = fmt.series(f"{fmt.plain(n[x])} in {called.get(name_key(x), x)}" for x in n)
        return f"{each} ({total} in all)"


INDEPENDENT_GROUPS = StudyDesign(separate_samples=True, against_zero=False, noun="group")
ONE_SAMPLE = StudyDesign(separate_samples=False, against_zero=True, noun="group")
ESTIMATES = StudyDesign(separate_samples=False, against_zero=True, noun="parameter")


def repeated(places: Mapping[str, Place]) -> StudyDesign:
    """Conditions that each person meets, in one group or in several."""
    mixed = len({place.group for place in places.values()}) > 1
    return StudyDesign(mixed, against_zero=False, noun="condition", places=places)


def groups_of_one_sample(
    outcomes: Sequence[tuple[StudyDesign, Mapping[str, float]]],
) -> dict[str, float]:
    """The participants by group, from the design and sizes of each outcome that they give.

    An outcome that shares no group with the one that has the most divides the same people in
    another way. Without any groups they are called `all`.
    """
    grouped = [design.by_group(n) for design, n in outcomes if design.separate_samples]
    if not grouped:
        return {"all": max(design.total(n.values()) for design, n in outcomes)}
    groups = dict(max(grouped, key=lambda sizes: len(sizes)))
    for sizes in grouped:
        known = set(map(name_key, groups))
        if known & set(map(name_key, sizes)):
            groups |= {name: n for name, n in sizes.items() if name_key(name) not in known}
    return groups
