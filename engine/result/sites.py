"""A multi-site study site by site, and how much its sites differ."""

from math import ceil

from ..studies.fitted import Coefficient
from .checks import CheckResult
from .companions import OfComparison
from .part import Interval, Part, Size

# Of a forest plot: the lines that fit on a page, and the characters of a name that fit on a line.
_LINES_PER_PAGE, NAME_WIDTH = 46, 38
_MOST_LEVELS_IN_A_SENTENCE, _ENOUGH_SITES = 3, 10
# Each kind of effect as readers know it: its symbol, and its name in full.
_NAMES = {
    "two_group": ("d", "Standardised difference, d"),
    "contrast": ("d", "Standardised effect, d"),
    "score": ("dz", "Effect in SDs of each person's score"),
    "arcsine": ("h", "Cohen's h"),
    "z_difference": ("q", "Cohen's q"),
    "correlation": ("r", "Correlation, r"),
    "ratio": ("Ratio", "Ratio"),
}
_IN_OWN_UNITS = ("Estimate", "Estimate")


class _Site(Part):
    site: str
    n: Size


class SiteResult(CheckResult, _Site):
    p_holm: float
    p_holm_is_bound: bool
    error: None


class UntestedSite(Part):
    site: str
    verdict: None
    error: str


class SiteEffect(Part):
    """On the scale of the analysis."""

    estimate: float
    variance: float
    ci95: Interval
    # Of a site, its participants.
    n: Size | None = None


class ModeratorLevel(SiteEffect):
    sites: int


class Moderation(Part):
    """A meta-regression on one column, over the `sites` that have a value in it.

    Categories have the effect at each level. Numbers have a slope and, if there are two, both.
    """

    column: str
    sites: int
    undefined: str | None = None
    levels: dict[str, ModeratorLevel] = {}
    slope: Coefficient | None = None
    f_statistic: float | None = None
    df: tuple[int, int] | None = None
    p_value: float | None = None
    # The SD between sites that the column leaves unexplained.
    tau: float | None = None

    @property
    def names_levels(self) -> bool:
        return 0 < len(self.levels) <= _MOST_LEVELS_IN_A_SENTENCE

    def is_significant(self, alpha: float) -> bool:
        return self.p_value is not None and self.p_value < alpha


class Heterogeneity(OfComparison):
    """One effect at each site and, unless that is `undefined`, their random-effects summary."""

    # The comparison's weights, and the side of no effect that is claimed: 1, −1 or, for neither, 0.
    weights: dict[str, float] = {}
    direction: int = 0
    # Whether the effects are sizes such as d. If not, they are the left side less `null`.
    as_size: bool = True
    null: float = 0.0
    is_odds_ratio: bool = False
    original: SiteEffect | None
    sites: dict[str, SiteEffect]
    # The new study's effect, on which the conclusion rests.
    all_sites: SiteEffect | None = None
    undefined: str | None
    random_estimate: float | None = None
    random_se: float | None = None
    random_ci95: Interval | None = None
    random_p: float | None = None
    # For the true effect at a new site; null where sites are fixed.
    prediction_interval: Interval | None = None
    tau2: float | None = None
    i2_percent: float | None = None
    q_statistic: float | None = None
    q_p: float | None = None
    p_orig: float | None = None
    tau: float | None = None
    # The larger τ behind the mean and its intervals, where a few sites would outweigh the rest.
    allowed_tau: float | None = None
    moderators: list[Moderation] = []

    @property
    def ranked(self) -> list[str]:
        """The sites, from the largest effect to the smallest."""
        return sorted(self.sites, key=lambda site: (-self.sites[site].estimate, site))

    @property
    def parts(self) -> list[list[str]]:
        """The ranked sites, in equal parts that each fit on a page."""
        ranked = self.ranked
        lines = sum(ceil(len(site) / NAME_WIDTH) for site in ranked)
        size = ceil(len(ranked) / ceil(lines / _LINES_PER_PAGE))
        return [ranked[start : start + size] for start in range(0, len(ranked), size)]

    @property
    def shown_alone(self) -> int:
        """The sites whose own interval lies wholly on the claimed side."""
        return self._beyond_zero(self.direction)

    @property
    def opposed_alone(self) -> int:
        return self._beyond_zero(-self.direction)

    @property
    def sites_differ(self) -> bool:
        return self.q_p is not None and self.q_p < 0.05

    @property
    def df(self) -> int:
        return len(self.sites) - 1

    @property
    def is_rough(self) -> bool:
        """Whether there are too few sites to estimate τ well."""
        return len(self.sites) < _ENOUGH_SITES

    @property
    def allowed_tau2(self) -> float | None:
        return self.allowed_tau and self.allowed_tau**2

    @property
    def symbol(self) -> str:
        return self._names[0]

    @property
    def title(self) -> str:
        return self._names[1]

    @property
    def _names(self) -> tuple[str, str]:
        return ("OR", "Odds ratio") if self.is_odds_ratio else _NAMES.get(self.kind, _IN_OWN_UNITS)

    def _beyond_zero(self, side: int) -> int:
        return sum(all(side * end > 0 for end in site.ci95) for site in self.sites.values())

    @property
    def _original_variance(self) -> float | None:
        return self.original.variance if self.original else None
