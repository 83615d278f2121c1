"""A study as the result records it."""

from collections.abc import Sequence
from typing import TypeVar

from ..data.cells import Provenance, Stage
from ..notes import Note
from ..studies.designs import Place
from ..studies.fitted import FittedModel, Histograms, MixedModel
from .part import Interval, Part, Size, Sparse
from .published import OwnTestResult, PublishedResult

Whole = TypeVar("Whole", bound=Part)


class Descriptives(Sparse):
    """A mean with its `sd`, or an estimate with its `se`, on the scale of the analysis."""

    n: Size
    mean: float
    sd: float | None
    se: float | None = None
    # Of counts. `events` is null where a typed proportion leaves it open.
    events: int | None = None
    proportion: float | None = None
    # Of pooled sites.
    effective_n: float | None = None
    df: Size | None = None


class Withheld(Part):
    """A group at a site that is so small that its statistics would give away people's scores."""

    n: Size
    mean: None
    sd: None


class GroupResult(Descriptives):
    label: str | None
    ci95: Interval
    r: float | None = None
    r_ci95: Interval | None = None
    proportion_ci95: Interval | None = None
    ratio: float | None = None
    ratio_ci95: Interval | None = None

    @property
    def spread(self) -> float | None:
        """Its SD or else its SE. One person has no SD."""
        if self.sd is None:
            return self.se
        return None if self.n == 1 else self.sd

    @property
    def as_shown(self) -> tuple[float, float, float]:
        """The value that readers know, and the ends of its interval."""
        if self.proportion is not None and self.proportion_ci95:
            return self.proportion, *self.proportion_ci95
        return self.mean, *self.ci95


class StoredDesign(Part):
    """Of values that are not the means of independent groups, such as a site's."""

    covariance: list[list[float]]
    df: Size | None


class StudyResult(Part):
    label: str | None
    form: str
    groups: dict[str, GroupResult]
    total_n: Size
    pooled_sd: float | None
    df: Size | None
    # In units of the pooled variance, if there is one. Null for the means of independent groups.
    covariance: list[list[float]] | None
    source: Provenance | None
    sites: dict[str, dict[str, Descriptives | Withheld]] | None
    # Each with the reason.
    sites_left_out: dict[str, str]
    notes: list[Note]
    # With sites, `groups` describe the sample. These are the sites' values combined as one study.
    combined: dict[str, GroupResult] = {}
    site_designs: dict[str, StoredDesign] = {}
    # Of repeated measures: where each cell stands, and each pair of conditions' correlation.
    places: dict[str, Place] = {}
    correlations: dict[str, dict[str, float]] = {}
    # Of a raw file.
    model: FittedModel | None = None
    mixed: MixedModel | None = None
    shapes: list[Histograms] = []
    # Of a mixed model: the design of its participants alone, which gives effects their unit, and
    # matrices W that give weights c the df (c′·covariance·c)²/Σ(c′Wc)².
    of_participants: StoredDesign | None = None
    df_terms: list[list[list[float]]] | None = None
    published: PublishedResult | None = None
    # Where studies of different kinds are compared as r.
    given: "AsGiven | None" = None
    # Of a published result of one value: the comparison that the claim takes it to have tested.
    stands_for: "StandsFor | None" = None
    # Where the study's own test is not the normal test of its values.
    own_test: OwnTestResult | None = None

    @property
    def has_raw_units(self) -> bool:
        return self.form not in ("statistic", "effects") or self.pooled_sd is None

    @property
    def is_of_effects(self) -> bool:
        """Whether it is a table with each site's effect."""
        return self.form == "effects"

    @property
    def as_read(self) -> "StudyResult":
        """Before any reduction to r."""
        return self.given.study if self.given else self

    @property
    def is_adjusted(self) -> bool:
        """Whether its means are adjusted for covariates."""
        return bool(self.model and self.model.unadjusted)

    @property
    def has_logistic_mixed_model(self) -> bool:
        return bool(self.mixed and self.mixed.is_logistic)

    @property
    def flow(self) -> Sequence[Stage]:
        """Of a raw file."""
        return self.source.flow if self.source else ()

    @property
    def has_trials(self) -> bool:
        """Whether its file has several rows for a participant."""
        return bool(self.flow) and self.flow[0].rows != self.flow[0].participants

    @property
    def lost_nothing(self) -> bool:
        """Whether it is of a raw file, from which no one and no trial was excluded."""
        lost = any(stage.participants or stage.trials for stage in self.flow[1:-1])
        return bool(self.flow) and not (lost or self.sites_left_out)

    @property
    def across_sites(self) -> str | None:
        """Whether its sites are random or fixed; None without sites, and before version 0.3."""
        return self.source.across_sites if self.source else None

    @property
    def withheld_sites(self) -> list[str]:
        sites = (self.sites or {}).items()
        return [name for name, own in sites if any(isinstance(x, Withheld) for x in own.values())]

    @property
    def people_left_out(self) -> Size:
        """The participants of a raw file whose sites could not be analysed."""
        flow = self.flow if self.sites_left_out else ()
        return flow[-1].participants - self.total_n if flow else 0

    @property
    def knows_n(self) -> bool:
        """If not, `total_n` is the df + 2."""
        if self.source and not self.source.knows_n:
            return False
        return self.published is None or self.published.n is not None

    def alone_in(self, result: Whole) -> Whole:
        """`result` with this as its only study, as it was before any reduction to r."""
        design = {"design": self.given.design} if self.given else {}
        update = {"groups": list(self.as_read.groups), "original": self.as_read, "new": None}
        return result.model_copy(update=update | design)


class StandsFor(Part):
    """The claim `weights · values > bound`."""

    weights: dict[str, float]
    bound: float


class AsGiven(Part):
    """A study before it was reduced to the t of `weights · values − offset`."""

    design: str
    study: StudyResult
    weights: dict[str, float]
    offset: float
