"""The kinds of study. Where it can, other code asks a kind for a property, not which it is."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from . import designs
from .scales import ARCSINE, FISHER_Z, IDENTITY, LOG, Scale


@dataclass(frozen=True, slots=True)
class Words:
    """How reports and messages speak of a kind. `MEANS` shows what each is."""

    given_as: str
    one: str
    many: str
    findings: str
    true_one: str
    true_many: str
    no_effect: str
    # A standardised effect, and its unit.
    effect: str
    effect_unit: str
    # The headings of a value and of its spread.
    headings: tuple[str, str]
    # What the only value is called, in a kind that always has just one.
    symbol: str = ""
    # The symbol of a standardised difference, or of one that is shown as it is analysed.
    difference: str = "d"


@dataclass(frozen=True, slots=True)
class StudyKind:
    # The `design` of results and locks.
    name: str
    design: designs.StudyDesign
    scale: Scale
    words: Words
    # The template, in templates/tables, that sets out such studies.
    table: str
    # The kind of effect that the companion methods compare.
    effect: str
    # Small and medium effects, in the unit that a remedy would claim them in.
    minimum_effects: tuple[float, float]
    # Whether its values are means with a pooled SD.
    has_sd: bool = False
    # Whether its values belong to groups or conditions, so that no effect makes them equal.
    has_groups: bool = False
    # Whether each value is in units of its own, which no convention can standardise.
    own_units: bool = False

    @property
    def has_d(self) -> bool:
        """Whether d(a, b) has one meaning."""
        return self.has_groups and not self.design.repeated


MEANS = StudyKind(
    name="means",
    design=designs.INDEPENDENT_GROUPS,
    scale=IDENTITY,
    words=Words(
        given_as="group means",
        one="mean",
        many="means",
        findings="means",
        true_one="mean",
        true_many="means",
        no_effect="all population means are equal",
        effect="a standardised effect",
        effect_unit="in SDs",
        headings=("M", "SD"),
    ),
    table="groups",
    effect="contrast",
    minimum_effects=(0.2, 0.5),
    has_sd=True,
    has_groups=True,
)
ONE_MEAN = replace(MEANS, design=designs.ONE_SAMPLE)
COUNTS = StudyKind(
    name="counts",
    design=designs.INDEPENDENT_GROUPS,
    scale=ARCSINE,
    words=Words(
        given_as="counts",
        one="proportion",
        many="proportions",
        findings="proportions",
        true_one="proportion",
        true_many="proportions",
        no_effect="all population proportions are equal",
        effect="Cohen's h",
        effect_unit="as Cohen's h",
        headings=("Events", "Proportion"),
        difference="h",
    ),
    table="counts",
    effect="arcsine",
    minimum_effects=(0.2, 0.5),
    has_groups=True,
)
ONE_COUNT = replace(COUNTS, design=designs.ONE_SAMPLE)
# Its design depends on the cells: see `kind_named`.
REPEATED = replace(
    MEANS,
    name="repeated",
    words=replace(
        MEANS.words, given_as="repeated measures", effect_unit="in SDs of each person's score"
    ),
    table="repeated",
    effect="score",
)
ESTIMATES = StudyKind(
    name="estimates",
    design=designs.ESTIMATES,
    scale=IDENTITY,
    words=Words(
        given_as="estimates",
        one="estimate",
        many="estimates",
        findings="results",
        true_one="value",
        true_many="values",
        no_effect="the true effects are zero",
        effect="each estimate",
        effect_unit="as z/√n",
        headings=("Estimate", "SE"),
    ),
    table="groups",
    effect="estimate",
    # As shares of the original's value.
    minimum_effects=(0.25, 0.5),
    own_units=True,
)
RATIOS = replace(
    ESTIMATES,
    name="ratios",
    scale=LOG,
    words=replace(
        ESTIMATES.words,
        given_as="ratios",
        one="ratio",
        many="ratios",
        true_one="ratio",
        true_many="ratios",
        no_effect="the true ratios are 1",
        effect="each ratio's logarithm",
        difference="log ratio",
    ),
    table="ratios",
    effect="ratio",
    # As ratios.
    minimum_effects=(1.2, 1.5),
)
CORRELATION = StudyKind(
    name="correlation",
    design=designs.ESTIMATES,
    scale=FISHER_Z,
    words=replace(
        ESTIMATES.words,
        given_as="a correlation",
        one="correlation",
        true_one="correlation",
        no_effect="the true correlation is zero",
        effect="Fisher's z",
        effect_unit="as Fisher's z",
        symbol="r",
    ),
    table="correlation",
    effect="correlation",
    minimum_effects=(0.1, 0.3),
)
CORRELATIONS = replace(
    COUNTS,
    name="correlations",
    scale=FISHER_Z,
    words=Words(
        given_as="correlations in groups",
        one="correlation",
        many="correlations",
        findings="correlations",
        true_one="correlation",
        true_many="correlations",
        no_effect="all population correlations are equal",
        effect="Cohen's q",
        effect_unit="as Cohen's q",
        headings=("r", "SE"),
        difference="q",
    ),
    table="correlations",
    effect="z_difference",
    minimum_effects=(0.1, 0.3),
)

KINDS = {
    kind.name: kind
    for kind in (MEANS, COUNTS, REPEATED, CORRELATION, CORRELATIONS, ESTIMATES, RATIOS)
}
_OF_ONE_GROUP = {kind.name: kind for kind in (ONE_MEAN, ONE_COUNT)}


def kind_named(
    name: str, values: int, places: Mapping[str, designs.Place] | None = None
) -> StudyKind:
    """Stored files give one group and several the same name."""
    if places:
        design = designs.repeated(places)
        words = replace(KINDS[name].words, difference="d" if design.separate_samples else "dz")
        return replace(KINDS[name], design=design, words=words)
    return _OF_ONE_GROUP.get(name, KINDS[name]) if values == 1 else KINDS[name]


TestName = Literal[
    "mixed_model",
    "welch",
    "pooled",
    "adjusted",
    "paired",
    "one_sample",
    "scores",
    "pooled_scores",
    "counts",
    "correlation",
    "correlations",
    "estimate",
    "sites",
]


def name_of_test(kind: StudyKind, pooled: bool, adjusted: bool) -> TestName:
    """The test by which a study of this kind shows a comparison."""
    design = kind.design
    if not kind.has_groups:
        return "correlation" if kind.words.symbol else "estimate"
    if not kind.has_sd:
        return "correlations" if kind == CORRELATIONS else "counts"
    if not design.separate_samples:
        return "paired" if design.repeated else "one_sample"
    if design.repeated:
        return "pooled_scores" if pooled else "scores"
    if adjusted:
        return "adjusted"
    return "pooled" if pooled else "welch"
