"""A study in one shape, whichever way the spec gave it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..arrays import Floats
from ..errors import Problems, refuse
from ..notes import Note
from ..published.figures import Rounded
from ..stats.model import Box, Study
from ..text import name_key, suggest
from .contrast import Contrast
from .fitted import Histograms, OfFile
from .kinds import StudyKind
from .printed_result import OwnTest, Published

if TYPE_CHECKING:
    from ..stats.inference.effects import Observed

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Unconverted:
    """A study before it was converted to the effect of `weights · values − offset`."""

    study: Evidence
    weights: Floats
    offset: float


@dataclass(frozen=True, eq=False)
class Naming:
    """What a study's names stand for."""

    labels: dict[str, str] = field(default_factory=dict)
    # Whether they are stand-ins, such as r, and not the user's.
    anonymous: bool = False
    # What its one value is the effect of, where the claim has names of its own.
    contrast: Contrast | None = None


@dataclass(frozen=True, eq=False)
class Evidence:
    # The key of the form that gave it.
    form: str
    kind: StudyKind
    names: tuple[str, ...]
    # Participants behind each mean or estimate.
    n: Floats
    study: Study
    naming: Naming = field(default_factory=Naming)
    notes: tuple[Note, ...] = ()

    # Of typed values: what they could have been before rounding.
    rounding: Box | None = None
    # Whether its SDs were worked back from standard errors or intervals.
    sds_from_errors: bool = False

    file: OfFile = field(default_factory=OfFile)
    sites: dict[str, Evidence] = field(default_factory=dict)

    # Of a study that is the effect of one comparison.
    published: Published | None = None
    own_test: OwnTest | None = None
    unconverted: Unconverted | None = None

    @property
    def total_n(self) -> float:
        """Participants. The n of an r that comes from a test is its df + 2, which may differ."""
        if self.unconverted:
            return self.unconverted.study.total_n
        known = self.published.converted.sample.n if self.published else None
        return known or self.kind.design.total(self.n.tolist())

    @property
    def has_raw_units(self) -> bool:
        """False where its means were worked back from an effect, and are in SDs."""
        return not (self.kind.has_sd and self.form in ("statistic", "effects"))

    @property
    def has_random_sites(self) -> bool:
        """Whether its sites stand for others that could have taken part."""
        return self.file.source is not None and self.file.source.across_sites == "random"

    @property
    def stands_alone(self) -> bool:
        """Whether it is one effect with a sign, and not values that a claim could compare."""
        return bool(self.published or (self.kind.words.symbol and not self.unconverted))

    @property
    def axis(self) -> Floats:
        """The weights that give its `value` from its means or estimates."""
        if len(self.names) > 2 and self.published and self.published.cells:
            return self.published.cells.over(self.names)
        return np.array([1.0, -1.0])[: len(self.names)]

    @property
    def value(self) -> float:
        """Of a study with one or two values: the one, or the first minus the second."""
        return float(self.axis @ self.study.centre)

    @property
    def standard_errors(self) -> Floats:
        errors: Floats = self.study.scale * np.sqrt(np.diag(self.study.design.covariance))
        return errors

    @cached_property
    def observed(self) -> Observed:
        """The study with its test, which is the printed one if it comes from a statistic."""
        # Imported late, so that validating a spec does not wait for SciPy.
        from ..stats.inference.effects import Observed

        study = self.study if self.has_raw_units else self.study.with_equal_variances()
        return Observed.of(study, self.own_test)

    def with_equal_variances(self) -> Evidence:
        sites = {name: site.with_equal_variances() for name, site in self.sites.items()}
        return replace(self, study=self.study.with_equal_variances(), sites=sites)

    def noting(self, note: Note) -> Evidence:
        return replace(self, notes=(*self.notes, note))

    def labelled(self, labels: dict[str, str]) -> Evidence:
        return replace(self, naming=replace(self.naming, labels=labels))

    def with_shapes(self, shapes: tuple[Histograms, ...]) -> Evidence:
        return replace(self, file=replace(self.file, shapes=shapes))

    def standing_for(self, contrast: Contrast) -> Evidence:
        """A study of one value, as the effect of that comparison."""
        labels = {self.names[0]: contrast.in_words}
        return replace(self, naming=Naming(labels, self.naming.anonymous, contrast))

    def turned(self) -> Evidence:
        """A study that stands alone, with the other sign."""
        box = self.rounding
        return replace(
            self,
            study=replace(self.study, centre=0.0 - self.study.centre),
            rounding=Box(-box.high, -box.low) if box else None,
            sites={site: study.turned() for site, study in self.sites.items()},
        )

    def renamed(self, names: Sequence[str]) -> Evidence:
        """The same values, in the same order, under other names."""
        spelt = dict(zip(self.names, names, strict=True))
        design = self.kind.design
        places = {spelt[name]: place for name, place in design.places.items()}
        labels = {spelt[name]: text for name, text in self.naming.labels.items() if name in spelt}
        scores = {spelt[name]: own for name, own in self.file.scores.items() if name in spelt}
        return replace(
            self,
            kind=replace(self.kind, design=replace(design, places=places)),
            names=tuple(names),
            naming=Naming(labels, contrast=self.naming.contrast),
            file=replace(self.file, scores=scores),
            sites={site: study.renamed(names) for site, study in self.sites.items()},
        )

    def in_order_of(self, names: Sequence[str]) -> Evidence:
        """The same study with its groups ordered and spelt as `names`, and without any others."""
        position = {name_key(name): i for i, name in enumerate(self.names)}
        order = [position[name_key(name)] for name in names]
        box = self.rounding
        ordered = replace(
            self,
            names=tuple(self.names[i] for i in order),
            n=self.n[order],
            study=self.study.reordered(order),
            rounding=Box(box.low[order], box.high[order]) if box else None,
            sites={site: study.in_order_of(names) for site, study in self.sites.items()},
        )
        return ordered.renamed(names)


def per_group(given: Mapping[str, T], names: Sequence[str], what: str) -> list[T]:
    """The values of `given` in the order of `names`, refusing unknown and absent groups."""
    problems = Problems()
    known = {name_key(name) for name in names}
    by_key: dict[str, T] = {}
    for name, value in given.items():
        if name_key(name) not in known:
            message = f"the original has no group '{name}'"
            problems.add(message, suggest(name, names, "groups"), name, on_key=True)
        elif name_key(name) in by_key:
            problems.add(f"the group '{name}' is given twice", "Keep one.", name, on_key=True)
        by_key[name_key(name)] = value
    problems.raise_any()
    for name in names:
        if name_key(name) not in by_key:
            problems.add(f"the original's group '{name}' is missing here", f"Add its {what}.")
    problems.raise_any()
    return [by_key[name_key(name)] for name in names]


def rounding_box(values: Sequence[Rounded]) -> Box:
    return Box(np.array([x.low for x in values]), np.array([x.high for x in values]))


def of_groups(n: Floats, means: Floats, sds: Floats) -> Study:
    """A study of group means, refused if it gives no estimate of the variance."""
    study = Study.of_groups(n, means, np.where(n > 1, sds, 0.0))
    if not study.design.df:
        hint = "At least one group needs n of 2 or more. n counts participants."
        raise refuse("every group has n = 1, so the variance cannot be estimated", hint)
    if not study.scale:
        raise refuse("every SD is 0, so the outcome does not vary", "Check the SDs.")
    require_computable(study)
    return study


def require_computable(study: Study) -> None:
    if study.scale < 1e-13 * np.abs(study.centre).max():
        hint = "Subtract the same number from every mean."
        raise refuse("the SDs are too small beside the means to compute with", hint)
